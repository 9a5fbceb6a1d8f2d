# Minimax and alpha-beta as the textbooks give them, for the simple players. Part of worker.pyx.

from chesscore._bitboard cimport Position, has_moves, list_moves
from chesscore._bits cimport MoveCode

cdef struct Style:
    bint alpha_beta
    bint ordering
    bint quiescence


cdef int textbook_search(
    Context* context, Frame* frame, Style style, int alpha, int beta, int depth
) noexcept nogil:
    cdef const Position* position = &frame.position
    cdef int best = -INFINITE, count, index, score
    cdef MoveCode move
    if not has_moves(position):
        return frame.ply - MATE if frame.in_check else 0
    if must_stop(context) or is_drawn(context, frame, 0):
        return 0
    context.selective_depth = max(context.selective_depth, frame.ply)
    if depth > 0:
        count = list_moves(position, frame.moves)
    else:
        best = evaluate_frame(context, frame)  # standing pat: nobody is forced to capture
        if not style.quiescence or best >= beta or frame.ply >= MAX_PLY:
            return best
        count = list_noisy(position, frame.moves)
    for index in range(count):
        move, frame.scores[index] = frame.moves[index], -index
        if style.ordering and is_noisy(position, move):
            frame.scores[index] = victim_then_attacker(frame, move)
    for index in range(count):
        move = take_best(frame, index, count) if style.ordering else frame.moves[index]
        if style.alpha_beta:
            alpha = max(alpha, best)
        enter(context, frame, move)
        score = -textbook_search(context, frame + 1, style, -beta, -alpha, depth - 1)
        if context.aborted:
            return 0
        if score > best:
            best = score
            extend_pv(frame, move)
            if best >= beta:
                break
    return best
