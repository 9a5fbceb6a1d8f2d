"""Tuning options by SPSA, and the search's own parameters."""

import json
import random
import shutil
from pathlib import Path

import pytest
from support import (
    KIWIPETE,
    SAMPLES,
    installed_script,
    line_count,
    needs,
    start_command,
    wait_until,
)

from chesscore import Board, engine, search
from chesscore.search import _bench, matches
from chesscore.search._tuning_build import PARAMETERS, TuningSearcher, set_parameter

BOT = """
import random

class Fumbler:
    "It mates when it can, unless it fumbles, which it does least with skill at 70."

    def __init__(self, skill=20, idle=0.5, loud=False):
        self.fumbles = abs(skill - 70) / 70

    def choose(self, board):
        rng = random.Random(board.fen())
        mates = [move for move in board.legal_moves if board.san(move).endswith("#")]
        others = [move for move in board.legal_moves if move not in mates]
        return mates[0] if mates and rng.random() >= self.fumbles else rng.choice(others)
"""
STORED_BOT = """class Bot:
    def __init__(self, x=1): pass
    def choose(self, board): return min(board.legal_moves, key=str)
"""
KNOBS = ["skill=20,0,100,15", "idle=0.5,0,1"]
QUICK = {"control": matches.Control(depth=1), "adjudication": matches.Adjudication(max_moves=1)}


class Interrupted(Exception):
    pass


@pytest.fixture
def fumbler(tmp_path):
    (tmp_path / "bot.py").write_text(BOT)
    return f"{tmp_path / 'bot.py'}:Fumbler"


def mates_in_one():
    """White mates with Ra8, and a spare pawn or two make each position new."""
    rng = random.Random(1)
    for _ in range(80):
        board = Board("6k1/5ppp/8/8/8/8/8/R5K1 w")
        for square in rng.sample([square for square in range(8, 32) if square % 8], 2):
            board.set_piece_at(square, board.piece_at(53))
        if board.is_valid():
            yield board


@pytest.mark.slow
def test_an_option_moves_to_its_best_value_and_a_run_resumes(fumbler, tmp_path):
    settings = {"openings": list(mates_in_one()), "rate": 0.15, "journal": tmp_path / "j", **QUICK}
    seen = []

    def interrupt(run):
        seen.append(dict(run.values))
        if run.games == 100:
            raise Interrupted

    with pytest.raises(Interrupted):
        matches.spsa(fumbler, KNOBS, 300, progress=interrupt, **settings)
    run = matches.spsa(fumbler, KNOBS, 300, **settings)
    assert dict(run.history)[100] == seen[-1]
    assert (run.games, run.forfeits, line_count(tmp_path / "j")) == (300, 0, 151)
    assert abs(run.options["skill"] - 70) < 15 and isinstance(run.options["skill"], int)
    assert 0 <= run.options["idle"] <= 1
    assert matches.spsa(fumbler, KNOBS, 300, **settings).values == run.values
    with pytest.raises(ValueError, match="another job: its options"):
        matches.spsa(fumbler, KNOBS[:1], 300, **settings)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("knob", "complaint"),
    [
        ("skil", "has no option 'skil'; it has .*skill"),
        ("skill=90", "skill has no range of its own; give it one"),
        ("sk*", "skill has no range"),
        ("loud", "loud is a check option"),
        ("idle", "a string that is given a range"),
        ("skill=5,10,20", "starts at 5"),
        ("skill=1,0.5,20", "takes whole numbers"),
        ("skill=5,0,20,0", "step of skill"),
        ("skill=1,2", "expected NAME"),
        ("skill=many", "expected NAME"),
    ],
)
def test_what_cannot_be_tuned_is_refused(fumbler, knob, complaint):
    with pytest.raises(ValueError, match=complaint):
        matches.spsa(fumbler, [knob], 2, **QUICK)


@pytest.mark.slow
def test_a_journal_of_an_option_without_a_range_opens_once_that_is_spelled_out(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Path("bot.py").write_text(STORED_BOT, newline="\n")
    journal = shutil.copy(SAMPLES / "spsa-format-1.journal", tmp_path)
    run = matches.spsa("bot.py:Bot", ["x=1,-2147483647,2147483647"], 2, journal=journal, **QUICK)
    assert (run.games, Path(journal).read_bytes()) == (
        2,
        (SAMPLES / Path(journal).name).read_bytes(),
    )


def test_killed_tuning_of_our_engine_is_finished_on_dask(cluster, chesscore_command, tmp_path):
    needs("matplotlib")
    ours, journal = f"{installed_script('chesscore-uci')} tuning", tmp_path / "j"
    arguments = ["spsa", ours, "razor_*", "--games", 24, "--nodes", 100, "--journal", journal]
    with start_command(*arguments) as run:
        wait_until(lambda: line_count(journal) > 2)
        run.kill()
    more = ["--scheduler", cluster.address, "--plot", tmp_path / "course.svg", "--json"]
    done = json.loads(chesscore_command(*arguments, *more).out)
    assert (done["games"], done["forfeits"], line_count(journal)) == (24, 0, 13)
    assert list(done["options"]) == ["RAZOR_DEPTH", "RAZOR_MARGIN"]
    assert "RAZOR_MARGIN" in (tmp_path / "course.svg").read_text()


def test_the_tuning_build_searches_alike_until_an_option_is_set():
    def nodes(program):
        return program.analyse(board, engine.Limit(depth=8), game=object())["nodes"]

    board = Board(KIWIPETE)
    with engine.SimpleEngine.popen_uci([installed_script("chesscore-uci"), "tuning"]) as program:
        assert nodes(program) == search.Searcher().search(board, depth=8).nodes
        usual = nodes(program)
        program.configure({"Evaluation": "network", "REDUCTION_SLOPE": 20})
        assert nodes(program) > usual


@pytest.mark.parametrize("seed", range(6))
def test_any_parameters_within_their_limits_give_a_legal_line(seed):
    rng = random.Random(seed)
    try:
        for name, (default, least, most) in PARAMETERS.items():
            assert least <= default <= most
            set_parameter(name, rng.choice([least, most]))
        for board in map(Board, _bench.POSITIONS):
            assert board.variation_san(TuningSearcher(1).search(board, nodes=5000).pv)
    finally:
        for name, parameter in PARAMETERS.items():
            set_parameter(name, parameter.default)
