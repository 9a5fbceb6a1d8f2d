"""``chesscore perft``"""

import time
from typing import Any

import click

from chesscore import Board, Move, perft
from chesscore.cli import _options
from chesscore.cli._device import device_option, prepare
from chesscore.cli._output import job_progress, print_json, print_table, rate
from chesscore.perft._door import card_number

_DEEP = 7  # from this depth on, a count has a progress bar, and one with a table is a job


def _print_stats(board: Board, depth: int, threads: int, as_json: bool) -> None:
    rows = [vars(row) for row in perft.stats(board, depth, threads=threads)]
    if as_json:
        print_json({"fen": board.fen(), "depth": depth, "nodes": rows[-1]["nodes"], "stats": rows})
        return
    headings = "Depth Nodes Captures E.p. Castles Promotions Checks Discovered Double Mates".split()
    print_table([f">{name}" for name in headings], [[f"{n:,}" for n in r.values()] for r in rows])


@click.command("perft", cls=_options.CommandWithMoves)
@click.argument("depth", default=6)
@_options.fen_option
@_options.moves_option
@click.option("--divide", is_flag=True, help="Give the count after each first move.")
@click.option("--stats", is_flag=True, help="Count captures, checks and so on at each depth.")
@_options.threads_option
@click.option("--hash", "hash_mb", default=0, metavar="MB", help="Count transpositions once.")
@device_option
@_options.journal_option
@_options.scheduler_option
@_options.chess960_option
@_options.variant_option
@_options.json_option
def command(
    depth: int,
    fen: str,
    moves: tuple[str, ...],
    divide: bool,
    stats: bool,
    threads: int,
    hash_mb: int,
    device: str,
    journal: str | None,
    scheduler: str | None,
    chess960: bool,
    variant: str | None,
    as_json: bool,
) -> None:
    """Count the move sequences of DEPTH plies (default 6).

    With --journal or --scheduler, or with --hash from depth 7 on, transpositions are merged first.
    """
    board = _options.set_up_board(fen, moves, chess960, variant)
    is_job = journal is not None or scheduler is not None
    on_card = card_number(device) is not None
    if stats:
        if divide or hash_mb or is_job or on_card:
            raise ValueError(
                "--stats does not go with --divide, --hash, --journal, --scheduler or a card"
            )
        _print_stats(board, depth, threads, as_json)
        return
    is_standard = type(board) is Board
    if on_card and scheduler is not None:  # this machine needs no card
        kernel, counted_by = "cuda", "the workers' cards"
    elif is_standard:
        kernel, counted_by = prepare(device)
    else:
        kernel, counted_by = str(board.uci_variant), f"{board.uci_variant} kernel"
    options: dict[str, Any] = {"threads": threads, "hash_mb": hash_mb, "device": device}
    reported: list[int] = []
    with job_progress("Counting") as show:

        def progress(done: int, total: int) -> None:
            reported.append(done)
            show(done, total)

        if depth >= _DEEP or is_job:
            options["progress"] = progress
        started = time.perf_counter()
        if depth and (is_job or (hash_mb and depth >= _DEEP and is_standard)):
            counts = perft.deep_divide(
                board, depth, journal=journal, scheduler=scheduler, **options
            )
        elif divide:
            counts = perft.divide(board, depth, **options)
        else:
            counts = {Move.null(): perft.count(board, depth, **options)}
        seconds = time.perf_counter() - started
    nodes = sum(counts.values())
    resumed = journal is not None and depth > 0 and nodes > 0 and reported[:1] != [1]
    by_move = dict(sorted((move.uci(), leaves) for move, leaves in counts.items() if divide))

    if as_json:
        settings = {"fen": board.fen(), "depth": depth, "threads": threads, "hash_mb": hash_mb}
        settings |= {"device": device, "resumed": resumed}
        result = {"nodes": nodes, "seconds": seconds, "kernel": kernel, **settings}
        print_json({**result, "divide": by_move} if divide else result)
        return
    for move, leaves in by_move.items():
        click.echo(f"{move}: {leaves}")
    click.echo(f"Nodes: {nodes}")
    speed = f"resumed from {journal}" if resumed else f"{rate(nodes, seconds)} leaves a second"
    click.echo(f"{seconds:.3f} s, {speed}, {counted_by}")
