"""Nodes a second against Stockfish, on two threads, and with an evaluation written in Python."""

import chess
import chess.engine
import harness

import chesscore
from chesscore.search import Searcher
from chesscore.search._bench import POSITIONS

SECONDS = 0.5
VALUES = {1: 100, 2: 320, 3: 330, 4: 500, 5: 900}


def material(board: chesscore.Board) -> int:
    us, them = board.turn, not board.turn
    return sum(
        value * (len(board.pieces(piece, us)) - len(board.pieces(piece, them)))
        for piece, value in VALUES.items()
    )


def ours(searcher: Searcher) -> harness.Trial:
    def work() -> int:
        searcher.clear()
        return sum(searcher.search(chesscore.Board(fen), time=SECONDS).nodes for fen in POSITIONS)

    return harness.timed(work)


def theirs(engine: chess.engine.SimpleEngine) -> harness.Trial:
    def trial() -> tuple[float, float]:
        limit, game = chess.engine.Limit(time=SECONDS), object()
        infos = [engine.analyse(chess.Board(fen), limit, game=game) for fen in POSITIONS]
        return sum(info["nodes"] for info in infos), sum(info["time"] for info in infos)

    return trial


def main() -> None:
    options = harness.with_stockfish(harness.argument_parser(__doc__, rounds=3)).parse_args()
    stockfish = harness.stockfish(options.stockfish)
    name = stockfish.name
    with chess.engine.SimpleEngine.popen_uci(stockfish.path) as engine:
        trials = {
            name: theirs(engine),
            "chesscore": ours(Searcher()),
            "chesscore, 2 threads": ours(Searcher(threads=2)),
            "chesscore, material counted in Python": ours(Searcher(evaluate=material)),
        }
        rates = harness.interleave(trials, options.rounds)
    rows = [
        [who, f"{r.median / 1e6:.2f} ±{r.spread:.0%}", f"{r.median / rates[name].median:.2f}x"]
        for who, r in rates.items()
    ]
    table = harness.table(["", "Million nodes a second", f"Against {name}"], rows)
    harness.publish("search", [table, harness.setting([], [str(stockfish)])], options.write)


if __name__ == "__main__":
    main()
