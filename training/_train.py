"""Training a network on self-play data."""

import dataclasses
import math
import operator
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from chesscore._io.files import StrPath, as_paths
from chesscore._io.plots import plotting
from chesscore._io.writing import refuse_existing, refuse_overlap
from chesscore._jobs.fingerprint import digest_of
from chesscore._jobs.running import Progress
from chesscore._machine.threads import check_thread_count
from chesscore.search._door import ONE_BUCKET, Network, fingerprint
from chesscore.search.training._checkpoint import DATA_FILE, load_checkpoint, save_checkpoint
from chesscore.search.training._data import LOOKAHEAD, RESULT_SHARE, Paths
from chesscore.search.training._model import Model
from chesscore.search.training._sources import Blocks, Examples

DEFAULT_WIDTH = 128
RATE = 0.005
DECAY = 1.0  # what the data does not keep renewing fades within about an epoch
# By their number: each square's bucket, in ranks from the king's own end and in files a to d.
KING_BUCKETS = {
    1: ONE_BUCKET,
    4: bytes(map(int, "0011" + "2222" + "3333" * 6)),
    8: bytes(map(int, "0123" + "4455" + "6666" * 2 + "7777" * 4)),
    32: bytes(range(32)),
}
_ROUND_POSITIONS = 4_000_000  # read, shuffled and learnt between checkpoints
# Each step passes over all the weights, so plenty of data is learnt faster in larger batches.
_USUAL_BATCH, _LARGEST_BATCH = 4096, 16384
_FEWEST_BATCHES, _PLENTY_OF_BATCHES = 50, 1000
_DECAY_POSITIONS = 1_000_000  # a shorter epoch decays less
_MOST_DECAY = 10
_WARM_UP = 0.02
_LAST_RATE = 0.01  # of the first
_NOISE = 0.005  # a round is undone if it leaves the held-out loss this share above its lowest
_RATE_DROP = 3  # after such a round


@dataclasses.dataclass(frozen=True)
class Round:
    """Training since the last checkpoint. Losses are mean squared errors in expected score.

    A round that is not `kept` was undone, and has the `validation_loss` of the one before.
    """

    positions: int
    seconds: float
    loss: float
    validation_loss: float
    kept: bool = True


