"""Why a move is illegal, or what a legal one does, in chess terms."""

import re
from typing import NamedTuple

from chesscore._board.board import Board
from chesscore._board.intake import snapshot
from chesscore._values.constants import (
    BISHOP,
    COLOR_NAMES,
    KING,
    KNIGHT,
    PAWN,
    PIECE_NAMES,
    QUEEN,
    ROOK,
)
from chesscore._values.constants import PIECE_SYMBOLS as SYMBOLS
from chesscore._values.geometry import between, parse_square, square_name
from chesscore._values.move import Move
from chesscore._values.piece import Piece
from chesscore._values.squareset import SquareSet

NOT_A_MOVE = "is not a move in SAN, like Nf3, or in UCI, like g1f3"

_UCI = re.compile(r"([a-h][1-8])([a-h][1-8])([pnbrqk]?)")
_SAN = re.compile(r"([NBRQK]?)([a-h]?)([1-8]?)[-x]?([a-h][1-8])(?:=?([PNBRQKpnbrqk]))?")
_GAITS = {
    KNIGHT: "a knight moves two squares one way and one the other",
    BISHOP: "a bishop moves only along diagonals",
    ROOK: "a rook moves only along ranks and files",
    QUEEN: "a queen moves only along ranks, files and diagonals",
    KING: "a king moves one square at a time",
    PAWN: "a pawn moves one square forwards, or two at first, and takes diagonally forwards",
}


class Verdict(NamedTuple):
    """The rule that decides a move, and a clause that goes after the move's name."""

    rule: str
    clause: str


def side_name(color: bool) -> str:
    return COLOR_NAMES[color].title()


def piece_name(board: Board, square: int) -> str:
    return f"the {PIECE_NAMES[board.piece_type_at(square) or 0]} on {square_name(square)}"


def piece_names(board: Board, squares: SquareSet) -> str:
    return " and ".join(piece_name(board, square) for square in squares)


def _attack(board: Board, attackers: SquareSet) -> str:
    return f"{piece_names(board, attackers)} {'attack' if len(attackers) > 1 else 'attacks'}"


def _home_rank(color: bool) -> int:
    return 0 if color else 7


def _castling_rook(board: Board, move: Move) -> int | None:
    """The square of the rook that the move would castle with, if it looks like castling."""
    origin, target = move.from_square, move.to_square
    if board.piece_type_at(origin) != KING or origin >> 3 != target >> 3:
        return None
    if origin >> 3 != _home_rank(board.turn):
        return None
    if board.piece_at(target) == Piece(ROOK, board.turn):
        return target if board.chess960 or (origin & 7, target & 7) in ((4, 0), (4, 7)) else None
    if (origin & 7, target & 7) in ((4, 2), (4, 6)) and not board.chess960:
        return origin & 56 | (7 if target > origin else 0)
    return None


def _how_right_was_lost(board: Board, rook: int) -> str:
    earlier = board.copy()
    while earlier.move_stack:
        move = earlier.pop()
        if earlier.clean_castling_rights() >> rook & 1:
            if earlier.turn != board.turn:
                return f"lost that right when {move} took the rook on {square_name(rook)}"
            mover = PIECE_NAMES[earlier.piece_type_at(move.from_square) or 0]
            return f"lost that right when the {mover} moved ({move})"
    return "does not have that right"


def _judge_castling(board: Board, king: int, rook: int) -> Verdict:
    them, castles = not board.turn, f"castles {'kingside' if rook > king else 'queenside'}"
    if not board.clean_castling_rights() >> rook & 1:
        lost = _how_right_was_lost(board, rook)
        return Verdict("castling rights", f"{castles}, but {side_name(board.turn)} {lost}")
    king_to, rook_to = (king & 56 | file for file in ((6, 5) if rook > king else (2, 3)))
    walk = SquareSet(between(king, king_to))
    others = board.occupied & ~(1 << king | 1 << rook)
    for square in (walk | between(rook, rook_to) | 1 << king_to | 1 << rook_to) & others:
        return Verdict(
            "castling blocked", f"{castles}, but {piece_name(board, square)} is in the way"
        )
    if checkers := board.attackers(them, king):
        return Verdict(
            "castling out of check", f"castles out of check from {piece_names(board, checkers)}"
        )
    for square in [*walk, king_to]:
        if attackers := board.attackers(them, square, others):
            where = "into check on" if square == king_to else "through"
            return Verdict(
                "castling into check" if square == king_to else "castling through check",
                f"castles {where} {square_name(square)}, which {_attack(board, attackers)}",
            )
    watched = [s for s in SquareSet(between(king, rook) | 1 << rook) if board.attackers(them, s)]
    note = f", and the attack on {square_name(watched[0])} does not matter" if watched else ""
    return Verdict("castling", f"{castles}; the king's way is clear and safe{note}")


