"""A small engine in Cython, and an evaluation for chesscore's own search."""

from libc.stdint cimport uint64_t

from chesscore cimport native
from chesscore.native cimport MAX_MOVES, Evaluation, MoveCode, Position, StopFlag

cdef enum:
    MATE = 30000
    MAX_PLY = 64
    PAST = 100  # no position can repeat after more plies than this

cdef int[6] VALUES = [0, 100, 300, 300, 500, 900]


cdef int count_material(const Position* position) noexcept nogil:
    cdef int us = native.turn(position), total = 0, piece
    for piece in range(native.PAWN, native.KING):
        total += VALUES[piece] * native.popcount(native.pieces(position, piece, us))
        total -= VALUES[piece] * native.popcount(native.pieces(position, piece, not us))
    return total


material = native.for_search(count_material)  # for search.Searcher(evaluate=engine.material)


cdef class Engine:
    """A bot with plain alpha-beta, which takes its evaluation from chesscore."""

    cdef Evaluation evaluation
    cdef StopFlag flag
    cdef uint64_t keys[PAST + MAX_PLY + 1]  # of the game, and then of the line being searched
    cdef int played  # how many of them come before the root
    cdef long long nodes
    cdef bint aborted

    def __init__(self):
        self.evaluation = Evaluation("classical")

    cdef bint is_drawn(self, const Position* position, int ply) noexcept nogil:
        cdef int here = self.played + ply, back
        self.keys[here] = native.key(position)
        for back in range(4, min(here, native.halfmove_clock(position)) + 1, 2):
            if self.keys[here - back] == self.keys[here]:
                return True
        return native.halfmove_clock(position) >= 100 or native.is_insufficient_material(position)

    cdef int search(
        self, const Position* position, int alpha, int beta, int depth, int ply
    ) noexcept nogil:
        cdef MoveCode moves[MAX_MOVES]
        cdef Position child
        cdef bint is_leaf = depth <= 0 and not native.is_check(position)
        cdef int count, index
        self.nodes += 1
        if self.nodes % 1024 == 0 and native.stopped(self.flag):
            self.aborted = True
        if self.aborted or self.is_drawn(position, ply) or ply == MAX_PLY:
            return 0
        count = native.legal_captures(position, moves)
        if is_leaf:
            alpha = max(alpha, native.evaluate(position, self.evaluation))
        elif not native.count_legal_moves(position):
            return ply - MATE if native.is_check(position) else 0
        else:
            count += native.legal_quiets(position, moves + count)
        for index in range(count):
            if alpha < beta and (not is_leaf or native.see_at_least(position, moves[index], 1)):
                native.make_move(position, &child, moves[index])
                alpha = max(alpha, -self.search(&child, -beta, -alpha, depth - 1, ply + 1))
        return alpha

    def choose(self, board, turn):
        cdef Position root, child
        cdef int depth, alpha, score
        native.read_board(board, &root)
        self.played = native.game_keys(board, self.keys, PAST)
        self.keys[self.played] = native.key(&root)
        self.flag, self.nodes, self.aborted = StopFlag(turn), 0, False
        moves = turn.root_moves
        for depth in range(1, (turn.depth or MAX_PLY) + 1):
            alpha = -MATE
            for move in list(moves):
                native.make_move(&root, &child, native.read_move(&root, move))
                with nogil:
                    score = -self.search(&child, -MATE, -alpha, depth - 1, 1)
                if self.aborted or turn.nodes and self.nodes >= turn.nodes:
                    return moves[0]
                if score > alpha:
                    alpha = score
                    moves.remove(move)
                    moves.insert(0, move)
            turn.report(alpha, depth, moves[:1], self.nodes)
        return moves[0]
