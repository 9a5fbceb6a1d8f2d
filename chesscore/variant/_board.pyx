"""What a variant's board has beyond Board: its table of rules, and pockets or check counts."""

from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.string cimport memcpy, memset

from chesscore._bits cimport ALL_SQUARES, Bitboard, MoveCode
from chesscore._board.board cimport Board, iterate, load
from chesscore._machine.cpython cimport allow_patches
from chesscore._notation.fen cimport MAX_FEN_LENGTH, write_placement
from chesscore._rules.table cimport (
    CHECK_COUNTS,
    CHECKS_LEFT,
    MAX_HELD,
    MAX_VARIANT_MOVES,
    POCKETS,
    Held,
    State,
    legal_drop_squares,
    list_drops,
    rules_named,
    with_castling,
)
from chesscore._values.arguments cimport as_bitboard, ascii_string
from chesscore._values.move cimport share_variant_moves
from chesscore.variant._pocket cimport CrazyhousePocket, new_pocket

from chesscore._machine.locking import lock_methods


cdef class VariantBoard(Board):
    """A subclass names its table in `__rules__`."""

    cdef public list _extra  # the pockets or the checks left, which programs may change in place
    cdef Held* past  # what was held before each ply of the history
    cdef Py_ssize_t past_capacity

    def __cinit__(self):
        self.rules = rules_named(type(self).__rules__)
        if self.rules.extra == POCKETS:
            self._extra = [new_pocket(), new_pocket()]
        elif self.rules.extra == CHECK_COUNTS:
            self._extra = [3, 3]

    def __dealloc__(self):
        PyMem_Free(self.past)

    cdef int read_held(self, Py_ssize_t ply, Held* held) except -1:
        cdef int color
        memset(held, 0, sizeof(Held))
        if self._extra is None or len(self._extra) != 2:
            raise ValueError(f"expected a list with an entry for each colour, not {self._extra!r}")
        for color in range(2):
            entry = self._extra[color]
            if self.rules.extra == POCKETS:
                if not isinstance(entry, CrazyhousePocket):
                    raise TypeError(f"expected a CrazyhousePocket, not {type(entry).__name__}")
                held.counts[color] = (<CrazyhousePocket>entry).counts
            elif isinstance(entry, int) and -MAX_HELD <= entry <= MAX_HELD:
                held.counts[color][<int>CHECKS_LEFT] = entry
            else:
                raise ValueError(f"remaining checks are numbers up to {MAX_HELD:,}, not {entry!r}")
        if 0 <= ply < min(self.history.length, self.past_capacity):
            held[0] = self.past[ply]
        return 0

    cdef int write_held(self, const Held* held) except -1:
        cdef int color
        for color in range(2):
            if self.rules.extra == POCKETS:
                (<CrazyhousePocket?>self._extra[color]).counts = held.counts[color]
            else:
                self._extra[color] = held.counts[color][<int>CHECKS_LEFT]
        return 0

    cdef int reserve_past(self, Py_ssize_t plies) except -1:
        cdef Py_ssize_t capacity = plies + plies // 2
        cdef Held* past
        if plies > self.past_capacity:
            past = <Held*>PyMem_Realloc(self.past, capacity * sizeof(Held))
            if not past:
                raise MemoryError("no memory for the board's move stack")
            memset(past + self.past_capacity, 0, (capacity - self.past_capacity) * sizeof(Held))
            self.past, self.past_capacity = past, capacity
        return 0

    cdef int remember_held(self, const Held* held) except -1:
        self.reserve_past(self.history.length + 1)
        self.past[self.history.length] = held[0]
        return 0

    cdef int copy_held(self, Board copy) except -1:
        cdef Py_ssize_t plies = copy.history.length, first = self.history.length - plies
        cdef Held held
        if not copy.rules or with_castling(copy.rules) != with_castling(self.rules):
            raise TypeError("the copy is of another variant")
        cdef VariantBoard twin = <VariantBoard>copy
        twin.rules = self.rules
        if self.rules.extra:
            self.read_held(self.history.length, &held)
            twin.reserve_past(plies)
            if 0 <= first < self.history.length <= self.past_capacity:
                memcpy(twin.past, self.past + first, plies * sizeof(Held))
            twin.write_held(&held)
        return 0

    def board_fen(self, *, promoted=None):
        cdef char text[MAX_FEN_LENGTH]
        cdef Bitboard marked = self.setup.promoted if promoted else 0
        if promoted is None:
            marked = self._effective_promoted()
        return ascii_string(text, write_placement(text, &self.setup.position, marked))

    def _allow_castling(self):
        """For a stored game. Returns whether the variant had forbidden it."""
        cdef bint was_forbidden = not self.rules.has_castling
        self.rules = with_castling(self.rules)
        return was_forbidden

    def _drops(self, to_mask, bint legal):
        cdef Bitboard targets = as_bitboard(to_mask)
        cdef MoveCode moves[MAX_VARIANT_MOVES]
        cdef State state
        load(self, &state)
        targets &= legal_drop_squares(&state) if legal else ALL_SQUARES
        return iterate(self, moves, list_drops(&state, targets, moves))

    def _drop_squares(self):
        cdef State state
        load(self, &state)
        return legal_drop_squares(&state)


share_variant_moves()
allow_patches(VariantBoard)
lock_methods(VariantBoard)
