"""Rules that every command shares."""

import gzip
import json

import pytest

OUTER_ROOK = "4k3/8/8/8/8/8/8/1R2K3 w Q - 0 1"
OUTPUTS = [
    ["show", "--svg"],
    ["suite"],
    ["play", "--pgn"],
    ["pgn", "in.pgn", "--games"],
    ["pgn", "in.pgn", "--fens"],
    ["annotate", "in.pgn", "-o"],
    ["book", "in.pgn", "-o"],
    ["match", "random", "random", "--pgn"],
    ["selfplay"],
    ["train", "in.data", "-o"],
    ["tune", "in.data", "-o"],
]


@pytest.mark.parametrize("arguments", OUTPUTS, ids=" ".join)
@pytest.mark.parametrize("name", ["x.png", "x.CSV.gz", "x.zip"])
def test_a_name_that_promises_another_format(chesscore_command, tmp_path, arguments, name):
    result = chesscore_command(*arguments, tmp_path / name)
    assert (result.status, list(tmp_path.iterdir())) == (2, [])
    assert f"{name} would hold" in result.err


def test_names_that_keep_their_promise(chesscore_command, tmp_path):
    for name in ("a.SVG", "b", "c.v2", "d.svg.gz"):
        assert chesscore_command("show", "--svg", tmp_path / name).status == 0
    assert gzip.decompress((tmp_path / "d.svg.gz").read_bytes()) == (tmp_path / "b").read_bytes()


def test_castling_rights_mean_the_same_to_every_command(chesscore_command, tmp_path):
    for more in ([], ["--chess960"], ["--variant", "kingofthehill"]):
        counted = chesscore_command("perft", 1, "--fen", OUTER_ROOK, "--json", *more)
        assert json.loads(counted.out)["nodes"] == 16
    (suite := tmp_path / "suite.epd").write_text(f"{OUTER_ROOK} ; D1 16\n")
    assert chesscore_command("verify", suite).status == 0
    assert "2KR4 b" in chesscore_command("show", OUTER_ROOK, "--moves", "O-O-O").out
    analysed = chesscore_command("analyse", "--fen", OUTER_ROOK, "--moves", "O-O-O", "--depth", 1)
    assert analysed.status == 0
