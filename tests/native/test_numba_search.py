"""A Numba evaluation in our search and in self-play, and the example engine."""

import importlib
import math
import pickle
import subprocess
import sys

import pytest
from support import KIWIPETE, MOST_MOVES, ROOT, ctrl_c_after, needs

import chesscore as chess
from chesscore import search
from chesscore.search import matches, training

pytestmark = [pytest.mark.slow, pytest.mark.unsanitized]
needs("numba")

import numba  # noqa: E402

from chesscore import jit  # noqa: E402

EXAMPLE = ROOT / "examples" / "numba_engine.py"
VALUES = (100, 320, 330, 500, 900)


@numba.njit
def material(position):
    us, total = jit.turn(position), 0
    for piece in range(jit.PAWN, jit.KING):
        ours, theirs = jit.pieces(position, piece, us), jit.pieces(position, piece, 1 - us)
        total += VALUES[piece - 1] * (jit.popcount(ours) - jit.popcount(theirs))
    jit.make_null_move(position, position)  # the position is the function's own
    return total


def test_it_searches_as_the_same_weights_do():
    ours, theirs = (
        search.Searcher(evaluate=one).search(chess.Board(KIWIPETE), depth=8)
        for one in (search.Weights(VALUES), material)
    )
    assert (ours.pv, ours.score, ours.nodes) == (theirs.pv, theirs.score, theirs.nodes)


def test_it_runs_on_every_thread_also_in_a_copy_and_answers_ctrl_c():
    searcher = pickle.loads(pickle.dumps(search.Searcher(threads=2, evaluate=material)))
    with ctrl_c_after(0.3), pytest.raises(KeyboardInterrupt):
        searcher.search(chess.Board(KIWIPETE))
    assert [worker.nodes > 0 for worker in searcher._workers] == [True, True]


def test_it_may_build_on_a_built_in_evaluation():
    base, board = jit.Evaluation("classical"), chess.Board()
    plain, more = (
        search.Searcher(evaluate=numba.njit(one)).search(board, depth=1).score.white().score()
        for one in (
            lambda position: jit.evaluate(position, base),
            lambda position, bonus=7: jit.evaluate(position, base) + bonus,
        )
    )
    assert more == plain - 7


@pytest.mark.parametrize(("value", "taken"), [(2.5, 3), (-2.4, -2), (math.inf, 20_000)])
def test_values_are_rounded_and_held_as_a_python_functions_are(value, taken):
    for function in (lambda _: value, numba.njit(lambda _: value)):
        result = search.Searcher(evaluate=function).search(chess.Board(), depth=1)
        assert result.score.white() == search.Cp(-taken)


@numba.njit
def fragile(position):
    men = jit.popcount(jit.occupied(position))
    if 3 < men < 28:
        raise LookupError("too few pieces", men)
    return 0


@pytest.mark.parametrize("threads", [1, 3])
def test_an_exception_ends_the_search(threads):
    searcher = search.Searcher(threads=threads, evaluate=fragile)
    for _ in range(10):
        with pytest.raises(LookupError, match="too few pieces', 2"):
            searcher.search(chess.Board(KIWIPETE))
    assert searcher.search(chess.Board("k7/8/8/8/8/8/P7/K7 w"), depth=2).move


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (numba.njit(lambda position: math.nan), ValueError, "NaN"),
        (numba.njit(lambda position: 1 // (jit.turn(position) > 1)), ZeroDivisionError, "zero"),
        (numba.njit(lambda position: None), TypeError, "returns none, not a number"),
        (numba.njit(lambda board: board.turn), TypeError, "must take one position"),
        (numba.njit(lambda position, other: 0), TypeError, "must take one position"),
        (numba.njit("i8(f8)")(lambda value: 0), TypeError, "must take one position"),
        (numba.cfunc("i8(voidptr)")(lambda address: 0), TypeError, "njit"),
    ],
    ids=range(7),
)
def test_bad_functions(function, error, message):
    with pytest.raises(error, match=message):
        search.Searcher(evaluate=function).search(chess.Board(), depth=2)


