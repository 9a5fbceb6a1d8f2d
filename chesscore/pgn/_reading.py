"""Reading games."""

import re
from collections.abc import Callable, Iterator
from typing import Any, TextIO, overload

from chesscore import Board
from chesscore.pgn._filters import Filter, Selection
from chesscore.pgn._headers import Headers, trusted_headers
from chesscore.pgn._inputs import GameSource, open_inputs
from chesscore.pgn._piece_letters import translator
from chesscore.pgn._reader.mainlines import Mainlines
from chesscore.pgn._reader.parser import Movetext, locate, read_tags
from chesscore.pgn._reader.splitting import Block, next_game
from chesscore.pgn._reader.tag_values import USUAL_NAMES
from chesscore.pgn._sources import Format, Source, numbered, read_blocks, work_through
from chesscore.pgn._tree import ChildNode, Game, GameBuilder
from chesscore.pgn._visitor import LOGGER, SKIP, BaseVisitor, ResultT

LONGEST_ERROR = 2000  # a message can quote a tag, which may be megabytes long


class _QuietBuilder(GameBuilder[Game]):
    def handle_error(self, error: Exception) -> None:
        self.game.errors.append(error)


def _read_moves(
    block: Block,
    index: int,
    headers: Headers,
    visitor: BaseVisitor[Any],
    direct: bool,
    semicolons: bool = False,
) -> None:
    try:
        board = headers.board()
    except ValueError as error:
        visitor.handle_error(ValueError(f"{locate(block, index)}: {error}"))
        return
    visitor.visit_board(board)
    direct = direct and type(board) is Board
    Movetext(block, index, visitor, board, ChildNode if direct else None).walk(semicolons)


def build_game(block: Block, index: int, quiet: bool = False, semicolons: bool = False) -> Game:
    """What a plain GameBuilder would give, without a Python call for each tag and move.

    With `semicolons`, the text after one is kept as a comment, for a game that is written again.
    """
    builder = _QuietBuilder() if quiet else GameBuilder()
    builder.begin_game()
    broken: list[Exception] = []
    read_tags(block, index, broken.append, None, builder.game.headers._tags)
    for error in broken:
        builder.handle_error(error)
    _read_moves(block, index, builder.game.headers, builder, direct=True, semicolons=semicolons)
    return builder.game


def errors_of(block: Block, index: int) -> list[str]:
    """Why a game has no main line for arrays. Text that is not UTF-8 is no obstacle."""
    game = build_game(block.forgiving(), index, quiet=True)
    errors = list(map(str, game.errors))
    if not errors and game.headers.variant() is not Board:
        variant = game.headers["Variant"]
        errors = [f"{locate(block, index)}: only standard chess is read here, not {variant}"]
    return [error[:LONGEST_ERROR] for error in errors]


def _row_as_pgn(block: Block, index: int) -> str:
    """A column such as fen is left out, since it would be read as the tag that it is not."""
    game = build_game(block, index, quiet=True)
    tags = {
        re.sub(r"\W", "_", name, flags=re.ASCII).lstrip("_"): " ".join(value.splitlines())
        for name, value in game.headers.items()
    }
    game.headers = Headers(
        {n: v for n, v in tags.items() if n and USUAL_NAMES.get(n.lower(), n) == n}
    )
    game.headers["Date"] = game.headers["Date"].replace("-", ".")
    if "FEN" in tags:
        game.headers["SetUp"] = "1"
    return f"{game}\n\n"


def standing_alone(block: Block, index: int) -> str:
    """A game's text, with a result if it had none, so that it cannot run into the next."""
    if block.holds_rows:
        return _row_as_pgn(block, index)
    text = block.text(index).strip()
    return f"{text}\n\n" if block.has_result(index) else f"{text}\n*\n\n"


def _visit(block: Block, index: int, visitor: BaseVisitor[ResultT]) -> ResultT:
    if visitor.begin_game() is not SKIP:
        broken: list[Exception] = []
        tags = read_tags(block, index, broken.append)
        kept = visitor.begin_headers()
        for name, value in tags.items():
            visitor.visit_header(name, value)
        for error in broken:
            visitor.handle_error(error)
        if visitor.end_headers() is not SKIP:
            # A visitor may have changed the tags that it keeps, to change how the moves are read.
            headers = kept if isinstance(kept, Headers) else trusted_headers(tags)
            _read_moves(block, index, headers, visitor, direct=False)
    visitor.end_game()
    return visitor.result()


