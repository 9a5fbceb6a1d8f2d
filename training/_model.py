"""A network in floating point, and the optimiser that improves it."""

import importlib
from concurrent.futures import Executor
from types import ModuleType
from typing import NamedTuple

import numpy as np

from chesscore.search._door import LAYOUT, Network, network_level, size_for
from chesscore.search.training._data import Floats
from chesscore.search.training._sources import Examples

_INPUTS, _STAGES = LAYOUT["inputs"], LAYOUT["stages"]
_INPUT_ONE, _OUTPUT_ONE = LAYOUT["input_one"], LAYOUT["output_one"]
_ONES = _INPUT_ONE, _INPUT_ONE, _OUTPUT_ONE, _INPUT_ONE * _OUTPUT_ONE  # in each part
_LARGEST_INPUT = 3.8  # 33 of these fit in 16 bits
_LARGEST_OUTPUT = (_OUTPUT_ONE - 1) / _OUTPUT_ONE
_LARGEST_BIAS = 100.0
# A bucket sees a fraction of the data, so its own part learns slowly and forgets quickly.
_BUCKET_RATE, _BUCKET_DECAY = 0.3, 2.0


def learning_kernel(name: str | None = None) -> ModuleType:
    return importlib.import_module(f"{__package__}._{network_level(name)}._learning")


class _Parts(NamedTuple):
    """Views of one flat array, which is in the order of the Net struct."""

    rows: Floats  # by bucket, input and neuron
    biases: Floats
    outputs: Floats  # by stage, side and neuron
    output_biases: Floats
    shared: Floats  # rows that are added to every bucket's; empty if there is only one


def _split(flat: Floats, width: int, buckets: int) -> _Parts:
    ends = np.cumsum([buckets * _INPUTS * width, width, 2 * _STAGES * width, _STAGES])
    rows, biases, outputs, output_biases, shared = np.split(flat, ends)
    by_bucket, by_stage = rows.reshape(buckets, -1, width), outputs.reshape(_STAGES, 2, width)
    return _Parts(by_bucket, biases, by_stage, output_biases, shared.reshape(-1, width))


def _unquantised(network: Network) -> _Parts:
    shorts = np.frombuffer(network._weights[: -4 * _STAGES], "<i2")
    flat = np.append(shorts, np.frombuffer(network._weights[-4 * _STAGES :], "<i4"))
    parts = _split(flat.astype(np.float32), network.width, max(network.king_buckets) + 1)
    for part, one in zip(parts, _ONES, strict=False):
        part /= one
    return parts


