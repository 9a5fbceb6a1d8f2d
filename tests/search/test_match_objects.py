"""Classes, objects and functions as the sides of a match."""

import functools
import pickle
import subprocess
import sys
import threading

import pytest
from support import needs

from chesscore import Board, search
from chesscore.search import matches
from chesscore.search._uci.parcels import pack

SHORT = {"control": matches.Control(nodes=50), "adjudication": matches.Adjudication(max_moves=3)}


def make_bot():
    class Once:
        """It fails if it is ever taken back to an earlier move, so it must not see two games."""

        def __init__(self, side=0):
            self.side, self.ply = side, -1

        def choose(self, board):
            if board.ply() <= self.ply:
                raise RuntimeError("it remembers another game")
            self.ply = board.ply()
            moves = sorted(board.legal_moves, key=str)
            return moves[-self.side % len(moves)]

    return Once


def test_a_class_and_an_object_each_begin_every_game_afresh():
    standings = matches.play([make_bot(), make_bot()(1)], 2, openings=[Board()], **SHORT)
    assert [game.reason for game in standings.games] == ["3 moves have been played"] * 2
    assert "1. a3 " in standings.games[0].pgn and "1. h4 " in standings.games[1].pgn
    assert list(standings.scores) == [("Once", "Once (2)")]


@pytest.mark.slow
def test_every_kind_of_player_can_be_given_itself():
    bot = make_bot()
    rivals = {
        "1. h4": functools.partial(bot, side=1),
        "1. h3": matches.Side(bot, {"side": 2}),
        "1. g4": bot(3).choose,
        "1. c3": search.Searcher(1, evaluate=lambda b: (b.pawns >> 18 & 1) * (-1) ** b.ply() * 99),
        "1. ": search.player("easy", 1),
        "1.": search.player("best", 1, level=2),
    }
    games = matches.play(
        ["random", *rivals.values()], 2, gauntlet=True, openings=[Board()], **SHORT
    )
    assert not any(game.is_forfeit for game in games.games)
    for move, game in zip(rivals, games.games[1::2], strict=True):
        assert f"\n{move}" in game.pgn
    assert matches.spsa(bot, ["side=1,0,1"], 2, **SHORT).forfeits == 0


def test_a_copy_of_a_searcher_has_its_settings_and_an_empty_table():
    searcher = search.Searcher(2, evaluate="classical")
    first = searcher.search(Board(), depth=6)
    copy = pickle.loads(pickle.dumps(searcher))
    assert (copy.hash_mb, copy.search(Board(), depth=6).nodes) == (2, first.nodes)


def test_what_cannot_travel_is_refused():
    bot = make_bot()()
    bot.lock = threading.Lock()
    with pytest.raises(ValueError, match=r"Once cannot be sent.*lock.*give a class"):
        matches.play([bot, "random"])


CELLS = """import enum
Mood = enum.Enum("Mood", "calm wild")
WORTH = {"pawn": 1, "kinds": {"a", "b", "c"}}
def pick(moves): return moves[WORTH["pawn"] + Mood.calm.value]
class Mine: choose = lambda self, board, turn: pick(turn.root_moves)

"""


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("import enum", "\n\nimport enum; unused = 1", True),
        ('"pawn": 1', '"pawn": 2', False),
        ('"c"', '"d"', False),
        ("+ Mood", "- Mood", False),
        ("calm wild", "wild calm", False),
        ("(turn.root_moves)", "(turn.root_moves[1:])", False),
    ],
)
def test_a_journal_knows_a_player_by_what_it_does(old, new, is_same):
    def digest(source):
        exec(source, names := {"__name__": "__main__"})
        return pack(names["Mine"](), "Mine", True).digest

    assert (digest(CELLS) == digest(CELLS.replace(old, new))) == is_same


@pytest.mark.slow
def test_a_notebook_s_bot_resumes_in_another_session_and_shows_its_lines(tmp_path, monkeypatch):
    needs("IPython")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))

    def session(cells, games):
        match = f"print(len(matches.play([Mine, 'random'], {games}, journal='j').games), 'games')"
        done = subprocess.run(
            [sys.executable, "-m", "IPython", "--simple-prompt"],
            input=f"from chesscore.search import matches\n{cells}{match}\nexit\n",
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=120,
        )
        return done.stdout + done.stderr

    crashing = CELLS.replace('"pawn": 1', '"pawn": 999')
    said = session(crashing, 2)
    assert "2 games" in said and "IndexError" in said and "def pick(moves): return" in said
    assert "4 games" in session(f"1 + 1\n{crashing}", 4)
    assert "the player Mine has changed" in session(CELLS, 4)


def test_the_usual_slips_in_calling_a_match_are_explained():
    with pytest.raises(ValueError, match="sides, in one list"):
        matches.play(make_bot(), "random")
    with pytest.raises(TypeError, match=r"Searcher\(evaluate="):
        matches.play([search.Weights(), "random"])
    for slip in (
        lambda: matches.play(["easy", "random"], control="1+0.01"),
        lambda: matches.Side("easy", control="1+0.01"),
        lambda: matches.spsa("chesscore-uci", ["Hash"], control="1+0.01"),
    ):
        with pytest.raises(TypeError, match=r"such as Control\.clock"):
            slip()


def test_standings_are_short_enough_to_show_in_a_notebook():
    standings = matches.play(["easy", "random"], 4, **SHORT)
    assert "wins=" in repr(standings) and len(repr(standings)) < 200
    assert "reason=" in repr(standings.games[0]) and "[Event" not in repr(standings.games[0])


@pytest.mark.slow
def test_a_fraction_is_not_cut_down_to_fit_a_setting():
    with pytest.raises(ValueError, match=r"'side' must be a whole number, not '0\.5'"):
        matches.play([matches.Side(make_bot(), {"side": 0.5}), "random"], 2, **SHORT)


@pytest.mark.slow
def test_a_bots_own_method_plays_under_its_name():
    assert list(matches.play([make_bot()().choose, "easy"], 2, **SHORT).scores) == [
        ("Once", "easy")
    ]
