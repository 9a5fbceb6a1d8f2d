"""The static exchange, against a slow reference that plays the captures out on a board."""

import math
import random

import pytest
from support import arbitrary_boards, data_file, random_game, rounds

import chesscore
from chesscore import KING, PAWN, Board, IllegalMoveError, Move, Piece, pgn, variant

VALUES = {None: 0, **dict(enumerate([100, 325, 325, 500, 950, 0], PAWN))}
REAL_GAMES = """
    carlsen cutechess-fischerrandom ecc2018-clocks lichess-2025-05 linares2002 longest morphy-bom
"""


def recapturing(board, side, square):
    """What `side` can win by capturing on the square, if it likes."""
    attackers = board.attackers(side, square)
    if not attackers:
        return 0
    origin = min(attackers, key=board.piece_type_at)
    victim = VALUES[board.piece_type_at(square)]
    piece = board.remove_piece_at(origin)
    board.set_piece_at(square, piece)
    if piece.piece_type == KING and board.is_attacked_by(not side, square):
        return 0
    return max(0, victim - recapturing(board, not side, square))


def reference(board, move):
    if board.is_castling(move):
        return 0
    board, us = board.copy(stack=False), board.turn
    victim = move.to_square ^ 8 if board.is_en_passant(move) else move.to_square
    gain = VALUES[board.piece_type_at(victim)]
    board.remove_piece_at(victim)
    piece = board.remove_piece_at(move.from_square)
    if move.promotion:
        piece, gain = Piece(move.promotion, us), gain + VALUES[move.promotion] - VALUES[PAWN]
    board.set_piece_at(move.to_square, piece)
    return gain if piece.piece_type == KING else gain - recapturing(board, not us, move.to_square)


def check(board, moves):
    moves = list(moves)
    for move in moves:
        value = reference(board, move)
        assert board.see(move) == value, (board, move)
        assert board.see_at_least(move, value), (board, move)
        assert not board.see_at_least(move, value + 1), (board, move)
        assert board.see_at_least(move) == (value >= 0), (board, move)
    return len(moves)


@pytest.mark.parametrize(
    ("fen", "move", "value"),
    [
        ("4k3/8/8/3p4/8/8/8/3RK3 w", "d1d5", 100),
        ("4k3/8/4p3/3p4/8/8/8/3RK3 w", "d1d5", -400),
        ("3rk3/8/8/3p4/8/8/3R4/3QK3 w", "d2d5", 100),  # the queen backs the rook up
        ("3rk3/8/8/3p4/8/8/3Q4/3RK3 w", "d2d5", -350),
        ("4k3/5p2/8/6N1/8/8/8/4K3 w", "g5f7", -225),
        ("4k3/5p2/8/6N1/2B5/8/8/4K3 w", "g5f7", 100),  # the king may not recapture
        ("4k3/4n3/8/3p4/8/8/8/3RRK2 w", "d1d5", -400),  # a pinned knight still counts
        ("4k3/2p5/8/3pP3/8/8/8/3RK3 w - d6", "e5d6", 100),  # en passant opens the file
        ("4k3/2p5/8/3pP3/8/8/8/4K3 w - d6", "e5d6", 0),
        ("r3k3/1P6/8/8/8/8/8/4K3 w", "b7a8q", 1350),
        ("r3k3/1P6/8/8/8/8/8/4K3 w", "b7b8q", -100),
        ("4k3/8/4p3/8/8/8/8/3RK3 w", "d1d5", -500),
        ("4k3/8/8/8/8/8/8/4K2R w K", "e1g1", 0),
        ("4k3/8/8/8/8/8/8/4K2R w K", "e1h1", 0),
        ("r3k3/8/8/8/8/8/8/R3K3 w", "0000", 0),
    ],
)
def test_exchanges_worked_out_by_hand(fen, move, value):
    board, move = Board(fen), Move.from_uci(move)
    assert board.see(move) == value
    assert board.see_at_least(move, value) and not board.see_at_least(move, threshold=value + 0.5)
    assert board.see_at_least(move, -math.inf) and not board.see_at_least(move, 10**30)
    assert board == Board(fen)


def test_every_move_of_random_games():
    rng = random.Random(1)
    games = (random_game(rng) for _ in rounds(4))
    assert sum(check(board, board.legal_moves) for game in games for board in game)


def test_any_placement():
    assert sum(check(board, board.pseudo_legal_moves) for board in arbitrary_boards(2, 150))


@pytest.mark.slow
@pytest.mark.parametrize("name", REAL_GAMES.split())
def test_every_capture_that_was_possible_in_real_games(name):
    captures = 0
    with data_file(f"pgn/{name}.pgn").open(encoding="utf-8-sig", errors="replace") as file:
        while game := pgn.read_game(file):
            board = game.board()
            for move in game.mainline_moves():
                captures += check(board, board.generate_legal_captures())
                board.push(move)
    assert captures > 100


@pytest.mark.parametrize("method", [Board.see, Board.see_at_least])
def test_bad_input(method):
    class Pacifist(Board):
        def is_legal(self, move):
            return not self.is_capture(move) and super().is_legal(move)

    for move in (Move.from_uci("e2e5"), Move.from_uci("e7e5"), Move(0, 99), Move.from_uci("N@e4")):
        with pytest.raises(IllegalMoveError):
            method(Board(), move)
    for move in ("e2e4", None):
        with pytest.raises(TypeError):
            method(Board(), move)
    for board in (variant.AtomicBoard(), Pacifist()):
        with pytest.raises(ValueError, match=type(board).__name__):
            method(board, Move(chesscore.E2, chesscore.E4))


@pytest.mark.parametrize(("threshold", "error"), [(math.nan, ValueError), ("0", TypeError)])
def test_a_threshold_is_a_number(threshold, error):
    with pytest.raises(error):
        Board().see_at_least(Move.from_uci("e2e4"), threshold)
