"""The position in the page's editor."""

from chesscore import (
    BB_RANKS,
    COLOR_NAMES,
    ROOK,
    Board,
    Piece,
    SquareSet,
    parse_square,
    square_name,
)
from chesscore._explain.positions import impossibilities
from chesscore.cli._site._fields import Json, field

_CORNERS = {"K": "h1", "Q": "a1", "k": "h8", "q": "a8"}


def _castling_rook(board: Board, right: str, known: list[int]) -> int:
    """In Chess960, the rook that had the right before the edit, or else the outermost."""
    color, corner = right.isupper(), parse_square(_CORNERS[right])
    if not board.chess960 or (king := board.king(color)) is None:
        return corner
    rooks = board.pieces(ROOK, color) & BB_RANKS[corner >> 3]
    beside = [rook for rook in rooks if (rook > king) == (right in "Kk")]
    return min(beside, key=lambda rook: (rook not in known, abs(rook - corner)), default=corner)


def _passable_squares(board: Board) -> list[str]:
    """Where a pawn that has just gone two squares could be taken."""
    trial, found = board.copy(), []
    for trial.ep_square in SquareSet(BB_RANKS[5 if board.turn else 2]):
        if trial.has_legal_en_passant() and not trial.status() & ~board.status():
            found.append(square_name(trial.ep_square or 0))
    return found


def setup_of(board: Board) -> Json:
    """The editor's fields for a position."""
    has_right = {"K": board.has_kingside_castling_rights, "Q": board.has_queenside_castling_rights}
    return {
        "pieces": {square_name(s): piece.symbol() for s, piece in board.piece_map().items()},
        "turn": COLOR_NAMES[board.turn],
        "castling": "".join(one for one in _CORNERS if has_right[one.upper()](one.isupper())),
        "castlingRooks": list(map(square_name, SquareSet(board.clean_castling_rights()))),
        "enPassant": "" if board.ep_square is None else square_name(board.ep_square),
        "chess960": board.chess960,
        "halfmoves": board.halfmove_clock,
        "moveNumber": board.fullmove_number,
    }


def setup_view(body: Json) -> Json:
    board = Board(None, chess960=field(body, "chess960", bool, False))
    for square, symbol in field(body, "pieces", dict, {}).items():
        board.set_piece_at(parse_square(square), Piece.from_symbol(str(symbol)))
    board.turn = body.get("turn") != "black"
    board.halfmove_clock = field(body, "halfmoves", int, 0)
    board.fullmove_number = field(body, "moveNumber", int, 1)
    known = [parse_square(str(name)) for name in field(body, "castlingRooks", list, [])]
    rights = _CORNERS.keys() & set(field(body, "castling", str, ""))
    board.castling_rights = int(SquareSet(_castling_rook(board, right, known) for right in rights))
    passable = _passable_squares(board)
    if (passed := field(body, "enPassant", str, "")) in passable:
        board.ep_square = parse_square(passed)
    return {"fen": board.fen(), "problems": impossibilities(board), "passable": passable}
