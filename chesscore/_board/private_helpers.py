"""The private helpers of python-chess that real programs call, stated over the public API."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from chesscore._board.baseboard import BaseBoard
from chesscore._board.board import Board
from chesscore._values.geometry import scan_forward, square_distance
from chesscore._values.move import Move
from chesscore._values.piece import Piece

__all__ = ["_BoardState", "_carry_rippler", "_edges", "_sliding_attacks", "_step_attacks"]

_ALL = (1 << 64) - 1
_is_into_check = Board.is_into_check  # whatever overrides it later
_FIELDS = """
    pawns knights bishops rooks queens kings occupied promoted
    turn castling_rights ep_square halfmove_clock fullmove_number
""".split()


def _sliding_attacks(square: int, occupied: int, deltas: Iterable[int]) -> int:
    reached = 0
    for delta in deltas:
        here = square
        while 0 <= here + delta < 64 and square_distance(here, here + delta) <= 2:
            here += delta
            reached |= 1 << here
            if occupied >> here & 1:
                break
    return reached


def _step_attacks(square: int, deltas: Iterable[int]) -> int:
    return _sliding_attacks(square, _ALL, deltas)


def _edges(square: int) -> int:
    rank, file = 0xFF << (square & 56), 0x0101_0101_0101_0101 << (square & 7)
    return 0xFF00_0000_0000_00FF & ~rank | 0x8181_8181_8181_8181 & ~file


def _carry_rippler(mask: int) -> Iterator[int]:
    yield (subset := 0)
    while subset := (subset - mask) & mask:
        yield subset


class _BoardState:
    """A position without its moves. Each ply of a python-chess pickle is one of these."""

    def __init__(self, board: Board) -> None:
        vars(self).update({name: getattr(board, name) for name in _FIELDS})
        self.occupied_b, self.occupied_w = board.occupied_co

    def restore(self, board: Board) -> None:
        for name in _FIELDS:
            setattr(board, name, getattr(self, name))
        board.occupied_co = [self.occupied_b, self.occupied_w]


def _keeping_the_stack(board: BaseBoard, edit: Callable[[BaseBoard], object]) -> Any:
    pieces = BaseBoard(None)
    pieces._set_bitboards(board._bitboards())  # type: ignore[attr-defined]
    result = edit(pieces)
    board._set_bitboards(pieces._bitboards())  # type: ignore[attr-defined]
    return result


def _set_piece_at(
    board: BaseBoard, square: int, piece_type: int, color: bool, promoted: bool = False
) -> None:
    _keeping_the_stack(
        board, lambda on: on.set_piece_at(square, Piece(piece_type, color), promoted)
    )


def _remove_piece_at(board: BaseBoard, square: int) -> int | None:
    piece: Piece | None = _keeping_the_stack(board, lambda on: on.remove_piece_at(square))
    return piece.piece_type if piece else None


def _clear_board(board: BaseBoard) -> None:
    _keeping_the_stack(board, BaseBoard.clear_board)


def _reset_board(board: BaseBoard) -> None:
    _keeping_the_stack(board, BaseBoard.reset_board)


def _set_board_fen(board: BaseBoard, fen: str) -> None:
    _keeping_the_stack(board, lambda on: on.set_board_fen(fen))


def _attackers_mask(board: BaseBoard, color: bool, square: int, occupied: int) -> int:
    return board.attackers_mask(color, square, occupied)


def _algebraic(board: Board, move: Move, *, long: bool = False) -> str:
    return Board.lan(board, move) if long else Board.san(board, move)


def _algebraic_without_suffix(board: Board, move: Move, *, long: bool = False) -> str:
    return _algebraic(board, move, long=long).rstrip("+#")


def _algebraic_and_push(board: Board, move: Move, *, long: bool = False) -> str:
    text = _algebraic(board, move, long=long)
    board.push(move)
    return text


def _to_chess960(board: Board, move: Move) -> Move:
    return Move.from_uci(board.uci(move, chess960=True))


def _from_chess960(
    board: Board,
    chess960: bool,
    from_square: int,
    to_square: int,
    promotion: int | None = None,
    drop: int | None = None,
) -> Move:
    move = Move(from_square, to_square, promotion, drop)
    return move if chess960 else Move.from_uci(board.uci(move, chess960=False))


def _slider_blockers(board: Board, king: int) -> int:
    """Our pieces that alone stand between that square and an enemy slider."""

    def attackers(without: int) -> int:
        return board.attackers_mask(not board.turn, king, board.occupied ^ without)

    ours = (1 << square for square in scan_forward(board.occupied_co[board.turn]))
    return sum(piece for piece in ours if attackers(piece) != attackers(0))


def _is_safe(board: Board, king: int, blockers: int, move: Move) -> bool:
    return not _is_into_check(board, move)


def _attacked_for_king(board: Board, path: int, occupied: int) -> bool:
    return any(board.attackers_mask(not board.turn, step, occupied) for step in scan_forward(path))


def _is_halfmoves(board: Board, n: int) -> bool:
    return board.halfmove_clock >= n and any(board.generate_legal_moves())


def _attach(owner: type, *methods: Callable[..., object]) -> None:
    for method in methods:
        setattr(owner, method.__name__, method)


_attach(BaseBoard, _attackers_mask, _clear_board, _remove_piece_at, _reset_board)
_attach(BaseBoard, _set_board_fen, _set_piece_at)
_attach(Board, _algebraic, _algebraic_and_push, _algebraic_without_suffix, _attacked_for_king)
_attach(Board, _from_chess960, _is_halfmoves, _is_safe, _slider_blockers, _to_chess960)
