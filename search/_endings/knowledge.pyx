"""Drawn material, fortresses and simple wins. Tests hold each rule to the tablebases."""

from chesscore._bitboard cimport Position, occupancy, pieces_of
from chesscore._bits cimport (
    BISHOP,
    DARK_SQUARES,
    FILE_A,
    FILE_H,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    Bitboard,
    bit,
    flip_ranks,
    lowest,
    popcount,
    several,
)
from chesscore._board.baseboard cimport position_copy
from chesscore._board.board cimport Board
from chesscore._status cimport TOO_MUCH_MATERIAL, status_of
from chesscore.search._classical.evaluator cimport chase, distance, king_of, material_points

include "bitbase.pxi"

cdef enum:
    SURE_WIN = 2000
    WON_PAWN_ENDING = 900
    DRAWISH = 16  # divides a lead that is seldom enough

# An ending as the side that is ahead sees it, playing up the board.
cdef struct Endgame:
    int king
    int defender
    bint has_the_move
    Bitboard pawns
    Bitboard their_pawns
    int points  # for pieces, as `material_points` counts them
    int their_points


cdef inline Bitboard facing(Bitboard squares, int leader) noexcept nogil:
    return squares if leader else flip_ranks(squares)


cdef inline Endgame ending_for(const Position* position, int leader) noexcept nogil:
    return Endgame(
        lowest(facing(pieces_of(position, KING, leader), leader)),
        lowest(facing(pieces_of(position, KING, leader ^ 1), leader)),
        position.turn == leader,
        facing(pieces_of(position, PAWN, leader), leader),
        facing(pieces_of(position, PAWN, leader ^ 1), leader),
        material_points(position, position.colors[leader]),
        material_points(position, position.colors[leader ^ 1]),
    )


cdef inline bint holds_the_corner(
    const Position* position, const Endgame* ending, int leader
) noexcept nogil:
    """Whether a bare king cannot be driven from in front of pawns on a rook's file."""
    if not ending.pawns or ending.pawns & ~FILE_A and ending.pawns & ~FILE_H:
        return False
    cdef int corner = 56 if ending.pawns & FILE_A else 63
    cdef Bitboard pieces = position.colors[leader] & ~(
        position.pieces[<int>PAWN] | position.pieces[<int>KING]
    )
    cdef Bitboard other_colour = ~DARK_SQUARES if corner == 63 else DARK_SQUARES
    if distance(ending.defender, corner) > 1:
        return False
    if not facing(pieces, leader) & ~(facing(position.pieces[<int>BISHOP], leader) & other_colour):
        return True
    # A knight that must guard a pawn on the seventh rank cannot also give mate.
    return ending.points == 3 and pieces & position.pieces[<int>KNIGHT] and (
        ending.pawns == bit(corner - 8) and distance(ending.king, corner) > 3
    )


cdef inline int against_bare_king(const Position* position, int leader, int score) noexcept nogil:
    """A network scores all won endings alike, so this shows it the way to the mate."""
    cdef Endgame ending = ending_for(position, leader)
    if not ending.points and popcount(ending.pawns) == 1:
        if pawn_wins(lowest(ending.pawns), ending.king, ending.defender, ending.has_the_move):
            return WON_PAWN_ENDING + 40 * (lowest(ending.pawns) >> 3)
        return 0
    if holds_the_corner(position, &ending, leader):
        return 0
    if ending.points < 5:
        return score if ending.pawns else 0
    if ending.points == 6 and popcount(position.pieces[<int>KNIGHT]) == 2:
        return score if ending.pawns else 0
    cdef int hunter = king_of(position, leader), prey = king_of(position, leader ^ 1)
    cdef int off_centre = abs(2 * (prey & 7) - 7) + abs(2 * (prey >> 3) - 7)
    return (
        SURE_WIN + 100 * (ending.points + popcount(ending.pawns))
        + 6 * off_centre + 14 * chase(position, hunter, prey)
    )


cdef inline bint pawn_holds_off_queen(const Endgame* ending) noexcept nogil:
    """A rook's or bishop's pawn about to promote draws by stalemate, if the king is far away."""
    cdef int pawn = lowest(ending.their_pawns)
    return (
        pawn in (8, 10, 13, 15)
        and distance(ending.defender, pawn - 8) <= 1
        and distance(ending.king, pawn) > 4
    )


cdef inline bint pawn_holds_off_rook(const Endgame* ending) noexcept nogil:
    """The rook must give itself up for an escorted pawn, if its king comes too late."""
    cdef int pawn = lowest(ending.their_pawns)
    return (
        distance(ending.defender, pawn) == 1
        and ending.defender >> 3 <= 3
        and distance(ending.king, pawn & 7) - ending.has_the_move > (pawn >> 3) + 1
    )


cdef inline bint is_drawish(const Position* position, int leader) noexcept nogil:
    cdef Endgame ending = ending_for(position, leader)
    if ending.pawns:
        return False
    if ending.points <= 3:
        return True
    if ending.points == 6 and popcount(pieces_of(position, KNIGHT, leader)) == 2:
        return not ending.their_pawns  # a pawn's moves can take away the stalemate
    if popcount(occupancy(position)) > 4:
        return False
    if ending.their_points == 3 and position.pieces[<int>KNIGHT]:  # it must stay by its king
        return ending.points == 5 and distance(
            king_of(position, leader ^ 1), lowest(position.pieces[<int>KNIGHT])
        ) <= 2
    if not ending.their_pawns:
        return ending.points - ending.their_points < 3
    if position.pieces[<int>QUEEN]:
        return pawn_holds_off_queen(&ending)
    return pawn_holds_off_rook(&ending)


cdef int ending_score(const Position* position, int score) noexcept nogil:
    cdef int us = position.turn
    if not several(position.colors[us ^ 1]):
        return against_bare_king(position, us, score)
    if not several(position.colors[us]):
        return -against_bare_king(position, us ^ 1, -score)
    return score // DRAWISH if is_drawish(position, us ^ (score < 0)) else score


def score_ending(Board board not None, int score):
    """What the rules make of a score for the side to move."""
    cdef Position position = position_copy(board)
    if status_of(&position, position.castling) & ~TOO_MUCH_MATERIAL:
        raise ValueError("the position is impossible")
    return with_endgame_knowledge(&position, score)
