"""Run as a program: serves a user's Python player over UCI, so that it cannot harm the match.

The argument is the player's name. Without one, the first line of the input is a parcel.
"""

import contextlib
import faulthandler
import io
import sys
from typing import Any

from chesscore._io.user_objects import load_object
from chesscore.search._door import Searcher
from chesscore.search._uci import asides
from chesscore.search._uci.failures import Failure
from chesscore.search._uci.parcels import unpack
from chesscore.search._uci.protocol import serve_uci


def _fetch(name: str | None) -> Any:
    """Its file must neither read the match's commands nor write among the answers."""
    parcel, commands = b"" if name else sys.stdin.buffer.readline(), sys.stdin
    sys.stdin = io.TextIOWrapper(io.BytesIO())
    with contextlib.redirect_stdout(sys.stderr):
        player = load_object(name) if name else unpack(parcel)
        if isinstance(player, type) and (
            issubclass(player, Searcher) or not hasattr(player, "choose")
        ):
            player = player()
    sys.stdin = commands
    return player


def main() -> None:
    name, sys.argv[1:] = next(iter(sys.argv[1:]), None), []
    faulthandler.enable()  # for a crash in compiled code
    try:
        player = _fetch(name)
        serve_uci(player, name=None if hasattr(player, "choose") else name)
    except BaseException as error:
        print(asides.as_line(Failure.of(error)), flush=True)
        sys.exit(1)


if __name__ == "__main__":
    main()
