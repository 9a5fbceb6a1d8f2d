"""Board's derived methods, stated over its public ones, for a class that overrides a rule.

Each function stands in for the method of its name. What no hook affects is asked of a twin board.
"""

from collections.abc import Iterator
from itertools import chain

from chesscore._board.board import Board, standard_twin
from chesscore._values.constants import BB_ALL, BB_SQUARES, KING, PAWN
from chesscore._values.errors import AmbiguousMoveError, IllegalMoveError
from chesscore._values.geometry import square_name
from chesscore._values.move import Move
from chesscore._values.outcome import Outcome, Termination


def generate_castling_moves(board: Board, origins: int, targets: int) -> Iterator[Move]:
    if not board.is_variant_end():
        yield from standard_twin(board).generate_castling_moves(origins, targets)


def generate_pseudo_legal_moves(board: Board, origins: int, targets: int) -> Iterator[Move]:
    twin = standard_twin(board)
    pieces = twin.generate_pseudo_legal_moves(origins & ~twin.pawns, targets)
    pawns = twin.generate_pseudo_legal_moves(origins & twin.pawns, targets)
    yield from (move for move in pieces if not twin.is_castling(move))
    if origins & twin.kings:
        yield from board.generate_castling_moves(origins, targets)
    yield from (move for move in pawns if not twin.is_en_passant(move))
    if twin.ep_square and origins & twin.pawns:
        yield from board.generate_pseudo_legal_ep(origins, targets)


def generate_legal_moves(board: Board, origins: int, targets: int) -> Iterator[Move]:
    if board.is_variant_end():
        return
    twin = standard_twin(board)
    if twin.is_check():  # the king's own escapes come first
        yield from twin.generate_legal_moves(origins & twin.kings, targets)
        origins &= ~twin.kings
    for move in board.generate_pseudo_legal_moves(origins, targets):
        if not twin.is_into_check(move):
            yield move


def generate_legal_ep(board: Board, origins: int, targets: int) -> Iterator[Move]:
    moves = [] if board.is_variant_end() else board.generate_pseudo_legal_ep(origins, targets)
    return (move for move in moves if not board.is_into_check(move))


def generate_legal_captures(board: Board, origins: int, targets: int) -> Iterator[Move]:
    direct = board.generate_legal_moves(origins, targets & board.occupied_co[not board.turn])
    return chain(direct, board.generate_legal_ep(origins, targets))


def generate_pseudo_legal_captures(board: Board, origins: int, targets: int) -> Iterator[Move]:
    direct = board.generate_pseudo_legal_moves(origins, targets & board.occupied_co[not board.turn])
    return chain(direct, board.generate_pseudo_legal_ep(origins, targets))


def is_pseudo_legal(board: Board, move: Move) -> bool:
    twin = standard_twin(board)
    if not twin.is_pseudo_legal(move):
        return False
    if twin.is_castling(move):
        return twin.parse_uci(move.uci()) in board.generate_castling_moves()
    if twin.piece_type_at(move.from_square) == PAWN:
        masks = BB_SQUARES[move.from_square], BB_SQUARES[move.to_square]
        return move in board.generate_pseudo_legal_moves(*masks)
    return True


def is_legal(board: Board, move: Move) -> bool:
    return (
        not board.is_variant_end() and board.is_pseudo_legal(move) and not board.is_into_check(move)
    )


def has_moves(board: Board) -> bool:
    return any(board.generate_legal_moves())


def is_checkmate(board: Board) -> bool:
    return board.is_check() and not has_moves(board)


def is_stalemate(board: Board) -> bool:
    return not (board.is_check() or board.is_variant_end() or has_moves(board))


def is_insufficient_material(board: Board) -> bool:
    return board.has_insufficient_material(True) and board.has_insufficient_material(False)


def can_claim_fifty_moves(board: Board) -> bool:
    if board.is_fifty_moves():
        return True
    moves = board.generate_legal_moves() if board.halfmove_clock >= 99 else []
    return not all(map(board.is_zeroing, moves))


