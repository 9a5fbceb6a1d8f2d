"""Syzygy endgame tablebases: the exact result of positions with up to seven men."""

from chesscore._values.pickling import publish as _publish
from chesscore.syzygy._names import PCHR as PCHR
from chesscore.syzygy._names import TABLENAME_REGEX as TABLENAME_REGEX
from chesscore.syzygy._names import (
    TBPIECES,
    MissingTableError,
    all_dependencies,
    calc_key,
    dependencies,
    is_tablename,
    normalize_tablename,
    tablenames,
)
from chesscore.syzygy._ranking import RankedMove
from chesscore.syzygy._tablebase import Tablebase, open_tablebase

__all__ = [
    "TBPIECES",
    "MissingTableError",
    "RankedMove",
    "Tablebase",
    "all_dependencies",
    "calc_key",
    "dependencies",
    "is_tablename",
    "normalize_tablename",
    "open_tablebase",
    "tablenames",
]

_publish(globals())
