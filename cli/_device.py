"""The option that chooses between the processor and a card."""

import click

from chesscore import perft
from chesscore.perft._door import card_name

device_option = click.option(
    "--device",
    default="cpu",
    show_default=True,
    metavar="WHERE",
    help="Count on cpu, or on an NVIDIA card: cuda, cuda:1 and so on.",
)


def prepare(device: str) -> tuple[str, str]:
    """Makes a card ready, before any timing. Returns JSON's kernel, and the same in words."""
    if name := card_name(device):
        return "cuda", name
    return perft.default_kernel(), f"{perft.default_kernel()} kernel"
