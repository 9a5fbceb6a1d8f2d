"""The tests that a filter is made of. Each value is checked against the type of its tag."""

import enum
import itertools
import math
import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple, TypeAlias

from chesscore import BB_ALL, Board, Piece, parse_square
from chesscore._board.intake import board_from_fen
from chesscore.pgn._reader.tag_values import USUAL_NAMES, read_periods, read_range, usual_result
from chesscore.pgn._tag_types import PERIOD_PARTS, scale_of

MAX_TESTS = 1000
_LONG_LIST = 100  # more values than this are looked up as texts, and not tested one by one
_MOST_MINUTES = 120  # a longer time control is not taken for one in minutes
_EITHER_COLOUR = {"player": "", "elo": "Elo", "title": "Title"}
_KNOWN_TAGS = "WhiteElo BlackElo ECO Opening TimeControl Termination UTCDate UTCTime PlyCount"
_SPELLINGS = USUAL_NAMES | {tag.lower(): tag for tag in _KNOWN_TAGS.split()} | {"year": "Date"}
_OTHER_COLUMNS = """game moves final_fen error ply uci san piece captured check clock eval mate nags
    comment fen key""".split()
_LIKELY_MEANT = _SPELLINGS | {name: name for name in [*_EITHER_COLOUR, "year", "plies"]}
_LIKELY_MEANT |= {"rating": "elo", "name": "player"} | dict.fromkeys(
    ["length", "moves", "ply", "halfmoves"], "plies"
)
_EXAMPLES = {
    "date": "a date like 2020.05.31, 2020.05 or 2020",
    "eco": "a code like B20, B2 or B",
    "time_of_day": "a time like 18:30:00",
    "control": "a number of seconds like 180, or after = a whole control like 180+2",
}


class Check(enum.IntEnum):
    """In the order of the same names in _sieve.pyx."""

    BOTH = 0
    EITHER = enum.auto()
    NOT = enum.auto()
    EQUALS = enum.auto()
    ONE_OF = enum.auto()
    CONTAINS = enum.auto()
    WITHIN = enum.auto()
    USUAL_CHESS = enum.auto()
    RESULT = enum.auto()
    PLIES = enum.auto()
    PATTERN = enum.auto()
    MATERIAL = enum.auto()


class Test(NamedTuple):
    """One step of a filter in postfix order: BOTH, EITHER and NOT use the answers before them."""

    check: Check
    tag: str = ""
    text: bytes = b""
    texts: frozenset[bytes] = frozenset()
    scale: str = "text"
    low: float = -math.inf
    high: float = math.inf
    board: Board | None = None
    squares: int = BB_ALL  # those of the board that must match
    fields: int = 1  # how many of its FEN's must
    note: str = ""  # what to say if no game passes any test that has this note
    column: str = ""  # eco or opening, if spelt so: a list of openings then outranks the tag


_OF_TEXT = (Check.EQUALS, Check.ONE_OF, Check.CONTAINS)
Steps: TypeAlias = list[Test]
Wanted: TypeAlias = str | int | Collection[str | int]


def joined(parts: Iterable[Steps], join: Check) -> Steps:
    steps: Steps = []
    for part in parts:
        steps += [*part, Test(join)] if steps else part
        if len(steps) > 3 * MAX_TESTS or sum(test.check > Check.NOT for test in steps) > MAX_TESTS:
            raise ValueError(f"a filter can have at most {MAX_TESTS} tests")
    return steps


def advice_on(tag: str) -> str:
    """For a tag that no game has."""
    if meant := _LIKELY_MEANT.get(tag.lower()):
        return "" if meant == tag else f"; did you mean {meant}?"
    return "; check its spelling and letter case"


def _noted(steps: Steps, name: str, sign: str, text: str) -> Steps:
    """A test of text that no game passes may well be a slip, whatever surrounds it."""
    note = f"no game has {name}{sign}{text:.100}"
    first, periods = steps[0], read_periods(text)
    if first.tag == "TimeControl" and sign == "=" and periods:
        _, minutes, increment, _ = periods[0]
        if minutes <= _MOST_MINUTES:
            seconds = f"{60 * minutes:g}+{increment:g}"
            note += f"; it is in seconds, so for {minutes:g} min, write {seconds}"
    else:
        note += (
            f"; the filter compares {name} as text, in which letter case counts: "
            "= needs the whole of it, and ~ finds a part"
        )
    return [test._replace(note=note) if test.check in _OF_TEXT else test for test in steps]


def _marked(steps: Steps, name: str) -> Steps:
    is_named = name in ("eco", "opening")
    return [test._replace(column=name) if is_named and test.tag else test for test in steps]


def _refuse_month(name: str, text: str) -> None:
    if name == "year" and re.search(r"\d{4}[-./]\d\d?(?!\d)", text):
        raise ValueError("a year has no month; write year=2008..2010, or Date=2008.10 for a month")


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _all_encoded(texts: Iterable[str]) -> frozenset[bytes]:
    return frozenset(map(_encoded, texts))


