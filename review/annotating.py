"""Reviewing a game, or each game of a file, and writing the review into it."""

import codecs
import contextlib
import os
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

from chesscore import pgn
from chesscore._io.files import StrPath
from chesscore._io.writing import creating_text, is_device, refuse_existing, refuse_overlap
from chesscore._machine.threads import check_thread_count
from chesscore.pgn._door import Block, build_game, locate, read_named_file, standing_alone
from chesscore.search._door import Limits, Searcher
from chesscore.search._review.journaling import journaling
from chesscore.search._review.judging import Analyst, Review
from chesscore.search._review.marking import OUR_NAME, read_review, write_review
from chesscore.search._review.reviewing import OwnAnalyst, review

NO_EVALUATIONS = "no move has an [%eval] both before and after it, to be judged by"


class Annotated(NamedTuple):
    """A game of a file, with its `review`; or with the `error` that left it unchanged."""

    game: pgn.Game
    review: Review | None
    error: str | None


@contextlib.contextmanager
def _analysts(engine: str | Searcher | None, threads: int) -> Iterator[tuple[list[Analyst], str]]:
    if engine is None:
        yield [OwnAnalyst() for _ in range(check_thread_count(threads))], OUR_NAME
    elif isinstance(engine, Searcher):
        if threads != 1:
            raise ValueError("a Searcher has its own threads; leave out threads")
        yield [engine], OUR_NAME
    else:
        # It loads asyncio, which is slow.
        from chesscore.search._review.analysts import other_engine

        with other_engine(engine, threads, needs_scores=True) as other:
            yield [other], other.name


def _refuse_search_options(threads: int, **options: object) -> None:
    given = [name for name, value in options.items() if value is not None]
    if given or threads != 1:
        name = [*given, "threads"][0]
        raise ValueError(f"there is no search when evaluations are reused, so leave out {name}")


def _own_evaluations(game: pgn.Game) -> Review:
    found = read_review(game)
    if not any(move.before and move.score for move in found.moves):
        raise ValueError(NO_EVALUATIONS)
    return found


def annotate(
    game: pgn.Game,
    *,
    time: float | None = None,
    nodes: int | None = None,
    threads: int = 1,
    engine: str | Searcher | None = None,
    reuse_evals: bool = False,
    progress: Callable[[int, int], object] | None = None,
) -> Review:
    """Adds evaluations, marks, better lines and accuracy tags to a game, and returns its review.

    It replaces its own earlier marks, and any ``[%eval]``. All else is kept. `time` and `nodes` are
    for each position; with neither, the game takes a few seconds. `engine` is a Searcher, a bot, or
    a command with its options, as in ``"stockfish,Hash=64"``. With `reuse_evals` there is no
    search, and moves are judged by the game's own evaluations. `progress` is told positions done,
    of how many. Raises ValueError, and changes nothing, if the game cannot be judged.
    """
    if reuse_evals:
        _refuse_search_options(threads, time=time, nodes=nodes, engine=engine)
        found, name = _own_evaluations(game), None
    else:
        with _analysts(engine, threads) as (analysts, name):
            found = review(game.end().board(), analysts, time, nodes, progress)
    write_review(game, found, name)
    return found


def _annotated(
    block: Block, index: int, find: Callable[[pgn.Game], Review], annotator: str | None
) -> Annotated:
    game = build_game(block, index, quiet=True, semicolons=True)
    if game.errors:
        return Annotated(game, None, str(game.errors[0]))
    try:
        found = find(game)
    except ValueError as error:
        return Annotated(game, None, f"{locate(block, index)}: {error}")
    write_review(game, found, annotator)
    return Annotated(game, found, None)


def _paragraph(text: bytearray) -> bytes:
    words = bytes(text).replace(codecs.BOM_UTF8, b"").strip(b" \t\n\0\x1a")
    return words and words + b"\n\n"


def annotate_file(
    source: StrPath,
    output: StrPath | IO[bytes],
    *,
    time: float | None = None,
    nodes: int | None = None,
    threads: int = 1,
    engine: str | Searcher | None = None,
    reuse_evals: bool = False,
    encoding: str | None = None,
    pieces: str | None = None,
    overwrite: bool = False,
    journal: StrPath | None = None,
    progress: Callable[[int, int], object] | None = None,
    callback: Callable[[Annotated], object] | None = None,
) -> list[str]:
    """Writes every game, as :func:`annotate` leaves it, and gives each to `callback`.

    Text between games is copied unchanged. So is a game that cannot be read or judged, and the
    reasons are returned. `output` is a binary stream, or a file that appears only when it is whole.
    After Ctrl-C or a failure, the same call resumes from `journal`, which is by default the file's
    name with ``.journal`` added.
    """
    Limits(time=time, nodes=nodes)
    if reuse_evals:
        _refuse_search_options(threads, time=time, nodes=nodes, engine=engine, journal=journal)
    is_object = engine is not None and not isinstance(engine, str)
    if is_object and journal is not None:
        raise ValueError("a journal cannot tell one object from another; give the engine as text")
    is_temporary = False
    if isinstance(output, str | os.PathLike):
        refuse_overlap([output], [source])
        refuse_existing(output, overwrite)
        if journal is None and not (reuse_evals or is_object or is_device(output)):
            journal, is_temporary = f"{os.fspath(output)}.journal", True
    refuse_overlap([output, journal], [source])

    def search_game(game: pgn.Game) -> Review:
        if not (found := searched.get(end := game.end().board())):
            searched.add(end, found := review(end, analysts, time, nodes, progress))
        return found

    errors, between = list[str](), bytearray()
    with contextlib.ExitStack() as stack:
        find, name = _own_evaluations, None
        if not reuse_evals:
            find, (analysts, name) = search_game, stack.enter_context(_analysts(engine, threads))
            command = engine if isinstance(engine, str) else None
            searched = stack.enter_context(
                journaling(journal, time, nodes, command, is_temporary, overwrite)
            )
        if isinstance(output, str | os.PathLike):
            output = stack.enter_context(creating_text(output, overwrite))
        for block in read_named_file(os.fspath(source), encoding, lambda _: None, pieces):
            *before_each, after_last = block.between_games()
            for index, before in enumerate(before_each):
                result = _annotated(block, index, find, name)
                original = block.as_written or block
                text = standing_alone(original, index) if result.error else f"{result.game}\n\n"
                output.write(_paragraph(between + before) + text.encode())
                between.clear()
                errors += filter(None, [result.error])
                if callback:
                    callback(result)
            between += after_last
        output.write(_paragraph(between))
    return errors
