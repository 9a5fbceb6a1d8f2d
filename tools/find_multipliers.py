"""Prints perft/_cuda/source/multipliers.cuh: perfect hashes for each slider's two tables."""

import itertools

import numpy as np

STEPS = [[(1, 1), (1, -1), (-1, 1), (-1, -1)], [(0, 1), (0, -1), (1, 0), (-1, 0)]]
BITS = 13  # of an index
random = np.random.default_rng(0)


def ray(square, step):
    places = [(square % 8 + n * step[0], square // 8 + n * step[1]) for n in range(1, 8)]
    return [1 << 8 * rank + file for file, rank in places if 0 <= file < 8 and 0 <= rank < 8]


def blockers(rays):
    """Every set of men on the rays. One on a ray's last square hides nothing."""
    return [[0, bit] for squares in rays for bit in squares[:-1]]


def runs(rays):
    """Every set of moves: each ray as far as some square."""
    return [[0, *itertools.accumulate(squares)] for squares in rays]


def multiplier(choices):
    keys = np.array([sum(chosen) for chosen in itertools.product(*choices)], np.uint64)
    for sparse in itertools.cycle([1, 2, 3]):
        drawn = random.integers(1 << 64, size=(sparse, 1024, 1), dtype=np.uint64)
        tried = np.bitwise_and.reduce(drawn)
        for sample in (64, 192, 576, len(keys)):  # most fail on a few keys
            places = np.sort(random.permutation(keys)[:sample] * tried >> 64 - BITS)
            tried = tried[(places[:, 1:] != places[:, :-1]).all(axis=1)]
        if tried.size:
            return f"0x{tried[0, 0]:016x}"


print("// Written by tools/find_multipliers.py. For each square: bishops, and then rooks.")
for name, keys in [("BLOCKER_MULTIPLIERS", blockers), ("RUN_MULTIPLIERS", runs)]:
    print(f"\n__device__ const u64 {name}[2 * 64] = {{")
    for steps in STEPS:
        found = [multiplier(keys([ray(at, step) for step in steps])) for at in range(64)]
        for first in range(0, 64, 4):
            print("   ", *(f"{number}," for number in found[first : first + 4]))
    print("};")
