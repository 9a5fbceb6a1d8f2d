"""For the gym, the tree search, training and the commands: what users are not offered."""

# mypy: implicit-reexport
# ruff: noqa: F401

from chesscore.batch._boards import encoder_for
from chesscore.batch._extracting import extract
from chesscore.batch._files import filling
from chesscore.batch._games import as_arrays
