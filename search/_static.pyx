"""The static value of one position, cheap enough for a search in Python to ask at every node."""

from chesscore._bitboard cimport Position, attackers_of, occupancy, pieces_of
from chesscore._bits cimport BACK_RANKS, KING, NO_SQUARE, PAWN, Bitboard, lowest, popcount, several
from chesscore._board.baseboard cimport position_copy
from chesscore._board.intake cimport standard_board
from chesscore._status cimport (
    INVALID_CASTLING_RIGHTS,
    INVALID_EP_SQUARE,
    TOO_MUCH_MATERIAL,
    status_of,
)
from chesscore.search._classical.evaluator cimport Evaluator, evaluate_afresh

from chesscore._explain.positions import playable_copy
from chesscore.search._classical.weights import Weights
from chesscore.search._evaluate import native_form, resolve

cdef enum:
    HARMLESS = INVALID_CASTLING_RIGHTS | INVALID_EP_SQUARE | TOO_MUCH_MATERIAL

cdef dict BUILT_IN = {}


cdef native_form_of(weights):
    if type(weights) is Weights:
        return weights._evaluator
    if weights is None or type(weights) is str and weights in ("network", "classical"):
        if weights not in BUILT_IN:
            BUILT_IN[weights] = native_form(weights)
        return BUILT_IN[weights]
    return native_form(resolve(weights))


cdef inline bint is_plainly_playable(const Position* position) noexcept:
    """A quick test that nearly every position of a search passes. `status_of` judges the rest."""
    cdef int us = position.turn
    cdef Bitboard ours = pieces_of(position, KING, us), theirs = pieces_of(position, KING, us ^ 1)
    if popcount(ours) * popcount(theirs) != 1 or position.pieces[<int>PAWN] & BACK_RANKS:
        return False
    if attackers_of(position, us, lowest(theirs), occupancy(position)):
        return False
    cdef Bitboard checkers = attackers_of(position, us ^ 1, lowest(ours), occupancy(position))
    return not checkers or not several(checkers) and position.ep_square == NO_SQUARE


def evaluate(board, weights=None):
    """The position's static value in centipawns for the side to move. Nothing is searched.

    `weights` is anything that a Searcher's `evaluate` takes, except a function. A path is read
    anew on each call, so load a file first if you call this often. Raises ValueError for an
    impossible position, or a board with other rules.
    """
    evaluator = native_form_of(weights)
    cdef Position position = position_copy(standard_board(board))
    if not is_plainly_playable(&position) and status_of(&position, position.castling) & ~HARMLESS:
        position = position_copy(playable_copy(board))  # which says what is wrong
    if isinstance(evaluator, Evaluator):
        return evaluate_afresh(&(<Evaluator>evaluator).model, &position)
    return evaluator.evaluate(board)
