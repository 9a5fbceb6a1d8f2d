"""The rules of the players that do not search. Each says whether a move does some one thing."""

from collections.abc import Callable
from functools import cached_property

from chesscore import KING, PAWN, Board, Move, Square, SquareSet
from chesscore.search._door import PLAIN_VALUES

_VALUES = (0, *PLAIN_VALUES, 20_000)


def _value(board: Board, square: Square) -> int:
    return _VALUES[board.piece_type_at(square) or 0]


def _attacker_values(board: Board, square: Square) -> list[int]:
    """Of the enemies that attack the piece on a square."""
    return [_value(board, enemy) for enemy in board.attackers(not board.color_at(square), square)]


def _is_defended(board: Board, square: Square) -> bool:
    return board.is_attacked_by(bool(board.color_at(square)), square)


def _has_cheaper_attacker(board: Board, square: Square) -> bool:
    return any(value < _value(board, square) for value in _attacker_values(board, square))


def _hangs(board: Board, square: Square) -> bool:
    return bool(_attacker_values(board, square)) and not _is_defended(board, square)


def _is_in_danger(board: Board, square: Square) -> bool:
    return _hangs(board, square) or _has_cheaper_attacker(board, square)


class Candidate:
    """A legal move, with the boards before and after it."""

    def __init__(self, board: Board, move: Move) -> None:
        self.before, self.move = board, move
        self.mover = _value(board, move.from_square)
        self.taken = 0
        if board.is_capture(move):
            self.taken = _value(board, move.to_square) or _VALUES[PAWN]

    @cached_property
    def after(self) -> Board:
        after = self.before.copy(stack=False)
        after.push(self.move)
        return after

    def _lands_safely(self) -> bool:
        return not self.castles() and not _is_in_danger(self.after, self.move.to_square)

    def _newly_protected(self) -> list[Square]:
        """The mover's other pieces that had no defender and now have one."""
        color = self.before.turn
        stayed = self.before.occupied_co[color] & self.after.occupied_co[color]
        return [
            square
            for square in SquareSet(stayed)
            if self.before.piece_type_at(square) != KING
            and not _is_defended(self.before, square)
            and _is_defended(self.after, square)
        ]

    def mates(self) -> bool:
        return self.before.gives_checkmate(self.move)

    def checks(self) -> bool:
        return self.before.gives_check(self.move)

    def castles(self) -> bool:
        return self.before.is_castling(self.move)

    def takes_undefended(self) -> bool:
        return self.taken > 0 and not _attacker_values(self.after, self.move.to_square)

    def takes_defended(self) -> bool:
        return self.taken > 0 and not self.takes_undefended()

    def wins_trade(self) -> bool:
        return self.taken > self.mover

    def trades_evenly(self) -> bool:
        return self.taken == self.mover

    def protects_undefended(self) -> bool:
        return any(_hangs(self.before, square) for square in self._newly_protected())

    def protects_from_equal_or_dearer(self) -> bool:
        return any(
            _hangs(self.before, square) and not _has_cheaper_attacker(self.before, square)
            for square in self._newly_protected()
        )

    def escapes_danger(self) -> bool:
        return _is_in_danger(self.before, self.move.from_square) and self._lands_safely()

    def escapes_cheaper_attacker(self) -> bool:
        return _has_cheaper_attacker(self.before, self.move.from_square) and self._lands_safely()


Rule = Callable[[Candidate], bool]

RULE_LISTS: dict[str, list[Rule]] = {
    "random": [],
    "drunk": [
        Candidate.checks,
        Candidate.takes_undefended,
        Candidate.takes_defended,
        Candidate.castles,
    ],
    "hippie": [
        Candidate.mates,
        Candidate.takes_undefended,
        Candidate.protects_undefended,
        Candidate.escapes_danger,
        Candidate.castles,
        Candidate.checks,
    ],
    "feaster": [
        Candidate.mates,
        Candidate.takes_undefended,
        Candidate.wins_trade,
        Candidate.escapes_cheaper_attacker,
        Candidate.protects_from_equal_or_dearer,
        Candidate.castles,
        Candidate.trades_evenly,
    ],
}


def preferred_moves(board: Board, moves: list[Move], rules: list[Rule]) -> list[Move]:
    """The moves offered by the first rule that offers any, or else all of them."""
    candidates = [Candidate(board, move) for move in moves] if rules else []
    for rule in rules:
        if offered := [candidate.move for candidate in candidates if rule(candidate)]:
            return offered
    return moves
