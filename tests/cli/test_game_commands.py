import gzip
import json

import numpy as np
import pytest
from support import SAMPLES

from chesscore import STARTING_FEN, Board, pgn, polyglot

GAMES = """[White "Ann"]
[WhiteElo "2600"]

1. e4 { kept } e5 1-0

[White "Bob"]
[WhiteElo "?"]

1. d4 ( 1. c4 Ke7 ) 0-1

[White "Bobby"]

1. c4 1/2-1/2
"""


@pytest.fixture
def games(tmp_path):
    path = tmp_path / "games.pgn.gz"
    path.write_bytes(gzip.compress(GAMES.encode()))
    return path


def load_arrays(path):
    with np.load(path) as arrays:
        return dict(arrays)


def test_validating_names_the_fault_and_fails(chesscore_command, games):
    result = chesscore_command("pgn", games)
    assert result.status == 1
    assert f"{games}, game 2, line 9: illegal san: 'Ke7'" in result.out
    assert "3 games, 1 with errors; 3 main-line moves" in result.out


@pytest.mark.parametrize(
    ("tests", "matching"),
    [
        (["WhiteElo>=2500"], 1),
        (["White~Bob"], 2),
        (["White~Bob", "White!=Bob"], 1),
        (["White=Bo"], 0),
    ],
)
def test_filters(chesscore_command, games, tests, matching):
    result = chesscore_command("pgn", games, "--json", *(f"--where={test}" for test in tests))
    assert json.loads(result.out)["matching"] == matching


def test_writing(chesscore_command, games, tmp_path):
    outputs = ["--games", tmp_path / "out.pgn", "--fens", tmp_path / "out.fen"]
    chesscore_command("pgn", games, *outputs, "--arrays", tmp_path / "arrays")
    written = list(pgn.read_games(tmp_path / "out.pgn"))
    assert [str(game.mainline()) for game in written] == ["1. e4 { kept } 1... e5", "1. c4"]
    assert (tmp_path / "out.fen").read_text().splitlines()[::2] == [STARTING_FEN] * 2
    arrays = load_arrays(tmp_path / "arrays" / "positions-000000.npz")
    for version in 1, 2:
        stored = load_arrays(SAMPLES / f"arrays-format-{version}.npz") | {"version": np.int64(3)}
        assert {k: arrays[k].tolist() for k in stored} == {k: v.tolist() for k, v in stored.items()}
    assert arrays["results"].tolist() == [1, 1, 0]
    assert "--force" in chesscore_command("pgn", games, *outputs).err


def test_a_book_is_built(chesscore_command, games, tmp_path):
    result = chesscore_command("book", games, "-o", tmp_path / "book.bin")
    assert "2 entries from 2 games" in result.out
    assert "game 2" in result.err
    with polyglot.open_reader(tmp_path / "book.bin") as book:
        assert book.find(Board()).move.uci() == "e2e4"


def test_bad_input(chesscore_command, games, tmp_path):
    (tmp_path / "empty.pgn").touch()
    for arguments, named in [
        ([tmp_path / "none.pgn"], "none.pgn"),
        ([tmp_path / "empty.pgn"], "no game"),
        ([games, "--where", "Elo>=high"], "--where"),
        ([games, "--encoding", "runes"], "runes"),
    ]:
        result = chesscore_command("pgn", *arguments)
        assert (result.status, result.err.count("\n"), named in result.err) == (2, 1, True)
