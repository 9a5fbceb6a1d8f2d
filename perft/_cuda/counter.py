"""Counts boards on a card, and on the processor those that the card's rules do not cover."""

import contextlib
import threading
from concurrent.futures import CancelledError

import numpy as np

import chesscore
from chesscore import BLACK, WHITE, Board
from chesscore.perft._cuda import is_irregular
from chesscore.perft._cuda.walk import Walk
from chesscore.perft._kernels import perft_kernel
from chesscore.perft._walk import Counter


def _words_of(board: Board) -> list[int]:
    """The kernels' Position."""
    if board.turn == BLACK:
        board = board.mirror()
    white, black, queens = board.occupied_co[WHITE], board.occupied_co[BLACK], board.queens
    kings = chesscore.lsb(board.kings & white) | chesscore.lsb(board.kings & black) << 32
    rooks = board.clean_castling_rights()
    state = rooks & 0xFF | rooks >> 32 | (board.ep_square or 0) << 32
    sliders = board.bishops | queens, board.rooks | queens
    return [white, black, board.pawns, board.knights, *sliders, kings, state]


class CardCounter:
    """Has the methods of the processor's Counter. The first thread to `work` drives the card."""

    def __init__(self, boards: list[Board], depth: int, walk: Walk) -> None:
        self._walks = [walk]  # the thread that takes it out lets go of its memory when done
        self._driving = threading.Lock()
        self._is_irregular = [is_irregular(board) for board in boards]
        kinds = list(zip(boards, self._is_irregular, strict=True))
        self._roots = np.array([_words_of(board) for board, odd in kinds if not odd], np.uint64)
        self._others = Counter([board for board, odd in kinds if odd], depth, perft_kernel(), None)
        self._counts: list[int] = []
        self._share, self._stopped = 0.0, False

    def _report(self, share: float) -> None:
        self._share = share
        if self._stopped:
            raise CancelledError

    def work(self) -> None:
        with self._driving:
            walks, self._walks = self._walks, []
        with contextlib.suppress(CancelledError):
            while walks:
                self._counts = walks.pop().count(self._roots, self._report)
                self._share = 1.0
        self._others.work()

    def stop(self) -> None:
        self._stopped = True
        self._others.stop()

    def share_done(self) -> float:
        on_card = len(self._roots) / max(1, len(self._is_irregular))
        return on_card * self._share + (1 - on_card) * self._others.share_done()

    def counts(self) -> list[int]:
        """The count for each board, once every `work` has returned without a `stop`."""
        sources = iter(self._counts), iter(self._others.counts())
        return [next(sources[odd]) for odd in self._is_irregular]
