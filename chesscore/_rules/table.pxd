# A variant is a table of functions over a State. Each has a file beside this one.

from libc.stdint cimport int16_t, uint64_t

from chesscore._bitboard cimport MAX_MOVES
from chesscore._bits cimport Bitboard, MoveCode
from chesscore._position cimport Setup

cdef enum:
    MAX_VARIANT_MOVES = MAX_MOVES + 22 + 6 * 64  # with promotions to a king, or every drop
    MAX_HELD = 30_000
    CHECKS_LEFT = 0  # where Held keeps them

    # A verdict for the side to move.
    WON = 1
    LOST = 2
    DRAWN = 4

    VARIANT_STATUS = 512

cdef enum Extra:
    NO_EXTRA
    POCKETS
    CHECK_COUNTS

cdef struct Held:
    int16_t counts[2][7]  # by colour and piece type

cdef struct State:
    Setup setup
    Held held

# Lists are in python-chess's order, and take no notice of whether the game is over.
ctypedef int (*Lister)(
    const State* state, Bitboard origins, Bitboard targets, MoveCode* moves
) noexcept nogil

cdef struct Rules:
    Extra extra
    bint has_common_kings  # which are taken like any piece, and which pawns can become
    bint has_castling
    Lister list_legal
    Lister list_pseudo_legal
    int (*count_legal)(const State* state) noexcept nogil
    void (*make)(const State* before, State* after, MoveCode move) noexcept nogil
    Bitboard (*checkers)(const State* state, int color) noexcept nogil
    bint (*is_over)(const State* state) noexcept nogil
    int (*verdict)(const State* state) noexcept nogil
    bint (*cannot_win)(const State* state, int color) noexcept nogil
    int (*status)(const State* state, int standard_status) noexcept nogil
    int (*if_stuck)(const State* state) noexcept nogil  # the verdict, were there no move

cdef const Rules* rules_named(str name) except NULL
cdef const Rules* with_castling(const Rules* rules) noexcept
cdef int list_drops(const State* state, Bitboard targets, MoveCode* moves) noexcept nogil
cdef Bitboard legal_drop_squares(const State* state) noexcept nogil
cdef void prepare_castling(const Rules* rules, State* state, bint chess960) noexcept nogil
cdef Bitboard marked_as_promoted(const Rules* rules, const State* state) noexcept nogil
cdef uint64_t extra_key(const Rules* rules, const State* state) noexcept nogil
