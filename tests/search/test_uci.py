import contextlib
import io
import subprocess
import sys
import threading

import chess
import chess.engine
import pytest
from support import ROOT, data_file, installed_script

from chesscore import pgn, polyglot

ENGINE = [installed_script("chesscore-uci")]

pytestmark = pytest.mark.unsanitized


def serving(engine):
    return [sys.executable, "-P", "-c", f"from chesscore.search import *\n{engine}"]


def transcript(*commands, engine=ENGINE):
    text = "".join(f"{command}\n" for command in commands).encode("latin-1")
    result = subprocess.run(engine, input=text, capture_output=True, timeout=60)
    assert result.returncode == 0, result.stderr
    return result.stdout.decode().splitlines()


def best_moves(lines):
    return [line.split()[1] for line in lines if line.startswith("bestmove")]


@contextlib.contextmanager
def conversation():
    """Gives a function that sends commands and reads up to a line with a prefix."""
    pipe = subprocess.PIPE
    with subprocess.Popen(ENGINE, stdin=pipe, stdout=pipe, text=True, bufsize=1) as process:

        def ask(commands, prefix):
            print(commands, file=process.stdin)
            lines = []
            while not (lines and lines[-1].startswith(prefix)):
                lines.append(process.stdout.readline())
                assert lines[-1], "the engine went silent"
            return lines

        watchdog = threading.Timer(60, process.kill)
        watchdog.start()
        try:
            yield ask
        finally:
            watchdog.cancel()
            process.kill()


@pytest.mark.parametrize("board", [chess.Board(), chess.Board.from_chess960_pos(707)], ids=repr)
def test_python_chess_plays_a_whole_game(board):
    limit = chess.engine.Limit(white_clock=0.3, black_clock=0.3, white_inc=0.01, black_inc=0.01)
    with chess.engine.SimpleEngine.popen_uci(ENGINE) as engine:
        engine.configure({"Hash": 4, "Threads": 2, "OwnBook": True, "Move Overhead": 20})
        while not board.is_game_over(claim_draw=True):
            move = engine.play(board, limit, ponder=board.ply() % 5 == 0).move
            assert move in board.legal_moves
            board.push(move)
    assert board.ply() > 10


def test_analysis_has_every_field():
    board = chess.Board("r3k3/8/8/8/8/8/8/RK5R w HAa - 0 1", chess960=True)
    moves = [chess.Move.from_uci("b1h1"), chess.Move.from_uci("a1a8")]
    with chess.engine.SimpleEngine.popen_uci(ENGINE) as engine:
        infos = engine.analyse(board, chess.engine.Limit(depth=6), multipv=3, root_moves=moves)
    assert [info["pv"][0] for info in infos] == moves[::-1]
    assert {"depth", "seldepth", "score", "nodes", "nps", "hashfull", "time"} <= infos[0].keys()


@pytest.mark.parametrize("go", ["go infinite", "go ponder depth 1", "go infinite depth 1", "go"])
def test_isready_is_answered_while_the_move_waits_for_stop(go):
    with conversation() as ask:
        before = ask(go, "info depth 1") + ask("isready", "readyok")
        assert not best_moves(before)
        assert len(best_moves(ask("stop", "bestmove") + ask("stop\nisready", "readyok"))) == 1


def test_ponderhit_starts_the_clock():
    with conversation() as ask:
        assert not best_moves(ask("go ponder wtime 1 btime 1", "info depth 9"))
        assert len(best_moves(ask("ponderhit", "bestmove"))) == 1


def test_a_finished_position_gets_the_null_move():
    lines = transcript("position fen R6k/8/6K1/8/8/8/8/8 b - - 0 1", "go depth 2")
    assert "score mate 0" in lines[0]
    assert lines[1:] == ["bestmove 0000"]


def test_every_go_gets_one_legal_move():
    goes = [
        "wtime 1 btime 1",
        "wtime -50 btime -50 movestogo 0",
        "btime 100 binc 9000 movestogo 1",
        "movetime 0",
        "nodes 1",
        "depth 0",
        "mate 1",
        "depth 2 searchmoves e7e5 zz",
        "depth x nodes 50",
        "infinite",
        "ponder",
    ]
    moves = best_moves(transcript("position startpos moves c2c4", *(f"go {go}" for go in goes)))
    board = chess.Board()
    board.push_uci("c2c4")
    assert len(moves) == len(goes)
    assert all(chess.Move.from_uci(move) in board.legal_moves for move in moves)


@pytest.mark.parametrize(
    ("command", "said", "has_move"),
    [
        ("castle \xff", "unknown command", True),
        ("setoption name Hash value lots", "Hash must be", True),
        ("setoption name Hash value 1000000", "cannot allocate", True),
        ("setoption name Player value nobody", "Player must be", True),
        ("setoption name NalimovPath value x", "no such option", True),
        ("go perft -1", "depth must be", True),
        ("position", "startpos", False),
        ("position fen 8/8", "8 ranks", False),
        ("position startpos moves e2e5", "illegal uci", False),
        ("position fen 8/8/3p4/8/8/8/2R5/6K1 b - - 0 1", "MISSING_KING", False),
    ],
)
def test_bad_input_gets_an_info_string(command, said, has_move):
    lines = transcript(command, "go depth 1", "position startpos", "go depth 1")
    assert lines[0].startswith("info string ")
    assert said in lines[0]
    assert [move != "0000" for move in best_moves(lines)] == [has_move, True]


