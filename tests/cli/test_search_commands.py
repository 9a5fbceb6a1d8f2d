import json

import pytest
from support import data_file

from chesscore import Board
from chesscore.search._review.problems import read_problems

MATE_IN_1 = "7k/8/6K1/8/8/8/8/R7 w - -"


def test_analyse_prints_lines_in_san(chesscore_command):
    result = chesscore_command("analyse", "--fen", MATE_IN_1, "--depth", 3, "--multipv", 2)
    assert result.out.count("1. Ra8#") == 3
    assert "Best move: Ra8# (#+1)" in result.out


def test_analyse_json(chesscore_command):
    arguments = ["--moves", "f3", "e5", "g4", "--time", 0.05, "--multipv", 2, "--json"]
    result = json.loads(chesscore_command("analyse", *arguments).out)
    assert (result["move"], result["score"]) == ("d8h4", {"cp": None, "mate": -1})
    assert len(result["lines"]) == 2


def test_analyse_a_finished_game(chesscore_command):
    assert "mate" in chesscore_command("analyse", "--fen", MATE_IN_1, "--moves", "Ra8").out


def test_solve(chesscore_command, tmp_path):
    lines = [
        f'{MATE_IN_1} bm Ra8#; id "a; b";',
        f"{MATE_IN_1} 31 64 ; am Ra7 Rb1\0",
        f"{MATE_IN_1} DM 1;",
        f"{MATE_IN_1} bm #1;",
        "7k/8/5K2/8/8/8/8/6Q1 b - - bm #-1;",
        f"{MATE_IN_1} bm Rh1 +;",
        f"{MATE_IN_1} bm Qa8;",
    ]
    path = tmp_path / "suite.epd"
    path.write_text("\r\n".join(lines), newline="")
    result = chesscore_command("solve", path, "--depth", 4)
    assert result.out.splitlines() == [
        "line 6: found Ra8# (#+1), expected bm Rh1+",
        "Solved 5 of 6; 1 lines could not be read.",
    ]
    assert "line 7: illegal san: 'Qa8'" in result.err
    first, second, *_ = read_problems(path)[0]
    assert (first.name, second.board.halfmove_clock, second.board.fullmove_number) == (
        "a; b",
        31,
        64,
    )


@pytest.mark.parametrize(("name", "size"), [("wac", 300), ("sts-v3", 1500)])
def test_public_suites_are_read_whole(name, size):
    problems, faults = read_problems(data_file(f"tactics/{name}.epd"))
    assert (len(problems), faults) == (size, [])


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["analyse", "--fen", "8/8/3p4/8/8/8/2R5/6K1 b"], "MISSING_KING"),
        (["analyse", "--time", -1], "time"),
        (["analyse", "--depth", 500], "depth"),
        (["solve", "no-such.epd"], "no-such.epd"),
        (["solve", __file__], "line 1"),
    ],
)
def test_bad_input_gets_one_line(chesscore_command, arguments, named):
    result = chesscore_command(*arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert named in result.err


def test_a_suite_reads_quoted_text_as_a_board_writes_it(tmp_path):
    board, name = Board(), 'a "b; bm d4" c\\'
    (path := tmp_path / "suite.epd").write_text(board.epd(id=name, bm=[board.parse_san("e4")]))
    (problem,), faults = read_problems(path)
    assert (problem.name, problem.describe(), faults) == (name, "bm e4", [])
