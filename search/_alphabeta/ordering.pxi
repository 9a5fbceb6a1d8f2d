# Move ordering: histories and the staged picker. Part of worker.pyx.

from libc.limits cimport INT_MIN
from libc.stdint cimport int16_t

from chesscore._bitboard cimport MAX_MOVES, Position, list_moves
from chesscore._bits cimport NULL_MOVE, MoveCode, target_of
from chesscore._exchange cimport exchange_reaches, immediate_gain
from chesscore._ordering cimport (
    HISTORY_LIMIT,
    add_bonus,
    capture_appeal,
    is_legal,
    is_noisy,
    list_noisy,
    note_killer,
)
from chesscore._position cimport victim_square

cdef enum:
    PLACES = 1024  # more than MAX_MOVES

cdef enum Stage:
    TABLE_MOVE
    LIST_NOISY
    GOOD_NOISY
    FIRST_KILLER
    SECOND_KILLER
    LIST_QUIET
    QUIET
    BAD_NOISY

# Hands out moves best first, generating each kind only if the earlier ones gave no cutoff.
# It works in the frame's lists, moving losing captures to their front.
cdef struct Picker:
    Stage stage
    MoveCode table_move
    bint wants_quiets
    int next
    int end
    int losing
    int next_losing


cdef inline int captured_by(const Frame* frame, MoveCode move) noexcept nogil:
    return frame.types[victim_square(move)]


cdef inline int material_gain(const Frame* frame, MoveCode move) noexcept nogil:
    return immediate_gain(move, captured_by(frame, move))


cdef bint see_at_least(const Frame* frame, MoveCode move, int threshold) noexcept nogil:
    return exchange_reaches(
        &frame.position, move, mover(frame, move), captured_by(frame, move), threshold
    )


cdef inline int piece_and_target(const Frame* frame, MoveCode move) noexcept nogil:
    return 64 * (7 * frame.position.turn + mover(frame, move)) + target_of(move)


cdef inline int16_t* capture_history(
    Context* context, const Frame* frame, MoveCode move
) noexcept nogil:
    cdef int index = piece_and_target(frame, move)
    return &context.histories.captures[index][captured_by(frame, move)]


cdef inline int16_t* butterfly_history(
    Context* context, const Frame* frame, MoveCode move
) noexcept nogil:
    return &context.histories.quiets[frame.position.turn][exposure(frame, move)][move & 4095]


cdef inline int quiet_history(Context* context, const Frame* frame, MoveCode move) noexcept nogil:
    cdef int index = piece_and_target(frame, move)
    return (
        butterfly_history(context, frame, move)[0]
        + frame[-1].continuation[index]
        + frame[-2].continuation[index]
        + frame[-4].continuation[index] // 2
    )


cdef inline int history_bonus(int depth) noexcept nogil:
    return min(tuned.HISTORY_BONUS_LIMIT, tuned.HISTORY_BONUS * depth - tuned.HISTORY_BONUS_OFFSET)