def test_the_customary_commands():
    lines = transcript("junk position  startpos\tmoves e2e4\r", "d", "go perft 3")
    assert "Fen: rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1" in lines
    assert "e7e5: 835" in lines
    assert "Nodes searched: 13160" in lines
    assert transcript("go perft 20", "stop") == ["info string perft stopped"]
    assert transcript("bench")[0].endswith(" nps")


def test_piped_searches_each_run_to_their_end():
    lines = transcript("go nodes 900000", "ucinewgame", "go nodes 900000")
    assert sum(" nodes 900000 " in line for line in lines) == 2
    assert len(best_moves(transcript("go depth 99", "go depth 99", "stop"))) == 2


def test_quit_ends_a_long_search():
    assert len(best_moves(transcript("go depth 99", "quit", "go depth 1"))) == 1


def test_the_player_and_book_options():
    lines = transcript("setoption name player value Minimax", "go wtime 9000")
    assert " nodes 440 " in lines[-2]
    assert transcript("setoption name OwnBook value true", "go depth 1")[0].startswith(
        "info string book"
    )


def test_a_users_evaluation_or_player_is_served():
    edge = "serve_uci(Searcher(evaluate=lambda b: print('noise') or -50 * (b.pawns >> 16 & 1)))"
    lines = transcript("position fen 4k3/8/8/8/8/8/P7/4K3 w", "go depth 1", engine=serving(edge))
    assert "noise" not in lines
    assert "score cp 50" in lines[0]
    last = "class P:\n def choose(_, b): return [*b.legal_moves][-1]\nserve_uci(P(), name='a\\nb')"
    lines = transcript("uci", "go movetime 5", engine=serving(last))
    assert (lines[0], lines[-1]) == ("id name a b", "bestmove a2a4")


def test_a_failing_evaluation_gets_its_reason_and_no_move():
    lines = transcript(
        "go depth 3", engine=serving("serve_uci(Searcher(evaluate=lambda b: 1 / 0))")
    )
    assert lines == [
        "info string ZeroDivisionError: division by zero, at <string>:2 in <lambda>",
        "bestmove 0000",
    ]


def test_a_greater_syzygy_probe_depth_probes_less():
    def hits(depth):
        settings = {"Path": data_file("syzygy"), "ProbeLimit": 4, "ProbeDepth": depth}
        options = [f"setoption name Syzygy{name} value {value}" for name, value in settings.items()]
        words = transcript(*options, "position fen 4k3/3rp3/8/8/8/8/3R4/4K3 b", "go depth 6")[-2]
        return int(words.partition(" tbhits ")[2].partition(" ")[0] or 0)

    assert hits(1) > hits(100)


def test_the_example_engine():
    example = [sys.executable, "-P", ROOT / "examples" / "uci_engine.py"]
    lines = transcript("position fen k7/8/8/3q4/4P3/8/8/K7 w", "go depth 4", engine=example)
    assert best_moves(lines) == ["e4d5"]


def test_a_polyglot_book_file(tmp_path):
    path = tmp_path / "My Book.bin"
    polyglot.write_book(path, pgn.read_games(io.StringIO("1. h4 1-0")))
    options = ["setoption name OwnBook value true", f"setoption name BookFile value {path}"]
    assert best_moves(transcript(*options, "go depth 1")) == ["h2h4"]
    lines = transcript(options[0], f"{options[1]}.missing", "go depth 1")
    assert best_moves(lines) and not any("book: " in line for line in lines)


def test_no_other_evaluation_plays_for_one_that_is_missing():
    lines = transcript("setoption name Evaluation value typo.net", "go depth 1")
    assert any("typo.net could not be loaded" in line for line in lines)


@pytest.mark.parametrize(
    "fen",
    [
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBN1 w KQkq - 0 1",
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq e6 0 1",
        "rnbqkbnr/pppppppp/8/8/8/Q7/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
        "rnbqkbnr/pppppppp/pppppppp/nnnnnnnn/NNNNNNNN/PPPPPPPP/PPPPPPPP/RNBQKBNR w - - 0 1",
        "qqqqkqqq/qqqqqqqq/pppppppp/8/8/PPPPPPPP/QQQQQQQQ/QQQQKQQQ w - - 0 1",
        "7k/6pp/8/8/QQQQQ3/QQQQQQQQ/QQQQQQQQ/KQQQQQQQ b - - 0 1",
    ],
)
@pytest.mark.parametrize("evaluation", ["", "setoption name Evaluation value classical"])
def test_play_goes_on_with_unusable_rights_and_extra_material(fen, evaluation):
    [move] = best_moves(transcript(evaluation, f"position fen {fen}", "go nodes 5000"))
    assert chess.Move.from_uci(move) in chess.Board(fen).legal_moves


def test_searchmoves_with_no_legal_move_searches_nothing():
    assert best_moves(transcript("position startpos", "go depth 2 searchmoves e2e5")) == ["0000"]


def test_a_book_move_has_a_scored_info():
    lines = transcript("setoption name OwnBook value true", "position startpos", "go depth 2")
    assert " score " in lines[-2] and f" pv {best_moves(lines)[0]}" in lines[-2]


def test_bench_as_an_argument():
    words = transcript(engine=[*ENGINE, "bench"])[-1].split()
    assert (words[1], words[3]) == ("nodes", "nps") and int(words[0]) > 0
