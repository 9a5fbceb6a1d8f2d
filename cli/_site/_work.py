"""Searches and counts: a few at a time, on threads, for only as long as someone is waiting."""

import asyncio
import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from chesscore.cli._site._fields import Json

MAX_AT_ONCE = 4
MAX_SECONDS = 30
_BEAT = 0.05
_CLOSED = {"error": "The server was stopped.", "isPassing": True}


class Workshop:
    def __init__(self, is_closing: Callable[[], bool]) -> None:
        self.is_closing = is_closing
        self.pool = ThreadPoolExecutor(MAX_AT_ONCE, thread_name_prefix="chesscore")
        self.running = 0  # changed only on the event loop


class Work(Response):
    """JSON lines: the latest of `updates` as they come, and then what `run` returns."""

    def __init__(
        self,
        workshop: Workshop,
        run: Callable[[], Json],
        stop: Callable[[], object],
        updates: list[Json],
    ) -> None:
        super().__init__()
        self._workshop, self._run, self._stop, self._updates = workshop, run, stop, updates

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def say(line: Json, more: bool) -> None:
            body = f"{json.dumps(line)}\n".encode()
            await send({"type": "http.response.body", "body": body, "more_body": more})

        workshop, deadline = self._workshop, time.monotonic() + MAX_SECONDS
        if workshop.running >= MAX_AT_ONCE:
            raise HTTPException(429, f"{MAX_AT_ONCE} searches are running already.")
        workshop.running += 1
        outcome = asyncio.wrap_future(workshop.pool.submit(self._run))
        gone = asyncio.ensure_future(receive())  # the body is read, so only a disconnect is left
        try:
            headers = [(b"content-type", b"application/x-ndjson")]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            shown = 0
            while not outcome.done():
                await asyncio.wait([outcome], timeout=_BEAT)
                if gone.done() or workshop.is_closing() or time.monotonic() > deadline:
                    self._stop()
                if shown < (shown := len(self._updates)):
                    await say(self._updates[shown - 1], more=True)
            await say(_CLOSED if workshop.is_closing() else outcome.result(), more=False)
        finally:
            self._stop()
            gone.cancel()
            workshop.running -= 1
