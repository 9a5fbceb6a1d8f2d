"""The blocking UCI client."""

import contextlib
import os
import threading
import time
import weakref
from collections.abc import Iterable
from typing import Any, NoReturn, Self, overload

from chesscore import Board, Move
from chesscore._board.intake import snapshot
from chesscore.engine._analysis import SimpleAnalysisResult
from chesscore.engine._process import Process
from chesscore.engine._types import (
    BestMove,
    ConfigMapping,
    ConfigValue,
    EngineError,
    EngineTerminatedError,
    Info,
    InfoDict,
    Limit,
    Opponent,
    Option,
    PlayResult,
    UciOptionMap,
)
from chesscore.engine._uci_text import go_command, position_command, read_option

_NO_GAME = object()


def _time_allowed(limit: Limit | None, board: Board) -> float | None:
    if limit is None:
        return None
    times = [limit.time, limit.white_clock if board.turn else limit.black_clock]
    return min((seconds for seconds in times if seconds is not None), default=None)


class SimpleEngine:
    """A UCI engine in another process; :meth:`popen_uci` starts one.

    `id` has its name and author, and `options` what it can be configured with. A new command
    stops the search before it. An engine that dies raises EngineTerminatedError; one that is
    `timeout` seconds late is killed and raises TimeoutError. None outlives this object.
    """

    def __init__(self, process: Process, timeout: float | None) -> None:
        self.timeout = timeout
        self.id: dict[str, str] = {}
        self.options = UciOptionMap[Option]()
        self._process = process
        self._lock = threading.RLock()
        self._configured = UciOptionMap[ConfigValue]()  # what `configure` has asked for
        self._current = UciOptionMap[ConfigValue]()  # what the engine has
        self._search: SimpleAnalysisResult | None = None
        self._pondered: tuple[object, ...] | None = None
        self._game = _NO_GAME
        self._finalizer = weakref.finalize(self, process.kill)
        for line in process.ask("uci", "uciok", timeout):
            keyword, _, rest = line.partition(" ")
            if keyword == "id":
                key, _, value = rest.strip().partition(" ")
                self.id[key] = value.strip()
            elif keyword == "option" and (option := read_option(rest)).name:
                self.options[option.name] = option
                self._current[option.name] = option.default

    @classmethod
    def popen_uci(
        cls,
        command: str | os.PathLike[str] | list[str],
        *,
        timeout: float | None = 10.0,
        debug: bool | None = None,
        setpgrp: bool = False,
        **popen_args: Any,
    ) -> Self:
        """Starts an engine from its path, or a list of the path and arguments.

        `setpgrp` shields it from the terminal's Ctrl-C. Other keywords go to `subprocess.Popen`,
        except `debug`, which has no effect: the conversation is logged to ``chess.engine``.
        """
        words = command if isinstance(command, list | tuple) else [command]
        process = Process([os.fspath(word) for word in words], setpgrp, popen_args)
        try:
            return cls(process, timeout)
        except BaseException:
            process.kill()
            raise

    @classmethod
    def popen_xboard(cls, *arguments: object, **keywords: object) -> NoReturn:
        """Not offered: raises NotImplementedError."""
        raise NotImplementedError("chesscore.engine speaks UCI only, not XBoard")

    def _end_search(self) -> None:
        search, self._search, self._pondered = self._search, None, None
        if search:
            search.stop()
            search._wait_until(lambda: False)

    def _checked(self, options: ConfigMapping) -> dict[str, ConfigValue]:
        for name in options:
            if name not in self.options:
                raise EngineError(f"the engine has no option {name!r}; it has {list(self.options)}")
            if self.options[name].is_managed():
                raise EngineError(f"{name} is set automatically, and cannot be configured")
        return {name: self.options[name].parse(value) for name, value in options.items()}

    def _set(self, values: ConfigMapping) -> None:
        for name, value in values.items():
            if name in self.options and (value is None or value != self._current[name]):
                text = str(value).lower() if isinstance(value, bool) else value
                command = f"setoption name {self.options[name].name}"
                self._process.send(command if value is None else f"{command} value {text}")
                self._current[name] = value

    def configure(self, options: ConfigMapping) -> None:
        """Sets options for good. Raises EngineError, and sets none, if one does not fit."""
        with self._lock:
            values = self._checked(options)
            self._end_search()
            self._set(values)
            self._configured.update({k: v for k, v in values.items() if v is not None})

    def send_opponent_information(
        self, *, opponent: Opponent | None = None, engine_rating: int | None = None
    ) -> None:
        """Tells the engine whom it plays, if it has the UCI_Opponent option."""
        if opponent and opponent.name and "UCI_Opponent" in self.options:
            kind = "computer" if opponent.is_engine else "human"
            text = f"{opponent.title or 'none'} {opponent.rating or 'none'} {kind} {opponent.name}"
            if self._configured.get("UCI_Opponent") != text:
                self.configure({"UCI_Opponent": text})

    def send_game_result(
        self,
        board: Board,
        winner: bool | None = None,
        game_ending: str | None = None,
        game_complete: bool = True,
    ) -> None:
        """Stops any pondering. UCI has no way to tell the result."""
        with self._lock:
            self._end_search()

    def ping(self) -> None:
        """Waits until the engine is ready."""
        with self._lock:
            self._end_search()
            self._process.ask("isready", "readyok", self.timeout)

    def _begin_game(self, game: object) -> None:
        if self._game is _NO_GAME or game != self._game:
            self._process.send("ucinewgame")
            self._process.ask("isready", "readyok", self.timeout)
            self._game = game

    def _play_within(
        self, board: Board, limit: Limit, game: object, seconds: float
    ) -> tuple[BestMove, InfoDict]:
        """For a referee, who kills the engine after `seconds` whatever its limit is."""
        search = self._start(board, go_command(limit, None), game, Info.SCORE, {"Ponder": False})
        search._deadline = time.monotonic() + seconds
        return search.wait(), search.info

    def _start(
        self, board: Board, go: str, game: object, info: Info, settings: ConfigMapping
    ) -> SimpleAnalysisResult:
        self._end_search()
        if board.chess960 and "UCI_Chess960" not in self.options:
            raise EngineError("the engine does not support Chess960")
        lasting = {
            name: self._configured.get(name, option.default)
            for name, option in self.options.items()
            if option.default is not None and not option.is_managed()
        }
        self._set(UciOptionMap([*lasting.items(), *settings.items()], UCI_Chess960=board.chess960))
        self._begin_game(game)
        self._search = SimpleAnalysisResult(self._process, board, info, self.timeout)
        self._process.listener = self._search._hear
        self._process.send(position_command(board, board.chess960))
        self._process.send(go)
        return self._search

    def _go(self, board: Board, limit: Limit | None, root_moves: Iterable[Move] | None) -> str:
        return go_command(limit, None if root_moves is None else list(map(board.uci, root_moves)))

    def play(
        self,
        board: Board,
        limit: Limit,
        *,
        game: object = None,
        info: Info = Info.NONE,
        ponder: bool = False,
        draw_offered: bool = False,
        root_moves: Iterable[Move] | None = None,
        options: ConfigMapping | None = None,
        opponent: Opponent | None = None,
    ) -> PlayResult:
        """The engine's move. A change of `game`, which may be any object, starts a new game.

        With `ponder` it goes on thinking about the reply that it expects. `options` apply to this
        search only.
        """
        board = snapshot(board)
        with self._lock:
            self.send_opponent_information(opponent=opponent)
            settings = {**self._checked(options or {}), "Ponder": ponder, "MultiPV": 1}
            asked = (position_command(board, board.chess960), game, info, settings)
            if self._search and self._pondered == asked and root_moves is None:
                search, self._pondered = self._search, None
                self._process.send("ponderhit")
            else:
                search = self._start(
                    board, self._go(board, limit, root_moves), game, info, settings
                )
            search._expect_end_within(_time_allowed(limit, board))
        with search:
            best = search.wait()
        with self._lock:
            if ponder and best.move and best.ponder and self._search is search:
                expected = board.copy()
                expected.push(best.move)
                expected.push(best.ponder)
                self._start(expected, go_command(limit, None, ponder=True), game, info, settings)
                self._pondered = (position_command(expected, board.chess960), *asked[1:])
        return PlayResult(best.move, best.ponder, search.info)

    def analysis(
        self,
        board: Board,
        limit: Limit | None = None,
        *,
        multipv: int | None = None,
        game: object = None,
        info: Info = Info.ALL,
        root_moves: Iterable[Move] | None = None,
        options: ConfigMapping | None = None,
    ) -> SimpleAnalysisResult:
        """Starts a search and returns at once. With no limit it runs until stopped."""
        board = snapshot(board)
        with self._lock:
            settings = self._checked(options or {})
            if "MultiPV" in self.options:
                settings["MultiPV"] = self.options["MultiPV"].parse(multipv or 1)
            elif (multipv or 1) > 1:
                raise EngineError("the engine does not support MultiPV")
            settings = {"UCI_AnalyseMode": True, **self._configured, **settings, "Ponder": False}
            search = self._start(board, self._go(board, limit, root_moves), game, info, settings)
            search._expect_end_within(_time_allowed(limit, board))
            return search

    @overload
    def analyse(
        self, board: Board, limit: Limit, *, multipv: int, **more: Any
    ) -> list[InfoDict]: ...
    @overload
    def analyse(
        self, board: Board, limit: Limit, *, multipv: None = None, **more: Any
    ) -> InfoDict: ...
    def analyse(
        self, board: Board, limit: Limit, *, multipv: int | None = None, **more: Any
    ) -> InfoDict | list[InfoDict]:
        """Runs an :meth:`analysis` to its end. With `multipv` it returns a list, best first."""
        with self.analysis(board, limit, multipv=multipv, **more) as search:
            search.wait()
        return search.info if multipv is None else search.multipv

    def quit(self) -> None:
        """Asks the engine to exit, and kills it if it does not."""
        with self._lock, contextlib.suppress(EngineTerminatedError):
            self._process.send("quit")
            self._process.wait(self.timeout)
        self.close()

    def close(self) -> None:
        """Ends the engine at once."""
        self._finalizer()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} (pid={self._process.pid})>"
