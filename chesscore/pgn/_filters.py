"""Choosing games by their tags, before any move is parsed."""

import operator
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Self, TypeAlias

from chesscore._io.files import NOTES
from chesscore.pgn._headers import Headers, trusted_headers
from chesscore.pgn._reader.parser import read_tags
from chesscore.pgn._reader.splitting import Block

Wanted: TypeAlias = str | int | Collection[str | int]
Filter: TypeAlias = Callable[[Headers], object] | Mapping[str, Wanted] | None
_Test: TypeAlias = tuple[str, Callable[[str | None], bool]]  # a tag, and a test of its value

_TEXT_TESTS = {"=": operator.eq, "!=": operator.ne, "~": operator.contains}
_NUMBER_TESTS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def _one_of(tag: str, wanted: Wanted) -> _Test:
    if isinstance(wanted, range):
        return tag, lambda value: bool(value and value.isdecimal() and int(value) in wanted)
    is_single = isinstance(wanted, str | bytes) or not isinstance(wanted, Iterable)
    values = [wanted] if is_single else list(wanted)  # type: ignore[arg-type]
    if not all(isinstance(value, str) or hasattr(value, "__index__") for value in values):
        raise TypeError(
            f"where[{tag!r}] must be text, a whole number or a list of them: {wanted!r}"
        )
    return tag, set(map(str, values)).__contains__


def _parsed(text: str) -> _Test:
    match = re.fullmatch(r"\s*(\w+)\s*(!=|>=|<=|[=~<>])\s*(.*)", text)
    if not match or (match[2] in _NUMBER_TESTS and not _NUMBER.fullmatch(match[3])):
        raise ValueError(f"--where needs a test like White~Carlsen or WhiteElo>=2500, not {text!r}")
    tag, sign, wanted = match.groups()

    def passes(value: str | None) -> bool:
        value = value or ""
        if sign in _TEXT_TESTS:
            return bool(_TEXT_TESTS[sign](value, wanted))
        return bool(_NUMBER.fullmatch(value) and _NUMBER_TESTS[sign](float(value), float(wanted)))

    return tag, passes


class Selection:
    """A filter at work on some Blocks. Only the tags that it tests are decoded."""

    def __init__(self, where: Filter = None) -> None:
        self._function, self._tests = None, []
        if isinstance(where, Mapping):
            self._tests = [_one_of(tag, wanted) for tag, wanted in where.items()]
        elif where is None or callable(where):
            self._function = where
        else:
            raise TypeError(f"where must be a dict of tags or a function, not {where!r}")
        self._seen: set[str] = set()
        self._games = 0

    @classmethod
    def parse(cls, texts: Iterable[str]) -> Self:
        """From tests like ``WhiteElo>=2500``, which must all pass."""
        selection = cls()
        selection._tests = list(map(_parsed, texts))
        return selection

    def among(self, block: Block) -> Sequence[int]:
        """The indices of the games that pass."""
        indices = range(len(block))
        self._games += len(block)
        if self._function:
            return [i for i in indices if self._function(trusted_headers(read_tags(block, i)))]
        if not self._tests:
            return indices
        names, chosen = {tag for tag, _ in self._tests}, []
        for index in indices:
            tags = read_tags(block, index, wanted=names)
            self._seen.update(tags)
            if all(passes(tags.get(tag)) for tag, passes in self._tests):
                chosen.append(index)
        return chosen

    def finish(self) -> None:
        """Points out a tag that no game had, which is probably misspelt."""
        for tag in sorted({tag for tag, _ in self._tests} - self._seen) if self._games else []:
            NOTES.warning("no game has a %s tag; names of tags are case-sensitive", tag)
