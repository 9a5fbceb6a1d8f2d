import contextlib
import io
import os
import select

import pytest
from support import arbitrary_boards, interrupt, start_command, wait_until

from chesscore import Board, pgn
from chesscore._explain.positions import impossibilities

MATE_IN_TWO = "7k/8/8/8/8/8/R7/KR6 w - - 0 1"


@contextlib.contextmanager
def terminal(*arguments):
    """Gives the process, and a function that types and then reads until some text appears."""
    ours, theirs = pytest.importorskip(
        "pty", reason="Windows has no pty", exc_type=ImportError
    ).openpty()
    environment = {**os.environ, "TERM": "xterm-256color", "NO_COLOR": "", "PYTHONUTF8": "1"}
    ends = {"stdin": theirs, "stdout": theirs, "stderr": theirs, "env": environment}
    with start_command("play", *arguments, **ends) as process:

        def converse(typed, awaited="\n> "):
            os.write(ours, typed.encode())
            seen = b""
            while awaited.encode() not in seen.replace(b"\x1b[?2004h", b""):
                assert select.select([ours], [], [], 30)[0], seen
                seen += os.read(ours, 4096)
            return seen.decode()

        try:
            yield process, converse
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def saved_game(path):
    [game] = pgn.read_games(path)
    return game


def test_a_game_through_a_terminal(tmp_path):
    with terminal("--fen", MATE_IN_TWO, "--level", 6) as (process, converse):
        screen = converse("")
        assert "♜" in screen
        assert "48;5;" in screen or "48;2;" in screen
        assert "No: Nf3 needs a knight, and White has none." in converse("Nf3\n")
        assert "no move to take back" in converse("undo\n")
        assert "(#+2)" in converse("hint\n")
        reply = converse("ra7\n")
        assert "best plays 1... Kg8 (score #+1, depth " in reply
        assert "positions, " in reply
        converse("undo\n")
        assert MATE_IN_TWO in converse("fen\n")
        converse(f"save {tmp_path / 'game.pgn'}\n")
        converse("a2a7\n")
        assert "White wins: checkmate (1-0)" in converse("Rb8\n")
        converse("\x04", "The game is in")
        assert process.wait(10) == 0
    game = saved_game(tmp_path / "game.pgn")
    assert (game.headers["Result"], game.end().board().san_stack()) == (
        "1-0",
        ["Ra7", "Kg8", "Rb8#"],
    )


def test_ctrl_c_while_the_engine_thinks_loses_nothing(tmp_path):
    with terminal("--pgn", tmp_path / "g.pgn", "--time", 60, "--no-book") as (process, converse):
        converse("")
        converse("e4\n", "e4")
        wait_until(lambda: "1. e4" in (tmp_path / "g.pgn").read_text())
        interrupt(process)
        assert process.wait(5) == 130
    assert saved_game(tmp_path / "g.pgn").end().board().san_stack() == ["e4"]


def test_a_question_has_no_full_stop(chesscore_command, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("bc3\n"))
    result = chesscore_command("play", "--fen", "k7/8/8/8/8/2n5/1P1B4/7K w")
    assert "No: does bc3 mean bxc3 or Bxc3?\n" in result.out


def test_playing_black_resigning_and_keeping_other_files(chesscore_command, monkeypatch, tmp_path):
    (other := tmp_path / "other.pgn").write_text("mine")
    assert chesscore_command("play", "--pgn", other).status == 2
    monkeypatch.setattr("sys.stdin", io.StringIO(f"save {other}\nsave /no/such/g\nresign\ne5\n"))
    arguments = ["--colour", "black", "--player", "shelter", "--pgn", tmp_path / "g.pgn"]
    result = chesscore_command("play", *arguments)
    assert result.status == 0
    assert "(book: " in result.out
    assert "    h  g  f  e  d  c  b  a" in result.out
    assert "No: the game is over." in result.out
    assert other.read_text() == "mine"
    headers = saved_game(tmp_path / "g.pgn").headers
    assert (headers["White"], headers["Result"]) == ("chesscore shelter", "1-0")


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        ([], " 1  R  N  B  Q  K  B  N  R "),
        (["--attacks", "G1"], "0x0000000000a01000 = 10489856: e2 f3 h3"),
        (["0x8000000000000001ULL"], " 1 [.] .  .  .  .  .  .  . "),
        (["258"], "b1 a2"),
        (["--moves", "e4", "f5", "Qh5", "--bitboard", "checkers"], "[Q]"),
        (["8/8/8/8/8/8/8/K7 w"], "Impossible: Black has no king."),
    ],
)
def test_show(chesscore_command, arguments, shown):
    assert shown in chesscore_command("show", *arguments).out


@pytest.mark.parametrize("arguments", [[2**64], ["nonsense"], ["--attacks", "e4"], ["8/8 w"]])
def test_show_refuses(chesscore_command, arguments):
    assert chesscore_command("show", *arguments).status == 2


def test_every_impossible_position_gets_a_reason_and_no_other_does():
    for board in [*arbitrary_boards(4, 1500), Board()]:
        assert bool(impossibilities(board)) != board.is_valid(), board.fen()
