"""The methods that all variants share and that need no speed of their own."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from chesscore import Board, IllegalMoveError, Move
from chesscore._board import epd as operations_text
from chesscore._values import pickling
from chesscore.variant._board import VariantBoard

_PICKLE_VERSION = 1


class Variant(VariantBoard):
    tbw_suffix: ClassVar[str | None] = None
    tbz_suffix: ClassVar[str | None] = None
    tbw_magic: ClassVar[bytes | None] = None
    tbz_magic: ClassVar[bytes | None] = None

    def reset(self) -> None:
        self.set_fen(type(self).starting_fen)

    def clear(self) -> None:
        super().clear()
        self.clear_board()

    def _position_text(self, placement: str, rights: str) -> str:
        return f"{placement} {rights}"

    def fen(
        self, *, shredder: bool = False, en_passant: str = "legal", promoted: bool | None = None
    ) -> str:
        placement, rights, counters = self._fields(shredder, en_passant, promoted)
        return f"{self._position_text(placement, rights)} {counters}"

    def shredder_fen(self, *, en_passant: str = "legal", promoted: bool | None = None) -> str:
        return self.fen(shredder=True, en_passant=en_passant, promoted=promoted)

    def board_fen(self, *, promoted: bool | None = None) -> str:
        return self._fields(False, "fen", promoted)[0]

    def castling_xfen(self) -> str:
        return self._fields(False, "fen", None)[1].split()[1]

    def castling_shredder_fen(self) -> str:
        return self._fields(True, "fen", None)[1].split()[1]

    def epd(
        self,
        operations: Mapping[str, Any] | None = None,
        *,
        shredder: bool = False,
        en_passant: str = "legal",
        promoted: bool | None = None,
        **named: Any,
    ) -> str:
        position = self._position_text(*self._fields(shredder, en_passant, promoted)[:2])
        listed = operations_text.write_operations(self, {**(operations or {}), **named})
        return f"{position} {listed}".rstrip()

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

    def pack(self, *, en_passant: str = "legal", ignore_counters: bool = False) -> bytes:
        variant = bytes(self.packed_variants[:1]) + self._packed_variant_data()
        return self._pack(en_passant, ignore_counters, variant)

    def unpack(self, packed: bytes) -> None:
        loaded = self._plain()  # so that an error changes nothing
        loaded._read_packed_variant_data(loaded._unpack(packed))
        self._take_over(loaded)
        self.clear_stack()

    def _read_promoted(self, data: bytes, allowed: int) -> int:
        if (promoted := int.from_bytes(data[:8])) & ~allowed:
            raise ValueError("the packed position marks a square as promoted that cannot be")
        return promoted

    def san_and_push(self, move: Move) -> str:
        san = self.san(move)
        self.push(move)
        return san

    def san_stack(self) -> list[str]:
        line, sans = self.copy(), []
        while line.move_stack:
            sans.append(line.san(line.pop()))
        return sans[::-1]

    def variation_san(self, variation: Iterable[Move]) -> str:
        line, words = self.copy(stack=False), list[str]()
        for move in variation:
            if not line.is_legal(move):
                raise IllegalMoveError(f"illegal move {move} in position {line.fen()}")
            if line.turn or not words:
                words.append(f"{line.fullmove_number}{'.' if line.turn else '...'}")
            words.append(line.san_and_push(move))
        return " ".join(words)

    def _gives_up_castling(self, move: Move) -> bool:
        rights, touched = self.clean_castling_rights(), 1 << move.from_square ^ 1 << move.to_square
        kings = self.kings & ~self._effective_promoted()
        holders = sum(kings & side for side in self.occupied_co if rights & side)
        return bool(touched & (rights | holders))

    def is_irreversible(self, move: Move) -> bool:
        return self.is_zeroing(move) or self._gives_up_castling(move) or self.has_legal_en_passant()

    def apply_mirror(self) -> None:
        super().apply_mirror()
        if self._extra:
            self._extra.reverse()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return _identity(self) == _identity(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = None  # type: ignore[assignment]

    def _held(self) -> Any:
        """What a FEN has beyond standard chess, as plain values."""

    def _hold(self, held: Any) -> None:
        """The reverse of `_held`."""

    def __reduce__(self) -> tuple[Any, ...]:
        line, plies = self._plain(), []
        while line.move_stack:
            move = line.pop()
            plies.append((line._state(), line._held(), move))
        present = self._state(), self._held()
        return pickling.reduction(self, _PICKLE_VERSION, present, plies[::-1], self.move_stack)

    def _held_in_python_chess(self, fields: dict[str, Any]) -> list[Any]:
        """`_held` before each ply of a python-chess pickle, and after the last."""
        return [None] * (len(fields["move_stack"]) + 1)

    def _from_python_chess(self, fields: dict[str, Any]) -> tuple[Any, ...]:
        present, plies, moves = pickling.python_chess_game(self, fields)
        *past, now = self._held_in_python_chess(fields)
        line = [(before, held, move) for (before, move), held in zip(plies, past, strict=True)]
        return (present, now), line, moves

    def __setstate__(self, state: Any) -> None:
        named, loaded = pickling.python_chess_fields(state), self._plain()
        loaded.clear_stack()
        try:
            if named is None:
                present, plies, moves = pickling.restore(self, state, _PICKLE_VERSION, 3)
            else:
                present, plies, moves = self._from_python_chess(named)
            line: list[Any] = [*plies, (*present, None)]
            for fields, held, move in line:
                loaded._set_state(fields)
                loaded._hold(held)
                if move is not None:
                    loaded.push(move)
        except (TypeError, LookupError, OverflowError) as error:
            raise ValueError(f"damaged {type(self).__name__} pickle: {error}") from error
        self._take_over(loaded)
        self.move_stack = moves


def _identity(board: Any) -> tuple[object, ...]:
    return (
        board.uci_variant,
        board.halfmove_clock,
        board.fullmove_number,
        board._transposition_key(),
    )
