import random
import threading
import tracemalloc

import pytest
from support import (
    KIWIPETE,
    arbitrary_boards,
    ctrl_c_after,
    data_file,
    random_game,
    rounds,
    run_python,
)

from chesscore import STARTING_FEN, Board, IllegalMoveError, Move, search
from chesscore.search import Cp, Mate, Searcher
from chesscore.search._alphabeta.stopper import Stopper
from chesscore.search._request import Limits
from chesscore.search._review.problems import read_problems

QUIET_MATE_IN_2 = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"  # Ra6, which only works by zugzwang


def after(fen, moves):
    board = Board(fen)
    for move in moves.split():
        board.push_uci(move)
    return board


@pytest.mark.parametrize("limit", [{"depth": 8}, {"nodes": 20_000}])
def test_one_thread_is_deterministic(limit):
    searcher = Searcher()
    first = searcher.search(Board(KIWIPETE), **limit)
    searcher.clear()
    for again in (searcher, Searcher()):
        result = again.search(Board(KIWIPETE), **limit)
        assert (result.lines, result.nodes) == (first.lines, first.nodes)
    [(name, value)] = limit.items()
    assert getattr(first, name) == value


def test_every_line_is_legal_and_the_board_is_untouched():
    rng = random.Random(1)
    searchers = [Searcher(1), Searcher(1, threads=3)]
    boards = [board.copy() for _ in rounds(4) for board in random_game(rng, 200)]
    boards += [board for board in arbitrary_boards(2, 1500) if board.is_valid()]
    for board in boards:
        before, seen = board.copy(), []
        limits = {"nodes": rng.choice([1, 30, 3000]), "multipv": rng.choice([1, 1, 3])}
        result = rng.choice(searchers).search(board, callback=seen.append, **limits)
        assert (result.move is None) == (not board.legal_moves)
        for line in [line for one in [*seen, result] for line in one.lines]:
            board.variation_san(line.pv)
        assert (board, board.move_stack) == (before, before.move_stack)


def test_multipv_gives_distinct_moves_best_first():
    result = Searcher().search(Board(), depth=7, multipv=50)
    scores = [line.score.relative for line in result.lines]
    assert {line.pv[0] for line in result.lines} == set(Board().legal_moves)
    assert scores == sorted(scores, reverse=True)


def test_root_moves():
    board = Board(KIWIPETE)
    assert (
        Searcher().search(board, depth=5, root_moves=[Move.from_uci("e1h1")]).move.uci() == "e1g1"
    )
    with pytest.raises(IllegalMoveError, match="e2e5"):
        Searcher().search(board, depth=1, root_moves=[Move.from_uci("e2e5")])


def test_the_callback_sees_each_iteration():
    seen = []
    result = Searcher().search(Board(), depth=6, callback=seen.append)
    assert [one.depth for one in seen] == [1, 2, 3, 4, 5, 6]
    assert seen[-1].lines == result.lines
    assert result.seldepth >= 6
    assert result.ponder == result.pv[1]


def test_mates_have_their_distance():
    result = Searcher().search(Board(QUIET_MATE_IN_2), mate=2)
    assert (result.move.uci(), result.score.white()) == ("a1a6", Mate(2))
    assert Searcher().search(after(QUIET_MATE_IN_2, "a1a6"), depth=8).score.relative == Mate(-1)


def test_asking_for_a_long_mate_misses_no_short_one():
    assert Searcher().search(Board(QUIET_MATE_IN_2), mate=20, depth=3).score.white() == Mate(2)


def test_a_search_loads_neither_perft_nor_asyncio():
    result = run_python(
        "import sys, chesscore.search\n"
        "chesscore.search.best_move(chesscore.Board(), depth=1)\n"
        "print({'chesscore.perft', 'asyncio'} & set(sys.modules))"
    )
    assert result.stdout == "set()\n", result.stderr


def test_a_search_for_a_mate_that_is_not_there_ends():
    assert not Searcher().search(Board(), mate=2).score.is_mate()


