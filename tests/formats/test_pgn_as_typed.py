"""Every stretch of PGN is read or reported, and all readers agree on which."""

import io
import itertools
import random
import re

import pytest
from support import data_file, rounds

from chesscore import batch, pgn
from chesscore.pgn import _sources

pytestmark = pytest.mark.usefixtures("quiet_pgn")
ITALIAN = "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 "
SCORES = {"1-0": 1, "0-1": -1, "1/2-1/2": 0}


class Visited(pgn.GameBuilder):
    """Any subclass takes the path through the visitor's methods."""


def read(text):
    """The games of a text, once trees, visitors, streams and arrays have agreed on them."""
    games = list(pgn.read_games(io.BytesIO(text.encode())))
    for visitor in (pgn.GameBuilder, Visited):
        handle = io.StringIO(text)
        others = iter(lambda: pgn.read_game(handle, Visitor=visitor), None)  # noqa: B023
        assert [(str(g), len(g.errors)) for g in others] == [(str(g), len(g.errors)) for g in games]
    flat, sound = batch.read_moves(io.StringIO(text)), [g for g in games if not g.errors]
    assert len(flat.errors) == len(games) - len(sound)
    assert flat.moves.tobytes() == b"".join(m.pack() for g in sound for m in g.mainline_moves())
    results = [SCORES.get(game.headers["Result"], batch.UNFINISHED) for game in sound]
    assert flat.results.tolist() == results
    return games


def summary(text):
    """Each game as its moves and result, with a mark if it has errors."""
    return [
        " ".join([*g.end().board().san_stack(), g.headers["Result"], *["!"] * bool(g.errors)])
        for g in read(text)
    ]


@pytest.mark.parametrize(
    "castling",
    [
        *"0\u20130 O\u2014O o-o 00 OO 0\u22120 \u041e-\u041e O\u2011O+ 0-0!".split(),
        "O-O\u200b",
    ],
)
def test_castling(castling):
    assert summary(f"{ITALIAN}4. {castling} {castling} 5. d3 *")[0].endswith("O-O O-O d3 *")


@pytest.mark.parametrize(
    "text",
    [
        "1. e4 d5 2. exd5 Nf6 3. Bb5+ c6",
        "1.\u2009e4\u202fd5\u30002. e\u00d7d5 \u265e\ufe0ef6 3. \u2657b5\u2020 \u265fc6",
        "1. e2\u2013e4 d7-d5 2. e4:d5 ng8-f6 3. bb5++ Pc6",
        "1. E4 D5 2. EXD5 NF6 3. BB5+ C6",
        "1 e4 d5 2 ed5 nf6 3 Bb5\u00b1 c6 =",
        "1e4,d5,2exd5\u2049 Nf6 +/- 3.Bb5 TN c6 <reserved>",
        "01 . e4 1. ... d5 2. exd5 2\u2026Nf6\n-----\n3. Bb5 3.. c6",
    ],
)
def test_moves(text):
    assert summary(text) == ["e4 d5 exd5 Nf6 Bb5+ c6 *"]


@pytest.mark.parametrize(
    ("symbols", "nag"),
    [
        ("□", 7),
        ("=", 10),
        ("∞ ~", 13),
        ("⩲ += +/=", 14),
        ("⩱ =+ =/+", 15),
        ("± +/-", 16),
        ("∓ -/+", 17),
        ("+- +\u2212", 18),
        ("-+", 19),
        ("N TN", 146),
        ("+ # (=) =∞ =/∞ ∞= → ⌓ D", None),
    ],
)
def test_a_symbol_after_a_move_is_its_nag(symbols, nag):
    for symbol in symbols.split():
        [game] = read(f"1. e4 {symbol} e5 *")
        assert not game.errors
        assert [node.nags for node in game.mainline()] == [{nag} - {None}, set()], symbol


def test_a_symbol_away_from_a_move_is_no_nag_and_starts_no_game():
    games = read("+-\n\n1. e4 (± 1. d4) 1-0 +-\n\n= Round two =\n\n1. d4 *")
    assert [("$" in str(game), game.errors) for game in games] == [(False, [])] * 2


@pytest.mark.parametrize("mark", ["ep", "e.p.", " e.p.", " e. p.", " ep", "e.p.+", " (ep)"])
def test_en_passant(mark):
    assert summary(f"1. d4 h6 2. d5 c5 3. dxc6{mark} Nxc6 *") == ["d4 h6 d5 c5 dxc6 Nxc6 *"]


@pytest.mark.parametrize("gap", ["", " ", "# "])
@pytest.mark.parametrize(
    ("typed", "result"),
    [
        *((text, "1/2-1/2") for text in ["½-½", "½ \u2013 ½", "1/2", "0.5-0.5", "1/2\u20131/2"]),
        *((text, "0-1") for text in ["0-1", "0\u20131", "0:1", "0 - 1"]),
    ],
)
def test_results(typed, result, gap):
    assert summary(f"1. f3 e5 2. g4 Qh4{gap}{typed}\n1. d4") == [f"f3 e5 g4 Qh4# {result}", "d4 *"]
    assert summary(f'[Result "{typed}"]\n\n1. e4') == [f"e4 {result}"]


