"""Another engine, or a user's bot, as an analyst in place of our own search."""

import contextlib
from collections.abc import Iterator
from typing import Any

from chesscore import Board
from chesscore._explain.positions import playable_copy
from chesscore._values.score import Cp, PovScore
from chesscore.engine import INFO_ALL, EngineError, Limit, PlayResult, XBoardProtocol
from chesscore.search._door import BotRequest, Limits, Line, Request, Result, Thought, unsearched
from chesscore.search._players.players import Player, ask
from chesscore.search._uci.bots import Bot, Chooser, is_bot
from chesscore.search.matches import Side
from chesscore.search.matches._door import DEFAULT_TIMEOUT, Process, lack_of_move


class OtherEngine:
    def __init__(self, process: Process, needs_scores: bool) -> None:
        self.name = process.engine.id.get("name", "the engine")
        self._process, self._needs_scores, self._game = process, needs_scores, object()
        self._has_searched = False

    def clear(self) -> None:
        self._game = object()
        if self._has_searched and not self._process.traits.starts_afresh:
            self._process.engine.close()
            self._process.start()
        self._has_searched = False

    def _ask(self, board: Board, limit: Limit) -> PlayResult:
        """In play, an XBoard engine would answer from its book with no score, and refuse a mate."""
        engine = self._process.engine
        protocol = engine.protocol
        if isinstance(protocol, XBoardProtocol) and protocol.features.get("analyze", True):
            info = engine.analyse(board, limit, game=self._game)
            return PlayResult(next(iter(info.get("pv", [])), None), None, info)
        return engine.play(board, limit, game=self._game, info=INFO_ALL)

    def search(self, board: Board, **limits: Any) -> Result:
        """Raises ValueError for a position that it cannot search, and OSError if it fails."""
        Limits(**limits)
        if not playable_copy(board).legal_moves:
            return unsearched(board)
        process, self._has_searched = self._process, True
        if board.chess960 and not process.plays_chess960:
            raise ValueError(f"{self.name} does not support Chess960")
        try:
            best = self._ask(board, Limit(**limits))
        except (EngineError, TimeoutError) as error:
            story = f"{self.name} failed in {board.fen()}: {error or 'it hung'}"
            raise OSError(f"{story}\n{process.last_traceback()}".rstrip()) from None
        if not best.move:
            lack = lack_of_move(process, best)
            raise OSError(f"in {board.fen()}, {self.name} {lack}\n{lack.traceback}".rstrip())
        if self._needs_scores and "score" not in best.info:
            raise OSError(f"{self.name} gave no score for {board.fen()}")
        pv = best.info.get("pv", [])
        pv = pv if pv[:1] == [best.move] else [best.move]
        score = best.info.get("score", PovScore(Cp(0), board.turn))
        return Result([Line(score, pv, best.info.get("depth", 0))], best.info.get("nodes", 0))


class OwnBot:
    """It runs in this process, so a search raises whatever the bot does."""

    def __init__(self, given: Chooser, needs_scores: bool) -> None:
        self._player = given if isinstance(given, Player) else Bot(given)
        self.name, self._needs_scores = self._player.name, needs_scores

    def clear(self) -> None:
        self._player.new_game()

    def search(self, board: Board, **limits: Any) -> Result:
        kind = Request if isinstance(self._player, Player) else BotRequest
        request, thoughts = kind(board, Limits(**limits)).start_clock(), list[Thought]()
        if not request.moves:
            return unsearched(board)
        if isinstance(self._player, Player):
            return ask(self._player, request)
        result = self._player.ask(request, thoughts.append)
        for score, depth, _, _ in reversed(thoughts):
            if score is not None:
                return Result(
                    [Line(PovScore(score, board.turn), result.pv, depth or 0)], result.nodes
                )
        if self._needs_scores:
            raise OSError(f"{self.name} gave no score for {board.fen()}; call turn.report")
        return result


@contextlib.contextmanager
def other_engine(
    engine: str | Chooser, threads: int, needs_scores: bool
) -> Iterator[OtherEngine | OwnBot]:
    """A bot itself, or a command or a bot that is written as a side of a match is."""
    if not isinstance(engine, str):
        if not is_bot(engine):
            raise TypeError(f"the engine must be text, a Searcher or a bot, not {engine!r:.99}")
        if threads != 1:
            raise ValueError("a bot has its own threads; leave out threads")
        yield OwnBot(engine, needs_scores)
        return
    side = Side.parse(engine)
    if side.kind == "built-in" or side.control:
        raise ValueError(
            f"the engine must be a command or module:object, with options but no limits: {engine}"
        )
    with contextlib.closing(Process(side, DEFAULT_TIMEOUT)) as process:

        def set_threads() -> None:
            if threads != 1:
                process.engine.configure({"cores" if process.is_xboard else "Threads": threads})

        process.start(set_threads)
        yield OtherEngine(process, needs_scores)
