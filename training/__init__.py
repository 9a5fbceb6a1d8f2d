"""Making an evaluation: self-play, tuning the classical weights, and training a network."""

from chesscore._values.pickling import publish as _publish
from chesscore.search.training._data import RECORD, board_of, read_data
from chesscore.search.training._selfplay import selfplay
from chesscore.search.training._train import Round, Training, train
from chesscore.search.training._tune import Tuning, tune

__all__ = [
    "RECORD",
    "Round",
    "Training",
    "Tuning",
    "board_of",
    "read_data",
    "selfplay",
    "train",
    "tune",
]

_publish(globals())
