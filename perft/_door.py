"""For the commands: what users are not offered."""

# mypy: implicit-reexport
# ruff: noqa: F401

from chesscore.perft._debugging._debug import open_subject
from chesscore.perft._devices import card_name, card_number
from chesscore.perft._speed import Figure, measure
