"""A network in floating point, and the optimiser that improves it."""

from concurrent.futures import Executor

import numpy as np

from chesscore._machine.kernels import network_kernel
from chesscore.search._network.layers import SHAPE, size_for
from chesscore.search._network.network_file import Network
from chesscore.search.training._data import Floats
from chesscore.search.training._samples import learn
from chesscore.search.training._sources import Examples

_INPUT_ONE, _OUTPUT_ONE, _STAGES = SHAPE["input_one"], SHAPE["output_one"], SHAPE["stages"]
_LARGEST_INPUT = 3.8  # 33 of these fit in 16 bits
_LARGEST_OUTPUT = (_OUTPUT_ONE - 1) / _OUTPUT_ONE
_MOMENTUM, _VARIANCE_MOMENTUM = 0.9, 0.995
_EPSILON = 1e-8


class Model:
    """`state` holds the weights in the order of the Net struct, then AdamW's two averages."""

    def __init__(self, width: int, threads: int, pool: Executor) -> None:
        size_for(width)
        self.width, self.steps = width, 0
        self._pool, self._kernel = pool, network_kernel()
        self._outputs_start = (SHAPE["inputs"] + 1) * width
        size = self._outputs_start + 2 * _STAGES * width + _STAGES
        self.state = [_aligned_zeros(size) for _ in range(3)]
        self._gradients = [_aligned_zeros(size) for _ in range(threads)]
        self._scratch = _aligned_zeros(size)

    def _parts(self, flat: Floats) -> tuple[Floats, Floats, Floats]:
        rows, outputs, biases = np.split(flat, [self._outputs_start, len(flat) - _STAGES])
        return rows.reshape(-1, self.width), outputs.reshape(_STAGES, -1), biases

    def randomise(self, rng: np.random.Generator) -> None:
        rows, outputs, _ = self._parts(self.state[0])
        rows[:-1], rows[-1] = rng.normal(0, 0.02, rows[:-1].shape), 0.3
        # What helps the mover's side hurts on the other, and at first every stage is alike.
        mover = rng.normal(0, self.width**-0.5, self.width)
        outputs[:] = np.concatenate([mover, -mover])

    def copy_from(self, network: Network) -> None:
        shorts = np.frombuffer(network._weights[: -4 * _STAGES], "<i2")
        self.state[0][:] = np.append(shorts, np.frombuffer(network._weights[-4 * _STAGES :], "<i4"))
        rows, outputs, biases = self._parts(self.state[0])
        rows /= _INPUT_ONE
        outputs /= _OUTPUT_ONE
        biases /= _INPUT_ONE * _OUTPUT_ONE

    def quantised(self) -> Network:
        rows, outputs, biases = self._parts(self.state[0])
        parts = (
            np.rint(rows * _INPUT_ONE).astype("<i2"),
            np.rint(outputs * _OUTPUT_ONE).astype("<i2"),
            np.rint(biases * _INPUT_ONE * _OUTPUT_ONE).astype("<i4"),
        )
        return Network(self.width, b"".join(part.tobytes() for part in parts))

    def error(self, examples: Examples, learning: bool = False) -> float:
        """The summed squared error, shared out among the threads."""
        share = -(-len(examples) // len(self._gradients))

        def work(thread: int) -> float:
            part = examples[thread * share : (thread + 1) * share]
            gradient = self._gradients[thread] if learning else None
            if gradient is not None:
                gradient.fill(0)
            if not len(part):
                return 0.0
            raw = part.records.view(np.uint8)
            return learn(self._kernel, self.width, self.state[0], gradient, raw, part.targets)

        others = [self._pool.submit(work, thread) for thread in range(1, len(self._gradients))]
        return work(0) + sum(other.result() for other in others)

    def step(self, batch: Examples, rate: float, decay: float) -> float:
        """Learns from a batch, and returns its summed squared error beforehand."""
        error = self.error(batch, learning=True)
        gradient, scratch = self._gradients[0], self._scratch
        for more in self._gradients[1:]:
            gradient += more
        # Stages share what they learn, since each alone sees too little.
        by_stage = self._parts(gradient)[1]
        by_stage += by_stage.mean(axis=0)

        weights, mean, variance = self.state
        self.steps += 1
        mean *= _MOMENTUM
        mean += gradient
        variance *= _VARIANCE_MOMENTUM
        variance += np.square(gradient, out=scratch)
        # Keeps unused weights' averages from decaying into subnormal numbers, which are slow.
        variance += _EPSILON
        mean += _EPSILON**2
        np.divide(mean, np.sqrt(variance, out=scratch), out=scratch)
        unbiased = (1 - _MOMENTUM) / (1 - _MOMENTUM**self.steps)
        unbiased /= ((1 - _VARIANCE_MOMENTUM) / (1 - _VARIANCE_MOMENTUM**self.steps)) ** 0.5
        scratch *= rate * unbiased
        weights *= 1 - decay
        weights -= scratch
        rows, outputs, _ = self._parts(weights)
        rows.clip(-_LARGEST_INPUT, _LARGEST_INPUT, out=rows)
        outputs.clip(-_LARGEST_OUTPUT, _LARGEST_OUTPUT, out=outputs)
        return error


def _aligned_zeros(size: int) -> Floats:
    """A vector that straddles two cache lines costs twice as much to load."""
    padded = np.zeros(size + 16, np.float32)
    return padded[-padded.ctypes.data % 64 // 4 :][:size]
