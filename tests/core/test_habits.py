"""What programs do to boards and moves beyond the documented calls, and what chesscore adds."""

import copy
import gc
import inspect
import random
import tracemalloc
import weakref

import chess
import numpy as np
import pytest
from support import KIWIPETE, random_game, rounds, run_python

import chesscore
from chesscore import BLACK, WHITE, Board, IllegalMoveError, Move, Piece, SquareSet

BITBOARDS = ["pawns", "knights", "bishops", "rooks", "queens", "kings", "occupied"]


def test_a_board_can_be_loaded_field_by_field_in_any_order():
    rng = random.Random(1)
    source = Board(KIWIPETE)
    for _ in range(50):
        board = Board("k7/8/8/8/8/8/8/K7 b - - 0 1")
        names = [*BITBOARDS, WHITE, BLACK, "castling_rights", "turn"]
        for name in rng.sample(names, len(names)):
            if isinstance(name, bool):
                board.occupied_co[name] = source.occupied_co[name]
                assert board.occupied_co[name] == source.occupied_co[name]
            else:
                setattr(board, name, getattr(source, name))
                assert getattr(board, name) == getattr(source, name)
            assert len(list(board.legal_moves)) == board.legal_moves.count()
        assert (board.fen(), board.key) == (source.fen(), source.key)


@pytest.mark.parametrize("is_kept", [False, True])
def test_reading_a_bitboard_never_changes_one_that_was_read_before(is_kept):
    board, kept = Board(), []
    values = [(1 << bits) + step for bits in range(64) for step in (-1, 0, 1)] + [2**64 - 1]
    for value in values + values[::-1]:
        board.pawns = board.occupied_co[BLACK] = value
        assert (board.pawns, board.occupied_co[0], SquareSet(value).mask) == (value,) * 3
        assert (str(board.pawns), hash(board.pawns)) == (str(value), hash(value))
        assert board.pawns.bit_length() == value.bit_length()
        if is_kept:
            kept.append((board.pawns, board.occupied_co[BLACK], SquareSet(value).mask))
    assert kept == [(value,) * 3 for value in values + values[::-1] if is_kept]


def test_popcount_takes_any_integer():
    numbers = [0, True, 2**63 + 1, 2**64 - 1, 2**70 - 1, -7, np.uint64(2**64 - 1)]
    assert list(map(chesscore.popcount, numbers)) == [0, 1, 2, 64, 70, 3, 64]


def test_bitboards_cannot_be_deleted_and_their_view_needs_a_board():
    with pytest.raises(AttributeError, match="cannot be deleted"):
        del Board().pawns
    with pytest.raises(TypeError, match="only a board"):
        type(Board().occupied_co)()[BLACK]


def test_occupied_co_acts_like_a_list():
    board = Board()
    black, white = board.occupied_co
    assert board.occupied_co == [black, white] == board.occupied_co[:]
    assert (board.occupied_co[0], board.occupied_co[np.int8(1)]) == (black, white)
    board.occupied_co = [white, black]
    assert board.piece_at(chesscore.E1) == Piece(chesscore.KING, BLACK)


def test_move_stack_is_one_persistent_list():
    board = Board()
    board.push_san("e4")
    stack = board.move_stack
    board.push_san("e5")
    assert type(stack) is list
    assert stack is board.move_stack
    assert [move.uci() for move in stack] == ["e2e4", "e7e5"]
    assert board.copy().move_stack == stack
    assert board.copy().move_stack is not stack
    board.pop()
    assert stack.pop() == Move.from_uci("e2e4")
    with pytest.raises(IndexError):
        board.pop()
    board.move_stack = [Move.null()]
    assert board.peek() == Move.null()


class Tracking(Board):
    def __init__(self, *arguments, **keywords):
        self.log = []
        super().__init__(*arguments, **keywords)

    def push(self, move):
        self.log.append(move.uci())
        super().push(move)

    def pop(self):
        self.log.pop()
        return super().pop()

    def clear_stack(self):
        self.log.clear()
        super().clear_stack()


def test_overrides_are_honoured():
    board = Tracking()
    board.push_san("e4")
    board.push_uci("e7e5")
    board.push_xboard("g1f3")
    assert board.san_and_push(Move.from_uci("b8c6")) == "Nc6"
    board.pop()
    assert board.log == ["e2e4", "e7e5", "g1f3"]
    assert type(board.copy()) is type(board.mirror()) is type(board.root()) is Tracking
    assert board.copy().move_stack == board.move_stack
    board.remove_piece_at(chesscore.A1)
    assert board.log == []


