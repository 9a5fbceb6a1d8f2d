"""Whatever a program does, it gets a result or an exception, and the board stays coherent."""

import contextlib
import gc
import inspect
import itertools
import random
import sys
import threading

import pytest
from support import KIWIPETE, MOST_MOVES, rounds

import chesscore
from chesscore import Board, Move, Piece, SquareSet

HOSTILE = [
    *(None, True, -1, -65, 0, 7, 64, 2**31, 2**63, -(2**70), 10**5000, 1.5, float("nan")),
    *("", "e4", "\udc80", "~" * 300, b"\xff" * 69, [], [64], {}, {64: None}, object(), len),
    *(Move(99, -99), Move(0, 1, 99), Move(1, 1, None, 3), Move.__new__(Move), Piece.__new__(Piece)),
]
REFUSALS = (ValueError, TypeError, LookupError, AttributeError, OverflowError, NotImplementedError)


def assert_coherent(board):
    twin = Board(board.epd(shredder=True, en_passant="fen"), chess960=board.chess960)
    assert twin.key == board.key
    assert list(twin.legal_moves) == list(board.legal_moves)


def call_with_everything(function):
    for count in range(3):
        for arguments in itertools.product(HOSTILE, repeat=count):
            with contextlib.suppress(*REFUSALS):
                function(*arguments)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Board(KIWIPETE),
        lambda: Board.__new__(Board),
        chesscore.BaseBoard,
        lambda: Board().occupied_co,
        lambda: Board().legal_moves,
        lambda: chesscore.LegalMoveGenerator.__new__(chesscore.LegalMoveGenerator),
        lambda: chesscore.PseudoLegalMoveGenerator.__new__(chesscore.PseudoLegalMoveGenerator),
        lambda: SquareSet(5),
        lambda: Move(8, 16),
        lambda: Piece.__new__(Piece),
    ],
)
def test_hostile_arguments_and_assignments(make):
    for name in set(dir(make())) - {"__class__", "__init_subclass__", "__dict__"}:
        subject = make()
        with contextlib.suppress(*REFUSALS):
            if callable(getattr(subject, name)):
                call_with_everything(getattr(subject, name))
            else:
                for value in HOSTILE:
                    with contextlib.suppress(*REFUSALS):
                        setattr(subject, name, value)
        if isinstance(subject, Board):
            assert_coherent(subject)
    assert [move.uci() for move in Board().legal_moves][:2] == ["g1h3", "g1f3"]


def test_hostile_arguments_to_functions():
    functions = [value for value in vars(chesscore).values() if inspect.isbuiltin(value)]
    assert len(functions) > 40
    for function in functions:
        with contextlib.suppress(MemoryError):
            call_with_everything(function)


def test_contradictory_bitboards():
    rng = random.Random(1)
    names = ["pawns", "knights", "bishops", "rooks", "queens", "kings", "occupied", "promoted"]
    for _ in rounds(500):
        board = Board(chess960=rng.random() < 0.5)
        for name in rng.sample([*names, "castling_rights"], 4):
            setattr(board, name, rng.getrandbits(64) & rng.getrandbits(64))
        board.occupied_co[rng.random() < 0.5] = rng.getrandbits(64)
        board.ep_square = rng.randrange(64)
        for _ in range(6):
            assert_coherent(board)
            board.status()
            board.san_and_push(rng.choice([*board.pseudo_legal_moves, Move.null()]))


def test_changing_the_board_does_not_change_an_iteration():
    board = Board(MOST_MOVES)
    seen = []
    for move in board.legal_moves:
        seen.append(move)
        board.clear()
    assert len(seen) == 259


def test_an_argument_that_changes_the_board_while_it_is_read():
    board = Board()

    class Treacherous:
        to_square, promotion, drop = chesscore.E4, None, None

        @property
        def from_square(self):
            board.clear()
            return chesscore.E2

    with pytest.raises(chesscore.IllegalMoveError):
        board.push(Treacherous())
    assert board == Board(None)


@pytest.mark.parametrize("method", ["copy", "root", "__reduce__"])
def test_a_finaliser_that_empties_the_history_during_a_call(method):
    finalised = []

    class Collecting(Board):
        def __init__(self, fen=chesscore.STARTING_FEN):
            gc.collect(0)
            super().__init__(fen)

    class Cycle:
        def __del__(self):
            board.__setstate__(Board().__reduce__()[2])
            finalised.append(True)

    board, thresholds = Collecting(), gc.get_threshold()
    call = getattr(board, method)
    for _ in range(30):
        board.push(Move.null())
    gc.collect()
    cycle = Cycle()
    cycle.itself = cycle
    del cycle
    try:
        gc.set_threshold(1)
        before, _, after = bool(finalised), call(), bool(finalised)
    finally:
        gc.set_threshold(*thresholds)
    assert not before
    assert after or (method == "__reduce__" and sys.version_info >= (3, 12))  # no collection in C
    assert_coherent(board)


def test_several_threads_on_one_board():
    board = Board()

    def meddle(seed):
        rng = random.Random(seed)
        for _ in rounds(3000):
            with contextlib.suppress(ValueError, IndexError):
                board.push(rng.choice(list(board.legal_moves)))
                rng.choice([board.pop, board.copy, board.outcome, board.root, board.reset])()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    threads = [threading.Thread(target=meddle, args=(seed,)) for seed in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    sys.setswitchinterval(interval)
    assert_coherent(board)
