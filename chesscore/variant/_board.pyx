"""What every variant's board is built on: Board's methods, restated over a table of rules."""

from cpython.mem cimport PyMem_Free
from cpython.object cimport PyTypeObject
from libc.stdint cimport uint64_t

from chesscore._bitboard cimport Position
from chesscore._bits cimport (
    ALL_SQUARES,
    BACK_RANKS,
    DROP,
    KING,
    NO_MOVE,
    NO_SQUARE,
    NULL_MOVE,
    PAWN,
    QUEEN,
    Bitboard,
    MoveCode,
    contains,
    kind_of,
)
from chesscore._board.baseboard cimport position_of
from chesscore._board.board cimport Board, board_at, copy_state, iterate
from chesscore._machine.cpython cimport allow_patches
from chesscore._notation.fen cimport (
    MAX_FEN_LENGTH,
    EnPassantStyle,
    as_style,
    shown_ep_square,
    write_castling,
    write_counters,
    write_placement,
)
from chesscore._notation.packing cimport pack_setup, unpack_setup
from chesscore._notation.san cimport is_san_fault, san_error
from chesscore._position cimport ZOBRIST, Setup
from chesscore._status cimport INVALID_CASTLING_RIGHTS, status_of
from chesscore._values.arguments cimport as_bitboard, as_color, as_square, ascii_string
from chesscore._values.move cimport Move, as_move, shared_move, write_square
from chesscore._values.squareset cimport square_set
from chesscore.variant._pocket cimport new_pocket
from chesscore.variant._rules cimport (
    CHECK_COUNTS,
    DRAWN,
    LOST,
    POCKETS,
    WON,
    extra_key,
    legal_drop_squares,
    list_drops,
    marked_as_promoted,
    rules_named,
)

from chesscore._board import derived_rules
from chesscore._machine.locking import lock_methods
from chesscore._values.errors import IllegalMoveError
from chesscore._values.outcome import Outcome, Status, Termination

include "_state.pxi"
include "_moves.pxi"


cdef inline bint is_built_in(type kind) except -1:
    return "_rules" in <dict>(<PyTypeObject*>kind).tp_dict


cdef inline int verdict_on(VariantBoard board) except -1:
    cdef State state = state_of(board)
    return board.rules.verdict(&state)


cdef inline State state_after(VariantBoard board, move) except *:
    cdef Move given = as_move(move)
    cdef State before = state_of(board), after
    board.rules.make(&before, &after, require_code(board, &before, given))
    return after


cdef Bitboard shown_as_promoted(VariantBoard board, State state) noexcept:
    """python-chess goes by the castling rights that are claimed, whether or not they hold."""
    state.setup.castling_rights = board.setup.castling_rights
    return marked_as_promoted(board.rules, &state)


cdef uint64_t key_of(const Rules* rules, const State* state) noexcept:
    cdef const Position* position = &state.setup.position
    cdef uint64_t key = position.key ^ extra_key(rules, state)
    if (legal_ep_square(rules, state) != NO_SQUARE) != position.ep_legal:
        key ^= ZOBRIST.ep_file[position.ep_square & 7]
    return key


cdef Position as_written(VariantBoard board, const State* state) noexcept:
    """With the castling rights and the en passant capture that the variant allows."""
    cdef Position position = state.setup.position
    position.castling = usable_rights(board.rules, state)
    position.ep_legal = legal_ep_square(board.rules, state) != NO_SQUARE
    return position


cdef object ending(VariantBoard board, bint claim_draw):
    """The Termination and the winner, or None."""
    cdef const Rules* rules = board.rules
    cdef State state = state_of(board)
    cdef bint turn = state.setup.position.turn, has_clock = rules.extra != POCKETS
    cdef int verdict = rules.verdict(&state)
    if verdict & LOST:
        return Termination.VARIANT_LOSS, not turn
    if verdict & WON:
        return Termination.VARIANT_WIN, turn
    if verdict & DRAWN:
        return Termination.VARIANT_DRAW, None
    cdef bint is_stuck = not can_move(board, &state)
    if is_stuck and rules.checkers(&state, turn):
        return Termination.CHECKMATE, not turn
    if rules.cannot_win(&state, 0) and rules.cannot_win(&state, 1):
        return Termination.INSUFFICIENT_MATERIAL, None
    if is_stuck:
        return Termination.STALEMATE, None
    if has_clock and state.setup.position.halfmove_clock >= 150:
        return Termination.SEVENTYFIVE_MOVES, None
    if has_stood(board, &state, 4):
        return Termination.FIVEFOLD_REPETITION, None
    if claim_draw and board.can_claim_fifty_moves():
        return Termination.FIFTY_MOVES, None
    if claim_draw and board.can_claim_threefold_repetition():
        return Termination.THREEFOLD_REPETITION, None
    return None


