"""The asyncio client."""

import asyncio
import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, Self, TypeAlias, TypeVar, overload

from chesscore import Board, Move
from chesscore._machine.system import Family, with_own_family
from chesscore.engine._analysis import AnalysisResult
from chesscore.engine._commands import SessionCommand
from chesscore.engine._connection import DEFAULT_TIMEOUT, BaseCommand, Connection
from chesscore.engine._session import Cue, Query, Session, Steps
from chesscore.engine._types import (
    ConfigMapping,
    ConfigValue,
    EngineTerminatedError,
    Info,
    InfoDict,
    Limit,
    Opponent,
    Option,
    PlayResult,
    UciOptionMap,
)
from chesscore.engine._uci import UciSession
from chesscore.engine._xboard import XBoardSession

T = TypeVar("T")
Program: TypeAlias = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


class _OfSession(Generic[T]):
    """An attribute that is kept on the protocol's session."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, protocol: "Protocol | None", owner: type) -> T:
        return self if protocol is None else getattr(protocol._session, self._name)  # type: ignore[return-value]

    def __set__(self, protocol: "Protocol", value: T) -> None:
        setattr(protocol._session, self._name, value)


def _goodbye() -> Steps[None]:
    yield "quit"
    while True:
        yield Cue.LISTEN


class Protocol(Connection):
    """An engine under asyncio; :func:`popen_uci` and :func:`popen_xboard` start one.

    A new command, or cancelling a call, stops the search before it and leaves the engine usable.
    A search with a limit that a new command cuts short raises `asyncio.CancelledError`.
    An engine that dies raises EngineTerminatedError. One that is `timeout` seconds late is killed
    and raises TimeoutError. `returncode` is a future of its exit status.
    """

    _session: Session
    id = _OfSession[dict[str, str]]("The engine's name and author.")
    options = _OfSession[UciOptionMap[Option]]("What the engine can be configured with.")
    config = _OfSession[UciOptionMap[ConfigValue]]("The options as the engine now has them.")
    target_config = _OfSession[UciOptionMap[ConfigValue]]("The options as they are to last.")
    game = _OfSession[object]("What stands for the current game.")
    first_game = _OfSession[bool]("Whether the next search begins a game, whatever its `game`.")

    @classmethod
    async def popen(
        cls, command: Program, *, setpgrp: bool = False, **popen_args: Any
    ) -> tuple[asyncio.SubprocessTransport, Self]:
        """Starts an engine from its path, or a list of the path and arguments.

        It always gets a process group of its own, as if `setpgrp` were set, so that all of it can
        be ended. Other keywords go to `subprocess.Popen`. Call `initialize` next.
        """
        words = [command] if isinstance(command, str | os.PathLike) else command
        program, *arguments = [os.fspath(word) for word in words]
        transport, protocol = await asyncio.get_running_loop().subprocess_exec(
            cls, program, *arguments, **with_own_family(popen_args)
        )
        protocol._name, protocol._family = program, Family(transport.get_pid())
        if transport.get_returncode() is not None:
            protocol.process_exited()
        return transport, protocol

    @classmethod
    async def _open(
        cls, command: Program, timeout: float | None, popen_args: dict[str, Any]
    ) -> tuple[asyncio.SubprocessTransport, Self]:
        transport, protocol = await cls.popen(command, **popen_args)
        protocol.timeout = timeout
        try:
            await protocol.initialize()
        except BaseException:
            protocol._kill()
            await asyncio.wait([protocol.returncode], timeout=DEFAULT_TIMEOUT)
            raise
        return transport, protocol

    def _overhear(self, line: str) -> None:
        self._session.overhear(line)

    async def _run(self, steps: Steps[T]) -> T:
        return await self._finish(SessionCommand[T](self, steps))

    async def communicate(self, command_factory: Callable[[Self], BaseCommand[T]]) -> T:
        """Runs a :class:`BaseCommand` of your own, and returns its result."""
        if self.initialized:
            await self._run(self._session.settle())
        return await self._finish(command_factory(self))

    async def initialize(self) -> None:
        """Learns the engine's name and options."""
        await self._finish(SessionCommand[None](self, self._session.initialize(), first=True))
        self.initialized = True

    async def ping(self) -> None:
        """Waits until the engine is ready."""
        await self._run(self._session.ping())

    async def configure(self, options: ConfigMapping) -> None:
        """Sets options for good. Raises EngineError, and sets none, if one does not fit."""
        await self._run(self._session.configure(options))

    async def send_opponent_information(
        self, *, opponent: Opponent | None = None, engine_rating: int | None = None
    ) -> None:
        """Tells the engine whom it plays, from the next game on, if it has a way to be told."""
        await self.configure(self._session.opponent_options(opponent, engine_rating))

    async def new_game(self, game: object, board: Board | None = None) -> None:
        """Has the engine prepare for a `game` now, so that its first search does not wait.

        An XBoard engine is also given the `board` that the game goes on from.
        """
        await self._run(self._session.new_game(game, None if board is None else board.copy()))

    async def send_game_result(
        self,
        board: Board,
        winner: bool | None = None,
        game_ending: str | None = None,
        game_complete: bool = True,
    ) -> None:
        """Tells an XBoard engine how the game ended. A UCI engine only stops pondering."""
        await self._run(self._session.end_game(board.copy(), winner, game_ending, game_complete))

    async def play(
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
        query = Query(board, limit, game, info, root_moves, options or {})
        steps = self._session.play(query, ponder, draw_offered, opponent)
        return await self._finish(SessionCommand[PlayResult](self, steps, search=True))

    async def analysis(
        self,
        board: Board,
        limit: Limit | None = None,
        *,
        multipv: int | None = None,
        game: object = None,
        info: Info = Info.ALL,
        root_moves: Iterable[Move] | None = None,
        options: ConfigMapping | None = None,
    ) -> AnalysisResult:
        """Starts a search and returns at once. With no limit it runs until stopped."""
        query = Query(board, limit, game, info, root_moves, options or {})
        steps = self._session.analyse(query, multipv)
        has_limit = limit is not None
        command = SessionCommand[AnalysisResult](self, steps, search=has_limit, analysis=True)
        return await self._finish(command)

    @overload
    async def analyse(
        self, board: Board, limit: Limit, *, multipv: int, **more: Any
    ) -> list[InfoDict]: ...
    @overload
    async def analyse(
        self, board: Board, limit: Limit, *, multipv: None = None, **more: Any
    ) -> InfoDict: ...
    async def analyse(
        self, board: Board, limit: Limit, *, multipv: int | None = None, **more: Any
    ) -> InfoDict | list[InfoDict]:
        """Runs an :meth:`analysis` to its end. With `multipv` it returns a list, best first."""
        with await self.analysis(board, limit, multipv=multipv, **more) as search:
            await search.wait()
        return search.info if multipv is None else search.multipv

    async def quit(self) -> None:
        """Asks the engine to exit, and waits until it has."""
        try:
            await self._finish(SessionCommand[None](self, _goodbye(), first=not self.initialized))
        except EngineTerminatedError:
            return


class UciProtocol(Protocol):
    """A :class:`Protocol` that speaks UCI."""

    def __init__(self) -> None:
        super().__init__()
        self._session = UciSession()

    def debug(self, on: bool = True) -> None:
        """Switches the engine's debug mode on or off."""
        self.send_line(f"debug {'on' if on else 'off'}")


class XBoardProtocol(Protocol):
    """A :class:`Protocol` that speaks XBoard's protocol, version 2."""

    features = _OfSession[dict[str, int | str]]("What the engine has declared.")
    board = _OfSession[Board]("The game as the engine has it.")

    def __init__(self) -> None:
        super().__init__()
        self._session = XBoardSession()


async def popen_uci(
    command: Program, *, timeout: float | None = DEFAULT_TIMEOUT, **popen_args: Any
) -> tuple[asyncio.SubprocessTransport, UciProtocol]:
    """Starts and initializes a UCI engine. The arguments are those of :meth:`Protocol.popen`."""
    return await UciProtocol._open(command, timeout, popen_args)


async def popen_xboard(
    command: Program, *, timeout: float | None = DEFAULT_TIMEOUT, **popen_args: Any
) -> tuple[asyncio.SubprocessTransport, XBoardProtocol]:
    """Starts and initializes an XBoard engine."""
    return await XBoardProtocol._open(command, timeout, popen_args)
