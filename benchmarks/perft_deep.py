"""Deep counts of the start position, with a hash table and without."""

from collections.abc import Callable
from typing import Any

import harness

from chesscore import Board, perft

LEAVES = {8: 84_998_978_956, 9: 2_439_530_234_167}


def counting(count: Callable[..., int], depth: int, **options: Any) -> harness.Trial:
    def work() -> int:
        leaves = count(Board(), depth, **options)
        assert leaves == LEAVES[depth], leaves
        return 1

    return harness.timed(work)


def main() -> None:
    options = harness.argument_parser(__doc__, rounds=3).parse_args()
    trials = {
        "`count` to depth 8, one thread, no table": counting(perft.count, 8),
        "`count` to depth 8, one thread, 256 MB": counting(perft.count, 8, hash_mb=256),
        "`deep_count` to depth 9, two threads, 4 GB": counting(
            perft.deep_count, 9, threads=2, hash_mb=4096
        ),
    }
    rates = harness.interleave(trials, options.rounds)
    rows = [[name, f"{1 / rate.median:.1f} ±{rate.spread:.0%}"] for name, rate in rates.items()]
    table = harness.table(["Start position", "Seconds"], rows)
    harness.publish("deep", [table, harness.setting([])], options.write)


if __name__ == "__main__":
    main()
