"""Functions of squares and bitboards.

Those that are plain arithmetic leave their arguments untyped, so NumPy arrays work too.
"""

from cpython.exc cimport PyErr_Clear
from cpython.number cimport PyNumber_Index

from chesscore._bitboard cimport TABLES, piece_attacks
from chesscore._bits cimport Bitboard, bit, flip_ranks, pop_lowest, popcount as ones
from chesscore._values.arguments cimport as_bitboard, as_piece_type, as_square
from chesscore._values.squareset cimport iterate_squares

from chesscore._values.constants import (
    FILE_NAMES,
    PIECE_NAMES,
    PIECE_SYMBOLS,
    RANK_NAMES,
    SQUARE_NAMES,
)

cdef extern from "Python.h":
    size_t PyLong_AsSize_t(object number) noexcept  # all ones if it sets an error

cdef dict SQUARES_BY_NAME = {name: index for index, name in enumerate(SQUARE_NAMES)}
cdef dict FILES_BY_NAME = {name: index for index, name in enumerate(FILE_NAMES)}
cdef dict RANKS_BY_NAME = {name: index for index, name in enumerate(RANK_NAMES)}


cdef inline object number_named(dict numbers, name, str kind):
    number = numbers.get(name) if isinstance(name, str) else None
    if number is None:
        raise ValueError(f"invalid {kind} name {name!r}: expected {min(numbers)} to {max(numbers)}")
    return number


def piece_symbol(piece_type):
    """The lower-case letter for a piece type."""
    return PIECE_SYMBOLS[piece_type]


def piece_name(piece_type):
    """The English word for a piece type."""
    return PIECE_NAMES[piece_type]


def parse_square(name):
    """The square with a name like ``e4``. Raises ValueError for other text."""
    return number_named(SQUARES_BY_NAME, name, "square")


def parse_file(name):
    """The file with a name from ``a`` to ``h``. Raises ValueError for other text."""
    return number_named(FILES_BY_NAME, name, "file")


def parse_rank(name):
    """The rank with a name from ``1`` to ``8``. Raises ValueError for other text."""
    return number_named(RANKS_BY_NAME, name, "rank")


def square_name(square):
    """A square's name, like ``e4``."""
    return SQUARE_NAMES[as_square(square)]


def file_name(file):
    """A file's letter."""
    return FILE_NAMES[file]


def rank_name(rank):
    """A rank's digit."""
    return RANK_NAMES[rank]


def square(file_index, rank_index):
    """The square on a file and a rank, both counted from 0."""
    return rank_index * 8 + file_index


def square_file(square):
    """A square's file: 0 for the a-file."""
    return square & 7


def square_rank(square):
    """A square's rank: 0 for the first."""
    return square >> 3


def square_distance(int a, int b):
    """The number of king steps between two squares."""
    return max(abs((a & 7) - (b & 7)), abs((a >> 3) - (b >> 3)))


def square_manhattan_distance(int a, int b):
    """The files plus the ranks between two squares."""
    return abs((a & 7) - (b & 7)) + abs((a >> 3) - (b >> 3))


def square_knight_distance(a, b):
    """The fewest knight moves between two squares."""
    cdef Bitboard frontier = bit(as_square(a)), goal = bit(as_square(b)), previous
    cdef int jumps = 0
    while not frontier & goal:
        previous, frontier = frontier, 0
        while previous:
            frontier |= TABLES.knight[pop_lowest(&previous)]
        jumps += 1
    return jumps


cdef inline object transposed(object square):
    return (square & 7) << 3 | square >> 3


def square_mirror(square):
    """The same square as the other side sees it: a1 becomes a8."""
    return square ^ 56


def square_flip_vertical(square):
    """Swaps the first and last ranks: a1 becomes a8."""
    return square ^ 56


def square_flip_horizontal(square):
    """Swaps the a-file and the h-file: a1 becomes h1."""
    return square ^ 7


def square_flip_diagonal(square):
    """Reflects in the a1-h8 diagonal: a8 becomes h1."""
    return transposed(square)


def square_flip_anti_diagonal(square):
    """Reflects in the a8-h1 diagonal: a1 becomes h8."""
    return transposed(square) ^ 63


def square_rotate_90(square):
    """Turns a quarter clockwise: a1 becomes a8."""
    return transposed(square) ^ 56


def square_rotate_180(square):
    """Turns half round: a1 becomes h8."""
    return square ^ 63


def square_rotate_270(square):
    """Turns a quarter anticlockwise: a1 becomes h1."""
    return transposed(square) ^ 7


def lsb(bb):
    """The lowest square of a bitboard, or -1 if it is empty."""
    bb = PyNumber_Index(bb)
    return (bb & -bb).bit_length() - 1


