"""Timed games of chesscore-uci against an earlier build, and on two threads against one."""

import harness
from ladder import OURS, SHARED, play_row, publish

from chesscore.search import matches

ONE_THREAD = matches.Side(harness.OUR_ENGINE, SHARED, "Itself on one thread, playing on two")
TWO_THREADS = matches.Side(harness.OUR_ENGINE, {**SHARED, "Threads": 2}, "two threads")


def main() -> None:
    parser = harness.match_parser(__doc__, rounds=200)
    parser.add_argument("earlier", help="the path of the earlier build's chesscore-uci")
    parser.add_argument("name", help="what to call it, such as its commit")
    options = parser.parse_args()
    earlier, games = matches.Side(options.earlier, SHARED, options.name), 2 * options.rounds
    journals = [harness.journal(options.journals, name) for name in ("earlier", "threads")]
    rows = [
        play_row(OURS, earlier, games, journals[0]),
        play_row(TWO_THREADS, ONE_THREAD, max(2, games // 4), journals[1], concurrency=1),
    ]
    publish("itself", rows, options.write)


if __name__ == "__main__":
    main()
