"""A UCI engine in plain Python. docs/engine-tutorial.md builds it one idea at a time."""

import contextlib
import functools
import math

from chesscore import Move, search
from chesscore.search import evaluate

MATE = 30_000  # less one for each ply to the mate
DECIDED = MATE - 1000  # a score beyond this is a mate
MAX_DEPTH = 64
TABLE_ENTRIES = 400_000  # about 100 MB
NULL_MOVE = Move.null()


def square_table(ranks, files):
    return [rank + file for rank in ranks for file in files]


# Fitted by Texel's method to games that chesscore played against itself.
WEIGHTS = search.Weights(
    piece_values=[86, 309, 304, 429, 1058],
    square_tables=[
        square_table([0, -12, -7, -5, 5, 11, 6, 0], [-21, -8, 0, 6, 9, 14, 12, -12]),
        square_table([-23, -13, -4, 9, 13, 47, 14, -45], [-18, -2, 6, 12, 12, 6, -2, -18]),
        square_table([-4, 4, 5, 6, 8, 21, -8, -35], [-5, 4, -1, 2, 2, -1, 4, -5]),
        square_table([-15, -25, -43, -25, 4, 30, 41, 26], [-12, -8, 4, 12, 12, 4, -8, -12]),
        square_table([-2, -1, -10, -21, -3, 7, 19, 22], [2, -3, -1, 1, 2, 2, -2, 9]),
        square_table([26, 3, -33, -18, -12, -2, 16, 21], [13, 19, 4, -32, -21, -15, 21, 11]),
    ],
    mobility=[1, 4, 4, 3],
    passed_pawns=[0, -3, -17, -3, 10, 41, 62, 0],
    isolated_pawns=-13,
    doubled_pawns=-15,
    bishop_pair=21,
    tempo=10,
    endgame_piece_values=[121, 288, 273, 487, 832],
    endgame_square_tables=[
        square_table([0, -4, -12, -10, 1, 15, 11, 0], [1, 7, -2, -5, -5, -2, 7, 1]),
        square_table([-53, -17, 13, 19, 38, 15, 4, -23], [-24, -5, 10, 17, 17, 10, -5, -24]),
        square_table([-28, -7, 5, 1, 1, 6, 3, 13], [-4, -4, 4, 2, 2, 4, -4, -4]),
        square_table([-14, -20, 4, 4, 9, -1, 2, 14], [-1, 4, 2, -6, -6, 2, 4, -1]),
        square_table([-84, -43, -7, 35, 37, 35, 18, -2], [-26, 2, 8, 10, 10, 8, 2, -26]),
        square_table([-52, -27, -13, -8, -7, 26, 42, 40], [-8, 0, 1, 6, 6, 1, 0, -8]),
    ],
    endgame_mobility=[-2, 3, 2, 0],
    endgame_passed_pawns=[0, 2, 10, 25, 40, 67, 113, 0],
    endgame_isolated_pawns=-5,
    endgame_doubled_pawns=-26,
    endgame_bishop_pair=77,
    endgame_tempo=2,
)


def as_score(value):
    if abs(value) < DECIDED:
        return search.Cp(value)
    moves = (MATE - abs(value) + 1) // 2
    return search.Mate(moves if value > 0 else -moves)


def has_pieces(board):
    return board.occupied_co[board.turn] & ~(board.pawns | board.kings)


@functools.cache
def reduction(depth, index):
    return min(depth - 2, int(math.log2(depth * index) / 2))


class OutOfTime(Exception):
    pass


class Engine:
    name = "Tutorial engine"
    author = "The chesscore project"

    def __init__(self):
        self.order = search.MoveOrder()
        self.table = {}

    def choose(self, board, turn):
        self.turn, self.nodes, self.max_nodes = turn, 0, turn.nodes or math.inf
        moves, score, reached = turn.root_moves, None, 0
        with contextlib.suppress(OutOfTime):
            for depth in range(1, (turn.depth or MAX_DEPTH) + 1):
                value = self.search_root(board.copy(), moves, depth)
                score, reached = as_score(value), depth
                if MATE - abs(value) <= depth:  # a mate within this depth
                    break
                turn.report(score, reached, moves[:1], self.nodes)
        turn.report(score, reached, moves[:1], self.nodes)
        return moves[0]

    def make(self, board, move):
        self.nodes += 1
        if self.nodes % 64 == 0 and (self.turn.stopped or self.nodes >= self.max_nodes):
            raise OutOfTime
        board.push(move)

    def search_root(self, board, moves, depth):
        """Brings the best move to the front of `moves`, and returns its score."""
        best = -MATE
        for index, move in enumerate(moves.copy()):
            self.make(board, move)
            if index:
                score = -self.search(board, depth - 1, -best - 1, -best, 1)
            if not index or score > best:
                score = -self.search(board, depth - 1, -MATE, -best, 1)
            board.pop()
            if score > best:
                best = score
                moves.insert(0, moves.pop(index))
        return best

    def search(self, board, depth, alpha, beta, ply):
        if board.is_repetition(2) or board.is_fifty_moves() or board.is_insufficient_material():
            return 0
        in_check = board.is_check()
        if in_check:
            depth += 1
        if depth <= 0:
            return self.quiesce(board, alpha, beta)

        key, table_move, is_scout = board.key, None, beta - alpha == 1
        if entry := self.table.get(key):
            known_depth, score, is_lower, is_upper, table_move = entry
            settles = is_lower if score >= beta else is_upper
            if settles and is_scout and known_depth >= depth and abs(score) < DECIDED:
                return score

        may_prune = is_scout and not in_check and abs(beta) < DECIDED
        if may_prune:
            static = evaluate(board, WEIGHTS)
            if depth <= 6 and static - 80 * depth >= beta:
                return static
            if depth >= 2 and static >= beta and board.peek() and has_pieces(board):
                self.make(board, NULL_MOVE)
                score = -self.search(board, max(0, depth - 4 - depth // 4), -beta, -alpha, ply + 1)
                board.pop()
                if score >= beta:
                    return beta

        moves = self.order.moves(board, table_move)
        if not moves:
            return ply - MATE if in_check else 0
        best, first_alpha = -MATE, alpha
        for index, move in enumerate(moves):
            is_late = index >= 2 and not (in_check or move.promotion or board.is_capture(move))
            if is_late and may_prune and depth <= 5 and best > -DECIDED:
                if index >= 6 + 2 * depth * depth:
                    break
                if not board.see_at_least(move, -70 * depth):
                    continue
            self.make(board, move)
            if index:
                less = reduction(depth, index) if is_late and depth >= 3 else 0
                score = -self.search(board, depth - 1 - less, -alpha - 1, -alpha, ply + 1)
            if not index or (score > alpha and (less or score < beta)):
                score = -self.search(board, depth - 1, -beta, -alpha, ply + 1)
            board.pop()
            if score > best:
                best = score
            if score > alpha:
                alpha, table_move = score, move
                if score >= beta:
                    self.order.cutoff(board, move, depth, moves[:index])
                    break

        if len(self.table) >= TABLE_ENTRIES:
            self.table.clear()
        self.table[key] = depth, best, best > first_alpha, best < beta, table_move
        return best

    def quiesce(self, board, alpha, beta):
        best = evaluate(board, WEIGHTS)
        if best >= beta:
            return best
        for move in self.order.captures(board):
            self.make(board, move)
            score = -self.quiesce(board, -beta, -best if best > alpha else -alpha)
            board.pop()
            if score > best:
                best = score
                if score >= beta:
                    break
        return best


if __name__ == "__main__":
    search.serve_uci(Engine)