def test_short_mates_are_all_found_and_none_is_false():
    problems, _ = read_problems(data_file("tactics/mates2000.epd"))
    for problem in problems[:: len(problems) // len(rounds(100)) or 1]:
        found = Searcher(1).search(problem.board, nodes=20_000).score.relative.mate()
        assert found is None or found / problem.mate >= 1, problem
    short = [problem for problem in problems if 0 < problem.mate <= 3]
    assert short
    for problem in short[: len(rounds(30))]:
        assert Searcher().search(problem.board, mate=problem.mate).score.relative == Mate(
            problem.mate
        )


def test_mate_on_the_hundredth_half_move_is_a_win():
    result = Searcher().search(Board("7k/8/6K1/8/8/8/8/R7 w - - 99 120"), depth=4)
    assert (result.move.uci(), result.score.white()) == ("a1a8", Mate(1))


@pytest.mark.parametrize(
    "fen",
    [
        "7k/8/8/8/8/8/8/RK6 w - - 97 120",  # the fifty-move rule comes before any mate
        "7k/8/8/8/8/8/8/NK6 w - - 0 1",
    ],
)
def test_draws_score_zero(fen):
    assert Searcher().search(Board(fen), depth=14).score.relative == Cp(0)


def test_stalemate_is_seen_at_the_first_ply():
    board = Board("7k/8/5K2/8/8/8/8/6Q1 w - - 0 1")
    result = Searcher().search(board, depth=1, root_moves=[Move.from_uci("g1g6")])
    assert result.score.relative == Cp(0)


def test_the_games_history_counts_towards_repetition():
    board = after("6nk/8/8/8/8/8/8/KQ4N1 w - - 0 1", "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1")
    result = Searcher().search(board, depth=6)
    assert (result.move.uci(), result.score.relative) == ("f6g8", Cp(0))
    assert Searcher().search(Board(board.fen()), depth=6).score.relative < Cp(-500)


@pytest.mark.parametrize(
    ("fen", "score"), [("R6k/8/6K1/8/8/8/8/8 b", Mate(0)), ("7k/8/5KQ1/8/8/8/8/8 b", Cp(0))]
)
def test_a_finished_game_has_no_move(fen, score):
    result = Searcher().search(Board(fen), depth=3)
    assert (result.move, result.pv, result.score.relative) == (None, [], score)
    assert search.best_move(Board(fen)) is None


@pytest.mark.parametrize(
    ("fen", "reason"),
    [
        ("8/8/3p4/8/8/8/2R5/6K1 b - - 0 1", "MISSING_KING"),
        ("2k5/7p/8/8/8/8/P7/2R3K1 w - - 0 1", "OPPOSITE_CHECK"),
        ("7k/8/8/8/8/3n1n2/8/4K3 w - - 0 1", "IMPOSSIBLE_CHECK"),
    ],
)
def test_an_impossible_position_is_refused_with_its_reason(fen, reason):
    for call in (search.best_move, search.evaluate, search.player("random").choose):
        with pytest.raises(ValueError, match=reason):
            call(Board(fen))


@pytest.mark.parametrize(
    "limit",
    [
        {"depth": 0},
        {"depth": 999},
        {"nodes": -1},
        {"time": float("nan")},
        {"clock": -1},
        {"multipv": 0},
    ],
)
def test_bad_limits(limit):
    with pytest.raises(ValueError, match=next(iter(limit))):
        Searcher().search(Board(), **limit)


@pytest.mark.parametrize("limit", [{"time": 0}, {"time": 0.02}, {"clock": 0}, {"clock": 0.5}])
def test_time_limits_end_the_search_with_a_legal_move(limit):
    assert Searcher().search(Board(KIWIPETE), **limit).move in Board(KIWIPETE).legal_moves


def time_shares(board):
    """After each iteration."""
    worker, shares = Searcher()._workers[0], []
    worker.prepare(board, board.legal_moves, Stopper(), False)
    worker.iterate(1, 10, 1, lambda _: shares.append(worker.time_share))
    return shares


def test_an_obvious_move_gets_less_time_the_longer_it_stays_best():
    free_queen = time_shares(after(STARTING_FEN, "e2e4 e7e5 g1f3 d8h4"))
    assert free_queen[-1] < 0.75 * free_queen[0]
    assert sum(free_queen) < sum(time_shares(Board()))


def test_a_plan_never_spends_the_whole_clock():
    rng = random.Random(3)
    for _ in range(1000):
        clock = rng.choice([0.001, 0.05, 1, 600]) * rng.random()
        limits = Limits(
            clock=clock, increment=5 * rng.random(), moves_to_go=rng.choice([None, 1, 40])
        )
        assert limits.plan()[1] <= 0.8 * max(0, clock - limits.overhead)


@pytest.mark.parametrize("threads", [1, 3])
def test_stop_from_another_thread_and_refusal_to_re_enter(threads):
    searcher, running, refusals = Searcher(threads=threads), threading.Event(), []

    def meddle():
        running.wait()
        for call in (lambda: searcher.search(Board(), depth=1), searcher.clear):
            with pytest.raises(RuntimeError, match="already searching") as refusal:
                call()
            refusals.append(refusal)
        searcher.stop()

    other = threading.Thread(target=meddle)
    other.start()
    assert searcher.search(Board(), time=60, callback=lambda _: running.set()).time < 60
    other.join()
    assert len(refusals) == 2
    assert searcher.search(Board(), depth=3).depth == 3


@pytest.mark.parametrize("options", [{}, {"threads": 3}, {"evaluate": id}])
def test_ctrl_c_interrupts_and_leaves_no_thread(options):
    searcher, threads = Searcher(**options), threading.active_count()
    with pytest.raises(KeyboardInterrupt), ctrl_c_after(0.2):
        searcher.search(Board(KIWIPETE), time=60)
    assert threading.active_count() == threads
    assert searcher.search(Board(), depth=2).move


def test_memory_for_each_thread():
    tracemalloc.start()
    Searcher(threads=4).search(Board(), depth=5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 1e6 < peak / 4 < 10e6


def test_scores_order_and_negate():
    ladder = [Mate(0), Mate(-1), Mate(-4), Cp(-50), Cp(200), Mate(4), Mate(1), search.MateGiven]
    assert sorted(random.Random(0).sample(ladder, len(ladder))) == ladder
    assert [-score for score in ladder] == sorted([-score for score in ladder], reverse=True)
    assert [score.score(mate_score=1000) for score in ladder[::2]] == [-1000, -996, 200, 999]
    assert repr(search.PovScore(Mate(-2), False).white()) == "Mate(+2)"


def test_an_unfinished_iteration_never_claims_to_be_mated_too_soon():
    # A capture that is tried early allows a back-rank mate; other moves do not.
    for fen in [
        "r5k1/5ppp/8/8/N7/8/5PPP/4R1K1 b - - 0 1",
        "r5k1/5ppp/8/8/Q7/8/4RPPP/4R1K1 b - - 0 1",
    ]:
        searcher = Searcher(hash_mb=1)
        for nodes in range(1, 400):
            searcher.clear()
            mate = searcher.search(Board(fen), nodes=nodes).score.relative.mate()
            assert mate is None or mate > 0, (fen, nodes)