@dataclasses.dataclass(frozen=True)
class Training:
    """A trained network, and how its loss fell."""

    network: Network
    rounds: list[Round]

    @property
    def positions_per_second(self) -> float:
        """With reading, shuffling and validation counted in."""
        return sum(r.positions for r in self.rounds) / sum(r.seconds for r in self.rounds)

    def plot(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Draws the losses, as SVG, PNG or PDF by the suffix. Needs the ``tune`` extra."""
        seen = np.cumsum([one.positions for one in self.rounds]) / 1e6
        with plotting(path, overwrite, (6, 3.5)) as figure:
            axes = figure.subplots()
            axes.plot(seen, [one.loss for one in self.rounds], ".-", label="training")
            axes.plot(seen, [one.validation_loss for one in self.rounds], ".-", label="held out")
            axes.set(xlabel="million positions seen", ylabel="mean squared error", yscale="log")
            axes.legend()


def _rate(share_done: float) -> float:
    """A short climb, and then half a cosine wave down."""
    falling = _LAST_RATE + (1 - _LAST_RATE) * (1 + math.cos(math.pi * share_done)) / 2
    return min(falling, 0.1 + share_done / _WARM_UP)


def _chosen_buckets(given: int | Iterable[int] | None, start: Network | None) -> bytes:
    if given is None:
        return start.king_buckets if start else ONE_BUCKET
    if isinstance(given, Iterable):
        return bytes(list(given))
    if given not in KING_BUCKETS:
        raise ValueError(f"the number of king buckets must be one of {[*KING_BUCKETS]}: {given}")
    return KING_BUCKETS[given]


def train(
    data: Paths,
    path: StrPath,
    *,
    width: int | None = None,
    king_buckets: int | Iterable[int] | None = None,
    epochs: int = 10,
    rate: float | None = None,
    decay: float | None = None,
    lookahead: float = LOOKAHEAD,
    result_share: float = RESULT_SHARE,
    start: Network | None = None,
    seed: int = 0,
    threads: int = 1,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Training:
    """Trains a network on self-play data files, and writes it to `path`.

    It begins from `start`, or else from random weights with `width` neurons (128) and one king
    bucket. `king_buckets` is 1, 4, 8 or 32, or a bucket for each square as :class:`Network` takes
    them. A network to start from can be made wider, or given other buckets. A position's
    target blends its score with those that follow, keeping `lookahead` for each ply, and then takes
    `result_share` from the game's result. The same call resumes an interrupted run from `path` plus
    ``.checkpoint``; `overwrite` discards only another run's checkpoint.

    From random weights, the highest learning `rate` is 0.005, and weights fade by a `decay` of 1 in
    an epoch. From `start` they do not fade; and unless a `rate` is given, it begins lower the less
    data there is, and a round that raises the held-out loss is undone and lowers it.

    Raises ValueError for a file that it cannot use, and FileExistsError unless `overwrite`.
    """
    if start and width is not None and width < start.width:
        raise ValueError(f"width is {width}, but the network to start from has {start.width}")
    if decay is None:
        decay = 0.0 if start else DECAY
    if rate is None and not start:
        rate = RATE
    is_rate_sound = rate is None or 0 < rate <= 1
    if operator.index(epochs) < 1 or not is_rate_sound or operator.index(seed) < 0:
        raise ValueError("epochs must be at least 1, rate from 0 to 1, and seed at least 0")
    if not 0 <= decay <= _MOST_DECAY:
        raise ValueError(f"decay must be from 0 to {_MOST_DECAY}, not {decay}")
    if width is None:
        width = start.width if start else DEFAULT_WIDTH
    buckets = _chosen_buckets(king_buckets, start)
    threads, checkpoint = check_thread_count(threads), Path(f"{path}.checkpoint")
    data = as_paths(data)
    refuse_overlap([path, checkpoint], data)
    refuse_existing(path, overwrite)
    blocks = Blocks(data, lookahead, result_share)
    job = {
        **{f"{DATA_FILE}{number}": digest_of(one) for number, one in enumerate(data, 1)},
        "positions": blocks.counts,
        "data": blocks.fingerprint(),
        "width": width,
        "king_buckets": list(buckets),
        "epochs": epochs,
        "rate": rate,
        "decay": decay,
        "lookahead": lookahead,
        "result_share": result_share,
        "start": start and fingerprint(start),
        "seed": seed,
    }
    with ThreadPoolExecutor(threads, thread_name_prefix="chesscore") as pool:
        model, rounds = Model(width, buckets, threads, pool), []
        model.randomise(np.random.default_rng(seed))
        if start:
            model.copy_from(start)
        course = _Course(blocks, model, epochs, rate, decay, seed, progress)
        try:
            if checkpoint.exists():
                rounds = [Round(*fields) for fields in load_checkpoint(checkpoint, job, model)]
        except ValueError:
            if not overwrite:
                raise
        while len(rounds) < course.round_count:
            rounds.append(course.run_round(rounds))
            save_checkpoint(checkpoint, job, model, [dataclasses.astuple(one) for one in rounds])
    network = model.quantised()
    network.save(path, overwrite=overwrite)
    checkpoint.unlink()
    return Training(network, rounds)


@dataclasses.dataclass
class _Course:
    """The order in which the data is learnt, which depends only on the seed, and the pace.

    Without a `rate`, each round is on trial, so that a trained network cannot get worse.
    """

    blocks: Blocks
    model: Model
    epochs: int
    rate: float | None
    decay: float
    seed: int
    progress: Progress | None

    def __post_init__(self) -> None:
        positions = len(self.blocks.training) * self.blocks.size
        self._rounds_per_epoch = -(-positions // _ROUND_POSITIONS)
        self.round_count = self.epochs * self._rounds_per_epoch
        wanted = max(_USUAL_BATCH, positions // _PLENTY_OF_BATCHES)
        self._batch = max(16, min(wanted, _LARGEST_BATCH, positions // _FEWEST_BATCHES))
        self._decay = self.decay * self._batch / max(positions, _DECAY_POSITIONS)
        self._trial_rate = RATE * min(1, math.sqrt(positions / _ROUND_POSITIONS))
        self._total = self.epochs * positions
        self._held_out = self.blocks.read(self.blocks.held_out)
        self._first_loss = self._validation_loss()

    def _examples(self, number: int) -> Examples:
        epoch, part = divmod(number, self._rounds_per_epoch)
        order = np.random.default_rng([self.seed, epoch]).permutation(self.blocks.training)
        examples = self.blocks.read(order[part :: self._rounds_per_epoch])
        return examples.shuffled(np.random.default_rng([self.seed, epoch, part + 1]))

    def _validation_loss(self) -> float:
        return self.model.error(self._held_out) / len(self._held_out)

    def _learn(self, number: int, rate: float) -> tuple[int, float]:
        """The round's number of positions, and its loss."""
        examples, error = self._examples(number), 0.0
        for first in range(0, len(examples), self._batch):
            share_of_round = first / len(examples)
            share_done = (number + share_of_round) / self.round_count
            # A round on trial is judged at its end, so it has to come to rest by then.
            pace = _rate(share_done if self.rate else share_of_round)
            batch = examples[first : first + self._batch]
            error += self.model.step(batch, pace * rate, pace * self._decay)
            if self.progress:
                self.progress(round(share_done * self._total), self._total)
        return len(examples), error / len(examples)

    def run_round(self, earlier: list[Round]) -> Round:
        started, model = time.perf_counter(), self.model
        if self.rate:
            positions, loss = self._learn(len(earlier), self.rate)
            validation_loss, kept = self._validation_loss(), True
        else:
            losses = [self._first_loss, *(one.validation_loss for one in earlier)]
            state, steps = np.stack(model.state), model.steps
            rate = self._trial_rate * _RATE_DROP ** -sum(not one.kept for one in earlier)
            positions, loss = self._learn(len(earlier), rate)
            validation_loss = self._validation_loss()
            if not (kept := validation_loss <= (1 + _NOISE) * min(losses)):
                model.restore(state, steps)
                validation_loss = losses[-1]
        return Round(positions, time.perf_counter() - started, loss, validation_loss, kept)
