"""Perft: counting the move sequences from a position, which proves a move generator right."""

from chesscore._explain.moves import explain_move
from chesscore._machine.kernels import available_kernels, default_kernel
from chesscore._values.pickling import publish as _publish
from chesscore.perft._count import MAX_DEPTH, count, count_each, divide
from chesscore.perft._cuda import DeviceError
from chesscore.perft._debugging._debug import debug
from chesscore.perft._debugging._report import Fault, Mismatch, Report, WrongMove
from chesscore.perft._debugging._subjects import SubjectError
from chesscore.perft._deep import deep_count, deep_divide
from chesscore.perft._stats import Stats, stats
from chesscore.perft._suite import Case, Check, read_suite, verify
from chesscore.perft._tricky import tricky_cases

__all__ = [
    "MAX_DEPTH",
    "Case",
    "Check",
    "DeviceError",
    "Fault",
    "Mismatch",
    "Report",
    "Stats",
    "SubjectError",
    "WrongMove",
    "available_kernels",
    "count",
    "count_each",
    "debug",
    "deep_count",
    "deep_divide",
    "default_kernel",
    "divide",
    "explain_move",
    "read_suite",
    "stats",
    "tricky_cases",
    "verify",
]

_publish(globals())
