"""Board's Python face: thin methods over the files that it includes.

Converting an argument or creating an object can run any Python code, which may change the board.
So each method converts first, and holds no pointer into the history across such a step.
"""

cimport cython
from cpython.dict cimport PyDict_Next
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject
from cpython.ref cimport Py_DECREF
from libc.math cimport ceil
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcmp, memcpy, memmove, memset

from chesscore._bitboard cimport (
    MAX_MOVES,
    TABLES,
    Position,
    attackers_of,
    checkers_of,
    count_moves,
    ep_capturers,
    exposes_king,
    has_moves,
    list_in_order,
    list_moves,
    occupancy,
    piece_on,
    pieces_of,
    snipers_of,
)
from chesscore._bits cimport (
    ALL_SQUARES,
    BACK_RANKS,
    CASTLING,
    DROP,
    EN_PASSANT,
    KING,
    KING_PROMOTION,
    KNIGHT,
    NO_MOVE,
    NO_SQUARE,
    NULL_MOVE,
    PAWN,
    PLAIN,
    QUEEN,
    ROOK,
    WHITE,
    Bitboard,
    MoveCode,
    bit,
    contains,
    flip_ranks,
    highest,
    kind_of,
    lowest,
    move_code,
    origin_of,
    promotion_of,
    rarely,
    relative_rank,
    several,
    target_of,
)
from chesscore._board.baseboard cimport STARTING_SETUP, Layout, position_of
from chesscore._board.field_order cimport check_field_order
from chesscore._board.history cimport (
    Undo,
    has_occurred,
    occurrences,
    reserve,
    reserve_one_more,
    restore,
    save,
)
from chesscore._exchange cimport BEYOND_ANY_EXCHANGE, see, see_at_least
from chesscore._machine.cpython cimport (
    FREE_THREADED,
    adopt_methods,
    allow_patches,
    make_immortal,
    publish_as,
    version_tag,
)
from chesscore._machine.intrinsics cimport load_relaxed, store_relaxed
from chesscore._notation.fen cimport (
    FEN_CASTLING,
    MAX_COUNTER,
    MAX_FEN_LENGTH,
    EnPassantStyle,
    as_style,
    fen_error,
    parse_fen,
    read_castling,
    shown_ep_square,
    write_castling,
    write_counters,
    write_epd,
    write_placement,
)
from chesscore._notation.packing cimport pack_setup, unpack_setup
from chesscore._notation.san cimport (
    AMBIGUOUS_SAN,
    LONG_CASTLING,
    MALFORMED,
    MALFORMED_SAN,
    MAX_SAN_LENGTH,
    PASS,
    SHORT_CASTLING,
    San,
    Wording,
    is_san_fault,
    read_san,
    san_error,
    split_san,
    write_san,
    write_without_suffix,
)
from chesscore._ordinary cimport is_ordinary_move
from chesscore._position cimport (
    ZOBRIST,
    Setup,
    clear_position,
    gives_check,
    has_chess960_rights,
    is_capture,
    is_safe,
    legal_move,
    make_move,
    make_move_or_pass,
    promoted_after,
)
from chesscore._rules.table cimport (
    DRAWN,
    LOST,
    MAX_VARIANT_MOVES,
    POCKETS,
    WON,
    extra_key,
    marked_as_promoted,
    prepare_castling,
    rules_named,
    with_castling,
)
from chesscore._status cimport (
    CHECKMATE,
    FIFTY_MOVES,
    INVALID_CASTLING_RIGHTS,
    NOT_OVER,
    THREEFOLD_REPETITION,
    Ending,
    cannot_win,
    ending_of,
    is_dead_material,
    status_of,
)
from chesscore._values.arguments cimport (
    as_bitboard,
    as_color,
    as_int,
    as_square,
    ascii_of,
    ascii_string,
)
from chesscore._values.integers cimport reused_int
from chesscore._values.move cimport (
    SHARED_MOVES,
    Move,
    as_move,
    fields_of,
    read_uci,
    shared_move,
    spoken,
    write_square,
)
from chesscore._values.piece cimport piece_letter
from chesscore._values.squareset cimport square_set

from itertools import chain
from operator import methodcaller

from chesscore._board import packed_moves
from chesscore._board.epd import read as read_epd, write_operations
from chesscore._machine.locking import lock_methods
from chesscore._values import pickling
from chesscore._values.constants import STARTING_FEN
from chesscore._values.errors import IllegalMoveError
from chesscore._values.outcome import Outcome, Status, Termination

include "hooks.pxi"
include "state.pxi"
include "moves.pxi"
include "endings.pxi"
include "notation.pxi"
include "pool.pxi"
include "replay.pxi"
include "move_views.pxi"
include "by_rules/state.pxi"
include "by_rules/moves.pxi"
include "by_rules/endings.pxi"
include "by_rules/notation.pxi"
include "pickles.pxi"

cdef PyObject* spare_rights = NULL
cdef PyObject* spare_key = NULL