def _read_bound(scale: str, text: str) -> tuple[float, float] | tuple[()] | None:
    """The lowest and highest values that a bound stands for: 2020 is all of that year."""
    if scale == "eco" and len(text.strip()) > 3:
        return None
    return read_range(scale if scale in ("date", "eco", "time_of_day") else "number", text)


def _bound(scale: str, text: str) -> tuple[float, float]:
    if not (found := _read_bound(scale, text)):
        raise ValueError(f"{text!r:.100} is not {_EXAMPLES.get(scale, 'a number')}")
    return found


def _range(scale: str, text: str) -> tuple[float, float] | None:
    """From low..high. Where the tag has a type, a dash will do for the dots."""
    if scale != "text" and _read_bound(scale, text):
        return None
    for gap in re.finditer(r"\.\." if scale == "text" else r"\.\.|[-\u2013]", text[:99]):
        first, last = text[: gap.start()], text[gap.end() :]
        is_range = gap[0] == ".." and scale != "text"
        if is_range or (_read_bound(scale, first) and _read_bound(scale, last)):
            (low, _), (_, high) = _bound(scale, first), _bound(scale, last)
            if low > high:
                raise ValueError("the range ends before it starts")
            return low, high
    return None


def _is_literal(test: Test, text: str) -> bool:
    """Whether = means the tag's very text, such as ?, 2020.??.?? or B20a, and not its value."""
    if test.scale == "text":
        return True
    reading = read_range("base" if test.scale == "control" else test.scale, text)
    is_detailed = "?" in text or (test.scale == "eco" and re.fullmatch(r"...[a-z]\d?", text))
    return bool(test.tag) and (reading == () or bool(reading and is_detailed))


def _same_control(text: str) -> Test:
    """Some programs write 180 for what others write as 180+0."""
    plain = "".join(text.split()).removesuffix("+0")
    return Test(Check.ONE_OF, "TimeControl", texts=_all_encoded([text, plain, f"{plain}+0"]))


def _spellings(tag: str, text: str) -> list[str]:
    """A table's True and 1.0 are written in several ways, even within one column."""
    if tag in _SPELLINGS.values():
        return [text]
    if text.lower() in ("true", "false"):
        return [text, text.lower(), text.upper(), text.capitalize()]
    whole = re.fullmatch(r"(-?\d+)(\.0+)?", text)
    return [text, whole[1], f"{whole[1]}.0"] if whole else [text]


def _equal(test: Test, text: str, is_quoted: bool) -> Test:
    literal = Test(Check.EQUALS, test.tag, _encoded(text))
    if test.scale == "text" and (alike := _spellings(test.tag, text))[1:]:
        return Test(Check.ONE_OF, test.tag, texts=_all_encoded(alike))
    if test.tag == "Result":
        if result := usual_result(text):
            return Test(Check.RESULT, text=result.encode())
        if not is_quoted and text not in ("", "?"):
            raise ValueError(f"{text!r:.100} is not a result: 1-0, 0-1, 1/2-1/2, * or 0-0")
    if test.tag == "Variant" and text.lower() == "standard":  # most such games have no tag
        return Test(Check.USUAL_CHESS, test.tag)
    if test.scale == "control" and read_periods(text):
        return _same_control(text)
    if not (is_quoted and test.scale == "text") and (found := _range(test.scale, text)):
        return _within(test, *found)
    if _is_literal(test, text) or (is_quoted and test.tag and not _read_bound(test.scale, text)):
        return literal
    return _within(test, *_bound(test.scale, text))


def _within(test: Test, low: float, high: float) -> Test:
    scale = {"text": "number", "control": "base"}.get(test.scale, test.scale)
    return test._replace(scale=scale, low=low, high=high)


def _compare(test: Test, sign: str, text: str, is_quoted: bool) -> Test:
    if sign == "=":
        return _equal(test, text, is_quoted)
    if sign == "~":
        if not test.tag:
            raise ValueError("plies is a number, so ~ does not apply")
        return Test(Check.CONTAINS, test.tag, _encoded(text))
    low, high = _bound(test.scale, text)
    if sign[0] == ">":
        return _within(test, low if sign == ">=" else math.nextafter(high, math.inf), math.inf)
    return _within(test, -math.inf, high if sign == "<=" else math.nextafter(low, -math.inf))


def _subjects(name: str) -> list[Test]:
    """What a name stands for, as tests that have no bounds yet. One of them has to pass."""
    if name == "plies":
        return [Test(Check.PLIES, scale="number")]
    if name in _OTHER_COLUMNS:
        raise ValueError(f"a filter cannot test the column {name}; for a game's length, use plies")
    if name in _EITHER_COLOUR:
        return [_subjects(colour + _EITHER_COLOUR[name])[0] for colour in ("White", "Black")]
    tag, _, part = name.partition(".")
    tag = _SPELLINGS.get(tag.lower(), tag) if tag[:1].islower() else tag
    if part and (tag != "TimeControl" or part not in PERIOD_PARTS):
        raise ValueError("only TimeControl has parts: .base, .increment and .moves")
    if not tag:
        raise ValueError("a tag needs a name")
    return [Test(Check.WITHIN, tag, scale=PERIOD_PARTS[part] if part else scale_of(tag))]


