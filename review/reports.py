"""Reviews as plain values for JSON: every move of a game, and one player over many games."""

import bisect
import heapq
import re
import statistics
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any, TypeAlias

from chesscore import COLOR_NAMES, Color, pgn
from chesscore._values.score import PovScore
from chesscore.search._review.accuracy import Accuracy, mean_accuracy
from chesscore.search._review.judging import MARKS, Review, gravity
from chesscore.search._review.phases import PHASES, with_phases

Json: TypeAlias = dict[str, Any]

WORST_MOVES = 5
_CLOCK_STEPS = 10, 30, 120, 600  # seconds
_TIMES_LEFT = "under 10 s", "10 s to 30 s", "30 s to 2 min", "2 min to 10 min", "10 min or more"
_GROUPS = {"color": ("white", "black"), "phase": PHASES, "time_left": _TIMES_LEFT[::-1]}


def _score(score: PovScore | None) -> Json | None:
    return {"cp": score.white().score(), "mate": score.white().mate()} if score else None


def side_summary(review: Review, color: Color) -> Json:
    marks = [move.mark for move in review.moves if move.color == color]
    return {"accuracy": review.accuracy(color), **{mark: marks.count(mark) for mark in MARKS}}


def every_move(game: pgn.Game, review: Review) -> list[Json]:
    """Scores are White's, and `fen` is the position before the move."""
    positions, accuracies = with_phases(game.end().board()), review.accuracies
    return [
        {
            "number": board.fullmove_number,
            "color": COLOR_NAMES[one.color],
            "san": board.san(one.move),
            "uci": one.move.uci(),
            "fen": board.fen(),
            "phase": phase,
            "clock": node.clock(),
            "before": _score(one.before),
            "after": _score(one.score),
            "loss": one.loss if one.move and one.before and one.score else None,
            "accuracy": accuracy and accuracy.percent,
            "mark": one.mark,
            "verdict": one.verdict,
            "best": board.variation_san(one.best) or None,
        }
        for (board, phase), node, one, accuracy in zip(
            positions, game.mainline(), review.moves, accuracies, strict=True
        )
    ]


def _words(name: str) -> set[str]:
    return set(re.findall(r"[\w-]+", unicodedata.normalize("NFC", name.casefold())))


def _unaccented_words(name: str) -> set[str]:
    letters = unicodedata.normalize("NFD", name)
    return _words("".join(one for one in letters if not unicodedata.combining(one)))


def might_be(player: str, name: str) -> bool:
    """Whether a name has all the player's words, in any order and case, and with any accents."""
    words = _unaccented_words(player)
    return player == name or (bool(words) and words <= _unaccented_words(name))


def names_of(player: str, names: Collection[str]) -> list[str]:
    """Those that have just the player's words, or else more. Other accents are a last resort."""
    alike = [name for name in names if might_be(player, name)]
    longer = [name for name in alike if _words(player) <= _words(name)] or alike
    return [name for name in longer if len(_words(name)) == len(_words(player))] or longer


class PlayerReport:
    """Takes games one by one, and keeps only sums and the worst moves."""

    def __init__(self, player: str) -> None:
        self.player = player
        # By name, and then by group: each game's accuracy, and how many moves have each mark.
        self._accuracies = defaultdict[tuple[str, str], list[float]](list)
        self._marks = defaultdict[tuple[str, str], Counter[str]](Counter)
        self._games = Counter[str]()
        self._worst = defaultdict[str, list[tuple[tuple[float, float], Json]]](list)

    def add(self, number: int, game: pgn.Game, review: Review) -> None:
        names = {"white": game.headers["White"], "black": game.headers["Black"]}
        played = {color: name for color, name in names.items() if might_be(self.player, name)}
        if not played:
            return
        self._games.update(set(played.values()))
        groups = defaultdict[tuple[str, str], list[Accuracy | None]](list)
        accuracies = review.accuracies
        for move, one, accuracy in zip(
            every_move(game, review), review.moves, accuracies, strict=True
        ):
            if not (name := played.get(move["color"])) or move["loss"] is None:
                continue
            clocks = [] if move["clock"] is None else [move["clock"]]
            times = [_TIMES_LEFT[bisect.bisect(_CLOCK_STEPS, clock)] for clock in clocks]
            for group in "all", move["color"], move["phase"], *times:
                groups[name, group].append(accuracy)
                self._marks[name, group][one.mark] += 1
            if one.mark:
                found = [*self._worst[name], (gravity(one), {"game": number, **names, **move})]
                self._worst[name] = heapq.nlargest(WORST_MOVES, found, key=lambda pair: pair[0])
        for key, moves in groups.items():
            if (mean := mean_accuracy(moves)) is not None:
                self._accuracies[key].append(mean)

    def _summary(self, names: list[str], group: str) -> Json:
        marks = sum((self._marks[name, group] for name in names), Counter[str]())
        accuracies = [one for name in names for one in self._accuracies[name, group]]
        accuracy = statistics.fmean(accuracies) if accuracies else None
        return {"moves": marks.total(), "accuracy": accuracy, **{m: marks[m] for m in MARKS}}

    def as_json(self) -> Json:
        """Groups without a move are left out."""
        names = sorted(names_of(self.player, self._games))
        report: Json = {"names": names, "games": sum(self._games[name] for name in names)}
        report["all"] = self._summary(names, "all")
        for kind, groups in _GROUPS.items():
            summaries = {group: self._summary(names, group) for group in groups}
            report[kind] = {group: one for group, one in summaries.items() if one["moves"]}
        worst = [pair for name in names for pair in self._worst[name]]
        report["worst"] = [m for _, m in heapq.nlargest(WORST_MOVES, worst, lambda pair: pair[0])]
        return report