cdef inline void update_histories(
    Context* context, Frame* frame, MoveCode move, int bonus
) noexcept nogil:
    cdef int index = piece_and_target(frame, move)
    if is_noisy(&frame.position, move):
        add_bonus(capture_history(context, frame, move), bonus)
        return
    if tuned.USE_HISTORY:
        add_bonus(butterfly_history(context, frame, move), bonus)
    if tuned.USE_CONTINUATION:
        add_bonus(&frame[-1].continuation[index], bonus)
        add_bonus(&frame[-2].continuation[index], bonus)
        add_bonus(&frame[-4].continuation[index], bonus // 2)


cdef void learn_from_cutoff(
    Context* context, Frame* frame, MoveCode best, const MoveCode* tried, int count, int depth
) noexcept nogil:
    cdef int bonus = history_bonus(depth), index
    cdef bint quiet = not is_noisy(&frame.position, best)
    cdef int malus = bonus * tuned.HISTORY_MALUS // 100
    update_histories(context, frame, best, bonus)
    for index in range(count):
        if quiet or is_noisy(&frame.position, tried[index]):
            update_histories(context, frame, tried[index], -malus)
    if quiet and tuned.USE_KILLERS:
        note_killer(frame.killers, best)


cdef inline int victim_then_attacker(const Frame* frame, MoveCode move) noexcept nogil:
    return capture_appeal(move, mover(frame, move), captured_by(frame, move))


cdef inline MoveCode take_best(Frame* frame, int first, int end) noexcept nogil:
    """Removes the best move of a range, which then starts one later."""
    # Score and place share one number, so that the loop has no branch to mispredict.
    cdef int highest = INT_MIN, index
    for index in range(first, end):
        highest = max(highest, frame.scores[index] * PLACES - index)
    cdef int best = -highest & PLACES - 1
    cdef MoveCode move = frame.moves[best]
    frame.moves[best], frame.scores[best] = frame.moves[first], frame.scores[first]
    return move


cdef inline void list_quiets(Context* context, Frame* frame, Picker* picker) noexcept nogil:
    cdef MoveCode moves[MAX_MOVES]
    cdef MoveCode move
    cdef int index
    picker.next = picker.end = picker.losing
    for index in range(list_moves(&frame.position, moves)):
        move = moves[index]
        frame.moves[picker.end] = move
        frame.scores[picker.end] = (
            quiet_history(context, frame, move)
            + tuned.SAFETY_APPEAL * safety_gain(frame, move)
            + tuned.SAFE_CHECK_APPEAL * is_safe_check(frame, move)
        )
        picker.end += not is_noisy(&frame.position, move) and (
            (move != picker.table_move) & (move != frame.killers[0]) & (move != frame.killers[1])
        )


cdef inline Picker new_picker(MoveCode table_move, bint wants_quiets) noexcept nogil:
    return Picker(TABLE_MOVE, table_move, wants_quiets, 0, 0, 0, 0)


cdef MoveCode next_move(Context* context, Frame* frame, Picker* picker) noexcept nogil:
    """The next legal move, or NULL_MOVE."""
    cdef const Position* position = &frame.position
    cdef MoveCode move
    cdef int index
    if picker.stage == TABLE_MOVE:
        picker.stage = LIST_NOISY
        if is_legal(position, picker.table_move):
            if picker.wants_quiets or is_noisy(position, picker.table_move):
                return picker.table_move
    if picker.stage == LIST_NOISY:
        picker.stage, picker.end = GOOD_NOISY, list_noisy(position, frame.moves)
        for index in range(picker.end):
            move = frame.moves[index]
            frame.scores[index] = victim_then_attacker(frame, move)
            frame.scores[index] += (
                capture_history(context, frame, move)[0] // tuned.CAPTURE_HISTORY_DIVISOR
            )
    if picker.stage == GOOD_NOISY:
        while picker.next < picker.end:
            move = take_best(frame, picker.next, picker.end)
            picker.next += 1
            if move == picker.table_move:
                continue
            if not tuned.USE_SEE_ORDERING or see_at_least(frame, move, 0):
                return move
            frame.moves[picker.losing] = move
            picker.losing += 1
        picker.stage = FIRST_KILLER
    while picker.stage <= SECOND_KILLER and picker.wants_quiets:
        move = frame.killers[picker.stage - FIRST_KILLER]
        picker.stage = <Stage>(picker.stage + 1)
        if move != picker.table_move and is_legal(position, move) and not is_noisy(position, move):
            return move
    if picker.stage == LIST_QUIET and picker.wants_quiets:
        picker.stage = QUIET
        list_quiets(context, frame, picker)
    if picker.stage == QUIET and picker.wants_quiets and picker.next < picker.end:
        picker.next += 1
        return take_best(frame, picker.next - 1, picker.end)
    picker.stage = BAD_NOISY
    if picker.next_losing == picker.losing:
        return NULL_MOVE
    picker.next_losing += 1
    return frame.moves[picker.next_losing - 1]
