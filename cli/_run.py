"""``chesscore run``"""

import os
import shutil
import sys

import click

from _chesscore_launcher import become


@click.command("run", context_settings={"allow_interspersed_args": False})
@click.option("-m", "is_module", is_flag=True, help="SCRIPT is a module, as for python -m.")
@click.option("-c", "is_code", is_flag=True, help="SCRIPT is Python code, as for python -c.")
@click.option("-u", "is_unbuffered", is_flag=True, help="Do not buffer the output.")
@click.argument("script")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[ARGS]...")
def command(
    is_module: bool, is_code: bool, is_unbuffered: bool, script: str, arguments: tuple[str, ...]
) -> None:
    """Run a python-chess program, unedited, on chesscore.

    SCRIPT is a file, or a command on PATH such as pytest. In the program and in its worker
    processes, `import chess` gives chesscore.
    """
    if is_module and is_code:
        raise click.UsageError("give -m or -c, not both")
    if is_unbuffered:
        os.environ["PYTHONUNBUFFERED"] = "1"
    start = [sys.executable, *["-m"] * is_module, *["-c"] * is_code, script]
    if not (is_module or is_code or script == "-"):
        found = None if os.path.isfile(script) else shutil.which(script)
        os.stat(found or script)
        start = [found] if found else start
    become([*start, *arguments])