class Model:
    """`state` holds what is learnt, and then AdamW's two averages.

    With several king buckets, a row is learnt as the sum of a shared part and the bucket's own.
    `weights` has those sums.
    """

    def __init__(self, width: int, king_buckets: bytes, threads: int, pool: Executor) -> None:
        size_for(width, king_buckets)
        self.width, self.king_buckets, self.steps = width, king_buckets, 0
        self._buckets = max(king_buckets) + 1
        self._pool, self._kernel = pool, learning_kernel()
        self._size = (self._buckets * _INPUTS + 1 + 2 * _STAGES) * width + _STAGES
        with_shared = self._size + _INPUTS * width * (self._buckets > 1)
        self.state = [_aligned_zeros(with_shared) for _ in range(3)]
        self._gradients = [_aligned_zeros(with_shared) for _ in range(threads)]
        self.weights = _aligned_zeros(self._size) if self._buckets > 1 else self.state[0]

    def _parts(self, flat: Floats) -> _Parts:
        return _split(flat, self.width, self._buckets)

    def combine(self) -> None:
        """Brings `weights` up to date with `state`."""
        if self._buckets > 1:
            learnt, rows = self._parts(self.state[0]), self._parts(self.weights).rows
            self.weights[rows.size :] = self.state[0][rows.size : self._size]
            np.add(learnt.rows, learnt.shared, out=rows)
            rows.clip(-_LARGEST_INPUT, _LARGEST_INPUT, out=rows)

    def restore(self, state: Floats, steps: int) -> None:
        """From a stacked copy of `state`."""
        for target, saved in zip(self.state, state, strict=True):
            target[:] = saved
        self.steps = steps
        self.combine()

    def randomise(self, rng: np.random.Generator) -> None:
        parts = self._parts(self.state[0])
        common = parts.shared if self._buckets > 1 else parts.rows[0]
        common[:], parts.biases[:] = rng.normal(0, 0.02, common.shape), 0.3
        # What helps the mover's side hurts on the other, and at first every stage is alike.
        mover = rng.normal(0, self.width**-0.5, self.width)
        parts.outputs[:] = mover, -mover
        self.combine()

    def copy_from(self, network: Network) -> None:
        """It may be narrower: the other neurons keep their inputs, and at first have no say."""
        ours, theirs, width = self._parts(self.state[0]), _unquantised(network), network.width
        pairs = set(zip(self.king_buckets, network.king_buckets, strict=True))
        merged = [[old for new, old in pairs if new == bucket] for bucket in range(self._buckets)]
        rows = np.stack([theirs.rows[sorted(olds)].mean(axis=0) for olds in merged])
        if self._buckets > 1:
            ours.shared[:, :width] = rows.mean(axis=0)
            rows -= ours.shared[:, :width]
        ours.outputs[:] = 0
        ours.rows[..., :width], ours.biases[:width] = rows, theirs.biases
        ours.outputs[..., :width], ours.output_biases[:] = theirs.outputs, theirs.output_biases
        self.combine()

    def quantised(self) -> Network:
        parts = zip(self._parts(self.weights), _ONES, ("<i2", "<i2", "<i2", "<i4"), strict=False)
        weights = b"".join(np.rint(part * one).astype(kind).tobytes() for part, one, kind in parts)
        return Network(self.width, weights, self.king_buckets)

    def error(self, examples: Examples, learning: bool = False) -> float:
        """The summed squared error, shared out among the threads."""
        share = -(-len(examples) // len(self._gradients))

        def work(thread: int) -> float:
            part = examples[thread * share : (thread + 1) * share]
            gradient = self._gradients[thread][: self._size] if learning else None
            if gradient is not None:
                gradient.fill(0)
            if not len(part):
                return 0.0
            shape, raw = (self.width, self.king_buckets), part.records.view(np.uint8)
            return float(self._kernel.learn(*shape, self.weights, gradient, raw, part.targets))

        others = [self._pool.submit(work, thread) for thread in range(1, len(self._gradients))]
        return work(0) + sum(other.result() for other in others)

    def step(self, batch: Examples, rate: float, decay: float) -> float:
        """Learns from a batch, and returns its summed squared error beforehand."""
        error = self.error(batch, learning=True)
        gradient = self._gradients[0]
        for more in self._gradients[1:]:
            gradient += more
        slopes = self._parts(gradient)
        # Stages share what they learn, since each alone sees too little.
        slopes.outputs[:] += slopes.outputs.mean(axis=0)
        paces = [(rate, decay)] * len(slopes)
        if self._buckets > 1:
            slopes.rows.sum(axis=0, out=slopes.shared)
            paces[0] = _BUCKET_RATE * rate, _BUCKET_DECAY * decay
        limits = _LARGEST_INPUT, _LARGEST_INPUT, _LARGEST_OUTPUT, _LARGEST_BIAS, _LARGEST_INPUT
        self.steps, first = self.steps + 1, 0
        for part, pace, limit in zip(slopes, paces, limits, strict=True):
            if part.size:
                arrays = [array[first : first + part.size] for array in (*self.state, gradient)]
                self._kernel.descend(*arrays, self.steps, *pace, limit)
            first += part.size
        self.combine()
        return error


def _aligned_zeros(size: int) -> Floats:
    """A vector that straddles two cache lines costs twice as much to load."""
    padded = np.zeros(size + 16, np.float32)
    return padded[-padded.ctypes.data % 64 // 4 :][:size]
