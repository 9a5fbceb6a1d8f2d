"""A small NumPy network learns chess by playing itself, and then meets an untrained one.

python examples/self_play_learning.py [MOVES OF SELF-PLAY ON EACH BOARD]
"""

import sys

import numpy as np

from chesscore import batch
from chesscore.search import mcts

BOARDS, SIMULATIONS, HIDDEN = 256, 24, 16
rng = np.random.default_rng(0)


class Network:
    """One hidden layer. It sees each square's piece and how many there are of each kind."""

    def __init__(self):
        self.inputs = rng.normal(0, 0.01, (12 * 64 + 12, HIDDEN)).astype(np.float32)
        self.value = rng.normal(0, 0.1, HIDDEN).astype(np.float32)
        self.policy = np.zeros((HIDDEN, batch.ACTIONS), np.float32)

    def forward(self, planes):
        men = planes[:, :12].reshape(len(planes), 12, 64)
        features = np.hstack([men.reshape(len(men), -1) / 4, men.sum(2)])
        hidden = np.tanh(features @ self.inputs)
        return features, hidden, hidden @ self.policy, np.tanh(hidden @ self.value)

    def __call__(self, planes, masks):
        return self.forward(planes)[2:]

    def learn(self, boards, policies, values, rate=0.03):
        """One step of gradient descent, towards the search's visits and the games' results."""
        features, hidden, logits, guesses = self.forward(
            boards.planes(dtype=np.float32, relative=True)
        )
        odds = np.exp(logits) * boards.legal_mask()
        policy_error = (odds / odds.sum(1, keepdims=True) - policies) * (rate / len(boards))
        value_error = (guesses - values) * (1 - guesses**2) * (rate / len(boards))
        hidden_error = np.outer(value_error, self.value) + policy_error @ self.policy.T
        self.inputs -= features.T @ (hidden_error * (1 - hidden**2))
        self.value -= hidden.T @ value_error
        self.policy -= hidden.T @ policy_error


def think(boards, network, **options):
    return mcts.search(boards, network, SIMULATIONS, seed=rng, **options)


def train(network, moves):
    """Each finished game leaves a few of its positions, with their labels, to learn from."""
    boards, notes, lessons = batch.Boards.start(BOARDS), [[] for _ in range(BOARDS)], []
    for _ in range(moves):
        result = think(boards, network, noise=0.25, temperature=0.3)
        for index in np.flatnonzero(rng.random(BOARDS) < 0.1):
            policy = (result.visits[index] / SIMULATIONS).astype(np.float16)
            notes[index].append((boards[[index]], policy))
        movers, step = boards.turns(), boards.step(result.actions)
        for index in np.flatnonzero(step.done):
            for board, policy in notes[index]:
                sign = 1 if board.turns()[0] == movers[index] else -1
                lessons.append((board, policy, sign * step.rewards[index]))
            notes[index] = []
        boards.reset(step.done)
        del lessons[:-20_000]
        if len(lessons) > 500:
            chosen, policies, values = zip(
                *(lessons[n] for n in rng.integers(len(lessons), size=256)), strict=True
            )
            network.learn(batch.concatenate(chosen), np.float32(policies), np.float32(values))


def play(white, black, games):
    """White's points in each game."""
    boards, points = batch.Boards.start(games), np.full(games, 0.5)
    playing, ply = np.arange(games), 0
    while len(playing):
        step = boards.step(think(boards, black if ply % 2 else white, noise=0.1).actions)
        points[playing] += step.rewards * (-0.5 if ply % 2 else 0.5)
        boards, playing, ply = boards[~step.done], playing[~step.done], ply + 1
    return points


if __name__ == "__main__":
    moves = int(sys.argv[1]) if sys.argv[1:] else 1500
    trained, untrained, games = Network(), Network(), max(1, moves // 15)
    train(trained, moves)
    points = np.r_[play(trained, untrained, games), 1 - play(untrained, trained, games)]
    wins, draws, losses = (np.sum(points == worth) for worth in (1, 0.5, 0))
    print(f"+{wins} ={draws} -{losses}: {points.mean():.0%} against the untrained network")
