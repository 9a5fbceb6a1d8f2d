"""Filters given as text, and leaving out duplicates."""

import io
import itertools
import json
import random
import subprocess

import pytest
from support import data_file, program, rounds

from chesscore import batch, pgn

GAMES = """
[Event "0"] [White "Anna"] [Black "Bo or Cy"] [Date "2020.05.17"] [ECO "B20"] [WhiteElo "2500"]
[TimeControl "180+0"] [UTCTime "18:30:05"] [Site "Here (or there)"]
1. d4 e6 2. e4 d5 3. exd5 1-0

[Event "1"] [White "Bo"] [Black "Anna"] [Date "2020.??.??"] [ECO "C00"] [BlackElo "2100"]
[TimeControl "180+2"] [Round "3.1"]
1. e4 e6 (1... c5 2. Nf3) 2. d4 d5 0-1

[Event "2"] [White "Cy"] [Black "Bo"] [Date "2021-01-01"] [ECO "B99a"] [WhiteRatingDiff "+5"]
[FEN "4k3/r7/p7/8/8/8/8/4K2R b K - 0 1"]
1... Ra8 2. O-O *

[Event "3"] [Variant "Atomic"]
1. e4 e6 2. d4 d5 *
"""


def found(where, text=GAMES, **options):
    games = pgn.iter_headers(io.StringIO(text), where=where, **options)
    return "".join(tags["Event"] for tags in games)


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("White=Anna or White=Cy", "02"),
        ("Black=Bo or Cy", "0"),
        ("White=Cy OR White~o and ECO=C00", "12"),
        (["White=Cy or White~o", "ECO=C00"], "1"),
        ("player=Anna", "01"),
        ("year=2019-2020", "01"),
        ("Variant=Standard", "012"),
        ("variant!=standard", "3"),
        ("player!=Anna", "23"),
        ("elo>2100", "0"),
        ("elo=2000..2199", "1"),
        ("WhiteRatingDiff>0", "2"),
        ("Date=2020..2020", "01"),
        ("Date=2020.05..2021.01.01", "02"),
        ("Date>2020", "2"),
        ("Date<2020.05.18", "0"),
        ("ECO=B20..B99", "02"),
        ("ECO>=C", "1"),
        ("position=1. e4 e6 2.d4 d5", "01"),
        ("position=e4 c5", ""),
        ("position=d4 e6 e4 d5 exd5", "0"),
        ("position=r3k3/8/p7/8/8/8/8/4K2R w K", "2"),
        ("position=r3k3/8/p7/8/8/8/8/4K2R w -", ""),
        ("position=r3k3/8/p7/8/8/8/8/4K2R b", ""),
        ("position=r3k3/8/p7/8/8/8/8/4K2R", "2"),
        ("pattern=Pd4 -e4 pe6 Pe2", "0"),
        ("pattern=Kg1 and pattern=Ke1", "2"),
        ("material=KRPvKR", "2"),
        ("material=krvkpr or White=Bo", "12"),
        ("Result==1-0", "0"),
        ("result=0:1 || White == 'Cy'", "12"),
        ("Result!=*", "01"),
        ('White="Anna"&&WhiteElo>2000', "0"),
        ("Black=“Bo or Cy” & ECO<>C00", "0"),
        ("white=Bo | eco=b2", "01"),
        ("elo=2000-2199", "1"),
        ("elo!=2000..2199", "023"),
        ("WhiteElo=2500.0", "0"),
        ("WhiteElo=", "123"),
        ("WhiteRatingDiff=-5-5", "2"),
        ("WhiteRatingDiff=5", "2"),
        ("Date=2020", "01"),
        ("Date=2020-05", "0"),
        ("Date=2019-2020", "01"),
        ("Date=2021.1.1", "2"),
        ("Date=2020.??.??", "1"),
        ("year>2020", "2"),
        ("ECO=B", "02"),
        ("ECO=B20-B98", "0"),
        ("ECO=B99a", "2"),
        ("UTCTime=18:30", "0"),
        ("Round>=3", "1"),
        ("TimeControl>=180", "01"),
        ("TimeControl=180", "0"),
        ("TimeControl=180+2", "1"),
        ("TimeControl=60-180", "01"),
        ("TimeControl.base=180 and TimeControl.increment>0", "1"),
        ("plies>=4", "01"),
        ("plies=2..4", "12"),
        ("White!~n", "123"),
        ("Site=Here (or there)", "0"),
        ("(White=Cy or Site=Here (or there)) and not (plies<3)", "0"),
        ("(White=Anna or White=Bo)and ECO=C", "1"),
        ("not pattern=Pd5 and position=e4 e6 d4 d5", "1"),
        ("material!=KRPvKR and !White=Anna", "13"),
        ({"White": ["Bo", "Cy"], "Date": 2020}, "1"),
        ({"Date": range(2021, 2030)}, "2"),
        ({"player": "Anna", "Result": "0-1"}, "1"),
        ({"WhiteElo": range(2000, 3000, 2)}, "0"),
        ({"plies": [2, 5]}, "02"),
        ({"Event": range(1, 3)}, "12"),
        ({"White": []}, ""),
    ],
)
def test_filters(where, expected):
    assert found(where) == found(where, threads=2) == expected


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("White", "not a test"),
        ("WhiteElo>=strong", "'strong' is not a number"),
        ("Date=2020.13..2021", "not a date"),
        ("ECO=C00..B00", "ends before it starts"),
        ("position=8/8 w", "fen"),
        ("position=e4 e4", "illegal"),
        ("pattern=Nz9", "not like Nd5"),
        ("pattern=Nd5 pd5", "named twice"),
        ("material=RvR", "king first"),
        ("material>KvK", "followed by ="),
        ("WhiteElo=>2500", "write >="),
        ("White=~Tal", "write ~"),
        ("WhiteElo=2,500", "not a number"),
        ("WhiteElo=2500+", "not a number"),
        ("WhiteElo=2500..", "not a number"),
        ("2500<WhiteElo<2700", "not a test"),
        ("Date=17.05.2020", "not a date like 2020.05.31"),
        ("ECO=Sicilian", "not a code"),
        ("ECO=B20,B21", "not a code"),
        ("Result=draw", "1/2-1/2"),
        ("TimeControl=blitz", "like 180"),
        ("TimeControl>180+2", "number of seconds"),
        ("TimeControl.delay>0", "only TimeControl has parts"),
        ("moves>20", "use plies"),
        ("year=2008-10", "a year has no month"),
        ("year>=2008.10", "a year has no month"),
        ("year=2008..2010.5", "a year has no month"),
        ("plies=?", "not a number"),
        ("plies~2", "does not apply"),
        ("White=Tal, Black=Keres", "not one value"),
        ("White=Tal Black=Keres", "not one value"),
        ("White=Tal &&", "not one value"),
        ('White="Tal" Black=Keres', "not joined"),
        ('White="Tal" or "Keres"', "not a test"),
        ('White="Tal', "quote is never closed"),
        ("(White=Tal", "bracket is never closed"),
        ("(" * 200 + "White=Tal", "nested more than"),
        (" or ".join(["A=b"] * 1002), "at most 1000 tests"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_filter_names_its_fault(where, cause):
    with pytest.raises(ValueError, match=f"(?i){cause}"):
        found(where)


def test_a_misspelt_tag_is_pointed_out(caplog):
    assert found("Withe=Anna") == "" and "no game has a Withe tag" in caplog.text


@pytest.mark.parametrize(
    ("where", "note"),
    [
        ("White=anna", "letter case counts"),
        ("White=Ann*", "~ finds a part"),
        ("Round=1-5", "compares Round as text"),
        ({"WhiteElo": ">2000"}, "compares WhiteElo as text"),
        ("Site>5", "game 1, line 2: the filter cannot read 'Here (or there)'"),
        ("plies>100", "game 4, line 14: a variant"),
        ("TimeControl=3+2", "in seconds, so for 3 min, write 180+2"),
        ({"WhiteElo": (1800, 2000)}, "write range(1800, 2001)"),
        ("Elo>2000", "did you mean elo?"),
        ("rating>2000", "did you mean elo?"),
        ("length>40", "did you mean plies?"),
    ],
)
def test_finding_nothing_for_a_doubtful_reason_is_pointed_out(where, note, caplog):
    assert found(where) == "" and note in caplog.text


@pytest.mark.parametrize(
    ("where", "expected", "note"),
    [
        ("White!=anna", "0123", "no game has White=anna"),
        ("not player~ann", "0123", "no game has player~ann"),
        ("TimeControl!=3+0", "0123", "write 180+0"),
        ("TimeControl=5+0 or TimeControl=180+0", "0", "write 300+0"),
        ({"WhiteElo": (2500, 2700)}, "0", "just those two values"),
    ],
)
def test_one_test_that_matches_nothing_is_pointed_out(where, expected, note, caplog):
    assert found(where) == expected
    assert [note in message for message in caplog.messages] == [True]


def test_a_year_in_a_dict_has_no_month():
    with pytest.raises(ValueError, match="a year has no month"):
        found({"year": ["2008-10"]})


def test_standard_chess_has_many_names_or_none(caplog):
    assert found({"Variant": "Standard"}, '[Event "0"] *') == "0" and not caplog.text
    names = enumerate(["Standard", "Regular", "From Position", "Chess960"])
    text = "".join(f'[Event "{number}"] [Variant "{name}"] *\n\n' for number, name in names)
    assert found("Variant=Standard", text) == "01"


def test_a_sound_filter_makes_no_note(caplog):
    assert (found("player=Cy"), found("White=Bo and Black=Bo")) == ("2", "")
    assert (found("WhiteElo>2800"), found("White=Bo"), caplog.text) == ("", "1", "")


def test_a_filter_reports_text_that_it_cannot_decode(caplog):
    def count(where, **options):
        data = '[White "Hübner"]\n\n*\n\n[White "Tal"]\n\n*'.encode("latin-1")
        return len(batch.read_moves(io.BytesIO(data), where=where, **options))

    for where in "player~Hübner", "White!=Hübner", {"White": "Hübner"}:
        with pytest.raises(UnicodeError, match="game 1, line 1: the text is not UTF-8"):
            count(where)
        assert count(where, encoding="latin-1") == 1
    assert count("White=Tal") == 1 and "the White tag: the text is not UTF-8" in caplog.text


@pytest.mark.parametrize("threads", [1, 2])
def test_a_function_that_raises_stopiteration_does_not_end_the_file(threads):
    with pytest.raises(RuntimeError, match="StopIteration"):
        found(lambda tags: next(iter([])), threads=threads)


def test_annotations_do_not_tell_games_of_a_variant_apart():
    moves = ["1. e4 e5", "1.e4! {best} (1. d4 d5) 1... e5 $2", "1. e4 e6"]
    text = "".join(
        f'[Event "{number}"]\n[Variant "{name}"]\n\n{line} 1-0\n\n'
        for number, (name, line) in enumerate(itertools.product(["Atomic", "KOTH"], moves))
    )
    assert found(None, text, unique=True) == "0235"


def test_duplicates_are_known_by_players_occasion_and_moves():
    def game(number, white, moves):
        return f'[Event "{number}"]\n[White "{white}"]\n\n{moves} *\n\n'

    text = "".join(
        game(number, *rest)
        for number, rest in enumerate(
            [
                ("Anna, B", "1. e4 e5"),
                ("anna,B", "1. e2e4 {the same} e5 (1... c5)"),
                ("Bo", "1. e4 e5"),
                ("Anna, B", "1. e4"),
                ("Anna, B", "1. e4 Ke5"),
            ]
        )
    )
    assert found(None, text * 2, unique=True) == "0234"
    many = "".join(game("", number % 3000, "1. e4") for number in range(7000))
    assert len(list(pgn.iter_headers(io.StringIO(many), unique=True, threads=2))) == 3000


def test_the_command_finds_counts_and_writes(tmp_path, chesscore_command):
    source, out = tmp_path / "in.pgn", tmp_path / "out.pgn"
    source.write_text(GAMES * 2)
    where = "position=e4 e6 d4 d5 or Variant=Atomic"
    options = ["--where", where, "--unique", "--threads", 2, "--games", out, "--json"]
    result = chesscore_command("pgn", source, *options)
    counts = json.loads(result.out)
    assert result.status == 0 and found(None, out.read_text()) == "013"
    assert [counts[name] for name in ("games", "matching", "duplicates", "moves")] == [8, 3, 3, 13]


def test_searches_find_the_same_games_as_pgn_extract(tmp_path):
    path, rng = data_file("pgn/lichess-2025-05.pgn"), random.Random(0)
    boards = batch.Boards.from_pgn(path)

    def theirs(flag, criteria):
        (tmp_path / "criteria").write_text(f"{criteria}\n")
        command = [program("pgn-extract"), "-s", f"{flag}{tmp_path / 'criteria'}", path]
        text = subprocess.run(command, capture_output=True, check=True).stdout
        return [tags["Site"] for tags in pgn.iter_headers(io.BytesIO(text))]

    def ours(where):
        return [tags["Site"] for tags in pgn.iter_headers(path, where=where)]

    early = [board for board in map(boards.__getitem__, range(3000)) if 0 < board.ply() < 9]
    for board in rng.sample(early, len(rounds(6))):
        expected = theirs("-t", f'FEN "{board.fen()}"')
        assert ours(f"position={board.board_fen()} {board.fen().split()[1]}") == expected != []
    # pgn-extract misses some endings that follow a promotion.
    promoting = {
        game.headers["Site"] for game in pgn.read_games(path) if "=" in str(game.mainline())
    }
    for material, criteria in ("KRPvKR", "r1p1 r1"), ("KRPPvKR", "r1p2 r1"), ("KPvKP", "p1 p1"):
        expected = set(theirs("-z", f"0 {criteria}")) - promoting
        assert set(ours(f"material={material}")) - promoting == expected != set()
    assert (
        ours("pattern=Nd5 pd6 pe5") == theirs("-t", 'FENPattern "*/*/???p*/???Np*/*/*/*/*"') != []
    )
    assert ours("ECO=B20..B29 and elo>=1800") == theirs("-t", 'ECO "B2"\nElo >= "1800"') != []
