"""Crazyhouse's pockets, as text and bytes."""

from collections.abc import Iterator
from typing import Any

from chesscore import BB_ALL, KING, PAWN, Move, SquareSet
from chesscore.variant._base import Variant
from chesscore.variant._board import VariantBoard
from chesscore.variant._pocket import CrazyhousePocket, split_pockets

_PACKED_TYPES = range(PAWN, KING)


class CrazyhouseBoard(Variant):
    """Captured men change sides, and can be dropped. `pockets` has each colour's."""

    __rules__ = uci_variant = xboard_variant = "crazyhouse"
    aliases = ["Crazyhouse", "Crazy House", "House", "ZH"]
    packed_variants = [1]
    has_drops = True
    starting_fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR[] w KQkq - 0 1"
    pockets: list[CrazyhousePocket] = vars(VariantBoard)["_extra"]

    def __init__(self, fen: str | None = starting_fen, *, chess960: bool = False) -> None:
        super().__init__(fen, chess960=chess960)

    def _held(self) -> list[str]:
        return list(map(str, self.pockets))

    def _hold(self, held: Any) -> None:
        black, white = held
        self.pockets = [CrazyhousePocket(black), CrazyhousePocket(white)]

    def _held_in_python_chess(self, fields: dict[str, Any]) -> list[Any]:
        past = [(ply.pockets_b, ply.pockets_w) for ply in fields["_crazyhouse_stack"]]
        return [list(map(str, pockets)) for pockets in [*past, fields["pockets"]]]

    def reset_board(self) -> None:
        super().reset_board()
        self._hold(("", ""))

    def clear_board(self) -> None:
        super().clear_board()
        self._hold(("", ""))

    def set_fen(self, fen: str) -> None:
        fen, pockets = split_pockets(fen)
        VariantBoard.set_fen(self, fen)
        self.pockets = pockets

    def _position_text(self, placement: str, rights: str) -> str:
        black, white = self.pockets
        return f"{placement}[{str(white).upper()}{black}] {rights}"

    def legal_drop_squares_mask(self) -> int:
        """`legal_drop_squares` as a bitboard; out of check it is ``~occupied``."""
        return self._drop_squares() if self.is_check() else ~self.occupied

    def legal_drop_squares(self) -> SquareSet:
        """The empty squares where a drop leaves the king safe. Pawns must also avoid back ranks."""
        return SquareSet(self._drop_squares())

    def generate_pseudo_legal_drops(self, to_mask: int = BB_ALL) -> Iterator[Move]:
        """Iterates over the drops, without regard to check."""
        return self._drops(to_mask, False)

    def generate_legal_drops(self, to_mask: int = BB_ALL) -> Iterator[Move]:
        """Iterates over the legal drops."""
        return self._drops(to_mask, True)

    def is_zeroing(self, move: Move) -> bool:
        return move.drop == PAWN or super().is_zeroing(move)

    def _transposition_key(self) -> Any:
        return super()._transposition_key(), *self._held()[::-1]

    def _packed_variant_data(self) -> bytes:
        """The counts' low four bits, the promoted men, and then the counts' high four bits."""
        black, white = ([pocket.count(man) for man in _PACKED_TYPES] for pocket in self.pockets)
        if max(black + white) > 255 or any(pocket.count(KING) for pocket in self.pockets):
            raise ValueError("a packed pocket holds no king, and at most 255 of each type")
        low, high = (
            bytes(
                w >> shift & 15 | (b >> shift & 15) << 4 for b, w in zip(black, white, strict=True)
            )
            for shift in (0, 4)
        )
        return low + self.promoted.to_bytes(8) + high

    def _read_packed_variant_data(self, data: bytes) -> None:
        def symbols(shift: int) -> str:
            counts = [(data[n] >> shift & 15) + 16 * (data[13 + n] >> shift & 15) for n in range(5)]
            return "".join(symbol * count for symbol, count in zip("pnbrq", counts, strict=True))

        self._hold((symbols(4), symbols(0)))
        self.promoted = self._read_promoted(data[5:], self.occupied)
