"""Bots: what they are told, what they offer, how they fail; and the ratings of a tournament."""

import functools
import io
import json
import math
import sys

import pytest

from chesscore import Board, IllegalMoveError, Move, engine, search
from chesscore.search import _bench, matches
from chesscore.search._review.analysts import other_engine

BOTS = '''
import json, sys
from chesscore import search

class Teller:
    """It reports its settings and its turn as a score, and on standard error."""
    name = "Teller 2"

    def __init__(self, bonus=0, scale=1.0, loud=False, word="hi", extra=None, hash=1):
        self.settings = [bonus, scale, loud, word, extra, hash]

    def choose(self, board, turn):
        while turn.is_infinite and not turn.stopped or turn.time == 0.04 and not turn.stopped:
            pass
        names = "depth nodes time clock increment opponent_clock".split()
        print(json.dumps([self.settings, [getattr(turn, name) for name in names]]), flush=True)
        move = min(board.legal_moves, key=str)
        board.push(move)
        turn.report(self.settings[0], turn.depth, [move, *list(board.legal_moves)[:1]])
        return move

class Deaf:
    def choose(self, board, depth=3):
        assert depth == 3
        return min(board.legal_moves, key=str)

class Deep(Deaf):
    def __init__(self, depth):
        assert depth == 2

if __name__ == "__main__":
    search.serve_uci(Teller)
'''


@pytest.fixture
def bots(tmp_path):
    (tmp_path / "bots.py").write_text(BOTS)
    return tmp_path / "bots.py"


def test_a_class_names_itself_takes_options_and_is_told_its_turn(bots, tmp_path):
    with (tmp_path / "said").open("w") as said:
        bot = engine.SimpleEngine.popen_uci([sys.executable, bots], stderr=said)
    with bot:
        assert bot.id["name"] == "Teller 2" and bot.options["bonus"].type == "spin"
        bot.configure(
            {"bonus": -7, "scale": 0.5, "loud": True, "word": "12", "extra": "[1]", "Hash": 4}
        )
        best = bot.play(Board(), engine.Limit(depth=3, nodes=50), info=engine.INFO_ALL)
        assert (best.info["score"].white().score(), best.info["depth"]) == (-7, 3)
        assert [best.move, best.ponder] == best.info["pv"]
        bot.play(Board(), engine.Limit(white_clock=22.01, black_clock=5, white_inc=0))
        bot.play(Board(), engine.Limit(time=0.05))
        with bot.analysis(Board()) as endless:
            endless.stop()
            assert endless.wait().move
    told = [json.loads(line) for line in (tmp_path / "said").read_text().splitlines()]
    assert told[0] == [[-7, 0.5, True, "12", [1], 4], [3, 50, None, None, 0, None]]
    assert told[1][1] == [None, None, pytest.approx(1), 22.01, 0, 5]


@pytest.fixture
def served(monkeypatch, capsys):
    """Serves a player in this process, and gives the lines that answer the commands."""
    monkeypatch.delitem(sys.modules, "numba", raising=False)  # or else it would rehearse

    def serve(player, *commands, **more):
        monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(commands)))
        search.serve_uci(player, **more)
        return capsys.readouterr().out.splitlines()

    return serve


class Counter:
    """It plays a later move each time, so its move shows what it remembers."""

    author = "A.\nWriter"
    new_game = True  # a flag of its own, which must not be called

    def __init__(self, step=1):
        self.step, self.asked = step, 0

    def choose(self, board, turn):
        self.asked += self.step
        turn.report(score=self.asked, depth=turn.depth, nodes=10 * (turn.depth or 1))
        return turn.root_moves[self.asked % len(turn.root_moves)]


def scores(lines):
    return [int(line.split()[5]) for line in lines if " score cp " in line]


def options(lines):
    return [line[12:].partition(" type ")[0] for line in lines if line.startswith("option")]


TWO_GAMES = ["ucinewgame", "go depth 1", "isready", "go depth 1"] * 2


def test_a_class_is_made_anew_for_each_game_with_its_options(served):
    assert scores(served(Counter, "setoption name step value 3", *TWO_GAMES)) == [3, 6, 3, 6]
    assert scores(served(functools.partial(Counter, step=2), *TWO_GAMES)) == [2, 4, 2, 4]


