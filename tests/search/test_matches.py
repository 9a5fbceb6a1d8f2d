import json
import shlex
import shutil
import sys
from pathlib import Path

import psutil
import pytest
from support import (
    IS_WINDOWS,
    SAMPLES,
    installed_script,
    interrupt,
    is_running,
    line_count,
    program,
    start_command,
    wait_until,
)

from chesscore import Board, pgn, search
from chesscore.search import matches
from chesscore.search.matches import Adjudication, Control, Side, Sprt

RIVALS = Path(__file__).with_name("rivals.py")
QUICK = Control(nodes=500)


def test_a_round_robin_and_its_games(chesscore_command, tmp_path):
    (openings := tmp_path / "book.pgn").write_bytes(b"\xef\xbb\xbf1. e4 e5 *\r\n\r\n1. d4 d5 *\r\n")
    sides = ["best", "minimax", 'random,name=The "Dice"']
    arguments = ["--games", 4, "--nodes", 500, "--openings", openings, "--pgn", tmp_path / "m.pgn"]
    result = json.loads(
        chesscore_command("match", *sides, *arguments, "--concurrency", 2, "--json").out
    )
    assert next(iter(result["points"].items())) == ("best", 8)
    assert result["pairings"][0]["pairs"] == [0, 0, 0, 0, 2]
    games = list(pgn.read_games(tmp_path / "m.pgn"))
    assert len({(g.headers["White"], g.headers["Black"], g.next().san()) for g in games}) == 12
    assert 'The "Dice"' in {game.headers["White"] for game in games}
    for game in games:
        assert game.end().board().result(claim_draw=True) == game.headers["Result"]
    refused = chesscore_command("match", *sides, *arguments)
    assert (refused.status, "exists" in refused.err) == (2, True)


def test_a_gauntlet_is_repeatable_whatever_the_concurrency():
    sides = ["feaster", "random", "random"]
    one, two = (matches.play(sides, 6, gauntlet=True, seed=3, concurrency=n) for n in (1, 2))
    assert list(one.scores) == [("feaster", "random"), ("feaster", "random (2)")]
    assert one.scores == two.scores
    assert sorted(game.reason for game in one.games) == sorted(game.reason for game in two.games)


@pytest.mark.unsanitized
def test_chess960_against_a_uci_engine_on_the_clock():
    stockfish = Side(program("stockfish"), {"Hash": 1}, "SF", Control(60, moves=5, depth=4))
    standings = matches.play([stockfish, "feaster"], 2, chess960=True, adjudication=Adjudication())
    assert standings.score.wins == 2
    assert '[Variant "Chess960"]' in standings.games[0].pgn
    assert '[WhiteTimeControl "5/60"]' in standings.games[0].pgn


@pytest.mark.slow
@pytest.mark.parametrize(
    ("engine", "reason"),
    [
        (f"{RIVALS}:Raises", "Black crashed: ZeroDivisionError"),
        (f"{RIVALS}:cheats", "White made an illegal move: the player chose a1h8"),
        (f"{RIVALS}:exits", "White crashed: SystemExit: model not found"),
        (f"{RIVALS}:babbles", "gave no move: the player chose 'e2e4', which is of type str"),
        (f"{RIVALS}:misreports", "crashed: IllegalMoveError: the line to report cannot be played"),
        (f"{RIVALS}:dies", "status 9; it last said 'out of memory'"),
        (f"{RIVALS}:hangs,tc=0.1", "White hung"),
        (f"{RIVALS}:dawdles,tc=0.25", "White ran out of time"),
        (shlex.join([sys.executable, "-P", str(RIVALS), "e2e5"]), "illegal uci: 'e2e5'"),
        (shlex.join([sys.executable, "-P", str(RIVALS), "0000"]), "it passed"),
    ],
)
def test_misbehaviour_loses_the_game_and_the_match_goes_on(engine, reason):
    standings = matches.play([engine, "best"], 2, control=QUICK, openings=[Board()])
    assert standings.score.losses == 2
    [game, *_] = [game for game in standings.games if reason in game.reason]
    assert game.is_forfeit
    assert game.reason in game.pgn


@pytest.mark.slow
@pytest.mark.parametrize(
    ("engine", "reason"),
    [
        (f"{RIVALS}:first_move,OwnBook=true,BookFile=nope.bin", "cannot play: .*'nope.bin'"),
        (f"{installed_script('chesscore-uci')},ownbook=true,bookfile=nope.txt", "play: .*nope.txt"),
        (f"{installed_script('chesscore-uci')},Evaluation=typo.net", "cannot play: .*'typo.net'"),
        (f"{RIVALS}:first_move,BookFile={SAMPLES / 'book.txt'}", "without OwnBook=true"),
        ("bots.py", "write bots.py:Name"),
        ("bots.py:Mine(3)", "write bots.py:Name,setting=value"),
    ],
)
def test_a_side_that_would_not_play_as_it_was_given_is_refused(engine, reason):
    with pytest.raises(ValueError, match=reason):
        matches.play([engine, "random"], 2, control=QUICK, openings=[Board()])


