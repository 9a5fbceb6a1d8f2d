"""Reviewing games, from Python and as a command."""

import io
import itertools
import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from support import SAMPLES, needs, program

from chesscore import BLACK, WHITE, pgn, search
from chesscore.pgn import _sources
from chesscore.search import mcts
from chesscore.search._review import journaling
from chesscore.search._review.marking import users_comments
from chesscore.search._review.reports import names_of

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
    assert "oops" in blunder.comment and f"forced mate. {better.san()} was best." in blunder.comment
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


def interrupting(after):
    """A `progress` that lets that many positions be searched."""
    calls = itertools.count(1)

    def progress(done, total):
        if next(calls) > after:
            raise KeyboardInterrupt

    return progress


def test_an_interrupted_run_resumes_and_never_leaves_a_part(tmp_path):
    source, out, whole = tmp_path / "in.pgn", tmp_path / "out.pgn", io.BytesIO()
    source.write_text(f"{MATED}\n1. d4 *\n\n1. f3 e5 2. g4 Qh4# 0-1")
    search.annotate_file(source, whole, nodes=500)
    out.write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        search.annotate_file(source, out, nodes=500, overwrite=True, progress=interrupting(9))
    assert out.read_text() == "earlier"
    seen, rest = [], interrupting(7)  # the positions of the last two games
    search.annotate_file(
        source, out, nodes=500, overwrite=True, progress=rest, callback=seen.append
    )
    assert out.read_bytes() == whole.getvalue() and len(seen) == 3
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.pgn", "out.pgn"]


def test_a_mended_file_resumes_but_other_limits_do_not(tmp_path):
    source, out = tmp_path / "in.pgn", tmp_path / "out.pgn"
    source.write_bytes(b'1. e4 *\n\n[White "M\xfcller"]\n\n1. d4 *')
    for nodes, overwrite in (40, False), (50, True):
        with pytest.raises(UnicodeError):
            search.annotate_file(source, out, nodes=nodes, overwrite=overwrite)
    with pytest.raises(ValueError, match=r"another job: its nodes is 50, not 60.*--force"):
        search.annotate_file(source, out, nodes=60)
    assert not out.exists()
    search.annotate_file(source, out, nodes=50, encoding="latin-1", progress=interrupting(2))
    assert "Müller" in out.read_text("utf-8")


def test_a_stored_journal(tmp_path, monkeypatch, caplog):
    source, journal = tmp_path / "in.pgn", tmp_path / "journal"
    source.write_text(MATED)
    shutil.copy(SAMPLES / "annotate-format-1.journal", journal)
    build = json.loads(journal.read_text().splitlines()[0])["fingerprint"]["build"]
    monkeypatch.setattr(journaling, "engine_build", lambda: build)
    out, none = io.BytesIO(), interrupting(0)
    search.annotate_file(source, out, nodes=5000, journal=journal, progress=none)
    assert b"Nf6 $4" in out.getvalue()
    with pytest.raises(ValueError, match="another job"):
        search.annotate_file(source, out, nodes=5, journal=journal, overwrite=True)
    build = "another"
    with pytest.raises(KeyboardInterrupt):
        search.annotate_file(source, out, nodes=5000, journal=journal, progress=none)
    assert "started again: it was begun by another build" in caplog.text


@pytest.mark.slow
def test_games_that_were_reported_survive_being_killed(tmp_path):
    (tmp_path / "in.pgn").write_text(f"{MATED}\n" * 500)
    command = [sys.executable, "-m", "chesscore", "annotate", "in.pgn", "-o", "out.pgn"]
    with subprocess.Popen([*command, "--nodes=2000"], cwd=tmp_path, stdout=subprocess.PIPE) as job:
        job.stdout.readline()
        job.kill()
    out, none = tmp_path / "out.pgn", interrupting(0)
    assert not out.exists()
    search.annotate_file(tmp_path / "in.pgn", out, nodes=2000, progress=none)
    assert out.read_text().count("Nf6 $4") == 500


def test_comments_after_semicolons_are_kept(tmp_path):
    source, out = tmp_path / "in.pgn", io.BytesIO()
    text = """; head
A title; no comment
[White "a;b"] ; tag
[Black "c\\"];d"]

; first
1. e4 ; one { (
% not; this
e5 { two; three } 2. ; four
Nf3 (; five
2. f4 <no;r> ; six
) ; seven
* ; last
"""
    source.write_bytes(text.replace("\n", "\r\n").encode())
    assert search.annotate_file(source, out, nodes=10) == []
    game = pgn.read_game(io.StringIO(out.getvalue().decode()))
    notes = [users_comments(node) for node in (game, *game.mainline())]
    assert notes == ["tag first", "one  ( not; this", "two; three four", "seven last"]
    assert out.getvalue().startswith(b"; head\nA title; no comment\n\n[Event")
    assert str(game[0][0][1]) == "{ five } 2. f4 { <no;r> } { six }"
    assert pgn.read_game(io.StringIO(text)).next().comments == []  # as in python-chess


