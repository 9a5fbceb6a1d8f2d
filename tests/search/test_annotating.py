"""Reviewing games, from Python and as a command."""

import io
import json

import pytest
from support import needs, program

from chesscore import BLACK, WHITE, pgn, search

MATED = """[White "A $x^$"]
[Annotator "Me"]

1. e4 { mine [%clk 0:05:00] } e5 (1... c5 $1) 2. Bc4 Nc6 3. Qh5 Nf6 { oops } 4. Qxf7# 1-0
"""
UNUSABLE = """1. e4 Ke5  {as typed} *

[Variant "Atomic"]

1. e4 *

[FEN "8/8/8/8/8/8/8/K7 w"]

1. Ka2 *
"""


def test_marks_lines_and_accuracy_join_what_the_user_wrote():
    game = pgn.read_game(io.StringIO(MATED))
    review = search.annotate(game, nodes=5000)
    first, *_, blunder, mate = game.mainline()
    assert (
        first.comment.startswith("mine [%clk 0:05:00]") and abs(first.eval().white().score()) < 99
    )
    assert str(first.variations[1]) == "1... c5 $1" and game.headers["Annotator"] == "Me"
    assert blunder.nags == {pgn.NAG_BLUNDER} and blunder.eval().white().mate() == 1
    better = blunder.parent.variations[1]
    assert "oops" in blunder.comment and f"Blunder. {better.san()} was best." in blunder.comment
    assert (review.moves[-2].mark, review.moves[-1].loss, mate.eval()) == ("??", 0, None)
    assert float(game.headers["BlackAccuracy"]) == round(review.accuracy(BLACK), 1) < 75
    assert review.accuracy(WHITE) > 80
    text = str(game)
    again = pgn.read_game(io.StringIO(text))
    search.annotate(again, nodes=5000)
    assert str(again) == text


def test_the_command_copies_what_it_cannot_search(tmp_path, chesscore_command):
    needs("matplotlib")
    source, out, plot = tmp_path / "in.pgn", tmp_path / "out.pgn", tmp_path / "plot.svg"
    source.write_text(f"{UNUSABLE}\n{MATED}")
    command = ["annotate", source, "-o", out, "--nodes", 2000]
    result = chesscore_command(*command, "--plot", plot, "--json")
    assert result.status == 1 and result.err.count("copied unchanged") == 3
    assert out.read_text().startswith(UNUSABLE) and "$4" in out.read_text()
    assert json.loads(result.out)["games"][3]["sides"][1]["??"] == 1 and "<svg" in plot.read_text()
    assert "--force" in chesscore_command(*command).err
    assert ".svg, .png or .pdf" in chesscore_command(*command, "--plot", tmp_path / "plot.doc").err


def test_an_interrupted_run_keeps_the_games_that_are_done(tmp_path):
    def interrupt_second_game(done, total):
        calls.append(done)
        if calls.count(3) == 2:
            raise KeyboardInterrupt

    source, out, calls = tmp_path / "in.pgn", tmp_path / "out.pgn.gz", []
    source.write_text(f"{MATED}\n" * 3)
    with pytest.raises(KeyboardInterrupt):
        search.annotate_file(source, out, nodes=500, progress=interrupt_second_game)
    assert ["WhiteAccuracy" in game.headers for game in pgn.read_games(out)] == [True]


def test_another_engine():
    game = pgn.read_game(io.StringIO(MATED.replace('[Annotator "Me"]\n', "")))
    review = search.annotate(game, nodes=2000, engine=f"{program('stockfish')},Hash=1")
    assert review.moves[-2].mark == "??" and game.headers["Annotator"].startswith("Stockfish")
    with pytest.raises(ValueError, match="cannot be started"):
        search.annotate(game, engine="no-such-engine")


def test_show_writes_a_picture(tmp_path, chesscore_command):
    chesscore_command("show", "--moves", "e4", "--attacks", "f1", "--svg", tmp_path / "a.svg")
    assert "lastmove e4" in (tmp_path / "a.svg").read_text()
