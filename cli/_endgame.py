"""``chesscore endgame``"""

import click

from chesscore import COLOR_NAMES, Board, syzygy
from chesscore._explain.positions import playable_copy
from chesscore.cli import _options
from chesscore.cli._output import print_json, print_table
from chesscore.syzygy._door import FIFTY_MOVES, as_tablebase, is_unsettled

_SOURCE = "https://tablebase.lichess.ovh/tables/standard/"
_RESULTS = {2: "win", 1: "cursed win", 0: "draw", -1: "blessed loss", -2: "loss"}


def _is_over(board: Board) -> bool:
    return board.is_game_over() or board.is_fifty_moves() or board.is_repetition()


def _played_out(tablebase: syzygy.Tablebase, board: Board) -> Board:
    line = board.copy(stack=False)
    while not _is_over(line):
        line.push(tablebase.best_moves(line)[0].move)
    return line


def _explanation(error: KeyError) -> str:
    message = str(error.args[0])
    if not isinstance(error, syzygy.MissingTableError):
        return message
    *_, kind, _, name = message.split()
    suffix = Board.tbw_suffix if kind == "wdl" else Board.tbz_suffix
    return f"the table {syzygy.normalize_tablename(name)}{suffix} is missing; get it from {_SOURCE}"


def _verdict(board: Board, moves: list[syzygy.RankedMove]) -> str:
    if not moves:
        return "Checkmate." if board.is_check() else "Stalemate."
    _, wdl, dtz = moves[0]
    if not wdl:
        return "It is a draw."
    winner = COLOR_NAMES[board.turn == (wdl > 0)].title()
    if is_unsettled(moves[0], board):
        return (
            f"It is not a sure win for {winner}: the table's distance is rounded, "
            "and one ply more would be a draw by the fifty-move rule."
        )
    if abs(wdl) == 1:
        return f"It is a draw by the fifty-move rule, without which {winner} would win."
    if abs(dtz) == 1:
        return f"{winner} wins: mate, a capture or a pawn move comes at once."
    most = min(abs(dtz) + 1, FIFTY_MOVES - board.halfmove_clock)  # the table may have rounded
    return f"{winner} wins: mate, a capture or a pawn move comes within {most} plies."


def _result(board: Board, move: syzygy.RankedMove) -> str:
    if is_unsettled(move, board):
        return "win or draw" if move.wdl > 0 else "loss or draw"
    return _RESULTS[move.wdl]


@click.command("endgame", cls=_options.CommandWithMoves)
@click.argument("fen")
@click.option("--syzygy", "folders", required=True, metavar="FOLDER", help="Where the tables are.")
@_options.moves_option
@_options.json_option
def command(fen: str, folders: str, moves: tuple[str, ...], as_json: bool) -> None:
    """Look an ending up: its result, each move's, and a line to the end."""
    board = playable_copy(_options.set_up_board(fen, moves, False))
    tablebase = as_tablebase(folders)
    try:
        ranked, line = tablebase.best_moves(board), _played_out(tablebase, board).move_stack
        wdl, dtz = ranked[0][1:] if ranked else (tablebase.probe_wdl(board), 0)
    except KeyError as error:
        raise ValueError(_explanation(error)) from None
    if as_json:
        listed = [
            {"uci": move.uci(), "san": board.san(move), "wdl": result, "dtz": plies}
            for move, result, plies in ranked
        ]
        pv = [move.uci() for move in line]
        print_json({"fen": board.fen(), "wdl": wdl, "dtz": dtz, "moves": listed, "line": pv})
        return
    click.echo(_verdict(board, ranked))
    if ranked:
        rows = [[board.san(m.move), _result(board, m), str(abs(m.dtz) or "")] for m in ranked]
        print_table(["Move", "Result", ">DTZ"], rows)
    if line:
        click.echo(f"\n{board.variation_san(line)}")
