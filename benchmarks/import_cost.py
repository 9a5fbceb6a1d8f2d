"""The time and memory that importing each library adds to a fresh interpreter (Linux)."""

import os
import statistics
import subprocess
import sys
import tempfile

import harness

PROBE = """
import time
def resident():
    return int(open("/proc/self/status").read().split("VmRSS:")[1].split()[0])
before, started = resident(), time.perf_counter()
import {}
print(time.perf_counter() - started, resident() - before)
"""


def main() -> None:
    options = harness.argument_parser(__doc__, rounds=21).parse_args()
    kilobytes: dict[str, list[float]] = {"chesscore": [], "chess": []}

    def importing(name: str) -> harness.Trial:
        def trial() -> tuple[float, float]:
            output = subprocess.check_output([sys.executable, "-P", "-c", PROBE.format(name)])
            seconds, added = map(float, output.split())
            kilobytes[name].append(added)
            return 1, seconds

        return trial

    trials = {name: importing(name) for name in kilobytes}
    with tempfile.TemporaryDirectory() as cache:  # a library without bytecode would be compiled
        os.environ.update(PYTHONPYCACHEPREFIX=cache, PYTHONDONTWRITEBYTECODE="")
        harness.interleave(trials, 1)
        rates = harness.interleave(trials, options.rounds)
    rows = [
        [
            f"`import {name}`",
            f"{1e3 / rate.median:.0f} ±{rate.spread:.0%}",
            f"{statistics.median(kilobytes[name][1:]) / 1024:.1f}",
        ]
        for name, rate in rates.items()
    ]
    table = harness.table(["", "Milliseconds", "MB added"], rows)
    harness.publish("import", [table, harness.setting(["chess"])], options.write)


if __name__ == "__main__":
    main()
