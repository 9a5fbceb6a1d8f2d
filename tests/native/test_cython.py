"""Builds extensions as an outsider would, against the chesscore that is installed."""

import importlib
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import KIWIPETE, ROOT, arbitrary_boards, data_file, program

import chesscore as chess
from chesscore import perft, search
from chesscore.search import training

pytestmark = [pytest.mark.slow, pytest.mark.unsanitized]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Imports engine.pyx of examples/extension, or client.pyx."""
    program("gcc")
    folder = tmp_path_factory.mktemp("cython") / "client"
    shutil.copytree(ROOT / "examples" / "extension", folder)
    shutil.copy(Path(__file__).with_name("client.pyx"), folder)
    setup = folder / "setup.py"
    setup.write_text(setup.read_text().replace('("tree", ', '("client", '))
    build = subprocess.run(
        [sys.executable, "setup.py", "build_ext", "--inplace"],
        cwd=folder,
        env={**os.environ, "CFLAGS": "-O1 -g0"},
        capture_output=True,
        text=True,
    )
    assert build.returncode == 0, build.stdout + build.stderr
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield importlib.import_module
    for name in ("client", "engine"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize("name", "chess960 double-checks en-passant marcel perftsuite-pd".split())
def test_perft_matches_the_suites(built, name):
    checked = 0
    for case in perft.read_suite(data_file(f"perft/{name}.epd")):
        for depth, count in case.counts.items():
            if depth > 0 and count <= 50_000:
                assert built("client").perft(case.board(), depth) == count, case.fen
                checked += 1
    assert checked


def test_inline_accessors_agree_with_the_board(built):
    for board in [chess.Board(None), *arbitrary_boards(31, 200)]:
        white = board.occupied_co[chess.WHITE]
        assert built("client").fields(board) == [
            *(board.turn, board.key, board.halfmove_clock, board.fullmove_number),
            *(board.clean_castling_rights(), board.occupied, white, board.rooks & ~white),
            *(chess.popcount(white), chess.lsb(white), chess.msb(white)),
        ]
    castling = chess.Move.from_uci("e1g1")
    assert built("client").squares(chess.Board(KIWIPETE), castling) == (chess.E1, chess.H1)


def test_the_example_engine_mates_avoids_repeating_and_stops(built):
    engine = built("engine").Engine()
    board = chess.Board("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1")
    assert engine.choose(board, search.Turn(board, depth=4)).uci() == "a1a6"

    board = chess.Board("k7/8/8/8/8/8/6Q1/7K b - - 0 1")
    for uci in "a8b8 h1g1 b8a7 g1h1".split():
        board.push_uci(uci)
    assert engine.choose(board, search.Turn(board, depth=2)).uci() == "a7b8"
    assert engine.choose(chess.Board(), search.Turn(chess.Board(), time=0.02))


def test_the_search_takes_a_pointer_on_all_threads(built):
    board, material = chess.Board(KIWIPETE), built("engine").material
    weights = search.Weights([100, 300, 300, 500, 900])
    ours, theirs = (
        search.Searcher(evaluate=one).search(board, depth=7) for one in (weights, material)
    )
    assert (ours.pv, ours.score, ours.nodes) == (theirs.pv, theirs.score, theirs.nodes)
    assert material(chess.Board("k7/8/8/8/8/8/8/KN6 b")) == -300
    searcher = pickle.loads(pickle.dumps(search.Searcher(threads=2, evaluate=material)))
    assert len(searcher._workers) == 2 and searcher.search(board, depth=5).move


@pytest.mark.parametrize("threads", [1, 3])
def test_an_exception_ends_the_search(built, threads):
    searcher = search.Searcher(threads=threads, evaluate=built("client").raising)
    with pytest.raises(LookupError, match="too few pieces"):
        searcher.search(chess.Board(KIWIPETE))
    assert searcher.search(chess.Board("k7/8/8/8/8/8/P7/K7 w"), depth=1).move


def test_self_play_takes_a_pointer(built, tmp_path):
    weights = search.Weights([100, 300, 300, 500, 900])
    for name, evaluate in {"a": built("engine").material, "b": weights}.items():
        assert training.selfplay(tmp_path / name, 25, nodes=20, evaluate=evaluate)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_a_pointer_without_a_name_cannot_travel(built):
    with pytest.raises(TypeError, match="global of its module"):
        pickle.dumps(built("client").nameless())
