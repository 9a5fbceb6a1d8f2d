"""For the perft debugger: what users are not offered."""

# mypy: implicit-reexport
# ruff: noqa: F401

from chesscore.engine._uci_text import position_command
