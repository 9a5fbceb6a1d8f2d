"""Trees, visitors and batches that are huge, broken or interrupted."""

import copy
import io
import tracemalloc

import numpy as np
import pytest
from support import ctrl_c_after

from chesscore import Board, Move, batch, pgn

E4 = 2421


class Visiting(pgn.GameBuilder):
    pass


@pytest.mark.parametrize("call", ["visit_comment", "visit_nag", "visit_move"])
def test_a_builder_that_was_never_begun_raises(call):
    arguments = {"visit_comment": ["x"], "visit_nag": [1], "visit_move": [Board(), Move.null()]}
    with pytest.raises(IndexError):
        getattr(pgn.GameBuilder(), call)(*arguments[call])


@pytest.mark.parametrize("walk", ["board", "root", "end", "ply"])
def test_a_tree_with_a_loop_raises(walk):
    node = pgn.Game().add_variation(Move.null())
    node.parent = node
    node.variations.append(node)
    with pytest.raises(ValueError, match="is its own"):
        getattr(node, walk)()


def peak_memory(text):
    tracemalloc.start()
    try:
        assert str(pgn.read_game(io.StringIO(text), Visitor=Visiting))
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "make",
    [
        lambda n: "Nf3 Nf6 Ng1 Ng8 " * n + "e4 " + "(e4 " * n + ")" * n,
        lambda n: "e4 " + "{ a [%clk 0:00:01] } " * 9 * n,
    ],
)
def test_memory_grows_no_faster_than_the_game(make):
    assert peak_memory(make(900)) < 15 * peak_memory(make(90))


def test_an_interrupted_step_moves_all_boards_or_none():
    count, interrupted = 100_000, 0
    boards, actions = batch.Boards.start(count), np.full(count, E4)
    for delay in np.geomspace(1e-3, 0.02, 12):
        boards.reset()
        try:
            with ctrl_c_after(delay):
                boards.step(actions)
        except KeyboardInterrupt:
            interrupted += 1
        assert boards.turns().sum() in (0, count)
    assert interrupted


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_of_a_batch_is_its_own(duplicate):
    boards = batch.Boards.start(1)
    duplicate(boards).step([E4])
    assert boards[0] == Board()


def test_a_board_taken_from_a_batch_remembers_repetitions():
    boards, board = batch.Boards.start(1), Board()
    for san in ["Nf3", "Nf6", "Ng1", "Ng8"] * 2:
        boards = batch.Boards.from_boards([boards[0]])
        step = boards.step([batch.move_to_index(board.push_san(san), not board.turn)])
    assert step.done.all()


@pytest.mark.parametrize(
    ("wanted", "count"), [(2000, 1), ("2000", 1), ([2000, "2100"], 2), (range(2050, 3000), 1)]
)
def test_where_takes_numbers_and_lists(wanted, count):
    text = '[WhiteElo "2000"]\n\n1. e4 *\n\n[WhiteElo "2100"]\n\n1. d4 *'
    assert len(list(pgn.read_games(io.StringIO(text), where={"WhiteElo": wanted}))) == count


def test_where_points_out_what_cannot_match(caplog):
    assert list(pgn.read_games(io.StringIO('[White "A"]\n\n*'), where={"WHITE": "A"})) == []
    assert "no game has a WHITE tag; did you mean White?" in caplog.text
    with pytest.raises(TypeError, match="WhiteElo"):
        list(pgn.read_games(io.StringIO("*"), where={"WhiteElo": 1.5}))
