import itertools
import random

import pytest
from support import arbitrary_boards, random_game

from chesscore import Board, Move, explain_move

START = Board().fen()
CASTLES = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq"


@pytest.mark.parametrize(
    ("fen", "move", "sentence"),
    [
        (START, "e2e4", "e2e4 is legal: it pushes the pawn on e2 two squares"),
        (START, "e3e4", "e3e4 starts from e3, which is empty"),
        (START, "e7e5", "e7e5 moves Black's pawn, but it is White's turn"),
        (START, "Bc4", "Bc4 moves a bishop through the pawn on e2"),
        (START, "Nd2", "Nd2 lands on the pawn on d2, which is White's own"),
        (START, "Ne5", "Ne5 needs a knight that can reach e5"),
        (START, "exd3", "exd3 moves a pawn diagonally, but there is nothing to take on d3"),
        (START, "0-0", "0-0 castles kingside, but the bishop on f1 is in the way"),
        (START, "e2e4q", "e2e4q promotes, but only a pawn that reaches the last rank can"),
        (START, "hello", "hello is not a move in SAN, like Nf3, or in UCI, like g1f3"),
        (CASTLES, "Qd4", "Qd4 needs a queen, and White has none"),
        (CASTLES, "a1b2", "a1b2 is not a rook's move: a rook moves only along ranks and files"),
        (CASTLES[:-4] + "Q", "O-O", "O-O castles kingside, but White does not have that right"),
        ("4k1r1/8/8/8/8/8/8/4K2R w K", "e1g1", "into check on g1, which the rook on g8 attacks"),
        ("4k3/8/8/8/8/8/4K3/R6R w", "Rd1", "Rd1 is ambiguous: it could be Rad1 or Rhd1"),
        ("4k3/P7/8/8/8/8/8/4K3 w", "a8", "must become a queen, rook, bishop or knight"),
        ("4k3/8/8/8/8/4P3/8/4K3 w", "e5", "two squares, but it has left its first square"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w", "exd6", "the pawn on d5 has not just moved two squares"),
        ("k3r3/8/8/8/8/8/4N3/4K3 w", "Nc3", "leaves the king on e1 open to the rook on e8"),
        ("k3r3/8/8/8/8/8/P7/4K3 w", "a3", "leaves the king on e1 in check from the rook on e8"),
        ("k3r3/8/8/8/8/3n4/2Q5/4K3 w", "Qxd3", "from the knight on d3 and the rook on e8"),
    ],
)
def test_sentences(fen, move, sentence):
    assert explain_move(Board(fen), move).endswith(sentence)


def test_history_tells_how_a_right_was_lost():
    board = Board(CASTLES)
    for move in ("h1h2", "a8a7", "h2h1", "a7a8"):
        board.push_uci(move)
    assert explain_move(board, "O-O").endswith("White lost that right when the rook moved (h1h2)")
    assert len(board.move_stack) == 4


def test_every_move_on_any_board_has_an_explanation_that_agrees_with_the_rules():
    rng = random.Random(1)
    boards = [*arbitrary_boards(2, 40), *(b.copy() for b in random_game(rng, 40, chess960=True))]
    for board in boards:
        origins = [*board.pieces(6, board.turn), *rng.sample(range(64), 6)]
        tried = [
            Move(origin, target, rng.choice([None] * 6 + [1, 2, 5, 6]))
            for origin, target in itertools.product(origins, range(64))
        ]
        for move in [*tried, *board.pseudo_legal_moves]:
            sentence = explain_move(board, move)
            assert ("is legal" in sentence) == board.is_legal(move), (board.fen(), sentence)
            assert ("clear and safe" in sentence) <= board.is_legal(move), (board.fen(), sentence)
