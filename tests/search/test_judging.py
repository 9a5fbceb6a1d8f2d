"""Lichess's rules for marks, accuracy and phases, and the search that feeds them."""

import io
import json
import math
import random
import statistics

import pytest

from chesscore import BLACK, WHITE, Board, Move, pgn, search
from chesscore.engine import Cp, Mate, MateGiven, PovScore
from chesscore.search._review.judging import from_record, judge, judge_game, to_record
from chesscore.search._review.phases import with_phases
from chesscore.search._review.reviewing import reviewing

MOVE, OTHER = Move.from_uci("e2e4"), Move.from_uci("d2d4")
OPERA = """1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6
9. Bg5 b5 10. Nxb5 cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7
16. Qb8+ Nxb8 17. Rd8# 1-0"""


def read(text):
    return pgn.read_game(io.StringIO(text))


def shuffling(leads):
    """A review of knights that go to and fro, with White's lead in each position."""
    board = Board()
    for ply in range(len(leads) - 1):
        board.push_san(["Nf3", "Nf6", "Ng1", "Ng8"][ply % 4])
    scores = [PovScore(Cp(lead * (-1) ** ply), ply % 2 == 0) for ply, lead in enumerate(leads)]
    return judge_game(board, scores, [[]] * len(leads))


@pytest.mark.parametrize("color", [WHITE, BLACK])
@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        (Cp(0), Cp(-54), ""),
        (Cp(0), Cp(-55), "Inaccuracy."),
        (Cp(0), Cp(-110), "Inaccuracy."),
        (Cp(0), Cp(-111), "Mistake."),
        (Cp(0), Cp(-168), "Mistake."),
        (Cp(0), Cp(-169), "Blunder."),
        (Cp(-739), Cp(-1832), "Inaccuracy."),  # it would have no mark if leads were capped
        (Cp(-700), Mate(-3), "Blunder. It allows a forced mate."),
        (Cp(-701), Mate(-3), "Mistake. It allows a forced mate."),
        (Cp(-999), Mate(-3), "Mistake. It allows a forced mate."),
        (Cp(-1000), Mate(-3), "Inaccuracy. It allows a forced mate."),
        (Cp(1500), Mate(-3), "Blunder. It allows a forced mate."),
        (Mate(2), Mate(-1), "Blunder. It allows a forced mate."),
        (Mate(2), Cp(0), "Blunder. It loses a forced mate."),
        (Mate(2), Cp(700), "Blunder. It loses a forced mate."),
        (Mate(2), Cp(701), "Mistake. It loses a forced mate."),
        (Mate(2), Cp(1000), "Inaccuracy. It loses a forced mate."),
        (Mate(2), Cp(-1200), "Blunder. It loses a forced mate."),
        (Mate(1), Mate(9), ""),
        (Mate(1), MateGiven, ""),
        (Mate(-9), Mate(-1), ""),
        (Mate(-2), Cp(-900), ""),
        (Cp(300), Mate(4), ""),
    ],
)
def test_verdicts(color, before, after, verdict):
    scores = PovScore(before, color), PovScore(-after, not color)
    assert judge(MOVE, color, *scores, [OTHER]).verdict == verdict
    assert judge(MOVE, color, *scores, [MOVE]).mark == ""  # the engine's own choice


