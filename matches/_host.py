"""Run as a program: serves a user's Python player over UCI, so that it cannot harm the match."""

import contextlib
import sys
from types import SimpleNamespace

from chesscore._io.user_objects import load_object
from chesscore.search._door import Searcher
from chesscore.search._uci.protocol import serve_uci


def main(name: str) -> None:
    with contextlib.redirect_stdout(sys.stderr):
        player = load_object(name)
        if isinstance(player, type) and (
            issubclass(player, Searcher) or not hasattr(player, "choose")
        ):
            player = player()
    if callable(player) and not hasattr(player, "choose") and not isinstance(player, Searcher):
        player = SimpleNamespace(choose=player, name=name)
    serve_uci(player, name=name if isinstance(player, Searcher) else None)


if __name__ == "__main__":
    main(sys.argv[1])
