"""Requests that take a while: an engine's move, analysis, a review and a perft divide."""

import threading
import time
from collections.abc import Callable

from chesscore import Board, perft, search
from chesscore._jobs.running import Progress
from chesscore.cli._site._fields import Json, field
from chesscore.cli._site._results import ending_of
from chesscore.cli._site._tree import node_shown, read_tree
from chesscore.cli._site._views import result_view
from chesscore.cli._site._work import MAX_SECONDS, Work, Workshop
from chesscore.search._door import Limits, Request
from chesscore.search._door import run as run_search
from chesscore.search._players.levels import MAX_LEVEL
from chesscore.search._players.players import ask
from chesscore.search._review.judging import to_record
from chesscore.search._review.reviewing import review as review_moves

MAX_PERFT_DEPTH = 7
_ANALYSIS_LINES = 3


def board_shown(body: Json) -> Board:
    return node_shown(read_tree(body), body).board()


def think(workshop: Workshop, body: Json) -> Work:
    game, name = read_tree(body).game, field(body, "player", str, "best")
    if ending_of(game):
        raise ValueError("the game is over")
    level = field(body, "level", int, MAX_LEVEL) if name == "best" else None
    player = search.player(name, level=level, book=field(body, "book", bool, False))
    seconds = min(field(body, "milliseconds", int, 1000) / 1000, MAX_SECONDS)
    board, updates = game.end().board(), list[Json]()
    request = Request(
        board,
        Limits(depth=field(body, "depth", int, 0) or None, time=seconds),
        callback=lambda result: updates.append(result_view(board, result)),
    ).start_clock()

    def run() -> Json:
        result = ask(player, request)
        return {**result_view(board, result), "move": str(result.move)}

    return Work(workshop, run, request.stop, updates)


def analyse(workshop: Workshop, body: Json) -> Work:
    board, updates = board_shown(body), list[Json]()
    request = Request(
        board,
        Limits(),
        multipv=_ANALYSIS_LINES,
        callback=lambda result: updates.append(result_view(board, result)),
    )

    def run() -> Json:
        return result_view(board, run_search(search.Searcher(32), request))

    return Work(workshop, run, request.stop, updates)


def _with_progress(workshop: Workshop, job: Callable[[Progress], Json], when_stopped: str) -> Work:
    """For a job that can only be stopped by an exception from its `progress`."""
    updates, stopped = list[Json](), threading.Event()

    def progress(done: int, total: int) -> None:
        if stopped.is_set():
            raise ValueError(when_stopped)
        updates.append({"done": done, "total": total})

    def run() -> Json:
        try:
            return job(progress)
        except ValueError as error:
            return {"error": str(error)}

    return Work(workshop, run, stopped.set, updates)


def review(workshop: Workshop, body: Json) -> Work:
    """The answer is an edit, which the page makes to the game as it is by then."""
    board = read_tree(body).game.end().board()

    def job(progress: Progress) -> Json:
        found = review_moves(board, progress=progress)
        moves = [move.uci() for move in board.move_stack]
        return {"kind": "review", "moves": moves, "record": to_record(found)}

    return _with_progress(workshop, job, f"the review was stopped after {MAX_SECONDS} s")


def divide(workshop: Workshop, body: Json) -> Work:
    board, depth = board_shown(body), field(body, "depth", int, 1)
    if not 1 <= depth <= MAX_PERFT_DEPTH:
        raise ValueError(f"depth must be from 1 to {MAX_PERFT_DEPTH}, not {depth}")

    def job(progress: Progress) -> Json:
        started, counts = time.perf_counter(), perft.divide(board, depth, progress=progress)
        seconds = time.perf_counter() - started
        rows = sorted([move.uci(), board.san(move), leaves] for move, leaves in counts.items())
        return {"rows": rows, "total": sum(counts.values()), "seconds": seconds}

    when_stopped = f"the count was stopped after {MAX_SECONDS} s; try a smaller depth"
    return _with_progress(workshop, job, when_stopped)