@pytest.mark.parametrize("first", [[], ["isready", "ucinewgame"]])
@pytest.mark.parametrize("is_class", [True, False])
def test_a_bot_with_new_game_is_kept_and_told_once_before_each_game(served, is_class, first):
    class Learner(Counter):
        games = 0

        def new_game(self):
            self.games += 1
            self.asked = 100 * self.games

    lines = served(Learner if is_class else Learner(), *first, *TWO_GAMES[1:])
    assert scores(lines) == [101, 102, 201, 202]


def test_a_built_in_player_forgets_its_table_and_keeps_its_depth(served):
    lines = served(search.player("best", depth=6, hash_mb=1), *["ucinewgame", "go depth 9"] * 2)
    ends = [lines[n - 1].split() for n, line in enumerate(lines) if line.startswith("bestmove")]
    assert [words[2] for words in ends] == ["6", "6"]
    assert len({words[words.index("nodes") + 1] for words in ends}) == 1


def test_a_bot_has_its_own_author_and_only_options_that_work(served):
    lines = served(Counter, "uci", "setoption name Hash value 4")
    assert lines[:2] == ["id name Counter", "id author A. Writer"]
    always = ["UCI_Chess960", "OwnBook", "BookFile"]
    assert set(options(lines)) == {*always, "Ponder", "Move Overhead", "UCI_ShowWDL", "step"}
    assert lines[-1] == "info string no such option: hash"
    lines = served(lambda board: None, "uci")
    assert (lines[1], options(lines)) == ("id author unknown", always)
    assert "id author Me" in served(search.Searcher(1), "uci", author="Me")
    assert "Hash" not in options(served(search.player("easy"), "uci"))


def test_searchmoves_are_the_root_moves(served):
    assert served(Counter, "go depth 1 searchmoves a2a3")[-1] == "bestmove a2a3"
    deaf = served(lambda board: Move.from_uci("e2e4"), "go searchmoves a2a3")
    assert "ignored searchmoves" in deaf[0]
    assert search.Turn(Board()).root_moves == list(Board().legal_moves)
    only = [Move.from_uci("h2h3")]
    assert search.Turn(Board(), root_moves=only).root_moves == only


def test_a_turn_on_a_clock_stops_at_its_time_and_not_at_the_hard_limit(monkeypatch):
    monkeypatch.setattr(search._request.Limits, "plan", lambda limits: (0, 1000))
    assert search.Turn(Board(), clock=9999).stopped


def test_bench_measures_the_engine_that_is_served(served, monkeypatch):
    count = len(_bench.POSITIONS)
    assert served(Counter, "bench")[0].startswith(f"{50 * count} nodes ")
    assert "reports no nodes" in served(lambda board: next(iter(board.legal_moves)), "bench")[0]
    assert "only a depth" in served(Counter, "bench deep")[0]
    flat = search.Searcher(1, evaluate=lambda board: 0)
    nodes = sum(flat.clear() or flat.search(Board(f), depth=2).nodes for f in _bench.POSITIONS)
    assert served(flat, "bench 2")[0].startswith(f"{nodes} nodes ")
    monkeypatch.setattr(sys, "argv", ["bot.py", "bench", "3"])
    assert served(Counter)[0].startswith(f"{30 * count} nodes ")


def test_a_bot_that_cannot_begin_a_game_says_where(served):
    class Forgetful(Counter):
        def new_game(self):
            return self.table

    said, ready = served(Forgetful, "isready")
    assert "AttributeError" in said and "at test_bots.py:" in said and "in new_game" in said
    assert ready == "readyok"


def test_a_bot_that_uses_numba_rehearses_before_it_is_ready(served, monkeypatch):
    depths = []

    class Compiled(Counter):
        def choose(self, board, turn):
            depths.append(turn.depth)
            return super().choose(board, turn)

    served(Compiled, "isready")
    assert depths == []
    monkeypatch.setitem(sys.modules, "numba", object())
    lines = served(Compiled, "isready", "go depth 7", "ucinewgame", "isready")
    assert (depths, scores(lines)) == ([1, 7], [1])


