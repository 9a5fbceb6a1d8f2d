"""What counts as evidence in a match, and the files that it starts from."""

import pytest

from chesscore import Board, pgn
from chesscore.search import matches

LINES = "1. e4 e5 *\n\n1. d4 d5 *\n\n1. d4 Ke7 *\n\n1. f3 e5 2. g4 Qh4# *\n\n1. e4 e5 *\n"
SHORT = ["best,name=a", "best,name=b,level=9", "--nodes", 100, "--rule", "max_moves=14"]


def test_a_repeatable_match_stops_when_its_openings_run_out(tmp_path, chesscore_command):
    (book := tmp_path / "book.pgn").write_text(LINES)
    out = tmp_path / "out.pgn"
    done = chesscore_command("match", *SHORT, "--games", 40, "--openings", book, "--pgn", out)
    assert done.status == 0
    assert done.err.count("skipped") == 2 and "repeat" in done.out + done.err
    assert len({str(game.mainline_moves()) for game in pgn.read_games(out)}) >= 2
    assert len(list(pgn.read_games(out))) == 4
    assert max(map(len, out.read_text().splitlines())) < 80


def test_made_up_openings_are_distinct():
    openings = matches._openings.Openings(None, 0, False)
    assert len({openings[number].key for number in range(400)}) == 400


@pytest.mark.parametrize("pairs", [(0, 0, 2, 0, 0), (0, 0, 0, 0, 2)])
def test_a_few_equal_pairs_claim_no_certainty(pairs):
    assert matches.Score(pairs=pairs).share_error > 0.3


def test_epd_counters_and_unusable_rights(tmp_path, chesscore_command):
    odds = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBN1 w KQkq e6"
    (book := tmp_path / "book.epd").write_text(f"no position\n{odds} hmvc 3; fmvn 7\n")
    out = tmp_path / "out.pgn"
    done = chesscore_command("match", *SHORT, "--games", 2, "--openings", book, "--pgn", out)
    assert "book.epd, line 1" in done.err
    assert next(pgn.read_games(out)).board() == Board(odds.replace("KQkq e6", "Qkq - 3 7"))
