from libc.stdint cimport int16_t, int8_t, uint8_t

from chesscore._bitboard cimport Position
from chesscore._bits cimport MoveCode


cdef struct Mainline:
    Position start
    Py_ssize_t index  # in the Block
    Py_ssize_t first_move
    Py_ssize_t move_count
    Py_ssize_t bad_comments  # how many clocks and evaluations could not be read
    uint8_t bad_ratings
    int16_t ratings[2]  # White's and Black's, or 0; read only when they are needed
    int8_t result  # for White: 1, 0 or -1; or UNFINISHED
    uint8_t chess960

# What the comments so far say of a position. Whatever they do not say is NaN.
cdef struct Annotation:
    float clocks[2]  # White's seconds, and Black's
    float centipawns  # for White
    float mate  # in moves, for White

cdef enum:
    UNFINISHED = -128


cdef class Mainlines:
    cdef Mainline* games
    cdef MoveCode* moves
    cdef Annotation* annotated  # one before each move; NULL unless they were asked for
    cdef readonly Py_ssize_t game_count
    cdef readonly Py_ssize_t move_count
    cdef readonly list bad_games
    cdef readonly object block
