"""Searching each position of a game, so that the same limits always give the same review."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from chesscore import Board
from chesscore._explain.positions import playable_copy
from chesscore._machine.threads import spreading
from chesscore._values.score import Cp, PovScore
from chesscore.search._door import Limits, Line, Result, Searcher
from chesscore.search._review.judging import Analyst, Review, judge, judge_game

# Without a limit, a game's positions share these nodes.
_GAME_NODES, _MOST_NODES = 7_000_000, 300_000
# Another engine may be far slower than ours, so it gets half the nodes, and at most this time.
_GAME_SECONDS = 8.0
# What a search learns of a later position helps it with the one before, so positions are searched
# backwards. It starts afresh after this many, so that threads can share a game and change nothing.
_STRETCH = 16
_HASH_MB = 16
# Lichess's rules expect Stockfish's centipawns. Beside the evaluations of games analysed there, our
# network's are smaller up to about three pawns, and then grow much faster.
_KNEE, _SLOPE_BELOW, _SLOPE_ABOVE = 300, 1.25, 0.4


class OwnAnalyst:
    """Our search on one thread, with its scores on Lichess's scale."""

    def __init__(self) -> None:
        self._searcher = Searcher(_HASH_MB)
        self.clear, self.stop = self._searcher.clear, self._searcher.stop

    def search(self, board: Board, **limits: Any) -> Result:
        result = self._searcher.search(board, **limits)
        if (lead := result.score.relative.score()) is None:
            return result
        size = _SLOPE_BELOW * min(abs(lead), _KNEE) + _SLOPE_ABOVE * max(abs(lead) - _KNEE, 0)
        score = PovScore(Cp(round(size if lead > 0 else -size)), board.turn)
        return replace(result, lines=[replace(result.lines[0], score=score)])


class Step(NamedTuple):
    """The `review` as it stands when `done` positions of the `total` have been searched."""

    done: int
    total: int
    review: Review


def _default_limits(analyst: Analyst, positions: int) -> tuple[float | None, int]:
    nodes = min(_MOST_NODES, _GAME_NODES // positions)
    if isinstance(analyst, OwnAnalyst):
        return None, max(1, nodes)
    return _GAME_SECONDS / positions, max(1, nodes // 2)


def _lines(
    end: Board, analysts: Sequence[Analyst], time: float | None, nodes: int | None
) -> Iterator[tuple[int, Line]]:
    """Each position's ply and best line. Each analyst takes one stretch at a time."""
    last = len(end.move_stack)
    is_drawn = not end.is_checkmate() and (end.is_game_over() or end.is_repetition())

    def search(analyst: Analyst, board: Board, ply: int) -> tuple[int, Line]:
        if (last - ply) % _STRETCH == 0:
            analyst.clear()
        while len(board.move_stack) > ply:
            board.pop()
        if ply == last and is_drawn:
            return ply, Line(PovScore(Cp(0), board.turn), [], 0)
        return ply, analyst.search(board, time=time, nodes=nodes).lines[0]

    lanes, starts = [(analyst, end.copy()) for analyst in analysts], range(last, -1, -_STRETCH)
    with spreading(len(lanes)) as spread:
        try:
            for first, back in itertools.product(starts[:: len(lanes)], range(_STRETCH)):
                plies = range(first - back, -1, -_STRETCH)
                jobs = [(*lane, ply) for lane, ply in zip(lanes, plies, strict=False)]
                yield from spread(search, jobs)
        finally:  # after Ctrl-C, the other threads are waited for
            for analyst in analysts:
                if isinstance(analyst, OwnAnalyst):
                    analyst.stop()


def reviewing(
    end: Board,
    analysts: Analyst | Sequence[Analyst] | None = None,
    time: float | None = None,
    nodes: int | None = None,
) -> Iterator[Step]:
    """Reviews the moves on a board's stack, with a Step after each search.

    Several `analysts` work at once. Raises ValueError if a position cannot be searched.
    """
    Limits(time=time, nodes=nodes)
    end, analysts = playable_copy(end), analysts or OwnAnalyst()
    analysts = analysts if isinstance(analysts, Sequence) else [analysts]
    total = len(end.move_stack) + 1
    if time is None and nodes is None:
        time, nodes = _default_limits(analysts[0], total)
    scores = list[PovScore | None]([None] * total)
    moves = judge_game(end, scores, [[]] * total).moves
    for done, (ply, line) in enumerate(_lines(end, analysts, time, nodes), 1):
        scores[ply] = line.score
        for index in range(max(0, ply - 1), min(ply + 1, len(moves))):
            old, (before, after) = moves[index], scores[index : index + 2]
            best = line.pv if index == ply else old.best
            moves[index] = judge(old.move, old.color, before, after, best)
        yield Step(done, total, Review(scores[0], moves.copy()))


def review(
    end: Board,
    analysts: Analyst | Sequence[Analyst] | None = None,
    time: float | None = None,
    nodes: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Review:
    """The last that `reviewing` gives. `progress` is told positions done, of how many."""
    for step in reviewing(end, analysts, time, nodes):
        if progress:
            progress(step.done, step.total)
    return step.review
