"""The tree search, on one thread, with a network that costs nothing."""

from typing import Any

import harness
import numpy as np
import psutil  # type: ignore[import-untyped]

from chesscore import batch
from chesscore.search import mcts

BOARDS, SIMULATIONS = 128, 800
LOGITS = np.random.default_rng(0).normal(size=(BOARDS, batch.ACTIONS)).astype(np.float32)
VALUES = np.random.default_rng(1).uniform(-0.3, 0.3, BOARDS).astype(np.float32)


def network(planes: Any, masks: Any) -> tuple[Any, Any]:
    return LOGITS[: len(planes)], VALUES[: len(planes)]


def simulations(boards: batch.Boards, count: int = SIMULATIONS, **options: Any) -> int:
    return int(mcts.search(boards, network, count, **options).visits.sum())


def main() -> None:
    options = harness.argument_parser(__doc__, rounds=5).parse_args()
    games = harness.data_file("pgn/carlsen.pgn")
    boards = next(batch.Boards.chunks_from_pgn(games, 50 * BOARDS))[::50]
    before, tree = psutil.Process().memory_info().rss, mcts.Tree()
    count = simulations(boards, 4 * SIMULATIONS, tree=tree)
    each = (psutil.Process().memory_info().rss - before) / count
    works = {
        f"Simulations, {BOARDS} boards": lambda: simulations(boards),
        "The same, `alphazero` planes": lambda: simulations(boards, layout="alphazero"),
        "One board, 32 leaves at a time": lambda: simulations(boards[5:6], 50_000, leaves=32),
    }
    rates = harness.interleave({n: harness.timed(w) for n, w in works.items()}, options.rounds)
    rows = [[name, f"{rate.median:,.0f} ±{rate.spread:.0%}"] for name, rate in rates.items()]
    last = f"The tree takes {each:.0f} bytes a simulation. {harness.setting([])}"
    harness.publish("learning", [harness.table(["", "A second"], rows), last], options.write)


if __name__ == "__main__":
    main()
