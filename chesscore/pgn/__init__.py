"""Reading and writing games in Portable Game Notation."""

import typing as _typing

from chesscore._values.arrow import Arrow as Arrow
from chesscore._values.pickling import publish as _publish
from chesscore.pgn._annotations import Comment as Comment
from chesscore.pgn._export import FileExporter as FileExporter
from chesscore.pgn._export import StringExporter as StringExporter
from chesscore.pgn._export import StringExporterMixin as StringExporterMixin
from chesscore.pgn._headers import TAG_ROSTER as TAG_ROSTER
from chesscore.pgn._headers import Headers as Headers
from chesscore.pgn._headers import HeadersBuilder as HeadersBuilder
from chesscore.pgn._headers import HeadersT as HeadersT
from chesscore.pgn._nags import *
from chesscore.pgn._openings import Opening as Opening
from chesscore.pgn._openings import Openings as Openings
from chesscore.pgn._reading import iter_headers as iter_headers
from chesscore.pgn._reading import read_game as read_game
from chesscore.pgn._reading import read_games as read_games
from chesscore.pgn._reading import read_headers as read_headers
from chesscore.pgn._reading import skip_game as skip_game
from chesscore.pgn._regexes import ARROWS_REGEX as ARROWS_REGEX
from chesscore.pgn._regexes import CLOCK_REGEX as CLOCK_REGEX
from chesscore.pgn._regexes import EMT_REGEX as EMT_REGEX
from chesscore.pgn._regexes import EVAL_REGEX as EVAL_REGEX
from chesscore.pgn._regexes import MOVETEXT_REGEX as MOVETEXT_REGEX
from chesscore.pgn._regexes import SKIP_MOVETEXT_REGEX as SKIP_MOVETEXT_REGEX
from chesscore.pgn._regexes import TAG_NAME_REGEX as TAG_NAME_REGEX
from chesscore.pgn._regexes import TAG_REGEX as TAG_REGEX
from chesscore.pgn._time_control import TimeControl as TimeControl
from chesscore.pgn._time_control import TimeControlPart as TimeControlPart
from chesscore.pgn._time_control import TimeControlType as TimeControlType
from chesscore.pgn._time_control import parse_time_control as parse_time_control
from chesscore.pgn._tree import ChildNode as ChildNode
from chesscore.pgn._tree import Game as Game
from chesscore.pgn._tree import GameBuilder as GameBuilder
from chesscore.pgn._tree import GameNode as GameNode
from chesscore.pgn._tree import GameT as GameT
from chesscore.pgn._tree import Mainline as Mainline
from chesscore.pgn._visitor import LOGGER as LOGGER
from chesscore.pgn._visitor import SKIP as SKIP
from chesscore.pgn._visitor import BaseVisitor as BaseVisitor
from chesscore.pgn._visitor import BoardBuilder as BoardBuilder
from chesscore.pgn._visitor import ResultT as ResultT
from chesscore.pgn._visitor import SkipType as SkipType
from chesscore.pgn._visitor import SkipVisitor as SkipVisitor

MainlineMapT = _typing.TypeVar("MainlineMapT")

_publish(globals())
