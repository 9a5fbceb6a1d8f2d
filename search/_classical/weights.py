"""Weights for the classical evaluation: the built-in ones, a user's own numbers, and their file."""

import functools
import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Self, TypeAlias

from chesscore import BISHOP, KNIGHT, PIECE_NAMES, PIECE_TYPES, QUEEN, ROOK
from chesscore._io.files import StrPath, check_version, decompressed, reading
from chesscore._io.writing import creating_text
from chesscore.search._classical.evaluator import TERMS, Evaluator

BUILT_IN_WEIGHTS = Path(__file__).with_name("classical.json")
FORMAT = "chesscore weights"
VERSION = 2
MAX_FILE_SIZE = 1 << 22
MAX_WEIGHT = 20_000
PLAIN_VALUES = (100, 320, 330, 500, 900)

# By piece type: a mapping from types, or the five or six items from pawn to king.
ByPiece: TypeAlias = Mapping[int, Any] | Iterable[Any]
Numbers: TypeAlias = list[int | None]  # None was not given: it counts as 0, and is never tuned
# One number for the whole game, or one for the middlegame and one for the endgame.
Weight: TypeAlias = int | tuple[int | None, int | None] | None
Terms: TypeAlias = dict[str, list[Weight]]

_SIZES = {name: size for name, size, _ in TERMS}
_MAY_SHARE = ("passed", "plain_mobility")  # one weight for all ranks, or for all pieces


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
    try:
        is_in_range = -MAX_WEIGHT <= value <= MAX_WEIGHT
    except (TypeError, ValueError):  # the second comes from an array
        raise TypeError(f"{name} needs a number of centipawns, not {value!r:.60}") from None
    if not is_in_range:
        raise ValueError(f"{name} must be between -{MAX_WEIGHT} and {MAX_WEIGHT}, not {value}")
    return round(float(value))


def _numbers(values: Iterable[Any], name: str) -> Numbers:
    return [None if value is None else _number(value, name) for value in values]


def _single(given: Any, name: str) -> Numbers:
    return _numbers([given], name)


def _values(given: ByPiece, name: str) -> Numbers:
    # Both sides always have a king, so its value, often huge in other programs, cancels out.
    return [*_numbers(_by_piece(given, name)[:5], name), None]


def _tables(given: ByPiece, name: str, diagram: bool) -> Numbers:
    values: Numbers = []
    for piece, table in zip(PIECE_TYPES, _by_piece(given, name), strict=True):
        if table is None:
            values += [None] * 64
            continue
        cells = list(table)
        if len(cells) == 8:
            cells = [cell for row in cells if len(row) == 8 for cell in row]
        label = f"the {PIECE_NAMES[piece]} table of {name}"
        if len(cells) != 64:
            raise ValueError(f"{label} needs 64 numbers, or 8 rows of 8")
        values += [
            _number(cells[square ^ 56 if diagram else square], label) for square in range(64)
        ]
    return values


def _mobility(given: Any, name: str) -> Numbers:
    pieces = (KNIGHT, BISHOP, ROOK, QUEEN)
    if isinstance(given, Mapping):
        if unknown := set(given) - set(pieces):
            raise ValueError(f"{name} has keys other than KNIGHT to QUEEN: {unknown}")
        given = [given.get(piece) for piece in pieces]
    return _one_or_each(given, name, len(pieces), "from knight to queen")


def _by_rank(given: Any, name: str) -> Numbers:
    return _one_or_each(given, name, 8, "by rank from the pawn's own side")


def _one_or_each(given: Any, name: str, size: int, order: str) -> Numbers:
    if isinstance(given, Mapping | str):
        raise TypeError(f"{name} needs one number, or {size} {order}, not {given!r:.60}")
    if not isinstance(given, Iterable):
        return _single(given, name)
    if len(items := list(given)) != size:
        raise ValueError(f"{name} needs one number, or {size} {order}, not {len(items)}")
    return _numbers(items, name)


