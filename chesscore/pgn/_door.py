"""For arrays, tables, players and commands: what users are not offered."""

# mypy: implicit-reexport
# ruff: noqa: F401

from chesscore._io.table_files import is_table
from chesscore.pgn._counts import Counts
from chesscore.pgn._filter_tests import Check, Steps, Test, compared
from chesscore.pgn._filter_text import parse_filters
from chesscore.pgn._filters import Chosen, Filter, Selection, note_missing_tags
from chesscore.pgn._inputs import (
    GameSource,
    Input,
    files_named,
    listed_sources,
    open_inputs,
    tables_among,
)
from chesscore.pgn._opening_index import OpeningIndex
from chesscore.pgn._openings import OpeningList, Openings, as_openings, contents_of, index_of
from chesscore.pgn._piece_letters import translator
from chesscore.pgn._played_game import (
    RESULTS,
    GameEnd,
    PlayedGame,
    captured_pieces,
    natural_end,
    read_source,
    resignation,
)
from chesscore.pgn._reader.mainlines import Mainlines
from chesscore.pgn._reader.parser import locate, read_tags
from chesscore.pgn._reader.splitting import Block
from chesscore.pgn._reader.start import classify_variant
from chesscore.pgn._reading import build_game, errors_of, read_mainlines, reasons, standing_alone
from chesscore.pgn._sources import (
    Format,
    Source,
    numbered,
    read_blocks,
    read_named_file,
    size_of,
    work_through,
)
from chesscore.pgn._table_rows import TableRows
from chesscore.pgn._tag_types import PERIOD_PARTS, scale_of
from chesscore.pgn._typed_moves import read_claimed, read_typed, read_uci
