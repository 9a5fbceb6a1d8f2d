"""Making perft suites of positions where the awkward rules are in play."""

import itertools
import random
from collections.abc import Iterator

from chesscore import BB_BACKRANKS, KING, PAWN, ROOK, Board, Move, Piece, SquareSet
from chesscore._explain.moves import judge
from chesscore._machine.ranges import check_range
from chesscore.perft._count import check_depth, count
from chesscore.perft._suite import Case

MAX_POSITIONS = 1_000_000

# Each case turns on one of these rules, taken in turn.
THEMES = [
    "en passant pin",
    "castling through check",
    "underpromotion",
    "double check",
    "en passant",
    "castling out of check",
    "pin",
    "castling",
    "move along a pin",
    "castling into check",
    "king into check",
    "castling rights",
]


def _scatter(rng: random.Random, chess960: bool) -> Board:
    """Random pieces, with kings and rooks often at home and pawns often about to meet."""
    board = Board(None, chess960=chess960)
    for color, home in ((True, 0), (False, 56)):
        left, king, right = sorted(rng.sample(range(8), 3)) if chess960 else (0, 4, 7)
        if rng.random() < 0.5:
            board.set_piece_at(home + left, Piece(ROOK, color))
            board.set_piece_at(home + right, Piece(ROOK, color))
            board.set_piece_at(home + king, Piece(KING, color))
        else:
            board.set_piece_at(rng.randrange(8, 56), Piece(KING, color))
    rooks_at_home = board.rooks
    for square in rng.sample(list(~SquareSet(board.occupied)), rng.randint(4, 20)):
        piece = Piece.from_symbol(rng.choice("PPPPPNBRQpppppnbrq"))
        if piece.piece_type != PAWN or not BB_BACKRANKS >> square & 1:
            board.set_piece_at(square, piece)
    board.castling_rights = sum(
        1 << rook for rook in SquareSet(rooks_at_home) if rng.random() < 0.8
    )
    board.turn = rng.random() < 0.5
    return board


def _rules_in_play(board: Board) -> set[str]:
    moves = list(board.pseudo_legal_moves)
    if (king := board.king(board.turn)) is not None:
        rooks = board.pieces(ROOK, board.turn) & BB_BACKRANKS
        moves += [Move(king, rook) for rook in rooks]
    return {judge(board, move).rule for move in moves}


def _candidates(rng: random.Random, theme: str, chess960: bool) -> Iterator[Board]:
    """Positions after a legal move, so that checks and en passant squares are ones that arise."""
    while True:
        board = _scatter(rng, chess960)
        for move in board.legal_moves if board.is_valid() else []:
            board.push(move)
            if _may_show(board, theme) and theme in _rules_in_play(board):
                yield board.copy(stack=False)
                break
            board.pop()


def _may_show(board: Board, theme: str) -> bool:
    """A quick test that spares most positions the full one."""
    if theme.startswith("en passant"):
        return board.has_pseudo_legal_en_passant()
    if theme in ("double check", "castling out of check"):
        return len(board.checkers()) > (theme == "double check")
    return not theme.startswith("castling") or board.has_castling_rights(board.turn)


def tricky_cases(
    positions: int = 120, *, depth: int = 4, seed: int = 0, chess960: bool = False
) -> Iterator[Case]:
    """Seeded random positions, each named for the rule that it tests, counted to `depth`.

    ``str(case)`` is a line for a perft EPD file.
    """
    check_range("positions", positions, 1, MAX_POSITIONS)
    depths, rng = range(1, check_depth(depth, least=1) + 1), random.Random(seed)

    def case(line: int, theme: str) -> Case:
        board = next(found for found in _candidates(rng, theme, chess960) if found.legal_moves)
        fen = board.fen(shredder=chess960, en_passant="fen")
        counts = {ply: count(board, ply) for ply in depths}
        return Case(line, theme, fen, board.has_chess960_castling_rights(), counts)

    return map(case, range(1, positions + 1), itertools.cycle(THEMES))
