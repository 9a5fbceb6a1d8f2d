"""Timed games of chesscore-uci against Stockfish."""

import harness

from chesscore.search import matches

OPTIONS = {"Hash": 16, "Threads": 1}


def main() -> None:
    parser = harness.match_parser(__doc__, rounds=100)
    options = harness.with_stockfish(parser).parse_args()
    stockfish = harness.stockfish(options.stockfish)
    ours = matches.Side(harness.OUR_ENGINE, OPTIONS, "chesscore")
    row = harness.timed_match(ours, matches.Side(stockfish.path, OPTIONS, stockfish.name), options)
    table = harness.table(list(row), [list(row.values())])
    harness.publish("strength", [table, harness.setting([], [str(stockfish)])], options.write)


if __name__ == "__main__":
    main()
