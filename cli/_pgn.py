"""``chesscore pgn``"""

import contextlib
import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

import click

import chesscore
from chesscore._io.lines import codec_name
from chesscore._io.writing import refuse_overlap
from chesscore._machine.threads import check_thread_count
from chesscore.batch import Boards
from chesscore.batch._door import filling
from chesscore.cli import _options
from chesscore.cli._game_files import blocks_with_progress
from chesscore.cli._output import job_progress, rate, text_output
from chesscore.pgn._door import (
    Block,
    Counts,
    Mainlines,
    Selection,
    build_game,
    classify_variant,
    errors_of,
    read_tags,
    standing_alone,
    translator,
    work_through,
)

POSITIONS_PER_FILE = 1 << 17


def _report(counts: Counts, seconds: float, filtered: bool, as_json: bool, to_errors: bool) -> None:
    if as_json:
        click.echo(json.dumps({**asdict(counts), "seconds": seconds}), err=to_errors)
        return
    matching = f", {counts.matching + counts.duplicates:,} matching" if filtered else ""
    duplicates = f", {counts.duplicates:,} duplicates" if counts.duplicates else ""
    summary = (
        f"{counts.games:,} games{matching}{duplicates}, {counts.bad_games:,} with errors; "
        f"{counts.moves:,} main-line moves; {rate(counts.games, seconds)} games a second."
    )
    bad_values = [counts._bad_values_text()] if counts.bad_values else []
    click.echo("\n".join([*counts.errors, *bad_values, summary]), err=to_errors)


def _variant_moves(block: Block, index: int) -> int | None:
    """The length of a sound game of another variant, which the native pass cannot read."""
    block = block.forgiving()
    if classify_variant(read_tags(block, index).get("Variant", "")):
        return None
    game = build_game(block, index, quiet=True)
    return None if game.errors else sum(1 for _ in game.mainline())


def _count(mainlines: Mainlines, counts: Counts, takes_variants: bool) -> set[int]:
    """Returns the games that have errors."""
    block, bad = mainlines.block, set()
    matching = mainlines.game_count + len(mainlines.bad_games)
    counts.add(Counts(len(block), matching, mainlines.move_count))
    for index in mainlines.bad_games:
        if takes_variants and (moves := _variant_moves(block, index)) is not None:
            counts.moves += moves
            continue
        bad.add(index)
        counts.bad_games += 1
        counts._list_errors(errors_of(block, index) if counts._lists_more else [])
    return bad


def _check_and_write(
    files: Sequence[str],
    counts: Counts,
    paths: Sequence[str | None],
    force: bool,
    where: Sequence[str],
    unique: bool,
    threads: int,
    encoding: str | None,
    pieces: str | None,
) -> None:
    games_path, fens_path, folder = paths
    blocks, selection = blocks_with_progress(files, encoding, pieces), Selection(where, unique)
    settings = {"filter": where, "choice of --unique": unique, "encoding": codec_name(encoding)}
    settings["piece letters"] = pieces
    check_thread_count(threads)  # before --force has removed anything
    translator(pieces)

    def check(block: Block, chosen: Sequence[int]) -> tuple[Mainlines, Sequence[int]]:
        return Mainlines(block, chosen), chosen

    def checked(games: IO[bytes] | None) -> Iterator[Mainlines]:
        for mainlines, chosen in work_through(check, blocks, selection, threads):
            bad = _count(mainlines, counts, takes_variants=not (fens_path or folder))
            counts.duplicates = selection.duplicates
            if games:
                sound = (index for index in chosen if index not in bad)
                games.writelines(standing_alone(mainlines.block, i).encode() for i in sound)
            if fens_path or folder:
                yield mainlines

    with contextlib.ExitStack() as outputs:
        games, fens = (
            outputs.enter_context(text_output(path, force)) if path else None
            for path in (games_path, fens_path)
        )
        write = folder and outputs.enter_context(filling(Path(folder), files, settings, force))
        for number, boards in enumerate(Boards._chunks(checked(games), POSITIONS_PER_FILE)):
            if fens:
                fens.writelines(f"{fen}\n".encode() for fen in boards.fens())
            if write:
                write(number, boards)


@click.command("pgn")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@_options.where_option
@click.option("--unique", is_flag=True, help="Leave out a game that has come before.")
@click.option(
    "--games",
    "games_path",
    metavar="FILE",
    callback=_options.holding("pgn"),
    help="Write the matching games, as UTF-8.",
)
@click.option(
    "--fens",
    "fens_path",
    metavar="FILE",
    callback=_options.holding("epd"),
    help="Write the FEN before each move.",
)
@click.option("--arrays", "folder", metavar="FOLDER", help="Write training arrays, as .npz files.")
@click.option("--parquet", metavar="FOLDER", help="Write tables of the games and their moves.")
@click.option("--columns", multiple=True, metavar="A,B,...", help="The tables' columns.")
@_options.threads_option
@_options.journal_option
@_options.scheduler_option
@_options.encoding_option
@_options.pieces_option
@_options.force_option
@_options.json_option
def command(
    files: tuple[str, ...],
    where: tuple[str, ...],
    unique: bool,
    games_path: str | None,
    fens_path: str | None,
    folder: str | None,
    parquet: str | None,
    columns: tuple[str, ...],
    threads: int,
    encoding: str | None,
    pieces: str | None,
    force: bool,
    as_json: bool,
    **job: Any,
) -> int:
    """Check, count and find games, and write out the sound ones.

    Files may be compressed, and - is standard input or output. The same command resumes an
    interrupted --parquet or --arrays.
    """
    counts, started, paths = Counts(), time.perf_counter(), (games_path, fens_path, folder)
    if parquet and any(paths):
        raise click.UsageError("--parquet cannot share a run with --games, --fens or --arrays")
    if not parquet and (columns or any(job.values())):
        raise click.UsageError("--columns, --journal and --scheduler need --parquet")
    refuse_overlap([games_path, fens_path], files)
    how: dict[str, Any] = {"where": where, "unique": unique, "threads": threads}
    how |= {"encoding": encoding, "pieces": pieces}
    try:
        if parquet:
            job["columns"] = " ".join(columns).replace(",", " ").split() if columns else None
            with job_progress("Writing") as progress:
                counts = chesscore.tables.write_parquet(
                    files, parquet, overwrite=force, progress=progress, **how, **job
                )
        else:
            _check_and_write(files, counts, paths, force, **how)
    finally:
        if counts.games:  # what was read before a failure is worth knowing too
            seconds = time.perf_counter() - started
            _report(counts, seconds, bool(where), as_json, "-" in (games_path, fens_path))
    return 1 if counts.bad_games else 0
