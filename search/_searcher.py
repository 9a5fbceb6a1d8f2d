"""Searcher: runs the native workers, and decides when they have searched enough."""

import contextlib
import operator
import threading
from collections.abc import Callable, Iterable, Iterator

from chesscore import Board, Move
from chesscore._machine.memory import allocate_table, clear_table
from chesscore._machine.threads import check_thread_count
from chesscore.search._alphabeta.worker import MAX_DEPTH, Worker
from chesscore.search._evaluate import Evaluation, native_form
from chesscore.search._request import Limits, Request
from chesscore.search._result import Line, Result, to_score, unsearched

# How much deeper than the mate itself the ordinary search looks before an exhaustive one does.
_MATE_SLACK = 8


def collect(request: Request, workers: list[Worker]) -> Result:
    main = workers[0]
    lines: list[Line] = []
    turn = request.board.turn
    for score, depth, _, pv, failed_high in main.lines(request.multipv):
        if score is not None or not lines:
            value = main.static_score if score is None else score
            lines.append(Line(to_score(value, turn), pv, depth, failed_high))
    nodes = sum(worker.nodes for worker in workers)
    seldepth = max(main.selective_depth, len(lines[0].pv))
    return Result(lines, nodes, request.elapsed, seldepth, main.hashfull)


class Searcher:
    """A chess engine. It remembers what it learns from one search to the next, until `clear`.

    `hash_mb` sizes the transposition table. `evaluate` replaces the built-in network with
    ``"classical"``, :class:`Weights`, a :class:`Network`, the path of a file of either, or a
    function from a Board to centipawns for the side to move. A function runs on the calling thread
    alone, whatever `threads` is.
    """

    def __init__(self, hash_mb: int = 16, threads: int = 1, evaluate: Evaluation = None) -> None:
        self._evaluation = native_form(evaluate)
        self._busy = threading.Lock()
        self._request: Request | None = None
        self._without = 0  # techniques switched off, for measuring them
        self._allocate(hash_mb, threads)

    @property
    def hash_mb(self) -> int:
        """The size of the transposition table."""
        return self._hash_mb

    @property
    def threads(self) -> int:
        """The number of threads asked for."""
        return self._threads

    def _allocate(self, hash_mb: int, threads: int) -> None:
        if operator.index(hash_mb) < 1:
            raise ValueError(f"hash_mb must be at least 1, not {hash_mb}")
        threads = check_thread_count(threads)
        with self._exclusively():
            self._table, self._hash_mb, self._threads = allocate_table(hash_mb), hash_mb, threads
            self._start_afresh()

    def _start_afresh(self) -> None:
        """Writing the whole table also brings it into memory, before any clock runs."""
        clear_table(self._table)
        count = 1 if callable(self._evaluation) else self._threads
        self._workers = [Worker(self._evaluation, self._table) for _ in range(count)]

    @contextlib.contextmanager
    def _exclusively(self) -> Iterator[None]:
        if not self._busy.acquire(blocking=False):
            raise RuntimeError("this Searcher is already searching; use one for each search")
        try:
            yield
        finally:
            self._busy.release()

    def clear(self) -> None:
        """Forgets everything learnt, as before a new game."""
        with self._exclusively():
            self._start_afresh()

    def stop(self) -> None:
        """Ends the running search, which returns its best move so far. Any thread may call it."""
        if request := self._request:
            request.stopper.stop()

    def search(
        self,
        board: Board,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        time: float | None = None,
        mate: int | None = None,
        clock: float | None = None,
        increment: float = 0.0,
        moves_to_go: int | None = None,
        multipv: int = 1,
        root_moves: Iterable[Move] | None = None,
        callback: Callable[[Result], object] | None = None,
    ) -> Result:
        """Searches until the first limit is reached, or with none until `stop`.

        `time` is the seconds to spend. `clock` is the mover's remaining seconds, of which the
        search takes a fitting part. `mate` looks for a mate in that many moves. `multipv` asks
        for several best lines, `root_moves` limits the first move, and `callback` gets the
        result of each iteration. The board is not changed.

        Raises ValueError for an impossible position, and whatever `evaluate` or `callback` raises.
        """
        limits = Limits(depth, nodes, time, mate, clock, increment, moves_to_go)
        request = Request(board, limits, multipv=multipv, root_moves=root_moves, callback=callback)
        request.start_clock()
        return self._run(request)

    def _run(self, request: Request) -> Result:
        with self._exclusively():
            if not request.moves:
                return unsearched(request.board)
            self._request = request
            helpers: list[threading.Thread] = []
            try:
                for index, worker in enumerate(self._workers):
                    worker.prepare(
                        request.board, request.moves, request.stopper, not index, self._without
                    )
                for index, worker in enumerate(self._workers[1:]):
                    # Lazy SMP: helpers search the same position, only to fill the shared table.
                    plan = 2 + index % 2, MAX_DEPTH, 1
                    helper = threading.Thread(target=worker.iterate, args=plan)
                    helper.start()
                    helpers.append(helper)
                self._iterate(request)
            finally:
                request.stopper.stop()
                for helper in helpers:
                    helper.join()
                self._request = None
            return collect(request, self._workers)

    def _iterate(self, request: Request) -> None:
        main, limits = self._workers[0], request.limits
        proof_depth = min(MAX_DEPTH, 2 * limits.mate + _MATE_SLACK) if limits.mate else None
        needs_proof = False

        def is_enough(depth: int) -> bool:
            nonlocal needs_proof
            if request.callback:
                request.report(collect(request, self._workers))
            [(score, _, nodes_on_best, *_)] = main.lines(1)
            mate = to_score(score or 0, True).relative.mate()
            if limits.mate and mate and 0 < mate <= limits.mate:
                return True
            needs_proof = depth == proof_depth
            # The more of the effort the best move has drawn, the less likely it is to change.
            doubt = 1 - nodes_on_best / max(1, main.nodes)
            decided = len(request.moves) == 1 or (mate is not None and depth > 2 * abs(mate) + 8)
            return needs_proof or request.has_spent(0 if decided else 0.45 + 0.9 * doubt)

        main.iterate(1, limits.depth or MAX_DEPTH, request.multipv, is_enough)
        if limits.mate and needs_proof:
            main.prove_mate(limits.mate)


def best_move(
    board: Board, *, time: float | None = None, depth: int | None = None, nodes: int | None = None
) -> Move | None:
    """The best move found within a limit, by default one second; None in mate or stalemate."""
    if time is None and depth is None and nodes is None:
        time = 1.0
    return Searcher().search(board, time=time, depth=depth, nodes=nodes).move
