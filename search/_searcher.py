"""Searcher: runs the native workers, and decides when they have searched enough."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from chesscore import Board, Move
from chesscore._machine.memory import allocate_table, clear_table
from chesscore._machine.ranges import check_range
from chesscore._machine.threads import check_thread_count
from chesscore.search._alphabeta.worker import MAX_DEPTH, Worker
from chesscore.search._compiled import CompiledFunction, compiled_form
from chesscore.search._evaluate import Evaluation, native_form, resolve
from chesscore.search._request import Limits, Request, TablebaseUse
from chesscore.search._result import Line, Result, to_score, unsearched
from chesscore.search._root_probe import RootProbe, probe_root
from chesscore.syzygy import TBPIECES
from chesscore.syzygy._door import TablebaseSource, as_tablebase

# How much deeper than a mate the ordinary search looks for it, or for a shorter one.
_MATE_SLACK = 8


def collect(request: Request, workers: list[Worker], probe: RootProbe | None) -> Result:
    main = workers[0]
    lines: list[Line] = []
    turn = request.board.turn
    for score, depth, _, pv, failed_high in main.lines(request.multipv):
        if score is not None or probe or not lines:
            value = main.static_score if score is None else score
            lines.append(Line(to_score(value, turn), pv, depth, failed_high))
    nodes = sum(worker.nodes for worker in workers)
    hits = sum(worker.tablebase_hits for worker in workers)
    if probe:
        lines, hits = probe.applied(lines, turn), hits + len(probe.ranks)
    seldepth = max(main.selective_depth, len(lines[0].pv))
    return Result(lines, nodes, request.elapsed, seldepth, main.hashfull, tbhits=hits)


class Searcher:
    """A chess engine. It remembers what it learns from one search to the next, until `clear`.

    `hash_mb` sizes the transposition table. `evaluate` replaces the built-in network with
    ``"classical"``, :class:`Weights`, a :class:`Network`, the path of a file of either, or a
    function from a Board to centipawns for the side to move. Such a function runs on the calling
    thread alone, whatever `threads` is. An ``@njit`` function of a :mod:`chesscore.jit` position,
    or a Cython function from ``native.for_search``, runs on all threads without the GIL.

    `syzygy` is a Tablebase, or folders of tables joined as in PATH. Positions of at most
    `syzygy_probe_limit` men are looked up. Without `syzygy_50_move_rule`, cursed wins count.
    """

    _new_worker = Worker

    def __init__(
        self,
        hash_mb: int = 16,
        threads: int = 1,
        evaluate: Evaluation = None,
        *,
        syzygy: TablebaseSource | None = None,
        syzygy_probe_limit: int = TBPIECES,
        syzygy_50_move_rule: bool = True,
    ) -> None:
        if isinstance(evaluate, str | os.PathLike):
            evaluate = resolve(evaluate)  # a copy must not depend on the file
        self._given_evaluation = evaluate
        tables = None if syzygy is None else as_tablebase(syzygy)
        self._tablebase = TablebaseUse(tables, syzygy_probe_limit, syzygy_50_move_rule)
        self._evaluation = native_form(compiled_form(evaluate))
        self._busy = threading.Lock()
        self._request: Request | None = None
        self._allocate(hash_mb, threads)

    def __getstate__(self) -> dict[str, Any]:
        """A copy has the same settings, and has learnt nothing."""
        remade = ("_evaluation", "_busy", "_request", "_table", "_workers")
        return {name: value for name, value in vars(self).items() if name not in remade}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _busy=threading.Lock(), _request=None)
        self._evaluation = native_form(compiled_form(self._given_evaluation))
        self._allocate(self._hash_mb, self._threads)

    @property
    def hash_mb(self) -> int:
        """The size of the transposition table."""
        return self._hash_mb

    @property
    def threads(self) -> int:
        """The number of threads asked for."""
        return self._threads

    def _allocate(self, hash_mb: int, threads: int) -> None:
        check_range("hash_mb", hash_mb)
        threads = check_thread_count(threads)
        with self._exclusively():
            self._table, self._hash_mb, self._threads = allocate_table(hash_mb), hash_mb, threads
            self._start_afresh()

    def _start_afresh(self) -> None:
        """Writing the whole table also brings it into memory, before any clock runs."""
        clear_table(self._table)
        needs_gil = callable(self._evaluation) and type(self._evaluation) is not CompiledFunction
        count = 1 if needs_gil else self._threads
        self._workers = [self._new_worker(self._evaluation, self._table) for _ in range(count)]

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
            request.stop()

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
        search takes a fitting part. `mate` looks for a mate in that many moves, and misses none
        unless another limit ends it. `multipv` asks for several best lines, `root_moves` limits
        the first move, and `callback` gets the result of each iteration. The board is not changed.

        Raises ValueError for an impossible position, and whatever `evaluate` or `callback` raises.
        """
        limits = Limits(depth, nodes, time, mate, clock, increment, moves_to_go)
        request = Request(board, limits, multipv=multipv, root_moves=root_moves, callback=callback)
        return self._run(request.start_clock())

    def _run(self, request: Request) -> Result:
        with self._exclusively():
            if not request.moves:
                return unsearched(request.board)
            probe = self._consult_tablebase(request)
            moves = probe.best(request.multipv) if probe else request.moves
            self._request = request
            helpers: list[threading.Thread] = []
            errors: list[BaseException] = []
            try:
                for index, worker in enumerate(self._workers):
                    worker.prepare(request.board, moves, request.stopper, not index)
                for index, worker in enumerate(self._workers[1:]):
                    # Lazy SMP: helpers search the same position, only to fill the shared table.
                    helper = threading.Thread(target=_help, args=(worker, 2 + index % 2, errors))
                    helper.start()
                    helpers.append(helper)
                self._iterate(request, probe, len(moves))
            finally:
                request.stopper.stop()
                for helper in helpers:
                    helper.join()
                self._request = None
            if errors:
                raise errors[0]
            return collect(request, self._workers, probe)

    def _consult_tablebase(self, request: Request) -> RootProbe | None:
        """Tells the workers what to probe. A search for mates needs no table."""
        use = TablebaseUse() if request.limits.mate else request.tablebase or self._tablebase
        probe = probe_root(use, request)
        # Once distances guard the result, the search looks for the mate and not for a capture.
        is_guarded = probe is not None and probe.has_distances
        tables = use.tables._snapshot() if use.tables and not is_guarded else None
        for worker in self._workers:
            worker.use_tables(tables, use.men, use.fifty_move_rule, use.depth)
        return probe

    def _iterate(self, request: Request, probe: RootProbe | None, choices: int) -> None:
        main, wanted = self._workers[0], request.limits.mate or 0
        deepest = request.limits.depth or MAX_DEPTH

        def mates() -> list[int]:
            scores = [score or 0 for score, *_ in main.lines(request.multipv)]
            return [to_score(score, True).relative.mate() or 0 for score in scores]

        def has_mates() -> bool:
            return all(0 < mate <= wanted for mate in mates())

        def is_enough(depth: int) -> bool:
            if request.callback:
                request.report(collect(request, self._workers, probe))
            if wanted and (has_mates() or depth >= 2 * wanted + _MATE_SLACK):
                return True
            mate = mates()[0]
            decided = choices == 1 or (mate and depth > 2 * abs(mate) + _MATE_SLACK)
            return request.has_spent(0 if decided else main.time_share)

        main.iterate(1, deepest, request.multipv, is_enough, wanted)
        if wanted and not has_mates():
            main.prove_mates(min(wanted, (deepest + 1) // 2), request.multipv)


def _help(worker: Worker, first_depth: int, errors: list[BaseException]) -> None:
    try:
        worker.iterate(first_depth, MAX_DEPTH, 1)
    except BaseException as error:  # from a damaged table or a compiled evaluation
        errors.append(error)


def best_move(
    board: Board, *, time: float | None = None, depth: int | None = None, nodes: int | None = None
) -> Move | None:
    """The best move found within a limit, by default one second; None in mate or stalemate."""
    if time is None and depth is None and nodes is None:
        time = 1.0
    return Searcher().search(board, time=time, depth=depth, nodes=nodes).move


def run(searcher: Searcher, request: Request) -> Result:
    """`Searcher.search` for a caller that keeps the request, to stop it or to start its clock."""
    return searcher._run(request)


def tablebase_use(searcher: Searcher) -> TablebaseUse:
    return searcher._tablebase


def resize(searcher: Searcher, hash_mb: int, threads: int) -> None:
    """After a MemoryError, the searcher has its old size."""
    before = searcher.hash_mb, searcher.threads
    searcher._allocate(1, 1)  # two large tables might not fit at once
    try:
        searcher._allocate(hash_mb, threads)
    except MemoryError:
        searcher._allocate(*before)
        raise