def test_accuracy_is_lichesss_formula():
    def expected(leads, side):
        wins = [100 / (1 + math.exp(-0.00368208 * max(-1000, min(1000, one)))) for one in leads]
        size = min(max((len(leads) - 1) // 10, 2), 8)
        windows = [wins[:size]] * (size - 2) + [wins[n : n + size] for n in range(len(wins))]
        plies = range(side, len(leads) - 1, 2)
        drops = [(wins[ply] - wins[ply + 1]) * (-1) ** side for ply in plies]
        moves = [min(100, max(0, 103.1668 * math.exp(-0.04354415 * d) - 2.166925)) for d in drops]
        weights = [min(max(statistics.pstdev(windows[ply]), 0.5), 12) for ply in plies]
        harmonic = statistics.harmonic_mean([max(1, one) for one in moves])
        return (statistics.fmean(moves, weights) + harmonic) / 2

    draw = random.Random(1)
    for plies in (2, 3, 19, 30, 47, 120):
        leads = [round(draw.gauss(0, draw.choice([20, 150, 900]))) for _ in range(plies + 1)]
        review = shuffling(leads)
        assert review.accuracy(WHITE) == pytest.approx(expected(leads, 0), abs=0.001)
        assert review.accuracy(BLACK) == pytest.approx(expected(leads, 1), abs=0.001)


def test_a_game_as_lichess_judged_it():
    """The evaluations and all the answers are those of lichess.org/xze7RH66."""
    game = read("""e4 g6 d4 c5 c3 cxd4 cxd4 Bg7 Nc3 Nc6 Be3 d6 Nf3 Nf6 h3 O-O d5 Nb8 Nd4 Nbd7 Be2
    Nc5 Qc2 e6 b4 Na6 Bxa6 bxa6 Nc6 Qd7 O-O Bb7 Qa4 Bxc6 dxc6 Qc7 Rac1 Rfc8 b5 d5 Bd4 Nxe4 Bxg7 Kxg7
    Nxe4 dxe4 Qd4+ e5 Qxe4 axb5 Rc5 Qd6 Rfc1 f6 c7 a5 Qb7 Qa6 Qd5 b4 Qd7+ Kh6 R5c4 Qb6 Rh4+ Kg5 Qg4#
    """)
    words = """18 48 48 78 31 51 57 71 71 124 91 86 60 94 60 92 88 105 103 99 82 80 72 128 -17?
    172?? 71?! 114 0? 0 0 0 -238?? 288?? 309 342 267?! 264 241 342?! 34?? 216?? 235 216 228 227 47??
    43 0 4 11 12 16 349?? 322 374 327 540? 539 605 545 764?! 764 #2? #1 #1""".split()
    values = [word.rstrip("?!") for word in words]
    for node, value in zip(game.mainline(), values, strict=False):
        node.set_eval(PovScore(Mate(int(value[1:])) if "#" in value else Cp(int(value)), WHITE))
    review = search.annotate(game, reuse_evals=True)
    assert [value + one.mark for value, one in zip(values, review.moves, strict=False)] == words
    assert (round(review.accuracy(WHITE)), round(review.accuracy(BLACK))) == (82, 74)
    phases = [phase for _, phase in with_phases(game.end().board())]
    assert (phases.index("middlegame"), phases.index("endgame")) == (23, 46)


def test_one_blunder_is_not_hidden_by_many_quiet_moves():
    review = shuffling([15] * 21 + [-900] * 20)
    assert review.accuracy(WHITE) < 70 and review.accuracy(BLACK) == pytest.approx(100)
    assert (review.worst(), review.worst(WHITE), review.worst(BLACK)) == (20, 20, None)
    assert shuffling([15]).accuracy(WHITE) is None


@pytest.mark.parametrize(
    ("fen", "move", "fault"),
    [
        ("6k1/5ppp/8/8/8/8/Q4PPP/RN4K1 w - - 0 1", "h3", "loses"),
        ("r5k1/5ppp/n7/1q6/8/8/5PPP/4R1K1 w - - 0 1", "Re7", "allows"),
    ],
)
def test_the_search_finds_mates_in_decided_games(fen, move, fault):
    one = search.annotate(read(f'[FEN "{fen}"]\n\n1. {move} *'), nodes=5000).moves[0]
    assert one.mark and fault in one.verdict


def test_the_same_limits_give_the_same_review_on_any_number_of_threads():
    reviews = [search.annotate(read(OPERA), nodes=1000, threads=n) for n in (1, 2, 5)]
    assert reviews[0] == reviews[1] == reviews[2] and reviews[0].is_whole


def test_the_default_limit_is_not_the_clock(monkeypatch):
    asked, usual = [], search.Searcher.search

    def quickly(self, board, **limits):
        asked.append(limits)
        return usual(self, board, nodes=1)

    monkeypatch.setattr(search.Searcher, "search", quickly)
    search.annotate(read(OPERA))
    assert len(asked) == 34 and all(one["time"] is None and one["nodes"] for one in asked)


def test_a_review_grows_with_each_search_and_travels_as_json():
    end = read(OPERA).end().board()
    steps = list(reviewing(end, nodes=100))
    assert [sum(map(bool, step.review.scores)) for step in steps] == list(range(1, 35))
    for step in steps[3], steps[-1]:
        assert from_record(end, json.loads(json.dumps(to_record(step.review)))) == step.review
    record = to_record(steps[-1].review)
    for bad in None, {}, record | {"scores": [1.5] * 34}, record | {"lines": ["a1a8"] * 33}:
        with pytest.raises(ValueError):
            from_record(end, bad)


def test_phases():
    phases = [phase for _, phase in with_phases(read(OPERA).end().board())]
    # 9. Bg5 leaves three men on the first rank, and 16... Nxb8 leaves six pieces.
    assert phases == ["opening"] * 17 + ["middlegame"] * 15 + ["endgame"]
    for fen, phase in [
        ("rnbqkbnr/8/8/pppppppp/PPPPPPPP/8/8/RNBQKBNR w", "opening"),  # its men mingle by 91
        ("rnbqkbnr/8/p1p1p1p1/PpPpPpPp/1P1P1P1P/8/8/RNBQKBNR w", "middlegame"),  # by 182
        ("3qk3/8/8/8/8/8/8/3QK3 w", "endgame"),
    ]:
        assert next(with_phases(read(f'[FEN "{fen}"] 1. Kf2 *').end().board()))[1] == phase
