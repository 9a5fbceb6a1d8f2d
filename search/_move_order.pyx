"""Move ordering for searches that are written in Python."""

cimport cython
from cpython.list cimport PyList_New, PyList_SET_ITEM
from cpython.ref cimport Py_INCREF
from libc.stdint cimport int16_t
from libc.string cimport memset

from chesscore._bitboard cimport MAX_MOVES, Position, list_in_order, piece_on, pieces_of
from chesscore._bits cimport (
    ALL_SQUARES,
    BACK_RANKS,
    NO_MOVE,
    NULL_MOVE,
    PAWN,
    Bitboard,
    MoveCode,
    bit,
    origin_of,
    rarely,
    relative_rank,
)
from chesscore._board.baseboard cimport position_copy
from chesscore._board.board cimport Board, playable
from chesscore._board.intake cimport standard_board
from chesscore._exchange cimport exchange_reaches
from chesscore._machine.cpython cimport publish_as
from chesscore._ordering cimport HISTORY_LIMIT, add_bonus, capture_appeal, is_noisy, note_killer
from chesscore._position cimport victim_square
from chesscore._values.move cimport fields_of, shared_move

from chesscore._values import pickling
from chesscore._values.errors import IllegalMoveError

cdef enum:
    PICKLE_VERSION = 1
    PLIES = 256  # a killer's slot is shared by plies this far apart
    SQUARE_PAIRS = 64 * 64
    BONUS = 150  # for each ply of depth
    DEEPEST_BONUS = 10

    # Scores. Quiet moves lie within the history's limit, and captures add their appeal.
    TABLE_MOVE = 1 << 19
    GOOD_CAPTURE = 1 << 17
    KILLER = 1 << 16
    LOSING_CAPTURE = -(1 << 17)

cdef struct Ranking:
    int count
    MoveCode moves[MAX_MOVES]
    int keys[MAX_MOVES]  # all different: a score, and then the move's place in `legal_moves`


cdef inline void enter(Ranking* ranking, MoveCode move, int score) noexcept:
    ranking.moves[ranking.count] = move
    ranking.keys[ranking.count] = score * <int>MAX_MOVES - ranking.count
    ranking.count += 1


cdef list best_first(const Ranking* ranking, bint chess960):
    """Counting the better moves needs no branch, and so beats sorting at these lengths."""
    cdef list ordered = PyList_New(ranking.count)
    cdef int index, other, better
    for index in range(ranking.count):
        better = 0
        for other in range(ranking.count):
            better += ranking.keys[other] > ranking.keys[index]
        move = shared_move(ranking.moves[index], chess960)
        Py_INCREF(move)
        PyList_SET_ITEM(ordered, better, move)
    return ordered


cdef inline int capture_score(const Position* position, MoveCode move) noexcept:
    cdef int mover = piece_on(position, origin_of(move))
    cdef int captured = piece_on(position, victim_square(move))
    cdef bint is_good = exchange_reaches(position, move, mover, captured, 0)
    return capture_appeal(move, mover, captured) + (GOOD_CAPTURE if is_good else LOSING_CAPTURE)


cdef inline Bitboard noisy_targets(const Position* position) noexcept:
    cdef Bitboard targets = position.colors[position.turn ^ 1]
    if rarely(position.ep_legal):
        targets |= bit(position.ep_square)
    if pieces_of(position, PAWN, position.turn) & relative_rank(position.turn, 6):
        targets |= BACK_RANKS
    return targets


cdef inline MoveCode remembered(const Position* position, move) except? NO_MOVE:
    """A table may hold another position's move. That is no error, and matches no legal move."""
    return NO_MOVE if move is None else playable(position, fields_of(move))


cdef inline MoveCode checked(Board board, const Position* position, move) except NO_MOVE:
    cdef MoveCode code = playable(position, fields_of(move))
    if rarely(code == NO_MOVE):
        raise IllegalMoveError(f"illegal move: {move!r} cannot be played in {board.fen()}")
    return code


cdef inline bint is_quiet(const Position* position, MoveCode move) noexcept:
    return move != NULL_MOVE and not is_noisy(position, move)


