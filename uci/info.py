"""The ``info`` lines that tell of a search."""

from collections.abc import Iterator

from chesscore import Board, Move
from chesscore._values.score import Score
from chesscore.search._door import Result, Thought
from chesscore.search._uci.win_rate import expected_results


def _score(score: Score, board: Board, show_wdl: bool, lowerbound: bool = False) -> str:
    worth = f"mate {score.mate()}" if score.is_mate() else f"cp {score.score()}"
    chances = " wdl {} {} {}".format(*expected_results(score, board)) if show_wdl else ""
    return f" score {worth}{' lowerbound' * lowerbound}{chances}"


def _pv(moves: list[Move]) -> str:
    return f" pv {' '.join(move.uci() for move in moves)}" if moves else ""


def result_lines(result: Result, board: Board, show_wdl: bool) -> Iterator[str]:
    for rank, line in enumerate(result.lines, 1):
        yield (
            f"info depth {line.depth} seldepth {result.seldepth} multipv {rank}"
            f"{_score(line.score.relative, board, show_wdl, line.lowerbound)} "
            f"nodes {result.nodes} nps {result.nps} hashfull {result.hashfull} "
            f"tbhits {result.tbhits} time {round(1000 * result.time)}{_pv(line.pv)}"
        )


def report_line(report: Thought, seconds: float, board: Board, show_wdl: bool) -> str:
    depth = "" if report.depth is None else f" depth {report.depth}"
    score = "" if report.score is None else _score(report.score, board, show_wdl)
    nodes = "" if report.nodes is None else f" nodes {report.nodes}"
    return f"info{depth}{score}{nodes} time {round(1000 * seconds)}{_pv(report.line)}"
