"""A user's program, from its name on a command line."""

import os
import shutil

from chesscore._machine.system import split_command


def command_words(command: str | os.PathLike[str] | list[str]) -> list[str]:
    """A program's path, even one with spaces, or a command line as a shell would split it."""
    if isinstance(command, list):
        words = [os.fspath(word) for word in command]
    else:
        words = (
            [os.fspath(command)] if os.path.isfile(command) else split_command(os.fspath(command))
        )
    if not words:
        raise ValueError("the command is empty")
    if not shutil.which(words[0]) and os.path.isfile(words[0]):
        words[0] = os.path.abspath(words[0])
    return words
