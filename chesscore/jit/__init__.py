"""chesscore inside Numba's ``@njit`` functions, under the names that ``native.pxd`` gives Cython.

Compiled code trusts its arguments, unless Numba checks bounds. Calls from Python are checked.
"""

# mypy: disable-error-code="empty-body"

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import chesscore
from chesscore import Board, Move
from chesscore._values.errors import type_name
from chesscore.jit import _bridge
from chesscore.jit._arguments import (
    AnEvaluation,
    AStopFlag,
    Bitboard,
    Centipawns,
    Color,
    LegalMove,
    MoveCode,
    MoveList,
    PieceType,
    Position,
    Record,
    Square,
    Target,
)
from chesscore.jit._binding import compiled, only_in_python
from chesscore.jit._bit_scans import teach_bit_scans
from chesscore.jit._code import BYTE, INT, WORD, Code, extending
from chesscore.jit._recursion import mend_recursive_calls
from chesscore.native import Evaluation, StopFlag

MAX_MOVES, NULL_MOVE = _bridge.MAX_MOVES, _bridge.NULL_MOVE
BLACK, WHITE = 0, 1
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = chesscore.PIECE_TYPES
POSITION = np.dtype((np.uint64, _bridge.POSITION_WORDS))
"""A position's NumPy type, for a field of a record."""

mend_recursive_calls()
teach_bit_scans()
popcount, lsb, msb = chesscore.popcount, chesscore.lsb, chesscore.msb
scan_forward, scan_reversed = chesscore.scan_forward, chesscore.scan_reversed

# Arrays


@compiled(lambda code: WORD(_bridge.POSITION_WORDS))
def _position_words() -> int:
    """Unlike a constant, it makes cached code notice an upgrade."""


def positions(count: int) -> NDArray[np.uint64]:
    """Room for that many positions, one in each row."""
    return np.zeros(count, POSITION)


def move_lists(count: int) -> NDArray[np.uint16]:
    """Room for that many lists of moves, one in each row."""
    return np.zeros((count, MAX_MOVES), np.uint16)


extending.overload(positions, strict=False)(
    lambda count: lambda count: np.zeros((count, _position_words()), np.uint64)
)
extending.overload(move_lists, strict=False)(lambda count: move_lists)

# To and from Python's objects


def _checked(position: Position) -> Position:
    if not isinstance(position, np.ndarray):
        raise TypeError(f"expected a row of jit.positions, not {type_name(position)}")
    if (position.dtype, position.shape) != (POSITION.base, POSITION.shape):
        given = f"{position.dtype} with the shape {position.shape}"
        raise ValueError(f"expected a row of jit.positions, not an array of {given}")
    return position


@only_in_python
def read_board(board: Board, position: Target | None = None) -> Position:
    """The board's position, copied into `position` or into a new array."""
    position = positions(1)[0] if position is None else _checked(position)
    position[:] = np.frombuffer(_bridge.read_board(board), np.uint64)
    return position


@only_in_python
def python_board(position: Position, chess960: bool = False) -> Board:
    """A board with no move stack."""
    return _bridge.python_board(_checked(position).tobytes(), chess960)


@only_in_python
def read_move(position: Position, move: Move) -> int:
    """The move's code. Raises IllegalMoveError if it is not legal."""
    return _bridge.read_move(_checked(position).tobytes(), move)


@only_in_python
def python_move(move: MoveCode, chess960: bool = False) -> Move:
    """`chess960` says how to write castling."""
    return _bridge.python_move(move, chess960)


@only_in_python
def game_keys(board: Board, room: int = 100) -> NDArray[np.uint64]:
    """The keys from before each of the board's last `room` moves, oldest first."""
    return np.frombuffer(_bridge.game_keys(board, room), np.uint64)


# Moves


@compiled()
def legal_moves(position: Position, moves: MoveList) -> int:
    """Writes the legal moves, in no set order, and returns how many there are."""


@compiled()
def legal_captures(position: Position, moves: MoveList) -> int:
    """The same for captures alone, with those en passant."""


@compiled()
def legal_quiets(position: Position, moves: MoveList) -> int:
    """The same for the moves that capture nothing, with such promotions and castling."""


@compiled()
def count_legal_moves(position: Position) -> int:
    """The number of legal moves."""


@compiled()
def is_legal(position: Position, move: MoveCode) -> bool:
    """For any code at all, such as one remembered from another position."""


@compiled()
def make_move(before: Position, after: Target, move: LegalMove) -> None:
    """Writes the position after the move. `after` may be `before`."""


@compiled()
def make_null_move(before: Position, after: Target) -> None:
    """Writes the position with the other side to move."""


@compiled()
def gives_check(position: Position, move: LegalMove) -> bool:
    """Whether the move gives check."""


@compiled()
def is_capture(position: Position, move: LegalMove) -> bool:
    """Whether the move captures, en passant or otherwise."""


@compiled()
def captured_piece_type(position: Position, move: LegalMove) -> int:
    """The type of the piece that the move captures, or 0."""


@compiled()
def see(position: Position, move: LegalMove) -> int:
    """The static exchange in centipawns, as :meth:`chesscore.Board.see` gives it."""


@compiled()
def see_at_least(position: Position, move: LegalMove, threshold: Centipawns) -> bool:
    """Whether `see` reaches the threshold, which is quicker to tell."""


