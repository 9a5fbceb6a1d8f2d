"""XBoard engines as the sides of a match."""

import io
import re
import shlex
import sys

import pytest
from support import program

from chesscore import Board, engine, pgn, search
from chesscore.search import matches
from chesscore.search.matches import Adjudication, Control, Side

# It meets `uci` with its first argument, and each `go` with the next.
PUPPET = """
import sys
answers = iter(sys.argv[2:] * 2)
for line in sys.stdin:
    word, *rest = line.split()
    if word == "go":
        print(next(answers), flush=True)
    elif said := {"uci": sys.argv[1], "protover": "feature ping=1 setboard=1 done=1"}.get(word):
        print(said, flush=True)
    elif word == "ping":
        print("pong", *rest, flush=True)
"""
REFUSAL = "Error (unknown command): uci"


def puppet(*answers, **more):
    return Side(shlex.join([sys.executable, "-ISc", PUPPET, *answers]), name="X", **more)


def opening(*moves, fen=Board.starting_fen):
    board = Board(fen)
    for move in moves:
        board.push_san(move)
    return [board]


@pytest.mark.parametrize(
    ("answer", "clock", "result", "reason"),
    [
        ("resign", 0, "0-1", "White resigns"),
        ("1/2-1/2 {fifty moves}", 99, "1/2-1/2", "White claims a draw"),
        ("1/2-1/2 {bored}", 0, "0-1", "White claimed a draw that the rules do not give"),
        ("move e1e8", 0, "0-1", "White broke the XBoard protocol: illegal"),
    ],
)
def test_an_answer_that_is_no_move(answer, clock, result, reason):
    openings = opening(fen=f"4k3/8/8/8/8/8/8/R3K3 w - - {clock} 90")
    game = matches.play([puppet(REFUSAL, answer), "random"], 2, openings=openings).games[0]
    assert game.result == result and game.reason.startswith(reason)
    assert game.is_forfeit == ("rules" in reason or "broke" in reason)


def test_the_opening_is_set_up_off_the_clock_and_counts_in_the_period(tmp_path):
    sides, log = [puppet("", "resign", protocol="xboard"), "random"], tmp_path / "log"
    matches.play(sides, 2, control=Control(90, 2, 40), openings=opening("e4", "e5"), log=log)
    sent = " ".join(re.findall(r">> (.*)", log.read_text()))
    assert sent.startswith("xboard ") and sent.count("new force e2e4 e7e5 ping") == 2
    assert sent.count("new") == 2 and "level 41 1:30 2 time 9000 otim 9000" in sent


@pytest.mark.parametrize(
    ("side", "conditions", "complaint"),
    [
        (puppet(""), {"timeout": 0.3}, "for an XBoard engine, add ,protocol=xboard"),
        (puppet(REFUSAL), {"chess960": True}, "does not support Chess960"),
        (puppet(REFUSAL), {"control": Control(5, nodes=9)}, "both nodes and a time"),
    ],
)
def test_what_an_engine_cannot_do_is_refused(side, conditions, complaint):
    with pytest.raises(ValueError, match=complaint):
        matches.play([side, "random"], 2, openings=opening(), **conditions)


def test_only_a_command_has_a_protocol():
    assert Side.parse("crafty,protocol=XBoard").protocol == "xboard"
    assert Side.parse("b.py:Bot,protocol=x").options == {"protocol": "x"}
    with pytest.raises(ValueError, match="uci or xboard"):
        Side.parse("crafty,protocol=cecp")


@pytest.mark.slow
@pytest.mark.unsanitized
@pytest.mark.parametrize("name", ["hoichess", "phalanx", "sjeng", "gnuchess", "fairymax"])
def test_a_real_engine_wins_from_any_opening(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    openings = opening("e4", "c5", "Nf3") + opening(
        fen="r3k2r/ppp2ppp/8/8/3pP3/8/PP3PPP/R3K2R b Kq e3"
    )
    standings = matches.play(
        [program(name), "random"], 4, control=Control(depth=3), openings=openings
    )
    assert not any(game.is_forfeit for game in standings.games)
    assert standings.score.wins and not standings.score.losses


@pytest.mark.slow
@pytest.mark.unsanitized
def test_an_engine_with_a_book_still_scores_every_position_of_a_review():
    game = pgn.read_game(io.StringIO("1. e4 e5 2. Qh5 Ke7 *"))
    assert search.annotate(game, engine=program("hoichess"), nodes=5000).moves[-1].mark == "??"


@pytest.mark.slow
@pytest.mark.unsanitized
def test_hoichess_is_told_its_clock_while_it_listens(tmp_path):
    log, games = tmp_path / "log", tmp_path / "m.pgn"
    conditions = {"control": Control(30, depth=2), "adjudication": Adjudication(max_moves=8)}
    matches.play([program("hoichess"), "random"], 2, log=log, pgn=games, **conditions)
    sent = " ".join(re.findall(r">> (.*)", log.read_text()))
    moves = sum(node.comment != "book" for one in pgn.read_games(games) for node in one.mainline())
    assert len(re.findall(r"time \d+ otim \d+ force", sent)) == sent.count(" go") >= moves // 2


@pytest.mark.slow
@pytest.mark.unsanitized
@pytest.mark.parametrize(
    ("name", "limit", "level"),
    [
        ("hoichess", engine.Limit(time=0.05), "level 100 0:06 0"),
        ("sjeng", engine.Limit(white_clock=3, remaining_moves=10), "level 0 0:03 0"),
    ],
)
def test_a_short_time_is_given_in_a_form_that_the_engine_uses(name, limit, level, caplog):
    caplog.set_level("DEBUG", "chess.engine")
    with engine.SimpleEngine.popen_xboard(program(name)) as xboard:
        assert xboard.play(Board("4k3/pppp4/8/8/8/8/PPPP4/R3K3 w"), limit).move
    assert f"<< {level}" in caplog.text
