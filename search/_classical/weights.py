"""Weights for the classical evaluation: the built-in ones, a user's own tables, and their file."""

import functools
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self, TypeAlias

from chesscore import PIECE_NAMES, PIECE_TYPES
from chesscore._io.files import StrPath, check_version, decompressed, reading
from chesscore._io.writing import creating_text
from chesscore.search._classical.evaluator import TERMS, Evaluator

BUILT_IN_WEIGHTS = Path(__file__).with_name("classical.json")
FORMAT = "chesscore weights"
VERSION = 1
MAX_FILE_SIZE = 1 << 22
MAX_WEIGHT = 20_000
PLAIN_VALUES = (100, 320, 330, 500, 900)

# By piece type: a mapping from types, or the five or six items from pawn to king.
ByPiece: TypeAlias = Mapping[int, Any] | Iterable[Any]
Terms: TypeAlias = dict[str, list[tuple[int, int]]]  # (middlegame, endgame) by feature


def _by_piece(given: ByPiece, name: str) -> list[Any]:
    if isinstance(given, Mapping):
        if unknown := set(given) - set(PIECE_TYPES):
            raise ValueError(f"{name} has keys that are not piece types: {unknown}")
        return [given.get(piece) for piece in PIECE_TYPES]
    items = list(given)
    if len(items) not in (5, 6):
        raise ValueError(f"{name} needs 5 or 6 items, from pawn to king, not {len(items)}")
    return [*items, None][:6]


def _number(value: Any, name: str) -> int:
    if not abs(value) <= MAX_WEIGHT:
        raise ValueError(f"{name} must be between -{MAX_WEIGHT} and {MAX_WEIGHT}, not {value}")
    return round(float(value))


def _values(given: ByPiece, name: str) -> list[int]:
    # Both sides always have a king, so its value, often huge in other programs, cancels out.
    return [_number(value or 0, name) for value in _by_piece(given, name)[:5]] + [0]


def _tables(given: ByPiece, name: str, diagram: bool) -> list[int]:
    values = []
    for piece, table in zip(PIECE_TYPES, _by_piece(given, name), strict=True):
        cells: list[Any] = [0] * 64 if table is None else list(table)
        if len(cells) == 8:
            cells = [cell for row in cells if len(row) == 8 for cell in row]
        label = f"the {PIECE_NAMES[piece]} table of {name}"
        if len(cells) != 64:
            raise ValueError(f"{label} needs 64 numbers, or 8 rows of 8")
        values += [
            _number(cells[square ^ 56 if diagram else square], label) for square in range(64)
        ]
    return values


def _checked_terms(given: Any) -> Terms:
    sizes = {name: size for name, size, _ in TERMS}
    if not isinstance(given, dict) or not given.keys() <= sizes.keys():
        raise ValueError(f"terms must have only these names: {', '.join(sizes)}")
    for name, pairs in given.items():
        if (
            not isinstance(pairs, list)
            or len(pairs) != sizes[name]
            or not all(map(_is_pair, pairs))
        ):
            raise ValueError(f"{name} needs {sizes[name]} pairs of numbers")
    return {
        name: [(_number(early, name), _number(late, name)) for early, late in pairs]
        for name, pairs in given.items()
    }


def _is_pair(item: Any) -> bool:
    return isinstance(item, list) and [type(value) in (int, float) for value in item] == [True] * 2


class Weights:
    """An evaluation made of your own piece values and square tables, run at native speed.

    Each argument goes by piece type: a dict keyed by type, or a list or array from pawn to king.
    A table is 64 centipawn values, or 8 rows of 8, for a white piece; Black's is its mirror. It
    starts at a1, or with `diagram` at a8, as a board is printed. Endgame values, if given, take
    over gradually as pieces leave the board.
    """

    def __init__(
        self,
        piece_values: ByPiece = PLAIN_VALUES,
        square_tables: ByPiece | None = None,
        *,
        endgame_piece_values: ByPiece | None = None,
        endgame_square_tables: ByPiece | None = None,
        diagram: bool = False,
    ) -> None:
        values = late_values = _values(piece_values, "piece_values")
        tables = late_tables = [0] * 384
        if square_tables is not None:
            tables = late_tables = _tables(square_tables, "square_tables", diagram)
        if endgame_piece_values is not None:
            late_values = _values(endgame_piece_values, "endgame_piece_values")
        if endgame_square_tables is not None:
            late_tables = _tables(endgame_square_tables, "endgame_square_tables", diagram)
        self._terms = {
            "material": list(zip(values, late_values, strict=True)),
            "squares": list(zip(tables, late_tables, strict=True)),
        }

    @classmethod
    def _from_terms(cls, terms: Terms) -> Self:
        weights = cls()
        weights._terms = terms
        return weights

    @classmethod
    def load(cls, path: StrPath | None = None) -> Self:
        """Reads a file from :meth:`save` or ``chesscore tune``; by default, the built-in weights.

        Raises ValueError, naming the file, if it is foreign, newer or damaged.
        """
        path = BUILT_IN_WEIGHTS if path is None else path
        with decompressed(path) as file, reading(path):
            text = file.read(MAX_FILE_SIZE)
        try:
            content = json.loads(text)
        except (ValueError, RecursionError) as error:
            if FORMAT.encode() in text:
                raise ValueError(f"{path} is truncated or damaged: {error}") from None
            content = None
        if not isinstance(content, dict) or content.get("format") != FORMAT:
            raise ValueError(f"{path} is not a chesscore weights or network file")
        check_version(path, "weights file", content.get("version"), VERSION)
        try:
            return cls._from_terms(_checked_terms(content.get("terms")))
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Writes JSON. Raises FileExistsError if the file exists, unless `overwrite`."""
        with creating_text(path, overwrite) as file:
            file.write(self._as_text().encode())

    def _as_text(self) -> str:
        def rows(pairs: list[tuple[int, int]]) -> str:
            eights = (json.dumps(pairs[at : at + 8])[1:-1] for at in range(0, len(pairs), 8))
            return ",\n    ".join(eights)

        terms = ",\n".join(f'  "{name}": [\n    {rows(p)}\n  ]' for name, p in self._terms.items())
        return f'{{"format": "{FORMAT}", "version": {VERSION}, "terms": {{\n{terms}\n}}}}\n'

    @functools.cached_property
    def _evaluator(self) -> Evaluator:
        return Evaluator(self._terms)

    def __getstate__(self) -> dict[str, Terms]:
        return {"_terms": self._terms}
