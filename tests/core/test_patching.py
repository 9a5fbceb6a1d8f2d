"""What real programs do to python-chess's classes, and the private helpers that they call."""

import copy
import gc
import io
import random
import sys
import sysconfig
import weakref

import chess
import pytest
from support import random_game

import chesscore
from chesscore import BaseBoard, Board, Move, Piece, SquareSet, engine, pgn


def test_classes_take_new_methods(monkeypatch):
    monkeypatch.setattr(Board, "material", lambda self: self.piece_count(), raising=False)
    monkeypatch.setattr(Board, "__hash__", lambda self: self.key)
    monkeypatch.setattr(Move, "__lt__", lambda a, b: a.uci() < b.uci(), raising=False)
    Board.__name__, Board.__qualname__ = "Board", "Board"  # this would crash a static type
    assert (Board().material(), len({Board(), Board()})) == (32, 1)
    assert min(Board().legal_moves).uci() == "a2a3"


@pytest.mark.skipif(sysconfig.get_config_var("Py_GIL_DISABLED") == 1, reason="counts are deferred")
def test_instances_hold_their_class_no_longer_than_they_live():
    kinds = Board, BaseBoard, Move, Piece, type("Sub", (Board,), {})

    def counts_after_use():
        made = [(Board().copy(), BaseBoard(), Move(0, 1), Piece(1, 1)) for _ in range(99)]
        made += [kinds[4]() for _ in range(99)]
        made.clear()
        return list(map(sys.getrefcount, kinds))

    gc.collect()
    # Dead moves on Cython's free list still hold their class, so the first round fills that list.
    assert counts_after_use() == counts_after_use()


def test_a_board_can_change_its_class():
    board = Board()
    board.__class__ = type("Drawn", (Board,), {"is_variant_draw": lambda self: True})
    assert board.result() == "1/2-1/2"


def test_a_patched_finalizer_runs_for_every_board(monkeypatch):
    deaths = []
    gc.collect()
    monkeypatch.setattr(Board, "__del__", lambda self: deaths.append(1), raising=False)
    for _ in range(5):
        Board()
    assert len(deaths) == 5


def test_a_new_board_has_nothing_of_a_dead_one():
    for adorn in (vars, weakref.ref, lambda b: b.move_stack, lambda b: setattr(b, "note", 1), id):
        dead = Board(chess960=True)
        dead.push_san("e4")
        dead.promoted, dead.kings, kept = 1, 0, adorn(dead)
        del dead
        new = Board.__new__(Board)
        assert (new, new.chess960, new.promoted, new.occupied) == (Board(None), False, 0, 0)
        assert vars(new) == {} and vars(new) is not kept and not new.move_stack
        assert weakref.getweakrefcount(new) == 0


def test_a_dict_can_be_assigned():
    board = Board()
    board.__dict__ = {"note": 1}
    assert board.note == 1
    with pytest.raises(TypeError):
        board.__dict__ = None


@pytest.mark.parametrize(
    "make", [Board, BaseBoard, SquareSet, pgn.Game, lambda: Move(0, 1), lambda: Piece(1, True)]
)
def test_weak_references(make):
    reference = weakref.ref(value := make())
    assert reference() is value
    del value
    assert reference() is None


def test_a_piece_of_your_own_can_be_changed():
    board = Board()
    for piece in (Piece(1, True), Piece.from_symbol("P"), copy.copy(board.piece_at(8))):
        piece.piece_type, piece.color = 5, False
        board.set_piece_at(20, piece)
        assert (piece.symbol(), board.piece_at(20)) == ("q", Piece(5, False))
    with pytest.raises(AttributeError, match="shared"):
        board.piece_at(8).color = False


def test_a_comment_can_be_set_to_none():
    game = pgn.read_game(io.StringIO("1. e4 { a } *"))
    game[0].comment = game[0].starting_comment = game.comments = None
    assert str(game.mainline_moves()) == "1. e4"


@pytest.mark.filterwarnings("ignore:.*EventLoopPolicy.* is deprecated")
def test_names_of_python_chess_1():
    assert pgn.TAG_REGEX.match('[A_1 "b"] ').groups() == ("A_1", "b")
    tokens = pgn.MOVETEXT_REGEX.finditer("1. Nbxd7+ $1 ( ) 1-0 !? ;x")
    assert [token.lastindex for token in tokens] == [1, 4, 5, 6, 7, 8, 3]
    assert pgn.EVAL_REGEX.search("a [%eval -1.5,20]").groups() == (" ", None, "-1.5", "20", "")
    kinds = [pgn.parse_time_control(tag).type.name for tag in ["?", "-", "179", "120+1", "600+5"]]
    assert kinds == ["UNKNOWN", "UNLIMITED", "BULLET", "BLITZ", "RAPID"]
    assert str(pgn.parse_time_control("40/7200:60")) == "40/7200:60"
    assert engine.EventLoopPolicy.__name__.endswith("Policy")


def test_a_visitor_can_read_moves_its_own_way(quiet_pgn):
    class German(pgn.GameBuilder):
        def parse_san(self, board, san):
            return board.parse_san(san.translate(str.maketrans("SL", "NB")))

    game = pgn.read_game(io.StringIO("1. Sf3 e6 2. e4 Lc5 3. Sa1 a6 *"), Visitor=German)
    assert (str(game.mainline_moves()), len(game.errors)) == ("1. Nf3 e6 2. e4 Bc5", 1)


def helper_answers(library, fen, chess960):
    board = library.Board(fen, chess960=chess960)
    king, state = board.king(board.turn), library._BoardState(board)
    yield (blockers := board._slider_blockers(king)), board._is_halfmoves(1), library._edges(king)
    yield library._sliding_attacks(king, board.occupied, [9, -1]), library._step_attacks(king, [17])
    yield list(library._carry_rippler(board.rooks)), board._attacked_for_king(255, board.occupied)
    for move in board.legal_moves:
        turned = board._to_chess960(move)
        yield board._algebraic_without_suffix(move), board._algebraic(move, long=True), str(turned)
        yield str(board._from_chess960(chess960, turned.from_square, turned.to_square))
        yield board._is_safe(king, blockers, move)
    board.push(library.Move.null())
    board._set_piece_at(27, 2, True)
    yield board._remove_piece_at(0), board.board_fen(), len(board.move_stack)
    state.restore(board)
    yield board.fen(), state.occupied_w, state.ep_square


def test_private_helpers_agree():
    for seed in range(4):
        for board in random_game(random.Random(seed), 60):
            position = board.fen(), board.chess960
            ours, theirs = (list(helper_answers(lib, *position)) for lib in (chesscore, chess))
            assert ours == theirs
