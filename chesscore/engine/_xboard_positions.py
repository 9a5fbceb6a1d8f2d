"""Telling an XBoard engine a position. Rights that cannot be stated are given or lost by moves."""

from collections.abc import Iterator

from chesscore import BB_CORNERS, BLACK, STARTING_FEN, WHITE, Board, Move, SquareSet, square_name
from chesscore.engine._types import EngineError

_MOST_PLIES_BACK = 6


def _surplus_rights(board: Board) -> int:
    """After ``edit``, a king and a rook at home may castle."""
    assumed = board.copy(stack=False)
    assumed.castling_rights = BB_CORNERS
    return (assumed.clean_castling_rights() & ~board.clean_castling_rights()).bit_count()


def _arrivals(board: Board, moves: list[Move]) -> Iterator[tuple[Board, Move]]:
    """Those of the quiet moves that could have been the last, each with the position before it."""
    for move in moves:
        before = board.copy(stack=False)
        before.set_piece_at(move.from_square, before.remove_piece_at(move.to_square))
        before.turn, before.ep_square = not board.turn, None
        if before.is_valid() and before.is_legal(move):
            yield before, move


def _with_rights_lost(root: Board) -> tuple[Board, list[Move]]:
    board, moves = root.copy(stack=False), list[Move]()
    board.castling_rights = board.clean_castling_rights()
    while _surplus_rights(board):
        pieces = SquareSet(board.occupied_co[not board.turn] & ~board.pawns)
        quiet = [Move(s, piece) for piece in pieces for s in board.attacks(piece) & ~board.occupied]
        found = min(_arrivals(board, quiet), key=lambda one: _surplus_rights(one[0]), default=None)
        if not found or len(moves) == _MOST_PLIES_BACK:
            raise EngineError(
                f"the engine lacks setboard, and cannot be told the castling rights of {root.fen()}"
            )
        board, moves = found[0], [found[1], *moves]
    return board, moves


def position_commands(root: Board, has_setboard: bool, prefix: str) -> list[str]:
    """Sets a position up after ``new`` and ``force``. `prefix` goes before a move."""
    if root.ep_square is not None and root.has_legal_en_passant() and root.is_valid():
        # `edit` cannot give that right, and Phalanx passes over it in a FEN.
        push = Move(root.ep_square + (8 if root.turn else -8), root.ep_square ^ 8)
        for before, _ in _arrivals(root, [push]):
            return [*position_commands(before, has_setboard, prefix), f"{prefix}{push}"]
    fen = root.fen(shredder=root.chess960, en_passant="fen")
    is_standard = root.uci_variant == "chess" and not root.chess960
    if has_setboard:
        return [] if is_standard and fen == STARTING_FEN else [f"setboard {fen}"]
    if fen == root.starting_fen:
        return []
    if not is_standard:
        raise EngineError("the engine lacks setboard, which a variant's position needs")
    board, moves = _with_rights_lost(root)
    sides: dict[bool, list[str]] = {WHITE: [], BLACK: []}
    for square, piece in board.piece_map().items():
        sides[piece.color].append(piece.symbol().upper() + square_name(square))
    turn = [] if board.turn else [f"{prefix}a2a3"]  # editing leaves the turn as it is
    edit = ["edit", "#", *sides[WHITE], "c", *sides[BLACK], "."]
    return [*turn, *edit, *(f"{prefix}{move}" for move in moves)]
