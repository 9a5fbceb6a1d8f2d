"""Tuning an engine's options by simultaneous perturbation (Spall's SPSA)."""

import dataclasses
import functools
import math
import operator
import random
import threading
from collections.abc import Callable, Iterable
from typing import Any

from chesscore import Board
from chesscore._io.files import StrPath
from chesscore._io.plots import plotting
from chesscore._io.writing import refuse_overlap
from chesscore._jobs.journal import Journal
from chesscore._jobs.resources import Resources
from chesscore._jobs.running import running
from chesscore.search.matches._conditions import Adjudication, Control, checked
from chesscore.search.matches._contestants import describe
from chesscore.search.matches._game import Seat, play_game
from chesscore.search.matches._inputs import files_of, fingerprint_of, to_be_kept
from chesscore.search.matches._knobs import Knob, Range, ranges_of
from chesscore.search.matches._log import Played, output_log, output_of
from chesscore.search.matches._match import DEFAULT_CONTROL, DEFAULT_TIMEOUT
from chesscore.search.matches._openings import Openings
from chesscore.search.matches._programs import Program
from chesscore.search.matches._sides import Entrant, Side, as_side
from chesscore.syzygy import Tablebase

GAMES = 10_000
RATE = 0.01
# Spall's exponents for how the rate and the steps shrink, and his share of the run to settle in.
_RATE_FALL, _STEP_FALL, _SETTLING = 0.602, 0.101, 0.1
_MOST_POINTS = 500  # kept of the history


