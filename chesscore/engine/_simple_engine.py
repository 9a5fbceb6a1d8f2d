"""The blocking client: the asyncio one, on a thread of its own."""

import asyncio
import concurrent.futures
import contextlib
import functools
import inspect
import threading
import weakref
from collections.abc import Callable, Coroutine, Iterable, Iterator
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, overload

from chesscore import Board, Move
from chesscore.engine._analysis import AnalysisResult
from chesscore.engine._background import run_in_background
from chesscore.engine._connection import DEFAULT_TIMEOUT, BaseCommand
from chesscore.engine._protocols import Program, Protocol, UciProtocol, XBoardProtocol
from chesscore.engine._types import (
    AnalysisComplete,
    BestMove,
    ConfigMapping,
    EngineTerminatedError,
    Info,
    InfoDict,
    Limit,
    Option,
    UciOptionMap,
)

P = ParamSpec("P")
T = TypeVar("T")

_BEAT = 0.1  # a signal delivered to another thread would not end an unlimited wait


def _close(protocol: Protocol, ended: concurrent.futures.Future[int], thread: int) -> None:
    with contextlib.suppress(RuntimeError):  # the loop ends with the engine
        protocol.loop.call_soon_threadsafe(protocol._kill)
    if threading.get_ident() != thread and protocol._is_ours():
        concurrent.futures.wait([ended], DEFAULT_TIMEOUT)