def _position(text: str) -> Test:
    if "/" in text:
        return Test(Check.PATTERN, board=board_from_fen(text), fields=len(text.split()))
    board = Board()
    for word in re.sub(r"\d+\.+", " ", text).split():
        board.push_san(word)
    return Test(Check.PATTERN, board=board, fields=4)


def _pattern(text: str) -> Test:
    board, squares = Board(None), 0
    for word in text.replace(",", " ").split():
        if not re.fullmatch(r"[-PNBRQKpnbrqk][a-h][1-8]", word):
            raise ValueError(f"{word!r} is not like Nd5 (White's), pd6 (Black's) or -e4 (empty)")
        square = parse_square(word[1:])
        if squares >> square & 1:
            raise ValueError(f"{word[1:]} is named twice")
        squares |= 1 << square
        board.set_piece_at(square, None if word[0] == "-" else Piece.from_symbol(word[0]))
    return Test(Check.PATTERN, board=board, squares=squares)


def _material(text: str) -> Test:
    sides = re.fullmatch(r"(K[QRBNP]{0,31})V(K[QRBNP]{0,31})", "".join(text.upper().split()))
    if not sides:
        raise ValueError("material is written like KRPvKR, with each side's king first")
    board = Board(None)
    board.set_piece_map(dict(enumerate(map(Piece.from_symbol, sides[1] + sides[2].lower()))))
    return Test(Check.MATERIAL, board=board)


_BOARD_TESTS = {"position": _position, "pattern": _pattern, "material": _material}


def compared(name: str, sign: str, text: str, is_quoted: bool = False) -> Steps:
    """One test, such as WhiteElo, >= and 2500. Raises ValueError if it means nothing."""
    if sign[0] == "!":
        return [*compared(name, sign[1], text, is_quoted), Test(Check.NOT)]
    if name in _BOARD_TESTS:
        if sign != "=" or not text.strip():
            raise ValueError(f"{name} is followed by = and what to look for")
        return [_BOARD_TESTS[name](text)]
    _refuse_month(name, text)
    tests = ([_compare(one, sign, text, is_quoted)] for one in _subjects(name))
    return _noted(_marked(joined(tests, Check.EITHER), name), name, sign, text)


def _one_of(test: Test, values: Collection[object]) -> Steps:
    if isinstance(values, range) and values.step == 1 and values:
        low, high = float(values[0]), float(values[-1])
        if test.scale == "date":  # they are years
            low, high = 10_000 * low, 10_000 * high + 1231
        return [_within(test, low, high)]
    texts = list(map(str, values))
    is_typed = test.scale != "text" or test.tag in ("Result", "Variant")
    if is_typed and texts and (len(texts) <= _LONG_LIST or not test.tag):
        return joined(([_equal(test, text, is_quoted=True)] for text in texts), Check.EITHER)
    texts = texts if is_typed else [one for text in texts for one in _spellings(test.tag, text)]
    return [Test(Check.ONE_OF, test.tag or "PlyCount", texts=_all_encoded(texts))]


def _values(name: str, wanted: object) -> Collection[object]:
    if isinstance(wanted, range):
        return wanted
    values = (
        [*wanted]
        if isinstance(wanted, Iterable) and not isinstance(wanted, str | bytes)
        else [wanted]
    )
    if not all(isinstance(value, str) or hasattr(value, "__index__") for value in values):
        raise TypeError(
            f"where[{name!r}] must be text, a whole number or a list of them: {wanted!r:.100}"
        )
    return values


def from_mapping(where: Mapping[str, Wanted]) -> Steps:
    """Each name has a value, a collection of values or a range."""
    parts = []
    for name, wanted in where.items():
        values = _values(name, wanted)
        try:
            _refuse_month(name, str(values))
            steps = joined([_one_of(one, values) for one in _subjects(str(name))], Check.EITHER)
        except ValueError as error:
            raise ValueError(f"bad filter where[{name!r}]: {error}") from None
        steps = _marked(steps, name)
        steps = _noted(steps, name, "=", " or ".join(map(str, itertools.islice(values, 9))))
        match wanted:
            case tuple((int(low), int(high))) if low + 1 < high:  # no game passes an EITHER itself
                note = (
                    f"where[{name!r}] means just those two values; write range({low}, {high + 1}) "
                    "for all from one to the other, or a list for the two"
                )
                steps[-1] = steps[-1]._replace(note=note)
        parts.append(steps)
    return joined(parts, Check.BOTH)
