"""The ``chesscore`` command."""

import contextlib
import errno
import importlib
import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from typing import NoReturn

import click

import chesscore
from chesscore._io.extras import MissingExtraError
from chesscore._io.files import NOTES, speak_utf8

__all__ = ["main"]

BAD_INPUT = 2
INTERRUPTED = 130
TERMINATED = 143

# Each lives in the module of its name, which is loaded only when it is needed.
_COMMANDS = """
    play web show analyse annotate solve endgame verify perft debug suite
    match spsa selfplay tune train pgn book bench run enable disable
""".split()


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"chesscore.cli._{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(chesscore.__version__, prog_name="chesscore")
def _chesscore() -> None:
    """Chess at native speed.

    Exit status: 0 for success, 1 if a check found a mismatch, 2 for bad input.
    """


def _refuse(cause: str) -> NoReturn:
    """In one line, but for the traceback of a user's own code."""
    reason, *traceback = cause.partition("\nTraceback (most recent call last):")
    click.echo(f"chesscore: {' '.join(reason.splitlines())}{''.join(traceback)}", err=True)
    sys.exit(BAD_INPUT)


@contextlib.contextmanager
def _as_a_program() -> Iterator[None]:
    """Notes go to standard error, and SIGTERM tidies up as Ctrl-C does."""
    speak_utf8(sys.stdout)
    notes = logging.StreamHandler(sys.stderr)
    notes.setFormatter(logging.Formatter("note: %(message)s"))
    with contextlib.ExitStack() as undo:
        NOTES.addHandler(notes)
        undo.callback(NOTES.removeHandler, notes)
        if threading.current_thread() is threading.main_thread():
            usual = signal.signal(signal.SIGTERM, lambda *_: sys.exit(TERMINATED))
            undo.callback(signal.signal, signal.SIGTERM, usual)
        yield


def _abandon_output() -> None:
    """Python would try to flush it again on leaving, and change the exit status."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Runs a command and exits. Bad input gets one line on standard error."""
    try:
        with _as_a_program():
            status = _chesscore.main(arguments, prog_name="chesscore", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        status = 0
    except click.ClickException as error:
        _refuse(error.format_message())
    except (click.Abort, KeyboardInterrupt):
        status = INTERRUPTED
    except BrokenPipeError:
        _abandon_output()
        status = 1
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT) and not error.filename:
            _abandon_output()  # every other output names itself
            error.filename = "standard output"
        _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except (ValueError, OverflowError, MemoryError, MissingExtraError) as error:
        _refuse(str(error))
    sys.exit(status or 0)
