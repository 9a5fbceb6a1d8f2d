"""PGN as tables of games and moves, for DuckDB, Polars and pandas. It needs the `tables` extra."""

from chesscore._values.pickling import publish as _publish
from chesscore.pgn._door import Counts
from chesscore.tables._parquet import write_parquet
from chesscore.tables._positions import positions
from chesscore.tables._schema import SCHEMA_VERSION
from chesscore.tables._streams import games, moves

__all__ = ["SCHEMA_VERSION", "Counts", "games", "moves", "positions", "write_parquet"]

_publish(globals())
