"""Fits the constants of uci/win_rate.py to a self-play data file."""

import sys

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from chesscore.search.training import read_data

records = read_data(sys.argv[1])
records = records[np.abs(records["score"]) < 1500]
men = np.bitwise_count(records["occupied"]).astype(float)
lead, result = records["score"].astype(float), records["result"]


def surprise(constants: np.ndarray) -> float:
    even, spread = constants[0] + men * constants[1], constants[2] + men * constants[3]
    win, loss = expit((lead - even) / spread), expit((-lead - even) / spread)
    chance = np.select([result > 0, result < 0], [win, loss], 1 - win - loss)
    return float(-np.log(np.maximum(chance, 1e-9)).mean())


fitted = minimize(surprise, [200, 0, 100, 1], method="Powell").x
print("EVEN_CHANCE = ({:.1f}, {:.2f})\nSPREAD = ({:.1f}, {:.2f})".format(*fitted))
