"""Names of openings, from a list that the user brings."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Self, TypeAlias

from chesscore import Board
from chesscore._io.files import StrPath, as_paths
from chesscore._io.lines import at_line, decoded, numbered_lines
from chesscore._values.errors import type_name
from chesscore.pgn._opening_index import OpeningIndex
from chesscore.pgn._reader.parser import locate
from chesscore.pgn._reader.splitting import next_game
from chesscore.pgn._reading import build_game
from chesscore.pgn._sources import read_blocks
from chesscore.pgn._tree import Game, GameNode

LONGEST_LINE = 100  # plies; it tells a file of whole games from a list
_CODE = re.compile(r"[A-E][0-9]{2}\S*")  # some lists divide the codes further, as in B20a
_HEADINGS = (("eco",), ("name", "opening"), ("pgn", "moves", "uci"))
_VARIATIONS = ["variation", "subvariation"]


class Opening(NamedTuple):
    """An opening's ECO code, such as ``C60``, and its name."""

    eco: str
    name: str


_Entry: TypeAlias = tuple[Board, Opening]


def _entry(code: str, name: str, line: Game) -> _Entry:
    board, code = line.end().board(), code.capitalize()
    if not _CODE.fullmatch(code):
        raise ValueError(f"expected an ECO code from A00 to E99, not {code[:40]!r}")
    if not name:
        raise ValueError("the opening has no name")
    if board.uci_variant != "chess":
        raise ValueError("only openings of standard chess can be named")
    if len(board.move_stack) > LONGEST_LINE:
        raise ValueError(f"this is a game, not an opening: it has over {LONGEST_LINE} plies")
    return board, Opening(code, name)


def _full_name(opening: str, *variations: str) -> str:
    details = ", ".join(filter(None, variations))
    return f"{opening}: {details}" if opening and details else opening


def _code_and_name(line: Game) -> tuple[str, str]:
    tags = {tag.lower(): text.strip() for tag, text in line.headers.items() if text != "?"}
    names = ["eco", "opening", *_VARIATIONS]
    # These layouts are for programs that list games by their players.
    if "opening" not in tags and _CODE.fullmatch(tags.get("site", "")):
        names = ["site", "white", "black"]
    elif "opening" not in tags and tags.get("result", "*") == "*":  # with a result, it is a game
        names = ["eco", "white", "black"]
    code, *parts = (tags.get(name, "") for name in names)
    if not code or not parts[0]:
        raise ValueError("an opening needs an ECO tag and an Opening tag")
    return code, _full_name(*parts)


def _read_pgn(path: StrPath, encoding: str | None) -> Iterator[_Entry]:
    for block in read_blocks(path, encoding):
        for index in range(len(block)):
            line = build_game(block, index, quiet=True)
            if line.errors:
                raise line.errors[0]
            try:
                yield _entry(*_code_and_name(line), line)
            except ValueError as error:
                raise ValueError(f"{locate(block, index)}: {error}") from None


