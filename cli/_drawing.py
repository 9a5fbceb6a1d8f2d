"""A board in the terminal: coloured where colours show, and plain letters elsewhere."""

from rich.console import Console
from rich.text import Text

from chesscore import BLACK, FILE_NAMES, WHITE, Board, Piece, SquareSet

_BACKGROUNDS = {  # dark, light
    "plain": ("#a9805a", "#d2b48c"),
    "last move": ("#a3a13f", "#c5c462"),
    "marked": ("#4f86b8", "#79a9d4"),
    "check": ("#d0483c", "#d0483c"),
}


def _cell(piece: Piece | None, shade: str, is_light: bool, in_colour: bool) -> Text:
    if not in_colour:
        symbol = piece.symbol() if piece else "."
        return Text(f"[{symbol}]" if shade == "marked" else f" {symbol} ")
    # The solid figures suit both sides; the selector keeps a pawn from becoming an emoji.
    figure = f"{Piece(piece.piece_type, BLACK).unicode_symbol()}\ufe0e" if piece else " "
    ink = "#ffffff" if piece and piece.color else "#000000"
    return Text(f" {figure} ", f"{ink} on {_BACKGROUNDS[shade][is_light]}")


def draw(board: Board, orientation: bool = WHITE, marked: int = 0) -> None:
    console = Console(highlight=False)
    in_colour = bool(console.color_system) and not console.no_color and "utf" in console.encoding
    last = board.peek() if board.move_stack else None
    shades = dict.fromkeys([last.from_square, last.to_square] if last else [], "last move")
    if board.is_check() and (king := board.king(board.turn)) is not None:
        shades[king] = "check"
    shades |= dict.fromkeys(SquareSet(marked), "marked")
    files = range(8) if orientation else range(7, -1, -1)
    for rank in reversed(files):
        cells = [
            _cell(board.piece_at(s), shades.get(s, "plain"), (s + rank) % 2 == 1, in_colour)
            for s in (8 * rank + file for file in files)
        ]
        console.print(Text.assemble(f" {rank + 1} ", *cells))
    console.print("   " + "".join(f" {FILE_NAMES[file]} " for file in files))
