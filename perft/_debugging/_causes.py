"""From wrong moves to their cause, in words."""

import collections
from collections.abc import Iterator

from chesscore import (
    BISHOP,
    KNIGHT,
    PAWN,
    PIECE_NAMES,
    QUEEN,
    ROOK,
    Board,
    Move,
    Piece,
    SquareSet,
    square_name,
)
from chesscore._explain.moves import Verdict, explain_move, judge, piece_name, side_name
from chesscore.perft._debugging._divide_text import Divide
from chesscore.perft._debugging._report import WrongMove


def _judge(board: Board, move: Move) -> Verdict:
    """Only the standard rules can be put in words."""
    if type(board) is Board:
        return judge(board, move)
    rule = "drop" if move.drop else "capture" if board.is_capture(move) else "quiet move"
    rule = "castling" if board.is_castling(move) else "promotion" if move.promotion else rule
    return Verdict(
        rule, f"is {'legal' if board.is_legal(move) else 'illegal'} in {board.uci_variant}"
    )


def _explain(board: Board, move: Move) -> str:
    is_standard = type(board) is Board
    return explain_move(board, move) if is_standard else f"{move} {_judge(board, move).clause}"


def wrong_moves(board: Board, listed: Divide) -> list[WrongMove]:
    times = collections.Counter(move for move, _ in listed)
    legal = list(board.legal_moves)
    problems = {
        "extra": [move for move in times if move not in legal],
        "missing": [move for move in legal if move not in times],
        "duplicated": [move for move in legal if times[move] > 1],
    }
    return [
        WrongMove(move.uci(), problem, _judge(board, move).rule, _explain(board, move))
        for problem, moves in problems.items()
        for move in moves
    ]


def generator_cause(wrong: WrongMove) -> str:
    verb = {"extra": "allows", "missing": "leaves out", "duplicated": "repeats"}[wrong.problem]
    return f"it {verb} a move ({wrong.rule}): {wrong.explanation}"


def _with(board: Board, changes: dict[int, Piece | None]) -> Board:
    changed = board.copy(stack=False)
    for square, piece in changes.items():
        changed.set_piece_at(square, piece)
    return changed


def _botched(before: Board, move: Move) -> Iterator[tuple[str, Board]]:
    """The boards that the usual slips would leave, each with a name for the slip."""
    after = before.copy(stack=False)
    after.push(move)
    for rook in SquareSet(before.clean_castling_rights() ^ after.clean_castling_rights()):
        kept = after.copy()
        kept.castling_rights |= 1 << rook
        yield f"keeps the right to castle with {piece_name(before, rook)}", kept
    for rook in SquareSet(after.clean_castling_rights()):
        lost = after.copy()
        lost.castling_rights ^= 1 << rook
        yield f"loses the right to castle with {piece_name(after, rook)}", lost
    if after.ep_square is not None:
        unmarked = after.copy()
        unmarked.ep_square = None
        yield f"does not make {square_name(after.ep_square)} the en passant square", unmarked
    changed = [square for square in range(64) if before.piece_at(square) != after.piece_at(square)]
    if before.is_castling(move):
        rooks = SquareSet(before.rooks ^ after.rooks)
        yield "does not move the rook", _with(after, {s: before.piece_at(s) for s in rooks})
    for square in changed:
        if piece := before.piece_at(square):
            left = _with(after, {square: piece})
            yield f"leaves {piece_name(before, square)} where it stood", left
    for promoted in (QUEEN, PAWN, ROOK, BISHOP, KNIGHT) if move.promotion else []:
        other = _with(after, {move.to_square: Piece(promoted, before.turn)})
        yield f"puts a {PIECE_NAMES[promoted]} on {square_name(move.to_square)}", other


def make_cause(board: Board, listed: Divide) -> str:
    """For a board whose first move is the one that is made wrongly."""
    before, (move, *later) = board.root(), board.move_stack
    made = f"{move}, which {_judge(before, move).clause.partition(';')[0]}"
    for slip, botched in _botched(before, move):
        follows = all(botched.is_legal(reply) and botched.push_uci(reply.uci()) for reply in later)
        if follows and set(botched.legal_moves) == {listed_move for listed_move, _ in listed}:
            return f"it {slip} when it makes {made}"
    wrong = wrong_moves(board, listed)[0]
    if wrong.rule in ("en passant expired", "pawn capture") and wrong.problem == "extra":
        earlier = board.copy()
        while earlier.move_stack:
            last = earlier.pop()
            if earlier.ep_square == Move.from_uci(wrong.move).to_square:
                return f"it keeps the en passant square {wrong.move[2:4]} when it makes {last}"
    if wrong.rule == "castling rights":
        return f"it keeps {side_name(board.turn)}'s right to castle ({wrong.move}) after {made}"
    return f"its board is wrong after {made}; then {generator_cause(wrong)}"


def _is_special(board: Board, move: Move) -> bool:
    rights = board.clean_castling_rights()
    return _judge(board, move).rule != "quiet move" or bool(rights >> move.from_square & 1)


def unmake_cause(board: Board, listed: Divide, first_wrong: int) -> str:
    """The list's order is taken to be the order in which the moves were tried."""
    earlier = [move for move, _ in listed[: first_wrong + 1] if board.is_legal(move)]
    suspects = [move for move in earlier[:-1] if _is_special(board, move)] or earlier[-2:-1]
    if not suspects:
        return "even the first count is wrong, though its position is right when asked alone"
    return (
        f"counts go wrong after it takes back {suspects[-1]}, "
        f"which {_judge(board, suspects[-1]).clause.partition(';')[0]}"
    )
