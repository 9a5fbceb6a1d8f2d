"""Perft that makes every move and notes what kind it is."""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport uint64_t

from chesscore._bitboard cimport MAX_MOVES, Position, checkers_of, has_moves, list_moves
from chesscore._bits cimport (
    CASTLING,
    EN_PASSANT,
    Bitboard,
    MoveCode,
    kind_of,
    promotion_of,
    several,
)
from chesscore._board.baseboard cimport position_of
from chesscore._board.board cimport Board
from chesscore._machine.intrinsics cimport load_relaxed, store_relaxed
from chesscore._position cimport is_capture, make_move

cdef struct Row:
    uint64_t nodes
    uint64_t captures
    uint64_t en_passant
    uint64_t castles
    uint64_t promotions
    uint64_t checks
    uint64_t discovered_checks
    uint64_t double_checks
    uint64_t mates


cdef inline void note_check(
    Row* row, const Position* parent, const Position* child, Bitboard checkers
) noexcept nogil:
    row.checks += 1
    if not has_moves(child):
        row.mates += 1
    if several(checkers):
        row.double_checks += 1
    elif checkers & parent.colors[parent.turn]:  # it stood there before the move
        row.discovered_checks += 1


cdef void tally_moves(
    const Position* position, int depth, Row* row, const uint64_t* stopped
) noexcept nogil:
    cdef MoveCode moves[MAX_MOVES]
    cdef MoveCode move
    cdef Position child
    cdef Bitboard checkers
    cdef int count = list_moves(position, moves), index
    if load_relaxed(stopped):
        return
    row.nodes += count
    for index in range(count):
        move = moves[index]
        row.captures += is_capture(position, move)
        row.en_passant += kind_of(move) == EN_PASSANT
        row.castles += kind_of(move) == CASTLING
        row.promotions += promotion_of(move) != 0
        make_move(position, &child, move)
        checkers = checkers_of(&child, child.turn)
        if checkers:
            note_check(row, position, &child, checkers)
        if depth > 1:
            tally_moves(&child, depth - 1, row + 1, stopped)


@cython.final
cdef class Tally:
    """Adds up the kinds of move at each depth below the boards that one thread gives it."""

    cdef Row* rows
    cdef int depth
    cdef uint64_t stopped

    def __cinit__(self, int depth):
        if not 1 <= depth <= 64:
            raise ValueError(f"depth {depth} is out of range")
        self.depth = depth
        self.rows = <Row*>PyMem_Calloc(depth, sizeof(Row))
        if not self.rows:
            raise MemoryError()

    def __dealloc__(self):
        PyMem_Free(self.rows)

    def add(self, Board board not None):
        cdef Position position = position_of(board)[0]
        with nogil:
            tally_moves(&position, self.depth, self.rows, &self.stopped)

    def stop(self):
        store_relaxed(&self.stopped, True)

    def totals(self):
        """A dict of counts for each depth."""
        return [self.rows[index] for index in range(self.depth)]