CRASHING = """from chesscore import search
def look_up(board):
    return {}[board.ply()]
class Bot:
    def __init__(self, ratio=1.0):
        self.share = 1 / ratio
    def choose(self, board):
        print("thinking at", board.ply())
        return look_up(board)
search.serve_uci(Bot)
"""


@pytest.fixture
def crashing(tmp_path):
    (tmp_path / "c.py").write_text(CRASHING)
    return f"{tmp_path / 'c.py'}:Bot"


def test_a_crash_shows_its_traceback_once_and_the_log_has_the_output(
    chesscore_command, crashing, tmp_path
):
    log, journal = tmp_path / "log", tmp_path / "j"
    arguments = ["match", f"{crashing},name=C", "random", "--log", log, "--games"]
    done = chesscore_command(*arguments, 2, "--journal", journal)
    assert "White crashed: KeyError: 8, at c.py:3 in look_up" in done.out
    assert done.err.count("Traceback") == 1 and "return {}[board.ply()]" in done.err
    assert "protocol.py" not in done.err and "traceback" not in journal.read_text()
    first = log.read_text()
    marks = ["=== Game 1.1, White: C", ">> go ", "thinking at 8", "Traceback", "<< bestmove 0000"]
    assert sorted(marks, key=first.index) == marks and "Game 1.2 ends 1-0" in first
    assert "exists" in chesscore_command(*arguments, 2).err and log.read_text() == first
    chesscore_command(*arguments, 4, "--journal", journal)
    assert log.read_text().startswith(first) and "Game 2.2 ends" in log.read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ("ratio=0", r"ZeroDivisionError.*at c.py:6 in __init__\nTraceback(?s:.*)1 / ratio"),
        ("ratio=half", "ratio must be a number, not 'half'$"),
        ("Hash=16", "has no option 'Hash'"),
    ],
)
def test_a_bot_that_cannot_be_made_stops_the_match(crashing, setting, reason):
    with pytest.raises(ValueError, match=reason):
        matches.play([f"{crashing},{setting}", "random"], 2)


@pytest.mark.slow
def test_the_traceback_of_a_bot_that_cannot_be_made_keeps_its_lines(chesscore_command, crashing):
    lines = chesscore_command("match", f"{crashing},ratio=0", "random").err.splitlines()
    assert lines[0].endswith("in __init__") and lines[1].startswith("Traceback")
    assert "    self.share = 1 / ratio" in lines


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("input()", "EOFError.*at b.py:2"),
        ("1 +", r"SyntaxError.*b.py, line 2"),
        ("matches.play([f'{__file__}:Bot', 'random'])", "starts a match; put that under if"),
    ],
)
def test_a_file_that_is_a_program_too_neither_hangs_nor_multiplies(tmp_path, line, reason):
    (tmp_path / "b.py").write_text(f"from chesscore.search import matches\n{line}\n")
    with pytest.raises(ValueError, match=reason):
        matches.play([f"{tmp_path / 'b.py'}:Bot", "random"], 2)


@pytest.mark.slow
@pytest.mark.unsanitized
def test_a_crash_in_compiled_code_shows_where_python_was():
    for game in matches.play([f"{RIVALS}:segfaults", "random"], 2).games:
        assert "crashed" in game.reason and "in segfaults" in game.traceback


def test_a_polyglot_book_is_no_file_of_openings():
    with pytest.raises(ValueError, match=r"OwnBook=true,BookFile=b\.bin"):
        matches.play(["random", "random"], 2, openings="b.bin")


def test_an_info_string_is_not_a_crash():
    sides, short = [f"{RIVALS}:first_move,OwnBook=true", "random"], Adjudication(max_moves=3)
    standings = matches.play(sides, 2, control=QUICK, openings=[Board()], adjudication=short)
    assert [game.reason for game in standings.games] == ["3 moves have been played"] * 2


def test_a_built_in_search_that_raises_forfeits(monkeypatch):
    monkeypatch.setattr(search.Searcher, "_run", lambda *_: 1 / 0)
    [game, _] = matches.play(["best", "random"], 2, openings=[Board()]).games
    assert game.reason.startswith("White crashed: ZeroDivisionError: division by zero, at ")
    assert "1 / 0" in game.traceback


@pytest.mark.slow
def test_no_move_is_made_up_for_a_bot_that_solves(chesscore_command, tmp_path):
    (suite := tmp_path / "suite.epd").write_text(f"{Board().epd()} bm Nh3;\n")
    done = chesscore_command("solve", suite, "--engine", f"{RIVALS}:exits", "--depth", 1)
    assert done.status == 2 and "crashed: SystemExit: model not found" in done.err


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["best"], "from 2 to 100 sides"),
        (["best", "bset"], "bset is not a built-in player"),
        (["best", "no_such_module:Bot"], "No module named 'no_such_module'"),
        (["best", "best,Hash=1"], "no option 'Hash'"),
        (["best", "best,level=11"], "level must be from 1 to 10"),
        (["best", "random,level=1"], "only best takes"),
        (["best", "best,nodes=many"], "best,nodes=many: "),
        (["best", "best", "--tc", "fast"], "expected a clock"),
        (["best", "best", "--rule", "resign=1"], "--rule needs"),
        (["best", "best", "--sprt", 5, 0], "elo0 must be below elo1"),
        (["best", "best", "best", "--sprt", 0, 5], "exactly two sides"),
        (["best", "best", "--openings", __file__], "line 1"),
    ],
)
def test_bad_input(chesscore_command, arguments, complaint):
    result = chesscore_command("match", *arguments)
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert complaint in result.err