def _blocking(
    method: Callable[Concatenate[Protocol, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate["SimpleEngine", P], T]:
    """A Protocol's method as a SimpleEngine's, with the same signature and docstring."""

    @functools.wraps(method)
    def call(self: "SimpleEngine", /, *args: P.args, **kwargs: P.kwargs) -> T:
        bound: Callable[P, Coroutine[Any, Any, T]] = getattr(self.protocol, method.__name__)
        return self.run(bound(*args, **kwargs))

    # Tools that follow __wrapped__, as unittest.mock does, would take it for a coroutine function.
    vars(call)["__signature__"] = inspect.signature(vars(call).pop("__wrapped__"))
    call.__qualname__ = f"SimpleEngine.{method.__name__}"
    return call


class SimpleEngine:
    """An engine in another process; :meth:`popen_uci` and :meth:`popen_xboard` start one.

    Its methods are those of its `protocol`, a :class:`Protocol`, but they block, and any thread may
    call them. A search that another thread's call cuts short raises
    `concurrent.futures.CancelledError`. `transport` is the process, and `returncode` a future of
    its exit status. No engine outlives this object.
    """

    def __init__(
        self,
        transport: asyncio.SubprocessTransport,
        protocol: Protocol,
        *,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> None:
        self.transport, self.protocol, self.timeout = transport, protocol, timeout
        self.returncode = ended = concurrent.futures.Future[int]()
        protocol.returncode.add_done_callback(lambda status: ended.set_result(status.result()))
        self._finalizer = weakref.finalize(self, _close, protocol, ended, threading.get_ident())

    @classmethod
    def popen(
        cls,
        Protocol: type[Protocol],
        command: Program,
        *,
        timeout: float | None = DEFAULT_TIMEOUT,
        debug: bool | None = None,
        setpgrp: bool = False,
        **popen_args: Any,
    ) -> Self:
        """Starts an engine, as :meth:`Protocol.popen` does. `debug` is for its event loop."""

        async def serve(handover: concurrent.futures.Future[list[Self]]) -> None:
            transport, protocol = await Protocol._open(command, timeout, popen_args)
            handover.set_result([cls(transport, protocol, timeout=timeout)])
            await protocol.returncode
            if calls := asyncio.all_tasks() - {asyncio.current_task()}:
                await asyncio.wait(calls, timeout=_BEAT)  # they are taking their errors

        # In a list that is emptied, so that the thread does not keep the engine alive.
        return run_in_background(serve, name=f"{cls.__name__} ({command})", debug=debug).pop()

    @classmethod
    def popen_uci(
        cls,
        command: Program,
        *,
        timeout: float | None = DEFAULT_TIMEOUT,
        debug: bool | None = None,
        setpgrp: bool = False,
        **popen_args: Any,
    ) -> Self:
        """Starts a UCI engine from its path, or a list of the path and arguments."""
        return cls.popen(UciProtocol, command, timeout=timeout, debug=debug, **popen_args)

    @classmethod
    def popen_xboard(
        cls,
        command: Program,
        *,
        timeout: float | None = DEFAULT_TIMEOUT,
        debug: bool | None = None,
        setpgrp: bool = False,
        **popen_args: Any,
    ) -> Self:
        """Starts an XBoard engine."""
        return cls.popen(XBoardProtocol, command, timeout=timeout, debug=debug, **popen_args)

    @property
    def timeout(self) -> float | None:
        """The seconds by which the engine may be late. It can be assigned."""
        return self.protocol.timeout

    @timeout.setter
    def timeout(self, seconds: float | None) -> None:
        self.protocol.timeout = seconds

    @property
    def id(self) -> dict[str, str]:
        """The engine's name and author."""
        return self.protocol.id

    @property
    def options(self) -> UciOptionMap[Option]:
        """What the engine can be configured with."""
        return self.protocol.options

    def run(self, coroutine: Coroutine[Any, Any, T]) -> T:
        """Runs a coroutine on the `protocol`'s event loop, and waits for it. Ctrl-C cancels it."""
        loop, future = self.protocol.loop, None
        try:
            if not self._finalizer.alive or not self.protocol._is_ours():
                raise EngineTerminatedError("the engine is closed, or is another process's")
            with contextlib.suppress(RuntimeError):
                future = asyncio.run_coroutine_threadsafe(coroutine, loop)
            while future and not future.done() and not loop.is_closed():
                with contextlib.suppress(TimeoutError, concurrent.futures.CancelledError):
                    future.exception(_BEAT)
            if future and future.done() and not (future.cancelled() and self.returncode.done()):
                return future.result()
            raise self.protocol._death()
        finally:
            if future is None or loop.is_closed():
                coroutine.close()
            else:
                with contextlib.suppress(RuntimeError):
                    future.cancel()

    def communicate(self, command_factory: Callable[[Protocol], BaseCommand[T]]) -> T:
        """See :meth:`Protocol.communicate`."""
        return self.run(self.protocol.communicate(command_factory))

    ping = _blocking(Protocol.ping)
    configure = _blocking(Protocol.configure)
    send_opponent_information = _blocking(Protocol.send_opponent_information)
    new_game = _blocking(Protocol.new_game)
    send_game_result = _blocking(Protocol.send_game_result)
    play = _blocking(Protocol.play)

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
    ) -> "SimpleAnalysisResult":
        """See :meth:`Protocol.analysis`."""
        more: dict[str, Any] = {"info": info, "root_moves": root_moves, "options": options}
        starting = self.protocol.analysis(board, limit, multipv=multipv, game=game, **more)
        return SimpleAnalysisResult(self, self.run(starting))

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
        """See :meth:`Protocol.analyse`."""
        search: Coroutine[Any, Any, Any] = self.protocol.analyse(
            board, limit, multipv=multipv, **more
        )
        lines: InfoDict | list[InfoDict] = self.run(search)
        return lines

    def quit(self) -> None:
        """Asks the engine to exit. One that does not is killed, and raises TimeoutError."""
        with contextlib.closing(self), contextlib.suppress(EngineTerminatedError):
            self.run(self.protocol.quit())

    def close(self) -> None:
        """Ends the engine at once."""
        self._finalizer()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} (pid={self.transport.get_pid()})>"


class SimpleAnalysisResult:
    """An :class:`AnalysisResult` whose methods block. Iterate over it for each update."""

    def __init__(self, simple_engine: SimpleEngine, inner: AnalysisResult) -> None:
        self.simple_engine, self.inner = simple_engine, inner

    def _await(self, coroutine: Coroutine[Any, Any, object]) -> None:
        with contextlib.suppress(EngineTerminatedError):  # the analysis holds its own outcome
            self.simple_engine.run(coroutine)

    @property
    def multipv(self) -> list[InfoDict]:
        """The latest information on each line."""
        return [line.copy() for line in self.inner.multipv.copy()]

    @property
    def info(self) -> InfoDict:
        """The latest information on the best line."""
        return self.inner.info.copy()

    def stop(self) -> None:
        """Asks the engine to finish, without waiting for it."""
        with contextlib.suppress(RuntimeError):  # the loop ends with the engine
            self.simple_engine.protocol.loop.call_soon_threadsafe(self.inner.stop)

    def wait(self) -> BestMove:
        """Waits for the search to end."""
        self._await(self.inner.wait())
        return self.inner._best()

    def empty(self) -> bool:
        """Whether every update so far has been read."""
        return self.inner.empty()

    def would_block(self) -> bool:
        """Whether `get` would have to wait."""
        return self.inner.would_block()

    def next(self) -> InfoDict | None:
        """The next update, or None once the search has ended."""
        if self.would_block():
            self._await(self.inner._until_news())
        try:
            return self.inner._take()
        except asyncio.CancelledError as cut:
            raise concurrent.futures.CancelledError(*cut.args) from None

    def get(self) -> InfoDict:
        """The next update. Raises AnalysisComplete once the search has ended."""
        if (info := self.next()) is None:
            raise AnalysisComplete
        return info

    def __iter__(self) -> Iterator[InfoDict]:
        return self

    def __next__(self) -> InfoDict:
        if (info := self.next()) is None:
            raise StopIteration
        return info

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