@dataclasses.dataclass
class Spsa:
    """A tuning run. `values` are the options as they stand after `games` of the `total`.

    `history` has the games played and the values then, from the start. `forfeits` counts the
    games that were lost to a crash, a hang, the clock or an illegal move.
    """

    values: dict[str, float]
    total: int
    history: list[tuple[int, dict[str, float]]]
    _ranges: list[Range] = dataclasses.field(repr=False)
    games: int = 0
    forfeits: int = 0

    @property
    def options(self) -> dict[str, float]:
        """The values as the engine takes them: a spin's is rounded."""
        return {
            one.name: round(self.values[one.name]) if one.is_whole else self.values[one.name]
            for one in self._ranges
        }

    def plot(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Draws the history, as SVG, PNG or PDF by the suffix. Needs the ``tune`` extra."""
        games, values = zip(*self.history, (self.games, self.values), strict=True)
        with plotting(path, overwrite, (8, max(4, len(self.values) / 5))) as figure:
            axes = figure.subplots()
            for one in self._ranges:
                moved = [(then[one.name] - one.start) / one.step for then in values]
                axes.plot(games, moved, label=one.name.replace("$", r"\$"))
            axes.set(xlabel="games", ylabel="steps from the start")
            axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize="x-small")


@dataclasses.dataclass(frozen=True)
class _Schedule:
    """What a pair of games tries depends only on its number, so a journal needs only results."""

    ranges: list[Range]
    pairs: int
    rate: float
    seed: int

    def _signs(self, number: int) -> list[int]:
        return random.Random(f"{self.seed} {number}").choices((-1, 1), k=len(self.ranges))

    def _spread(self, number: int) -> float:
        """In steps. It falls to 1."""
        return math.pow(self.pairs / (number + 1), _STEP_FALL)

    def trial(self, number: int, values: dict[str, float]) -> list[dict[str, Any]]:
        """The two sides' options."""
        sides: list[dict[str, Any]] = [{}, {}]
        dither = random.Random(f"{self.seed} {number} rounding")
        for one, sign in zip(self.ranges, self._signs(number), strict=True):
            # Rounding at random lets a fraction of a whole number count.
            nudge, fraction = sign * one.step * self._spread(number), dither.random()
            for options, value in zip(sides, (nudge, -nudge), strict=True):
                value = one.clip(values[one.name] + value)
                options[one.name] = math.floor(value + fraction) if one.is_whole else repr(value)
        return sides

    def learn(self, number: int, lead: float, values: dict[str, float]) -> None:
        """`lead` is the first side's wins less its losses."""
        settling = _SETTLING * self.pairs
        rate = self.rate * math.pow((settling + self.pairs) / (settling + number + 1), _RATE_FALL)
        for one, sign in zip(self.ranges, self._signs(number), strict=True):
            change = rate * lead * sign * one.step / self._spread(number)
            values[one.name] = one.clip(values[one.name] + change)


def _play_pair(
    side: Side,
    adjudication: Adjudication | None,
    timeout: float,
    kept: dict[str, str | None],
    is_logged: bool,
    task: tuple[int, Board, list[dict[str, Any]]],
    resources: Resources,
) -> Played:
    number, opening, trial = task
    programs = resources.shared(
        threading.get_ident(),
        lambda: [Program(side, resources, timeout, {}, kept, is_logged) for _ in trial],
    )
    for program, options in zip(programs, trial, strict=True):
        program.change_options(options)
    games, output = [], ""
    for leg, order in enumerate([programs, programs[::-1]], 1):
        assert side.name and side.control
        white, black = (Seat(side.name, program, side.control) for program in order)
        games.append(play_game(opening, white, black, adjudication, Tablebase(), number, "-"))
        output += output_of(games[-1], f"{number + 1}.{leg}", white, black) if is_logged else ""
    return Played(games, output)


def _outcome(pair: Played) -> tuple[float, int]:
    """The first side's wins less its losses, and the number of forfeits."""
    first, second = pair.games
    return 2 * (first.white_points - second.white_points), first.is_forfeit + second.is_forfeit


def spsa(
    engine: Entrant,
    knobs: Iterable[Knob | str],
    games: int = GAMES,
    *,
    control: Control = DEFAULT_CONTROL,
    rate: float = RATE,
    openings: StrPath | Iterable[Board] | None = None,
    encoding: str | None = None,
    pieces: str | None = None,
    chess960: bool = False,
    adjudication: Adjudication | None = None,
    seed: int = 0,
    timeout: float = DEFAULT_TIMEOUT,
    concurrency: int = 1,
    log: StrPath | None = None,
    overwrite: bool = False,
    journal: StrPath | None = None,
    scheduler: str | None = None,
    progress: Callable[[Spsa], object] | None = None,
) -> Spsa:
    """Tunes options of an engine or a Python player, by playing it against itself.

    In each pair of games, every option is a step higher for one side and lower for the other, at
    random. All then move towards the winner's, by `rate` of a step for each game of its lead, and
    by more early in the run. The other arguments are those of :func:`play`. With `journal`, the
    same call resumes.

    Raises ValueError for an engine that cannot be started, or an option that cannot be tuned, such
    as one that has no range.
    """
    if operator.index(games) < 1 or not 0 < timeout < 1e9 or not 0 < rate <= 1:
        raise ValueError("games and timeout must be above 0, and rate from 0 to 1")
    side = as_side(engine, journal is not None)
    side = dataclasses.replace(side, control=side.control or checked(control))
    refuse_overlap([log, journal], [openings, *files_of([side])])
    ranges = ranges_of(knobs, side, timeout)
    starts = Openings(openings, seed, chess960, encoding, pieces)
    schedule = _Schedule(ranges, -(-games // 2), rate, operator.index(seed))
    job = {
        "kind": "spsa",
        "engine": describe(side),
        "options": [vars(one) for one in ranges],
        "games": 2 * schedule.pairs,
        "rate": rate,
        "openings": starts.fingerprint,
        "adjudication": adjudication and vars(adjudication),
        "seed": seed,
    }
    values = {one.name: one.start for one in ranges}
    run = Spsa(values, 2 * schedule.pairs, [(0, dict(values))], ranges)

    def count(number: int, lead: float, forfeits: int) -> None:
        schedule.learn(number, lead, values)
        run.games, run.forfeits = run.games + 2, run.forfeits + forfeits
        if run.games - run.history[-1][0] >= run.total / _MOST_POINTS:
            run.history.append((run.games, dict(values)))

    with Journal(journal, job, fingerprint=fingerprint_of([side])) as finished:
        for number, result in finished.results.items():
            count(number, *result)
        # Tasks are drawn only a few ahead, so each starts from nearly the latest values.
        tasks = (
            (number, (number, starts[number], schedule.trial(number, values)))
            for number in finished.tasks_left(schedule.pairs, run)
        )
        kept = to_be_kept(side, bool(scheduler))
        work = functools.partial(_play_pair, side, adjudication, timeout, kept, log is not None)
        with (
            output_log(log, overwrite, bool(finished.results)) as write_output,
            running(work, tasks, concurrency, scheduler) as pairs,
        ):
            for number, pair in pairs:
                finished.add(number, _outcome(pair))
                count(number, *_outcome(pair))
                write_output(pair)
                if progress:
                    progress(run)
    return run
