"""BaseBoard: where the pieces stand, and what they attack."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport PyObject
from cpython.ref cimport Py_CLEAR
from cpython.version cimport PY_VERSION_HEX
from libc.string cimport memcmp, memcpy, memset

from chesscore._bitboard cimport attackers_of, occupancy, piece_attacks, piece_on, pieces_of
from chesscore._bits cimport (
    ALL_SQUARES,
    KING,
    PAWN,
    bit,
    contains,
    flip_ranks,
    lowest,
    pop_highest,
    popcount,
)
from chesscore._board.field_order cimport layout_of
from chesscore._machine.cpython cimport (
    TypeSlots,
    add_class_attribute,
    allow_patches,
    offset_of,
    publish_as,
)
from chesscore._notation.fen cimport MAX_FEN_LENGTH, parse_fen, write_placement
from chesscore._position cimport clear_position, placement_key, settle, toggle_piece
from chesscore._status cimport pin_line
from chesscore._values.arguments cimport (
    as_bitboard,
    as_color,
    as_piece_type,
    as_square,
    ascii_string,
)
from chesscore._values.integers cimport reused_int
from chesscore._values.piece cimport Piece, as_piece, piece_letter, shared_piece
from chesscore._values.squareset cimport into_bitboard, square_set

from chesscore._machine.locking import lock_methods
from chesscore._notation.chess960 import numbers_by_placement, placement
from chesscore._values import pickling
from chesscore._values.constants import STARTING_BOARD_FEN, STARTING_FEN

cdef extern from "Python.h":
    ctypedef struct PyGetSetDef:
        const char* name
        void* get
        void* set
        const char* doc
        void* closure

    object PyDescr_NewGetSet(TypeSlots* owner, PyGetSetDef* definition)
    dict presized_dict "__Pyx_PyDict_NewPresized"(Py_ssize_t size)
    object PyObject_GenericGetDict(object instance, void* context)
    int PyObject_GenericSetDict(object instance, object value, void* context) except -1

cdef enum:
    OCCUPIED = 0  # slots of a Layout; 1 to 6 are the piece types
    FIRST_COLOR = 7
    SLOT_COUNT = 9

parse_fen(STARTING_FEN, False, &STARTING_SETUP)

cdef Py_ssize_t dict_offset = 0  # until the class has been prepared
cdef PyObject* SPARE_INTEGERS[SLOT_COUNT]

# The attributes for the slots before FIRST_COLOR, in order, with their docstrings.
cdef PyGetSetDef BITBOARD_DEFINITIONS[FIRST_COLOR]
cdef dict BITBOARD_ATTRIBUTES = {b"occupied": b"Every occupied square, as a bitboard."} | {
    name: b"Both sides' %s, as a bitboard." % name
    for name in b"pawns knights bishops rooks queens kings".split()
}


cdef void make_consistent(Layout* layout) noexcept:
    """Keeps the squares that have a type and a colour; the lower type and White win a clash."""
    cdef Bitboard vacant = layout.colors[0] | layout.colors[1]
    cdef int piece
    layout.pieces[0] = 0
    for piece in range(PAWN, KING + 1):
        layout.pieces[piece] &= vacant
        vacant ^= layout.pieces[piece]
        layout.pieces[0] |= layout.pieces[piece]
    layout.colors[1] &= layout.pieces[0]
    layout.colors[0] = layout.pieces[0] ^ layout.colors[1]


cdef inline object piece_object(const Position* position, int square):
    return shared_piece(contains(position.colors[1], square), piece_on(position, square))


cdef inline Bitboard attackers_mask(
    BaseBoard board, color, square, occupied
) except? 0xFFFFFFFFFFFFFFFF:
    cdef int side = as_color(color), target = as_square(square)
    cdef const Position* position = position_of(board)
    cdef Bitboard blockers = occupancy(position) if occupied is None else into_bitboard(occupied)
    return attackers_of(position, side, target, blockers)


cdef inline Bitboard attacks_mask(BaseBoard board, int square) noexcept:
    cdef const Position* position = position_of(board)
    cdef int color = contains(position.colors[1], square)
    return piece_attacks(piece_on(position, square), color, square, occupancy(position))


cdef void put_piece(Setup* setup, int square, Piece piece, bint promoted) noexcept:
    """Replaces what is on the square; None empties it."""
    cdef Position* position = &setup.position
    cdef int old_color = contains(position.colors[1], square)
    if contains(occupancy(position), square):
        toggle_piece(position, old_color, piece_on(position, square), square)
    setup.promoted &= ~bit(square)
    if piece is not None:
        toggle_piece(position, piece.side, piece.kind, square)
        setup.promoted |= <Bitboard>promoted << square


cdef int place_like(BaseBoard board, const Setup* source) except -1:
    memcpy(position_of(board), &source.position, sizeof(Layout))
    board.setup.promoted = source.promoted
    return board.rearranged()


cdef inline object read_bitboard(BaseBoard board, Py_ssize_t slot):
    return reused_int(&SPARE_INTEGERS[slot], BaseBoard.assigned_value(board, slot))


cdef int write_bitboard(BaseBoard board, PyObject* value, Py_ssize_t slot) except -1:
    if not value:
        raise AttributeError("a board's bitboards cannot be deleted")
    return board.assign(slot, <object>value)


@cython.final
@cython.internal
@cython.freelist(4)
cdef class OccupiedByColor:
    """A live pair of bitboards, Black's and then White's, that acts like a list."""

    cdef BaseBoard viewed

    cdef inline BaseBoard board(self):
        if self.viewed is None:
            raise TypeError("only a board can make its occupied_co")
        return self.viewed

    def __getitem__(self, color):
        if color is True or color is False:
            return read_bitboard(self.board(), FIRST_COLOR + (color is True))
        if type(color) is int and (color == 0 or color == 1):
            return read_bitboard(self.board(), FIRST_COLOR + <bint>(color == 1))
        return self.copy()[color]

    def __setitem__(self, color, value):
        board = self.board()
        with cython.critical_section(board):
            board.assign(FIRST_COLOR + as_color(color), value)

    def __iter__(self):
        return iter(both_colors(self.board()))

    def __len__(self):
        return 2

    def __eq__(self, other):
        return self.copy() == (other.copy() if isinstance(other, OccupiedByColor) else other)

    def __repr__(self):
        return repr(self.copy())

    def __reduce__(self):
        return list, (self.copy(),)

    def copy(self):
        return list(both_colors(self.board()))


cdef inline tuple both_colors(BaseBoard board):
    return read_bitboard(board, FIRST_COLOR), read_bitboard(board, FIRST_COLOR + 1)


cdef class BaseBoard:
    """Pieces on squares, with no side to move and no history. `Board` adds those.

    Starts from the first field of a FEN, or empty for None. The bitboards can be assigned one
    at a time: while they disagree, a square counts only if it has both a type and a colour.
    """

    def __cinit__(self):
        clear_position(&self.setup.position)
        # The interpreter's fast path for method calls needs no dict from 3.12, but one in 3.11.
        if PY_VERSION_HEX >= 0x030C0000 and dict_offset:
            Py_CLEAR((<PyObject**>(<char*><PyObject*>self + dict_offset))[0])
        else:
            self.attributes = {}

    def __init__(self, board_fen=STARTING_BOARD_FEN):
        if board_fen is None:
            BaseBoard.clear_board(self)
        else:
            BaseBoard.set_board_fen(self, board_fen)

    cdef void rederive(self) noexcept:
        """Brings the key, the usable castling rights and en passant up to date after an edit."""
        cdef Position* position = &self.setup.position
        settle(position, placement_key(position), self.setup.castling_rights, self.is_chess960)

    cdef int rearranged(self) except -1:
        """Ends every method that moves pieces other than by playing."""
        self.contradictory = False
        self.setup.promoted &= occupancy(&self.setup.position)
        self.rederive()
        return 0

    cdef Bitboard assigned_value(self, int slot) noexcept:
        cdef Layout* layout = &self.assigned if self.contradictory else layout_of(position_of(self))
        return (<Bitboard*>layout)[slot]

    cdef int assign(self, int slot, object value) except -1:
        cdef Bitboard squares = as_bitboard(value)
        cdef Layout* layout = layout_of(position_of(self))
        if not self.contradictory:
            self.assigned = layout[0]
        (<Bitboard*>&self.assigned)[slot] = squares
        layout[0] = self.assigned
        make_consistent(layout)
        self.contradictory = memcmp(layout, &self.assigned, sizeof(Layout)) != 0
        self.rederive()
        return 0

    cdef void copy_from(self, BaseBoard other) noexcept:
        self.setup = other.setup
        self.is_chess960 = other.is_chess960
        self.contradictory = other.contradictory
        if other.contradictory:
            self.assigned = other.assigned

    @property
    def __dict__(self):
        return PyObject_GenericGetDict(self, NULL)

    @__dict__.setter
    def __dict__(self, value):
        PyObject_GenericSetDict(self, value, NULL)

    @property
    def occupied_co(self):
        """Each side's squares as a bitboard, indexed by colour. The items can be assigned."""
        cdef OccupiedByColor view = OccupiedByColor.__new__(OccupiedByColor)
        view.viewed = self
        return view

    @occupied_co.setter
    def occupied_co(self, value):
        black, white = value
        white = as_bitboard(white)  # checked before anything changes
        self.assign(FIRST_COLOR, black)
        self.assign(FIRST_COLOR + 1, white)

    @property
    def promoted(self):
        """The pieces that were once pawns, as a bitboard."""
        return self.setup.promoted

    @promoted.setter
    def promoted(self, value):
        self.setup.promoted = as_bitboard(value)

    def piece_at(self, square):
        """The piece on a square, or None."""
        return piece_object(position_of(self), as_square(square))

    def piece_type_at(self, square):
        """The type of the piece on a square, or None."""
        cdef int piece = piece_on(position_of(self), as_square(square))
        return <object>piece if piece else None

    def color_at(self, square):
        """The colour of the piece on a square, or None."""
        cdef int index = as_square(square)
        if not contains(occupancy(position_of(self)), index):
            return None
        return contains(position_of(self).colors[1], index)

    def piece_count(self):
        """The number of pieces on the board, pawns and kings included."""
        return popcount(occupancy(position_of(self)))

    def pieces_mask(self, piece_type, color):
        """`pieces` as a bitboard."""
        return pieces_of(position_of(self), as_piece_type(piece_type), as_color(color))

    def pieces(self, piece_type, color):
        """The squares that hold pieces of a type and colour."""
        return square_set(pieces_of(position_of(self), as_piece_type(piece_type), as_color(color)))

    def piece_map(self, *, mask=0xFFFFFFFFFFFFFFFF):
        """A dict of the pieces by square, from h8 down; `mask` limits the squares."""
        cdef Bitboard squares = as_bitboard(mask) & occupancy(position_of(self))
        cdef dict pieces = presized_dict(popcount(squares))
        cdef int square
        while squares:
            square = pop_highest(&squares)
            pieces[square] = piece_object(position_of(self), square)
        return pieces

    def king(self, color):
        """The square of that side's king, or None unless it has exactly one."""
        cdef Bitboard kings = pieces_of(position_of(self), KING, as_color(color))
        return <object>lowest(kings) if popcount(kings) == 1 else None

    def attacks_mask(self, square):
        """`attacks` as a bitboard."""
        return attacks_mask(self, as_square(square))

    def attacks(self, square):
        """The squares that the piece on a square attacks, whether or not it is pinned."""
        return square_set(attacks_mask(self, as_square(square)))

    def attackers_mask(self, color, square, occupied=None):
        """`attackers` as a bitboard."""
        return attackers_mask(self, color, square, occupied)

    def attackers(self, color, square, occupied=None):
        """That side's pieces that attack a square, pinned or not.

        `occupied` replaces the squares that block sliders, for looking through pieces.
        """
        return square_set(attackers_mask(self, color, square, occupied))

    def is_attacked_by(self, color, square, occupied=None):
        """Whether the square has any `attackers` of that colour. En passant does not count."""
        return attackers_mask(self, color, square, occupied) != 0

    def pin_mask(self, color, square):
        """`pin` as a bitboard."""
        return pin_line(position_of(self), as_color(color), as_square(square))

    def pin(self, color, square):
        """The whole line along which a square is pinned to that side's king, or every square."""
        return square_set(pin_line(position_of(self), as_color(color), as_square(square)))

    def is_pinned(self, color, square):
        """Whether a square is pinned to that side's king."""
        return pin_line(position_of(self), as_color(color), as_square(square)) != ALL_SQUARES

    def reset_board(self):
        """Puts the pieces on their starting squares. A Board forgets its moves."""
        place_like(self, &STARTING_SETUP)

    def clear_board(self):
        """Removes every piece. A Board forgets its moves."""
        memset(position_of(self), 0, sizeof(Layout))
        self.rearranged()

    def remove_piece_at(self, square):
        """Empties a square and returns its piece, or None. A Board forgets its moves."""
        cdef int index = as_square(square)
        piece = piece_object(position_of(self), index)
        put_piece(&self.setup, index, None, False)
        self.rearranged()
        return piece

    def set_piece_at(self, square, piece, bint promoted=False):
        """Puts a piece on a square, or empties it for None. A Board forgets its moves."""
        cdef int index = as_square(square)
        put_piece(&self.setup, index, None if piece is None else as_piece(piece), promoted)
        self.rearranged()

    def set_piece_map(self, pieces):
        """Replaces all pieces with a mapping from squares to pieces. A Board forgets its moves."""
        cdef Setup placed
        memset(&placed, 0, sizeof(Setup))
        for square, piece in pieces.items():
            PyErr_CheckSignals()
            put_piece(&placed, as_square(square), as_piece(piece), False)
        place_like(self, &placed)

    def board_fen(self, *, promoted=None):
        """The first field of the FEN. With `promoted`, a ``~`` follows each promoted piece."""
        cdef char text[MAX_FEN_LENGTH]
        cdef Bitboard marked = self.setup.promoted if promoted else 0
        return ascii_string(text, write_placement(text, position_of(self), marked))

    def set_board_fen(self, fen):
        """Places the pieces from the first field of a FEN. A Board forgets its moves.

        Raises ValueError for malformed text.
        """
        cdef Setup placed
        if isinstance(fen, str) and len(fen.split(None, 1)) > 1:
            raise ValueError(f"expected only the placement field of a fen, not {fen!r}")
        parse_fen(fen, False, &placed)
        place_like(self, &placed)

    def set_chess960_pos(self, scharnagl):
        """Sets up the Chess960 starting position with a number from 0 to 959."""
        BaseBoard.set_board_fen(self, placement(scharnagl))

    def chess960_pos(self):
        """The number of this Chess960 starting position, or None if it is not one."""
        return numbers_by_placement().get(BaseBoard.board_fen(self))

    @classmethod
    def empty(cls):
        """A board with no pieces."""
        return cls(None)

    @classmethod
    def from_chess960_pos(cls, scharnagl):
        """A board in the Chess960 starting position with a number from 0 to 959."""
        board = cls.empty()
        board.set_chess960_pos(scharnagl)
        return board

    cdef int transform_bitboards(self, object function) except -1:
        cdef Setup moved = self.setup
        cdef Bitboard* slots = <Bitboard*>layout_of(&moved.position)
        cdef int slot
        for slot in range(SLOT_COUNT):
            slots[slot] = as_bitboard(function(slots[slot]))
        moved.promoted = as_bitboard(function(moved.promoted))
        make_consistent(layout_of(&moved.position))
        return place_like(self, &moved)

    cdef void mirror_pieces(self) noexcept:
        cdef Position* position = position_of(self)
        cdef int piece
        for piece in range(KING + 1):
            position.pieces[piece] = flip_ranks(position.pieces[piece])
        position.colors[0], position.colors[1] = (
            flip_ranks(position.colors[1]), flip_ranks(position.colors[0])
        )
        self.setup.promoted = flip_ranks(self.setup.promoted)

    def apply_transform(self, f):
        """Applies a bitboard function, such as `flip_horizontal`, to every piece in place."""
        self.transform_bitboards(f)

    def transform(self, f):
        """A copy with `apply_transform` applied."""
        board = self.copy()
        board.apply_transform(f)
        return board

    def apply_mirror(self):
        """Reverses the ranks and swaps the colours in place."""
        self.mirror_pieces()
        self.rearranged()

    def mirror(self):
        """A copy with `apply_mirror` applied: the same position with the sides exchanged."""
        board = self.copy()
        board.apply_mirror()
        return board

    def copy(self):
        """An independent board with the same pieces."""
        cdef BaseBoard board = <BaseBoard?>type(self)(None)
        board.copy_from(self)
        return board

    def __copy__(self):
        return self.copy()

    def __deepcopy__(self, memo):
        board = memo[id(self)] = self.copy()
        return board

    def __eq__(self, other):
        if not isinstance(other, BaseBoard):
            return NotImplemented
        return memcmp(position_of(self), position_of(<BaseBoard>other), sizeof(Layout)) == 0

    def __repr__(self):
        return f"{type(self).__name__}({self.board_fen()!r})"

    def __str__(self):
        cdef char text[128]
        cdef const Position* position = position_of(self)
        cdef int index, square
        for index in range(64):
            square = index ^ 56
            text[2 * index] = piece_letter(
                contains(position.colors[1], square), piece_on(position, square)
            )
            text[2 * index + 1] = c"\n" if index & 7 == 7 else c" "
        return ascii_string(text, text + 127)

    @cython.embedsignature(False)  # spelled out below, because `inspect` reads only ASCII
    def unicode(self, *, invert_color=False, borders=False, empty_square="⭘", orientation=True):
        """unicode($self, *, invert_color=False, borders=False, empty_square="\\u2b58", \
orientation=True)\n--\n\nThe board drawn with Unicode figurines.

        The side `orientation` is at the bottom.
        `invert_color` suits a dark terminal; `borders` adds lines and coordinates.
        """
        files = range(8) if orientation else range(7, -1, -1)
        rule = "  " + "-" * 17
        lines = [rule] if borders else []
        for rank in reversed(files):
            pieces = [self.piece_at(8 * rank + file) for file in files]
            cells = [
                piece.unicode_symbol(invert_color=invert_color) if piece else empty_square
                for piece in pieces
            ]
            lines += [f"{rank + 1} |{'|'.join(cells)}|", rule] if borders else [" ".join(cells)]
        if borders:
            lines.append("   " + " ".join(["abcdefgh"[file] for file in files]))
        return "\n".join(lines)

    def _repr_svg_(self):
        from chesscore import svg
        return svg.board(self, size=390)

    def _bitboards(self):
        """Every assignable bitboard, in the order of `_set_bitboards`."""
        cdef int slot
        return (*[self.assigned_value(slot) for slot in range(SLOT_COUNT)], self.setup.promoted)

    def _set_bitboards(self, bitboards):
        cdef int slot
        if len(bitboards) != SLOT_COUNT + 1:
            raise ValueError(f"damaged board pickle: it has {len(bitboards)} of 10 bitboards")
        for slot in range(SLOT_COUNT):
            self.assign(slot, bitboards[slot])
        self.setup.promoted = as_bitboard(bitboards[SLOT_COUNT])

    def __reduce__(self):
        return pickling.reduction(self, 1, self._bitboards())

    def __setstate__(self, state):
        named = pickling.python_chess_fields(state)
        if named is None:
            self._set_bitboards(pickling.restore(self, state, 1, 1)[0])
        else:
            self._set_bitboards(pickling.python_chess_bitboards(named))


cdef int prepare_class() except -1:
    # Programs hang their own attributes on boards. Declaring `__dict__` to Cython would allocate
    # one for every board; registering a plain field lets Python create it on first use.
    global dict_offset
    cdef Py_ssize_t slot
    cdef BaseBoard sample = BaseBoard.__new__(BaseBoard)
    dict_offset = (<TypeSlots*>BaseBoard).tp_dictoffset = offset_of(sample, sample.attributes)
    for slot, (name, doc) in enumerate(BITBOARD_ATTRIBUTES.items()):
        BITBOARD_DEFINITIONS[slot] = PyGetSetDef(
            name, <void*>read_bitboard, <void*>write_bitboard, doc, <void*>slot
        )
        attribute = PyDescr_NewGetSet(<TypeSlots*>BaseBoard, &BITBOARD_DEFINITIONS[slot])
        add_class_attribute(BaseBoard, name.decode(), attribute)
    publish_as(BaseBoard, "chesscore.BaseBoard")
    allow_patches(BaseBoard)
    lock_methods(BaseBoard)
    return 0


prepare_class()
