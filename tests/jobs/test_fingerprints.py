"""A journal goes on only with the inputs and the engine that it was made from."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from support import SAMPLES

from chesscore import Board
from chesscore._jobs import fingerprint
from chesscore._jobs.journal import Journal
from chesscore._jobs.running import running
from chesscore.search import matches, training
from chesscore.search.matches._inputs import fingerprint_of

BOT = "def choose(board):\n    return min(board.legal_moves, key=str)\n"
SHORT = {"adjudication": matches.Adjudication(max_moves=3), "openings": [Board()], "journal": "j"}
PYTHON = shlex.quote(sys.executable)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def upgrade(monkeypatch):
    def change(name="chesscore/search/_searcher.py"):
        files = fingerprint.build_files()
        assert name in files
        monkeypatch.setattr(fingerprint, "build_files", lambda: files | {name: "edited"})

    return change


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)


def as_format_1(journal):
    header, *entries = map(json.loads, Path(journal).read_text().splitlines())
    Path(journal).unlink()
    with Journal(journal, header["job"]) as old:
        for entry in entries:
            is_self_play = header["job"]["kind"] == "selfplay"
            old.add(entry["task"], entry["result"][0] if is_self_play else entry["result"])


@pytest.mark.parametrize(
    ("side", "edited", "counts"),
    [
        ("bot.py:choose", "bot.py", True),
        ("bot.py:choose", "kit/deep.py", True),
        ("bot.py:choose", "model.pt", True),
        ("bot.py:choose", "kit/unused.py", False),
        ("bot:choose", "kit/__init__.py", True),
        ("kit.tools:choose", "kit/deep.py", True),
        (f"{PYTHON} bot.py", "kit/tools.py", True),
        (f"{PYTHON} -m kit.tools", "kit/deep.py", True),
        ("./engine", "engine", True),
        ("./engine --weights=other.dat", "other.dat", True),
        ("./engine --log other.dat", "other.dat", False),
        ("./engine,EvalFile=other.dat", "other.dat", True),
        ("./engine,Debug Log File=other.dat", "other.dat", False),
        ("./engine,SyzygyPath=kit", "kit/KQvK.rtbw", True),
        ("best,evaluate=model.pt", "model.pt", True),
    ],
)
def test_what_a_side_is_made_from(side, edited, counts):
    write(dict.fromkeys("engine model.pt other.dat kit/__init__.py kit/deep.py".split(), ""))
    write(
        {"bot.py": "import os, kit.tools\nNET = 'model.pt'", "kit/tools.py": "from . import deep"}
    )
    before = fingerprint_of([matches.Side.parse(side)]).inputs
    write({edited: "# edited"})
    assert bool(fingerprint_of([matches.Side.parse(side)]).changed_from(before)) == counts


def test_only_sides_that_use_chesscore_depend_on_its_build():
    write({"plain.py": BOT, "clever.py": "from chesscore.search import Searcher", "engine": ""})
    sides = ["plain.py:choose", "./engine", "clever.py:choose", "chesscore-uci tuning", "random"]
    builds = [fingerprint_of([matches.Side(side)]).build for side in sides]
    assert list(map(bool, builds)) == [False, False, True, True, True]


def test_the_build_is_every_kind_of_file_that_a_wheel_has():
    names = fingerprint.build_files().keys()
    assert {"chesscore/search/_network/default.net", "chesscore/perft/standard.epd"} < names
    assert "chesscore/compiled-from.txt" in names
    assert not [name for name in names if name.endswith((".so", ".pyd", ".pyc", ".pyx"))]


def test_an_edited_bot_is_refused_by_name():
    write({"bot.py": BOT})
    matches.play(["bot.py:choose", "random"], 2, **SHORT)
    write({"bot.py": BOT.replace("min", "max")})
    before = Path("j").read_bytes()
    with pytest.raises(ValueError, match=r"another job: bot\.py has changed"):
        matches.play(["bot.py:choose", "random"], 2, **SHORT)
    assert Path("j").read_bytes() == before


@pytest.mark.slow
def test_a_bot_that_is_edited_during_a_match_is_not_started_again():
    write({"bot.py": "import os\ndef choose(board):\n    print('#', file=open(__file__, 'a'))\n"})
    write({"bot.py": Path("bot.py").read_text() + "    os._exit(1)\n"})
    with pytest.raises(ValueError, match=r"bot\.py is not what the job began with"):
        matches.play(["bot.py:choose", "random"], 2, **SHORT)


@pytest.mark.parametrize(
    ("command", "games", "shown"),
    [
        ("match feaster random --journal j --rule max_moves=9 --games", 2, "+0 =2 -0"),
        ("selfplay data --nodes 5 --games", 25, "data holds"),
    ],
)
def test_another_build_shows_what_is_finished(chesscore_command, upgrade, command, games, shown):
    assert shown in chesscore_command(*command.split(), games).out
    upgrade("chesscore/cli/_play.py")
    assert chesscore_command(*command.split(), games + 1).status == 0
    upgrade()
    before = {path: path.read_bytes() for path in Path().iterdir()}
    same, more = (chesscore_command(*command.split(), n) for n in (games + 1, 4 * games))
    assert (same.status, more.status) == (0, 2) and "another build" in more.err
    assert same.out.split("(")[0] == more.out.split("(")[0] != ""
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_format_1_self_play_goes_on_only_with_an_engine_that_repeats_it():
    count = training.selfplay("same", 25, nodes=5)
    as_format_1("same.journal")
    assert training.selfplay("same", 50, nodes=5) == training.selfplay("same", 50, nodes=5) > count
    shutil.copy(SAMPLES / "positions-format-1.data", "old")
    shutil.copy(SAMPLES / "selfplay-format-1.journal", "old.journal")
    settings = {"nodes": 30, "evaluate": SAMPLES / "toy-format-1.net"}
    assert training.selfplay("old", 25, **settings) == 300
    with pytest.raises(ValueError, match="another build") as refusal:
        training.selfplay("old", 50, **settings)
    assert refusal.value.finished == 300


@pytest.mark.slow
def test_a_format_1_match_takes_no_games_of_a_bot_that_is_newer():
    write({"bot.py": BOT})
    matches.play(["bot.py:choose", "random"], 2, **SHORT)
    as_format_1("j")
    os.utime("j", (1e9, 1e9))
    assert len(matches.play(["bot.py:choose", "random"], 2, **SHORT).games) == 2
    with pytest.raises(ValueError, match=r"bot\.py has been modified since"):
        matches.play(["bot.py:choose", "random"], 4, **SHORT)


def test_a_format_2_journal_still_opens():
    shutil.copy(SAMPLES / "match-format-2.journal", "j")
    Path("bot.py").write_bytes(BOT.encode())
    assert matches.play(["bot.py:choose", "random"], 2, **SHORT).score.draws == 2


def test_self_play_does_not_take_other_data_for_its_own():
    training.selfplay("data", 25, nodes=5)
    training.selfplay("other", 50, nodes=5, seed=1)
    before = Path("other").read_bytes()
    with pytest.raises(FileExistsError, match="other does not hold"):
        training.selfplay("other", 50, nodes=5, journal="data.journal")
    assert Path("other").read_bytes() == before


@pytest.mark.unsanitized
def test_a_worker_with_another_chesscore_or_bot_is_refused(cluster, upgrade, monkeypatch):
    write({"bot.py": BOT})  # the worker is in another folder
    with pytest.raises(ValueError, match=r"bot\.py is not what the job began with"):
        matches.play(["bot.py:choose", "random"], 2, scheduler=cluster.address)
    upgrade("chesscore/perft/standard.epd")
    monkeypatch.setattr("chesscore._jobs.running.build_files", fingerprint.build_files)
    refusal = r"worker at tcp://127\.0\.0\.1:\d+ has another chesscore: its \S+/standard\.epd"
    with pytest.raises(ValueError, match=refusal), running(max, [(0, 0)], 1, cluster.address) as it:
        list(it)