cdef class VariantBoard(Board):
    """A subclass names its rules in `_rules`. Each method means what Board's does."""

    def __cinit__(self):
        self.rules = rules_named(type(self)._rules)
        if self.rules.extra == POCKETS:
            self._extra = [new_pocket(), new_pocket()]
        elif self.rules.extra == CHECK_COUNTS:
            self._extra = [3, 3]

    def __dealloc__(self):
        PyMem_Free(self.past)

    # Generating, testing and making moves

    def generate_legal_moves(self, from_mask=0xFFFFFFFFFFFFFFFF, to_mask=0xFFFFFFFFFFFFFFFF):
        cdef Bitboard origins = as_bitboard(from_mask), targets = as_bitboard(to_mask)
        cdef State state = state_of(self)
        cdef Moves moves
        list_own_legal(self, &state, origins, targets, &moves)
        return iterate(self, moves.codes, moves.count)

    def generate_pseudo_legal_moves(self, from_mask=0xFFFFFFFFFFFFFFFF, to_mask=0xFFFFFFFFFFFFFFFF):
        cdef Bitboard origins = as_bitboard(from_mask), targets = as_bitboard(to_mask)
        cdef State state = state_of(self)
        cdef Moves moves
        list_pseudo_legal(self, &state, origins, targets, &moves)
        return iterate(self, moves.codes, moves.count)

    def generate_castling_moves(self, from_mask=0xFFFFFFFFFFFFFFFF, to_mask=0xFFFFFFFFFFFFFFFF):
        own = self.setup.position.colors[self.setup.position.turn]
        return ORIGINAL["generate_pseudo_legal_moves"](self, from_mask, as_bitboard(to_mask) & own)

    def generate_legal_ep(self, from_mask=0xFFFFFFFFFFFFFFFF, to_mask=0xFFFFFFFFFFFFFFFF):
        cdef Bitboard origins = as_bitboard(from_mask), targets = as_bitboard(to_mask)
        cdef State state = state_of(self)
        cdef Moves moves
        moves.count = list_en_passant(self.rules, &state, origins, moves.codes)
        if moves.count and not contains(targets, state.setup.position.ep_square):
            moves.count = 0
        if moves.count and is_over(self, &state):
            moves.count = 0
        return iterate(self, moves.codes, moves.count)

    def _drops(self, to_mask, bint legal):
        cdef Bitboard targets = as_bitboard(to_mask)
        cdef State state = state_of(self)
        cdef Moves moves
        targets &= legal_drop_squares(&state) if legal else ALL_SQUARES
        return iterate(self, moves.codes, list_drops(&state, targets, moves.codes))

    def _drop_squares(self):
        cdef State state = state_of(self)
        return legal_drop_squares(&state)

    def _count_legal_moves(self):
        cdef State state = state_of(self)
        if has_hooks(self):
            return len(list(self.generate_legal_moves()))
        return 0 if self.rules.is_over(&state) else self.rules.count_legal(&state)

    def is_legal(self, move):
        if move is None:
            return False
        cdef Move given = as_move(move)
        cdef State state = state_of(self)
        if not is_listed(self, &state, given, True):
            return False
        if has_hooks(self) and is_overridden(self, "is_into_check"):
            return not self.is_into_check(move)
        return True

    def is_pseudo_legal(self, move):
        if move is None:
            return False
        cdef Move given = as_move(move)
        cdef State state = state_of(self)
        return is_listed(self, &state, given, False)

    def find_move(self, from_square, to_square, promotion=None):
        cdef int origin = as_square(from_square), target = as_square(to_square)
        if promotion is None and contains(self.setup.position.pieces[<int>PAWN], origin):
            promotion = <object>QUEEN if contains(BACK_RANKS, target) else None
        cdef Move move = Move(origin, target, promotion)
        if not self.is_legal(move):
            raise IllegalMoveError(f"no matching legal move for {move!r} in {self.fen()}")
        cdef State state = state_of(self)
        return shared_move(require_code(self, &state, move), self.is_chess960)

    def push(self, move):
        cdef Move given = as_move(move)
        cdef State state = state_of(self)
        play_from(self, &state, require_code(self, &state, given))

    def pop(self):
        cdef Held held
        read_extra(self, &held)
        move = POP(self)
        if self.history.length < self.past_capacity:
            write_extra(self, &self.past[self.history.length])
        return move

    def checkers_mask(self):
        cdef State state = state_of(self)
        return self.rules.checkers(&state, state.setup.position.turn)

    def checkers(self):
        return square_set(self.checkers_mask())

    def is_check(self):
        cdef State state = state_of(self)
        return self.rules.checkers(&state, state.setup.position.turn) != 0

    def was_into_check(self):
        cdef State state = state_of(self)
        return self.rules.checkers(&state, state.setup.position.turn ^ 1) != 0

    def is_into_check(self, move):
        cdef Move given = as_move(move)
        cdef State state = state_of(self), after
        cdef MoveCode code = code_of(self, &state, given)
        if self.rules.has_common_kings:
            return False
        if code == NO_MOVE or self.rules != ATOMIC and kind_of(code) < DROP:
            return board_at(&state.setup.position, self.is_chess960).is_into_check(given)
        self.rules.make(&state, &after, code)
        return self.rules.checkers(&after, state.setup.position.turn) != 0

    def gives_check(self, move):
        cdef State after = state_after(self, move)
        return self.rules.checkers(&after, after.setup.position.turn) != 0

    @property
    def key(self):
        cdef State state = state_of(self)
        return key_of(self.rules, &state)

    def key_after(self, move):
        cdef State after = state_after(self, move)
        return key_of(self.rules, &after)

    def _transposition_key(self):
        cdef State state = state_of(self)
        cdef Position position = as_written(self, &state)
        key = Board._transposition_key(self)
        return (
            *key[:6], shown_as_promoted(self, state), *key[7:10], position.castling,
            <object>position.ep_square if position.ep_legal else None,
        )

    def clean_castling_rights(self):
        cdef State state = state_of(self)
        return usable_rights(self.rules, &state)

    def status(self):
        cdef State state = state_of(self)
        cdef int status = status_of(position_of(self), 0) & ~INVALID_CASTLING_RIGHTS
        if usable_rights(self.rules, &state) != self.setup.castling_rights:
            status |= INVALID_CASTLING_RIGHTS
        return Status(self.rules.status(&state, status))

    def is_valid(self):
        return not self.status()

    # The ways that a game ends

    def is_variant_end(self):
        cdef State state = state_of(self)
        return self.rules.is_over(&state)

    def is_variant_win(self):
        return verdict_on(self) & WON != 0

    def is_variant_loss(self):
        return verdict_on(self) & LOST != 0

    def is_variant_draw(self):
        return verdict_on(self) & DRAWN != 0

    def is_checkmate(self):
        return self.is_check() and not self._count_legal_moves()

    def is_stalemate(self):
        return not (self.is_check() or self.is_variant_end() or self._count_legal_moves())

    def has_insufficient_material(self, color):
        cdef int side = as_color(color)
        cdef State state = state_of(self)
        return self.rules.cannot_win(&state, side)

    def is_fifty_moves(self):
        return self.rules.extra != POCKETS and self._is_halfmoves(100)

    def is_seventyfive_moves(self):
        return self.rules.extra != POCKETS and self._is_halfmoves(150)

    def can_claim_fifty_moves(self):
        return self.rules.extra != POCKETS and derived_rules.can_claim_fifty_moves(self)

    def is_repetition(self, Py_ssize_t count=3):
        cdef State state = state_of(self)
        return count <= 1 or has_stood(self, &state, count - 1)

    def is_fivefold_repetition(self):
        return self.is_repetition(5)

    def can_claim_threefold_repetition(self):
        cdef State state = state_of(self), after
        cdef Moves moves
        cdef int index
        if has_stood(self, &state, 2):
            return True
        list_legal(self, &state, ALL_SQUARES, ALL_SQUARES, &moves)
        for index in range(moves.count):
            self.rules.make(&state, &after, moves.codes[index])
            if has_stood(self, &after, 2):
                return True
        return False

    def outcome(self, *, bint claim_draw=False):
        if has_hooks(self):
            return derived_rules.outcome(self, claim_draw)
        found = ending(self, claim_draw)
        return found and Outcome(*found)

    def is_game_over(self, *, bint claim_draw=False):
        found = self.outcome(claim_draw=claim_draw) if has_hooks(self) else ending(self, claim_draw)
        return found is not None

    # Text and bytes

    def _fields(self, bint shredder, en_passant, promoted):
        """The FEN as its placement, the next three fields, and the counters."""
        cdef EnPassantStyle style = as_style(en_passant)
        cdef bint marks_all = promoted is not None and bool(promoted)
        cdef State state = state_of(self)
        cdef Position position = as_written(self, &state)
        cdef Bitboard marked = shown_as_promoted(self, state)
        cdef int skipped = shown_ep_square(&position, style)
        cdef char text[MAX_FEN_LENGTH]
        cdef Bitboard shown = state.setup.promoted if marks_all else 0
        shown = marked if promoted is None else shown
        placement = ascii_string(text, write_placement(text, &position, shown))
        position.pieces[<int>KING] &= ~marked
        text[0], text[1] = c"w" if position.turn else c"b", c" "
        cdef char* end = write_castling(text + 2, &position, shredder)
        end[0], end[1] = c" ", c"-"
        end = end + 2 if skipped == NO_SQUARE else write_square(end + 1, skipped)
        rights = ascii_string(text, end)
        return placement, rights, ascii_string(text + 1, write_counters(text, &position))

    def _pack(self, en_passant, bint ignore_counters, bytes variant not None):
        cdef EnPassantStyle style = as_style(en_passant)
        cdef State state = state_of(self)
        cdef Position position = as_written(self, &state)
        return pack_setup(&position, shown_ep_square(&position, style), ignore_counters, variant)

    def _unpack(self, packed):
        """Returns the variant's own data."""
        cdef Setup setup
        variant = unpack_setup(bytes(memoryview(packed)), self.is_chess960, &setup)
        if variant[0] not in self.packed_variants:
            raise ValueError(f"the packed position is of variant {variant[0]}, not {self._rules}")
        self.setup, self.contradictory = setup, False
        self.clear_stack()
        return variant[1:]

    def _effective_promoted(self):
        cdef State state = state_of(self)
        return shown_as_promoted(self, state)

    def san(self, move):
        return name_move(self, move, False)

    def lan(self, move):
        return name_move(self, move, True)

    def parse_san(self, san):
        cdef MoveCode code = read_move(self, san)
        if is_san_fault(code):
            raise san_error(code, san, self.fen())
        return shared_move(code, self.is_chess960)

    def parse_uci(self, uci):
        cdef Move move = Move.from_uci(uci)
        cdef State state = state_of(self)
        cdef MoveCode code = code_of(self, &state, move)
        if code != NO_MOVE:
            move = shared_move(code, self.is_chess960)
            if code == NULL_MOVE or self.is_legal(move):
                return move
        raise IllegalMoveError(f"illegal uci: {uci!r} is not a legal move in {self.fen()}")

    # Copying

    def copy(self, *, stack=True):
        cdef VariantBoard board
        if stack is True and self.listed_moves is None and is_built_in(type(self)):
            board = NEW(type(self))
            copy_state(board, self, 0)
        else:
            board = <VariantBoard?>Board.copy(self, stack=stack)
        copy_extra(board, self)
        return board

    def root(self):
        cdef State first = state_before(self, 0) if self.history.length else state_of(self)
        cdef VariantBoard board = <VariantBoard?>Board.root(self)
        copy_extra(board, self)
        write_extra(board, &first.held)
        return board

    def _snapshot(self):
        """A copy of the built-in class, for native code. Raises ValueError if the rules differ."""
        if has_hooks(self) and any([is_overridden(self, name) for name in MOVE_HOOKS]):
            raise ValueError(f"{type(self).__name__} changes the rules of {self._rules}")
        return self._plain()

    def _plain(self):
        kind = next(kind for kind in type(self).__mro__[:-1] if is_built_in(kind))
        cdef VariantBoard board = <VariantBoard?>kind.__new__(kind)
        copy_state(board, self, 0)
        copy_extra(board, self)
        return board

    def _take_over(self, VariantBoard other not None):
        copy_state(self, other, 0)
        copy_extra(self, other)


cdef object POP = Board.pop, NEW = VariantBoard.__new__
allow_patches(VariantBoard)
lock_methods(VariantBoard)
ORIGINAL.update({name: getattr(VariantBoard, name) for name in HOOKS})
