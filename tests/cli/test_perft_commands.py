import json

import pytest
from support import IS_WINDOWS, KIWIPETE, SAMPLES

from chesscore import STARTING_FEN, perft

SHUFFLED = "1r3kr1/pp4pp/8/8/8/8/PP4PP/RK1R4 w {} - 0 1"


@pytest.mark.parametrize(
    ("arguments", "nodes"),
    [
        ([0], 1),
        ([4, "--fen", KIWIPETE, "--threads", 2, "--hash", 4], 4085603),
        ([3, "--moves", "e2e4", "e7e5"], 24825),
        (["--moves", "e4 e5", 3], 24825),
        (["--moves", "e2e4", "--moves=e7e5", 3], 24825),
        ([3, "--fen", SHUFFLED.format("DAgb")], 7703),
        ([3, "--fen", SHUFFLED.format("KQkq"), "--chess960"], 7703),
    ],
)
def test_perft(chesscore_command, arguments, nodes):
    result = json.loads(chesscore_command("perft", *arguments, "--json").out)
    assert (result["nodes"], result["kernel"]) == (nodes, perft.default_kernel())
    assert result["seconds"] > 0


def test_divide(chesscore_command):
    lines = chesscore_command("perft", 3, "--divide").out.splitlines()
    assert (lines[0], lines[20]) == ("a2a3: 380", "Nodes: 8902")
    assert (
        json.loads(chesscore_command("perft", 3, "--divide", "--json").out)["divide"]["e2e4"] == 600
    )


def test_ignored_castling_rights_get_a_note(chesscore_command):
    assert "--chess960" in chesscore_command("perft", 1, "--fen", SHUFFLED.format("KQkq")).err


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["perft", "--fen", "8/8\nw"], "8 ranks"),
        (["perft", "--moves", "e2e4", "e2e4"], "move 2: illegal"),
        (["perft", -1], "depth"),
        (["perft", 1000], "depth"),
        (["perft", "deep"], "deep"),
        (["perft", 0, "--divide"], "depth"),
        (["perft", "--hash", 10**9], "cannot allocate"),
        (["perft", "--hash", -1], "negative"),
        (["perft", "--threads", 0], "threads"),
        (["verify", "no-such.epd"], "no-such.epd"),
        (["verify", "."], "denied" if IS_WINDOWS else "directory"),
        (["verify", "--max-nodes", 1], "no count"),
        (["run", "no-such.py"], "no-such.py"),
        (["castle"], "castle"),
    ],
)
def test_bad_input_gets_one_line(chesscore_command, arguments, named):
    result = chesscore_command(*arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert named in result.err


def test_verify_shows_the_built_in_counts(chesscore_command):
    result = chesscore_command("verify", "--max-nodes", 200_000)
    assert result.status == 0
    assert "20 / 400 / 8,902 / 197,281" in result.out
    assert "counts match" in result.out


def test_a_mismatch_is_named_and_fails(chesscore_command, tmp_path):
    path = tmp_path / "[red]suite.epd"
    path.write_text(f"{KIWIPETE}; D1 48\n\n{STARTING_FEN}; D1 20; D2 401\n")
    result = chesscore_command("verify", path)
    assert result.status == 1
    assert f"{path}, line 3, depth 2: expected 401, got 400" in result.out
    report = json.loads(chesscore_command("verify", path, "--json").out)
    assert (report["ok"], report["checked"], report["mismatches"][0]["line"]) == (False, 3, 3)


@pytest.mark.parametrize("text", ["", "# nothing\n", STARTING_FEN])
def test_a_file_with_nothing_to_check_never_passes(chesscore_command, tmp_path, text):
    (tmp_path / "suite.epd").write_text(text)
    assert chesscore_command("verify", tmp_path / "suite.epd").status == 2


def test_bench_says_what_it_counts(chesscore_command):
    figures = {
        one["name"]: one for one in json.loads(chesscore_command("bench", "--json").out)["figures"]
    }
    assert figures["bulk-counted leaves"]["counted"] == 1_451_446_453
    assert figures["positions generated"]["counted"] == 41_812_668
    assert figures["search nodes"]["counted"] == int((SAMPLES / "search-signature.txt").read_text())
    assert all(one["meaning"] and one["per_second"] > 0 for one in figures.values())