cdef class Board(BaseBoard):
    """A chess position and the moves that led to it.

    Starts from a FEN, or empty for None. With `chess960`, castling is written as the king
    moving to its rook's square. Any arrangement of pieces can be set up and played from;
    `status` says what is wrong with an impossible one.
    """

    aliases = ["Standard", "Chess", "Classical", "Normal", "Illegal", "From Position"]
    uci_variant = "chess"
    xboard_variant = "normal"
    starting_fen = STARTING_FEN
    packed_variants = [0, 2, 3]
    connected_kings = False
    one_king = True
    captures_compulsory = False
    has_drops = False

    # What tablebase readers ask of a board's class: Syzygy's file suffixes and signatures.
    tbw_suffix = ".rtbw"
    tbz_suffix = ".rtbz"
    tbw_magic = b"\x71\xe8\x23\x5d"
    tbz_magic = b"\xd7\x66\x0c\xa5"
    pawnless_tbw_suffix = pawnless_tbz_suffix = pawnless_tbw_magic = pawnless_tbz_magic = None

    def __init__(self, fen=STARTING_FEN, *, bint chess960=False):
        self.is_chess960 = chess960
        if is_subclassed(self):
            if fen is None:
                self.clear()
            elif fen == type(self).starting_fen:
                self.reset()
            else:
                self.set_fen(fen)
        elif fen is None:
            Board.clear(self)
        elif fen is STARTING_FEN:
            set_up(self, &STARTING_SETUP)
        else:
            set_fen(self, fen)

    def __dealloc__(self):
        if self.history.capacity > 1:
            PyMem_Free(self.history.records)

    cdef int rearranged(self) except -1:
        BaseBoard.rearranged(self)
        return forget_moves(self)

    cdef int read_held(self, Py_ssize_t ply, Held* held) except -1:
        """What was held before that ply of the history, or is held now."""

    cdef int write_held(self, const Held* held) except -1:
        """Sets what is held now."""

    cdef int remember_held(self, const Held* held) except -1:
        """Keeps it for the ply that is about to be added to the history."""

    cdef int copy_held(self, Board copy) except -1:
        """For a copy that has this board's position and its last plies."""

    # State beyond the pieces

    @property
    def turn(self):
        """The side to move."""
        return self.setup.position.turn != 0

    @turn.setter
    def turn(self, value):
        self.setup.position.turn = as_color(value)
        self.rederive()

    @property
    def castling_rights(self):
        """The rooks that may castle, as a bitboard. Unusable rights are ignored."""
        cdef Bitboard rights = self.setup.castling_rights
        return reused_int(&spare_rights, rights) if rights else 0

    @castling_rights.setter
    def castling_rights(self, value):
        self.setup.castling_rights = as_bitboard(value)
        self.rederive()

    @property
    def ep_square(self):
        """The square that a pawn just skipped, even if it cannot be taken; or None."""
        cdef int square = self.setup.position.ep_square
        return None if square == NO_SQUARE else square

    @ep_square.setter
    def ep_square(self, value):
        self.setup.position.ep_square = NO_SQUARE if value is None else as_square(value)
        self.rederive()

    @property
    def halfmove_clock(self):
        """Half-moves since the last capture or pawn move."""
        return self.setup.position.halfmove_clock

    @halfmove_clock.setter
    def halfmove_clock(self, value):
        self.setup.position.halfmove_clock = as_counter(value)

    @property
    def fullmove_number(self):
        """The move number: it starts at 1 and rises after each move by Black."""
        return self.setup.position.fullmove_number

    @fullmove_number.setter
    def fullmove_number(self, value):
        self.setup.position.fullmove_number = as_counter(value)

    @property
    def chess960(self):
        """Whether castling follows Chess960's rules and is written as king takes rook."""
        return self.is_chess960

    @chess960.setter
    def chess960(self, bint value):
        self.is_chess960 = value
        self.rederive()

    @property
    def key(self):
        """A 64-bit Zobrist key, kept up to date and the same in every run and release.

        Positions that are the same under the repetition rule have the same key. It is not the
        Polyglot key.
        """
        cdef State state
        if rarely(self.rules != NULL):
            load(self, &state)
            return key_by_rules(self.rules, &state)
        return reused_int(&spare_key, self.setup.position.key)

    def _transposition_key(self):
        """A tuple that is equal exactly for positions that repeat each other."""
        cdef Position room
        cdef const Position* now = as_written(self, &room)
        cdef Bitboard promoted = shown_as_promoted(self) if self.rules else 0
        return (
            now.pieces[1], now.pieces[2], now.pieces[3], now.pieces[4], now.pieces[5],
            now.pieces[6], promoted, now.colors[1], now.colors[0], now.turn != 0, now.castling,
            <object>now.ep_square if now.ep_legal else None,
        )

    def _effective_promoted(self):
        """The promoted pieces that behave differently for it."""
        return shown_as_promoted(self)

    def ply(self):
        """Half-moves since the start of the game, by the move number and the side to move."""
        return 2 * self.setup.position.fullmove_number - 1 - self.setup.position.turn

    def reset(self):
        """Restores the starting position and forgets the moves."""
        set_up(self, &STARTING_SETUP)

    def clear(self):
        """Empties the board, resets the side to move and the counters, and forgets the moves."""
        cdef Setup empty
        clear_position(&empty.position)
        empty.promoted = empty.castling_rights = 0
        set_up(self, &empty)

    def set_chess960_pos(self, scharnagl):
        """Starts a Chess960 game from the position with a number from 0 to 959."""
        BaseBoard.set_chess960_pos(self, scharnagl)
        cdef Position* position = position_of(self)
        position.turn, position.ep_square = True, NO_SQUARE
        position.halfmove_clock, position.fullmove_number = 0, 1
        self.setup.castling_rights = position.pieces[<int>ROOK]
        self.is_chess960 = True
        self.rederive()

    def chess960_pos(self, *, ignore_turn=False, ignore_castling=False, ignore_counters=True):
        """The number of this Chess960 starting position, or None if it is not one.

        It must be White's move, with all castling rights, unless those are ignored.
        """
        cdef Position now = self.setup.position
        if (
            now.ep_square == NO_SQUARE
            and (ignore_turn or now.turn)
            and (ignore_castling or now.castling == now.pieces[<int>ROOK])
            and (ignore_counters or now.halfmove_clock == 0 and now.fullmove_number == 1)
        ):
            return BaseBoard.chess960_pos(self)
        return None

    @classmethod
    def empty(cls, *, chess960=False):
        """A board with no pieces."""
        return cls(None, chess960=chess960)

    @cython.always_allow_keywords(False)
    def clean_castling_rights(self):
        """The part of `castling_rights` that has its rook and king in place."""
        cdef State state
        if rarely(self.rules != NULL):
            load(self, &state)
            return usable_rights(self.rules, &state)
        return self.setup.position.castling

    def has_castling_rights(self, color):
        """Whether that side may still castle at all."""
        return castling_rooks_of(self, color, 0) != 0

    def has_kingside_castling_rights(self, color):
        """Whether that side may still castle towards the h-file."""
        return castling_rooks_of(self, color, 1) != 0

    def has_queenside_castling_rights(self, color):
        """Whether that side may still castle towards the a-file."""
        return castling_rooks_of(self, color, -1) != 0

    def has_chess960_castling_rights(self):
        """Whether some castling right could only be used in Chess960."""
        cdef Setup unpromoted
        if rarely(self.rules != NULL) and has_own_castling(self.rules):
            unpromoted = self.setup
            unpromoted.position.pieces[<int>KING] &= ~shown_as_promoted(self)
            return self.rules.has_castling and has_chess960_rights(&unpromoted)
        return has_chess960_rights(&self.setup)

    def has_pseudo_legal_en_passant(self):
        """Whether a pawn could capture en passant if king safety did not matter."""
        return ep_capturers(position_of(self)) != 0

    @cython.always_allow_keywords(False)
    def has_legal_en_passant(self):
        """Whether a pawn can capture en passant."""
        if has_changed(self, OTHER_MOVES):
            return self.ep_square is not None and any(self.generate_legal_ep())
        return self.setup.position.ep_legal != 0

    def status(self):
        """The `Status` flags for what is wrong with the position, or ``Status.VALID``.

        The checks are necessary ones: a position can pass and still be unreachable.
        """
        return Status(status_flags(self))

    def is_valid(self):
        """Whether `status` finds nothing wrong."""
        return status_flags(self) == 0

    # Generating, testing and making moves

    @property
    def legal_moves(self):
        """A live view of the legal moves, for iterating, `len` and ``in``."""
        cdef LegalMoveGenerator view = LegalMoveGenerator.__new__(LegalMoveGenerator)
        view.viewed = self
        return view

    @property
    def pseudo_legal_moves(self):
        """Like `legal_moves`, plus moves that leave the king attacked. Castling must be legal."""
        return PseudoLegalMoveGenerator(self)

    def generate_legal_moves(self, from_mask=0xFFFFFFFFFFFFFFFF, to_mask=0xFFFFFFFFFFFFFFFF):
        """Iterates over the legal moves between two bitboards. Castling's target is the rook."""
        if has_changed(self, OTHER_MOVES):
            return legal_moves_by_rules(self, as_bitboard(from_mask), as_bitboard(to_mask))
        return some_moves(self, True, from_mask, to_mask, ANY_KIND)

    def generate_legal_captures(self, from_mask=0xFFFFFFFFFFFFFFFF, to_mask=0xFFFFFFFFFFFFFFFF):
        """Iterates over the legal captures, en passant included."""
        return captures(self, True, from_mask, to_mask)

    def generate_legal_ep(self, from_mask=0xFFFFFFFFFFFFFFFF, to_mask=0xFFFFFFFFFFFFFFFF):
        """Iterates over the legal en passant captures."""
        if has_changed(self, OTHER_MOVES):
            return legal_ep_by_rules(self, as_bitboard(from_mask), as_bitboard(to_mask))
        return some_moves(self, True, from_mask, to_mask, ONLY_EN_PASSANT)

    def generate_castling_moves(self, from_mask=0xFFFFFFFFFFFFFFFF, to_mask=0xFFFFFFFFFFFFFFFF):
        """Iterates over the legal castling moves; `to_mask` selects the rook."""
        if has_changed(self, OTHER_MOVES):
            return castling_by_rules(self, as_bitboard(from_mask), as_bitboard(to_mask))
        return some_moves(self, True, from_mask, to_mask, ONLY_CASTLING)

    def generate_pseudo_legal_moves(self, from_mask=0xFFFFFFFFFFFFFFFF, to_mask=0xFFFFFFFFFFFFFFFF):
        """`generate_legal_moves` without regard to king safety."""
        if has_changed(self, OTHER_MOVES):
            return pseudo_legal_moves_by_rules(self, as_bitboard(from_mask), as_bitboard(to_mask))
        return some_moves(self, False, from_mask, to_mask, ANY_KIND)

    def generate_pseudo_legal_captures(
        self, from_mask=0xFFFFFFFFFFFFFFFF, to_mask=0xFFFFFFFFFFFFFFFF
    ):
        """`generate_legal_captures` without regard to king safety."""
        return captures(self, False, from_mask, to_mask)

    def generate_pseudo_legal_ep(self, from_mask=0xFFFFFFFFFFFFFFFF, to_mask=0xFFFFFFFFFFFFFFFF):
        """`generate_legal_ep` without regard to king safety."""
        return some_moves(self, False, from_mask, to_mask, ONLY_EN_PASSANT)

    def is_legal(self, move):
        """Whether the move is legal. The null move is not."""
        if has_changed(self, OTHER_MOVES):
            return move is not None and is_legal_by_rules(self, as_move(move))
        return move is not None and legal_code(self, fields_of(move)) != NO_MOVE

    def is_pseudo_legal(self, move):
        """Whether the move is among `pseudo_legal_moves`."""
        if has_changed(self, OTHER_MOVES):
            return move is not None and is_pseudo_legal_by_rules(self, as_move(move))
        cdef MoveCode fields = NO_MOVE if move is None else fields_of(move)
        cdef MoveCode code = playable(position_of(self), fields)
        if kind_of(code) == CASTLING:
            return legal_code(self, fields) != NO_MOVE
        return code != NO_MOVE and code != NULL_MOVE

    def find_move(self, from_square, to_square, promotion=None):
        """The legal move between two squares; a pawn promotes to a queen unless told otherwise.

        Raises IllegalMoveError if there is none.
        """
        cdef int origin = as_square(from_square), target = as_square(to_square)
        cdef Position* position = position_of(self)
        if promotion is None and contains(position.pieces[<int>PAWN], origin):
            promotion = <object>QUEEN if contains(BACK_RANKS, target) else None
        cdef Move wanted = Move(origin, target, promotion)
        cdef MoveCode move = find_legal(self, wanted)
        if move == NO_MOVE:
            raise IllegalMoveError(f"no matching legal move for {wanted!r} in {Board.fen(self)}")
        return shared_move(move, self.is_chess960)

    def push(self, move):
        """Makes a move and puts it on the move stack.

        The null move, moves that leave the king attacked and castling through check are accepted.
        Anything else that is not legal raises IllegalMoveError and leaves the board as it was.
        """
        if rarely(self.rules != NULL):
            push_by_rules(self, move)
        else:
            push_standard(self, move)

    @cython.always_allow_keywords(False)
    def pop(self):
        """Takes back the last move and returns it. Raises IndexError if there is none."""
        if not self.history.length or self.listed_moves is not None and not self.listed_moves:
            raise IndexError("pop from an empty move stack")
        return take_back(self)

    def peek(self):
        """The last move. Raises IndexError if there is none."""
        if self.listed_moves:
            return self.listed_moves[-1]
        if self.listed_moves is not None or not self.history.length:
            raise IndexError("the move stack is empty")
        return recorded_move(&self.history.records[self.history.length - 1])

    @property
    def move_stack(self):
        """The moves made so far, as a list that `push` and `pop` keep up to date."""
        cdef Py_ssize_t ply
        cdef list moves
        if self.listed_moves is None:
            moves = []
            for ply in range(self.history.length):
                moves.append(recorded_move(&self.history.records[ply]))
            self.listed_moves = moves
        return self.listed_moves

    @move_stack.setter
    def move_stack(self, moves):
        self.listed_moves = moves if type(moves) is list else list(moves)

    def clear_stack(self):
        """Forgets the moves made, keeping the position."""
        clear_stack(self)

    def checkers_mask(self):
        """`checkers` as a bitboard."""
        return checkers(self, True)

    def checkers(self):
        """The pieces that give check."""
        return square_set(checkers(self, True))

    @cython.always_allow_keywords(False)
    def is_check(self):
        """Whether the side to move is in check."""
        if rarely(self.rules != NULL):
            return checkers_by_rules(self, True) != 0
        return is_in_check(position_of(self))

    def was_into_check(self):
        """Whether the side that has just moved left its king attacked."""
        return checkers(self, False) != 0

    def is_into_check(self, move):
        """Whether a pseudo-legal move would leave the mover's king attacked."""
        if rarely(self.rules != NULL):
            return is_into_check_by_rules(self, move)
        return is_into_check(position_of(self), as_move(move))

    def gives_check(self, move):
        """Whether a move that `push` accepts would put the opponent in check."""
        cdef State after
        if rarely(self.rules != NULL):
            load_after(self, move, &after)
            return self.rules.checkers(&after, after.setup.position.turn) != 0
        return gives_check(position_of(self), require_playable(self, move))

    def gives_checkmate(self, move):
        """Whether a move that `push` accepts would mate."""
        if has_changed(self, OTHER_ENDINGS):
            return after_push(self, move, methodcaller("is_checkmate"))
        cdef MoveCode code = require_playable(self, move)
        cdef Position after
        make_move_or_pass(position_of(self), &after, code)
        return is_in_check(&after) and not has_moves(&after)

    def key_after(self, move):
        """The `key` of the position after a move that `push` accepts, without making it."""
        cdef State after
        if rarely(self.rules != NULL):
            load_after(self, move, &after)
            return key_by_rules(self.rules, &after)
        cdef MoveCode code = require_playable(self, move)
        make_move_or_pass(position_of(self), &after.setup.position, code)
        return after.setup.position.key

    def see(self, move):
        """The static exchange: the centipawns that a move wins after all captures on its target.

        A pawn is worth 100, a knight or bishop 325, a rook 500 and a queen 950. Each side captures
        with its least valuable piece, or stops. Pins are ignored, and only the move itself can
        promote. Raises IllegalMoveError where `push` would, and ValueError under other rules.
        """
        cdef MoveCode code = require_standard_move(self, move)
        return see(position_of(self), code)

    def see_at_least(self, move, double threshold=0):
        """Whether `see` is at least the threshold. This is quicker than working it out."""
        cdef MoveCode code = require_standard_move(self, move)
        cdef double limit = BEYOND_ANY_EXCHANGE
        if threshold != threshold:
            raise ValueError("the threshold is NaN, not a number of centipawns")
        return see_at_least(position_of(self), code, <int>ceil(max(-limit, min(limit, threshold))))

    def is_en_passant(self, move):
        """Whether a pseudo-legal move captures en passant."""
        return looks_like_en_passant(position_of(self), squares_of(move))

    def is_capture(self, move):
        """Whether a pseudo-legal move captures."""
        cdef MoveCode squares = squares_of(move)
        cdef const Position* position = position_of(self)
        if touched_by(squares) & position.colors[position.turn ^ 1]:
            return True
        return looks_like_en_passant(position, squares)

    def is_zeroing(self, move):
        """Whether a pseudo-legal move resets the half-move clock: a capture or a pawn move."""
        return zeroes_clock(position_of(self), squares_of(move))

    def is_irreversible(self, move):
        """Whether a pseudo-legal move zeroes the clock, or gives up castling or en passant."""
        cdef MoveCode squares = squares_of(move)
        cdef const Position* position = position_of(self)
        cdef Bitboard holders = self.setup.castling_rights | position.pieces[<int>KING]
        if rarely(self.rules != NULL) or touched_by(squares) & holders:
            return is_irreversible_as_written(self, squares)
        return zeroes_clock(position, squares) or position.ep_legal != 0

    def is_castling(self, move):
        """Whether a pseudo-legal move castles."""
        return looks_like_castling(position_of(self), squares_of(move))

    def is_kingside_castling(self, move):
        """Whether a pseudo-legal move castles towards the h-file."""
        cdef MoveCode squares = squares_of(move)
        return target_of(squares) & 7 > origin_of(squares) & 7 and (
            looks_like_castling(position_of(self), squares)
        )

    def is_queenside_castling(self, move):
        """Whether a pseudo-legal move castles towards the a-file."""
        cdef MoveCode squares = squares_of(move)
        return target_of(squares) & 7 < origin_of(squares) & 7 and (
            looks_like_castling(position_of(self), squares)
        )

    # The ways that a game ends

    @cython.always_allow_keywords(False)
    def is_checkmate(self):
        """Whether the side to move is mated."""
        if has_changed(self, OTHER_ENDINGS):
            return answer(self, is_mated)
        return is_in_check(position_of(self)) and not has_moves(position_of(self))

    @cython.always_allow_keywords(False)
    def is_stalemate(self):
        """Whether the side to move has no legal move and is not in check."""
        if has_changed(self, OTHER_ENDINGS):
            return answer(self, is_stalemated)
        return not has_moves(position_of(self)) and not is_in_check(position_of(self))

    def has_insufficient_material(self, color):
        """Whether that side lacks the material to mate, even with help.

        Only material is looked at, so a side that is blocked from winning still gives False.
        """
        cdef int side = as_color(color)
        cdef State state
        if rarely(self.rules != NULL):
            load(self, &state)
            return self.rules.cannot_win(&state, side)
        return cannot_win(position_of(self), side)

    @cython.always_allow_keywords(False)
    def is_insufficient_material(self):
        """Whether neither side has the material to mate."""
        if has_changed(self, OTHER_ENDINGS):
            return answer(self, can_neither_win)
        return is_dead_material(position_of(self))

    def is_fifty_moves(self):
        """Whether the half-move clock has reached 100 and there is still a legal move."""
        return self.setup.position.halfmove_clock >= 100 and answer(self, is_at_fifty)

    def is_seventyfive_moves(self):
        """Whether the half-move clock has reached 150 and there is still a legal move."""
        return self.setup.position.halfmove_clock >= 150 and answer(self, is_at_seventy_five)

    def is_repetition(self, Py_ssize_t count=3):
        """Whether this position has now stood `count` times."""
        cdef State state
        if has_changed(self, VARIANT | RIGHTS):
            load(self, &state)
            return count <= 1 or has_stood(self, &state, count - 1)
        return count <= 1 or has_occurred(&self.history, position_of(self), count - 1)

    @cython.always_allow_keywords(False)
    def is_fivefold_repetition(self):
        """Whether this position has now stood five times, which ends the game without a claim."""
        if has_changed(self, OTHER_ENDINGS):
            return answer(self, is_fivefold)
        return has_occurred(&self.history, position_of(self), 4)

    @cython.always_allow_keywords(False)
    def can_claim_fifty_moves(self):
        """Whether `is_fifty_moves` holds, or the side to move can bring the clock to 100."""
        if has_changed(self, OTHER_ENDINGS):
            return answer(self, can_reach_fifty)
        return can_claim_fifty_moves(position_of(self))

    def can_claim_threefold_repetition(self):
        """Whether this position, or one a legal move away, stands for the third time."""
        if has_changed(self, OTHER_ENDINGS):
            return answer(self, can_reach_threefold)
        return can_claim_threefold(self)

    def can_claim_draw(self):
        """Whether the side to move can claim either the fifty-move rule or threefold repetition."""
        if has_changed(self, OTHER_ENDINGS):
            return self.can_claim_fifty_moves() or self.can_claim_threefold_repetition()
        return can_claim_fifty_moves(position_of(self)) or can_claim_threefold(self)

    def is_game_over(self, *, bint claim_draw=False):
        """Whether `outcome` would find an ending."""
        cdef int changes = changes_if_any(self)
        if rarely(changes & OTHER_ENDINGS):
            if changes & ENDINGS:
                return self.outcome(claim_draw=claim_draw) is not None
            return ending_by_rules(self, claim_draw) is not None
        return game_ending(self, claim_draw) != NOT_OVER

    def outcome(self, *, bint claim_draw=False):
        """How the game has ended, or None.

        Mate, stalemate, insufficient material, the seventy-five-move rule and fivefold repetition
        always end it. With `claim_draw`, so does a draw that can be claimed.
        """
        if has_changed(self, OTHER_ENDINGS):
            ending = ending_by_rules(self, claim_draw)
            return ending and Outcome(*ending)
        return outcome_of(self, game_ending(self, claim_draw))

    def result(self, *, claim_draw=False):
        """``1-0``, ``0-1``, ``1/2-1/2``, or ``*`` while the game goes on."""
        outcome = self.outcome(claim_draw=claim_draw)
        return "*" if outcome is None else outcome.result()

    @cython.always_allow_keywords(False)
    def is_variant_end(self):
        """Whether the game has ended by a variant's own rule. Standard chess has none."""
        cdef State state
        if self.rules == NULL:
            return False
        load(self, &state)
        return self.rules.is_over(&state)

    @cython.always_allow_keywords(False)
    def is_variant_win(self):
        """Whether the side to move has won by such a rule."""
        return self.rules != NULL and table_verdict(self) & WON != 0

    @cython.always_allow_keywords(False)
    def is_variant_loss(self):
        """Whether the side to move has lost by such a rule."""
        return self.rules != NULL and table_verdict(self) & LOST != 0

    @cython.always_allow_keywords(False)
    def is_variant_draw(self):
        """Whether the game is drawn by such a rule."""
        return self.rules != NULL and table_verdict(self) & DRAWN != 0

    # Positions and moves as text and bytes

    def fen(self, *, bint shredder=False, en_passant="legal", promoted=None):
        """The position as a FEN.

        `shredder` writes castling rights as rook files. `en_passant` says when that square is
        written: if the capture is ``"legal"``, if it is pseudo-legal (``"xfen"``), or after every
        double push (``"fen"``). `promoted` marks promoted pieces with ``~``.
        """
        return describe(self, shredder, en_passant, promoted, True)

    def shredder_fen(self, *, en_passant="legal", promoted=None):
        """`fen` with castling rights as rook files, like ``HAha``."""
        return describe(self, True, en_passant, promoted, True)

    def set_fen(self, fen):
        """Sets the position from a FEN and forgets the moves. Trailing fields may be left out.

        Raises ValueError for malformed text. Use `status` to check the position itself.
        """
        set_fen(self, fen)

    @cython.always_allow_keywords(False)
    def castling_xfen(self):
        """The castling field of the FEN, like ``KQkq``; a file letter where that is ambiguous."""
        return castling_field(self, False)

    @cython.always_allow_keywords(False)
    def castling_shredder_fen(self):
        """The castling field with rook files, like ``HAha``."""
        return castling_field(self, True)

    def set_castling_fen(self, castling_fen):
        """Sets the castling rights from a FEN field and forgets the moves. Raises ValueError."""
        cdef Py_ssize_t length
        cdef const char* text = ascii_of(castling_fen, &length)
        cdef Bitboard rights
        if read_castling(text, length, position_of(self), &rights):
            raise fen_error(FEN_CASTLING, castling_fen)
        self.setup.castling_rights = rights
        self.rederive()
        forget_moves(self)

    def epd(
        self, operations=None, *, bint shredder=False, en_passant="legal", promoted=None, **named
    ):
        """The position as EPD, with `operations` given as a mapping or as keyword arguments.

        An operand is None, a string, a finite number or a move; ``pv``, ``bm`` and ``am`` take
        lists of moves. The other arguments are those of `fen`.
        """
        position = describe(self, shredder, en_passant, promoted, False)
        if not operations and not named:
            return position
        return f"{position} {write_operations(self, {**(operations or {}), **named})}"

    def set_epd(self, epd):
        """Sets the position from EPD and returns its operations as a dict.

        ``hmvc`` and ``fmvn`` set the counters. Raises ValueError for malformed text.
        """
        fen, operations = read_epd(epd, Board(None, chess960=self.is_chess960))
        self.set_fen(fen)
        return operations

    @classmethod
    def from_epd(cls, epd, *, chess960=False):
        """A new board and its operations, as `set_epd` reads them."""
        board = cls(None, chess960=chess960)
        return board, board.set_epd(epd)

    def pack(self, *, en_passant="legal", bint ignore_counters=False):
        """What the FEN says, in Lichess's binary format: 24 bytes or fewer, plus the counters.

        Raises ValueError if a counter is negative or above 2**32 - 1, or if the en passant square
        to be written has no pawn in front of it.
        """
        cdef EnPassantStyle style = as_style(en_passant)
        cdef bytes variant = b""
        cdef Position room
        if rarely(self.rules != NULL):
            variant = bytes(self.packed_variants[:1]) + self._packed_variant_data()
        cdef const Position* position = as_written(self, &room)
        return pack_setup(position, shown_ep_square(position, style), ignore_counters, variant)

    def unpack(self, packed):
        """Sets the position from `pack`'s bytes and forgets the moves. Raises ValueError."""
        cdef Setup setup
        cdef Board loaded
        packed = packed if type(packed) is bytes else bytes(memoryview(packed))
        variant = unpack_setup(packed, self.is_chess960, &setup)
        if variant[0] not in self.packed_variants:
            wanted = self.__rules__ if self.rules else "standard chess"
            raise ValueError(f"the packed position is of variant {variant[0]}, not of {wanted}")
        if self.rules:
            loaded = blank_of_built_in_class(self)  # so that an error changes nothing
            loaded.setup, loaded.is_chess960 = setup, self.is_chess960
            loaded._read_packed_variant_data(variant[1:])
            hold_as_at(self, loaded, 0)
            setup = loaded.setup
        set_up(self, &setup)

    @classmethod
    def from_packed(cls, packed, *, chess960=False):
        """A new board from `pack`'s bytes."""
        board = cls(None, chess960=chess960)
        board.unpack(packed)
        return board

    def pack_variation(self, variation):
        """A line of legal moves from here, in about a byte each. Raises IllegalMoveError."""
        return packed_moves.pack(self, variation)

    def unpack_variation(self, packed):
        """The moves that `pack_variation` packed in this position. Raises ValueError."""
        return packed_moves.unpack(self, packed)

    def san(self, move):
        """A move in standard algebraic notation. Raises IllegalMoveError where `push` would."""
        return name_move(self, move, False)

    def lan(self, move):
        """A move in long algebraic notation, like ``Ng1-f3``."""
        return name_move(self, move, True)

    def san_and_push(self, move):
        """Makes a move and returns its SAN."""
        text = self.san(move) if self.rules else name_move(self, move, False)
        if is_subclassed(self):
            self.push(move)
        else:
            play(self, require_playable(self, move))
        return text

    def san_stack(self):
        """The SAN of each move made so far."""
        cdef Setup before
        cdef Py_ssize_t ply = 0
        cdef list sans = []
        if has_changed(self, OTHER_ENDINGS):
            line = self.copy()
            return [line.san(line.pop()) for _ in range(len(line.move_stack))][::-1]
        while ply < self.history.length:
            restore(&before, &self.history.records[ply])
            sans.append(algebraic(&before.position, self.history.records[ply].move, False))
            ply += 1
        return sans

    def variation_san(self, variation):
        """A line of legal moves with its numbers, like ``1. e4 e5 2. Nf3`` or ``7... Bg6 8. h4``.

        The board is not changed. Raises IllegalMoveError.
        """
        cdef bint has_other_rules = has_changed(self, OTHER_ENDINGS)
        cdef Board line = <Board?>(
            self.copy() if has_other_rules else board_at(position_of(self), self.is_chess960)
        )
        cdef Position* position = position_of(line)
        cdef MoveCode code
        cdef list words = []
        for move in variation:
            PyErr_CheckSignals()
            code = find_legal(line, as_move(move))
            if code == NO_MOVE:
                raise IllegalMoveError(f"illegal move {move} in position {line.fen()}")
            if position.turn or not words:
                words.append(f"{position.fullmove_number}{'.' if position.turn else '...'}")
            if has_other_rules:
                words.append(line.san_and_push(move))
            else:
                words.append(algebraic(position, code, False))
                make_move(position, position, code)
        return " ".join(words)

    def parse_san(self, san):
        """The legal or null move that a SAN names. Long algebraic notation is accepted too.

        Raises InvalidMoveError, IllegalMoveError or AmbiguousMoveError, which are all ValueErrors.
        """
        return shared_move(parse_san(self, san), self.is_chess960)

    def push_san(self, san):
        """Makes the move that `parse_san` finds, and returns it."""
        if is_subclassed(self):
            move = self.parse_san(san)
            self.push(move)
            return move
        return play_and_return(self, parse_san(self, san))

    def uci(self, move, *, chess960=None):
        """A move in UCI notation. `chess960`, by default the board's, sets castling's spelling."""
        cdef Move given = as_move(move)
        cdef bint onto_rook = self.is_chess960 if chess960 is None else chess960
        cdef MoveCode code = playable(position_of(self), given.fields)
        if kind_of(code) == CASTLING and origin_of(code) & 7 == 4 and target_of(code) & 7 in (0, 7):
            given = shared_move(code, onto_rook)
        return given.uci()

    def parse_uci(self, uci):
        """The legal or null move for UCI text; castling may be spelled either way.

        Raises InvalidMoveError or IllegalMoveError.
        """
        return shared_move(parse_uci(self, uci), self.is_chess960)

    def push_uci(self, uci):
        """Makes the move that `parse_uci` finds, and returns it."""
        if is_subclassed(self):
            move = self.parse_uci(uci)
            self.push(move)
            return move
        return play_and_return(self, parse_uci(self, uci))

    def xboard(self, move, chess960=None):
        """A move as the XBoard protocol writes it: like UCI, but Chess960 castles with ``O-O``."""
        if (self.is_chess960 if chess960 is None else chess960) and self.is_castling(move):
            return "O-O" if self.is_kingside_castling(move) else "O-O-O"
        return as_move(move).xboard()

    def parse_xboard(self, xboard):
        """The same as `parse_san`, which reads XBoard's moves too."""
        return self.parse_san(xboard)

    def push_xboard(self, san):
        """The same as `push_san`."""
        return self.push_san(san)

    def __repr__(self):
        option = ", chess960=True" if self.is_chess960 else ""
        return f"{type(self).__name__}({self.fen()!r}{option})"

    def _repr_svg_(self):
        from chesscore import svg
        last_move = self.peek() if self.move_stack else None
        check = self.king(self.turn) if self.is_check() else None
        return svg.board(self, lastmove=last_move, check=check, size=390)

    # Copying, transforming, comparing and pickling

    def copy(self, *, stack=True):
        """An independent board. `stack` keeps every move, none, or that many of the last."""
        cdef Py_ssize_t first_ply = 0
        cdef Board board
        if stack is True:
            kept = None
        else:
            kept = slice(-as_int(stack), None) if stack else slice(0)
            first_ply = kept.indices(self.history.length)[0] if stack else self.history.length
        board = duplicate(self, first_ply)
        if self.listed_moves is not None:
            board.listed_moves = self.listed_moves[:] if kept is None else self.listed_moves[kept]
        elif board.listed_moves is not None:  # a subclass's __init__ looked at its move stack
            board.listed_moves = None
        return board

    def root(self):
        """A copy of the position before the first move on the stack."""
        cdef Board board = duplicate(self, self.history.length)
        if self.history.length:
            return_to(board, &self.history.records[0])
            if self.rules:
                hold_as_at(board, self, 0)
        return board

    def apply_transform(self, f):
        """Applies a bitboard function to the pieces, castling rights and en passant square.

        The board is changed in place, and forgets its moves.
        """
        cdef int ep_square = self.setup.position.ep_square
        cdef Bitboard rights = as_bitboard(f(self.setup.castling_rights))
        cdef Bitboard skipped = 0 if ep_square == NO_SQUARE else as_bitboard(f(bit(ep_square)))
        self.transform_bitboards(f)
        self.setup.castling_rights = rights
        self.setup.position.ep_square = highest(skipped) if skipped else NO_SQUARE
        self.rederive()

    def apply_mirror(self):
        """Exchanges the sides' pieces, turn, castling and en passant. Forgets the moves."""
        cdef Position* position = position_of(self)
        self.mirror_pieces()
        self.setup.castling_rights = flip_ranks(self.setup.castling_rights)
        position.turn ^= 1
        if position.ep_square != NO_SQUARE:
            position.ep_square ^= 56
        self.rearranged()

    def mirror(self):
        """A copy with `apply_mirror` applied: the same position with the sides exchanged."""
        board = self.copy() if is_subclassed(self) else duplicate(self, self.history.length)
        board.apply_mirror()
        return board

    def __eq__(self, other):
        if not isinstance(other, Board):
            return NotImplemented
        if type(self) is not type(other) and self.uci_variant != other.uci_variant:
            return False
        if rarely(self.rules != NULL or (<Board>other).rules != NULL):
            return identity_of(self) == identity_of(other)
        cdef const Position* ours = position_of(self)
        cdef const Position* theirs = position_of(<Board>other)
        return (
            ours.key == theirs.key
            and ours.halfmove_clock == theirs.halfmove_clock
            and ours.fullmove_number == theirs.fullmove_number
            and memcmp(ours, theirs, sizeof(Layout)) == 0
        )

    def __sizeof__(self):
        cdef Py_ssize_t owned = self.history.capacity if self.history.capacity > 1 else 0
        return type(self).__basicsize__ + owned * sizeof(Undo)

    def _state(self):
        """Everything but the history, in the order of `_set_state`."""
        return (
            self._bitboards(), self.turn, self.castling_rights, self.ep_square,
            self.halfmove_clock, self.fullmove_number, self.chess960,
        )

    def _set_state(self, state):
        (
            bitboards, self.turn, self.castling_rights, self.ep_square,
            self.halfmove_clock, self.fullmove_number, self.chess960,
        ) = state
        self._set_bitboards(bitboards)

    def __reduce__(self):
        return reduce_board(self)

    def __setstate__(self, state):
        restore_board(self, state)


adopt_methods(Board, BaseBoard)
recycle_boards()
publish_as(Board, "chesscore.Board")
allow_patches(Board)
lock_methods(Board)
make_immortal(Board)
make_immortal(LegalMoveGenerator)
make_immortal(MoveIterator)
remember_originals()
start_last_line()
