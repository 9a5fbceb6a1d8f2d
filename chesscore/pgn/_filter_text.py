"""The grammar of filters such as ``player~Carlsen and (elo>=2700 or material=KRPvKR)``.

filter = all {"or" all}
all    = one {"and" one}
one    = "not" one | "(" filter ")" | name sign value
"""

import re
from collections.abc import Callable, Iterable

from chesscore.pgn._filter_tests import Check, Steps, Test, compared, joined

# The steps for a name, a sign and a value, and whether that was quoted.
Comparing = Callable[[str, str, str, bool], Steps]

MAX_NESTING = 100
CHOICES = (
    "write Tag=text, Tag!=text, Tag~part, Tag>=number or Tag=low..high, for a tag such as "
    "WhiteElo, Date or ECO, or for player, elo, title, year, result or plies; or position=FEN, "
    "pattern=Nd5 pd6 or material=KRPvKR; and join tests with and, or, not"
)
_SIGNS = {sign: sign for sign in "= != ~ !~ < <= > >=".split()} | {"==": "=", "<>": "!="}
_SLIPS = {"=>": ">=", "=<": "<=", "=!": "!=", "!==": "!=", "=~": "~", "~=": "~ or !="}

_NAME_AND_SIGN = r"([A-Za-z]\w{0,255}(?:\.[a-z]{1,9})?)\s*+([=!<>~]++)"
_NOT = re.compile(r"\s*+(?:not(?=[\s(])(?!\s*+[=<>~])|!)", re.IGNORECASE)
_OPEN, _CLOSE = re.compile(r"\s*+\("), re.compile(r"\s*+\)")
_COMPARISON = re.compile(rf"\s*+{_NAME_AND_SIGN}")
_QUOTED = re.compile(r"""\s*+(?:"([^"]*)"|'([^']*)'|[“„]([^”“]*)[”“]|\u2018([^\u2019]*)\u2019)""")
_OR = re.compile(r"\s*+(?:or\b|\|\|?)", re.IGNORECASE)
_AND = re.compile(r"\s*+(?:and\b|&&?)", re.IGNORECASE)
# A value without quotes may hold "and" or "or", so long as no test follows that word.
_NEXT_TEST = re.compile(
    rf"(?:&&|\|\||(?<=[\s)])(?:and\b|or\b|[&|](?=\s)))(?=(?:[\s(!]|not\b){{0,400}}+{_NAME_AND_SIGN})"
    r"|[()]|\Z",
    re.IGNORECASE,
)
_UNJOINED = re.compile(rf"(?<=[\s,;&|]){_NAME_AND_SIGN}|&&|\|\||\s(?:and|or|AND|OR)\Z")


class _Parser:
    def __init__(self, text: str, compared: Comparing) -> None:
        self._text, self._at, self._groups, self._compared = text, 0, 0, compared

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self._at):
            self._at = match.end()
        return match

    def _rest(self) -> str:
        return self._text[self._at :].strip()

    def whole(self) -> Steps:
        steps = self._any(0)
        if self._rest():
            raise ValueError(f"{self._rest()!r:.100} is not joined to the test before it")
        return steps

    def _any(self, depth: int) -> Steps:
        steps = self._all(depth)
        while self._take(_OR):
            steps = joined([steps, self._all(depth)], Check.EITHER)
        return steps

    def _all(self, depth: int) -> Steps:
        steps = self._one(depth)
        while self._take(_AND):
            steps = joined([steps, self._one(depth)], Check.BOTH)
        return steps

    def _one(self, depth: int) -> Steps:
        if depth > MAX_NESTING:
            raise ValueError(f"it is nested more than {MAX_NESTING} deep")
        if self._take(_NOT):
            return [*self._one(depth + 1), Test(Check.NOT)]
        if self._take(_OPEN):
            self._groups += 1
            steps = self._any(depth + 1)
            if not self._take(_CLOSE):
                raise ValueError("a bracket is never closed")
            self._groups -= 1
            return steps
        if not (match := self._take(_COMPARISON)):
            raise ValueError(f"{self._rest()!r:.100} is not a test")
        name, sign = match.groups()
        if sign not in _SIGNS:
            raise ValueError(
                f"{sign:.9} is no sign; write {_SLIPS.get(sign, 'one such as = or >=')}"
            )
        if quoted := self._take(_QUOTED):
            return self._compared(name, _SIGNS[sign], quoted[quoted.lastindex or 0], True)
        return self._compared(name, _SIGNS[sign], self._bare_value(), False)

    def _bare_value(self) -> str:
        """It ends before the next test, or at the bracket that closes a group."""
        brackets = 0
        for stop in _NEXT_TEST.finditer(self._text, self._at):
            brackets += (stop[0] == "(") - (stop[0] == ")")
            if stop[0] not in ("(", ")") or (brackets < 0 and self._groups):
                break
        value, self._at = self._text[self._at : stop.start()].strip(), stop.start()
        if value.startswith(('"', "“")):
            raise ValueError("a quote is never closed")
        if _UNJOINED.search(value):
            raise ValueError(
                f"{value!r:.100} is not one value; put and or or between two whole tests, "
                "or put the value in quotes"
            )
        return value


def _one_filter(text: str, compared: Comparing, advice: str) -> Steps:
    try:
        return _Parser(text, compared).whole()
    except ValueError as error:
        raise ValueError(f"bad filter {text!r:.200}: {error}. {advice}") from None


def parse_filters(
    texts: Iterable[str], compared: Comparing = compared, advice: str = f"For --where, {CHOICES}"
) -> Steps:
    """The steps that say whether all the filters are passed: by default, by a game."""
    return joined((_one_filter(text, compared, advice) for text in texts), Check.BOTH)
