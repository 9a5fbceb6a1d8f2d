"""Other languages' piece letters are read when they are named, and never guessed."""

import io
import itertools
import re

import pytest
from support import data_file, needs

needs("pyarrow")

from chesscore import batch, pgn, tables  # noqa: E402

pytestmark = pytest.mark.usefixtures("quiet_pgn")
GERMAN = '[White "Sf3"]\n\n1. d4 Sf6 {Lg5} 2. Lg5 (2. Dd3) e6 3. Dd2 Le7 4. Sc3 Tg8 1-0\n'
ENGLISH = "d4 Nf6 Bg5 e6 Qd2 Be7 Nc3 Rg8".split()


class Visited(pgn.GameBuilder):
    """Any subclass takes the path through the visitor's methods."""


def read(text, pieces):
    [game] = pgn.read_games(io.StringIO(text), pieces=pieces)
    return game


@pytest.mark.parametrize("pieces", ["KDTLS", "RDTFC", "KDTLP", "KLVOR", "RDTNC", "КрФЛСК", "ŞVKFA"])
def test_real_games_in_each_language(pieces):
    games = list(itertools.islice(pgn.read_games(data_file("pgn/lichess-2025-05.pgn")), 60))
    text = "\n\n".join(game.accept(pgn.StringExporter(headers=False)) for game in games)
    letters = dict(zip("KQRBN", re.findall("\u041a\u0440|.", pieces), strict=True))
    national = re.sub(r"{[^}]*}|[KQRBN]", lambda found: letters.get(found[0], found[0]), text)
    assert "=" in text
    again = pgn.read_games(io.StringIO(national), pieces=pieces)
    assert [str(game.mainline()) for game in again] == [str(game.mainline()) for game in games]


def test_every_reader_takes_them():
    options = {"pieces": "KDTLS", "where": "position=d4 Nf6 Bg5"}
    for visitor in pgn.GameBuilder, Visited:
        game = pgn.read_game(io.StringIO(GERMAN), Visitor=visitor, pieces="KDTLS")
        assert (game.end().board().san_stack(), game.errors) == (ENGLISH, [])
        assert (game.headers["White"], game.next().next().comment) == ("Sf3", "Lg5")
    assert len(list(pgn.iter_headers(io.StringIO(GERMAN), **options))) == 1
    assert len(batch.read_moves(io.StringIO(GERMAN), **options).moves) == 8
    assert tables.moves(io.StringIO(GERMAN), **options).read_all()["san"].to_pylist() == ENGLISH
    assert tables.games(io.StringIO(GERMAN), **options).read_all()["plies"].to_pylist() == [8]


def test_drops_in_a_variant():
    game = read('[Variant "Crazyhouse"]\n\n1. Sc3 d5 2. Sxd5 Dxd5 3. @e4 S@f6 4. Nf3', "KDTLS")
    assert game.end().san() == "N@f6" and "'Nf3'" in str(game.errors[0])


@pytest.mark.parametrize(
    ("text", "pieces", "error"),
    [
        (GERMAN, None, "'Sf6'.*name them with pieces= or --pieces"),
        ("1. e4 e5 2. \u041af3", None, "name them with pieces="),
        ('[FEN "7k/P7/8/8/8/8/8/K7 w"]\n\n1. a8=D', None, "name them with pieces="),
        ('[FEN "7k/P7/8/8/8/8/8/K7 w"]\n\n1. Ra2', None, "name them with pieces="),
        ("1. Nf3", "KDTLS", "'Nf3'.*not one of those in pieces="),
        ("1. nf3", "KDTLS", "'nf3'.*not one of those in pieces="),
        ("1. Cf3", "KDTLS", "'Cf3'.*not one of those in pieces="),
        (
            "1. e4\nФh4+",
            "КрФЛСК",
            r"line 2: illegal san: 'Фh4' fits no legal move in \S+ b \S+ - 0 1 \(",
        ),
        ("1. Rh3", None, r"0 1 \(move 1\)"),
    ],
)
def test_an_error_has_the_word_as_written_and_the_remedy(text, pieces, error):
    assert re.search(error, str(read(text, pieces).errors[0]))


@pytest.mark.parametrize("pieces", ["", "KDTL", "BSLTDK", "KDTLL", "kdtls", "KDTL5", "german"])
def test_unusable_letters_are_refused(pieces):
    with pytest.raises(ValueError, match="five different capitals"):
        tables.games(io.StringIO(GERMAN), pieces=pieces)


def test_the_command_writes_english(tmp_path, chesscore_command):
    source, out = tmp_path / "in.pgn", tmp_path / "out.pgn"
    source.write_text(GERMAN)
    assert "--pieces" in chesscore_command("pgn", source).out
    assert chesscore_command("pgn", source, "--pieces", "KDTLS", "--games", out).status == 0
    assert read(out.read_text(), None).end().board().san_stack() == ENGLISH


def test_annotate_writes_english_and_copies_a_bad_game_as_it_was(tmp_path, chesscore_command):
    source, out = tmp_path / "in.pgn", tmp_path / "out.pgn"
    source.write_text("1. Sf3 *\n\n1. Sf3 Sf3 *\n")
    chesscore_command("annotate", source, "-o", out, "--nodes", 10, "--pieces", "KDTLS")
    assert "1. Nf3" in out.read_text() and "1. Sf3 Sf3 *" in out.read_text()
