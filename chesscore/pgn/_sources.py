"""Opening PGN files and streams as Blocks of games."""

import codecs
import contextlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any, TypeAlias, TypeVar

from chesscore._io.files import check_is_text, decompressed, reading, wrong_encoding
from chesscore._io.lines import codec_name
from chesscore._machine.threads import spreading
from chesscore.pgn._filters import Selection
from chesscore.pgn._piece_letters import translator
from chesscore.pgn._reader.splitting import Block, Splitter

PIECE_SIZE = 1 << 20

Source: TypeAlias = str | os.PathLike[str] | IO[str] | IO[bytes]
T = TypeVar("T")


@dataclass(frozen=True)
class Format:
    """How games are written. `movetext` and `fen` name a table's columns."""

    encoding: str | None = None
    pieces: str | None = None
    movetext: str | None = None
    fen: str | None = None
    strict: bool = False

    def __post_init__(self) -> None:
        codec_name(self.encoding)
        translator(self.pieces)
        for option, name in ("movetext", self.movetext), ("fen", self.fen):
            if not isinstance(name, str | None):
                raise TypeError(f"{option} must be the name of a column, not {name!r:.100}")

    def settings(self) -> dict[str, object]:
        """For a job's journal. What is not used is left out, as it is from older journals."""
        used = {"--movetext": self.movetext, "--fen": self.fen, "choice of --strict": self.strict}
        return {
            "encoding": codec_name(self.encoding),
            "piece letters": self.pieces if translator(self.pieces) else None,
        } | {name: value for name, value in used.items() if value}


def _pieces(stream: IO[Any], name: str) -> Iterator[str | bytes]:
    """All that can be read comes before the error, if the file is cut or damaged."""
    read = getattr(stream, "read1", stream.read)
    while True:
        parts, size, failure = [], 0, None
        try:
            with reading(name):
                while size < PIECE_SIZE and (part := read(PIECE_SIZE)):
                    parts.append(part)
                    size += len(part)
        except OSError as error:
            failure = error
        if parts:
            yield parts[0][:0].join(parts)
        if failure:
            raise failure
        if size < PIECE_SIZE:
            return


def _as_utf8(pieces: Iterator[str | bytes], name: str, encoding: str | None) -> Iterator[bytes]:
    codec, line = codec_name(encoding), 1
    decoder = None if codec.startswith("utf-8") else codecs.getincrementaldecoder(codec)()
    try:
        for number, piece in enumerate(pieces):
            if isinstance(piece, bytes) and decoder:
                piece = decoder.decode(piece)
                line += piece.count("\n")
            elif isinstance(piece, bytes) and not number:
                check_is_text(piece, name)
            yield piece.encode(errors="surrogatepass") if isinstance(piece, str) else piece
        if decoder:
            yield decoder.decode(b"", final=True).encode()
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise wrong_encoding(f"{name}, line {line}", encoding or error.encoding) from None


def _split(source: Source, encoding: str | None, name: str) -> Iterator[Block]:
    is_path = isinstance(source, str | os.PathLike)
    name = name or str(source if is_path else getattr(source, "name", "the stream"))
    splitter = Splitter(name)
    with contextlib.ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            source = stack.enter_context(decompressed(source))
        try:
            yield from map(splitter.feed, _as_utf8(_pieces(source, name), name, encoding))
        except OSError:
            yield splitter.salvage()
            raise
        yield splitter.feed(b"", is_last=True)


def read_blocks(
    source: Source, encoding: str | None = None, name: str = "", pieces: str | None = None
) -> Iterator[Block]:
    """The games of a path or stream, about a megabyte at a time, with English piece letters."""
    blocks, translate = _split(source, encoding, name), translator(pieces)
    return (block.respell(translate) for block in blocks) if translate else blocks


def size_of(file: str) -> int:
    """0 if it is not known, as for ``-``, which is standard input."""
    return 0 if file == "-" else os.path.getsize(file)


def read_named_file(
    file: str, encoding: str | None, tell: Callable[[int], object], pieces: str | None = None
) -> Iterator[Block]:
    """For a file on a command line, which must hold a game. `tell` hears how far it is read."""
    games, shown, size = 0, "standard input" if file == "-" else file, size_of(file)
    with contextlib.ExitStack() as stack:
        raw = sys.stdin.buffer if file == "-" else stack.enter_context(open(file, "rb"))
        for block in read_blocks(stack.enter_context(decompressed(raw)), encoding, shown, pieces):
            yield block
            games += len(block)
            if size:
                tell(raw.tell())
    if not games:
        raise ValueError(f"{shown} holds no game")


def numbered(files: Iterable[Iterable[Block]]) -> Iterator[Block]:
    """Lets the numbers of games run on from each file to the next."""
    games = 0
    for blocks in files:
        earlier = games
        for block in blocks:
            block.games_in_other_files = earlier
            games += len(block)
            yield block


def work_through(
    work: Callable[[Block, Sequence[int]], T],
    blocks: Iterable[Block],
    selection: Selection,
    threads: int,
) -> Iterator[T]:
    """What `work` makes of each Block and the games in it that pass, in order."""
    with spreading(threads) as spread:
        yield from spread(work, selection.sift(blocks, spread))
    selection.finish()
