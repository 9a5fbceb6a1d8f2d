"""Another engine, as an analyst in place of our own search."""

import contextlib
import tempfile
from collections.abc import Iterator
from typing import Any

from chesscore import Board
from chesscore._explain.positions import playable_copy
from chesscore._values.score import Cp, PovScore
from chesscore.engine import INFO_ALL, EngineError, Limit, SimpleEngine
from chesscore.search._door import Limits, Line, Result, unsearched
from chesscore.search.matches import Side
from chesscore.search.matches._door import DEFAULT_TIMEOUT, forfeit_for, start_program


class OtherEngine:
    def __init__(self, engine: SimpleEngine, needs_scores: bool) -> None:
        self.name = engine.id.get("name", "the engine")
        self._engine, self._needs_scores, self._game = engine, needs_scores, object()

    def clear(self) -> None:
        self._game = object()

    def search(self, board: Board, **limits: Any) -> Result:
        """Raises ValueError for a position that it cannot search, and OSError if it fails."""
        Limits(**limits)
        if not playable_copy(board).legal_moves:
            return unsearched(board)
        if board.chess960 and "UCI_Chess960" not in self._engine.options:
            raise ValueError(f"{self.name} does not support Chess960")
        try:
            best = self._engine.play(board, Limit(**limits), game=self._game, info=INFO_ALL)
        except (EngineError, TimeoutError) as error:
            raise OSError(f"{self.name} failed in {board.fen()}: {error or 'it hung'}") from None
        if not best.move:
            raise OSError(f"in {board.fen()}, {self.name} {forfeit_for(best.info.get('string'))}")
        if self._needs_scores and "score" not in best.info:
            raise OSError(f"{self.name} gave no score for {board.fen()}")
        pv = best.info.get("pv", [])
        pv = pv if pv[:1] == [best.move] else [best.move]
        score = best.info.get("score", PovScore(Cp(0), board.turn))
        return Result([Line(score, pv, best.info.get("depth", 0))], best.info.get("nodes", 0))


@contextlib.contextmanager
def other_engine(text: str, threads: int, needs_scores: bool) -> Iterator[OtherEngine]:
    """A UCI command or a Python bot, written as a side of a match is."""
    side = Side.parse(text)
    if side.kind == "built-in" or side.control:
        raise ValueError(
            f"the engine must be a UCI command or module:object, with options but no limits: {text}"
        )
    options = {"Threads": threads, **side.options} if threads != 1 else side.options
    with tempfile.TemporaryFile() as errors:
        engine = start_program(Side(side.engine, options, side.name), DEFAULT_TIMEOUT, errors)
        with contextlib.closing(engine):
            yield OtherEngine(engine, needs_scores)
