"""The engine's games against itself, as training data."""

import contextlib
import dataclasses
import functools
import itertools
import operator
import random
from collections.abc import Callable
from pathlib import Path

from chesscore import Board
from chesscore._io.files import StrPath
from chesscore._io.writing import Output, creating, refuse_existing, refuse_overlap
from chesscore._jobs.fingerprint import Fingerprint, digest
from chesscore._jobs.journal import Journal
from chesscore._jobs.resources import Resources
from chesscore._jobs.running import Progress, running
from chesscore._machine.memory import allocate_table
from chesscore._machine.ranges import check_range
from chesscore._machine.system import release_for_renaming
from chesscore.search._door import (
    MAX_GAME_LENGTH,
    Evaluation,
    Network,
    Stopper,
    Weights,
    Worker,
    compiled_form,
    engine_build,
    fingerprint,
    native_form,
    resolve,
)
from chesscore.search._players.random_moves import push_random_moves
from chesscore.search.training._data import (
    RECORD,
    append_records,
    count_records,
    data_header,
    read_slice,
)

GAMES_PER_TASK = 25
MAX_NODES = 10**9
_OPENING_PLIES = (6, 11)
_CHESS960_SHARE = 0.1  # for variety in where the pieces stand
_PLAYED_OUT_SHARE = 0.15  # of games that go on to mate, so that won endings are seen too
_NODES_PER_MB = 20_000
_SAMPLE_GAMES, _SAMPLE_PLIES = 40, 300  # journals depend on these


@dataclasses.dataclass(frozen=True)
class _Games:
    evaluation: Weights | Network | Callable[[Board], float]
    nodes: int
    seed: int


def _random_opening(rng: random.Random) -> Board:
    while True:
        is_chess960 = rng.random() < _CHESS960_SHARE
        board = Board.from_chess960_pos(rng.randrange(960)) if is_chess960 else Board()
        push_random_moves(board, rng.randint(*_OPENING_PLIES), rng)
        if board.legal_moves:
            return board


def _mark_of(function: Callable[[Board], float]) -> str:
    """Tells functions apart by their values, since those may depend on any code or data at all."""
    rng, values = random.Random(0), []
    for _ in range(_SAMPLE_GAMES):
        board = Board()
        while board.ply() < _SAMPLE_PLIES and not board.is_game_over():
            if not board.is_check():  # the search never asks about those
                values.append(f"{float(function(board.copy(stack=False))):.2f}")
            push_random_moves(board, 1, rng)
    return f"function {digest(' '.join(values).encode())}"


