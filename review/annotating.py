"""Writing a review into a game, and into each game of a file."""

import contextlib
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import chesscore
from chesscore import BLACK, WHITE, pgn
from chesscore._io.files import StrPath
from chesscore._io.writing import creating_text, refuse_overlap
from chesscore.pgn._door import Block, Source, build_game, locate, read_blocks, standing_alone
from chesscore.search._door import Limits, Searcher
from chesscore.search._review.judging import Analyst, Judgement, Review, review

_WORDS = {"?!": "Inaccuracy", "?": "Mistake", "??": "Blunder"}
_NAGS = {"?!": pgn.NAG_DUBIOUS_MOVE, "?": pgn.NAG_MISTAKE, "??": pgn.NAG_BLUNDER}
_ASSESSMENTS = range(pgn.NAG_GOOD_MOVE, pgn.NAG_DUBIOUS_MOVE + 1)
_VERDICT = re.compile(rf"({'|'.join(_WORDS.values())})\. \S+ was best\.")


class Annotated(NamedTuple):
    """A game of a file, with its `review`; or with the `error` that left it unchanged."""

    game: pgn.Game
    review: Review | None
    error: str | None


@contextlib.contextmanager
def _analyst(engine: str | Searcher | None, threads: int) -> Iterator[tuple[Analyst, str]]:
    if isinstance(engine, str):
        from chesscore.search._review.analysts import (
            other_engine,  # it loads asyncio, which is slow
        )

        with other_engine(engine, threads, needs_scores=True) as other:
            yield other, other.name
    elif engine is not None and threads != 1:
        raise ValueError("a Searcher has its own threads; leave out threads")
    else:
        yield engine or Searcher(32, threads), f"chesscore {chesscore.__version__}"


def _mark(node: pgn.ChildNode, judgement: Judgement) -> None:
    """A glyph or a variation of the user's own stands in place of ours."""
    if node.nags.isdisjoint(_ASSESSMENTS):
        node.nags.add(_NAGS[judgement.mark])
    if not judgement.best or any(map(_VERDICT.search, node.comments)):
        return
    best = node.parent.board().san(judgement.best[0])
    node.comments.append(f"{_WORDS[judgement.mark]}. {best} was best.")
    if not node.parent.has_variation(judgement.best[0]):
        node.parent.add_line(judgement.best)


def write_review(game: pgn.Game, found: Review, annotator: str) -> None:
    for node, judgement in zip(list(game.mainline()), found.moves, strict=True):
        if judgement.score.relative.mate() != 0:  # the board shows a mate
            node.set_eval(judgement.score)
        if judgement.mark:
            _mark(node, judgement)
    game.headers.setdefault("Annotator", annotator)
    for name, color in ("White", WHITE), ("Black", BLACK):
        if (accuracy := found.accuracy(color)) is not None:
            game.headers[f"{name}Accuracy"] = f"{accuracy:.1f}"


def annotate(
    game: pgn.Game,
    *,
    time: float | None = None,
    nodes: int | None = None,
    threads: int = 1,
    engine: str | Searcher | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Review:
    """Adds evaluations, marks, better lines and accuracy tags to a game, and returns its review.

    Comments and variations are kept, but an ``[%eval]`` is replaced. `time` and `nodes` are for
    each position; with neither, the game takes about four seconds. `engine` is a Searcher, or a
    UCI command with its options, as in ``"stockfish,Hash=64"``. `progress` is told positions done,
    of how many. Raises ValueError, and changes nothing, if the game cannot be searched.
    """
    with _analyst(engine, threads) as (analyst, name):
        found = review(game.end().board(), analyst, time, nodes, progress)
    write_review(game, found, name)
    return found


def _games(source: Source, encoding: str | None, pieces: str | None) -> Iterator[tuple[Block, int]]:
    blocks = read_blocks(source, encoding, pieces=pieces)
    return ((block, n) for block in blocks for n in range(len(block)))


def annotate_file(
    source: StrPath,
    output: StrPath,
    *,
    time: float | None = None,
    nodes: int | None = None,
    threads: int = 1,
    engine: str | Searcher | None = None,
    encoding: str | None = None,
    pieces: str | None = None,
    overwrite: bool = False,
    progress: Callable[[int, int], object] | None = None,
    callback: Callable[[Annotated], object] | None = None,
) -> list[str]:
    """Writes every game, as :func:`annotate` leaves it, and gives each to `callback`.

    A game that cannot be read or searched is copied unchanged; the reasons are returned. After
    Ctrl-C or a failure, `output` has the games that were done.
    """
    Limits(time=time, nodes=nodes)
    refuse_overlap([output], [source])
    errors, done, failure = list[str](), 0, None

    def annotated(block: Block, index: int) -> Annotated:
        game = build_game(block, index, quiet=True)
        if game.errors:
            return Annotated(game, None, str(game.errors[0]))
        try:
            found = review(game.end().board(), analyst, time, nodes, progress)
        except ValueError as error:
            return Annotated(game, None, f"{locate(block, index)}: {error}")
        write_review(game, found, name)
        return Annotated(game, found, None)

    with _analyst(engine, threads) as (analyst, name), creating_text(output, overwrite) as file:
        try:
            for block, index in _games(source, encoding, pieces):
                result = annotated(block, index)
                original = block.as_written or block
                text = standing_alone(original, index) if result.error else f"{result.game}\n\n"
                file.write(text.encode())
                errors, done = [*errors, result.error] if result.error else errors, done + 1
                if callback:
                    callback(result)
        except BaseException as error:
            if not done:
                raise
            failure = error
        if not done:
            raise ValueError(f"{source} holds no game")
    if failure:
        raise failure
    return errors
