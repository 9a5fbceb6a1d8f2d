import random

import pytest

from chesscore.search.matches import Score, Sprt


# fastchess's output in pull requests 836, 879, 800 and 888 of brunocodutra/cinder.
@pytest.mark.parametrize(
    ("pairs", "bounds", "elo", "error", "superiority", "llr"),
    [
        ((835, 6884, 13116, 7201, 852), (0, 3), 2.11, 1.70, 0.9925, 2.89),
        ((115, 1156, 2443, 1233, 141), (-3, 1), 4.40, 3.91, 0.9864, 2.90),
        ((147, 1252, 2509, 1445, 165), (0, 3), 7.21, 3.87, 0.9999, 2.89),
        ((238, 2880, 5579, 3031, 290), (0, 3), 3.69, 2.54, 0.9978, 2.92),
    ],
)
def test_published_figures(pairs, bounds, elo, error, superiority, llr):
    score, test = Score(pairs=pairs), Sprt(*bounds, beta=0.1)
    low, high = score.elo_bounds
    found = [score.elo, (high - low) / 2, test.llr(score), *test.bounds]
    assert [round(value, 2) for value in found] == [elo, error, llr, -2.25, 2.89]
    assert round(score.superiority, 4) == superiority
    assert test.verdict(score) == "H1"


def simulated(rng, elo, pairs, score=None):
    """Openings favour one colour, so a pair's two games are not independent."""
    lead, score = 1 / (1 + 10 ** (-elo / 400)) - 0.5, score or Score()

    def game(edge):
        return rng.choices([1, 0.5, 0], [0.3 + lead + edge, 0.4, 0.3 - lead - edge])[0]

    for _ in range(pairs):
        score = score.with_pair(game(0.15), game(-0.15))
    return score


def test_the_interval_holds_the_truth_95_times_in_100():
    rng = random.Random(1)
    bounds = [simulated(rng, 30, 60).elo_bounds for _ in range(500)]
    assert 0.92 < sum(low < 30 < high for low, high in bounds) / 500 < 0.975


@pytest.mark.parametrize(("elo", "wrong"), [(0, "H1"), (60, "H0")])
def test_the_sequential_test_errs_about_as_often_as_it_says(elo, wrong):
    rng, test, verdicts = random.Random(2), Sprt(0, 60, 0.1, 0.1, "logistic"), []
    for _ in range(200):
        score = simulated(rng, elo, 10)
        while not (verdict := test.verdict(score)):
            score = simulated(rng, elo, 5, score)
        verdicts.append(verdict)
    assert 0.02 < verdicts.count(wrong) / 200 < 0.14


def test_lopsided_and_empty_scores():
    assert (Score().elo, Sprt().verdict(Score())) == (0, None)
    assert Score(pairs=(0, 0, 0, 0, 5)).elo == float("inf")
    assert Sprt().verdict(Score(pairs=(0, 0, 0, 0, 200))) == "H1"
    assert Sprt().verdict(Score(pairs=(200, 0, 0, 0, 0))) == "H0"
    assert Sprt(-200, 200).verdict(Score(pairs=(0, 0, 1, 0, 0))) is None
