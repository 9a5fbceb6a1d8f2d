"""Test suites of positions with known best moves or mates."""

import re
from dataclasses import dataclass, field

from chesscore import Board, Move
from chesscore._explain.positions import playable_copy
from chesscore._io.files import StrPath
from chesscore._io.lines import decoded, numbered_lines
from chesscore._position_files import split_epd, text_of
from chesscore.search._door import Result


@dataclass
class Problem:
    """One line of a suite. `mate` is in moves, and negative if the side to move is mated."""

    line: int
    board: Board
    name: str = ""
    best_moves: list[Move] = field(default_factory=list)
    moves_to_avoid: list[Move] = field(default_factory=list)
    mate: int | None = None

    def is_solved_by(self, result: Result) -> bool:
        """Whether the result meets every condition. A mate may be faster than the given one."""
        if result.move in self.moves_to_avoid:
            return False
        if self.best_moves and result.move not in self.best_moves:
            return False
        return self.mate is None or 0 < (result.score.relative.mate() or 0) / self.mate <= 1

    def describe(self) -> str:
        """The conditions, as EPD writes them."""
        moves = {"bm": self.best_moves, "am": self.moves_to_avoid}
        parts = [f"{op} {' '.join(map(self.board.san, ms))}" for op, ms in moves.items() if ms]
        return "; ".join([*parts, f"#{self.mate}"] if self.mate else parts)


def _read_problem(number: int, text: str) -> Problem:
    board, operations = split_epd(text)
    problem = Problem(number, playable_copy(board))
    for operation in operations:
        opcode, *words = operation.split()
        opcode, operand = opcode.lower(), " ".join(words)
        if opcode == "id":
            problem.name = text_of(operand)
        elif opcode == "dm" or (opcode == "bm" and operand.startswith("#")):
            if not re.fullmatch(r"#?[-+]?[1-9]\d{0,2}", operand):
                raise ValueError(f"expected a number of moves to mate, not {operation!r}")
            problem.mate = int(operand.lstrip("#"))
        elif opcode in ("bm", "am"):
            moves = problem.best_moves if opcode == "bm" else problem.moves_to_avoid
            moves += [board.parse_san(san) for san in re.sub(r"[+#!?,]", " ", operand).split()]
    if not (problem.best_moves or problem.moves_to_avoid or problem.mate):
        raise ValueError("no bm, am or dm follows the position")
    return problem


def read_problems(path: StrPath, encoding: str | None = None) -> tuple[list[Problem], list[str]]:
    """The problems of an EPD file, and a message for each line that could not be read.

    Raises ValueError if there is no problem.
    """
    problems, faults = [], []
    for number, text in numbered_lines(path, encoding):
        try:
            problems.append(_read_problem(number, text))
        except ValueError as error:
            faults.append(f"{path}, line {number}: {error}")
    for problem in problems:
        decoded(problem.name, f"{path}, line {problem.line}", encoding)
    if not problems:
        raise ValueError(faults[0] if faults else f"{path} has no position to solve")
    return problems, faults
