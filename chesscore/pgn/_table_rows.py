"""A table's rows as games, and its other columns as their tags."""

import collections
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from chesscore._io.columns import arrow, as_text
from chesscore._io.table_sources import Part, TableSource
from chesscore._io.texts import Texts
from chesscore.pgn._piece_letters import translator
from chesscore.pgn._reader.splitting import Block, block_of_rows
from chesscore.pgn._sources import Format
from chesscore.pgn._tag_types import PERIOD_PARTS, scale_of

# What well-known tables call a tag, besides its own name in another spelling.
_OTHER_NAMES = {
    "White": ["whiteid", "whiteusername", "whiteplayer", "whitename"],
    "Black": ["blackid", "blackusername", "blackplayer", "blackname"],
    "WhiteElo": ["whiterating"],
    "BlackElo": ["blackrating"],
    "Result": ["winner"],
    "Date": ["utcdate", "year"],
    "ECO": ["openingeco"],
    "Opening": ["openingname"],
}
_WINNERS = {"white": "1-0", "black": "0-1", "draw": "1/2-1/2"}
_MOVES_NAMES = ["movetext", "moves", "pgn", "san", "uci", "movessan", "movesuci", "an"]
_STARTS_WITH_TAG = r'^\W*\[\w+ +"'
_NO_FEN = (
    "its cell in {} is empty; if only some games start from a set-up position, "
    "name that column FEN and leave out fen="
)


