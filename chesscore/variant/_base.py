"""What the variants' classes share, and what each may say about its text, bytes and pickles."""

from typing import Any, ClassVar

from chesscore._board import epd as operations_text
from chesscore._values import pickling
from chesscore.variant._board import VariantBoard


class Variant(VariantBoard):
    tbw_suffix: ClassVar[str | None] = None
    tbz_suffix: ClassVar[str | None] = None
    tbw_magic: ClassVar[bytes | None] = None
    tbz_magic: ClassVar[bytes | None] = None

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        kinds = [kind for kind in cls.__mro__ if "__rules__" in vars(kind)]
        for other in kinds[1:]:
            if not issubclass(kinds[0], other):
                raise TypeError(
                    f"{cls.__name__} cannot follow both {kinds[0].__name__} and {other.__name__}: "
                    "inherit from one, and add the other's rule by overriding methods"
                )

    def reset(self) -> None:
        self.set_fen(type(self).starting_fen)

    def clear(self) -> None:
        super().clear()
        self.clear_board()

    def _epd_size(self, epd: str) -> int:
        return 4

    def set_epd(self, epd: str) -> dict[str, Any]:
        fen, operations = operations_text.read(epd, self.copy(stack=False), self._epd_size(epd))
        self.set_fen(fen)
        return operations

    def _packed_variant_data(self) -> bytes:
        return b""

    def _read_packed_variant_data(self, data: bytes) -> None:
        """It is padded with zeros."""

    def _read_promoted(self, data: bytes, allowed: int) -> int:
        if (promoted := int.from_bytes(data[:8])) & ~allowed:
            raise ValueError("the packed position marks a square as promoted that cannot be")
        return promoted

    def apply_mirror(self) -> None:
        super().apply_mirror()
        if self._extra:
            self._extra.reverse()

    def _held(self) -> Any:
        """What a FEN has beyond standard chess, as plain values."""

    def _hold(self, held: Any) -> None:
        """The reverse of `_held`."""

    def _held_in_python_chess(self, fields: dict[str, Any]) -> list[Any]:
        """`_held` before each ply of a python-chess pickle, and after the last."""
        return [None] * (len(fields["move_stack"]) + 1)

    def _from_python_chess(self, fields: dict[str, Any]) -> tuple[Any, ...]:
        present, plies, moves = pickling.python_chess_game(self, fields)
        *past, now = self._held_in_python_chess(fields)
        line = [(before, held, move) for (before, move), held in zip(plies, past, strict=True)]
        return (present, now), line, moves
