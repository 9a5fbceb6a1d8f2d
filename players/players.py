"""The built-in opponents."""

import abc
import dataclasses
import math
import random
import threading
from typing import Any

from chesscore import Board, Move
from chesscore._machine.ranges import check_range
from chesscore.search._door import (
    Evaluation,
    Limits,
    Line,
    Request,
    Result,
    Searcher,
    Worker,
    to_score,
    unsearched,
)
from chesscore.search._players.book import Book, built_in_book
from chesscore.search._players.levels import MAX_LEVEL, search_at_level
from chesscore.search._players.rule_lists import RULE_LISTS, preferred_moves
from chesscore.search._players.textbook_styles import STYLES
from chesscore.syzygy._door import TablebaseSource

PLAYERS = (*RULE_LISTS, *STYLES, "best")
DESCRIPTIONS = {
    "random": "Plays any move.",
    "drunk": "Checks or captures whenever it can, and never looks ahead.",
    "hippie": "Takes what is free and guards its pieces, but does not look ahead.",
    "feaster": "Hunts for loose pieces and good trades, but does not look ahead.",
    "minimax": "Looks one move ahead for each side, and only counts material.",
    "shelter": "Looks three half-moves ahead, and likes the centre and a safe king.",
    "pleonexia": "Looks three half-moves ahead, and likes the centre and two bishops.",
    "easy": "Looks two half-moves ahead, and settles for a fair move.",
    "medium": "Looks three half-moves ahead, and plays the best move that it sees.",
    "hard": "Looks four half-moves ahead, and plays the best move that it sees.",
    "best": "The full engine. Level 1 is the weakest, for a beginner, and 10 is full strength.",
}

_BEST_NODES = 1_000_000  # a limit in nodes, not time, so that a game can be repeated


class Player(abc.ABC):
    """A built-in opponent; :func:`player` makes one.

    After each move, `last_result` has its score, depth, nodes and speed, or the opening's name.
    """

    def __init__(self, name: str, seed: int | None, limits: Limits, book: Book | None) -> None:
        self.name = name
        self.book = book
        self.last_result: Result | None = None
        self._limits = limits
        self._rng = random.Random(seed)

    def choose(self, board: Board) -> Move | None:
        """A legal move, or None if there is none. The board is not changed.

        Raises ValueError for an impossible position.
        """
        return ask(self, Request(board, self._limits).start_clock()).move

    def new_game(self) -> None:
        """Forgets what its searches have learnt."""
        self.last_result = None

    @abc.abstractmethod
    def _think(self, request: Request) -> Result: ...

    def __repr__(self) -> str:
        return f"player({self.name!r})"


def ask(player: Player, request: Request) -> Result:
    """`Player.choose` under the request's limits."""
    if not request.moves:
        result = unsearched(request.board)
    else:
        result = from_book(player.book, request, player._rng) or player._think(request)
    player.last_result = result
    return result


def from_book(book: Book | None, request: Request, rng: random.Random) -> Result | None:
    found = book.pick(request.board, rng) if book else None
    return unsearched(request.board, *found) if found and found[0] in request.moves else None


class _RuleFollower(Player):
    def _think(self, request: Request) -> Result:
        moves = preferred_moves(request.board, request.moves, RULE_LISTS[self.name])
        return unsearched(request.board, self._rng.choice(moves))


