"""An event loop on a thread of its own, for programs that have none."""

import asyncio
import concurrent.futures
import threading
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


def run_in_background(
    coroutine: Callable[[concurrent.futures.Future[T]], Coroutine[Any, Any, None]],
    *,
    name: str | None = None,
    debug: bool | None = None,
) -> T:
    """Runs ``coroutine(future)`` in a new event loop, and waits only until it sets that future."""
    future = concurrent.futures.Future[T]()

    def run() -> None:
        try:
            asyncio.run(coroutine(future), debug=debug)
        except BaseException as error:
            if future.done():
                raise
            future.set_exception(error)
        future.cancel()  # if it never gave a result

    threading.Thread(target=run, name=name, daemon=True).start()
    return future.result()