def test_the_double_forfeit_is_not_castling():
    assert summary('[Result "0-0"]\n\n0-0\n\n[Event "b"]\n\n0-0') == ["0-0", "0-0"]
    assert summary(f'[Result "0-0"]\n\n{ITALIAN}0-0') == ["e4 e5 Nf3 Nf6 Bc4 Bc5 0-0"]
    assert summary(f'[Result "0-0"]\n\n{ITALIAN}4. 0-0 0-0') == ["e4 e5 Nf3 Nf6 Bc4 Bc5 O-O 0-0"]
    assert summary(f"{ITALIAN}4. 0-0 0-0") == ["e4 e5 Nf3 Nf6 Bc4 Bc5 O-O O-O *"]


def test_a_lower_case_b_is_read_only_where_one_move_fits():
    line = "1. d4 e6 2. Nc3 Bb4 3. Bd2 Bxc3 4. bxc3"
    assert summary(line) == ["d4 e6 Nc3 Bb4 Bd2 Bxc3 bxc3 *"]
    [game] = read(line.lower())
    assert re.search(r"ambiguous san: 'bxc3' .*\(move 4\)", str(game.errors[0]))
    assert summary("1. e4 a5 2. b4 axb4 3. a3 c6 4. Bxa3") == ["e4 a5 b4 axb4 a3 c6 * !"]


@pytest.mark.parametrize(
    "rest",
    [
        "2. N f3",
        "2. 3. d4",
        "2. 7163 2836",
        "2. Nf3 % Nc6",
        "2. Nf3 10",
        "2. Nf3 ) Nc6",
        "[%clk 0:01:00] 2. Nf3",
        "2. Nf3 (2. Ke3) Nc6",
        "1-0 7. Nf3",
        "1-0 0-1",
        "2. \u041af3",
        "2. Nf3 \x01",
        "2. Nf3 @",
    ],
)
def test_what_is_not_understood_is_an_error_with_its_line_and_move(rest):
    [game] = read(f'[Event "a"]\n\n1. e4 e5\n{rest}')
    assert re.search(r"line 4: .*\(move 2\)$", str(game.errors[0]))


@pytest.mark.parametrize(
    "tags",
    [
        '[White "A B"]',
        "[White \u201cA B\u201d]",
        "[White 'A B']",
        '[ White\xa0"A B" ]',
        '[white "A B"]',
        "[White A B]",
        '[White "A B"',
        '[White\n"A B"]',
        '[\nWhite "A B"\n]',
        '[White "A\n B"]',
        '[Event "E"]\xa0[White "A B"]',
        '[Event "E" [White "A B"]',
        '[Event "E"]\n{ why }\n[White "A B"]',
        '[White "A B"]\n[White "A B"]',
    ],
)
@pytest.mark.parametrize("gap", ["\n\n1. ", " ", "\xa01."])
def test_tags(tags, gap):
    [game] = read(f'{tags}\n[Black "C"]{gap}e4 e5 1-0')
    assert (game.headers["White"], game.headers["Black"], game.errors) == ("A B", "C", [])
    assert game.end().ply() == 2


@pytest.mark.parametrize("tag", ['[White "A', '[White A"]', "[]", '["A"]', '[White "A] [Site "S"]'])
def test_a_broken_tag_is_reported(tag, caplog):
    text = f'[Event "E"]\n{tag}\n[Black "C"]\n\n1. e4 *'
    [game] = read(text)
    assert ("line 2: the tag" in str(game.errors[0]), game.headers["Black"]) == (True, "C")
    caplog.set_level("ERROR", "chess.pgn")
    assert pgn.read_headers(io.StringIO(text))["Black"] == "C"
    assert "the tag" in caplog.text


@pytest.mark.parametrize("name", ["Chess-960", "chess_960", "FRC", "Fischer-Random", " CHESS960 "])
def test_names_of_chess960(name):
    assert read(f'[Variant "{name}"]\n\n1. e4 *')[0].board().chess960


@pytest.mark.parametrize("variant", ["Standard", "wild/1"])
def test_all_readers_start_alike(variant):
    text = f'[Variant "{variant}"]\n[Fen " 4k3/8/8/8/8/8/8/R3K2R\xa0w  KQ - 0 1"]\n\n1. O-O *'
    assert read(text)[0].next().uci() == "e1g1"


