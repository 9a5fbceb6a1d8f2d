# Correction history: learns how far searches end up from the static evaluation in positions that
# share a feature, and shifts the evaluation by as much. Part of worker.pyx.

from libc.stdint cimport int16_t, uint64_t

from chesscore._bitboard cimport Position, straight_sliders
from chesscore._bits cimport PAWN, Bitboard
from chesscore._machine.intrinsics cimport prefetch
from chesscore.search._classical.evaluator cimport has_bare_king


cdef inline int correction_slot(Bitboard first, Bitboard second) noexcept nogil:
    return first * 0x9E3779B97F4A7C15ULL + second * 0xBF58476D1CE4E5B9ULL >> 64 - CORRECTION_BITS


cdef inline int16_t* correction(Context* context, const Frame* frame, int kind) noexcept nogil:
    """By White's pieces, Black's pieces, the pawns, or the last two moves."""
    cdef const Position* position = &frame.position
    cdef Bitboard pawns = position.pieces[<int>PAWN], pieces
    cdef const int16_t* first
    cdef int slot
    if kind < 2:
        pieces = position.colors[kind] & ~pawns
        slot = correction_slot(pieces, pieces & straight_sliders(position))
    elif kind == 2:
        slot = correction_slot(pawns, pawns & position.colors[0])
    else:
        first = context.histories.continuation[0]
        slot = correction_slot(frame[-1].continuation - first, frame[-2].continuation - first)
    return &context.histories.corrections[kind][slot][position.turn]


cdef inline void find_corrections(Context* context, Frame* frame) noexcept nogil:
    cdef int kind
    for kind in range(CORRECTION_KINDS):
        frame.corrections[kind] = correction(context, frame, kind)
        prefetch(frame.corrections[kind])


cdef inline int corrected(Context* context, const Frame* frame, int evaluation) noexcept nogil:
    cdef int total = 0, kind
    # Against a bare king the evaluation's small steps lead to the mate, and must not be blurred.
    if not (tuned.USE_CORRECTION and context.corrects) or has_bare_king(&frame.position):
        return evaluation
    for kind in range(CORRECTION_KINDS):
        total += frame.corrections[kind][0]
    cdef int clock = max(0, min(100, frame.position.halfmove_clock))
    evaluation = evaluation * (tuned.CLOCK_FADE - clock) // tuned.CLOCK_FADE
    return evaluation + total // tuned.CORRECTION_SCALE


cdef inline void learn_correction(
    Context* context, const Frame* frame, int score, int depth
) noexcept nogil:
    cdef int bonus = tuned.CORRECTION_BONUS * depth * (score - frame.evaluation) // 16, kind
    bonus = max(-HISTORY_LIMIT // 4, min(HISTORY_LIMIT // 4, bonus))
    for kind in range(CORRECTION_KINDS):
        add_bonus(frame.corrections[kind], bonus)
