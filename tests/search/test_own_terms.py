"""The terms of Weights, against their definitions in plain Python, and their tuning."""

import json
import pickle
import random

import numpy as np
import pytest
from support import SAMPLES, arbitrary_boards, data_file, needs, random_game, rounds

from chesscore import BISHOP, KNIGHT, PAWN, QUEEN, ROOK, Board, search, variant
from chesscore.search import Searcher, Weights, training
from chesscore.search._evaluate import fingerprint
from chesscore.search._tuning_build import TuningSearcher

NO_MATERIAL = [0] * 5
PASSED = [0, 3, 5, 11, 23, 47, 97, 0]
MOBILITY = {KNIGHT: 7, BISHOP: 5, ROOK: 3, QUEEN: 2}
OWN = Weights(
    square_tables={KNIGHT: range(64)},
    mobility=4,
    passed_pawns=PASSED,
    endgame_passed_pawns=[2 * value for value in PASSED],
    isolated_pawns=-10,
    endgame_doubled_pawns=-20,
    bishop_pair=30,
    tempo=10,
    endgame_tempo=5,
)


def pawns_of(board, color, viewer):
    return [divmod(square if viewer else square ^ 56, 8) for square in board.pieces(PAWN, color)]


def passed_ranks(board, color):
    own, enemy = pawns_of(board, color, color), pawns_of(board, not color, color)
    return [
        rank
        for rank, file in own
        if not any(r > rank and f == file for r, f in own)
        and not any(r > rank and abs(f - file) <= 1 for r, f in enemy)
    ]


def files_of(board, color):
    return [square % 8 for square in board.pieces(PAWN, color)]


def reach(board, color, piece):
    squares = board.pieces(piece, color)
    return sum(len(board.attacks(square) & ~board.occupied_co[color]) for square in squares)


def isolated(board, color):
    files = files_of(board, color)
    return sum(file - 1 not in files and file + 1 not in files for file in files)


DEFINITIONS = [
    ("mobility", MOBILITY, lambda b, c: sum(v * reach(b, c, p) for p, v in MOBILITY.items())),
    ("mobility", np.array([1, 0, 0, 9]), lambda b, c: reach(b, c, KNIGHT) + 9 * reach(b, c, QUEEN)),
    ("mobility", 3, lambda b, c: 3 * sum(reach(b, c, piece) for piece in MOBILITY)),
    ("passed_pawns", PASSED, lambda b, c: sum(PASSED[rank] for rank in passed_ranks(b, c))),
    ("passed_pawns", 20, lambda b, c: 20 * len(passed_ranks(b, c))),
    ("isolated_pawns", -9, lambda b, c: -9 * isolated(b, c)),
    ("doubled_pawns", -9, lambda b, c: -9 * (len(files_of(b, c)) - len(set(files_of(b, c))))),
    ("bishop_pair", 30, lambda b, c: 30 * (len(b.pieces(BISHOP, c)) >= 2)),
    ("tempo", 12, lambda b, c: 12 * (b.turn == c)),
]


@pytest.fixture(scope="module")
def boards():
    rng = random.Random(5)
    return [board.copy() for _ in rounds(6) for board in random_game(rng, 200)][::7]


@pytest.mark.parametrize(("name", "given", "count"), DEFINITIONS)
def test_each_term_is_what_the_manual_says(boards, name, given, count):
    flat, late = Weights(NO_MATERIAL, **{name: given}), Weights({}, **{f"endgame_{name}": given})
    values = [count(board, board.turn) - count(board, not board.turn) for board in boards]
    assert any(values)
    for board, value in zip(boards, values, strict=True):
        minors, majors = board.knights | board.bishops, (board.rooks, board.queens)
        phase = minors.bit_count() + 2 * majors[0].bit_count() + 4 * majors[1].bit_count()
        assert search.evaluate(board, flat) == value
        assert search.evaluate(board, late) == int(value * max(0, 24 - phase) / 24)


@pytest.mark.parametrize("weights", [OWN, Weights(), "classical", None])
def test_the_quick_call_agrees_with_explain_on_any_board(boards, weights):
    refused = 0
    for board in [*boards, *arbitrary_boards(6, 200)]:
        try:
            terms = search.explain(board, weights)
        except ValueError:
            refused += 1
            with pytest.raises(ValueError, match="impossible position"):
                search.evaluate(board, weights)
        else:
            assert search.evaluate(board, weights) == sum(terms.values())
    assert refused


def test_the_search_counts_the_same_terms(boards, switch_off):
    switch_off("USE_CORRECTION")  # which a function never gets
    evaluations = OWN, lambda board: search.evaluate(board, OWN)
    for board in boards[::20]:
        fast, slow = (TuningSearcher(1, evaluate=evaluation) for evaluation in evaluations)
        assert fast.search(board, nodes=1500).lines == slow.search(board, nodes=1500).lines


