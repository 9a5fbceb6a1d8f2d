"""Syzygy tables of five to seven men, which are too large to keep, so the test makes them up.

A made-up table has a true header and 80 GB of zeros, which read as draws and take no room on the
disk. Wherever python-chess is about to look, another value is planted, more than 4 GB into the
data. chesscore finds that value only if it works out the same index and decodes the same bits.
"""

import collections
import contextlib
import random
import struct
from pathlib import Path

import chess
import chess.syzygy
import pytest
from endgames import random_ending
from support import posix_only, rounds

from chesscore import PAWN, Piece, syzygy

pytestmark = posix_only("files with holes, unless it is asked for them")

FILE_SIZE = (80 << 30) + 16  # a checksum follows the last block
BLOCKS, BLOCK_BITS, SPAN_BITS = 100_000_000, 6, 10
BLACK = 8  # added to a piece's type
MAPPED, WIDE_MAP = 2, 16
DTZ_BITS = 11  # in each code of a DTZ table


def arrangement(rng, men, leader):
    """Which digits of the index the leading groups are, and then the men in their groups."""
    counts = collections.Counter(men)
    if leader:
        turns = 2 if leader ^ BLACK in counts else 1
        first = [pawn for pawn in (leader, leader ^ BLACK) for _ in range(counts.pop(pawn, 0))]
    else:
        singles = [man for man in counts if counts[man] == 1]
        turns, first = 1, rng.sample(singles, min(3, len(singles)))
    groups = [man for man in counts if man not in first]
    rng.shuffle(groups)
    rest = [man for man in groups for _ in range(counts[man])]
    return rng.sample(range(len(groups) + turns), turns) + first + rest


def symbols_for(values):
    data = b"".join((value | 0xFFF << 12).to_bytes(3, "little") for value in values)
    return struct.pack("<H", len(values)) + data + bytes(len(values) % 2)


def wdl_codes():
    """Thirty-two zeros are a draw. A one after any fewer is some other result."""
    first_symbols = struct.pack("<BB32H", 32, 1, *range(32, 1, -1), 0)
    return first_symbols + symbols_for([2, *[0, 1, 3, 4] * 8])


def dtz_codes(limit):
    values = [code % limit for code in range(1 << DTZ_BITS)]
    return struct.pack("<BBH", DTZ_BITS, DTZ_BITS, 0) + symbols_for(values)


def header(rng, name, men, is_dtz):
    pawns = [man for man in (PAWN, PAWN + BLACK) if man in men]
    leader = min(pawns, key=men.count, default=None)
    is_lopsided = len(set(name.split("v"))) == 2
    files, sides = 4 if pawns else 1, 2 if is_lopsided and not is_dtz else 1

    data = bytearray(chess.Board.tbz_magic if is_dtz else chess.Board.tbw_magic)
    data.append(len(men) << 4 | bool(pawns) << 1 | is_lopsided)
    for _ in range(files):
        orders = [arrangement(rng, men, leader) for _ in range(sides)]
        data.extend(low | high << 4 for low, high in zip(orders[0], orders[-1], strict=True))
    data += bytes(len(data) % 2)

    sizes = struct.pack("<BBBI", BLOCK_BITS, SPAN_BITS, 3, BLOCKS)
    if not is_dtz:
        return data + (b"\0" + sizes + wdl_codes()) * files * sides
    maps = rng.choices([0, MAPPED, MAPPED | WIDE_MAP], k=files)
    for kind in maps:
        side, counts_plies = is_lopsided and rng.randrange(2), rng.choice([0, 4, 8, 12])
        data += bytes([kind | side | counts_plies]) + sizes
        data += dtz_codes(251 if kind == MAPPED else 600)
    for kind in filter(None, maps):
        for _ in range(4):
            if kind & WIDE_MAP:
                data += bytes(len(data) % 2)
                data += struct.pack("<601H", 600, *rng.sample(range(1100), 600))
            else:
                data += bytes([251, *rng.sample(range(256), 251)])
    return data