def _term(name: str, read: Callable[[Any, str], Numbers], early: Any, late: Any) -> list[Weight]:
    """The weights from an argument and its ``endgame_`` twin, either of which may be None."""
    first = [None] if early is None else read(early, name)
    if late is None:
        return list(first)
    second = read(late, f"endgame_{name}")
    size = max(len(first), len(second))
    return list(zip(_spread(first, size), _spread(second, size), strict=True))


def _spread(items: list[Any], size: int) -> list[Any]:
    return items * (size // len(items))


def _halves(weight: Weight) -> tuple[int, int]:
    early, late = weight if isinstance(weight, tuple) else (weight, weight)
    return early or 0, late or 0


def _arguments(terms: Terms) -> dict[str, Any]:
    """Those of `Weights` that come nearest to these terms. They leave out what it cannot take."""
    faults = terms.get("pawn_faults", [])
    by_name = {
        "piece_values": terms.get("material", [])[:5],
        "square_tables": terms.get("squares", []),
        "mobility": terms.get("plain_mobility", []),
        "passed_pawns": terms.get("passed", []),
        "isolated_pawns": faults[1:2],
        "doubled_pawns": faults[:1],
        "bishop_pair": terms.get("bishop_pair", []),
        "tempo": terms.get("tempo", []),
    }
    arguments: dict[str, Any] = {"piece_values": None}
    for half, prefix in enumerate(["", "endgame_"]):
        for name, weights in by_name.items():
            pairs = [one if isinstance(one, tuple) else (one, None) for one in weights]
            numbers: list[Any] = [pair[half] for pair in pairs]
            if name == "square_tables":
                tables = (numbers[at : at + 64] for at in range(0, len(numbers), 64))
                numbers = [None if None in table else table for table in tables]
            if any(number is not None for number in numbers):
                arguments[prefix + name] = numbers if len(numbers) > 1 else numbers[0]
    return arguments


def _checked_terms(given: Any) -> Terms:
    if not isinstance(given, dict) or not given.keys() <= _SIZES.keys():
        raise ValueError(f"terms must have only these names: {', '.join(_SIZES)}")
    for name, weights in given.items():
        if (
            not isinstance(weights, list)
            or len(weights) not in ((1, _SIZES[name]) if name in _MAY_SHARE else (_SIZES[name],))
            or not all(map(_is_weight, weights))
        ):
            raise ValueError(f"{name} needs {_SIZES[name]} pairs of numbers, or single numbers")
    return _with_each(given, _number)


def _is_weight(item: Any) -> bool:
    halves = item if isinstance(item, list) else [item, item]
    return [half is None or type(half) in (int, float) for half in halves] == [True] * 2


def _with_each(terms: Mapping[str, list[Any]], change: Callable[[Any, str], int]) -> Terms:
    """The terms with each number that was given changed, in order."""

    def changed(item: Any, name: str) -> Any:
        if isinstance(item, list | tuple):
            return tuple(changed(half, name) for half in item)
        return None if item is None else change(item, name)

    return {name: [changed(weight, name) for weight in term] for name, term in terms.items()}


def _as_text(terms: Mapping[str, list[Any]], version: int) -> str:
    def rows(weights: list[Any]) -> str:
        eights = (json.dumps(weights[at : at + 8])[1:-1] for at in range(0, len(weights), 8))
        return ",\n    ".join(eights)

    text = ",\n".join(f'  "{name}": [\n    {rows(term)}\n  ]' for name, term in terms.items())
    return f'{{"format": "{FORMAT}", "version": {version}, "terms": {{\n{text}\n}}}}\n'


class Weights:
    """An evaluation made of your own numbers, rounded to centipawns, run at native speed.

    `piece_values` and `square_tables` go by piece type: a dict keyed by type, or a list or array
    from pawn to king. A table is 64 values, or 8 rows of 8, for a white piece; Black's is its
    mirror. It starts at a1, or with `diagram` at a8, as a board is printed.

    The other terms are added for the side that has them, so a penalty is negative. `mobility` is
    for each square that a piece attacks and its own side does not hold: one number, or one for each
    type from knight to queen. `passed_pawns` is one number, or eight by rank from the pawn's own
    side. `doubled_pawns` is for each pawn on a file beyond the first, and `tempo` for the mover.

    Each ``endgame_`` argument, if given, takes over gradually as pieces leave the board. What is
    not given counts as 0, and is not tuned.
    """

    def __init__(
        self,
        piece_values: ByPiece = PLAIN_VALUES,
        square_tables: ByPiece | None = None,
        *,
        mobility: float | ByPiece | None = None,
        passed_pawns: float | Iterable[float] | None = None,
        isolated_pawns: float | None = None,
        doubled_pawns: float | None = None,
        bishop_pair: float | None = None,
        tempo: float | None = None,
        endgame_piece_values: ByPiece | None = None,
        endgame_square_tables: ByPiece | None = None,
        endgame_mobility: float | ByPiece | None = None,
        endgame_passed_pawns: float | Iterable[float] | None = None,
        endgame_isolated_pawns: float | None = None,
        endgame_doubled_pawns: float | None = None,
        endgame_bishop_pair: float | None = None,
        endgame_tempo: float | None = None,
        diagram: bool = False,
    ) -> None:
        tables = functools.partial(_tables, diagram=diagram)
        terms: Terms = {
            "material": _term("piece_values", _values, piece_values, endgame_piece_values),
            "squares": _term("square_tables", tables, square_tables, endgame_square_tables),
            "bishop_pair": _term("bishop_pair", _single, bishop_pair, endgame_bishop_pair),
            "pawn_faults": [
                *_term("doubled_pawns", _single, doubled_pawns, endgame_doubled_pawns),
                *_term("isolated_pawns", _single, isolated_pawns, endgame_isolated_pawns),
                *[None, None],
            ],
            "passed": _term("passed_pawns", _by_rank, passed_pawns, endgame_passed_pawns),
            "tempo": _term("tempo", _single, tempo, endgame_tempo),
            "plain_mobility": _term("mobility", _mobility, mobility, endgame_mobility),
        }
        self._terms = {name: term for name, term in terms.items() if set(term) != {None}}

    def __repr__(self) -> str:
        """The call that makes them, if one can: a file may hold other terms."""
        arguments = _arguments(self._terms)
        if Weights(**arguments)._terms != self._terms:
            return f"<Weights with the terms {', '.join(self._terms)}>"
        return f"Weights({', '.join(f'{name}={value}' for name, value in arguments.items())})"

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
            file.write(_as_text(self._terms, self._oldest_format()).encode())

    def _oldest_format(self) -> int:
        """Format 2 added plain mobility, and every way to write a weight but as two numbers."""
        is_old = "plain_mobility" not in self._terms and self._terms == self._pairs()
        return 1 if is_old else VERSION

    def _changed(self, change: Callable[[int, str], int]) -> Self:
        """The same terms, with each given number replaced. `change` also gets the term's name."""
        return self._from_terms(_with_each(self._terms, change))

    def _pairs(self) -> dict[str, list[tuple[int, int]]]:
        """Each term in full, as middlegame and endgame values."""
        return {
            name: _spread(list(map(_halves, term)), _SIZES[name])
            for name, term in self._terms.items()
        }

    def _values_as_text(self) -> str:
        """Journals know weights by this text, which is that of a file of format 1."""
        zeros = {name: [(0, 0)] * _SIZES[name] for name in ("material", "squares")}
        return _as_text(zeros | self._pairs(), 1)

    @functools.cached_property
    def _evaluator(self) -> Evaluator:
        return Evaluator(self._pairs())

    def __getstate__(self) -> dict[str, Terms]:
        return {"_terms": self._terms}