@pytest.mark.parametrize(
    ("given", "error", "message"),
    [
        ({"mobility": [1, 2, 3, 4, 5]}, ValueError, "4 from knight to queen, not 5"),
        ({"mobility": {PAWN: 1}}, ValueError, "other than KNIGHT to QUEEN"),
        ({"mobility": [[1, 2]] * 4}, TypeError, "mobility needs a number"),
        ({"endgame_passed_pawns": [1] * 6}, ValueError, "endgame_passed_pawns needs .* 8 by rank"),
        ({"passed_pawns": dict.fromkeys(range(8), 5)}, TypeError, "passed_pawns needs one number"),
        ({"tempo": (10, 5)}, TypeError, "tempo needs a number"),
        ({"tempo": np.array([10, 5])}, TypeError, "tempo needs a number"),
        ({"bishop_pair": "30"}, TypeError, "bishop_pair needs a number"),
        ({"isolated_pawns": float("nan")}, ValueError, "isolated_pawns must be between"),
    ],
)
def test_bad_terms(given, error, message):
    with pytest.raises(error, match=message):
        Weights(**given)


@pytest.mark.parametrize(
    ("board", "weights", "error", "message"),
    [
        (None, OWN, TypeError, "expected a chesscore.Board"),
        (variant.CrazyhouseBoard(), OWN, ValueError, "only with standard chess"),
        (Board(), len, TypeError, "a function cannot be used here"),
        (Board(), [100], TypeError, "not list"),
    ],
)
def test_bad_arguments_of_evaluate(board, weights, error, message):
    with pytest.raises(error, match=message):
        search.evaluate(board, weights)


def test_files_and_pickles_keep_what_was_given(tmp_path):
    OWN.save(tmp_path / "own.json")
    stored = [Weights.load(tmp_path / "own.json"), Weights.load(SAMPLES / "weights-format-2.json")]
    for weights in (*stored, pickle.loads(pickle.dumps(OWN))):
        assert weights._terms == OWN._terms
    assert Searcher(evaluate=SAMPLES / "weights-format-2.json").search(Board(), depth=1).move


@pytest.mark.parametrize("term", [[-10], [[1, 2, 3]] * 4, ["5"] * 4, [True] * 4, 5])
def test_a_file_with_a_malformed_term_is_refused(tmp_path, term):
    content = {"format": "chesscore weights", "version": 2, "terms": {"pawn_faults": term}}
    (tmp_path / "bad.json").write_text(json.dumps(content))
    with pytest.raises(ValueError, match=r"bad\.json: pawn_faults needs 4"):
        Weights.load(tmp_path / "bad.json")


def test_a_term_that_only_a_file_can_give_counts_by_itself(tmp_path, boards):
    for terms in {"pawn_faults": [0, 0, -30, -20]}, {"threats": [10, 20, 30, 40]}:
        content = {"format": "chesscore weights", "version": 2, "terms": terms}
        (tmp_path / "own.json").write_text(json.dumps(content))
        weights = Weights.load(tmp_path / "own.json")
        values = [search.evaluate(board, weights) for board in boards]
        assert values == [sum(search.explain(board, weights).values()) for board in boards]
        assert any(values)


def test_journals_know_weights_by_the_same_mark_as_before():
    assert fingerprint(Weights()) == fingerprint(Weights.load(SAMPLES / "weights-format-1.json"))
    assert fingerprint(Weights()) == "weights 78ca7d6e"
    assert fingerprint(Weights(tempo=1)) != fingerprint(Weights())


def test_tuning_fits_exactly_the_numbers_that_were_given(tmp_path):
    needs("scipy")

    def saved(weights):
        weights.save(tmp_path / "saved.json", overwrite=True)
        return json.loads((tmp_path / "saved.json").read_text())["terms"]

    def shape(item):
        return list(map(shape, item)) if isinstance(item, list) else item is None

    tuning = training.tune(data_file("pgn/carlsen.pgn"), start=OWN, positions=20_000, iterations=15)
    before, after = saved(OWN), saved(tuning.weights)
    assert list(after) == list(before)
    for name in before:
        assert shape(after[name]) == shape(before[name])
    assert all(after[name] != before[name] for name in ("material", "squares", "passed", "tempo"))
    with pytest.raises(TypeError, match="start must be Weights"):
        training.tune(data_file("pgn/carlsen.pgn"), start="own.json")


def test_tuning_puts_wrong_numbers_right():
    needs("scipy")
    wrong = Weights(mobility=-2, passed_pawns=-20, isolated_pawns=20)
    tuning = training.tune(data_file("pgn/carlsen.pgn"), start=wrong, positions=40_000)
    terms = tuning.weights._terms
    assert tuning.loss_after < tuning.loss_before
    assert terms["plain_mobility"][0] > 0 and terms["passed"][0] > 0 > terms["pawn_faults"][1]


def test_weights_show_their_numbers_as_the_call_that_makes_them():
    shown = "Weights(piece_values=[100, 320, 330, 500, 900], mobility=4, endgame_tempo=-2)"
    assert repr(Weights(mobility=3.75, endgame_tempo=-2)) == shown
    sparse = Weights({PAWN: 90}, endgame_square_tables={ROOK: range(64)}, mobility={ROOK: 0})
    for weights in (OWN, sparse, Weights(None), Weights(mobility=1, endgame_mobility=MOBILITY)):
        assert eval(repr(weights))._terms == weights._terms
    assert repr(Weights.load()).startswith("<Weights with the terms material, ")
