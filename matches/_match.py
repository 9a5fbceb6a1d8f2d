"""Matches and tournaments, as a job of game pairs."""

import collections
import dataclasses
import functools
import itertools
import operator
import os
import threading
from collections.abc import Callable, Iterable, Sequence, Sized
from typing import Any

from chesscore import Board
from chesscore._io.files import NOTES, StrPath
from chesscore._io.writing import refuse_overlap
from chesscore._jobs.journal import Journal
from chesscore._jobs.resources import Resources
from chesscore._jobs.running import running
from chesscore.search._players.rule_lists import RULE_LISTS
from chesscore.search.matches._conditions import Adjudication, Control, checked
from chesscore.search.matches._contestants import (
    BuiltIn,
    Contestant,
    describe,
    player_settings,
    warn_of_unused_limits,
)
from chesscore.search.matches._game import Game, Seat, play_game
from chesscore.search.matches._inputs import files_of, fingerprint_of, to_be_kept
from chesscore.search.matches._log import Played, output_log, output_of
from chesscore.search.matches._openings import Openings
from chesscore.search.matches._programs import Program
from chesscore.search.matches._ratings import Rating, fit_ratings
from chesscore.search.matches._record import Repeats, for_journal, game_log, without_times
from chesscore.search.matches._sides import Entrant, Side, as_side
from chesscore.search.matches._statistics import Score, Sprt
from chesscore.syzygy._door import as_tablebase

DEFAULT_CONTROL = Control(5, 0.05)
DEFAULT_TIMEOUT = 60.0
MAX_SIDES = 100


@dataclasses.dataclass
class Standings:
    """`scores` has each pairing's result for its first side, and `total` is the games planned.

    `verdict` is the sequential test's, once it has one. `repeats` counts the games that were left
    out because their pair had been played before, move for move.
    """

    scores: dict[tuple[str, str], Score]
    total: int
    games: list[Game] = dataclasses.field(default_factory=list, repr=False)
    verdict: str | None = None
    repeats: int = 0

    @property
    def score(self) -> Score:
        """The first side's against the second."""
        return next(iter(self.scores.values()))

    def points(self) -> dict[str, float]:
        """Each side's points, the leader's first."""
        points = collections.defaultdict[str, float](float)
        for (first, second), score in self.scores.items():
            points[first] += score.wins + score.draws / 2
            points[second] += score.losses + score.draws / 2
        return dict(sorted(points.items(), key=lambda item: -item[1]))

    def ratings(self, anchor: tuple[str, float] | None = None) -> dict[str, Rating]:
        """Each side's, the leader's first. They average 0, unless `anchor` gives a side's Elo."""
        return fit_ratings(self.scores, anchor)

    def _add(self, first: Game, second: Game) -> None:
        pairing = first.white, first.black
        points = first.white_points, 1 - second.white_points
        self.scores[pairing] = self.scores[pairing].with_pair(*points)
        self.games += first, second


@dataclasses.dataclass(frozen=True)
class _Rules:
    adjudication: Adjudication | None
    timeout: float
    seed: int
    syzygy: str | None
    own_limits: dict[str | None, dict[str, Any]]  # by side
    kept: dict[str | None, dict[str, str | None]]
    is_logged: bool


def _play_pair(rules: _Rules, task: tuple[int, Board, list[Side]], resources: Resources) -> Played:
    number, opening, sides = task
    seated: dict[str | None, Contestant] = resources.shared(threading.get_ident(), dict)

    def seat(side: Side) -> Seat:
        if side.name not in seated:
            own = rules.own_limits[side.name], rules.kept[side.name], rules.is_logged
            is_built_in = side.kind == "built-in"
            seated[side.name] = (
                BuiltIn(side, resources)
                if is_built_in
                else Program(side, resources, rules.timeout, *own)
            )
        assert side.name and side.control
        return Seat(side.name, seated[side.name], side.control)

    tablebase = resources.shared("tables", lambda: as_tablebase(rules.syzygy or ""))
    games, output = [], ""
    for leg, (white, black) in enumerate([sides, sides[::-1]], 1):
        seed, round_name = hash((rules.seed, number, leg)), f"{number + 1}.{leg}"
        seats = seat(white), seat(black)
        games.append(play_game(opening, *seats, rules.adjudication, tablebase, seed, round_name))
        output += output_of(games[-1], round_name, *seats) if rules.is_logged else ""
    return Played(games, output)


def named(given: Sequence[Entrant], is_journaled: bool = False) -> list[Side]:
    """Each with a name of its own."""
    if isinstance(given, str) or not isinstance(given, Sized) or not 2 <= len(given) <= MAX_SIDES:
        raise ValueError(f"a match needs from 2 to {MAX_SIDES} sides, in one list")
    sides: dict[str, Side] = {}
    for side in (as_side(one, is_journaled) for one in given):
        stem = str(side.name)
        names = itertools.chain([stem], (f"{stem} ({n})" for n in itertools.count(2)))
        name = next(name for name in names if name not in sides)
        sides[name] = dataclasses.replace(side, name=name)
    return list(sides.values())


