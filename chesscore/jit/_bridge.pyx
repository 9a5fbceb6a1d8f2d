"""What Numba must know of native.pxd: addresses, the places of fields, and positions as bytes."""

from libc.stdint cimport uint64_t, uintptr_t
from libc.string cimport memcmp, memcpy, memset

from chesscore cimport native
from chesscore._bits cimport BACK_RANKS, NO_SQUARE, move_code
from chesscore._position cimport is_consistent
from chesscore.native cimport KING, PAWN, Position

from chesscore._board.intake import snapshot
from chesscore._machine.ranges import check_range

MAX_MOVES = native.MAX_MOVES
NULL_MOVE = native.NULL_MOVE
POSITION_WORDS = sizeof(Position) // sizeof(uint64_t)

cdef Position BLANK
memset(&BLANK, 0, sizeof(Position))


cdef size_t offset(const void* field) noexcept:
    return <const char*>field - <const char*>&BLANK


OFFSETS = {
    "pieces": offset(&BLANK.opaque.pieces[0]),
    "colors": offset(&BLANK.opaque.colors[0]),
    "castling": offset(&BLANK.opaque.castling),
    "key": offset(&BLANK.opaque.key),
    "halfmove_clock": offset(&BLANK.opaque.halfmove_clock),
    "fullmove_number": offset(&BLANK.opaque.fullmove_number),
    "turn": offset(&BLANK.opaque.turn),
}
MOVE_BITS = {"origin": move_code(63, 0, 0), "target": move_code(0, 63, 0)}


cdef bint is_position(const Position* position) noexcept nogil:
    """Whether the memory was filled by chesscore, and has not been changed since."""
    return (
        position.opaque.turn <= 1
        and position.opaque.ep_square <= NO_SQUARE
        and memcmp(position, &BLANK, sizeof(Position)) != 0
        and is_consistent(&position.opaque)
    )


cdef bint can_be_evaluated(const Position* position) noexcept nogil:
    return (
        native.popcount(native.pieces(position, KING, 0)) == 1
        and native.popcount(native.pieces(position, KING, 1)) == 1
        and not position.opaque.pieces[<int>PAWN] & BACK_RANKS
    )


ADDRESSES = {
    "attackers": <uintptr_t>native.attackers,
    "attacks": <uintptr_t>native.attacks,
    "can_be_evaluated": <uintptr_t>can_be_evaluated,
    "captured_piece_type": <uintptr_t>native.captured_piece_type,
    "checkers": <uintptr_t>native.checkers,
    "count_legal_moves": <uintptr_t>native.count_legal_moves,
    "ep_square": <uintptr_t>native.ep_square,
    "evaluate": <uintptr_t>native.evaluate,
    "gives_check": <uintptr_t>native.gives_check,
    "is_capture": <uintptr_t>native.is_capture,
    "is_castling": <uintptr_t>native.is_castling,
    "is_check": <uintptr_t>native.is_check,
    "is_en_passant": <uintptr_t>native.is_en_passant,
    "is_insufficient_material": <uintptr_t>native.is_insufficient_material,
    "is_legal": <uintptr_t>native.is_legal,
    "is_position": <uintptr_t>is_position,
    "king": <uintptr_t>native.king,
    "legal_captures": <uintptr_t>native.legal_captures,
    "legal_moves": <uintptr_t>native.legal_moves,
    "legal_quiets": <uintptr_t>native.legal_quiets,
    "make_move": <uintptr_t>native.make_move,
    "make_null_move": <uintptr_t>native.make_null_move,
    "piece_attacks": <uintptr_t>native.piece_attacks,
    "piece_type_at": <uintptr_t>native.piece_type_at,
    "promotion": <uintptr_t>native.promotion,
    "see": <uintptr_t>native.see,
    "see_at_least": <uintptr_t>native.see_at_least,
    "stopped": <uintptr_t>native.stopped,
}
NOT_A_POSITION = "the array holds no position: fill it with read_board or make_move"


cdef Position from_bytes(bytes content) except *:
    cdef Position position = BLANK
    if len(content) == sizeof(Position):
        memcpy(&position, <const char*>content, sizeof(Position))
    if not is_position(&position):
        raise ValueError(NOT_A_POSITION)
    return position


def read_board(board):
    cdef Position position
    native.read_board(board, &position)
    return (<char*>&position)[:sizeof(Position)]


def python_board(bytes content not None, bint chess960):
    cdef Position position = from_bytes(content)
    return native.python_board(&position, chess960)


def read_move(bytes content not None, move):
    cdef Position position = from_bytes(content)
    return native.read_move(&position, move)


def python_move(move, bint chess960):
    check_range("a move's code", move, 0, 0xFFFF)
    return native.python_move(move, chess960)


def game_keys(board, room):
    game = snapshot(board)
    keys = bytearray(min(check_range("room", room, 0), len(game.move_stack)) * sizeof(uint64_t))
    native.game_keys(game, <uint64_t*><char*>keys, len(keys) // sizeof(uint64_t))
    return keys
