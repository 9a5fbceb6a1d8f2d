"""What each move achieves once the half-move clock is counted."""

from collections.abc import Callable
from typing import NamedTuple

from chesscore import Board, Move
from chesscore._board.intake import snapshot
from chesscore.syzygy._probing import Prober

FIFTY_MOVES = 100
_MOST_FOLLOWED = 1000  # positions, to settle rounded distances: about a tenth of a second


class RankedMove(NamedTuple):
    """What a move achieves for the side that makes it.

    `wdl` counts the half-move clock: it is 2 or -2 only if the result is sure to come in time, and
    otherwise 1 or -1. `dtz` counts from before the move, so it is 1 for a winning capture, pawn
    move or mate.
    """

    move: Move
    wdl: int
    dtz: int


class _UnsettledError(Exception):
    """There are too many lines to follow, or no time."""


class _Ranking:
    def __init__(self, tables: Prober, board: Board, is_late: Callable[[], bool]) -> None:
        self._tables, self._board, self._is_late = tables, board, is_late
        self._is_exact: dict[int, bool] = {}  # by key: whether a rounded distance is the true one

    def rank(self, move: Move) -> RankedMove:
        board = self._board
        plies_left = FIFTY_MOVES - board.halfmove_clock
        board.push(move)
        try:
            dtz = 0 if board.is_repetition() else self._distance()
            sign, is_in_time = (dtz > 0) - (dtz < 0), abs(dtz) <= plies_left
            if 1 < abs(dtz) == plies_left:
                try:
                    is_in_time = self._ends_within(plies_left - 1)
                    dtz += 0 if is_in_time else sign
                except _UnsettledError:
                    is_in_time = False
            return RankedMove(move, sign * (1 + is_in_time), dtz)
        finally:
            board.pop()

    def _distance(self) -> int:
        """The DTZ of the move just made."""
        if self._board.is_checkmate():
            return 1
        if not self._board.halfmove_clock:
            wdl = -self._tables.probe_wdl(self._board)
            return wdl * (FIFTY_MOVES + 1) if wdl % 2 else wdl // 2
        dtz = -self._tables.probe_dtz(self._board)
        return dtz + (dtz > 0) - (dtz < 0)

    def _ends_within(self, plies: int) -> bool:
        """Whether a decided position's true DTZ is at most that. It may be one above the table's.

        The winner needs one move that is quick enough, and the loser must have no slower one.
        """
        board = self._board
        dtz = self._tables.probe_dtz(board)
        if abs(dtz) != plies or not self._tables._may_be_rounded(board):
            return abs(dtz) <= plies
        if board.key not in self._is_exact:
            if len(self._is_exact) >= _MOST_FOLLOWED or self._is_late():
                raise _UnsettledError
            answers = (self._move_ends_within(move, plies, dtz > 0) for move in board.legal_moves)
            self._is_exact[board.key] = any(answers) if dtz > 0 else all(answers)
        return self._is_exact[board.key]

    def _move_ends_within(self, move: Move, plies: int, is_winner: bool) -> bool:
        board = self._board
        board.push(move)
        try:
            if is_winner and self._tables.probe_wdl(board) != -2:
                return False
            return not board.halfmove_clock or board.is_checkmate() or self._ends_within(plies - 1)
        finally:
            board.pop()


def ranked_moves(
    tables: Prober, board: Board, is_late: Callable[[], bool] = bool
) -> list[RankedMove]:
    """Every legal move, the best first. Once `is_late`, no rounded distance is settled."""
    board = snapshot(board)
    tables.probe_wdl(board)
    board.halfmove_clock = max(0, board.halfmove_clock)  # so that only a zeroing move leaves 0
    ranked = map(_Ranking(tables, board, is_late).rank, list(board.legal_moves))
    return sorted(ranked, key=lambda one: (-one.wdl, one.dtz, not board.gives_checkmate(one.move)))


def is_unsettled(ranked: RankedMove, board: Board) -> bool:
    """Whether only the table's rounding keeps the move's result from being sure."""
    return abs(ranked.wdl) == 1 and abs(ranked.dtz) + board.halfmove_clock == FIFTY_MOVES
