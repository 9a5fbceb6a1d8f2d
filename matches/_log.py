"""What the sides say while they play: tracebacks for the user, and all their output for a file."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from chesscore._io.files import NOTES, StrPath
from chesscore._io.writing import Output, refuse_existing
from chesscore.search.matches._game import Game, Seat

_MOST_TRACEBACKS = 10


class Played(NamedTuple):
    """A pair of games, as it comes back from a worker. `output` is empty unless there is a log."""

    games: list[Game]
    output: str


def output_of(game: Game, round_name: str, white: Seat, black: Seat) -> str:
    parts = []
    for color, seat in ("White", white), ("Black", black):
        if said := seat.contestant.take_output().rstrip():
            parts.append(f"=== Game {round_name}, {color}: {seat.name}\n{said}\n")
    return "".join([*parts, f"=== Game {round_name} ends {game.result}: {game.reason}\n\n"])


def _show_new_tracebacks(games: Iterable[Game], shown: set[tuple[str, ...]]) -> None:
    """One that passes through the same lines as an earlier one is the same fault."""
    for game in games:
        lines = tuple(line for line in game.traceback.splitlines() if line.startswith("  File "))
        if game.traceback and lines not in shown and len(shown) < _MOST_TRACEBACKS:
            shown.add(lines)
            story = f"{game.white} - {game.black}: {game.reason}"
            NOTES.warning("%s\n%s", story, game.traceback.rstrip())


@contextlib.contextmanager
def output_log(
    path: StrPath | None, overwrite: bool, is_resumed: bool
) -> Iterator[Callable[[Played], None]]:
    """A job that resumes adds to its log. An empty one is all that a job without games leaves."""
    shown: set[tuple[str, ...]] = set()
    if path is not None:
        is_empty = Path(path).is_file() and not Path(path).stat().st_size
        refuse_existing(path, overwrite or is_resumed or is_empty)
    with contextlib.ExitStack() as stack:
        file = None if path is None else stack.enter_context(Output(path, "wa"[is_resumed]))

        def log(played: Played) -> None:
            _show_new_tracebacks(played.games, shown)
            if file:
                file.write(played.output.encode(errors="replace"))

        yield log
