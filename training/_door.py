"""For the commands: what users are not offered."""

# mypy: implicit-reexport
# ruff: noqa: F401

from chesscore.search.training._data import LOOKAHEAD, RESULT_SHARE
from chesscore.search.training._train import DECAY, RATE
