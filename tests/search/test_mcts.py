"""The tree search, against a plain version of it."""

import math
import pickle
import random
import zlib

import numpy as np
import pytest
from support import KIWIPETE, ctrl_c_after, random_game, rounds

from chesscore import Board, batch, search
from chesscore.batch import Boards
from chesscore.search import matches, mcts

MATE_IN_TWO = "k7/8/2K5/8/8/8/8/7R w"


def network(planes, masks):
    """Arbitrary, but the same for the same planes."""
    rngs = [np.random.default_rng(zlib.crc32(row.tobytes())) for row in planes]
    logits = np.float32([4 * rng.random(masks.shape[1], np.float32) for rng in rngs])
    return logits, np.float32([rng.uniform(-0.5, 0.5) for rng in rngs])


def level(planes, masks):
    return np.zeros(masks.shape, np.float32), np.zeros(len(masks))


class Node:
    """PUCT as it is usually written."""

    def __init__(self, board, evaluate, layout):
        self.board, self.evaluate, self.layout = board, evaluate, layout
        self.children, self.visits, self.totals, self.priors = {}, {}, {}, {}
        self.value = -board.is_checkmate()
        if not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
            boards = Boards.from_boards([board])
            masks = boards.legal_mask()
            logits, values = evaluate(
                boards.planes(layout=layout, dtype=np.float32, relative=True), masks
            )
            actions = masks[0].nonzero()[0]
            weights = np.exp(np.float64(logits[0, actions]) - logits[0, actions].max())
            priors = dict(zip(actions, np.float32(weights / weights.sum()).tolist(), strict=True))
            self.priors = dict(sorted(priors.items(), key=lambda item: -item[1]))
            self.value = float(values[0])

    def simulate(self):
        if not self.priors:
            return self.value
        urge = 1.25 * math.sqrt(1 + sum(self.visits.values()))

        def score(action):
            visits = self.visits.get(action, 0)
            return self.totals.get(action, 0) / max(1, visits) + urge * self.priors[action] / (
                1 + visits
            )

        action = max(self.priors, key=score)
        if action in self.children:
            value = -self.children[action].simulate()
        else:
            board = self.board.copy()
            board.push(batch.index_to_move(action, board))
            self.children[action] = Node(board, self.evaluate, self.layout)
            value = -self.children[action].value
        self.visits[action] = self.visits.get(action, 0) + 1
        self.totals[action] = self.totals.get(action, 0) + value
        return value


def as_dict(visits):
    return {action: visits[action] for action in visits.nonzero()[0]}


@pytest.mark.parametrize(("evaluate", "layout"), [(network, "alphazero"), (level, "chesscore")])
def test_visits_equal_the_plain_versions_and_subtrees_are_kept(evaluate, layout):
    rng, shuffled = random.Random(1), Board("k7/8/8/8/8/8/8/KR6 w - - 90 1")
    for san in "Rb2 Ka7 Rb1 Ka8 Rb2 Ka7".split():
        shuffled.push_san(san)
    starts = [[*random_game(rng, 30)][-1] for _ in rounds(3)]
    starts += [Board(KIWIPETE), Board(MATE_IN_TWO), shuffled]
    boards, tree = Boards.from_boards(starts), mcts.Tree()
    roots = [Node(board, evaluate, layout) for board in starts]
    for _ in range(3):
        result = mcts.search(boards, evaluate, 70, layout=layout, tree=tree)
        for root, visits in zip(roots, result.visits, strict=True):
            for _ in range(70):
                root.simulate()
            assert as_dict(visits) == root.visits
        boards.step(result.actions)
        roots = [root.children.get(a, root) for root, a in zip(roots, result.actions, strict=True)]


def test_mates_and_finished_games_are_exact():
    fens = ["k7/8/1K6/8/8/8/8/7R w", "R6k/8/7K/8/8/8/8/8 b", "k7/8/1Q6/8/8/8/8/K7 b", MATE_IN_TWO]
    boards = Boards.from_fens(fens)
    result = mcts.search(boards, level, 3000, temperature=5, leaves=4)
    assert result.values[:3].tolist() == [1, -1, 0] and result.values[3] > 0.3
    assert result.visits.sum(1).tolist() == [3000, 0, 0, 3000]
    assert result.actions[1:3].tolist() == [-1, -1]
    assert boards.step(result.actions).rewards[0] == 1
    assert mcts.search([], level).visits.shape == (0, 4672)


def test_noise_temperature_and_seed():
    def run(**options):
        return mcts.search(Boards.start(200), level, 30, **options)

    assert len(set(run().actions)) == 1
    for options in {"noise": 0.5}, {"temperature": 1}:
        first = run(seed=1, **options)
        assert len(set(first.actions)) > 10 and first.visits[np.arange(200), first.actions].all()
        assert np.array_equal(first.actions, run(seed=1, **options).actions)
        assert not np.array_equal(first.actions, run(seed=2, **options).actions)


