import copy
import itertools
import pickle
import random

import pytest
from support import KIWIPETE, MOST_MOVES, SAMPLES, arbitrary_boards, random_game, rounds

from chesscore import PAWN, QUEEN, Board, IllegalMoveError, Move, variant
from chesscore.search import MoveOrder

VALUES = [0, 100, 325, 325, 500, 950, 0]


def uci(*texts):
    return [Move.from_uci(text) for text in texts]


def captures_in_order(board, good):
    def appeal(move):
        victim = board.piece_type_at(move.to_square ^ 8 * board.is_en_passant(move)) or 0
        gain = VALUES[victim] + VALUES[move.promotion or PAWN]
        return -gain, board.piece_type_at(move.from_square)

    noisy = [m for m in board.legal_moves if board.is_capture(m) or m.promotion == QUEEN]
    return sorted((move for move in noisy if board.see_at_least(move) == good), key=appeal)


def test_the_order_is_as_the_manual_says_on_any_board():
    rng, order = random.Random(3), MoveOrder()
    games = (board for _ in rounds(6) for board in random_game(rng))
    for board in itertools.chain(games, arbitrary_boards(4, 300), [Board(MOST_MOVES)]):
        good, losing = captures_in_order(board, True), captures_in_order(board, False)
        quiet = [move for move in board.legal_moves if move not in good + losing]
        assert order.captures(board) == good
        if len(quiet) < 2:
            continue
        killers = rng.sample(quiet, 2)
        for move in reversed(killers):
            order.cutoff(board, move, rng.randrange(20), rng.sample(quiet, 2))
        rest = sorted(quiet, key=lambda move: -order.history(board, move))
        expected = list(dict.fromkeys(good + killers + rest + losing))
        assert order.moves(board) == expected
        first = rng.choice(expected)
        assert order.moves(board, first) == list(dict.fromkeys([first, *expected]))
        assert order.captures(board, first) == sorted(good, key=lambda move: move != first)


def test_history_rises_for_the_refutation_and_falls_for_the_moves_before_it():
    board, order = Board(KIWIPETE), MoveOrder()
    castling, failed, capture, untried = moves = uci("e1g1", "a2a3", "e2a6", "b2b3")
    order.cutoff(board, castling, 4, [capture, failed, castling])
    assert [order.history(board, move) for move in moves] == [600, -600, 0, 0]
    order.cutoff(board, capture, 4, [untried])
    order.cutoff(board, Move.null(), 4, [untried])
    assert order.history(board, untried) == 0
    for _ in range(500):
        order.cutoff(board, castling, 99, [failed])
    assert (order.history(board, castling), order.history(board, failed)) == (16384, -16384)
    order.clear()
    assert order.moves(board) == MoveOrder().moves(board)


def test_killers_belong_to_a_ply_and_history_to_the_game():
    board, order = Board(), MoveOrder()
    deep, shallow = uci("a2a3", "b2b3")
    order.cutoff(board, deep, 9)
    order.cutoff(board, shallow, 1)
    assert order.moves(board)[:2] == [shallow, deep]
    board.fullmove_number = -(10**18) + 3
    assert order.moves(board)[:2] == [deep, shallow]


@pytest.mark.parametrize("move", [*uci("e2e5", "e7e5", "0000", "N@e4", "e2e4q"), Move(0, 99)])
def test_a_table_move_from_another_position_is_passed_over(move):
    assert MoveOrder().moves(Board(), move) == list(Board().legal_moves)


def test_bad_input_teaches_nothing():
    class Pacifist(Board):
        def is_legal(self, move):
            return not self.is_capture(move) and super().is_legal(move)

    order, (legal, illegal) = MoveOrder(), uci("a2a3", "a2a5")
    calls = [
        order.moves,
        order.captures,
        order.history,
        lambda board, move: order.cutoff(board, move, 1),
        lambda board, move: order.cutoff(board, legal, 1, [move]),
    ]
    for call in calls:
        for board in (variant.HordeBoard(), Pacifist()):
            with pytest.raises(ValueError, match=type(board).__name__):
                call(board, legal)
        for arguments in ((None, legal), (Board().fen(), legal), (Board(), "a2a3")):
            with pytest.raises(TypeError):
                call(*arguments)
    for call in calls[2:]:
        with pytest.raises(IllegalMoveError):
            call(Board(), illegal)
    with pytest.raises(ValueError, match="more than any position"):
        order.cutoff(Board(), legal, 1, itertools.repeat(legal))
    with pytest.raises(TypeError):
        order.cutoff(Board(), legal, "1")
    assert order.moves(Board()) == list(Board().legal_moves)


def test_copies_and_pickles_keep_what_was_learnt():
    board, order = Board(KIWIPETE), MoveOrder()
    order.cutoff(board, Move.from_uci("e1g1"), 4, uci("e5g4"))
    stored = pickle.loads((SAMPLES / "move-order-format-1.pickle").read_bytes())
    for twin in (copy.deepcopy(order), pickle.loads(pickle.dumps(order)), stored):
        assert twin.moves(board) == order.moves(board) != MoveOrder().moves(board)
        assert twin.history(board, Move.from_uci("e5g4")) == -600


@pytest.mark.parametrize(
    "fields", [({512: 1}, {}), ({}, {-1: 1}), ({}, {0: 20_000}), ({0: ""}, {})]
)
def test_a_damaged_pickle_is_refused(fields):
    with pytest.raises(ValueError, match="damaged MoveOrder"):
        MoveOrder().__setstate__((1, None, *fields))
