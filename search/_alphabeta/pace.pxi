# How much of the clock a position deserves. Part of worker.pyx.

from chesscore._bits cimport NULL_MOVE

cdef enum:
    STEADY_ITERATIONS = 7  # after this many, the best move grows no surer


cdef void follow_trend(Root* root) noexcept nogil:
    """After each iteration."""
    cdef Trend* trend = &root.trend
    cdef const RootMove* best = &root.lines[0]
    if trend.move == NULL_MOVE:
        trend.average = best.score
    trend.steady_for = trend.steady_for + 1 if best.moves[0] == trend.move else 0
    trend.move, trend.fall = best.moves[0], trend.average - best.score
    trend.average -= trend.fall // 3


cdef double time_share(const Root* root) noexcept nogil:
    """More if the best move is new, or if the score is falling."""
    cdef double novelty = max(0.0, 1 - root.trend.steady_for / <double>STEADY_ITERATIONS)
    cdef double worry = 100.0 * root.trend.fall / tuned.TIME_FALL
    worry = max(-<double>tuned.TIME_LEAST_WORRY, min(<double>tuned.TIME_MOST_WORRY, worry))
    return tuned.TIME_BASE / 100.0 * (1 + tuned.TIME_NOVELTY * novelty / 100) * (1 + worry / 100)
