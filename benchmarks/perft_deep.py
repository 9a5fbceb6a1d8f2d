"""Deep counts of the start position, here and on Dask, and what each shortcut gains."""

import distributed
import harness

from chesscore import Board, perft
from chesscore._machine.kernels import perft_kernel
from chesscore._machine.memory import allocate_table
from chesscore.perft._walk import Counter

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


def one_thread(board: Board, depth: int, hash_mb: int, shortcut: bool) -> harness.Trial:
    def work() -> int:
        table = allocate_table(hash_mb) if hash_mb else None
        counter = Counter([board], depth, perft_kernel(), table)
        counter.work()
        return counter.counts()[0]

    return harness.timed(work)


def shortcut_table(rounds: int) -> str:
    start, kiwipete, endgame = (case.board() for case in perft.read_suite()[:3])
    runs = {
        "Start position, depth 6": (start, 6, 0),
        "Start position, depth 7, 64 MB": (start, 7, 64),
        "Kiwipete, depth 5": (kiwipete, 5, 0),
        "Position 3, depth 7": (endgame, 7, 0),
    }
    rows = []
    for name, run in runs.items():
        trials = {on: one_thread(*run, on) for on in (False, True)}
        rates = harness.interleave(trials, 3 * rounds)
        rows.append([name, f"{rates[True].median / rates[False].median:.2f}x"])
    return harness.table(["One thread", "Counting inert moves once"], rows)


def main() -> None:
    options = harness.argument_parser(__doc__, rounds=3).parse_args()
    parts = [deep_table(options.rounds), shortcut_table(options.rounds)]
    harness.publish("deep", [*parts, harness.setting(["distributed"])], options.write)


if __name__ == "__main__":
    main()
