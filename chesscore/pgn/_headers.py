"""A game's tags."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from typing import Any, Self, TypeVar

from chesscore import Board
from chesscore._board.intake import board_from_fen
from chesscore.pgn._reader.start import classify_variant, starting_board
from chesscore.pgn._visitor import LOGGER, SKIP, BaseVisitor, SkipType
from chesscore.variant import VARIANTS, find_variant

TAG_ROSTER = ["Event", "Site", "Date", "Round", "White", "Black", "Result"]
UNKNOWN_TAGS = dict.fromkeys(TAG_ROSTER, "?") | {"Date": "????.??.??", "Result": "*"}

_TAG_NAME = re.compile(r"[A-Za-z0-9][\w+#=:-]*", re.ASCII)

Tags = Mapping[str, str] | Iterable[tuple[str, str]]


def check_tag(name: str, value: str) -> None:
    if not _TAG_NAME.fullmatch(name):
        raise ValueError(f"invalid pgn header tag: {name!r}")
    if not isinstance(value, str):
        raise TypeError(f"the value of the {name} tag must be a str, not {type(value).__name__}")
    if "\n" in value or "\r" in value:
        raise ValueError(f"line break in pgn header {name}: {value!r}")


def _plainly(name: str) -> str:
    return "".join(filter(str.isalnum, name[:99].lower()))


_VARIANT_NAMES = {_plainly(alias): kind for kind in VARIANTS[1:] for alias in kind.aliases}


def _other_variant(name: str) -> tuple[type[Board] | None, bool]:
    """The class that a name such as Three-check or Atomic960 means, and whether it has the 960."""
    plain = _plainly(name)
    base = re.sub(r"(?:chess)?960", "", plain, count=1)
    kind = _VARIANT_NAMES.get(base)
    return kind, bool(kind) and base != plain


class Headers(MutableMapping[str, str]):
    """Tags by name. The Seven Tag Roster comes first, and is all unknowns without `data`."""

    def __init__(self, data: Tags | None = None, **kwargs: str) -> None:
        self._tags = UNKNOWN_TAGS.copy() if data is None else {}
        if data or kwargs:
            self.update(data or {}, **kwargs)

    def is_chess960(self) -> bool:
        """Whether the Variant tag names Chess960, or a variant of it such as Atomic960."""
        name = self.get("Variant", "")
        return classify_variant(name) == "chess960" or _other_variant(name)[1]

    def is_wild(self) -> bool:
        """Whether the Variant tag names one of the chess servers' "wild" set-ups."""
        return classify_variant(self.get("Variant", "")) == "wild"

    def variant(self) -> type[Board]:
        """The class of board that the Variant tag names. Raises ValueError if there is none."""
        name = self.get("Variant", "")
        return Board if classify_variant(name) else _other_variant(name)[0] or find_variant(name)

    def board(self) -> Board:
        """The starting position, from the FEN and Variant tags."""
        if "FEN" not in self._tags and "Variant" not in self._tags:
            return Board()
        fen = self._tags.get("FEN")
        board = starting_board(self._tags.get("Variant", ""), fen)
        if board is not None:
            return board
        kind = self.variant()
        return board_from_fen(kind.starting_fen if fen is None else fen, self.is_chess960(), kind)

    def copy(self) -> Self:
        """An independent copy."""
        return type(self)(self)

    __copy__ = copy

    @classmethod
    def builder(cls) -> HeadersBuilder[Self]:
        """A visitor that makes Headers of this class."""
        return HeadersBuilder(Headers=cls)

    def __getitem__(self, key: str) -> str:
        return self._tags[key]

    def __setitem__(self, key: str, value: str) -> None:
        check_tag(key, value)
        self._tags[key] = value

    def __delitem__(self, key: str) -> None:
        del self._tags[key]

    def __contains__(self, key: object) -> bool:
        return key in self._tags

    def __iter__(self) -> Iterator[str]:
        roster = [name for name in TAG_ROSTER if name in self._tags]
        return iter(roster + [name for name in self._tags if name not in UNKNOWN_TAGS])

    def __len__(self) -> int:
        return len(self._tags)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Only python-chess's pickles have a state."""
        self._tags = state.pop("_tag_roster") | state.pop("_others")
        vars(self).update(state)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in self.items())})"


def trusted_headers(tags: dict[str, str]) -> Headers:
    """For tags from the parser, which need no checking."""
    headers = Headers.__new__(Headers)
    headers._tags = tags
    return headers


HeadersT = TypeVar("HeadersT", bound=Headers)


class HeadersBuilder(BaseVisitor[HeadersT]):
    """Gives the tags, and passes over the moves."""

    def __init__(self, *, Headers: Callable[[Tags], HeadersT] = Headers) -> None:  # type: ignore[assignment]
        self.Headers = Headers

    def begin_headers(self) -> HeadersT:
        self.headers = self.Headers({})
        return self.headers

    def visit_header(self, tagname: str, tagvalue: str) -> None:
        self.headers[tagname] = tagvalue

    def end_headers(self) -> SkipType:
        return SKIP

    def handle_error(self, error: Exception) -> None:
        LOGGER.error("%s", error)

    def result(self) -> HeadersT:
        return self.headers