def msb(bb):
    """The highest square of a bitboard, or -1 if it is empty."""
    return PyNumber_Index(bb).bit_length() - 1


def popcount(bb, /):
    """The number of squares in a bitboard."""
    cdef size_t squares = PyLong_AsSize_t(bb)
    if squares != <size_t>-1:
        return ones(squares)
    PyErr_Clear()  # it may be negative, wider than a word, or NumPy's
    return bb.bit_count()


def scan_forward(bb):
    """Iterates over a bitboard's squares from a1 up."""
    return iterate_squares(as_bitboard(bb), False)


def scan_reversed(bb):
    """Iterates over a bitboard's squares from h8 down."""
    return iterate_squares(as_bitboard(bb), True)


cdef inline Bitboard swap_bits(Bitboard squares, Bitboard lower, int distance) noexcept:
    """Exchanges each square of `lower` with the one `distance` above it."""
    cdef Bitboard differing = (squares ^ squares >> distance) & lower
    return squares ^ differing ^ differing << distance


cdef Bitboard flip_files(Bitboard squares) noexcept:
    squares = swap_bits(squares, 0x5555555555555555ULL, 1)
    squares = swap_bits(squares, 0x3333333333333333ULL, 2)
    return swap_bits(squares, 0x0F0F0F0F0F0F0F0FULL, 4)


cdef Bitboard transpose(Bitboard squares) noexcept:
    squares = swap_bits(squares, 0x00AA00AA00AA00AAULL, 7)
    squares = swap_bits(squares, 0x0000CCCC0000CCCCULL, 14)
    return swap_bits(squares, 0x00000000F0F0F0F0ULL, 28)


def flip_vertical(bb):
    """`square_flip_vertical` for a whole bitboard."""
    return flip_ranks(as_bitboard(bb))


def flip_horizontal(bb):
    """`square_flip_horizontal` for a whole bitboard."""
    return flip_files(as_bitboard(bb))


def flip_diagonal(bb):
    """`square_flip_diagonal` for a whole bitboard."""
    return transpose(as_bitboard(bb))


def flip_anti_diagonal(bb):
    """`square_flip_anti_diagonal` for a whole bitboard."""
    return flip_ranks(flip_files(transpose(as_bitboard(bb))))


def rotate_90(bb):
    """`square_rotate_90` for a whole bitboard."""
    return flip_ranks(transpose(as_bitboard(bb)))


def rotate_180(bb):
    """`square_rotate_180` for a whole bitboard."""
    return flip_ranks(flip_files(as_bitboard(bb)))


def rotate_270(bb):
    """`square_rotate_270` for a whole bitboard."""
    return flip_files(transpose(as_bitboard(bb)))


def shift_down(b):
    """Moves each square one rank down. As in every shift, what leaves the board is lost."""
    return b >> 8


def shift_2_down(b):
    """Moves each square two ranks down."""
    return b >> 16


def shift_up(b):
    """Moves each square one rank up."""
    return b << 8 & 0xFFFFFFFFFFFFFFFF


def shift_2_up(b):
    """Moves each square two ranks up."""
    return b << 16 & 0xFFFFFFFFFFFFFFFF


def shift_right(b):
    """Moves each square one file towards h."""
    return b << 1 & 0xFEFEFEFEFEFEFEFE


def shift_2_right(b):
    """Moves each square two files towards h."""
    return b << 2 & 0xFCFCFCFCFCFCFCFC


def shift_left(b):
    """Moves each square one file towards a."""
    return b >> 1 & 0x7F7F7F7F7F7F7F7F


def shift_2_left(b):
    """Moves each square two files towards a."""
    return b >> 2 & 0x3F3F3F3F3F3F3F3F


def shift_up_left(b):
    """Moves each square one step up and towards a."""
    return b << 7 & 0x7F7F7F7F7F7F7F7F


def shift_up_right(b):
    """Moves each square one step up and towards h."""
    return b << 9 & 0xFEFEFEFEFEFEFEFE


def shift_down_left(b):
    """Moves each square one step down and towards a."""
    return b >> 9 & 0x7F7F7F7F7F7F7F7F


def shift_down_right(b):
    """Moves each square one step down and towards h."""
    return b >> 7 & 0xFEFEFEFEFEFEFEFE


def ray(a, b):
    """The whole rank, file or diagonal through two squares, or 0 if they are not aligned."""
    return TABLES.line[as_square(a)][as_square(b)]


def between(a, b):
    """The squares strictly between two squares, or 0 if they are not aligned."""
    return TABLES.between[as_square(a)][as_square(b)]


def _attacks_from(piece_type, bint color, square, occupied):
    """What a piece attacks from a square; the source of the public attack tables."""
    return piece_attacks(as_piece_type(piece_type), color, as_square(square), as_bitboard(occupied))