@overload
def read_game(handle: TextIO, *, pieces: str | None = None) -> Game | None: ...
@overload
def read_game(
    handle: TextIO, *, Visitor: Callable[[], BaseVisitor[ResultT]], pieces: str | None = None
) -> ResultT | None: ...
def read_game(
    handle: TextIO,
    *,
    Visitor: Callable[[], BaseVisitor[Any]] = GameBuilder,
    pieces: str | None = None,
) -> Any:
    """The next game of a file opened in text mode, or None at its end.

    After a bad move the rest of that line is left out, and the game's `errors` says why. With
    `Visitor`, one is made for the game and its result is returned instead. `pieces` is as in
    `read_games`.
    """
    translate, block = None if pieces is None else translator(pieces), next_game(handle)
    if block is None:
        return None
    if translate:
        block.respell(translate)
    return build_game(block, 0) if Visitor is GameBuilder else _visit(block, 0, Visitor())


def read_headers(handle: TextIO) -> Headers | None:
    """The next game's tags, or None at the end of the file. Its moves are passed over.

    A tag that cannot be read is logged.
    """
    block = next_game(handle)
    return None if block is None else trusted_headers(read_tags(block, 0, LOGGER.error))


def skip_game(handle: TextIO) -> bool:
    """Passes over the next game, and returns whether there was one."""
    return next_game(handle) is not None


def _chosen_games(
    blocks: Iterator[Block], selection: Selection, threads: int
) -> Iterator[tuple[Block, int]]:
    for block, chosen in work_through(lambda *both: both, blocks, selection, threads):
        yield from ((block, index) for index in chosen)


def read_games(
    path_or_stream: Source,
    encoding: str | None = None,
    where: Filter = None,
    *,
    unique: bool = False,
    threads: int = 1,
    pieces: str | None = None,
) -> Iterator[Game]:
    """Every game of a file, in constant memory. A path may be compressed (gz, bz2, xz or zst).

    The text is UTF-8 unless `encoding` says otherwise. `where` selects games. It is a filter as
    text, such as ``"player~Carlsen and material=KRPvKR"``, or a list of them, which runs natively
    on all `threads`; or a function of the Headers; or a dict that gives each tag a value or a list
    of values. `unique` leaves out a game that has come before. `pieces` gives the letters for
    king, queen, rook, bishop and knight if they are not English, such as ``"KDTLS"``.

    Raises UnicodeError, naming the line, for text that is not in the encoding.
    """
    blocks = read_blocks(path_or_stream, encoding, pieces=pieces)
    for block, index in _chosen_games(blocks, Selection(where, unique), threads):
        yield build_game(block, index)


def iter_headers(
    path_or_stream: Source,
    encoding: str | None = None,
    where: Filter = None,
    *,
    unique: bool = False,
    threads: int = 1,
    pieces: str | None = None,
) -> Iterator[Headers]:
    """Like `read_games`, for the tags alone. A tag that cannot be read is logged."""
    blocks = read_blocks(path_or_stream, encoding, pieces=pieces)
    for block, index in _chosen_games(blocks, Selection(where, unique), threads):
        yield trusted_headers(read_tags(block, index, LOGGER.error))


def read_mainlines(
    source: GameSource,
    encoding: str | None,
    where: Filter,
    threads: int,
    pieces: str | None = None,
    *,
    movetext: str | None = None,
    fen: str | None = None,
    strict: bool = False,
) -> Iterator[Mainlines]:
    format, selection = Format(encoding, pieces, movetext, fen, strict), Selection(where)
    inputs = open_inputs(source, format, selection, ["WhiteElo", "BlackElo"])
    return work_through(Mainlines, numbered(one.blocks() for one in inputs), selection, threads)


def reasons(mainlines: Mainlines) -> list[str]:
    return [errors_of(mainlines.block, index)[0] for index in mainlines.bad_games]
