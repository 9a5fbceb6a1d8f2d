import functools
import json
import os
import re
import shlex
import sys
import threading
import time

import faulty_generator
import pytest
from support import IS_WINDOWS, KIWIPETE, is_running, program, wait_until

from chesscore import Board, Move, perft
from chesscore.perft._debugging._divide_text import read_count, read_divide

SCRIPT = [sys.executable, "-S", faulty_generator.__file__]
PINNED = "4k3/8/8/K2pP2r/8/8/8/8 w - d6 0 1"

# Each fault's kind, the most pieces that it needs, and the cause that must be named.
FAULTS = {
    "en passant pin": (
        "generator",
        5,
        "e5d6 takes en passant, but that leaves the king on a5 open to the rook on h5",
    ),
    "through check": ("generator", 4, "e1g1 castles through f1, which the bishop on a6 attacks"),
    "out of check": ("generator", 4, "castles out of check from the rook on e8"),
    "b1 attacked": ("generator", 4, "leaves out .* the attack on b1 does not matter"),
    "b1 full": ("generator", 4, "castles queenside, but the knight on b1 is in the way"),
    "no underpromotion": ("generator", 3, r"leaves out a move \(underpromotion\)"),
    "queen twice": ("generator", 3, "repeats a move .* promotes to a queen"),
    "pawn wraps": ("generator", 4, "wraps a pawn round the edge"),
    "double push jumps": ("generator", 4, "pushes a pawn through the knight on [ah]3"),
    "kings touch": ("generator", 2, "which the king on e5 attacks"),
    "king shades": ("generator", 3, "the rook on a3 attacks through the square that it left"),
    "stale en passant": ("make", 4, "keeps the en passant square c6 when it makes a5"),
    "no en passant square": ("make", 4, "does not make d6 the en passant square"),
    "victim stays": ("make", 4, "leaves the pawn on c5 where it stood .* en passant"),
    "rights outlive rook": ("make", 4, "keeps Black's right to castle .* takes the rook on a8"),
    "rook stays": ("make", 3, "does not move the rook when it makes e1g1"),
    "always a queen": ("make", 4, "puts a queen on b8 .* promotes to a bishop"),
    "victim not restored": ("unmake", 4, "after it takes back d5c6, .* en passant"),
    "promotion not undone": ("unmake", 3, "after it takes back .* promotes"),
    "rights not restored": ("unmake", 4, "after it takes back a1a8"),
}


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_placed_and_named(fault):
    kind, pieces, cause = FAULTS[fault]
    subject = functools.partial(faulty_generator.divide, fault=fault)
    report = perft.debug(subject, depth=3)
    assert not report.ok
    assert report.fault.kind == report.smallest.kind == kind
    assert re.search(cause, report.smallest.cause), report.smallest.cause
    assert Board(report.smallest.start).piece_count() <= pieces
    for found in (report.fault, report.smallest):
        board = Board(found.start)
        for move in found.moves:
            board.push_uci(move)
        assert board.fen(en_passant="fen") == found.fen
        assert found.fen in str(report)
        true = [(move.uci(), leaves) for move, leaves in perft.divide(board, found.depth).items()]
        assert sorted(subject(found.start, found.moves, found.depth)) != sorted(true)


def test_a_fault_is_followed_down_from_a_wrong_total():
    subject = functools.partial(faulty_generator.divide, fault="double push jumps")
    report = perft.debug(subject, Board(), depth=4)
    assert (report.mismatch.depth, report.mismatch.expected) == (3, 8902)
    assert (len(report.fault.moves), report.smallest.moves) == (2, [])


@pytest.mark.parametrize(
    ("function", "sees_make"),
    [
        ("divide", True),
        pytest.param("legal_moves", False, marks=pytest.mark.slow),
        pytest.param("moves_after", True, marks=pytest.mark.slow),
    ],
)
def test_each_form_of_function(function, sees_make, monkeypatch):
    subject = getattr(faulty_generator, function)
    assert perft.debug(subject, depth=2).ok
    monkeypatch.setenv("FAULT", "en passant pin")
    assert perft.debug(subject).smallest.fen == PINNED
    monkeypatch.setenv("FAULT", "rook stays")
    assert perft.debug(subject, depth=2).ok != sees_make