@pytest.mark.parametrize(
    "filler",
    [
        "My best games",
        "\u041f\u0430\u0440\u0442\u0438\u0438 2024",
        "Round 1: Carlsen - Anand 1-0",
        "Games with 1. e4",
        "Game 2 {continued",
        "{ A comment }",
        *["-" * 9, "=====", "* * *", "\u2500" * 9, "2024.01.05", "#2", "; note"],
    ],
)
@pytest.mark.parametrize("game", ['[Event "E"]\n\n1. e4 e5 1-0', "1. e4 e5 1-0"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_filler_between_games_is_no_game(filler, game, gap):
    assert summary(gap.join([filler, game, filler, game, filler])) == ["e4 e5 1-0"] * 2


@pytest.mark.parametrize(
    ("text", "games"),
    [
        ("1. e4 e5\n1. d4 d5\n1. c4\n1. b3", ["e4 e5 *", "d4 d5 *", "c4 *", "b3 *"]),
        ("1. e4 e5 1-0 1. d4 d5 0-1", ["e4 e5 1-0", "d4 d5 0-1"]),
        ("e4 e5 1-0 d4 d5 0-1", ["e4 e5 1-0", "d4 d5 0-1"]),
        ("1. e4 e5 1-0\n{Game 2} 1. d4 d5 0-1", ["e4 e5 1-0", "d4 d5 0-1"]),
        ('[A "a"] 1. e4 1-0[A "b"] 1. d4 0-1 [A "c"] c4', ["e4 1-0", "d4 0-1", "c4 *"]),
        ("1. d4 { A note. }\n\n1. ... Nf6 2. c4", ["d4 Nf6 c4 *"]),
        ("1. d4\n\n1. Nf6\n\n\n2. c4", ["d4 Nf6 c4 *"]),
        ("1. e4 e5 (\n\n1. e6) 1-0 2. Nf3", ["e4 e5 Nf3 1-0"]),
        ('[A "a"]\n\n\n\n[B "b"]\n\n1. e4', ["e4 *"]),
        ('[A "a"]\n\n[B "b"]\n[A "c"]\n\n1. e4', ["*", "e4 *"]),
        ('[A "a"]\n[B "b"]\n[A "c"]\n1. e4', ["*", "e4 *"]),
        ('1. e4 e5\n\nThe next game\n\n[A "a"]\n1. d4', ["e4 e5 *", "d4 *"]),
        ("1. e4 e5\n\nand then\n\n2. Nf3", ["e4 e5 * !"]),
        ("1. e4\n\nXf6", ["e4 * !"]),
        ("1. P-K4 P-K4", ["* !"]),
        ("Game 1: 1. e4 e5\n2. Nf3 Nc6 1-0", ["1-0 !"]),
        ('1. e4 { open 1-0\n[A "a"]\n1. d4 { shut } d5', ["e4 * !", "d4 d5 *"]),
        ('1. e4 { quoting\n[A "a"]\n} e5', ["e4 e5 *"]),
    ],
)
def test_games_neither_merge_nor_split(text, games, monkeypatch):
    assert summary(text) == games
    monkeypatch.setattr(_sources, "PIECE_SIZE", 3)
    assert summary(text) == games


def test_a_file_that_is_one_long_line(monkeypatch):
    monkeypatch.setattr(_sources, "PIECE_SIZE", 70_001)
    text = f'[Event "a"] {ITALIAN}1-0 {ITALIAN}0-1 ' * 2500
    assert batch.read_moves(io.StringIO(text)).results.tolist() == [1, -1] * 2500
    handle = io.StringIO(text)
    assert sum(iter(lambda: pgn.skip_game(handle), False)) == 5000


FIGURINES = str.maketrans("KQRBN", "♔♕♖♗♘")
HARMLESS = [
    lambda text: text.replace("-", "\u2013"),
    lambda text: text.replace("O-O-O", "0-0-0").replace("O-O", "o-o"),
    lambda text: text.replace("1/2", "½"),
    lambda text: text.translate(FIGURINES),
    lambda text: text.replace("x", "\u00d7"),
    lambda text: text.replace(" ", "\xa0"),
    lambda text: text.replace(". ", "."),
    lambda text: text.replace("\n", "\r\n\r\n"),
    lambda text: text.replace("\n", " "),
    lambda text: re.sub(r" (1-0|0-1)$", r"\1", text),
]
RISKY = [str.lower, str.upper, lambda text: text.replace("N", "N ")]


def test_retyped_games_give_their_moves_or_an_error():
    rng = random.Random(1)
    source = pgn.read_games(data_file("pgn/carlsen.pgn"))
    originals = [game for game in itertools.islice(source, 200) if game.end().ply() > 2]
    for _ in rounds(150):
        chosen, is_risky, text = rng.sample(originals, 3), rng.random() < 0.3, ""
        for game in chosen:
            moves = game.accept(pgn.StringExporter(headers=False))
            for retype in rng.sample(RISKY, is_risky) + rng.sample(HARMLESS, rng.randrange(4)):
                moves = retype(moves)
            tags = rng.choice(["", '[Event "E"]\n\n', "[Event \u201cE\u201d] "])
            text += tags + moves + rng.choice([" ", "\n", "\n\n", "\n\nA title\n\n", "\n----\n"])
        games = read(text)
        assert len(games) == 3, text
        for original, game in zip(chosen, games, strict=True):
            assert is_risky or not game.errors, text
            if not game.errors:
                assert list(game.mainline_moves()) == list(original.mainline_moves()), text
                assert game.headers["Result"] == original.headers["Result"]