@contextlib.contextmanager
def made_up_tables(rng, folder, name):
    white, black = name.split("v")
    pieces = map(Piece.from_symbol, white + black.lower())
    is_swapped = "P" not in name and rng.random() < 0.5  # as some real tables are
    men = [piece.piece_type + BLACK * (piece.color == is_swapped) for piece in pieces]
    paths = [folder / f"{name}.rtbw", folder / f"{name}.rtbz"]
    try:
        for is_dtz, path in enumerate(paths):
            with path.open("wb") as file:
                file.write(header(rng, name, men, is_dtz))
                file.truncate(FILE_SIZE)
        with syzygy.open_tablebase(folder) as ours, chess.syzygy.open_tablebase(folder) as theirs:
            yield ours, theirs
    finally:
        for path in paths:
            path.unlink(missing_ok=True)


class LookedAheadError(Exception):
    """A probe went on to other positions, whose values might be planted over the first one."""


@pytest.fixture
def planted(monkeypatch):
    """The index at which a value has been planted, by file. Clear it before each position."""
    indices, decode = {}, chess.syzygy._Table.decompress_pairs

    def plant_and_decode(table, part, index):
        if indices.setdefault(table.path, index) != index:
            raise LookedAheadError
        rng = random.Random(index)
        block = rng.randrange(BLOCKS - 20_000_000, BLOCKS - 2000)
        if Path(table.path).suffix == ".rtbz":
            code = rng.randrange(1, 1 << DTZ_BITS) << 64 - DTZ_BITS
        else:
            code = 1 << rng.randrange(32, 64)
        # Each block holds one value, and a landmark names the block in the middle of its span.
        span, place = divmod(index, 1 << SPAN_BITS)
        with open(table.path, "r+b") as file:
            file.seek(part.indextable + 6 * span)
            file.write(struct.pack("<IH", block - place + (1 << SPAN_BITS - 1), 0))
            file.seek(part.data + (block << BLOCK_BITS))
            file.write(code.to_bytes(8, "big"))
        return decode(table, part, index)

    monkeypatch.setattr(chess.syzygy._Table, "decompress_pairs", plant_and_decode)
    return indices


def calm_ending(rng, name):
    """One that is not over, and has no capture, which would need the smaller tables."""
    while True:
        board = random_ending(rng, name)
        if board.legal_moves and not any(board.generate_legal_captures()):
            return board


def test_the_tables_of_up_to_seven_men_have_python_chess_s_names():
    assert list(syzygy.tablenames(piece_count=7)) == list(chess.syzygy.tablenames(piece_count=7))


@pytest.mark.parametrize("men", [5, 6, 7])
def test_planted_values_are_found(men, planted, tmp_path):
    rng, distances, highest_index = random.Random(men), 0, 0
    names = [name for name in syzygy.tablenames(piece_count=men) if len(name) == men + 1]
    symmetric = [name for name in names if len(set(name.split("v"))) == 1]
    chosen = [rng.choice(names) for _ in rounds(10)]
    for name in [names[0], names[-1], "KRBNP"[: men - 2] + "vKP", *symmetric[::7], *chosen]:
        with made_up_tables(rng, tmp_path, name) as (ours, theirs):
            for _ in range(12):
                board = calm_ending(rng, name)
                twin = chess.Board(board.fen())
                planted.clear()
                wdl = theirs.probe_wdl(twin)
                assert wdl and ours.probe_wdl(board) == wdl, board.fen()
                with contextlib.suppress(LookedAheadError, chess.syzygy.MissingTableError):
                    dtz = theirs.probe_dtz(twin)
                    assert ours.get_dtz(board) == dtz, board.fen()
                    distances += 1
                highest_index = max(highest_index, *planted.values())
    assert distances >= 8
    assert men < 7 or highest_index >> 32
