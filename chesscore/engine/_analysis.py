"""A search in progress."""

import asyncio
import collections
from collections.abc import Callable
from typing import Self

from chesscore.engine._types import AnalysisComplete, BestMove, InfoDict, merge_info

MAX_LINES = 1024  # of multipv
MAX_UNREAD = 100_000  # the oldest updates are dropped beyond this


class AnalysisResult:
    """Iterate over it with ``async for``. Leaving a ``with`` block stops the search.

    `multipv` has the latest information on each line.
    """

    def __init__(self, stop: Callable[[], None] | None = None) -> None:
        self.multipv: list[InfoDict] = [{}]
        self._stop = stop
        self._unread = collections.deque[InfoDict](maxlen=MAX_UNREAD)
        self._outcome: BestMove | BaseException | None = None
        self._has_news, self._is_over = asyncio.Event(), asyncio.Event()

    def post(self, info: InfoDict) -> None:
        """Adds an update from the engine."""
        if info:
            rank = min(max(info.get("multipv", 1), 1), MAX_LINES)
            self.multipv += [{} for _ in range(rank - len(self.multipv))]
            merge_info(self.multipv[rank - 1], info)
            self._unread.append(info)
            self._has_news.set()

    def _end(self, outcome: BestMove | BaseException) -> None:
        self._outcome = self._outcome or outcome
        self._has_news.set()
        self._is_over.set()

    def set_finished(self, best: BestMove) -> None:
        """Ends it with the engine's choice."""
        self._end(best)

    def set_exception(self, exc: Exception) -> None:
        """Ends it with an error."""
        self._end(exc)

    @property
    def info(self) -> InfoDict:
        """The latest information on the best line."""
        return self.multipv[0]

    def stop(self) -> None:
        """Asks the engine to finish, without waiting for it."""
        if self._stop and self._outcome is None:
            self._stop()

    def empty(self) -> bool:
        """Whether every update so far has been read."""
        return not self._unread

    def would_block(self) -> bool:
        """Whether `get` would have to wait."""
        return self._outcome is None and self.empty()

    def _best(self) -> BestMove:
        if isinstance(self._outcome, BaseException):
            raise self._outcome
        assert self._outcome
        return self._outcome

    def _take(self) -> InfoDict | None:
        if self._unread:
            return self._unread.popleft()
        self._best()
        return None

    async def _until_news(self) -> None:
        while self.would_block():
            self._has_news.clear()
            await self._has_news.wait()

    async def wait(self) -> BestMove:
        """Waits for the search to end."""
        await self._is_over.wait()
        return self._best()

    async def next(self) -> InfoDict | None:
        """The next update, or None once the search has ended."""
        await self._until_news()
        return self._take()

    async def get(self) -> InfoDict:
        """The next update. Raises AnalysisComplete once the search has ended."""
        if (info := await self.next()) is None:
            raise AnalysisComplete
        return info

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> InfoDict:
        if (info := await self.next()) is None:
            raise StopAsyncIteration
        return info

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
