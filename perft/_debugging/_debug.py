"""Looking for the shallowest wrong count."""

import os
import random
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from chesscore import Board, Status
from chesscore._board.intake import any_snapshot
from chesscore._io.commands import command_words
from chesscore._io.files import StrPath
from chesscore._io.user_objects import names_object
from chesscore._jobs.running import Progress
from chesscore._position_files import read_positions
from chesscore.perft._count import check_depth, count, divide
from chesscore.perft._debugging._functions import Function
from chesscore.perft._debugging._locating import agrees, locate, shrink
from chesscore.perft._debugging._report import Mismatch, Report
from chesscore.perft._debugging._subjects import Script, Subject, SubjectError, fen_of
from chesscore.perft._debugging._uci_subject import UciEngine
from chesscore.variant import find_variant

BUILT_IN_POSITIONS = Path(__file__).with_name("usual-faults.epd")
PROTOCOLS = ("uci", "perftree", "python")
DEFAULT_TIMEOUT = 30.0
MAX_TIMEOUT = 1e6

# With no depth given, each position gets the first of these, and more while time allows.
_DEPTHS = range(2, 8)
_SECONDS = 20.0
_GAME_LENGTHS = range(0, 100, 5)

# Correct generators disagree about these, so a difference would prove nothing.
_UNDEFINED = (
    Status.MISSING_KING
    | Status.TOO_MANY_KINGS
    | Status.PAWNS_ON_BACKRANK
    | Status.INVALID_EP_SQUARE
    | Status.OPPOSITE_CHECK
)

Engine: TypeAlias = str | os.PathLike[str] | list[str] | Callable[..., Any]


def open_subject(engine: Engine, protocol: str | None, timeout: float) -> Subject:
    if not 0 < timeout <= MAX_TIMEOUT:
        raise ValueError(f"timeout must be from 0 to {MAX_TIMEOUT:.0f} seconds, not {timeout}")
    if protocol not in (None, *PROTOCOLS):
        raise ValueError(f"protocol must be one of {', '.join(PROTOCOLS)}, not {protocol!r}")
    if callable(engine):
        return Function(engine, timeout)
    if protocol == "python" or (not protocol and names_object(str(engine))):
        return Function(str(engine), timeout)
    return (Script if protocol == "perftree" else UciEngine)(command_words(engine), timeout)


def _from_random_games(kind: type[Board]) -> list[Board]:
    """The start, and positions from ever longer games; the same ones every time."""
    rng, boards = random.Random(0), []
    for plies in _GAME_LENGTHS:
        board = kind()
        while board.ply() < plies and (moves := list(board.legal_moves)):
            board.push(rng.choice(moves))
        if board.move_stack and not board.legal_moves:
            board.pop()
        boards.append(board.copy(stack=False))
    return boards


def _boards(
    positions: Board | Iterable[Board] | StrPath | None,
    subject: Subject,
    encoding: str | None,
    variant: str | None,
) -> list[Board]:
    kind = find_variant(variant or "chess")
    if positions is None and kind is not Board:
        return _from_random_games(kind)
    if positions is None:
        boards = read_positions(BUILT_IN_POSITIONS)
        return [board for board in boards if subject.knows_chess960 or not board.chess960]
    if isinstance(positions, str | os.PathLike):
        return read_positions(positions, encoding, kind)
    boards = list(map(any_snapshot, [positions] if isinstance(positions, Board) else positions))
    if not boards:
        raise ValueError("there is no position to check")
    if variant and any(type(board) is not kind for board in boards):
        raise ValueError(f"the boards are not all of the variant {variant}")
    return boards


def _comparable(board: Board) -> Board:
    if not all(board.move_stack):
        raise ValueError("a null move cannot be passed to another generator")
    if (status := board.status() & _UNDEFINED) and not board.is_variant_end():
        reasons = ", ".join(str(flag.name) for flag in status)
        raise ValueError(f"the rules do not cover this position ({reasons}): {board.fen()}")
    return board


@dataclass
class _Checked:
    board: Board
    depth: int = 0
    leaves: int = 1
    overhead: float = 0.0  # the seconds that even depth 1 takes
    seconds: float = 0.0

    def next_seconds(self) -> float:
        growth = count(self.board, self.depth + 1) / max(1, self.leaves)
        return growth * max(0, self.seconds - self.overhead)


def debug(
    engine: Engine,
    positions: Board | Iterable[Board] | StrPath | None = None,
    *,
    depth: int | None = None,
    protocol: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    encoding: str | None = None,
    progress: Progress | None = None,
    variant: str | None = None,
) -> Report:
    """Compares another move generator with this one, and explains the first difference.

    `engine` is a UCI engine's command, a script with ``protocol="perftree"``, or a function (or
    its name, as ``module:function``). A function takes a FEN and returns its legal moves. To have
    its make-move tested too, it takes ``(fen, moves)``; and for unmake, it takes
    ``(fen, moves, depth)`` and returns each move's count.

    `positions` is a board, several, or a file of FENs; by default, a built-in suite. With no
    `depth` they go as deep as about 20 seconds allow. `timeout` is the seconds for one answer.
    `variant` names the rules of a file or of the default positions; a board has its own.

    Raises :class:`SubjectError` if the engine is missing, crashes, hangs or prints nonsense.
    """
    deepest = _DEPTHS[-1] if depth is None else check_depth(depth, least=1)
    with open_subject(engine, protocol, timeout) as subject:
        checks = [
            _Checked(_comparable(board)) for board in _boards(positions, subject, encoding, variant)
        ]
        allowance = min(_SECONDS / len(checks), timeout / 4)
        for ply in range(1, deepest + 1):
            for number, check in enumerate(checks):
                if progress:
                    progress((ply - 1) * len(checks) + number, deepest * len(checks))
                is_optional = depth is None and ply > _DEPTHS[0]
                if is_optional and (check.depth < ply - 1 or check.next_seconds() > allowance):
                    continue
                if mismatch := _compare(subject, check, ply):
                    return _investigate(subject, checks, check.board, mismatch)
        return Report(subject.name, *_coverage(checks))


def _coverage(checks: list[_Checked]) -> tuple[list[int], int]:
    return [check.depth for check in checks], sum(check.leaves for check in checks if check.depth)


def _compare(subject: Subject, check: _Checked, depth: int) -> Mismatch | None:
    started = time.perf_counter()
    listed = subject.divide(check.board, depth)
    check.seconds = time.perf_counter() - started
    check.overhead = check.seconds if depth == 1 else min(check.overhead, 0.9 * check.seconds)
    true = divide(check.board, depth)
    if not agrees(listed, true):
        actual = sum(leaves for _, leaves in listed)
        return Mismatch(fen_of(check.board), depth, sum(true.values()), actual)
    check.depth, check.leaves = depth, sum(true.values())
    return None


def _investigate(subject: Subject, checks: list[_Checked], board: Board, found: Mismatch) -> Report:
    if not (fault := locate(subject, board, found.depth)):
        raise SubjectError(
            f"{subject.name} gave {found.actual} and then the right {found.expected} at depth "
            f"{found.depth} of {found.fen}: it keeps something from one position to the next"
        )
    return Report(subject.name, *_coverage(checks), found, fault, shrink(subject, fault))