@pytest.mark.parametrize("mistake", [["bset"], ["random", "--concurrency", 0]])
def test_a_forced_match_replaces_its_pgn_only_once_it_plays(chesscore_command, tmp_path, mistake):
    (games := tmp_path / "m.pgn").write_text("1. e4 *\n" * 9999)
    arguments = ["match", "--games", 2, "--pgn", games, "--force", "random"]
    assert chesscore_command(*arguments, *mistake).status == 2
    assert games.read_text() == "1. e4 *\n" * 9999
    assert chesscore_command(*arguments, "random").status == 0
    assert [game.headers["Round"] for game in pgn.read_games(games)] == ["1.1", "1.2"]


def test_two_matches_cannot_share_a_pgn(tmp_path):
    settings = {"games": 2, "pgn": tmp_path / "m.pgn", "overwrite": True}

    def intrude(standings):
        with pytest.raises(ValueError, match="in use by a job that is still running"):
            matches.play(["random", "random"], **settings)

    matches.play(["feaster", "drunk"], progress=intrude, **settings)
    assert "random" not in settings["pgn"].read_text()


@pytest.mark.parametrize(
    ("scores", "move", "result"),
    [
        ([700] * 6, 20, "1-0"),
        ([-900] * 6, 20, "0-1"),
        ([700, None] * 6, 20, None),
        ([900, -900] * 3, 20, None),
        ([5, -10] * 8, 35, "1/2-1/2"),
        ([5, -10] * 8, 34, None),
        ([], 251, "1/2-1/2"),
    ],
)
def test_adjudication(scores, move, result):
    assert (Adjudication()._decide(scores, move) or [None])[0] == result


def test_a_sequential_test_stops_at_its_verdict(chesscore_command, tmp_path):
    arguments = ["match", "random", "easy", "--sprt", 0, 50, "--journal", tmp_path / "j"]
    first = chesscore_command(*arguments).out
    assert "H0 is accepted" in first
    assert chesscore_command(*arguments).out == first
    assert line_count(tmp_path / "j") < 40


@pytest.mark.slow
def test_ctrl_c_ends_a_match_and_its_engines_at_once(tmp_path):
    journal = tmp_path / "j"
    sides = [f"{RIVALS}:hangs", "best"]
    with start_command(
        "match", *sides, "--tc", 600, "--concurrency", 2, "--journal", journal
    ) as run:
        wait_until(lambda: len(children_of(run.pid)) == 2)
        engines = children_of(run.pid)
        interrupt(run)
        assert run.wait(30) == 130  # an engine that is still starting is waited for
    assert not any(map(is_running, engines))
    assert line_count(journal) == 1


def children_of(pid):
    children = psutil.Process(pid).children()
    return [child.pid for child in children if IS_WINDOWS or child.name() != "sh"]  # a guardian


def test_a_format_1_journal_resumes_and_mends_its_pgn(tmp_path):
    journal, games = shutil.copy(SAMPLES / "match-format-1.journal", tmp_path), tmp_path / "m.pgn"
    settings = {"journal": journal, "pgn": games, "adjudication": Adjudication(max_moves=8)}
    first = matches.play(["feaster", "random"], 2, **settings)
    assert '[Date "2026.12.25"]' in first.games[0].pgn
    games.write_bytes(games.read_bytes()[:-30])
    assert matches.play(["feaster", "random"], 6, **settings).games[:2] == first.games
    assert [g.headers["Round"] for g in pgn.read_games(games)] == "1.1 1.2 2.1 2.2 3.1 3.2".split()
    with pytest.raises(ValueError, match=r"another job: its side 2.*delete it or name a new"):
        matches.play(["feaster", "drunk"], 6, **settings)


@pytest.mark.unsanitized
def test_a_match_on_dask(cluster):
    settings = {"control": QUICK, "sprt": Sprt(0, 100), "scheduler": cluster.address}
    assert matches.play(["best", f"{RIVALS}:first_move"], 100, **settings).verdict == "H1"


def test_low_levels_lose_to_higher_ones_and_are_seeded():
    for level in (1, 3):
        sides = [f"best,level={level + 2}", f"best,level={level}"]
        assert matches.play(sides, 10, control=Control(time=60)).score.share >= 0.8
    first, again, other = (
        [player.choose(Board()) for _ in range(8)]
        for player in (search.player("best", seed, level=1) for seed in (1, 1, 2))
    )
    assert first == again != other


def test_what_cannot_play_is_no_side():
    with pytest.raises(TypeError, match=r"with choose\(\), not <class"):
        matches.play([object, "random"])