cdef class MoveOrder:
    """Puts moves in the order in which an alpha-beta search should try them.

    It learns from the cut-offs that it is told of: two killer moves for each ply of the game, and
    a history for each side's quiet moves. A promotion to a queen counts as a capture. Every method
    raises ValueError for a board with other rules than those of standard chess or Chess960.
    """

    cdef MoveCode killers[PLIES][2]
    cdef int16_t histories[2][SQUARE_PAIRS]

    def __init__(self):
        MoveOrder.clear(self)

    @cython.final
    cdef inline MoveCode* killers_at(self, const Position* position) noexcept:
        return self.killers[2 * position.fullmove_number - position.turn & PLIES - 1]

    @cython.final
    cdef inline int16_t* history_of(self, const Position* position, MoveCode move) noexcept:
        return &self.histories[position.turn][move & SQUARE_PAIRS - 1]

    def moves(self, board, table_move=None):
        """A list of all the legal moves.

        First comes `table_move`, if it is legal here. Then come the good `captures`, the killers,
        the other quiet moves by their `history`, and the captures that lose material. Moves that
        tie keep the order of ``board.legal_moves``.
        """
        cdef Position position = position_copy(standard_board(board))
        cdef MoveCode first = remembered(&position, table_move), move
        cdef const MoveCode* killers = self.killers_at(&position)
        cdef Ranking ranking
        cdef int index, score
        ranking.count = 0
        for index in range(list_in_order(&position, True, ALL_SQUARES, ALL_SQUARES, ranking.moves)):
            move = ranking.moves[index]
            if move == first:
                score = TABLE_MOVE
            elif is_noisy(&position, move):
                score = capture_score(&position, move)
            elif move == killers[0] or move == killers[1]:
                score = KILLER + (move == killers[0])
            else:
                score = self.history_of(&position, move)[0]
            enter(&ranking, move, score)
        return best_first(&ranking, (<Board>board).is_chess960)

    def captures(self, board, table_move=None):
        """A list of the legal captures that lose no material by ``board.see``.

        First comes `table_move`, if it is one of them. The rest go from the greatest gain down, and
        for each gain from the least valuable attacker up.
        """
        cdef Position position = position_copy(standard_board(board))
        cdef MoveCode first = remembered(&position, table_move), move
        cdef Bitboard targets = noisy_targets(&position)
        cdef Ranking ranking
        cdef int index, score
        ranking.count = 0
        for index in range(list_in_order(&position, True, ALL_SQUARES, targets, ranking.moves)):
            move = ranking.moves[index]
            score = capture_score(&position, move) if is_noisy(&position, move) else 0
            if score > 0:
                enter(&ranking, move, TABLE_MOVE if move == first else score)
        return best_first(&ranking, (<Board>board).is_chess960)

    def cutoff(self, board, move, int depth, tried=()):
        """Learns that `move` refuted this position, in a search to `depth`. Pop the move first.

        A quiet move becomes a killer, and gains history by the depth. The quiet moves in `tried`,
        which were searched before it in vain, lose as much. A capture teaches nothing. Raises
        IllegalMoveError, and learns nothing, if `push` would refuse one of the moves.
        """
        cdef Position position = position_copy(standard_board(board))
        cdef MoveCode best = checked(<Board>board, &position, move)
        cdef MoveCode failed[MAX_MOVES]
        cdef int count = 0, bonus = BONUS * max(1, min(<int>DEEPEST_BONUS, depth)), index
        for other in tried:
            if count == MAX_MOVES:
                raise ValueError(f"tried has over {MAX_MOVES} moves, more than any position")
            failed[count] = checked(<Board>board, &position, other)
            count += 1
        if not is_quiet(&position, best):
            return
        note_killer(self.killers_at(&position), best)
        add_bonus(self.history_of(&position, best), bonus)
        for index in range(count):
            if failed[index] != best and is_quiet(&position, failed[index]):
                add_bonus(self.history_of(&position, failed[index]), -bonus)

    def history(self, board, move):
        """How well a quiet move has done, from -16,384 to 16,384. A capture has 0.

        Raises IllegalMoveError where `push` would.
        """
        cdef Position position = position_copy(standard_board(board))
        cdef MoveCode code = checked(<Board>board, &position, move)
        return self.history_of(&position, code)[0] if is_quiet(&position, code) else 0

    def clear(self):
        """Forgets the killers and the history, as for a new game."""
        memset(self.killers, 0, sizeof(self.killers))
        memset(self.histories, 0, sizeof(self.histories))

    def __reduce__(self):
        cdef const MoveCode* killers = &self.killers[0][0]
        cdef const int16_t* histories = &self.histories[0][0]
        return pickling.reduction(
            self,
            PICKLE_VERSION,
            {index: killers[index] for index in range(2 * PLIES) if killers[index]},
            {index: histories[index] for index in range(2 * SQUARE_PAIRS) if histories[index]},
        )

    def __setstate__(self, state):
        killers, histories = pickling.restore(self, state, PICKLE_VERSION, 2)
        MoveOrder.clear(self)
        for index, move in entries_of(killers, 2 * PLIES, 0, NO_MOVE):
            self.killers[index // 2][index % 2] = move
        for index, value in entries_of(histories, 2 * SQUARE_PAIRS, -HISTORY_LIMIT, HISTORY_LIMIT):
            self.histories[index // SQUARE_PAIRS][index % SQUARE_PAIRS] = value


cdef list entries_of(stored, int size, int least, int most):
    cdef list entries = list(dict(stored).items())
    for index, value in entries:
        if not (type(index) is type(value) is int and 0 <= index < size and least <= value <= most):
            raise ValueError(f"damaged MoveOrder pickle: it has {value!r} at {index!r}")
    return entries


publish_as(MoveOrder, "chesscore.search.MoveOrder")
