"""Timed games of chesscore-uci against Stockfish."""

import harness

from chesscore.search import matches

OPTIONS = {"Hash": 16, "Threads": 1}


def main() -> None:
    parser = harness.match_parser(__doc__, rounds=100)
    options = harness.with_stockfish(parser).parse_args()
    stockfish = harness.stockfish(options.stockfish)
    ours = matches.Side(harness.OUR_ENGINE, OPTIONS, "chesscore")
    standings = matches.play(
        [ours, matches.Side(stockfish.path, OPTIONS, stockfish.name)],
        2 * options.rounds,
        control=matches.Control(5, 0.05),
        openings=harness.data_file("openings/8moves_v3-3000.pgn"),
        adjudication=matches.Adjudication(),
        concurrency=2,
        journal=harness.journal(options.journals, "stockfish"),
    )
    forfeits = [game for game in standings.games if game.is_forfeit]
    own = sum(game.reason.startswith("White") == (game.white == ours.name) for game in forfeits)
    score = standings.score
    low, high = score.elo_bounds
    row = {
        "Against": stockfish.name,
        "Games": f"{score.games} (+{score.wins} ={score.draws} -{score.losses})",
        "Score": f"{score.share:.1%} ±{100 * score.share_error:.1f}",
        "Elo (95%)": f"{score.elo:+.0f} ({low:+.0f} to {high:+.0f})",
        "Forfeits: ours, theirs": f"{own}, {len(forfeits) - own}",
    }
    table = harness.table(list(row), [list(row.values())])
    harness.publish("strength", [table, harness.setting([], [str(stockfish)])], options.write)


if __name__ == "__main__":
    main()