@pytest.mark.slow
@pytest.mark.parametrize(
    "habits",
    [
        {"LINE": "{}: {}", "TOTAL": "\nNodes searched: {}"},
        {"LINE": "{} - {:,}", "TOTAL": "Total: {}\nNodes: 0", "COMMAND": "divide"},
        {"LINE": "info string {} {}", "TOTAL": "done", "COMMAND": "perft"},
    ],
)
def test_uci_engines_with_other_habits(habits, monkeypatch):
    for name, value in {**habits, "FAULT": "rights outlive rook"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("chesscore.perft._debugging._uci_subject._PATIENCE", 1)
    assert perft.debug(SCRIPT, depth=2).smallest.moves == ["b6a8"]


@pytest.mark.parametrize(
    "line",
    [
        "b7b8q: 1234",
        "b7b8q 1234",
        "b7b8Q:1234",
        "b7-b8=Q - 1,234",
        " 3. b7b8q moves = 1234 (0.1 s)",
        "move 3 : b7b8q : 1234",
        "move b7b8q nodes 1234",
        "info string b7b8q -> 1_234",
        "b8=Q+\t1234\r",
    ],
)
@pytest.mark.parametrize(
    "total", ["1234", "Nodes searched: 1,234", "Total nodes = 1234 in 2 ms", "perft(3) = 1234"]
)
def test_divide_spellings(line, total):
    board = Board("4k3/1P6/8/8/8/8/8/4K3 w")
    lines = ["Depth: 3", "", line, "Moves: 1", "Time: 12 ms", total]
    assert read_divide(board, lines) == [(Move.from_uci("b7b8q"), 1234)]
    with pytest.raises(ValueError, match="a total of 1234, but counts that add up to 2468"):
        read_divide(board, [line, *lines])


def test_the_command_on_a_perftree_script(chesscore_command, monkeypatch):
    arguments = [
        "debug",
        shlex.join(SCRIPT),
        "--protocol",
        "perftree",
        "--fen",
        PINNED,
        "--depth",
        2,
    ]
    result = chesscore_command(*arguments)
    assert (result.status, result.out[:14]) == (0, "No fault found")
    monkeypatch.setenv("FAULT", "en passant pin")
    result = chesscore_command(*arguments)
    assert result.status == 1
    assert "  5  K . . p P . . r" in result.out
    assert "Extra: e5d6 takes en passant, but" in result.out
    report = json.loads(chesscore_command(*arguments, "--json").out)
    assert not report["ok"]
    assert report["fault"]["wrong_moves"][0]["rule"] == "en passant pin"


@pytest.mark.slow
def test_stockfish_comes_out_clean(chesscore_command, tmp_path, monkeypatch):
    monkeypatch.setattr("chesscore.perft._debugging._debug._SECONDS", 0.5)
    stockfish, suite = program("stockfish"), tmp_path / "tricky.epd"
    report = perft.debug(stockfish)
    assert report.ok
    assert len(report.depths) == 31  # with the Chess960 ones
    assert max(report.depths) > 2
    assert chesscore_command("suite", suite, "--count", 36, "--depth", 3, "--chess960").status == 0
    assert "All 108 counts match" in chesscore_command("verify", suite, "--engine", stockfish).out
    assert chesscore_command("debug", stockfish, "--suite", suite, "--depth", 2).status == 0


def test_verify_finds_another_engine_wrong(chesscore_command, monkeypatch):
    arguments = [
        "verify",
        "--engine",
        f"{faulty_generator.__file__}:legal_moves",
        "--max-nodes",
        500,
    ]
    assert chesscore_command(*arguments).status == 0
    monkeypatch.setenv("FAULT", "no underpromotion")
    assert chesscore_command(*arguments).status == 1


def test_suites_are_seeded_and_show_their_themes(chesscore_command, tmp_path):
    first, again, other = (
        chesscore_command("suite", "--count", 12, "--depth", 1, "--seed", seed).out
        for seed in (1, 1, 2)
    )
    assert first == again != other
    (path := tmp_path / "suite.epd").write_text(first)
    assert all(case.board().is_valid() for case in perft.read_suite(path))
    assert chesscore_command("suite", path).status == 2
    for fault in ("through check", "out of check", "no underpromotion"):
        assert not perft.debug(functools.partial(faulty_generator.divide, fault=fault), path).ok


def patience_for(complaint):
    return 0.5 if "within 0.5 s" in complaint else 12 if IS_WINDOWS else 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("protocol", "code", "complaint"),
    [
        ("uci", "echo 'no net' >&2; exit 3", "ended with status 3 after 'uci'; it said 'no net'"),
        ("uci", "echo hello; sleep 60", "did not answer 'uci' within 0.5 s; it said 'hello'"),
        ("uci", "yes", "printed more than 10000 lines"),
        ("uci", "while read x; do echo uciok; echo readyok; done", "gave no lines like 'e2e4: 20'"),
        ("perftree", "echo oops; kill -SEGV $$", r"Segmentation fault\); it said 'oops'"),
        ("perftree", "echo thinking; sleep 60", "did not finish within 0.5 s; it said 'thinking'"),
        ("perftree", "echo 'usage: x'", "printed no lines like 'e2e4: 20'; it said 'usage: x'"),
        ("perftree", "yes", "printed more than 4 MB"),
    ],
)
def test_a_program_that_misbehaves_is_quoted_and_ended(protocol, code, complaint, tmp_path):
    pids = tmp_path / "pids"
    script = f"sleep 60 >/dev/null & echo $$ $! > {pids}; {code}"
    with pytest.raises(perft.SubjectError, match=complaint):
        perft.debug(
            [program("sh"), "-c", script], protocol=protocol, timeout=patience_for(complaint)
        )
    wait_until(lambda: not any(map(is_running, pids.read_text().split())), 5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("function", "complaint"),
    [
        (
            lambda fen: 1 / 0,
            r"raised ZeroDivisionError.* at .*(test_debug.py|code>), line \d+ in r3k2r/",
        ),
        (lambda fen: (int(fen) for _ in "a"), "raised ValueError"),
        (lambda fen: time.sleep(60), "did not return within 0.5 s"),
        (lambda fen: os._exit(4), "ended with status 4"),
        (lambda fen: None, "returned None, not moves like 'e2e4'"),
        (lambda fen: ["pawn up"], r"returned \['pawn up'\]"),
        (lambda fen, moves, depth: 48, "returned 48, not counts for moves"),
        ("no_such_module:moves", "No module named 'no_such_module'"),
        ("./no-such-engine", "cannot be started: (No such file|.*find the file|File not found)"),
    ],
)
def test_a_function_that_misbehaves(function, complaint):
    with pytest.raises(perft.SubjectError, match=complaint):
        perft.debug(function, Board(KIWIPETE), timeout=patience_for(complaint))