def _judge_en_passant(board: Board, move: Move) -> Verdict | None:
    """For a pawn's diagonal step to an empty square."""
    if board.is_pseudo_legal(move):
        return None
    beside = move.from_square & 56 | move.to_square & 7
    fifth_rank = 4 if board.turn else 3
    if beside >> 3 == fifth_rank and board.piece_at(beside) == Piece(PAWN, not board.turn):
        return Verdict(
            "en passant expired",
            f"takes en passant, but {piece_name(board, beside)} has not just moved two squares",
        )
    target = square_name(move.to_square)
    return Verdict(
        "pawn capture", f"moves a pawn diagonally, but there is nothing to take on {target}"
    )


def _judge_pawn(board: Board, move: Move) -> Verdict | None:
    origin, target = move.from_square, move.to_square
    ahead = ((target >> 3) - (origin >> 3)) * (1 if board.turn else -1)
    across = abs((target & 7) - (origin & 7))
    if (across, ahead) == (1, 1):
        last = target >> 3 == _home_rank(not board.turn)
        plain = Move(origin, target, QUEEN if last else None)
        return None if board.piece_at(target) else _judge_en_passant(board, plain)
    if across or ahead not in (1, 2):
        return _wrong_gait(move, PAWN)
    if ahead == 2 and abs((origin >> 3) - _home_rank(board.turn)) > 1:
        return Verdict("double push", "moves a pawn two squares, but it has left its first square")
    for square in SquareSet(between(origin, target) & board.occupied):
        return Verdict("pawn blocked", f"pushes a pawn through {piece_name(board, square)}")
    if board.piece_at(target):
        blocker = piece_name(board, target)
        return Verdict("pawn blocked", f"pushes a pawn onto {blocker}; pawns take only diagonally")
    return None


def _wrong_gait(move: Move, piece: int) -> Verdict:
    step = abs(move.to_square - move.from_square)
    strides = {KNIGHT: (6, 10, 15, 17), PAWN: (7, 9), KING: (1, 7, 9)}.get(piece)
    slides_round = step < 8 or step % 7 == 0 or step % 9 == 0
    if abs((move.to_square & 7) - (move.from_square & 7)) > 5 and (
        step in strides if strides else slides_round
    ):
        return Verdict("wrap-around", f"wraps a {PIECE_NAMES[piece]} round the edge of the board")
    return Verdict("movement", f"is not a {PIECE_NAMES[piece]}'s move: {_GAITS[piece]}")


def _judge_piece(board: Board, move: Move, piece: int) -> Verdict | None:
    alone = Board(None)
    alone.set_piece_at(move.from_square, Piece(piece, board.turn))
    if move.to_square not in alone.attacks(move.from_square):
        return _wrong_gait(move, piece)
    if blockers := SquareSet(between(move.from_square, move.to_square) & board.occupied):
        jumped = piece_names(board, blockers)
        return Verdict("blocked", f"moves a {PIECE_NAMES[piece]} through {jumped}")
    return None


def _judge_promotion(board: Board, move: Move, piece: int) -> Verdict | None:
    if piece != PAWN or move.to_square >> 3 != _home_rank(not board.turn):
        only = "promotes, but only a pawn that reaches the last rank can"
        return Verdict("promotion", only) if move.promotion else None
    if move.promotion in (KNIGHT, BISHOP, ROOK, QUEEN):
        return None
    choice = "a queen, rook, bishop or knight"
    return Verdict("promotion", f"takes a pawn to the last rank, where it must become {choice}")


def _judge_safety(board: Board, move: Move) -> Verdict:
    """For a move that is wrong only in leaving a king attacked."""
    after, them = board.copy(stack=False), not board.turn
    after.push(move)
    king = next(s for s in after.pieces(KING, board.turn) if after.is_attacked_by(them, s))
    attackers, own_king = after.attackers(them, king), piece_name(after, king)
    if king == move.to_square:
        hidden = not board.is_attacked_by(them, king)
        return Verdict(
            "king into check",
            f"moves the king to {square_name(king)}, which {_attack(after, attackers)}"
            + " through the square that it left" * hidden,
        )
    if checkers := attackers & board.attackers(them, king):
        if len(board.attackers(them, king)) > 1:
            both = piece_names(board, board.attackers(them, king))
            return Verdict("double check", f"cannot answer the double check from {both}")
        return Verdict("check", f"leaves {own_king} in check from {piece_names(board, checkers)}")
    exposed = f"leaves {own_king} open to {piece_names(after, attackers)}"
    if board.is_en_passant(move):
        return Verdict("en passant pin", f"takes en passant, but that {exposed}")
    return Verdict(
        "pin", f"moves {piece_name(board, move.from_square)}, which is pinned: that {exposed}"
    )


def _describe_legal(board: Board, move: Move) -> Verdict:
    origin, target = move.from_square, move.to_square
    if board.is_en_passant(move):
        rule, deed = "en passant", f"takes {piece_name(board, target ^ 8)} en passant"
    elif move.promotion:
        rule = "promotion" if move.promotion == QUEEN else "underpromotion"
        taking = f"takes {piece_name(board, target)} and " if board.is_capture(move) else ""
        deed = f"{taking}promotes to a {PIECE_NAMES[move.promotion]}"
    elif board.is_capture(move):
        rule, deed = (
            "capture",
            f"takes {piece_name(board, target)} with {piece_name(board, origin)}",
        )
    elif board.piece_type_at(origin) == PAWN and abs(target - origin) == 16:
        rule, deed = "double push", f"pushes {piece_name(board, origin)} two squares"
    else:
        rule, deed = "quiet move", f"moves {piece_name(board, origin)} to {square_name(target)}"
    if board.is_check():
        return Verdict(
            rule, f"{deed}, answering the check from {piece_names(board, board.checkers())}"
        )
    if board.is_pinned(board.turn, origin):
        return Verdict("move along a pin", f"{deed}, and stays on the line of its pin")
    return Verdict(rule, deed)


