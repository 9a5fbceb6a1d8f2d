"""Boards under several threads, which matters most where there is no GIL."""

import contextlib
import random
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import KIWIPETE, rounds, run_python

from chesscore import Board, Piece, perft, polyglot


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="there is a GIL")
def test_importing_keeps_the_gil_off():
    code = "from chesscore import batch, engine, perft, pgn, polyglot, search, svg, Board; "
    code += "search.best_move(Board(), depth=1); perft.count(Board(), 3); "
    assert run_python(code + "import sys; print(sys._is_gil_enabled())").stdout == "False\n"


def test_threads_that_share_a_board_leave_it_whole():
    board = Board(KIWIPETE)
    calls = [
        *[lambda rng: board.push(rng.choice(list(board.legal_moves)))] * 5,
        *[lambda rng: board.pop()] * 3,
        lambda rng: (board.copy(), board.fen(), board.san_stack(), board.outcome(claim_draw=True)),
        lambda rng: (len(board.legal_moves), board.move_stack[:], polyglot.zobrist_hash(board)),
        lambda rng: perft.count(board, 1) if rng.random() < 0.02 else board.root(),
        lambda rng: rng.random() < 0.02 and board.set_fen(KIWIPETE),
        lambda rng: rng.random() < 0.02 and board.set_piece_at(rng.randrange(64), Piece(5, True)),
    ]

    def meddle(seed):
        rng = random.Random(seed)
        for _ in rounds(10_000):
            with contextlib.suppress(ValueError, IndexError):
                rng.choice(calls)(rng)

    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(meddle, range(4)))
    finally:
        sys.setswitchinterval(usual)
    assert board.key == Board(board.fen()).key
    for _ in list(board.move_stack):
        board.pop()
    assert board.key == Board(board.fen()).key
