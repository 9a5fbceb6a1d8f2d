"""Three-check's counts, as text and bytes."""

import re
from typing import Any

from chesscore import Move
from chesscore.variant._base import Variant
from chesscore.variant._board import VariantBoard

_CHECKS = 3
_REMAINING = re.compile(r"(-?\d{1,4})\+(-?\d{1,4})")
_GIVEN = re.compile(r"\+(\d{1,4})\+(\d{1,4})")


class ThreeCheckBoard(Variant):
    """A third check also wins. `remaining_checks` has the number that each colour still needs.

    A FEN has those after the en passant square, as in ``3+3``, or else the checks given at its
    end, as in ``+0+0``.
    """

    __rules__ = uci_variant = xboard_variant = "3check"
    aliases = [
        "Three-check",
        "Three check",
        "Threecheck",
        "Three check chess",
        "3-check",
        "3 check",
        "3check",
    ]
    packed_variants = [5]
    starting_fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 3+3 0 1"
    remaining_checks: list[int] = vars(VariantBoard)["_extra"]

    def __init__(self, fen: str | None = starting_fen, *, chess960: bool = False) -> None:
        super().__init__(fen, chess960=chess960)

    def _held(self) -> list[int]:
        return self.remaining_checks.copy()

    def _hold(self, held: Any) -> None:
        self.remaining_checks = list(held)

    def _held_in_python_chess(self, fields: dict[str, Any]) -> list[Any]:
        plies = fields["_three_check_stack"]
        past = [(ply.remaining_checks_b, ply.remaining_checks_w) for ply in plies]
        return [*past, fields["remaining_checks"]]

    def reset_board(self) -> None:
        super().reset_board()
        self._hold((_CHECKS, _CHECKS))

    def clear_board(self) -> None:
        super().clear_board()
        self._hold((_CHECKS, _CHECKS))

    def set_fen(self, fen: str) -> None:
        fields, white, black = str.split(fen), _CHECKS, _CHECKS
        has_given = len(fields) > 6 and fields[6].startswith("+")
        if has_given or (len(fields) > 4 and "+" in fields[4]):
            counts = fields.pop(6 if has_given else 4)
            if not (match := (_GIVEN if has_given else _REMAINING).fullmatch(counts)):
                raise ValueError(f"invalid check counts {counts!r} in the fen {fen!r}")
            white, black = (_CHECKS - int(n) if has_given else int(n) for n in match.groups())
        super().set_fen(" ".join(fields))
        self._hold((black, white))

    def _epd_size(self, epd: str) -> int:
        return 4 + bool(_REMAINING.match("".join(str.split(epd, None, 4)[4:])))

    def _position_text(self, placement: str, rights: str) -> str:
        black, white = self.remaining_checks
        return f"{placement} {rights} {max(0, white)}+{max(0, black)}"

    def is_irreversible(self, move: Move) -> bool:
        return super().is_irreversible(move) or self.gives_check(move)

    def _transposition_key(self) -> Any:
        return super()._transposition_key(), *self.remaining_checks[::-1]

    def _packed_variant_data(self) -> bytes:
        black, white = (_CHECKS - max(0, left) for left in self.remaining_checks)
        if min(black, white) < 0:
            raise ValueError(f"a packed position has at most {_CHECKS} checks remaining")
        return bytes([white << 4 | black])

    def _read_packed_variant_data(self, data: bytes) -> None:
        given = data[0] & 15, data[0] >> 4
        if max(given) > _CHECKS:
            raise ValueError(f"the packed position has more than {_CHECKS} checks given")
        self._hold(_CHECKS - checks for checks in given)
