"""``chesscore analyse``"""

import signal
from typing import Any

import click

from chesscore import Board, search
from chesscore.cli import _options
from chesscore.cli._output import print_json, rate, score_text

DEFAULT_SECONDS = 3.0


def _print_iteration(board: Board, result: search.Result) -> None:
    for line in result.lines:
        click.echo(
            f"{line.depth:5} {score_text(line.score.white()):>7} {result.nodes:13,} "
            f"{result.time:7.2f}  {board.variation_san(line.pv)}"
        )


def _as_json(board: Board, result: search.Result) -> dict[str, object]:
    lines = [
        {
            "score": {"cp": line.score.white().score(), "mate": line.score.white().mate()},
            "depth": line.depth,
            "pv": [move.uci() for move in line.pv],
            "san": board.variation_san(line.pv),
        }
        for line in result.lines
    ]
    return {
        "fen": board.fen(),
        "move": result.move and result.move.uci(),
        **lines[0],
        "nodes": result.nodes,
        "seconds": result.time,
        "nps": result.nps,
        "tbhits": result.tbhits,
        "lines": lines,
    }


@click.command("analyse", cls=_options.CommandWithMoves)
@_options.fen_option
@_options.moves_option
@click.option("--time", type=float, metavar="SECONDS", help="How long to search.  [default: 3]")
@click.option("--depth", type=int, metavar="PLIES", help="How deep to search.")
@click.option("--mate", type=int, metavar="MOVES", help="Look for a mate in so many moves.")
@click.option("--multipv", default=1, metavar="N", help="How many best lines to find.")
@_options.evaluate_option
@_options.syzygy_option
@_options.threads_option
@_options.search_hash_option
@_options.chess960_option
@_options.json_option
def command(fen: str, moves: tuple[str, ...], chess960: bool, as_json: bool, **given: Any) -> None:
    """Search a position. Scores are for White, and Ctrl-C ends the search early."""
    board = _options.set_up_board(fen, moves, chess960)
    searcher = _options.take_searcher(given)
    if all(given[limit] is None for limit in ("time", "depth", "mate")):
        given["time"] = DEFAULT_SECONDS
    shown: list[list[search.Line]] = []

    def show(result: search.Result) -> None:
        shown.append(result.lines)
        if result.depth == 1:
            click.echo("Depth   Score         Nodes Seconds  Line")
        _print_iteration(board, result)

    usual_handler = signal.signal(signal.SIGINT, lambda *_: searcher.stop())
    try:
        result = searcher.search(board, callback=None if as_json else show, **given)
    finally:
        signal.signal(signal.SIGINT, usual_handler)
    if as_json:
        print_json(_as_json(board, result))
    elif result.move is None:
        click.echo(f"No move: the position is {'mate' if board.is_check() else 'stalemate'}.")
    else:
        if given["mate"] and [result.lines] != shown[-1:]:
            _print_iteration(board, result)  # the proof has come after the last iteration
        click.echo(
            f"Best move: {board.san(result.move)} ({score_text(result.score.white())}), "
            f"{rate(result.nodes, result.time)} nodes a second"
        )
