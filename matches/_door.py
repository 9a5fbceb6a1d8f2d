"""For reviews and the commands: what users are not offered."""

# mypy: implicit-reexport
# ruff: noqa: F401

from chesscore.search.matches._inputs import fingerprint_of
from chesscore.search.matches._match import DEFAULT_CONTROL, DEFAULT_TIMEOUT, named
from chesscore.search.matches._processes import Process
from chesscore.search.matches._programs import lack_of_move
from chesscore.search.matches._ratings import check_anchor
from chesscore.search.matches._sides import control_from
from chesscore.search.matches._spsa import GAMES, RATE
