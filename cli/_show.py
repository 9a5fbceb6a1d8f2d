"""``chesscore show``"""

import re

import click

import chesscore
from chesscore._explain.overlays import overlays
from chesscore._explain.positions import impossibilities
from chesscore.cli import _options
from chesscore.cli._drawing import draw
from chesscore.cli._output import text_output

_NUMBER = re.compile(r"(0x[\da-f_]{1,40}|0b[01_]{1,80}|\d[\d_]{0,40})u?l{0,2}", re.IGNORECASE)


def _bitboard(text: str, board: chesscore.Board) -> int:
    named = overlays(board)
    if (name := " ".join(re.split(r"[-_\s]+", text.strip().lower()))) in named:
        return named[name]
    if not (match := _NUMBER.fullmatch(text.strip())):
        raise ValueError(
            f"a bitboard is a number or one of these: {', '.join(named)}; not {text!r}"
        )
    value = int(match[1], 10 if match[1].isdecimal() else 0)
    if value >> 64:
        raise ValueError(f"{text} has more than 64 bits")
    return value


@click.command("show", cls=_options.CommandWithMoves)
@click.argument("what", required=False, metavar="[FEN|NUMBER]")
@_options.moves_option
@click.option(
    "--bitboard", metavar="WHICH", help="Mark a number's squares, or a set like checkers."
)
@click.option("--attacks", metavar="SQUARE", help="Mark what the piece there attacks.")
@click.option("--flip", is_flag=True, help="Draw it from Black's side.")
@_options.file_option("--svg", content="svg", help="Also write it as a picture.")
@_options.chess960_option
@_options.force_option
def command(
    what: str | None,
    moves: tuple[str, ...],
    bitboard: str | None,
    attacks: str | None,
    flip: bool,
    svg: str | None,
    chess960: bool,
    force: bool,
) -> None:
    """Draw a position, a bitboard or a piece's attacks. Bit 0 is a1, and bit 63 is h8."""
    if is_number := what is not None and "/" not in what and what != "startpos":
        board, bitboard = chesscore.Board(None), what
    else:
        board = _options.set_up_board(what or "startpos", moves, chess960)
    marked = 0 if bitboard is None else _bitboard(bitboard, board)
    if attacks is not None:
        square = chesscore.parse_square(attacks.lower())
        if not board.piece_at(square):
            raise ValueError(f"there is no piece on {attacks}")
        marked |= board.attacks_mask(square)
    if svg:
        picture = chesscore.svg.board(
            board,
            orientation=not flip,
            lastmove=board.peek() if board.move_stack else None,
            check=board.king(board.turn) if board.is_check() else None,
            squares=chesscore.SquareSet(marked),
        )
        with text_output(svg, force) as file:
            file.write(picture.encode())
    if svg == "-":
        return
    draw(board, not flip, marked)
    if not is_number:
        click.echo(f"\n{board.fen()}")
        for reason in impossibilities(board):
            click.echo(f"Impossible: {reason}.")
    if bitboard is not None or attacks is not None:
        squares = " ".join(map(chesscore.square_name, chesscore.SquareSet(marked)))
        click.echo(f"\n{marked:#018x} = {marked}: {squares or 'no square'}")
