"""``chesscore enable``"""

import sys
from pathlib import Path

import click

from _chesscore_launcher import STAND_IN
from chesscore._io.writing import creating_text
from chesscore._switch import environment_switch


@click.command("enable")
def command() -> None:
    """Make `import chess` give chesscore in this whole virtual environment."""
    if sys.prefix == sys.base_prefix and not Path(sys.prefix, "conda-meta").is_dir():
        raise click.UsageError("this Python is not in a virtual environment; use chesscore run")
    with creating_text(environment_switch(), overwrite=True) as file:
        file.write(f"import sys; sys.path.insert(0, {STAND_IN!a})\n".encode())
    click.echo(f"In {sys.prefix}, `import chess` gives chesscore until `chesscore disable`.")
