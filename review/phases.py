"""Where a game's middlegame and endgame begin, as Lichess divides them."""

from collections.abc import Iterator

from chesscore import BB_RANK_1, BB_RANK_8, BLACK, WHITE, Board

PHASES = OPENING, MIDDLEGAME, ENDGAME = "opening", "middlegame", "endgame"
# Pieces are all but kings and pawns.
_MIDDLEGAME_PIECES, _ENDGAME_PIECES = 10, 6
_FULL_BACK_RANK, _MOST_MINGLING = 4, 150
_PATCH = 0x0303  # a1, b1, a2 and b2


def _patch_mingling(more: int, fewer: int, advance: int) -> int:
    """For two by two squares, `advance` ranks from the home of the side with `more` men there."""
    if more == fewer:
        return (0, 5 + abs(3 - advance), 7)[more]
    if fewer:
        return 2 + more + advance
    if more == 1:
        return 8 - advance
    if more == 2:
        return 1 + advance if advance > 1 else 0
    return 3 + advance if advance else 0


def _mingling(board: Board) -> int:
    """How far the armies have spread out, and into each other."""
    total, sides = 0, (board.occupied_co[WHITE], board.occupied_co[BLACK])
    for rank in range(7):
        for file in range(7):
            white, black = ((men >> 8 * rank + file & _PATCH).bit_count() for men in sides)
            advance = rank if white >= black else 6 - rank
            total += _patch_mingling(max(white, black), min(white, black), advance)
    return total


def _phase(board: Board, earlier: str) -> str:
    pieces = (board.occupied & ~board.kings & ~board.pawns).bit_count()
    if earlier == ENDGAME or pieces <= _ENDGAME_PIECES:
        return ENDGAME
    if earlier == MIDDLEGAME or pieces <= _MIDDLEGAME_PIECES:
        return MIDDLEGAME
    homes = board.occupied_co[WHITE] & BB_RANK_1, board.occupied_co[BLACK] & BB_RANK_8
    is_developed = min(map(int.bit_count, homes)) < _FULL_BACK_RANK
    return MIDDLEGAME if is_developed or _mingling(board) > _MOST_MINGLING else OPENING


def with_phases(end: Board) -> Iterator[tuple[Board, str]]:
    """The position before each move on the stack, on one board that moves on, and its phase."""
    board, phase = end.root(), OPENING
    for move in end.move_stack:
        yield board, (phase := _phase(board, phase))
        board.push(move)
