"""The attack tables as Python lists and dicts, and the patterns of SAN and FEN castling."""

import re as _re

from chesscore._values.constants import (
    BB_ALL,
    BB_BACKRANKS,
    BB_FILE_A,
    BB_FILE_H,
    BB_FILES,
    BB_RANKS,
    BISHOP,
    BLACK,
    KING,
    KNIGHT,
    PAWN,
    ROOK,
    SQUARES,
    WHITE,
    Bitboard,
    Color,
    PieceType,
)
from chesscore._values.geometry import _attacks_from, ray
from chesscore._values.squareset import SquareSet

_SIDE_FILES = BB_FILE_A | BB_FILE_H


def _steps(piece_type: PieceType, color: Color = WHITE) -> list[Bitboard]:
    return [_attacks_from(piece_type, color, square, 0) for square in SQUARES]


def _slides(
    piece_type: PieceType, lines: list[Bitboard], edges: Bitboard
) -> tuple[list[Bitboard], list[dict[Bitboard, Bitboard]]]:
    """For each square: the squares that can block, and the attacks for each subset of those."""
    masks = [reach & line & ~edges for reach, line in zip(_steps(piece_type), lines, strict=True)]
    attacks = [
        {
            blockers: _attacks_from(piece_type, WHITE, square, blockers) & lines[square]
            for blockers in SquareSet(masks[square]).carry_rippler()
        }
        for square in SQUARES
    ]
    return masks, attacks


BB_KNIGHT_ATTACKS = _steps(KNIGHT)
BB_KING_ATTACKS = _steps(KING)
BB_PAWN_ATTACKS = [_steps(PAWN, BLACK), _steps(PAWN, WHITE)]
BB_DIAG_MASKS, BB_DIAG_ATTACKS = _slides(BISHOP, [BB_ALL] * 64, BB_BACKRANKS | _SIDE_FILES)
BB_FILE_MASKS, BB_FILE_ATTACKS = _slides(ROOK, BB_FILES * 8, BB_BACKRANKS)
BB_RANK_MASKS, BB_RANK_ATTACKS = _slides(ROOK, sorted(BB_RANKS * 8), _SIDE_FILES)
BB_RAYS = [[ray(a, b) for b in SQUARES] for a in SQUARES]

# Groups: piece, origin file, origin rank, target, promotion.
SAN_REGEX = _re.compile(r"\A([KQRBN])?([a-h])?([1-8])?[x-]?([a-h][1-8])(=?[KQRBNkqrbn])?[+#]?\Z")
FEN_CASTLING_REGEX = _re.compile(r"\A(?:-|[KQA-H]{0,2}[kqa-h]{0,2})\Z")