def can_claim_threefold_repetition(board: Board) -> bool:
    twin = standard_twin(board, with_stack=True)
    if twin.is_repetition():
        return True
    for move in board.generate_legal_moves():
        twin.push(move)
        if twin.is_repetition():
            return True
        twin.pop()
    return False


def can_claim_draw(board: Board) -> bool:
    return board.can_claim_fifty_moves() or board.can_claim_threefold_repetition()


def outcome(board: Board, claim_draw: bool) -> Outcome | None:
    endings = [
        (board.is_variant_loss, Termination.VARIANT_LOSS, not board.turn),
        (board.is_variant_win, Termination.VARIANT_WIN, board.turn),
        (board.is_variant_draw, Termination.VARIANT_DRAW, None),
        (board.is_checkmate, Termination.CHECKMATE, not board.turn),
        (board.is_insufficient_material, Termination.INSUFFICIENT_MATERIAL, None),
        (lambda: not has_moves(board), Termination.STALEMATE, None),
        (board.is_seventyfive_moves, Termination.SEVENTYFIVE_MOVES, None),
        (board.is_fivefold_repetition, Termination.FIVEFOLD_REPETITION, None),
    ]
    if claim_draw:
        endings += [
            (board.can_claim_fifty_moves, Termination.FIFTY_MOVES, None),
            (board.can_claim_threefold_repetition, Termination.THREEFOLD_REPETITION, None),
        ]
    return next((Outcome(how, winner) for holds, how, winner in endings if holds()), None)


def gives_checkmate(board: Board, move: Move) -> bool:
    board.push(move)
    try:
        return board.is_checkmate()
    finally:
        board.pop()


def _rivals(board: Board, move: Move) -> list[Move]:
    """The legal moves of the same kind of piece to the same square."""
    pieces = board.pieces_mask(board.piece_type_at(move.from_square) or KING, board.turn)
    return list(board.generate_legal_moves(pieces, BB_SQUARES[move.to_square]))


def _without_other_origins(board: Board, move: Move, origins: int) -> Board:
    """A twin on which only the pieces on `origins` are of the mover's kind."""
    twin = standard_twin(board)
    kind = twin.piece_type_at(move.from_square)
    if kind and kind not in (PAWN, KING):
        others = twin.pieces_mask(kind, twin.turn) & ~origins & ~BB_SQUARES[move.from_square]
        name = ["knights", "bishops", "rooks", "queens"][kind - 2]
        setattr(twin, name, getattr(twin, name) ^ others)
        twin.pawns |= others  # they still block the same lines
    return twin


def algebraic(board: Board, move: Move, is_long: bool) -> str:
    if not move:
        return "--"
    origins = sum({BB_SQUARES[rival.from_square] for rival in _rivals(board, move)})
    twin = _without_other_origins(board, move, origins)
    text = (twin.lan(move) if is_long else twin.san(move)).rstrip("+#")
    board.push(move)
    try:
        is_check = board.is_check()
        is_over = board.is_variant_loss() or board.is_variant_win()
        return text + ("#" if is_over or (is_check and board.is_checkmate()) else "+" * is_check)
    finally:
        board.pop()


def parse_san(board: Board, san: str) -> Move:
    twin = standard_twin(board)
    try:
        move = twin.parse_san(san)
    except AmbiguousMoveError:
        moves = [move for move in board.generate_legal_moves() if _could_mean(twin, san, move)]
        if len(moves) > 1:
            raise
    else:
        if not move:
            return move
        if twin.is_castling(move):
            allowed = board.generate_castling_moves()
        else:
            allowed = board.generate_legal_moves(BB_SQUARES[move.from_square], BB_ALL)
        moves = [move] if move in allowed else []
    if not moves:
        raise IllegalMoveError(f"illegal san: {san!r} is not a legal move in {board.fen()}")
    return moves[0]


def _could_mean(twin: Board, san: str, move: Move) -> bool:
    try:
        alone = _without_other_origins(twin, move, 0)
        return square_name(move.to_square) in san and alone.parse_san(san) == move
    except ValueError:
        return False
