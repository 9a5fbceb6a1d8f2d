"""The Polyglot key, which differs from `Board.key` in its constants and over en passant."""

cimport cython
from libc.stdint cimport uint64_t

from chesscore._bitboard cimport TABLES, Position, occupancy, piece_on, pieces_of
from chesscore._bits cimport KING, NO_SQUARE, PAWN, Bitboard, contains, pop_lowest
from chesscore._board.baseboard cimport BaseBoard, position_of
from chesscore._board.board cimport Board
from chesscore._machine.cpython cimport publish_as

from chesscore.polyglot._keys import POLYGLOT_RANDOM_ARRAY

cdef enum:  # where each group of constants starts, after the pieces'
    CASTLING_KEYS = 768
    EP_KEYS = 772
    TURN_KEY = 780


cdef uint64_t pieces_key(const uint64_t* keys, const Position* position) noexcept:
    cdef Bitboard squares = occupancy(position)
    cdef uint64_t key = 0
    cdef int square, kind
    while squares:
        square = pop_lowest(&squares)
        kind = 2 * (piece_on(position, square) - 1) + contains(position.colors[1], square)
        key ^= keys[64 * kind + square]
    return key


cdef uint64_t castling_key(const uint64_t* keys, const Position* position) noexcept:
    cdef Bitboard rooks, a_side
    cdef uint64_t key = 0
    cdef int color
    for color in range(2):
        rooks = position.castling & position.colors[color]
        a_side = pieces_of(position, KING, color) - 1
        if rooks & ~a_side:
            key ^= keys[CASTLING_KEYS + 2 - 2 * color]
        if rooks & a_side:
            key ^= keys[CASTLING_KEYS + 3 - 2 * color]
    return key


cdef uint64_t ep_key(const uint64_t* keys, const Position* position) noexcept:
    """Counts whenever a pawn stands ready to capture, even if it legally cannot."""
    cdef int us = position.turn, square = position.ep_square
    if square != NO_SQUARE and TABLES.pawn[us ^ 1][square] & pieces_of(position, PAWN, us):
        return keys[EP_KEYS + (square & 7)]
    return 0


cdef class ZobristHasher:
    """Computes Polyglot keys from a list of 781 constants. Call it with a board."""

    cdef uint64_t keys[781]
    cdef readonly object array
    """The constants that the hasher was given."""

    def __init__(self, array):
        cdef int index
        if len(array) < 781:
            raise ValueError(f"a Polyglot key needs 781 constants, not {len(array)}")
        self.array = array
        for index in range(781):
            self.keys[index] = array[index]

    def hash_board(self, BaseBoard board not None):
        """The pieces' part of the key."""
        with cython.critical_section(board):
            return pieces_key(self.keys, position_of(board))

    def hash_castling(self, Board board not None):
        """The castling rights' part."""
        with cython.critical_section(board):
            return castling_key(self.keys, position_of(board))

    def hash_ep_square(self, Board board not None):
        """The en passant part."""
        with cython.critical_section(board):
            return ep_key(self.keys, position_of(board))

    def hash_turn(self, Board board not None):
        """The part for the side to move."""
        return self.keys[<int>TURN_KEY] * position_of(board).turn

    def __call__(self, Board board not None):
        with cython.critical_section(board):
            return whole_key(self.keys, position_of(board))


cdef inline uint64_t whole_key(const uint64_t* keys, const Position* position) noexcept:
    return (
        pieces_key(keys, position) ^ castling_key(keys, position) ^ ep_key(keys, position)
        ^ keys[<int>TURN_KEY] * position.turn
    )


publish_as(ZobristHasher, "chesscore.polyglot.ZobristHasher")

cdef ZobristHasher STANDARD = ZobristHasher(POLYGLOT_RANDOM_ARRAY)


def zobrist_hash(Board board not None):
    """The position's key in Polyglot opening books."""
    with cython.critical_section(board):
        return whole_key(STANDARD.keys, position_of(board))
