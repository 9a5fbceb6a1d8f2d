"""The ``bench`` command, for whichever engine is served."""

import time
from collections.abc import Callable

from chesscore import Board
from chesscore.search._door import Request, bench
from chesscore.search._uci.engine import Engine
from chesscore.search._uci.options import Go

# A user's engine may be a thousand times as slow as ours, or pay no heed to the depth.
_USERS_DEPTH, _USERS_MILLISECONDS = 5, 5000


def bench_limits(engine: Engine, words: list[str]) -> Go:
    if len(words) > 1 or not all(word.isdecimal() and int(word) for word in words):
        raise ValueError(f"bench takes only a depth, not {' '.join(words)!r}")
    if words:
        return Go({"depth": int(words[0])})
    if engine.is_users:
        return Go({"depth": _USERS_DEPTH, "movetime": _USERS_MILLISECONDS})
    return Go({"depth": bench.DEPTH})


def run_bench(engine: Engine, go: Go, begin: Callable[[Request], bool]) -> str:
    """Each position is a new game. `begin` gets each search, and says whether to go on."""
    nodes, seconds = 0, 0.0
    for fen in bench.POSITIONS:
        engine.new_game()
        request = engine.request(Board(fen), go, is_quiet=True)
        if not begin(request):
            return "info string bench stopped"
        started = time.perf_counter()
        nodes += engine.think(request.start_clock(), go, may_use_book=False).nodes
        seconds += time.perf_counter() - started
    if not nodes:
        return f"info string bench took {seconds:.3f} s, but {engine.name} reports no nodes"
    return f"{nodes} nodes {round(nodes / seconds)} nps"
