"""``chesscore book``"""

from collections.abc import Iterator
from typing import Any

import click

from chesscore import Board, pgn, polyglot
from chesscore._io.names import check_name
from chesscore._io.writing import refuse_overlap
from chesscore.cli import _options
from chesscore.cli._game_files import blocks_with_progress, fen_column_option, movetext_option
from chesscore.cli._output import print_json
from chesscore.pgn._door import (
    Format,
    Selection,
    build_game,
    errors_of,
    files_named,
    open_inputs,
    work_through,
)


@click.command("book")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("-o", "--output", required=True, metavar="BOOK.bin", help="The book to write.")
@click.option("--max-ply", default=20, show_default=True, help="Half-moves to take from each game.")
@click.option("--min-games", default=1, show_default=True, help="Leave out rarer moves.")
@movetext_option
@fen_column_option
@_options.where_option
@_options.encoding_option
@_options.pieces_option
@_options.force_option
@_options.json_option
def command(files: tuple[str, ...], output: str, force: bool, as_json: bool, **given: Any) -> None:
    """Build a Polyglot opening book from games. Games with errors are named and skipped."""
    files = tuple(files_named(files))
    refuse_overlap([output], files)  # the graver mistake is named first
    check_name(output, "a Polyglot book")
    format = Format(*map(given.pop, ["encoding", "pieces", "movetext", "fen"]))
    selection, counts = Selection(given.pop("where")), {"games": 0, "skipped": 0}
    blocks = blocks_with_progress(files, open_inputs(files, format, selection))

    def games() -> Iterator[pgn.Game]:
        for block, chosen in work_through(lambda *both: both, blocks, selection, 1):
            for index in chosen:
                game = build_game(block.forgiving(), index, quiet=True)
                is_sound = not game.errors and game.headers.variant() is Board
                counts["games" if is_sound else "skipped"] += 1
                if is_sound:
                    yield game
                else:
                    click.echo(f"skipped {errors_of(block, index)[0]}", err=True)

    entries = polyglot.write_book(output, games(), overwrite=force, **given)
    if as_json:
        print_json({"entries": entries, **counts})
    else:
        click.echo(f"Wrote {entries:,} entries from {counts['games']:,} games to {output}.")