def _play_games(games: _Games, task: int, resources: Resources) -> bytes:
    rng = random.Random(f"{games.seed} {task}")
    table = allocate_table(min(64, 1 + games.nodes // _NODES_PER_MB))
    worker, stopper = Worker(native_form(compiled_form(games.evaluation)), table), Stopper()
    played: list[bytes] = []
    with resources.stopping(stopper.stop):
        while len(played) < GAMES_PER_TASK and not stopper.stopped:
            board = _random_opening(rng)
            worker.prepare(board, board.legal_moves, stopper, False)
            # A lopsided opening gives nothing, and counts only now and then, so that even an
            # evaluation that finds all of them lopsided comes to an end.
            records = worker.play_out(games.nodes, rng.random() < _PLAYED_OUT_SHARE)
            if records or rng.random() < 0.01:
                played.append(records)
    return b"".join(played)


def selfplay(
    path: StrPath,
    games: int,
    *,
    nodes: int = 2000,
    evaluate: Evaluation = None,
    seed: int = 0,
    threads: int = 1,
    journal: StrPath | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> int:
    """Plays games from random openings, writes their quiet positions, and returns how many.

    `games` is rounded up to a multiple of 25. Each move deepens until it has spent `nodes`. The
    journal, by default `path` plus ``.journal``, lets the same call resume an interrupted run, or
    extend a finished one to more games. `progress` gets the games done and wanted. `evaluate` is
    anything that a Searcher takes.

    Raises FileExistsError for a file at `path` that is not this job's, unless `overwrite`, which
    starts again. A `journal` that is named is still resumed if it fits the file. Raises ValueError
    for games that would be added to those of another build of chesscore.
    """
    check_range("nodes", nodes, 1, MAX_NODES)
    check_range("games", games)
    chosen = evaluate if callable(evaluate) else resolve(evaluate)
    settings = _Games(chosen, nodes, operator.index(seed))
    mark = _mark_of(compiled_form(chosen)) if callable(chosen) else fingerprint(chosen)
    job = {"kind": "selfplay", "evaluation": mark, "nodes": nodes, "seed": seed}
    path = Path(path)
    journal_path = Path(f"{path}.journal" if journal is None else journal)
    refuse_overlap([path, journal_path], [evaluate])
    is_there = path.exists()
    refuse_existing(path, overwrite or journal_path.exists())

    with contextlib.ExitStack() as stack:
        resume = not overwrite or journal is not None
        made_from = Fingerprint(engine_build())
        finished = stack.enter_context(Journal(journal_path, job, resume, made_from))
        wanted = -(-games // GAMES_PER_TASK)
        listed = sum(count for count, _ in _entries(finished))
        work = functools.partial(_play_games, settings)

        def plays_alike() -> bool:
            first, (count, _) = next(iter(finished.results)), _entries(finished)[0]
            with running(work, [(first, first)], 1, scheduler) as again:
                return next(again)[1] == read_slice(path, 0, count).tobytes()

        tasks = ((task, task) for task in finished.tasks_left(wanted, listed, plays_alike))
        results = stack.enter_context(running(work, tasks, threads, scheduler))
        # Nothing is discarded until the job is known to be able to run, and to be alone.
        count = _resumable_count(path, finished, overwrite)
        file = stack.enter_context(Output(path, "r+" if is_there else "x"))
        file.claim()
        if not count:
            finished.clear()
            release_for_renaming(file)
            with creating(path, overwrite=True) as fresh:
                fresh.write(data_header(0))
            file = stack.enter_context(Output(path, "r+"))
            file.claim()
        append_records(file, count, b"")
        done = len(finished.results)
        for task, records in results:
            count, done = append_records(file, count, records), done + 1
            finished.add(task, [len(records) // RECORD.itemsize, digest(records)])
            if progress:
                progress(done * GAMES_PER_TASK, wanted * GAMES_PER_TASK)
    return count


def _entries(finished: Journal) -> list[tuple[int, str | None]]:
    """Each task's number of records, and their digest, which format 1 lacks."""
    return [
        (one, None) if isinstance(one, int) else tuple(one) for one in finished.results.values()
    ]


def _starts_with(path: Path, entries: list[tuple[int, str | None]]) -> bool:
    firsts = itertools.accumulate((count for count, _ in entries), initial=0)
    return all(
        written is None or digest(read_slice(path, first, count).tobytes()) == written
        for first, (count, written) in zip(firsts, entries, strict=False)
    )


def _resumable_count(path: Path, finished: Journal, overwrite: bool) -> int:
    """The positions to keep. This job's file has what its journal lists, and at most a task more.

    A journal that lists nothing vouches for no position.
    """
    entries = _entries(finished)
    listed = sum(count for count, _ in entries)
    try:
        held = count_records(path) if path.exists() and path.stat().st_size else 0
    except ValueError:
        if overwrite:
            return 0
        raise
    most_unlisted = GAMES_PER_TASK * MAX_GAME_LENGTH if listed else 0
    if 0 <= held - listed <= most_unlisted and (not listed or _starts_with(path, entries)):
        return listed
    if overwrite:
        return 0
    raise (FileExistsError if path.exists() else FileNotFoundError)(
        f"{path} does not hold the {listed:,} positions that its journal lists; "
        "pass overwrite=True or --force to start again"
    )
