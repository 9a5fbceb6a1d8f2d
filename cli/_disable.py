"""``chesscore disable``"""

import sys

import click

from chesscore._switch import environment_switch


@click.command("disable")
def command() -> None:
    """Undo `chesscore enable`."""
    environment_switch().unlink(missing_ok=True)
    click.echo(f"In {sys.prefix}, `import chess` no longer gives chesscore.")
