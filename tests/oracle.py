"""Comparing chesscore with python-chess, call by call."""

import enum
import functools
from collections.abc import Iterator

import chess
import chess.variant
import real_rules

import chesscore
import chesscore.variant

LIBRARIES = (chesscore, chess)


@functools.cache
def either(name):
    return tuple(
        getattr(library, name, None) or getattr(library.variant, name) for library in LIBRARIES
    )


def plain(value):
    """A value in a form that compares across the two libraries."""
    if isinstance(value, either("Move")):
        return "move", value.from_square, value.to_square, value.promotion, value.drop
    if isinstance(value, either("Piece")):
        return "piece", value.piece_type, value.color
    if isinstance(value, either("SquareSet")):
        return "squares", int(value)
    if isinstance(value, either("Board")):
        state = value.fen(en_passant="fen", promoted=True, shredder=True), value.castling_rights
        return "board", *state, value.chess960, plain(value.move_stack)
    if isinstance(value, either("CrazyhousePocket")):
        return "pocket", str(value)
    if isinstance(value, either("BaseBoard")):
        return "base board", value.board_fen(promoted=True)
    if isinstance(value, either("Outcome")):
        return "outcome", value.termination.name, value.winner
    if isinstance(value, enum.Flag):
        return "flags", value.value
    if isinstance(value, dict):
        return [(key, plain(item)) for key, item in value.items()]
    views = either("LegalMoveGenerator") + either("PseudoLegalMoveGenerator")
    if isinstance(value, (list, tuple, Iterator, *views)):
        return [plain(item) for item in value]
    return type(value).__name__, value


def translate(value, library):
    if isinstance(value, either("Move")):
        return library.Move(value.from_square, value.to_square, value.promotion, value.drop)
    if isinstance(value, either("Piece")):
        return library.Piece(value.piece_type, value.color)
    if isinstance(value, either("SquareSet")):
        return library.SquareSet(int(value))
    if isinstance(value, dict):
        return {key: translate(item, library) for key, item in value.items()}
    if isinstance(value, list):
        return [translate(item, library) for item in value]
    return value


def result_of(owner, library, name, arguments, keywords):
    try:
        value = getattr(owner, name)
        if callable(value):
            value = value(*translate(list(arguments), library), **translate(keywords, library))
        return plain(value)
    except (ValueError, LookupError) as error:
        return "raised", type(error).__name__


class Twins:
    """An object from each library. Every call goes to both, and must give the same result."""

    def __init__(self, ours, theirs):
        self.ours, self.theirs = ours, theirs

    @classmethod
    def of(cls, kind, *arguments, **keywords):
        ours, theirs = either(kind)
        theirs = getattr(real_rules, kind, theirs)
        return cls(ours(*arguments, **keywords), theirs(*arguments, **keywords))

    def check(self, name, /, *arguments, **keywords):
        """Returns whether the call succeeded."""
        ours = result_of(self.ours, chesscore, name, arguments, keywords)
        theirs = result_of(self.theirs, chess, name, arguments, keywords)
        assert ours == theirs, (name, arguments, keywords, plain(self.theirs))
        return ours[:1] != ("raised",)

    def assign(self, name, value):
        setattr(self.ours, name, value)
        setattr(self.theirs, name, value)

    def check_state(self):
        assert plain(self.ours) == plain(self.theirs)