class _Textbook(Player):
    def __init__(self, name: str, seed: int | None, limits: Limits, book: Book | None) -> None:
        super().__init__(name, seed, limits, book)
        self._style = STYLES[name]
        self._worker = Worker(self._style.evaluator, None)
        self._busy = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return _Textbook, (self.name, None, self._limits, self.book), {"_rng": self._rng}

    def _think(self, request: Request) -> Result:
        style, worker = self._style, self._worker
        deepest = request.limits.depth or self._limits.depth or style.depth
        result = unsearched(request.board, request.moves[0])
        if self._limits.time is not None:
            request.stopper.stop_after(self._limits.time)
        with self._busy:
            worker.prepare(request.board, request.moves, request.stopper, True)
            # With a limit on time, a shallower move must be ready when it runs out.
            is_timed = self._limits.time is not None or min(request.limits.plan()) != math.inf
            for depth in range(1 if style.refined or is_timed else deepest, deepest + 1):
                finished = worker.textbook(depth, style.margin, style.alpha_beta, style.refined)
                if finished or not result.depth:
                    result = self._pick(request) or result
                if not finished:
                    break
                request.report(result)
            return dataclasses.replace(result, nodes=worker.nodes, time=request.elapsed)

    def _pick(self, request: Request) -> Result | None:
        """One of the best moves scored so far, at random."""
        lines = self._worker.lines(len(request.moves))
        scored = [(score, depth, pv) for score, depth, _, pv, _ in lines if score is not None]
        if not scored:
            return None
        best = max(score for score, _, _ in scored)
        margin = 0 if to_score(best, True).is_mate() else self._style.margin
        score, depth, pv = self._rng.choice([line for line in scored if line[0] >= best - margin])
        line = Line(to_score(score, request.board.turn), pv, depth)
        return Result([line], self._worker.nodes, request.elapsed, self._worker.selective_depth)


class _Best(Player):
    def __init__(
        self, seed: int | None, limits: Limits, book: Book | None, searcher: Searcher, level: int
    ) -> None:
        super().__init__("best", seed, limits, book)
        self._searcher, self._level = searcher, check_range("level", level, 1, MAX_LEVEL)

    def new_game(self) -> None:
        super().new_game()
        self._searcher.clear()

    def _think(self, request: Request) -> Result:
        request.restrict(self._limits.depth, None)  # a GUI's or a match's limits only add to these
        if self._limits.time is not None:
            request.stopper.stop_after(self._limits.time)
        return search_at_level(self._searcher, request, self._level, self._rng)


def player(
    name: str,
    seed: int | None = None,
    *,
    depth: int | None = None,
    time: float | None = None,
    book: Book | bool | None = None,
    level: int | None = None,
    evaluate: Evaluation = None,
    hash_mb: int | None = None,
    threads: int | None = None,
    syzygy: TablebaseSource | None = None,
) -> Player:
    """A built-in opponent by one of the names in `PLAYERS`. The same seed gives the same game.

    `depth` and `time` replace a searching player's own limits. `book` is True for the built-in
    book, False for none, or a :class:`Book`; by default only ``shelter`` uses one.

    The rest are for ``best`` alone: `level` is from 1 to 10, which is full strength, and the others
    go to its :class:`Searcher`.
    """
    if name not in PLAYERS:
        raise ValueError(f"no player is called {name!r}; choose from {', '.join(PLAYERS)}")
    if book is None:
        book = name in STYLES and STYLES[name].uses_book
    if not isinstance(book, Book | bool):
        raise TypeError(f"book must be True, False or a Book, not {type(book).__name__}")
    chosen_book = built_in_book() if book is True else book or None
    if name != "best" and any(
        value is not None for value in (level, evaluate, hash_mb, threads, syzygy)
    ):
        raise ValueError(
            f"only best takes level, evaluate, hash_mb, threads and syzygy; {name} does not"
        )
    if name in STYLES:
        time = STYLES[name].seconds if time is None else time
        return _Textbook(name, seed, Limits(depth=depth, time=time), chosen_book)
    nodes = _BEST_NODES if depth is None and time is None else None
    limits = Limits(depth=depth, time=time, nodes=nodes)
    if name != "best":
        return _RuleFollower(name, seed, limits, chosen_book)
    searcher = Searcher(
        16 if hash_mb is None else hash_mb,
        1 if threads is None else threads,
        evaluate,
        syzygy=syzygy,
    )
    return _Best(seed, limits, chosen_book, searcher, MAX_LEVEL if level is None else level)
