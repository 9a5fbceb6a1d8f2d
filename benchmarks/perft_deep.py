"""Deep counts of the start position, here and on Dask."""

import distributed
import harness

from chesscore import Board, perft

START = {7: 3_195_901_860, 8: 84_998_978_956, 9: 2_439_530_234_167}
TABLE_MB = 4096


def checked(depth: int, leaves: int) -> int:
    assert leaves == START[depth], leaves
    return leaves


def deep(hash_mb: int, scheduler: str | None = None) -> harness.Trial:
    return harness.timed(
        lambda: checked(
            9, perft.deep_count(Board(), 9, threads=2, hash_mb=hash_mb, scheduler=scheduler)
        )
    )


def on_dask(workers: int, threads: int) -> harness.Trial:
    def trial() -> tuple[float, float]:
        with distributed.LocalCluster(  # type: ignore[no-untyped-call]
            n_workers=workers, threads_per_worker=threads, memory_limit=0, dashboard_address=None
        ) as cluster:
            return deep(TABLE_MB // workers, cluster.scheduler_address)()

    return trial


def deep_table(rounds: int) -> str:
    trials = {
        "Plain count of depth 7, one thread": harness.timed(
            lambda: checked(7, perft.count(Board(), 7))
        ),
        "Depth 9, two threads, 4 GB": deep(TABLE_MB),
        "On Dask: one worker, two threads, 4 GB": on_dask(1, 2),
        "On Dask: two workers, one thread and 2 GB each": on_dask(2, 1),
    }
    rates = harness.interleave(trials, rounds)
    plain, *_ = rates.values()
    rows = [
        [
            name,
            f"{START[7 if rate is plain else 9] / rate.median:.1f} ±{rate.spread:.0%}",
            f"{rate.median / 1e9:.1f}",
            f"{rate.median / plain.median:.1f}x",
        ]
        for name, rate in rates.items()
    ]
    return harness.table(["Start position", "Seconds", "Billion leaves/s", "Speed"], rows)


def main() -> None:
    options = harness.argument_parser(__doc__, rounds=3).parse_args()
    parts = [deep_table(options.rounds)]
    harness.publish("deep", [*parts, harness.setting(["distributed"])], options.write)


if __name__ == "__main__":
    main()