def _bits(field: str) -> Callable[[Code, Any], Any]:
    mask = _bridge.MOVE_BITS[field]
    return lambda code, move: code.builder.udiv(
        code.builder.and_(move, INT(mask)), INT(mask & -mask)
    )


@compiled(_bits("origin"))
def from_square(move: MoveCode) -> int:
    """The square that the move leaves."""


@compiled(_bits("target"))
def to_square(move: MoveCode) -> int:
    """The square that the move goes to; for castling, the rook's square."""


@compiled()
def promotion(move: MoveCode) -> int:
    """The new piece's type, or 0."""


@compiled()
def is_castling(move: MoveCode) -> bool:
    """Whether the move castles."""


@compiled()
def is_en_passant(move: MoveCode) -> bool:
    """Whether the move captures en passant."""


# Positions


@compiled(lambda code, position: code.read(position, "turn", BYTE))
def turn(position: Position) -> int:
    """1 if White is to move, and 0 if Black is."""


@compiled(lambda code, position: code.read(position, "key"))
def key(position: Position) -> Bitboard:
    """The same number as `Board.key`."""


@compiled(lambda code, position: code.read(position, "halfmove_clock"))
def halfmove_clock(position: Position) -> int:
    """The plies since the last capture or pawn move."""


@compiled(lambda code, position: code.read(position, "fullmove_number"))
def fullmove_number(position: Position) -> int:
    """The move's number, as in a FEN."""


@compiled(lambda code, position: code.read(position, "castling"))
def castling_rights(position: Position) -> Bitboard:
    """The rooks that may still castle."""


@compiled()
def ep_square(position: Position) -> int:
    """The target of a legal capture en passant, or -1."""


@compiled(lambda code, position: code.read(position, "pieces"))
def occupied(position: Position) -> Bitboard:
    """The squares of all the pieces."""


@compiled(lambda code, position, color: code.read(position, "colors", index=color))
def occupied_co(position: Position, color: Color) -> Bitboard:
    """The squares of one side's pieces."""


@compiled(
    lambda code, position, piece_type, color: code.builder.and_(
        code.read(position, "pieces", index=piece_type), code.read(position, "colors", index=color)
    )
)
def pieces(position: Position, piece_type: PieceType, color: Color) -> Bitboard:
    """The squares of one side's pieces of one type."""


@compiled()
def piece_type_at(position: Position, square: Square) -> int:
    """The type of the piece on the square, or 0."""


@compiled()
def king(position: Position, color: Color) -> int:
    """The king's square, or -1."""


@compiled()
def attacks(position: Position, square: Square) -> Bitboard:
    """The squares that the piece on the square attacks."""


@compiled()
def piece_attacks(
    piece_type: PieceType, color: Color, square: Square, blockers: Bitboard
) -> Bitboard:
    """The squares that such a piece would attack from the square."""


@compiled()
def attackers(position: Position, color: Color, square: Square) -> Bitboard:
    """That side's pieces that attack the square."""


@compiled()
def checkers(position: Position) -> Bitboard:
    """The pieces that give check."""


@compiled()
def is_check(position: Position) -> bool:
    """Whether the side to move is in check."""


@compiled()
def is_insufficient_material(position: Position) -> bool:
    """Whether neither side has the material to mate."""


# For a search


def _check_for_evaluation(code: Code, position: Any, _: Any) -> None:
    message = "to be evaluated, each side must have one king, and no pawn may be on a back rank"
    code.require(code.holds("can_be_evaluated", position), ValueError, message)


@compiled(check=_check_for_evaluation)
def evaluate(position: Position, evaluation: AnEvaluation) -> int:
    """Centipawns for the side to move, as :func:`chesscore.search.evaluate` gives them."""


@compiled()
def stopped(flag: AStopFlag) -> bool:
    """Whether it is time to answer. It reads the clock, so ask only now and then."""


@compiled(lambda code, address: code.prefetch(address))
def prefetch(entry: Record) -> None:
    """Starts to fetch a table's entry from memory, so that it is at hand when it is read."""


__all__ = [
    "BISHOP",
    "BLACK",
    "KING",
    "KNIGHT",
    "MAX_MOVES",
    "NULL_MOVE",
    "PAWN",
    "POSITION",
    "QUEEN",
    "ROOK",
    "WHITE",
    "Evaluation",
    "StopFlag",
    "attackers",
    "attacks",
    "captured_piece_type",
    "castling_rights",
    "checkers",
    "count_legal_moves",
    "ep_square",
    "evaluate",
    "from_square",
    "fullmove_number",
    "game_keys",
    "gives_check",
    "halfmove_clock",
    "is_capture",
    "is_castling",
    "is_check",
    "is_en_passant",
    "is_insufficient_material",
    "is_legal",
    "key",
    "king",
    "legal_captures",
    "legal_moves",
    "legal_quiets",
    "lsb",
    "make_move",
    "make_null_move",
    "move_lists",
    "msb",
    "occupied",
    "occupied_co",
    "piece_attacks",
    "piece_type_at",
    "pieces",
    "popcount",
    "positions",
    "prefetch",
    "promotion",
    "python_board",
    "python_move",
    "read_board",
    "read_move",
    "scan_forward",
    "scan_reversed",
    "see",
    "see_at_least",
    "stopped",
    "to_square",
    "turn",
]
