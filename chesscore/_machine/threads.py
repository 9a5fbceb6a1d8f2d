"""Running native work on several threads while the caller stays free to take Ctrl-C."""

import operator
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

MAX_THREADS = 1024


def check_thread_count(threads: int) -> int:
    if not 1 <= operator.index(threads) <= MAX_THREADS:
        raise ValueError(f"threads must be from 1 to {MAX_THREADS}, not {threads}")
    return operator.index(threads)


def run_together(jobs: Sequence[Callable[[], object]], stop: Callable[[], object]) -> None:
    """Runs each job on a thread of its own. On any exception, calls `stop` and waits for them."""
    with ThreadPoolExecutor(len(jobs), thread_name_prefix="chesscore") as pool:
        try:
            pending = {pool.submit(job) for job in jobs}
            while pending:
                # A signal delivered to another thread would not end an unlimited wait.
                finished, pending = wait(pending, timeout=0.1, return_when=FIRST_EXCEPTION)
                for future in finished:
                    future.result()
        except BaseException:
            stop()
            raise