def test_a_function_that_cannot_travel_is_refused_with_advice():
    lock = threading.Lock()
    with pytest.raises(perft.SubjectError, match="name it as module:function"):
        perft.debug(lambda fen: lock and [])


def test_an_impossible_position_proves_nothing():
    with pytest.raises(ValueError, match="OPPOSITE_CHECK"):
        perft.debug(faulty_generator.legal_moves, Board("k7/8/8/8/8/8/8/R3K3 w"))


def test_a_wrong_fen_reader_is_told_from_a_wrong_generator():
    def forgets_en_passant(fen, moves):
        board = Board(fen)
        board.ep_square = None
        for move in moves:
            board.push_uci(move)
        return list(board.legal_moves)

    report = perft.debug(forgets_en_passant, Board("4k3/8/8/8/3pP3/8/8/4K3 b - e3 0 1"), depth=1)
    assert report.fault.kind == "fen"


@pytest.mark.parametrize(
    "text",
    [
        "8902",
        "Nodes searched: 8,902",
        "perft 3 8902",
        "8902 nodes in 12 ms",
        "perft(1) = 20\nperft(2) = 400\nperft(3) = 8902 (0.1 s)\nTime: 12",
        "info depth 2 nodes 400\ninfo depth 3 nodes 8902 time 5",
    ],
)
def test_total_spellings(text):
    assert read_count(Board(), 3, text.splitlines()) == 8902
    with pytest.raises(ValueError, match="several numbers"):
        read_count(Board(), 3, [*text.splitlines(), "12"])


TOTALS = """
import sys, threading, chesscore
def count(depth):
    for ply in range(1, depth + 1):
        print(f"depth {ply}: {chesscore.perft.count(board, ply)}", flush=True)
for line in sys.stdin:
    word, _, rest = line.strip().partition(" ")
    if word == "position":
        board = chesscore.Board(*[rest[4:]] * rest.startswith("fen"))
    elif word == "perft":
        threading.Timer(0.02, count, [int(rest)]).start()
    print({"uci": "uciok", "isready": "readyok"}.get(word, ""), flush=True)
"""


@pytest.mark.slow
def test_an_engine_that_prints_only_totals(chesscore_command, tmp_path):
    (tmp_path / "totals.py").write_text(TOTALS)
    (suite := tmp_path / "suite.csv").write_text("4k3/8/8/8/8/8/8/4K2R w K -,15,66,1198")
    engine = f'"{sys.executable}" "{tmp_path / "totals.py"}"'
    result = chesscore_command("verify", "--engine", engine, suite)
    assert (result.status, "depth 3: expected 1198, got 1197" in result.out) == (1, True)
    assert "1 of 3" in result.out
    assert "only a total, which verify can check" in chesscore_command("debug", engine).err
