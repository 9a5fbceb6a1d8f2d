"""``chesscore pgn``"""

import contextlib
import json
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO

import click
import numpy as np

from chesscore._io.writing import creating, refuse_overlap
from chesscore.batch import Boards
from chesscore.cli import _options
from chesscore.cli._game_files import chosen_blocks
from chesscore.cli._output import rate, text_output
from chesscore.pgn._reader.mainlines import Mainlines
from chesscore.pgn._reader.splitting import Block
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

    def add(self, mainlines: Mainlines) -> None:
        self.games += len(mainlines.block)
        self.matching += mainlines.game_count + len(mainlines.bad_games)
        self.moves += mainlines.move_count
        self.bad_games += len(mainlines.bad_games)
        for index in mainlines.bad_games:
            if len(self.errors) < MOST_ERRORS_LISTED:
                self.errors += errors_of(mainlines.block, index)
        del self.errors[MOST_ERRORS_LISTED:]

    def report(self, seconds: float, filtered: bool, as_json: bool, to_errors: bool) -> None:
        if as_json:
            click.echo(json.dumps({**asdict(self), "seconds": seconds}), err=to_errors)
            return
        matching = f", {self.matching:,} matching" if filtered else ""
        summary = (
            f"{self.games:,} games{matching}, {self.bad_games:,} with errors; "
            f"{self.moves:,} main-line moves; {rate(self.games, seconds)} games a second."
        )
        click.echo("\n".join([*self.errors, summary]), err=to_errors)


def _standing_alone(block: Block, index: int) -> str:
    """A game's text, with a result if it had none, so that it cannot run into the next."""
    text = block.text(index).strip()
    return f"{text}\n\n" if block.has_result(index) else f"{text}\n*\n\n"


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
    """Check and count games, and write out the sound ones.

    Files may be compressed, and - is standard input or output.
    """
    counts, started = Counts(), time.perf_counter()
    refuse_overlap([games_path, fens_path], files)
    if folder:
        Path(folder).mkdir(parents=True, exist_ok=True)
        if any(Path(folder).glob("positions-*.npz")):
            raise FileExistsError(f"{folder} already holds arrays; name another folder")

    def checked(games: IO[bytes] | None) -> Iterator[Mainlines]:
        for block, chosen in chosen_blocks(files, encoding, where):
            mainlines = Mainlines(block, chosen)
            if games:
                sound = sorted({*chosen} - {*mainlines.bad_games})
                games.writelines(_standing_alone(block, index).encode() for index in sound)
            counts.add(mainlines)
            if fens_path or folder:
                yield mainlines

    try:
        with contextlib.ExitStack() as outputs:
            games, fens = (
                outputs.enter_context(text_output(path, force)) if path else None
                for path in (games_path, fens_path)
            )
            for number, boards in enumerate(Boards._chunks(checked(games), POSITIONS_PER_FILE)):
                if fens:
                    fens.writelines(f"{board.fen()}\n".encode() for board in boards)
                if folder:
                    with creating(Path(folder, f"positions-{number:06}.npz"), force) as file:
                        _write_arrays(boards, file)
    finally:
        if counts.games:  # what was read before a failure is worth knowing too
            seconds = time.perf_counter() - started
            counts.report(seconds, bool(where), as_json, "-" in (games_path, fens_path))
    return 1 if counts.bad_games else 0
