"""Turns a PGN file into arrays for a model that predicts moves and results.

All three are from the side of the player to move.

python examples/pgn_to_arrays.py games.pgn arrays.npz
"""

import sys

import numpy as np

from chesscore import batch

if __name__ == "__main__":
    source, target = sys.argv[1:]
    boards = batch.Boards.from_pgn(source)  # `chunks_from_pgn` suits files too big for memory
    finished = boards[(boards.results != batch.UNFINISHED) & (boards.actions >= 0)]
    with open(target, "xb") as file:
        np.savez_compressed(
            file,
            planes=finished.planes(relative=True),
            actions=finished.actions,
            results=np.where(finished.turns(), finished.results, -finished.results),
        )
    print(f"Wrote {len(finished):,} positions to {target}")
