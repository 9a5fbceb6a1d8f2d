"""How long `annotate` takes by default, and how often its marks are Lichess's."""

import copy
import statistics
import time
from collections.abc import Sequence

import harness

from chesscore import COLORS, pgn, search
from chesscore.search._review.marking import mark_of

# The site chooses the moves to mark, by winning chances. The program that exports its database
# then grades those moves again, by the centipawns that they lose, with leads capped at 1,000.
DATABASE_GRADES = {"??": 300, "?": 100, "?!": 50}


def as_exported(move: search.Judgement) -> str:
    assert move.before and move.score
    leads = [score.pov(move.color).score() for score in (move.before, move.score)]
    if not move.mark or None in leads:
        return move.mark
    before, after = (max(-1000, min(1000, lead or 0)) for lead in leads)
    return next((mark for mark, least in DATABASE_GRADES.items() if before - after >= least), "")


def share(hits: Sequence[bool]) -> str:
    return f"{sum(hits):,} of {len(hits):,} ({statistics.fmean(hits):.1%})"


def main() -> None:
    options = harness.argument_parser(__doc__, rounds=37).parse_args()
    every_game = pgn.read_games(harness.data_file("pgn/lichess-2025-05.pgn"))
    games = [game for game in every_game if game.variations and game[0].eval()][: options.rounds]
    glyphs = [mark_of(node) for game in games for node in game.mainline()]
    given, searched, seconds, gaps = [], [], [], []
    for game in games:
        theirs = search.annotate(copy.deepcopy(game), reuse_evals=True)
        started = time.process_time()
        ours = search.annotate(game)
        seconds.append(time.process_time() - started)
        given += theirs.moves
        searched += [move.mark for move in ours.moves]
        gaps += [(ours.accuracy(color) or 0) - (theirs.accuracy(color) or 0) for color in COLORS]

    pairs = list(zip(given, glyphs, strict=True))
    agreement = {
        "It is marked, or not, as in the file": [bool(a.mark) == bool(b) for a, b in pairs],
        "Its mark is the file's": [move.mark == glyph for move, glyph in pairs],
        "The same, when graded as the database does": [as_exported(a) == b for a, b in pairs],
    }
    rows = [["Seconds a game", f"{statistics.fmean(seconds):.1f}; the slowest, {max(seconds):.1f}"]]
    site_marks = [move.mark for move in given]
    for title, marks in ("Blunders by the site's rules", site_marks), ("The file's `??`", glyphs):
        found = [mine for mine, mark in zip(searched, marks, strict=True) if mark == "??"]
        rows.append([f"{title} that we mark", share([mine != "" for mine in found])])
        rows.append(["Those that we mark `??`", share([mine == "??" for mine in found])])
    confirmed = [a in ("?", "??") for a, b in zip(site_marks, searched, strict=True) if b == "??"]
    rows.append(["Our `??` that the site's rules mark `??` or `?`", share(confirmed)])
    apart = f"{statistics.fmean(gaps):+.1f}; {statistics.fmean(map(abs, gaps)):.1f} apart"
    rows.append(["Our accuracy less Lichess's, on average", apart])
    tables = [
        harness.table(
            ["A move, judged by Lichess's evaluations", "Measured"],
            ([title, share(hits)] for title, hits in agreement.items()),
        ),
        harness.table([f"{len(games)} games, with our search", "Measured"], rows),
    ]
    harness.publish("annotating", [*tables, harness.setting([])], options.write)


if __name__ == "__main__":
    main()
