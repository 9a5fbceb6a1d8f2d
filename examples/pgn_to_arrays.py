"""Turns a PGN file into arrays for a model that predicts moves and results.

python examples/pgn_to_arrays.py games.pgn arrays.npz
"""

import sys

import numpy as np

from chesscore import batch

if __name__ == "__main__":
    source, target = sys.argv[1:]
    boards = batch.Boards.from_pgn(source)  # `chunks_from_pgn` suits files too big for memory
    finished = boards.results != batch.UNFINISHED
    with open(target, "xb") as file:
        np.savez_compressed(
            file,
            planes=boards.planes(dtype=np.uint8)[finished],
            actions=boards.actions[finished],
            results=boards.results[finished],
        )
    print(f"Wrote {finished.sum():,} positions to {target}")
