import concurrent.futures
import gc
import sys

import pytest
from support import KIWIPETE, installed_script, is_running, program, wait_until

from chesscore import Board, Move, engine
from chesscore.engine import Limit, Mate, SimpleEngine

pytestmark = pytest.mark.unsanitized

FAKE = """
import os, sys, time
for line in sys.stdin:
    print(line, end="", file=open(sys.argv[1], "a"))
    word = line.split()[0]
    if word == sys.argv[2]:
        exec(sys.argv[3])
    elif word == "uci":
        print("id name", os.getpid())
        print("option name Book File type string default a min b")
        print("option name Style type combo default Solid var Solid var Very Wild")
        print("option name Hash type spin default 1 min 1 max 8\\nuciok")
    elif word == "isready":
        print("readyok")
    elif word == "go":
        print("info depth x nodes 5 score cp 9 lowerbound pv e2e4 e2e4 string a pv\\nbestmove e2e4")
    sys.stdout.flush()
"""


@pytest.fixture
def stockfish():
    with SimpleEngine.popen_uci(program("stockfish")) as running:
        yield running


@pytest.fixture
def fake(tmp_path):
    def start(word="", action="", timeout=10):
        running = SimpleEngine.popen_uci(
            [sys.executable, "-c", FAKE, tmp_path / "heard", word, action]
        )
        running.timeout = timeout
        return running

    return start


def assert_gone(pid):
    assert not is_running(pid)


@pytest.mark.slow
@pytest.mark.parametrize("board", [Board(), Board.from_chess960_pos(707)], ids=["standard", "960"])
def test_stockfish_plays_a_game_against_our_engine(stockfish, board):
    with SimpleEngine.popen_uci(installed_script("chesscore-uci")) as ours:
        while not board.is_game_over(claim_draw=True):
            side = stockfish if board.turn else ours
            board.push(side.play(board, Limit(nodes=2000), ponder=True).move)
    assert board.ply() > 20


def test_analyse(stockfish):
    stockfish.configure({"hash": 4, "UCI_ShowWDL": True})
    board = Board("7k/8/6K1/8/8/8/8/R7 w - - 0 1")
    info = stockfish.analyse(board, Limit(depth=4))
    assert (info["score"].white(), info["pv"][0].uci(), info["wdl"].white().wins) == (
        Mate(1),
        "a1a8",
        1000,
    )
    moves = [Move.from_uci("e1g1"), Move.from_uci("e2a6")]
    lines = stockfish.analyse(Board(KIWIPETE), Limit(depth=6), multipv=3, root_moves=moves)
    assert {line["pv"][0] for line in lines} == set(moves)
    assert stockfish.play(Board("R6k/8/6K1/8/8/8/8/8 b"), Limit(depth=2)).move is None


def test_analysis_runs_until_it_is_stopped(stockfish):
    with stockfish.analysis(Board()) as analysis:
        assert any(info.get("depth") == 8 for info in analysis)
    assert analysis.wait().move in Board().legal_moves
    abandoned = stockfish.analysis(Board())
    assert stockfish.play(Board(KIWIPETE), Limit(time=0.01)).move in Board(KIWIPETE).legal_moves
    list(abandoned)
    with pytest.raises(engine.AnalysisComplete):
        abandoned.get()


def test_options_and_malformed_information(fake, tmp_path):
    with fake() as running:
        assert running.options["book file"].default == "a min b"
        assert running.options["Style"].var == ["Solid", "Very Wild"]
        for bad in (
            {"Hash": 9},
            {"Style": "x"},
            {"Nope": 1},
            {"Book File": "x\nquit"},
            {"Book File": "x\rquit"},
        ):
            with pytest.raises(engine.EngineError):
                running.configure(bad)
        info = running.play(Board(), Limit(depth=1), info=engine.INFO_ALL, options={"Hash": 2}).info
        running.play(Board(), Limit(white_clock=1.5, black_clock=0, white_inc=0.1))
    score = engine.PovScore(engine.Cp(9), True)
    assert info == {
        "nodes": 5,
        "score": score,
        "lowerbound": True,
        "pv": [Move.from_uci("e2e4")],
        "string": "a pv",
    }
    assert (tmp_path / "heard").read_text().splitlines() == [
        *(
            "uci",
            "setoption name Hash value 2",
            "ucinewgame",
            "isready",
            "position startpos",
            "go depth 1",
        ),
        *("setoption name Hash value 1", "position startpos", "go wtime 1500 btime 1 winc 100"),
    ]


