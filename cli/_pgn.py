"""``chesscore pgn``"""

import contextlib
import json
import time
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

import chesscore
from chesscore._io.writing import refuse_overlap
from chesscore._machine.threads import check_thread_count
from chesscore.batch._door import extract, filling
from chesscore.cli import _options
from chesscore.cli._game_files import blocks_with_progress, fen_column_option, movetext_option
from chesscore.cli._output import job_progress, rate, text_output
from chesscore.pgn._door import (
    Counts,
    Format,
    Selection,
    files_named,
    open_inputs,
)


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


def _extract(
    files: Sequence[str],
    counts: Counts,
    paths: Sequence[str | None],
    force: bool,
    how: dict[str, Any],
) -> None:
    *text_paths, folder = paths
    format = Format(how["encoding"], how["pieces"], how["movetext"], how["fen"], how["strict"])
    selection = Selection(how["where"], how["unique"])
    tags = None if text_paths[0] else ["WhiteElo", "BlackElo", "TimeControl"]
    blocks = blocks_with_progress(files, open_inputs(files, format, selection, tags))
    settings = {"filter": how["where"], "choice of --unique": how["unique"], **format.settings()}
    check_thread_count(how["threads"])  # before --force has removed anything
    with contextlib.ExitStack() as outputs:
        enter = outputs.enter_context
        games, fens = (enter(text_output(path, force)) if path else None for path in text_paths)
        arrays = enter(filling(Path(folder), files, settings, force)) if folder else None
        extract(blocks, selection, how["threads"], counts, games, fens, arrays)


@click.command("pgn")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@movetext_option
@fen_column_option
@click.option("--strict", is_flag=True, help="A null move or a false x, + or # is an error.")
@_options.where_option
@click.option("--unique", is_flag=True, help="Leave out a game that has come before.")
@_options.file_option(
    "--games", "games_path", content="pgn", help="Write the matching games, as UTF-8."
)
@_options.file_option("--fens", "fens_path", content="epd", help="Write the FEN before each move.")
@click.option("--arrays", "folder", metavar="FOLDER", help="Write training arrays, as .npz files.")
@click.option("--parquet", metavar="FOLDER", help="Write tables of the games and their moves.")
@click.option("--columns", multiple=True, metavar="A,B,...", help="The tables' columns.")
@click.option(
    "--openings", multiple=True, metavar="FILE", help="Name the openings from a .tsv or eco.pgn."
)
@_options.threads_option
@_options.journal_option
@_options.scheduler_option
@_options.encoding_option
@_options.pieces_option
@_options.force_option
@_options.json_option
def command(
    files: tuple[str, ...],
    games_path: str | None,
    fens_path: str | None,
    folder: str | None,
    parquet: str | None,
    columns: tuple[str, ...],
    openings: tuple[str, ...],
    force: bool,
    as_json: bool,
    **how: Any,
) -> int:
    """Check, count and find games, and write out the sound ones.

    Files are PGN, or with --movetext tables that have a game in each row. They may be compressed,
    and - is standard input or output. The same command resumes an interrupted
    --parquet or --arrays.
    """
    counts, started, paths = Counts(), time.perf_counter(), (games_path, fens_path, folder)
    job = {name: how.pop(name) for name in ("journal", "scheduler")}
    if parquet and any(paths):
        raise click.UsageError("--parquet cannot share a run with --games, --fens or --arrays")
    if not parquet and (columns or openings or any(job.values())):
        raise click.UsageError("--columns, --openings, --journal and --scheduler need --parquet")
    files = tuple(files_named(files))
    refuse_overlap([games_path, fens_path], files)
    try:
        if parquet:
            job["columns"] = " ".join(columns).replace(",", " ").split() if columns else None
            job["openings"] = openings or None
            with job_progress("Writing") as progress:
                counts = chesscore.tables.write_parquet(
                    files, parquet, overwrite=force, progress=progress, **how, **job
                )
        else:
            _extract(files, counts, paths, force, how)
    finally:
        if counts.games:  # what was read before a failure is worth knowing too
            seconds = time.perf_counter() - started
            _report(counts, seconds, bool(how["where"]), as_json, "-" in (games_path, fens_path))
    return 1 if counts.bad_games else 0