def test_legal_moves_follows_an_overridden_generator():
    class KnightsOnly(Board):
        def generate_legal_moves(self, from_mask=chesscore.BB_ALL, to_mask=chesscore.BB_ALL):
            return super().generate_legal_moves(from_mask & self.knights, to_mask)

    assert len(list(KnightsOnly().legal_moves)) == KnightsOnly().legal_moves.count() == 4
    assert not KnightsOnly("k7/8/8/8/8/8/8/K7").legal_moves


def test_boards_take_attributes_and_are_collected():
    board = Board()
    board.moves = board.legal_moves
    assert vars(board).keys() == {"moves"}
    assert not hasattr(Board(), "moves")
    watcher = weakref.ref(board)
    del board
    gc.collect()
    assert watcher() is None


def test_numpy_integers_and_numeric_colours():
    board = Board()
    move = Move(np.int64(12), np.uint8(28))
    assert type(move.from_square) is int
    assert move in board.legal_moves
    assert board.piece_at(np.int32(4)) == Piece(np.int8(6), 1)
    assert board.pieces(chesscore.PAWN, 0) == board.pieces(chesscore.PAWN, np.False_)
    sets = [board.pieces(chesscore.KING, color) for color in (1, 0)]
    assert np.array(sets, dtype=np.uint64).tolist() == [1 << 4, 1 << 60]
    assert SquareSet(np.uint64(1 << 63)) == SquareSet(np.array([63])) == [63]
    board.turn = 0
    assert board.turn is BLACK


def test_python_chess_moves_and_pieces_mix_with_ours():
    theirs, ours = chess.Move.from_uci("e2e4"), Move.from_uci("e2e4")
    assert theirs == ours
    assert ours == theirs
    assert ours != chess.Move.from_uci("e2e3")
    assert len({ours, theirs}) == 1
    board = Board()
    assert theirs in board.legal_moves
    assert theirs in list(board.legal_moves)
    assert board.san_and_push(theirs) == "e4"
    board.set_piece_at(chesscore.E5, chess.Piece.from_symbol("q"))
    assert board.piece_at(chesscore.E5) == chess.Piece.from_symbol("q")


def test_generated_moves_are_frozen_and_your_own_are_not():
    generated = next(iter(Board().legal_moves))
    for change in (
        lambda: setattr(generated, "promotion", chesscore.QUEEN),
        lambda: generated.__init__(0, 1),
        lambda: generated.__setstate__((1, None, 0, 1, None, None)),
        lambda: setattr(Board().piece_at(0), "color", BLACK),
        lambda: Board().piece_at(0).__init__(1, BLACK),
    ):
        with pytest.raises(AttributeError):
            change()
    for own in (Move.from_uci("g1h3"), Move(6, 23), copy.copy(generated), Move.null()):
        before = hash(own)
        own.from_square, own.to_square, own.promotion = 48, 56, chesscore.ROOK
        assert own == Move.from_uci("a7a8r")
        assert hash(own) == hash(Move.from_uci("a7a8r")) != before
    assert generated.uci() == "g1h3"


@pytest.mark.parametrize(
    ("fen", "move", "result"),
    [
        ("4k3/8/8/8/8/8/4r3/4K3 w - - 0 1", "0000", "4k3/8/8/8/8/8/4r3/4K3 b - - 1 1"),
        ("4k3/8/8/8/8/8/r7/4K3 w - - 0 1", "e1e2", "4k3/8/8/8/8/8/r3K3/8 b - - 1 1"),
        ("4kr2/8/8/8/8/8/8/4K2R w K - 0 1", "e1g1", "4kr2/8/8/8/8/8/8/5RK1 b - - 1 1"),
        ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "e1h1", "4k3/8/8/8/8/8/8/5RK1 b - - 1 1"),
        ("r3k3/8/8/8/8/8/8/K3R3 w q - 0 1", "e1e8", "r3R3/8/8/8/8/8/8/K7 b - - 0 1"),
    ],
)
def test_push_takes_what_real_programs_push(fen, move, result):
    board = Board(fen)
    board.push(Move.from_uci(move))
    assert (board.fen(), board.key) == (result, Board(result).key)
    board.pop()
    assert board.fen() == fen