def test_several_leaves_of_one_board_in_leelas_layout():
    sizes = []

    def counted(planes, masks):
        sizes.append(len(planes))
        assert len({row.tobytes() for row in planes}) == len(planes) and masks.shape[1] == 1858
        return level(planes, masks)

    assert mcts.search(Board(), counted, 100, leaves=16, layout="leela").visits.sum() == 100
    assert max(sizes) == 16 and sum(sizes) == 101


@pytest.mark.parametrize(
    ("spoil", "error", "cause"),
    [
        (lambda logits, values: logits, TypeError, r"\(logits, values\)"),
        (lambda logits, values: (logits[:, :9], values), ValueError, r"logits .* \(\d+, 9\), not"),
        (lambda logits, values: (logits, values[0]), ValueError, "values .* shape"),
        (lambda logits, values: (logits.astype(str), values), TypeError, "logits .* not numbers"),
        (lambda logits, values: (logits * np.nan, values), ValueError, "logits .* NaN, in row 0"),
        (lambda logits, values: (logits, values * np.nan), ValueError, "values .* NaN"),
        (lambda logits, values: (logits - np.inf, values), ValueError, "logit .* -inf"),
        (lambda logits, values: {}["mine"], KeyError, "mine"),
    ],
)
def test_a_bad_evaluation_is_named_and_the_tree_stays_usable(spoil, error, cause):
    boards, tree, calls = Boards.start(3), mcts.Tree(), []

    def faulty(planes, masks):
        calls.append(1)
        return spoil(*network(planes, masks)) if len(calls) == 6 else network(planes, masks)

    with pytest.raises(error, match=cause):
        mcts.search(boards, faulty, 20, tree=tree)
    resumed = mcts.search(boards, network, 16, tree=tree)
    assert np.array_equal(resumed.visits, mcts.search(boards, network, 20).visits)


def test_bad_arguments_and_ctrl_c():
    tree = mcts.Tree()
    with pytest.raises(RuntimeError, match="searched already"):
        mcts.search(Board(), lambda *_: mcts.search(Board(), level, tree=tree), tree=tree)
    for options in {"simulations": 0}, {"leaves": 0}, {"noise": 2}, {"temperature": math.nan}:
        with pytest.raises(ValueError, match=f"{min(options)} must be"):
            mcts.search(Board(), level, **options)
    with pytest.raises(KeyboardInterrupt), ctrl_c_after(0.1):
        mcts.search(Board("k7/8/1K6/8/8/8/8/7R w"), level, 10**9)


def test_the_player_keeps_to_its_limits_and_wins_a_match(tmp_path):
    board = Board(MATE_IN_TWO)
    assert mcts.Player(level).choose(board, search.Turn(board, time=0.05)) in board.legal_moves
    assert mcts.Player(level).choose(Board("R6k/8/7K/8/8/8/8/8 b")) is None
    start = [Board("k7/8/1K6/8/8/8/8/7R w")]
    (tmp_path / "bot.py").write_text(
        "from chesscore.search import mcts\n"
        "player = mcts.Player(lambda planes, masks: (masks * 1.0, planes[:, 0, 0, 0]), 200)"
    )
    standings = matches.play([f"{tmp_path / 'bot.py'}:player", "random"], 2, openings=start)
    assert standings.games[0].reason == "checkmate" and standings.score.wins >= 1


@pytest.mark.parametrize("leaves", [1, 5])
def test_an_evaluate_that_asks_is_told_each_positions_board(leaves):
    """The boards differ in their pawns, which cannot move. The second one's game is over."""
    fens = ["7k/8/8/p7/P7/8/8/7K w", "7k/5Q2/6K1/8/8/8/8/8 b"]
    fens += [f"7k/8/8/{n}p{7 - n}/{n}P{7 - n}/8/8/7K w" for n in (1, 2)]
    seen = set()

    def evaluate(planes, masks, board_indices):
        files = (planes[:, 0] + planes[:, 6]).sum(axis=1).argmax(axis=1)
        seen.update(zip(board_indices.tolist(), files.tolist(), strict=True))
        return level(planes, masks)

    mcts.search(Boards.from_fens(fens), evaluate, 20, leaves=leaves)
    assert seen == {(0, 0), (2, 1), (3, 2)}


def test_an_evaluate_that_does_not_ask_keeps_its_other_parameters():
    def evaluate(planes, masks, boards="mine", **rest):
        assert (boards, rest) == ("mine", {})
        return level(planes, masks)

    assert mcts.search(Board(), evaluate, 5).visits.sum() == 5


def test_a_player_forgets_its_tree_for_a_new_game_or_a_pickle():
    def nodes(player):
        turn = search.Turn(Board())
        turn.report = lambda *_, nodes, **__: reported.append(nodes)
        player.choose(Board(), turn)
        return reported[-1]

    reported, player = [], mcts.Player(level, 10, layout="alphazero")
    assert [nodes(player), nodes(player), nodes(pickle.loads(pickle.dumps(player)))] == [10, 20, 10]
    player.new_game()
    assert nodes(player) == 10
