"""Every step of the tutorial, the engine that it ends in, and that engine's python-chess twin."""

import random
import runpy
import sys

import pytest
from support import KIWIPETE, ROOT, needs, random_game

from chesscore import Board, Move, engine, search
from chesscore.search import Mate, matches

EXAMPLE = ROOT / "examples" / "python_engine.py"
TOOL = runpy.run_path(ROOT / "examples" / "tutorial_steps.py")
STEPS = list(TOOL["programs"](TOOL["TUTORIAL"].read_text("utf-8")))
MATE_IN_THREE = "r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq"


class Listener(search.Turn):
    def report(self, score, depth, line, nodes):
        super().report(score, depth, line, nodes)
        self.score, self.reached, self.searched = score, depth, nodes


def answer(step, board, **limits):
    names = {"__name__": "step"}
    exec(STEPS[step - 1], names)
    board = Board(board) if isinstance(board, str) else board
    before, turn = board.copy(), Listener(board, **limits)
    arguments = [board, turn] if step > 1 else [board]
    turn.move = names["Engine"]().choose(*arguments)
    assert board == before and turn.move in turn.root_moves
    return turn


def test_the_steps_lead_from_twenty_lines_to_the_example():
    assert len([line for line in STEPS[0].splitlines() if line]) <= 20
    assert STEPS[-1] == EXAMPLE.read_text("utf-8")
    assert len(STEPS[-1].splitlines()) < 250


@pytest.mark.parametrize("step", range(1, len(STEPS) + 1))
def test_each_step_mates_wins_material_and_keeps_to_its_limits(step):
    assert answer(step, "6k1/5ppp/8/8/8/7r/6P1/R3K3 w", depth=2).move.uci() in {"a1a8", "g2h3"}
    assert answer(step, "4k3/8/2p5/3p3n/8/8/P7/3QK3 w", depth=2).move.uci() == "d1h5"
    if step > 1:
        assert answer(step, "6k1/5ppp/8/8/8/7r/6P1/R3K3 w", depth=2).score == Mate(1)
        assert answer(step, "k7/8/1K6/8/8/8/8/7R b", depth=3).score == Mate(-1)
        assert 2000 <= answer(step, KIWIPETE, nodes=2000).searched < 2100
        answer(step, KIWIPETE, time=0.001, root_moves=[Move.from_uci("a2a3")])


def test_the_steps_that_only_save_work_change_no_score():
    python, native, minimax, pruned, ordered = (answer(n, KIWIPETE, depth=2) for n in range(2, 7))
    assert (python.score, python.searched) == (native.score, native.searched)
    assert minimax.score == pruned.score == ordered.score
    assert minimax.searched > pruned.searched > ordered.searched
    assert answer(9, KIWIPETE, depth=3).score == answer(10, KIWIPETE, depth=3).score


@pytest.mark.parametrize("step", range(11, len(STEPS) + 1))
def test_each_later_step_needs_fewer_nodes_for_a_depth(step):
    before, after = (answer(number, Board(), depth=6).searched for number in (step - 1, step))
    assert after < before


def test_quiescence_sees_the_recapture():
    poisoned = "4k3/8/2p5/3p4/8/8/P7/3QK3 w"
    assert [answer(step, poisoned, depth=1).move.uci() == "d1d5" for step in (6, 7)] == [1, 0]


def test_the_step_on_draws_takes_a_repetition_when_losing():
    board = Board("1q2k3/8/8/8/8/8/8/4K2N w")
    for move in "Ng3 Qa7 Nh1 Qb8".split():
        board.push_san(move)
    assert [answer(step, board, depth=1).score == search.Cp(0) for step in (7, 8)] == [0, 1]


def test_the_example_gives_a_mate_its_true_length():
    turn = answer(len(STEPS), MATE_IN_THREE, depth=8)
    assert (turn.move.uci(), turn.score) == ("f8c5", Mate(3))


def test_the_steps_are_written_as_files_that_replace_nothing(tmp_path):
    assert [path.read_text("utf-8") for path in TOOL["write_steps"](tmp_path / "new")] == STEPS
    with pytest.raises(FileExistsError):
        TOOL["write_steps"](tmp_path / "new")
    with pytest.raises(ValueError, match="should occur once"):
        TOOL["changed"](STEPS[0], "-no such line\n")


@pytest.mark.slow
def test_the_benchmarks_twin_searches_the_same_tree():
    needs("chess")
    twin = runpy.run_path(ROOT / "benchmarks" / "python_chess_engine.py")

    class Unstaged(twin["Engine"]):
        """Staging only orders the quiet moves later, by a history that has moved on."""

        def ordered(self, *arguments):
            return list(super().ordered(*arguments))

    game = [board.fen() for board in random_game(random.Random(2), 150, chess960=False)]
    for fen in [KIWIPETE, MATE_IN_THREE, *game[:-1:25]]:
        ours, theirs = answer(len(STEPS), fen, depth=4), Unstaged()
        move = theirs.choose(twin["Board"](fen), 4)
        assert (move.uci(), theirs.nodes) == (ours.move.uci(), ours.searched), fen


@pytest.mark.slow
def test_the_example_is_a_uci_program():
    with engine.SimpleEngine.popen_uci([sys.executable, str(EXAMPLE)]) as program:
        info = program.analyse(Board(MATE_IN_THREE), engine.Limit(depth=8))
        assert program.id == {"name": "Tutorial engine", "author": "The chesscore project"}
    assert info["score"].relative == Mate(3) and info["nodes"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("chess960", [False, True])
def test_the_example_wins_a_match_without_a_forfeit(chess960):
    example = matches.Side(f"{EXAMPLE}:Engine", control=matches.Control(nodes=5000))
    standings = matches.play([example, "easy"], 4, chess960=chess960, seed=1)
    assert not any(game.is_forfeit for game in standings.games)
    assert standings.score.share > 0.7