@pytest.mark.parametrize("move", ["e4e5", "e2e5", "e2e4q", "a7a8", "a7a8k", "e1g1", "h1e1", "Q@e4"])
def test_push_refuses_the_rest(move):
    board = Board("4k3/P7/8/8/8/8/4P3/4K2R w - - 0 1")
    for call in (board.push, board.san, board.gives_check, board.key_after):
        with pytest.raises(IllegalMoveError, match=move):
            call(Move.from_uci(move))
    assert board == Board("4k3/P7/8/8/8/8/4P3/4K2R w - - 0 1")


def test_the_key_follows_the_position():
    rng = random.Random(2)
    positions = {}
    for _ in rounds(40):
        for board in random_game(rng):
            assert board.key == Board(board.fen(), chess960=board.chess960).key
            position = board._transposition_key()
            assert positions.setdefault(board.key, position) == position
            if board.move_stack:
                before = board.copy(stack=1)
                assert before.key_after(before.pop()) == board.key


def test_keys_never_change():
    assert Board().key == 0x32090D956CCD8B64
    assert Board("r3k3/8/8/3pP3/8/8/8/4K2R w Kq d6").key == 0xA637BAF2D4B2E45B


def test_san_stack():
    board = Board()
    moves = ["e4", "d5", "exd5", "--", "Nf3", "Nf6", "Bb5+", "Nbd7", "O-O"]
    for san in moves:
        board.push_san(san)
    assert board.san_stack() == moves


def test_names_and_call_forms_of_python_chess_1():
    board = Board()
    assert board.epd(bm=Move.from_uci("e2e4"), id="x").endswith('bm e4; id "x";')
    board.set_piece_at(chesscore.E4, Piece(chesscore.QUEEN, WHITE), True)
    assert board.promoted == chesscore.BB_E4
    assert board.xboard(Move.from_uci("e1h1"), True) == "O-O"
    assert chesscore.SQUARES_180 == chesscore.SQUARES_MIRRORED
    assert Board(None).status() & chesscore.STATUS_NO_WHITE_KING
    assert Board(None).status() & chesscore.Status.EMPTY


def test_a_move_subclass_gets_its_own_type():
    class Scored(Move):
        score = 0

    move = Scored.from_uci("e2e4")
    move.score = 3
    assert (type(move), type(Scored.null()), move.score) == (Scored, Scored, 3)
    assert move in Board().legal_moves


@pytest.mark.parametrize(
    "submodule",
    ["", *"batch engine perft pgn polyglot search search.matches search.training svg".split()],
)
def test_every_public_name_has_a_docstring(submodule):
    names = {}
    exec(f"from chesscore{submodule and '.'}{submodule} import *", names)
    for name, value in names.items():
        if name.startswith("_") or not getattr(value, "__module__", "").startswith("chesscore"):
            continue
        if inspect.isclass(value) or inspect.isroutine(value):
            assert value.__doc__, name
        for member_name, member in vars(value).items() if inspect.isclass(value) else ():
            documented = inspect.isroutine(member) or inspect.isdatadescriptor(member)
            if documented and not member_name.startswith("_"):
                assert inspect.getdoc(getattr(value, member_name)), (name, member_name)


@pytest.mark.unsanitized
def test_memory_per_board_and_per_ply():
    shuffle = [Move.from_uci(uci) for uci in ("g1f3", "g8f6", "f3g1", "f6g8")]
    tracemalloc.start()
    boards = [Board() for _ in range(1000)]
    per_board = tracemalloc.get_traced_memory()[0] / 1000
    assert boards[0].move_stack == []
    for plies in range(1, 5001):
        boards[0].push(shuffle[plies % 4 - 1])
        if plies >= 200:
            assert (tracemalloc.get_traced_memory()[0] - 1000 * per_board) / plies < 150
    tracemalloc.stop()
    assert per_board < 500


def test_import_loads_no_heavy_dependency_and_never_shadows_chess():
    result = run_python(
        "import sys, chesscore, chess\n"
        "assert not {'numpy', 'click', 'rich', 'chesscore.perft'} & set(sys.modules)\n"
        "assert chess.Board is not chesscore.Board\n"
        "print(chesscore.perft.count(chesscore.Board(), 2))"
    )
    assert result.stdout == "400\n", result.stderr
