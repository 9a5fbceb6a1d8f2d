# Proving short mates by trying every move, with no evaluation. Part of worker.pyx.
#
# Pruning hides mates that begin with a quiet move or a sacrifice. This search cannot miss one, and
# is quick because the last move has to be a check, and any one defence refutes a move.

from libc.stdint cimport uint64_t

from chesscore._bitboard cimport Position, has_moves, list_moves
from chesscore._bits cimport KING, NULL_MOVE, MoveCode, contains, origin_of
from chesscore._checks cimport Checks, find_checks, is_check
from chesscore.search._alphabeta.table cimport (
    AT_LEAST,
    AT_MOST,
    Entry,
    bound_of,
    opened,
    probe,
    remember,
)

cdef enum:  # for ordering, in centipawns
    CHECK_APPEAL = 600
    KILLER_APPEAL = 500
    ESCAPE_APPEAL = 50


cdef int list_forcing_first(Frame* frame, bint only_checks) noexcept nogil:
    cdef const Position* position = &frame.position
    cdef Checks checks = find_checks(position)
    cdef int kept = 0, index
    cdef MoveCode move
    cdef bint checking
    for index in range(list_moves(position, frame.moves)):
        move = frame.moves[index]
        checking = is_check(position, &checks, move)
        if checking or not only_checks:
            frame.moves[kept] = move
            frame.scores[kept] = (
                CHECK_APPEAL * checking + KILLER_APPEAL * (move == frame.killers[0])
                + KILLER_APPEAL // 2 * (move == frame.killers[1])
                + ESCAPE_APPEAL * contains(position.pieces[<int>KING], origin_of(move))
                + (material_gain(frame, move) if is_noisy(position, move) else 0)
            )
            kept += 1
    return kept


cdef inline bint proof_must_wait(Context* context) noexcept nogil:
    return must_stop(context) or context.nodes >= context.proof_deadline


cdef bint is_mated_within(Context* context, Frame* frame, int moves) noexcept nogil:
    """Whether the side to move is mated, or will be by that many more of the other's moves."""
    cdef int count, index
    cdef MoveCode move
    if not moves:
        return frame.in_check and not has_moves(&frame.position)
    if is_drawn(context, frame, 0):
        return False
    count = list_forcing_first(frame, False)
    for index in range(count):
        move = take_best(frame, index, count)
        enter(context, frame, move)
        if mating_move(context, frame + 1, moves) == NULL_MOVE:
            note_killer(frame.killers, move)
            return False
    return count or frame.in_check


cdef MoveCode mating_move(Context* context, Frame* frame, int moves) noexcept nogil:
    """A move that mates within that many. NULL_MOVE if there is none, or the proof must wait."""
    if proof_must_wait(context) or is_drawn(context, frame, 0):
        return NULL_MOVE
    cdef uint64_t key = frame.position.key ^ context.proof_salt
    cdef bint is_stored = moves > 1 and frame.position.halfmove_clock + 2 * moves < 100
    cdef Entry entry = probe(&context.table, key) if is_stored else opened(0)
    if bound_of(entry) == AT_MOST and entry.depth >= moves:
        return NULL_MOVE
    if bound_of(entry) == AT_LEAST and entry.depth <= moves:
        if is_legal(&frame.position, entry.move):
            return entry.move
    cdef int count = list_forcing_first(frame, moves == 1), index
    cdef MoveCode move
    for index in range(count):
        move = take_best(frame, index, count)
        enter(context, frame, move)
        if is_mated_within(context, frame + 1, moves - 1):
            note_killer(frame.killers, move)
            if is_stored:
                remember(&context.table, key, Entry(move, 0, 0, moves, AT_LEAST))
            return move
    if is_stored and not proof_must_wait(context):
        remember(&context.table, key, Entry(NULL_MOVE, 0, 0, moves, AT_MOST))
    return NULL_MOVE


cdef void trace_mate(Context* context, Frame* frame, MoveCode first, int moves) noexcept nogil:
    """Makes the PV of a mate in exactly that many moves: the longest defence, if time allows."""
    cdef Frame* defender = frame + 1
    cdef MoveCode move, answer
    cdef int index
    enter(context, frame, first)
    for index in range(list_moves(&defender.position, defender.moves) if moves > 1 else 0):
        move = defender.moves[index]
        enter(context, defender, move)
        if moves == 2 or mating_move(context, defender + 1, moves - 2) == NULL_MOVE:
            answer = mating_move(context, defender + 1, moves - 1)
            if answer != NULL_MOVE:
                trace_mate(context, defender + 1, answer, moves - 1)
                extend_pv(defender, move)
            break
    extend_pv(frame, first)