def _plainly(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _control_text(controls: Any) -> Any:
    """From the struct that our own tables have."""
    pa = arrow()
    base, increment, moves = (as_text(pa.compute.struct_field(controls, n)) for n in PERIOD_PARTS)
    join = pa.compute.binary_join_element_wise
    period = join(base, increment, "+")
    return pa.compute.coalesce(join(moves, period, "/"), period)


def _tag_text(tag: str, name: str, column: Any) -> Any:
    """The column as the tag's values would be written in PGN."""
    pa, kind = arrow(), column.type
    if pa.types.is_struct(kind) and {field.name for field in kind} == set(PERIOD_PARTS):
        return _control_text(column)
    if scale_of(tag) == "date" and (pa.types.is_date(kind) or pa.types.is_timestamp(kind)):
        return pa.compute.replace_substring(as_text(column.cast(pa.date32(), safe=False)), "-", ".")
    if scale_of(tag) == "time_of_day" and pa.types.is_timestamp(kind):
        column = column.cast(pa.time64("ns"))
    text = as_text(column)
    if tag == "Result" and _plainly(name) == "winner":
        places = pa.compute.index_in(pa.compute.ascii_lower(text), pa.array(_WINNERS))
        return pa.array(_WINNERS.values()).take(places)
    if tag == "FEN":
        text = pa.compute.ascii_trim_whitespace(text)
        return pa.compute.if_else(pa.compute.equal(text, ""), None, text)
    return text


class TableRows:
    """The Input for a table. Only the columns that have been asked for are read."""

    def __init__(self, table: TableSource, format: Format) -> None:
        self.table, self._format = table, format
        self.name, self.is_one_shot = table.name, table.is_one_shot
        self._movetext = self._moves_column()
        is_ours = (table.schema.metadata or {}).get(b"chesscore.table") == b"games"
        self._may_be_empty = is_ours and self._movetext == "moves"  # for a game with no moves
        self._tags: dict[str, str] = {}  # the column of each
        self._kept: dict[str, str] = {}
        self._fen = None if format.fen is None else table.column(format.fen)
        if self._fen == self._movetext:
            raise ValueError(f"movetext= and fen= both name the column {self._fen}")
        if not self._has_text("", self._movetext):
            raise TypeError(self._no_text(self._movetext))
        self.bring_tags(["Result", "Variant"])
        self.require_tags(["FEN"] if self.column_for("FEN") else [])

    def _moves_column(self) -> str:
        table, name = self.table, self._format.movetext
        if table.is_lone_column:
            return str(table.schema.names[0])
        if name is not None:
            return table.column(name)
        likely = [one for one in table.schema.names if _plainly(one) in _MOVES_NAMES]
        example = min(likely, key=lambda one: _MOVES_NAMES.index(_plainly(one)), default="COLUMN")
        raise ValueError(
            f"say which column of {table.name} holds the moves, with "
            f'movetext="{example}" or --movetext {example}; choose from {table.choices()}'
        )

    def _has_text(self, tag: str, name: str) -> bool:
        try:
            _tag_text(tag, name, arrow().nulls(1, self.table.schema.field(name).type))
        except TypeError:
            return False
        return True

    def _no_text(self, name: str) -> str:
        kind = self.table.schema.field(name).type
        return f"the column {name} of {self.name} cannot be read as text: it holds {kind}"

    def other_columns(self) -> list[str]:
        """Those with a name of their own, but for that of the moves."""
        counts = collections.Counter(self.table.schema.names)
        return [name for name, n in counts.items() if name and n == 1 and name != self._movetext]

    def column_for(self, tag: str) -> str | None:
        """A column named fen is often a game's last position, so it is not taken for the tag."""
        names = self.table.schema.names
        if tag == "FEN":
            return self._fen or ("FEN" if "FEN" in names else None)
        if found := self.table.find(tag):
            return found
        spellings = [_plainly(tag), *_OTHER_NAMES.get(tag, [])]
        return next((n for one in spellings for n in names if one and _plainly(n) == one), None)

    def type_of(self, tag: str) -> Any:
        """That of its column, or None."""
        name = self.column_for(tag)
        return name and self.table.schema.field(name).type

    def bring_tags(self, tags: Iterable[str] | None) -> None:
        """Those of the tags that the table has. None is for all its columns."""
        tags = [*_OTHER_NAMES, *self.other_columns()] if tags is None else list(tags)
        for tag in tags + ["UTCDate"] * ("Date" in tags):
            if (name := self.column_for(tag)) and self._has_text(tag, name):
                self._tags[tag] = name

    def _holds_whole_games(self) -> bool:
        """Then a tag needs no column. A look would use up a part of a one-shot stream."""
        part = None if self.is_one_shot else next(self.table.parts([self._movetext]), None)
        if part is None:
            return False
        compute, cells = arrow().compute, as_text(part.batch.column(0))
        return bool(compute.any(compute.match_substring_regex(cells, _STARTS_WITH_TAG)).as_py())

    def require_tags(self, tags: Iterable[str]) -> None:
        """Like `bring_tags`, but raises ValueError, with the choices, for one that is missing."""
        tags = sorted(tags)
        self.bring_tags(tags)
        missing = [tag for tag in tags if tag not in self._tags]
        for tag in missing:
            if name := self.column_for(tag):
                raise TypeError(self._no_text(name))
        if missing and not self._holds_whole_games():
            choices = self.table.choices()
            raise ValueError(
                f"{self.name} has no column {missing[0]!r:.100}; choose from {choices}"
            )

    def keep_columns(self, names: Iterable[str]) -> None:
        """Each Block will have them as they are, in `kept_columns`."""
        self._kept |= {name: self.column_for(name) or self.table.column(name) for name in names}

    def _block(self, part: Part, rows_before: int) -> Block:
        column, refusals = part.batch.column, dict(part.faults)
        tags = {tag: _tag_text(tag, name, column(name)) for tag, name in self._tags.items()}
        if self._fen and tags["FEN"].null_count:
            for row in arrow().compute.indices_nonzero(tags["FEN"].is_null()).to_pylist():
                refusals.setdefault(row, _NO_FEN.format(self._fen))
        cells, compute = as_text(column(self._movetext)), arrow().compute
        if self._may_be_empty:
            cells = compute.if_else(compute.equal(cells, ""), "*", cells)
        fields = {tag: Texts(values) for tag, values in tags.items()}
        block = block_of_rows(
            self.name, rows_before, Texts(cells), fields, refusals, self._format.strict
        )
        block.kept_columns = {name: column(own) for name, own in self._kept.items()}
        translate = translator(self._format.pieces)
        return block.respell(translate) if translate else block

    def columns_read(self) -> list[str]:
        return list(dict.fromkeys([self._movetext, *self._tags.values(), *self._kept.values()]))

    def blocks(self, tell: Callable[[int], object] | None = None) -> Iterator[Block]:
        rows = 0
        for part in self.table.parts(self.columns_read()):
            yield self._block(part, rows)
            rows += len(part.batch)
            if tell:
                tell(self.table.bytes_read)
