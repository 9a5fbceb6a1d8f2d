"""A line of moves in python-chess's PackedMoves format: about a byte for each.

The bits fill each byte from its lowest, and a final 1 marks their end. A move is a few choices,
each written as its index among the alternatives, in the fewest bits that could hold any index: the
man, its target, and the type that it promotes to. Where there are drops, they are one more choice
of man, followed by a type and a square. A move that offers no choice takes a single 0.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from chesscore._values.constants import BB_ALL, BB_BACKRANKS, KING, PAWN
from chesscore._values.errors import IllegalMoveError
from chesscore._values.move import Move

if TYPE_CHECKING:
    from chesscore._board.board import Board

# Each choice is of one bit from a mask.
_DROP = 64  # stands after the squares, as a choice of man
_TYPES = (1 << KING + 1) - (1 << PAWN)
_ONLY_ZERO = 1


def _origins(board: Board) -> int:
    return board.occupied_co[board.turn] | board.has_drops << _DROP


def _castling_rooks(board: Board, origin: int) -> int:
    if not board.kings >> origin & 1:
        return 0
    return board.clean_castling_rights() & board.occupied_co[board.turn]


def _targets(board: Board, origin: int) -> int:
    """Without regard to check. A king castles by going to its rook's square."""
    attacks = board.attacks_mask(origin)
    if not board.pawns >> origin & 1:
        return attacks & ~board.occupied_co[board.turn] | _castling_rooks(board, origin)
    reached = {1 << move.to_square for move in board.generate_pseudo_legal_moves(1 << origin)}
    return sum(reached) | (0 if board.ep_square is None else attacks & 1 << board.ep_square)


def _promotes(board: Board, origin: int, target: int) -> bool:
    return bool(board.pawns >> origin & BB_BACKRANKS >> target & 1)


def _width(choices: int) -> int:
    return (choices.bit_count() - 1).bit_length()


def _bits(choices: int, chosen: int) -> str:
    index = (choices & (1 << chosen) - 1).bit_count()
    return f"{index | 1 << _width(choices):b}"[:0:-1]


def _move_bits(board: Board, move: Move) -> str:
    if move.drop:
        man = _bits(_origins(board), _DROP) + _bits(_TYPES, move.drop)
        return man + _bits(BB_ALL, move.to_square)
    origin, target = move.from_square, move.to_square
    bits = _bits(_origins(board), origin) + _bits(_targets(board, origin), target)
    if _promotes(board, origin, target):
        bits += _bits(_TYPES, move.promotion or PAWN)
    return bits or "0"


def pack(board: Board, variation: Iterable[Move]) -> bytes:
    line, parts = board.copy(stack=False), []
    for move in variation:
        to_rook = Move.from_uci(line.uci(move, chess960=True)) if line.is_castling(move) else move
        if not line.is_legal(to_rook if line.chess960 else move):
            raise IllegalMoveError(f"illegal move {move} in position {line.fen()}")
        parts.append(_move_bits(line, to_rook))
        line.push(move)
    bits = "".join(parts) + "1"
    return int(bits[::-1], 2).to_bytes((len(bits) + 7) // 8, "little")


class _Reader:
    def __init__(self, packed: bytes) -> None:
        if not len(packed) or not packed[-1]:
            raise ValueError("the packed variation has no end marker in its last byte")
        self.bits, self.place = f"{int.from_bytes(packed, 'little'):b}"[:0:-1], 0

    def choose(self, choices: int, width: int | None = None) -> int:
        start, self.place = self.place, self.place + (width or _width(choices))
        if self.place > len(self.bits):
            raise ValueError("the packed variation ends inside a move")
        for _ in range(int("0" + self.bits[start : self.place][::-1], 2)):
            choices &= choices - 1
        if not choices:
            raise ValueError(f"the packed variation does not fit the position at bit {start}")
        return (choices & -choices).bit_length() - 1

    def move(self, board: Board) -> Move:
        start, origin = self.place, self.choose(_origins(board))
        if origin == _DROP:
            piece, target = self.choose(_TYPES), self.choose(BB_ALL)
            return Move(target, target, drop=piece)
        target = self.choose(_targets(board, origin))
        promotion = self.choose(_TYPES) if _promotes(board, origin, target) else None
        if self.place == start:
            self.choose(_ONLY_ZERO, width=1)
        return Move(origin, target, promotion)


def unpack(board: Board, packed: bytes) -> list[Move]:
    line, reader, moves = board.copy(stack=False), _Reader(packed), []
    while reader.place < len(reader.bits):
        moves.append(line.push_uci(reader.move(line).uci()))
    return moves