def test_a_bot_itself_can_be_the_analyst(monkeypatch):
    monkeypatch.delitem(sys.modules, "numba", raising=False)
    with other_engine(Counter, 1, needs_scores=True) as analyst:
        found = [analyst.search(Board(), nodes=5).score.white().score() for _ in range(2)]
        analyst.clear()
        assert [*found, analyst.search(Board(), nodes=5).score.white().score()] == [1, 2, 1]
    silent = other_engine(lambda board: Move.from_uci("e2e4"), 1, needs_scores=True)
    with silent as analyst, pytest.raises(OSError, match="gave no score"):
        analyst.search(Board(), nodes=5)


def test_a_turn_can_be_made_to_test_a_bot():
    assert search.Turn(Board(), time=0).stopped and not search.Turn(Board(), depth=1).stopped
    search.Turn(Board()).report(-math.inf)
    with pytest.raises(IllegalMoveError):
        search.Turn(Board()).report(line=[Move.from_uci("e2e5")])


def test_a_limit_that_cannot_be_given_is_warned_of(bots, caplog):
    sides = [
        f"{bots}:Deaf,depth=1",
        f"{bots}:Deep,depth=2",
        "random,nodes=5",
        f"{bots}:Teller,depth=6",
    ]
    standings = matches.play(
        sides, 2, gauntlet=True, adjudication=matches.Adjudication(max_moves=8)
    )
    assert not any(game.is_forfeit for game in standings.games)
    assert sorted(
        message.rpartition(",")[0] if ":Deaf" in message else message for message in caplog.messages
    ) == [
        f"{sides[0]} cannot be given its depth limit: give its choose a second argument",
        "random,nodes=5 cannot be given its nodes limit: it does not search",
    ]


def test_ratings_follow_from_all_the_pairings():
    score = matches.Score(pairs=(100, 0, 0, 0, 300))
    chain = matches.Standings({("a", "b"): score, ("b", "c"): score}, 0).ratings(("c", 1000))
    assert [round(rating.elo) for rating in chain.values()] == [1381, 1191, 1000]
    low, high = score.elo_bounds
    assert chain["b"].error == pytest.approx((high - low) / 2, rel=0.02) and not chain["c"].error
    assert chain["a"].error == pytest.approx(math.sqrt(2) * chain["b"].error)
    sweep = matches.Standings({("a", "b"): matches.Score(pairs=(0, 0, 0, 0, 50))}, 0).ratings()
    assert 400 < sweep["a"].elo == pytest.approx(-sweep["b"].elo)


def test_a_tournament_prints_ratings_and_solve_takes_an_engine(chesscore_command, bots, tmp_path):
    sides = ["match", "easy", "random", "feaster", "--games", 2]
    assert " 1000 " in chesscore_command(*sides, "--anchor", "random=1000").out
    assert "no side is called 'x'" in chesscore_command(*sides, "--anchor", "x=1").err
    (tmp_path / "suite.epd").write_text(f"{Board().epd()} bm a3;\n{Board().epd()} bm e4;\n")
    solve = ["solve", tmp_path / "suite.epd", "--engine", f"{bots}:Teller,bonus=3", "--depth", 1]
    assert chesscore_command(*solve).out.endswith("(+0.03), expected bm e4\nSolved 1 of 2.\n")
    assert "after commas" in chesscore_command(*solve, "--hash", 16).err


def test_minimax_out_of_time_plays_its_last_finished_depth():
    player = search.player("minimax", depth=9, time=0.2)
    assert player.choose(Board("4k3/pppp4/8/3q4/4P3/8/PPP5/RNB1K3 w")).uci() == "e4d5"
    assert 0 < player.last_result.depth < 9


@pytest.mark.parametrize("line", [Move.from_uci("e2e4"), "e2e4", ["e2e4"], [None], None])
def test_a_line_to_report_is_a_list_of_moves(line):
    with pytest.raises(TypeError, match="must be a list of moves"):
        search.Turn(Board()).report(line=line)


def test_a_class_without_choose_is_named():
    with pytest.raises(TypeError, match=r"Board has no choose\(\) method"):
        search.serve_uci(Board)
