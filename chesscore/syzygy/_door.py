"""For the search and the commands: what users are not offered."""

# mypy: implicit-reexport
# ruff: noqa: F401

from chesscore.syzygy._ranking import FIFTY_MOVES, is_unsettled, ranked_moves
from chesscore.syzygy._tablebase import TablebaseSource, as_tablebase, folders_in