@pytest.mark.parametrize("uci", ["0000", "a1a1", "(none)"])
def test_spellings_of_no_move(fake, uci):
    with fake("go", f"print('bestmove {uci}')") as running:
        assert running.play(Board(), Limit(depth=1)).move == (
            None if "none" in uci else Move.null()
        )


@pytest.mark.parametrize(
    ("action", "limit", "error"),
    [
        ("os._exit(3)", Limit(depth=1), engine.EngineTerminatedError),
        ("os.close(1); time.sleep(99)", Limit(depth=1), engine.EngineTerminatedError),
        ("time.sleep(99)", Limit(depth=1), TimeoutError),
        ("pass", Limit(time=0.01), TimeoutError),
    ],
)
def test_an_engine_that_dies_or_hangs_raises_and_is_gone(fake, action, limit, error):
    running = fake("go", action, timeout=1 if error is TimeoutError else 10)
    with pytest.raises(error):
        running.play(Board(), limit)
    assert_gone(running.id["name"])
    with pytest.raises(engine.EngineTerminatedError):
        running.ping()


def test_an_illegal_move_is_an_error(fake):
    with (
        fake("go", "print('bestmove e2e5')") as running,
        pytest.raises(engine.EngineError, match="e2e5"),
    ):
        running.play(Board(), Limit(depth=1))


def test_a_forgotten_or_stubborn_engine_is_not_left_running(fake):
    pid = fake().id["name"]
    gc.collect()
    assert_gone(pid)
    stubborn = fake("quit", "time.sleep(99)", timeout=0.1)
    with pytest.raises(TimeoutError, match="'quit'"):
        stubborn.quit()
    assert_gone(stubborn.id["name"])
    with pytest.raises(TimeoutError, match="'uci'"):
        SimpleEngine.popen_uci([sys.executable, "-c", "import time; time.sleep(99)"], timeout=0.1)


def test_expected_results():
    assert engine.Cp(100).wdl() == engine.Wdl(500, 500, 0) == -engine.Cp(-100).wdl()
    assert engine.Cp(100).wdl(model="lichess").wins == 591
    assert engine.PovScore(Mate(-2), False).wdl().white().expectation() == 1


def test_options_are_read_as_uci_defines_them(fake, tmp_path):
    declared = "option\\tname Own  Book type check default True\\noption name Style type combo "
    with fake("uci", f"print('{declared}default A var A var Wild\\nuciok')") as running:
        running.configure({"own book": "False", "STYLE": "wild"})
        running.ping()
        assert running.options == {name.upper(): one for name, one in running.options.items()}
    assert (tmp_path / "heard").read_text().splitlines()[1:3] == [
        "setoption name Own Book value false",
        "setoption name Style value Wild",
    ]


def test_an_engine_that_dies_while_its_child_holds_the_pipe_is_dead_and_not_hung(fake):
    child = "[sys.executable, '-c', 'import time; time.sleep(99)']"
    with pytest.raises(engine.EngineTerminatedError):
        fake("go", f"import subprocess; subprocess.Popen({child}); os._exit(1)").play(
            Board(), Limit(depth=1)
        )


def test_a_search_that_another_thread_cuts_short_gives_no_result(stockfish):
    with concurrent.futures.ThreadPoolExecutor() as pool:
        for call in (stockfish.play, stockfish.analyse):
            search = pool.submit(call, Board(), Limit(depth=99))
            wait_until(lambda: stockfish.protocol.command)
            stockfish.ping()
            assert isinstance(search.exception(), concurrent.futures.CancelledError)
    cut = stockfish.analysis(Board(), Limit(depth=99))
    stockfish.ping()
    for finish in (cut.wait, lambda: list(cut)):
        with pytest.raises(concurrent.futures.CancelledError):
            finish()


def test_pondering_on_a_smaller_limit_is_no_hit(stockfish):
    board = Board()
    first = stockfish.play(board, Limit(depth=7), ponder=True)
    board.push(first.move)
    board.push(first.ponder)
    assert stockfish.play(board, Limit(depth=9), info=engine.INFO_ALL).info["depth"] == 9