def judge(board: Board, move: Move) -> Verdict:
    origin, target = move.from_square, move.to_square
    if origin == target or move.drop:
        return Verdict("movement", "does not take a piece from one square to another")
    if not (piece := board.piece_type_at(origin)):
        return Verdict("empty square", f"starts from {square_name(origin)}, which is empty")
    if board.color_at(origin) != board.turn:
        owner, mover = side_name(not board.turn), side_name(board.turn)
        return Verdict("turn", f"moves {owner}'s {PIECE_NAMES[piece]}, but it is {mover}'s turn")
    if (rook := _castling_rook(board, move)) is not None:
        return _judge_promotion(board, move, piece) or _judge_castling(board, origin, rook)
    if board.is_legal(move):
        return _describe_legal(board, move)
    fault = _judge_pawn(board, move) if piece == PAWN else _judge_piece(board, move, piece)
    if not fault and board.color_at(target) == board.turn:
        own = piece_name(board, target)
        fault = Verdict("own piece", f"lands on {own}, which is {side_name(board.turn)}'s own")
    return fault or _judge_promotion(board, move, piece) or _judge_safety(board, move)


def read_coordinates(text: str) -> Move | None:
    """A move in UCI's form, even one that could never be legal."""
    if not (match := _UCI.fullmatch(text)):
        return None
    promotion = SYMBOLS.index(match[3]) if match[3] else None
    return Move(parse_square(match[1]), parse_square(match[2]), promotion)


def _meant_by(board: Board, text: str) -> list[Move] | str:
    """The moves that some SAN could mean, or why it can mean none."""
    side, text = side_name(board.turn), text.rstrip("+#!?")
    if text.upper().replace("0", "O") in ("O-O", "O-O-O"):
        king, home, kingside = board.king(board.turn), 8 * _home_rank(board.turn), len(text) == 3
        rooks = SquareSet(board.clean_castling_rights() & board.occupied_co[board.turn])
        if king is not None and (found := [rook for rook in rooks if (rook > king) == kingside]):
            return [Move(king, found[0])]
        if king == home + 4 and not board.chess960:
            return [Move(king, king + (2 if kingside else -2))]
        return f"castles, but {side} does not have that right"
    if not (match := _SAN.fullmatch(text)):
        return NOT_A_MOVE
    letter, file, rank, target, promotion = match.groups("")
    promoted = SYMBOLS.index(promotion.lower()) if promotion else None
    if file and rank and not letter:
        return [Move(parse_square(file + rank), parse_square(target), promoted)]
    piece = SYMBOLS.index(letter.lower() or "p")
    if piece == KING and board.piece_at(parse_square(target)) == Piece(ROOK, board.turn):
        return f"lands on {side}'s own rook; castling is written O-O or O-O-O"
    file = file or (target[0] if piece == PAWN else "")
    origins = [
        square
        for square in board.pieces(piece, board.turn)
        if file in square_name(square) and rank in square_name(square)
    ]
    place = f" on the {file}-file" if file else f" on rank {rank}" if rank else ""
    place = f" on {file}{rank}" if file and rank else place
    moves = [Move(origin, parse_square(target), promoted) for origin in origins]
    return moves or f"needs a {PIECE_NAMES[piece]}{place}, and {side} has none"


def _explain(board: Board, move: Move, name: str) -> str:
    return f"{name} {'is legal: it ' * board.is_legal(move)}{judge(board, move).clause}"


def explain_move(board: Board, move: Move | str) -> str:
    """One sentence on why a move is illegal, or on what a legal one does.

    Text may be UCI or SAN. The board is not changed; its history, if any, tells how a castling
    right was lost. A legal move's sentence has ``is legal`` after the move's name.
    """
    board = snapshot(board)
    if not isinstance(move, str):
        return _explain(board, move, board.uci(move) if board.is_legal(move) else move.uci())
    text = move.strip()
    coordinates = read_coordinates(text)
    meant = [coordinates] if coordinates is not None else _meant_by(board, text)
    if isinstance(meant, str):
        return f"{text or repr(text)} {meant}"
    if len(legal := [one for one in meant if board.is_legal(one)]) > 1:
        return f"{text} is ambiguous: it could be {' or '.join(map(board.san, legal))}"
    reaching = [one for one in meant if judge(board, one).rule not in ("movement", "wrap-around")]
    if len(meant) > 1 and not reaching:
        piece = PIECE_NAMES[board.piece_type_at(meant[0].from_square) or 0]
        return f"{text} needs a {piece} that can reach {square_name(meant[0].to_square)}"
    return _explain(board, (legal or reaching or meant)[0], text)
