"""``chesscore pgn``"""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO

import click
import numpy as np

from chesscore._io.files import creating
from chesscore.batch import Boards
from chesscore.cli import _options
from chesscore.cli._game_files import chosen_blocks, tag_filter
from chesscore.cli._output import print_json, rate
from chesscore.pgn._mainlines import Mainlines
from chesscore.pgn._reading import errors_of

ARRAYS_VERSION = 1
POSITIONS_PER_FILE = 1 << 17
MOST_ERRORS_LISTED = 1000


@dataclass
class Counts:
    games: int = 0
    matching: int = 0
    moves: int = 0
    bad_games: int = 0
    errors: list[str] = field(default_factory=list)


def _checked(
    files: tuple[str, ...], encoding: str | None, where: tuple[str, ...], counts: Counts
) -> Iterator[tuple[Mainlines, list[int]]]:
    """The main lines and the indices of the sound games that match."""
    for block, chosen in chosen_blocks(files, encoding, tag_filter(where)):
        mainlines = Mainlines(block, chosen)
        # Only a game with variations has moves that reading its main line has not checked.
        doubtful = {*mainlines.bad_games, *(i for i in chosen if b"(" in block.text(i))}
        faults = {
            index: errors for index in sorted(doubtful) if (errors := errors_of(block, index))
        }
        sound = [index for index in chosen if index not in faults]
        if faults:
            mainlines = Mainlines(block, sound)
        counts.games += len(block)
        counts.matching += len(chosen)
        counts.moves += mainlines.move_count
        counts.bad_games += len(faults)
        counts.errors += [error for errors in faults.values() for error in errors]
        del counts.errors[MOST_ERRORS_LISTED:]
        yield mainlines, sound


def _write_arrays(boards: Boards, file: IO[bytes]) -> None:
    assert boards.actions is not None and boards.results is not None
    np.savez(
        file,
        version=ARRAYS_VERSION,
        bitboards=boards.bitboards(),
        turns=boards.turns(),
        actions=boards.actions,
        results=boards.results,
    )


@click.command("pgn")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@_options.where_option
@click.option("--games", "games_path", metavar="FILE", help="Write the matching games, as UTF-8.")
@click.option("--fens", "fens_path", metavar="FILE", help="Write the FEN before each move.")
@click.option("--arrays", "folder", metavar="FOLDER", help="Write training arrays, as .npz files.")
@_options.encoding_option
@_options.force_option
@_options.json_option
def command(
    files: tuple[str, ...],
    where: tuple[str, ...],
    games_path: str | None,
    fens_path: str | None,
    folder: str | None,
    encoding: str | None,
    force: bool,
    as_json: bool,
) -> int:
    """Check and count games, and write out the sound ones. Files may be compressed."""
    counts, started = Counts(), time.perf_counter()
    if folder:
        Path(folder).mkdir(parents=True, exist_ok=True)
        if any(Path(folder).glob("positions-*.npz")):
            raise FileExistsError(f"{folder} already holds arrays; name another folder")
    with contextlib.ExitStack() as outputs:
        games, fens = (
            outputs.enter_context(creating(path, force)) if path else None
            for path in (games_path, fens_path)
        )

        def copying_games() -> Iterator[Mainlines]:
            for mainlines, sound in _checked(files, encoding, where, counts):
                if games:
                    games.writelines(mainlines.block.text(i).strip() + b"\n\n" for i in sound)
                if fens or folder:
                    yield mainlines

        for number, boards in enumerate(Boards._chunks(copying_games(), POSITIONS_PER_FILE)):
            if fens:
                fens.writelines(f"{board.fen()}\n".encode() for board in boards)
            if folder:
                with creating(Path(folder, f"positions-{number:06}.npz"), force) as file:
                    _write_arrays(boards, file)
    seconds = time.perf_counter() - started

    if as_json:
        print_json({**asdict(counts), "seconds": seconds})
    else:
        for error in counts.errors:
            click.echo(error)
        matching = f", {counts.matching:,} matching" if where else ""
        click.echo(
            f"{counts.games:,} games{matching}, {counts.bad_games:,} with errors; "
            f"{counts.moves:,} main-line moves; {rate(counts.games, seconds)} games a second."
        )
    return 1 if counts.bad_games else 0