def test_a_function_in_object_mode_still_gets_a_board():
    function = numba.jit(forceobj=True)(lambda board: len(board.piece_map()))
    result = search.Searcher(evaluate=function).search(chess.Board(), depth=1)
    assert result.score.white() == search.Cp(-32)


def test_self_play_plays_as_the_same_weights_do_and_knows_its_function(tmp_path):
    def play(name, games, evaluate):
        return training.selfplay(tmp_path / name, games, nodes=20, evaluate=evaluate)

    assert play("a", 25, material) < play("a", 50, numba.njit(lambda one: material(one)))
    play("b", 50, search.Weights(VALUES))
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    in_endings = numba.njit(lambda one: (jit.popcount(jit.occupied(one)) < 5) + material(one))
    with pytest.raises(ValueError, match="evaluation"):
        play("a", 75, in_endings)
    with pytest.raises(LookupError, match="too few pieces"):
        play("c", 25, fragile)


def test_self_play_on_a_cluster(tmp_path, cluster):
    function = numba.njit(lambda position: jit.popcount(jit.attacks(position, 27)))
    for name, scheduler in {"a": None, "b": cluster.address}.items():
        training.selfplay(tmp_path / name, 25, nodes=5, evaluate=function, scheduler=scheduler)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_the_command_takes_a_function_by_name(tmp_path, chesscore_command, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "mine.py").write_text("import numba\nvalue = numba.njit(lambda position: 33)")
    which, data = f"{tmp_path / 'mine.py'}:value", tmp_path / "a"
    result = chesscore_command("selfplay", data, "--games", 25, "--nodes", 1, "--evaluate", which)
    assert result.status == 0, result.err
    assert abs(training.read_data(data)["score"]).max() == 33
    for name, cause in {"absent": "no attribute 'absent'", "numba": "not a function"}.items():
        result = chesscore_command("selfplay", data, "--evaluate", f"{tmp_path / 'mine.py'}:{name}")
        assert result.status == 2 and cause in result.err


def test_the_example_plays_a_match_from_its_first_start(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    result = matches.play(
        [f"{EXAMPLE}:Engine", "medium"], games=2, control=matches.Control(3, nodes=10_000)
    )
    assert result.score.wins == 2

    monkeypatch.setenv("NUMBA_DEBUG_CACHE", "1")
    said = subprocess.run(
        [sys.executable, EXAMPLE],
        input="uci\nposition startpos\ngo depth 5 searchmoves a2a3\n",
        capture_output=True,
        text=True,
    )
    assert "bestmove a2a3" in said.stdout and " nodes " in said.stdout
    assert "data loaded" in said.stdout + said.stderr


def test_the_example_mates_avoids_repeating_and_keeps_within_its_arrays(tmp_path, monkeypatch):
    text = EXAMPLE.read_text("utf-8")
    assert len(text.splitlines()) < 250 and "cache=True" in text
    (tmp_path / "checked_engine.py").write_text(text.replace("cache=True", "boundscheck=True"))
    monkeypatch.syspath_prepend(tmp_path)
    engine = importlib.import_module("checked_engine").Engine()
    board = chess.Board("5r1k/6pp/7N/3Q4/8/8/8/7K w - - 0 1")
    assert engine.choose(board, search.Turn(board, depth=60)).uci() == "d5g8"

    board = chess.Board("k7/8/8/8/8/8/6Q1/7K b - - 0 1")
    for uci in "a8b8 h1g1 b8a7 g1h1".split():
        board.push_uci(uci)
    assert engine.choose(board, search.Turn(board, depth=6)).uci() == "a7b8"
    for board in map(chess.Board, [KIWIPETE, MOST_MOVES, "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w"]):
        assert engine.choose(board, search.Turn(board, nodes=200_000)) in board.legal_moves