def _cells(row: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([row], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise ValueError(f"a cell's quotes are wrong: {error}") from None
    return [cell.strip() for cell in cells]


def _places(cells: list[str]) -> list[int] | None:
    """The places of the code, name, moves and any variations, if these cells are the headings."""
    headings = [cell.lower() for cell in cells]
    found = [[headings.index(one) for one in names if one in headings] for names in _HEADINGS]
    variations = [headings.index(one) for one in _VARIATIONS if one in headings]
    return [places[0] for places in found] + variations if all(found) else None


def _line_of(moves: str) -> Game:
    text = io.StringIO(moves)
    if (block := next_game(text)) is None or next_game(text) is not None:
        raise ValueError(f"expected one line of moves, such as 1. e4 e5, not {moves[:40]!r}")
    line = build_game(block, 0, quiet=True)
    if line.errors:
        raise ValueError(str(line.errors[0]).removeprefix("line 1 of the game: "))
    if line.is_end():
        raise ValueError("the opening has no moves")
    return line


def _read_table(path: StrPath, encoding: str | None) -> Iterator[_Entry]:
    separator, width, places = "", 0, list[int]()
    for number, row in numbered_lines(path, encoding):
        decoded(row, f"{path}, line {number}", encoding)
        if not row.strip(',;|"\t '):
            continue
        with at_line(path, number):
            separator = separator or max("\t,;|", key=row.count)
            cells = _cells(row, separator)
            if headings := _places(cells):  # files that were joined have them more than once
                width, places = len(cells), headings
            elif not places:
                raise ValueError(
                    f"expected the headings eco, name and pgn, not {row[:40]!r}; "
                    "a list in PGN needs a name that ends in .pgn"
                )
            elif len(cells) <= max(places[:3]) or any(cells[width:]):
                raise ValueError(f"it has {len(cells)} cells, under {width} headings")
            else:
                code, name, moves, *variations = (cells[n] for n in places if n < len(cells))
                yield _entry(code, _full_name(name, *variations), _line_of(moves))


def _files(path: StrPath) -> list[StrPath]:
    if not os.path.isdir(path):
        return [path]
    if files := sorted(Path(path).glob("[!.]*.tsv")):
        return [*files]
    raise ValueError(f"the folder {path} has no .tsv file")


def _read(path: StrPath, encoding: str | None) -> list[_Entry]:
    is_pgn = ".pgn" in map(str.lower, Path(path).suffixes[-2:])
    if entries := list((_read_pgn if is_pgn else _read_table)(path, encoding)):
        return entries
    raise ValueError(f"{path} has no opening")


class Openings:
    """Names for positions. Make one with `load`; iterating gives each :class:`Opening`."""

    def __init__(self, entries: Iterable[tuple[Board, Opening]]) -> None:
        if isinstance(entries, str | os.PathLike):
            raise TypeError("read a list of openings with Openings.load")
        self._by_key: dict[int, Opening] = {}
        self._fewest_men = 64
        for board, opening in entries:
            self._by_key.setdefault(board.key, opening)
            self._fewest_men = min(self._fewest_men, board.occupied.bit_count())

    @classmethod
    def load(cls, path: StrPath | Iterable[StrPath], *, encoding: str | None = None) -> Self:
        """Reads Lichess's TSV list or an ``eco.pgn``: a file, several, or a folder of TSV files.

        Where two lines reach one position, the first names it. Raises ValueError, naming the file
        and the line, for anything that is not an opening.
        """
        if hasattr(path, "columns"):
            raise TypeError("expected the path of a list of openings; save the table as CSV first")
        files = [file for one in as_paths(path) for file in _files(one)]
        return cls(entry for file in files for entry in _read(file, encoding))

    def __len__(self) -> int:
        return len(self._by_key)

    def __iter__(self) -> Iterator[Opening]:
        return iter(self._by_key.values())

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self)}>"

    def at(self, board: Board) -> Opening | None:
        """The name of this very position, however it was reached, or None."""
        if not isinstance(board, Board):
            raise TypeError(f"expected a chesscore.Board, not {type_name(board)}")
        return self._by_key.get(board.key) if board.uci_variant == "chess" else None

    def name(self, board_or_game: Board | GameNode) -> Opening | None:
        """The last named position of a board's moves, a game's main line, or the line to a node.

        It is None if there is none, and for a variant other than Chess960.
        """
        if isinstance(board_or_game, GameNode):
            is_whole = board_or_game.parent is None
            board = (board_or_game.end() if is_whole else board_or_game).board()
        elif isinstance(board_or_game, Board):
            board = board_or_game.copy()
        else:
            raise TypeError(f"expected a Board or a game, not {type_name(board_or_game)}")
        for _ in range(len(board.move_stack)):
            if opening := self.at(board):
                return opening
            board.pop()
        return self.at(board)


OpeningList: TypeAlias = Openings | StrPath | Iterable[StrPath]


def as_openings(given: OpeningList | None) -> Openings | None:
    return given if given is None or isinstance(given, Openings) else Openings.load(given)


def index_of(openings: Openings | None) -> OpeningIndex | None:
    return None if openings is None else OpeningIndex(openings._by_key, openings._fewest_men)


def contents_of(openings: Openings) -> bytes:
    """The same for lists that name every position alike, whatever their files."""
    return ascii(sorted((key, *one) for key, one in openings._by_key.items())).encode()