def _completed(side: Side, control: Control) -> Side:
    if side.engine in RULE_LISTS:
        warn_of_unused_limits(side.name, side._own_limits(), "it does not search")
    options = player_settings(side) if side.kind == "built-in" else dict(side.options)
    return dataclasses.replace(side, options=options, control=side.control or checked(control))


def play(
    sides: Sequence[Entrant],
    games: int = 100,
    *,
    control: Control = DEFAULT_CONTROL,
    openings: StrPath | Iterable[Board] | None = None,
    encoding: str | None = None,
    pieces: str | None = None,
    chess960: bool = False,
    adjudication: Adjudication | None = None,
    syzygy: StrPath | None = None,
    gauntlet: bool = False,
    sprt: Sprt | None = None,
    seed: int = 0,
    timeout: float = DEFAULT_TIMEOUT,
    concurrency: int = 1,
    pgn: StrPath | None = None,
    log: StrPath | None = None,
    overwrite: bool = False,
    journal: StrPath | None = None,
    scheduler: str | None = None,
    progress: Callable[[Standings], object] | None = None,
) -> Standings:
    """Plays `games` between every two sides, or in a `gauntlet` between the first and each other.

    A side is a :class:`Side`, its text, or a Python player itself.

    Each opening is played twice, with colours swapped. `openings` is an EPD or PGN file, or boards;
    by default they are made up from `seed`. `sprt` ends a match of two sides once it has a verdict.
    `timeout` is the seconds for an engine to start, or to move when it has no clock. A crash, hang
    or illegal move loses that game. The tables in the folder `syzygy` end a game as soon as they
    know its result. With `journal`, the same call resumes or extends the match.
    The file `log` gets all that the sides print, and their dialogue with the match.

    Raises ValueError for a side that cannot be started, and FileExistsError for another's `pgn`
    or `log`.

    A journal of other sides, or of files that have changed, is a ValueError too. So is one of
    another build of chesscore that lacks games; the error's `finished` then has its standings.
    """
    given = named(sides, journal is not None)
    entrants = [_completed(side, control) for side in given]
    own_limits = {side.name: side._own_limits() for side in given}
    refuse_overlap([pgn, log, journal], [openings, *files_of(given)])
    if operator.index(games) < 1 or not 0 < timeout < 1e9:
        raise ValueError("games and timeout must be above 0")
    pairings = list(itertools.combinations(entrants, 2))[: len(sides) - 1 if gauntlet else None]
    if sprt and len(pairings) > 1:
        raise ValueError("a sequential test needs exactly two sides")
    starts = Openings(openings, seed, chess960, encoding, pieces)
    pair_count = -(-games // 2) * len(pairings)
    folders = None if syzygy is None else os.fspath(syzygy)
    table_count = len(as_tablebase(folders or "")._snapshot().files)
    job = {
        "kind": "match",
        **{f"side {number}": describe(side) for number, side in enumerate(entrants, 1)},
        "pairings": len(pairings),
        "openings": starts.fingerprint,
        "adjudication": adjudication and vars(adjudication),
        "tablebase files": table_count or None,
        "seed": operator.index(seed),
    }
    scores = {(str(first.name), str(second.name)): Score() for first, second in pairings}
    standings = Standings(scores, 2 * pair_count)
    repeats = Repeats()

    def has_run_out() -> bool:
        return starts.count is not None and repeats.in_a_row >= starts.count * len(pairings)

    def is_over() -> bool:
        standings.verdict = sprt.verdict(standings.score) if sprt else None
        if progress:
            progress(standings)
        return standings.verdict is not None or has_run_out()

    def count(games: list[Game]) -> list[Game]:
        """The games, or none if they are no new evidence."""
        if repeats.includes(games):
            standings.repeats += len(games)
            return []
        standings._add(*games)
        return games

    with Journal(journal, job, fingerprint=fingerprint_of(given, folders)) as finished:
        for pair in finished.results.values():
            count([Game(**fields) for fields in pair])
        kept = {side.name: to_be_kept(side, bool(scheduler)) for side in given}
        rules = _Rules(adjudication, timeout, seed, folders, own_limits, kept, log is not None)
        work = functools.partial(_play_pair, rules)

        def task(number: int) -> tuple[int, tuple[int, Board, list[Side]]]:
            opening, pairing = divmod(number, len(pairings))
            return number, (number, starts[opening], [*pairings[pairing]])

        def plays_alike() -> bool:
            last_of_each = {number % len(pairings): number for number in finished.results}
            with running(work, map(task, last_of_each.values()), concurrency, scheduler) as again:
                return all(
                    without_times(for_journal(pair.games))
                    == without_times(finished.results[number])
                    for number, pair in again
                )

        tasks = map(task, finished.tasks_left(pair_count, standings, plays_alike))
        with (
            game_log(pgn, standings.games, overwrite) as write_games,
            output_log(log, overwrite, bool(finished.results)) as write_output,
            running(work, () if is_over() else tasks, concurrency, scheduler) as pairs,
        ):
            for number, pair in pairs:
                finished.add(number, for_journal(pair.games))
                write_games(count(pair.games))
                write_output(pair)
                if is_over():
                    break
    if has_run_out():
        NOTES.warning(
            "the match stopped after %d games: its openings ran out, and the sides repeat their "
            "games; give it more openings",
            len(standings.games),
        )
    return standings
