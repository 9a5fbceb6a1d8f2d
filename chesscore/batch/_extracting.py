"""Checking games, and writing out the sound ones as PGN, FENs or arrays."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO

from chesscore.batch._boards import Boards
from chesscore.batch._from_pgn import Chunk, chunks_of
from chesscore.batch._packed import ALL_LABELS, LABELS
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
    work_through,
)

POSITIONS_PER_FILE = 1 << 17


def _variant_moves(block: Block, index: int) -> int | None:
    """The length of a sound game of another variant, which the native pass cannot read."""
    if block.is_strict:  # the variant's own reader does not look at a move's signs
        return None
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


def extract(
    blocks: Iterable[Block],
    selection: Selection,
    threads: int,
    counts: Counts,
    games: IO[bytes] | None,
    fens: IO[bytes] | None,
    write_arrays: Callable[[int, Chunk], None] | None,
) -> None:
    """`counts` is kept up to date, so that it says how far a failed run came."""

    def check(block: Block, chosen: Sequence[int]) -> tuple[Mainlines, Sequence[int]]:
        return Mainlines(block, chosen, with_annotations=bool(write_arrays)), chosen

    def checked() -> Iterator[Mainlines]:
        for mainlines, chosen in work_through(check, blocks, selection, threads):
            bad = _count(mainlines, counts, takes_variants=not (fens or write_arrays))
            counts.duplicates = selection.duplicates
            if games:
                sound = (index for index in chosen if index not in bad)
                games.writelines(standing_alone(mainlines.block, i).encode() for i in sound)
            if fens or write_arrays:
                yield mainlines

    labels = ALL_LABELS.keys() if write_arrays else LABELS.keys()
    for number, chunk in enumerate(chunks_of(checked(), POSITIONS_PER_FILE, labels)):
        if fens:
            fens.writelines(f"{fen}\n".encode() for fen in Boards(chunk.store).fens())
        if write_arrays:
            write_arrays(number, chunk)
