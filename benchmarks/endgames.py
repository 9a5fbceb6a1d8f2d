"""Tablebase probes against python-chess and what the search knows without tables."""

import random
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.syzygy
import harness

from chesscore import Board, Piece, batch, syzygy
from chesscore.search import Searcher
from chesscore.search._review.problems import read_problems

PROBES = 20_000
DRAWS, DRAW_NODES = 2000, 20_000
MATE_NODES = 200_000
CONVERSIONS, CONVERSION_NODES = 200, 2000


def endings(names: list[str]) -> Iterator[Board]:
    """Valid positions with a legal move, each from a table chosen at random."""
    rng = random.Random(0)
    while True:
        white, black = rng.sample(rng.choice(names).split("v"), 2)
        men = list(map(Piece.from_symbol, white + black.lower()))
        board = Board(None)
        while not (board.is_valid() and board.legal_moves):
            board.set_piece_map(dict(zip(rng.sample(range(64), len(men)), men, strict=True)))
            board.turn = rng.random() < 0.5
        yield board


def first(count: int, boards: Iterator[Board]) -> list[Board]:
    return [next(boards) for _ in range(count)]


def probe_speeds(folder: Path, names: list[str], rounds: int) -> str:
    ours, theirs = syzygy.open_tablebase(folder), chess.syzygy.open_tablebase(folder)
    boards = first(PROBES, endings(names))
    slow, many = [chess.Board(b.fen()) for b in boards[:2000]], batch.Boards.from_boards(boards)
    works = {
        "`probe_wdl`": lambda: len([ours.probe_wdl(board) for board in boards]),
        "python-chess's": lambda: len([theirs.probe_wdl(board) for board in slow]),
        "`wdl_array`": lambda: len(ours.wdl_array(many)),
    }
    rates = harness.interleave({name: harness.timed(work) for name, work in works.items()}, rounds)
    cells = [[name, f"{1e9 / r.median:,.0f} ±{r.spread:.0%}"] for name, r in rates.items()]
    return harness.table(["A WDL probe", "Nanoseconds"], cells)


def misjudged_draws(tablebase: syzygy.Tablebase, names: list[str]) -> float:
    boards = (b for b in endings([n for n in names if len(n) <= 5]) if not tablebase.probe_wdl(b))
    scores = [Searcher(1).search(b, nodes=DRAW_NODES).score.relative for b in first(DRAWS, boards)]
    return sum(abs(score.score(mate_score=10_000)) > 100 for score in scores) / DRAWS


def short_mates() -> str:
    problems, _ = read_problems(harness.data_file("tactics/mates2000.epd"))
    short = [one for one in problems if one.mate and abs(one.mate) <= 4]
    found = [one.is_solved_by(Searcher().search(one.board, nodes=MATE_NODES)) for one in short]
    given = [hit for one, hit in zip(short, found, strict=True) if (one.mate or 0) > 0]
    return f"{sum(found)} of {len(found)}; of those to give, {sum(given)} of {len(given)}"


def converts(tablebase: syzygy.Tablebase, board: Board) -> bool:
    searcher, winner = Searcher(1, syzygy=tablebase), board.turn
    while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
        if board.turn == winner:
            move = searcher.search(board, nodes=CONVERSION_NODES).pv[0]
        else:
            move = tablebase.best_moves(board)[0].move
        board.push(move)
    return board.is_checkmate() and board.turn != winner


def main() -> None:
    options = harness.argument_parser(__doc__, rounds=9).parse_args()
    folder = harness.data_file("syzygy")
    names = sorted(path.stem for path in folder.glob("*.rtbw"))
    tablebase = syzygy.open_tablebase(folder)
    speeds = probe_speeds(folder, names, options.rounds)
    won = first(CONVERSIONS, (b for b in endings(names) if tablebase.probe_wdl(b) == 2))
    rows = [
        [
            f"Of {DRAWS:,} drawn endings of three or four men, scored over a pawn "
            f"at {DRAW_NODES:,} nodes without tables",
            f"{misjudged_draws(tablebase, names):.1%}",
        ],
        [
            f"Mates in up to four of `mates2000.epd`, found unasked in {MATE_NODES:,} nodes",
            short_mates(),
        ],
        [
            f"Of {CONVERSIONS} won endings, converted with tables against the best defence",
            str(sum(converts(tablebase, board) for board in won)),
        ],
    ]
    setting = harness.setting(["chess"])
    harness.publish(
        "endgames", [speeds, harness.table(["The search", "Result"], rows), setting], options.write
    )


if __name__ == "__main__":
    main()
