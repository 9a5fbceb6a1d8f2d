"""Clients for UCI and XBoard engines: blocking, and for asyncio."""

import asyncio as _asyncio
import typing as _typing

from chesscore._values.pickling import publish as _publish
from chesscore._values.score import Cp, Mate, MateGiven, MateGivenType, PovScore, PovWdl, Score, Wdl
from chesscore._values.win_rates import WdlModel
from chesscore.engine._analysis import AnalysisResult
from chesscore.engine._background import run_in_background
from chesscore.engine._connection import BaseCommand, CommandState
from chesscore.engine._mock import MockTransport
from chesscore.engine._protocols import (
    Protocol,
    UciProtocol,
    XBoardProtocol,
    popen_uci,
    popen_xboard,
)
from chesscore.engine._session import LOGGER
from chesscore.engine._simple_engine import SimpleAnalysisResult, SimpleEngine
from chesscore.engine._types import (
    MANAGED_OPTIONS,
    AnalysisComplete,
    BestMove,
    ConfigMapping,
    ConfigValue,
    EngineError,
    EngineTerminatedError,
    Info,
    InfoDict,
    Limit,
    Opponent,
    Option,
    PlayResult,
    UciOptionMap,
)
from chesscore.engine._uci_text import UCI_REGEX
from chesscore.engine._xboard_text import XBOARD_ERROR_REGEX

INFO_NONE = Info.NONE
INFO_BASIC = Info.BASIC
INFO_SCORE = Info.SCORE
INFO_PV = Info.PV
INFO_REFUTATION = Info.REFUTATION
INFO_CURRLINE = Info.CURRLINE
INFO_ALL = Info.ALL

T = _typing.TypeVar("T")
ProtocolT = _typing.TypeVar("ProtocolT", bound=Protocol)

__all__ = [
    "INFO_ALL",
    "INFO_BASIC",
    "INFO_CURRLINE",
    "INFO_NONE",
    "INFO_PV",
    "INFO_REFUTATION",
    "INFO_SCORE",
    "LOGGER",
    "MANAGED_OPTIONS",
    "UCI_REGEX",
    "XBOARD_ERROR_REGEX",
    "AnalysisComplete",
    "AnalysisResult",
    "BaseCommand",
    "BestMove",
    "CommandState",
    "ConfigMapping",
    "ConfigValue",
    "Cp",
    "EngineError",
    "EngineTerminatedError",
    "Info",
    "InfoDict",
    "Limit",
    "Mate",
    "MateGiven",
    "MateGivenType",
    "MockTransport",
    "Opponent",
    "Option",
    "PlayResult",
    "PovScore",
    "PovWdl",
    "Protocol",
    "Score",
    "SimpleAnalysisResult",
    "SimpleEngine",
    "UciOptionMap",
    "UciProtocol",
    "Wdl",
    "WdlModel",
    "XBoardProtocol",
    "popen_uci",
    "popen_xboard",
    "run_in_background",
]

_publish(globals())

if not _typing.TYPE_CHECKING:

    def __getattr__(name):
        """Older programs install this policy, for which Python's own now does."""
        if name == "EventLoopPolicy":
            return _asyncio.DefaultEventLoopPolicy
        raise AttributeError(f"module 'chesscore.engine' has no attribute {name!r}")