def annotated(tmp_path, data, **options):
    source, out = tmp_path / "in.pgn", io.BytesIO()
    source.write_bytes(data)
    search.annotate_file(source, out, reuse_evals=True, **options)
    return out.getvalue()


@pytest.mark.parametrize("ending", [b"; the end", b"{ the\nend }\n", b"The end\n"])
def test_text_between_games_is_copied_wherever_a_read_ends(tmp_path, monkeypatch, ending):
    judged = b'[White "A"]\n\n1. e4 {[%eval 0.2]} *\n\n'
    broken = b'[White "B"]\n\n1. Ke2 *\n\n'
    first, second = b"; one {\n{ two }\n% three\nF\xfcr Anna\n\n", b"{ four }\n\n; five\n\n"
    text = first + judged + second + broken + b"; six\n\n" + judged + ending
    wanted = text.replace(judged, annotated(tmp_path, judged)).strip() + b"\n\n"
    assert b"ChesscoreReview" in wanted and annotated(tmp_path, wanted) == wanted
    for size in *range(1, 40), 1000:
        monkeypatch.setattr(_sources, "PIECE_SIZE", size)
        assert annotated(tmp_path, b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n")) == wanted
    assert annotated(tmp_path, text, pieces="KDTLS") == wanted


def test_symbols_without_a_nag_become_comments(tmp_path):
    text = '[Event "→ 5%"]\n\n1. e4→ {[%eval 0.2]} e5 =∞ 2. Nf3 ± (⌓2. f4 ∞) *'.encode()
    once = annotated(tmp_path, text)
    moves = "1. e4 { → } { [%eval 0.2] } 1... e5 { =∞ } 2. Nf3 $16 ( { ⌓ } 2. f4 $13 ) *"
    assert f"\n\n{moves}\n" in once.decode() and annotated(tmp_path, once) == once


@pytest.mark.parametrize("score", ["-9", "#-3"])
def test_a_null_move_is_not_judged(tmp_path, chesscore_command, score):
    source = tmp_path / "in.pgn"
    moves = f"1. e4 {{[%eval 0.2]}} e5 {{[%eval 0.2]}} 2. Z0 {{[%eval {score}]}} *"
    source.write_text(f'[White "A"]\n\n{moves}')
    result = chesscore_command(
        "annotate", source, "-o", os.devnull, "--reuse-evals", "--json", "--player", "A"
    )
    found = json.loads(result.out)
    null, row = found["games"][0]["moves"][-1], found["player"]["all"]
    assert (null["mark"], null["loss"], null["accuracy"]) == ("", None, None)
    assert (row["moves"], row["accuracy"], found["games"][0]["sides"][0]["accuracy"]) == (
        1,
        100,
        100,
    )


def test_games_without_evaluations_do_not_bury_a_broken_one(tmp_path, chesscore_command):
    source = tmp_path / "in.pgn"
    source.write_text("1. e4 *\n\n" * 20 + "1. Ke2 *")
    result = chesscore_command("annotate", source, "-o", os.devnull, "--reuse-evals")
    *named, broken, total = result.err.splitlines()
    assert len(named) == 3 and "Ke2" in broken and "20 of the 21 games" in total


def test_accents_matter_only_where_they_tell_players_apart():
    assert names_of("anna muller", ["Müller, Anna", "Müller, Anna B"]) == ["Müller, Anna"]
    assert names_of("Mu\u0308ller", ["Müller, A", "Muller, A"]) == ["Müller, A"]
    assert names_of("muller", ["Müller, A", "Muller, A"]) == ["Muller, A"]


def test_a_dash_is_standard_output(tmp_path, chesscore_command, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.pgn").write_text(MATED)
    result = chesscore_command("annotate", "in.pgn", "-o", "-", "--nodes", 500)
    assert result.out.startswith("[Event") and result.err.startswith("1. A $x^$ (")
    for arguments in (
        ["annotate", "in.pgn", "-o", "out.pgn", "--journal", "-"],
        ["book", "in.pgn", "-o", "-"],
    ):
        result = chesscore_command(*arguments)
        assert result.status == 2 and "standard output" in result.err
    assert [path.name for path in tmp_path.iterdir()] == ["in.pgn"]


def test_reusing_evaluations(tmp_path, chesscore_command):
    source, out = tmp_path / "in.pgn", tmp_path / "out.pgn"
    source.write_text(
        "1. f3 {[%eval -0.7,20]} e5 {[%eval -0.7]} 2. g4 {[%eval #-1]} Qh4# 0-1\n\n1. e4 *\n\n"
        "1. e4 {[%eval 0.2]} e5 2. Ke2 {[%eval -2]} Ke7 {[%eval 0]} *"
    )
    result = chesscore_command("annotate", source, "-o", out, "--reuse-evals", "--json")
    assert result.status == 1 and "game 2, line 3: no move has an [%eval]" in result.err
    whole, _, gappy = json.loads(result.out)["games"]
    assert [move["mark"] for move in whole["moves"]] == ["?!", "", "??", ""]
    assert [move["loss"] is None for move in gappy["moves"]] == [False, True, True, False]
    assert whole["moves"][2] | {"loss": 0, "accuracy": 0} == {
        "number": 2,
        "color": "white",
        "san": "g4",
        "uci": "g2g4",
        "fen": "rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2",
        "phase": "opening",
        "clock": None,
        "before": {"cp": -70, "mate": None},
        "after": {"cp": None, "mate": -1},
        "loss": 0,
        "accuracy": 0,
        "mark": "??",
        "verdict": "Blunder. It allows a forced mate.",
        "best": None,
    }
    assert "1. f3 $6 { [%eval -0.7,20] } { Inaccuracy. [%review $6] }" in out.read_text()
    assert ["WhiteAccuracy" in game.headers for game in pgn.read_games(out)] == [True, False, False]
    for option in "--nodes", "--time", "--engine", "--threads", "--journal":
        result = chesscore_command("annotate", source, "-o", "-", "--reuse-evals", option, 2)
        assert result.status == 2 and f"leave out {option[2:]}" in result.err


def test_a_players_report(tmp_path, chesscore_command):
    source = tmp_path / "in.pgn"
    source.write_text("""[White "Morphy, Paul"][Black "N"]
1. f3 {[%eval -0.7][%clk 0:05:00]} e5 {[%eval 5]} 2. g4 {[%eval #-1][%clk 0:00:09]} Qh4# 0-1

[White "Morphy, Alonzo"][Black "paul morphy"][FEN "4k3/r7/8/8/8/8/8/3QK3 b"]
{[%eval 3]} 1... Ra1 {[%eval 9]} 2. Qxa1 {[%eval 9]} *""")
    command = ["annotate", source, "-o", os.devnull, "--reuse-evals", "--player"]
    report = json.loads(chesscore_command(*command, "Paul Morphy", "--json").out)["player"]
    assert (report["names"], report["games"]) == (["Morphy, Paul", "paul morphy"], 2)

    def counts(kind):
        return {group: (one["moves"], one["??"], one["?!"]) for group, one in report[kind].items()}

    assert counts("color") == {"white": (2, 1, 1), "black": (1, 1, 0)}
    assert counts("phase") == {"opening": (2, 1, 1), "endgame": (1, 1, 0)}
    assert counts("time_left") == {"2 min to 10 min": (1, 0, 1), "under 10 s": (1, 1, 0)}
    sides = [report["color"][color]["accuracy"] for color in ("white", "black")]
    assert report["all"]["accuracy"] == pytest.approx(sum(sides) / 2)
    assert [(one["game"], one["san"]) for one in report["worst"]] == [
        (1, "g4"),
        (2, "Ra1"),
        (1, "f3"),
    ]
    text = chesscore_command(*command, "Paul Morphy").out
    assert "1... Ra1?? (+3.00 to +9.00)" in text and "  1  . . . K Q . . .\n  2" in text
    assert "Morphy, Alonzo or Morphy, Paul or" in chesscore_command(*command, "morphy").out
    result = chesscore_command(*command, "Morfy, Paul")
    assert (result.status, result.out) == (2, "") and "did you mean 'Morphy, Paul'" in result.err


def test_a_bot_as_the_engine():
    bot = mcts.Player(lambda planes, masks: (np.zeros(masks.shape), np.zeros(len(masks))))
    assert search.annotate(pgn.read_game(io.StringIO("1. e4 e5 *")), engine=bot, nodes=8).is_whole
    with pytest.raises(TypeError):
        search.annotate(pgn.Game(), engine=3)


def test_another_engine():
    game = pgn.read_game(io.StringIO(MATED.replace('[Annotator "Me"]\n', "")))
    review = search.annotate(game, nodes=2000, engine=f"{program('stockfish')},Hash=1")
    assert review.moves[-2].mark == "??" and game.headers["Annotator"].startswith("Stockfish")
    with pytest.raises(ValueError, match="cannot be started"):
        search.annotate(game, engine="no-such-engine")


def test_show_writes_a_picture(tmp_path, chesscore_command):
    chesscore_command("show", "--moves", "e4", "--attacks", "f1", "--svg", tmp_path / "a.svg")
    assert "lastmove e4" in (tmp_path / "a.svg").read_text()
