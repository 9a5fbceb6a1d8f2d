"""One move at a time, outside PGN: as a person types it, and as a program writes it."""

import contextlib
import re

from chesscore import (
    BB_FILE_B,
    AmbiguousMoveError,
    Board,
    IllegalMoveError,
    InvalidMoveError,
    Move,
    explain_move,
    parse_square,
)
from chesscore._explain.moves import NOT_A_MOVE, read_coordinates
from chesscore.pgn._reader.lexer import spellings

# What PGN's lexer takes for tokens of their own: a move number, glyphs, e.p. and brackets.
_AROUND = re.compile(r"^\s*(?:[1-9][0-9]*)?[\s.…]*|[!?‼⁇⁉⁈()\s]|(?i:e\.\s?p\.?)")
# In PGN a capital may be a piece in another language. Here these are the keyboard's doing.
_CAPITAL_FILE = re.compile(r"^(?:E|[AC-H](?=[1-8]))")
_PAWN_CAPTURE = re.compile(r"bx([ac][1-8])")
_SQUARES = re.compile(r"[NBRQK]?([a-h][1-8])[-x]?([a-h][1-8])=?([pnbrqk]?)")
_DROP = re.compile(r"([pnbrqk]?)@([a-h][1-8])[+#]?")


def _word(text: str) -> str:
    return _CAPITAL_FILE.sub(lambda file: file[0].lower(), _AROUND.sub("", text))


def _refusal(board: Board, text: str, error: ValueError) -> ValueError:
    is_explained = board.uci_variant == "chess"
    return type(error)(explain_move(board, text)) if is_explained else error


def read_uci(board: Board, text: str) -> Move:
    """A legal move in strict UCI, as our own programs send it. Raises ValueError with a reason."""
    if (move := read_coordinates(text)) is None:
        raise InvalidMoveError(f"{text[:40]!r} is not a move in UCI, like g1f3")
    if not board.is_legal(move):
        raise _refusal(board, text, IllegalMoveError(f"{text} is not legal in {board.fen()}"))
    return board.parse_uci(text)


def _is_pawns_capture(board: Board, text: str) -> bool:
    """Even if that pawn is pinned, bxc3 is not the bishop's move."""
    match = _PAWN_CAPTURE.match(text)
    attackers = board.attackers_mask(board.turn, parse_square(match[1])) if match else 0
    return bool(attackers & board.pawns & BB_FILE_B)


def read_typed(board: Board, text: str) -> Move:
    """A legal or null move in SAN or UCI, however untidy. Raises ValueError with a reason."""
    word = _word(text)
    readings = spellings(board, word)[: 1 if _is_pawns_capture(board, word) else 2]
    moves: list[Move] = []
    error: ValueError = InvalidMoveError(f"{text.strip()[:40]!r} {NOT_A_MOVE}")
    for reading in readings:
        try:
            moves.append(board.parse_san(reading))
        except AmbiguousMoveError as ambiguity:
            raise _refusal(board, reading, ambiguity) from None
        except IllegalMoveError as illegality:
            error = _refusal(board, reading, illegality)
        except InvalidMoveError:
            continue
    if len(set(moves)) > 1:
        raise AmbiguousMoveError(f"does {word} mean {' or '.join(map(board.san, moves))}?")
    if not moves:
        raise error
    return moves[0]


def read_claimed(board: Board, text: str) -> Move | None:
    """A move that another generator lists. Two squares or a drop need not be legal, but SAN must,
    as it is written. Castling may be written either way."""
    for reading in spellings(board, _word(text))[:1]:
        if match := _SQUARES.fullmatch(reading):
            move = read_coordinates("".join(match.groups()))
            assert move is not None
            return board.parse_uci(move.uci()) if board.is_legal(move) else move
    if match := _DROP.fullmatch(text.lower()):
        return Move.from_uci(f"{(match[1] or 'p').upper()}@{match[2]}")
    with contextlib.suppress(ValueError):
        return board.parse_san(text) or None
    return None
