"""The search of python_engine.py, compiled by Numba. It needs the `jit` extra.

chesscore match examples/numba_engine.py:Engine examples/python_engine.py:Engine --tc 5+0.05
"""

import numpy as np
from numba import njit

from chesscore import jit, search

MATE = 30_000  # less one for each ply to the mate
DECIDED = MATE - 1000  # a score beyond this is a mate
MAX_DEPTH, MAX_PLY = 64, 128
PAST = 100  # no position can repeat after more plies than this
TABLE_ENTRIES = 1 << 18
FIRST, CAPTURE, KILLER, HISTORY_LIMIT = 1 << 20, 1 << 19, 1 << 15, 1 << 14
TAKEN = -(1 << 31)

ENTRY = [("key", "u8"), ("score", "i2"), ("move", "u2"), ("depth", "i2")]
ENTRY += [("is_lower", "?"), ("is_upper", "?")]
# Numba passes a record as one pointer, but would count the references to each separate array.
STATE = [
    ("table", ENTRY, TABLE_ENTRIES),
    ("positions", jit.POSITION, MAX_PLY + 1),
    ("keys", "u8", PAST + MAX_PLY + 1),  # of the game, and then of the line being searched
    ("nodes", "i8"),
    ("max_nodes", "i8"),
    ("scores", "i4", (MAX_PLY, jit.MAX_MOVES)),
    ("history", "i2", (2, 4096)),  # by side, and by a move's two squares
    ("moves", "u2", (MAX_PLY, jit.MAX_MOVES)),
    ("killers", "u2", (MAX_PLY, 2)),
    ("made", "u2", MAX_PLY + 1),  # the move that led to each ply
    ("root_count", "i2"),
    ("best", "u2"),
    ("out_of_time", "?"),
]
LOGS = np.log2(np.arange(64).clip(1))
REDUCTIONS = (np.add.outer(LOGS, LOGS) / 2).astype(np.int8)  # by depth and place in the list
compiled = njit(cache=True, nogil=True, error_model="numpy", forceinline=True)


@compiled
def make(state, flag, ply, move):
    if move == jit.NULL_MOVE:
        jit.make_null_move(state.positions[ply], state.positions[ply + 1])
    else:
        jit.make_move(state.positions[ply], state.positions[ply + 1], move)
    state.made[ply + 1], state.keys[PAST + ply + 1] = move, jit.key(state.positions[ply + 1])
    state.nodes += 1
    if state.nodes >= state.max_nodes or (state.nodes % 1024 == 0 and jit.stopped(flag)):
        state.out_of_time = True


@compiled
def is_drawn(state, ply):
    position, here = state.positions[ply], PAST + ply
    for back in range(4, min(here, jit.halfmove_clock(position)) + 1, 2):
        if state.keys[here - back] == state.keys[here]:
            return True
    return jit.halfmove_clock(position) >= 100 or jit.is_insufficient_material(position)


@compiled
def padded(count):
    """A loop that nearly always has the same length is quicker, since its end is foreseen."""
    return (count + 63) // 64 * 64


@compiled
def score_moves(state, ply, count, table_move):
    """Each score holds its move's place too, so that `pick` needs only to find the highest."""
    position, (killer, older_killer) = state.positions[ply], state.killers[ply]
    history = state.history[jit.turn(position)]
    victims = jit.occupied_co(position, 1 - jit.turn(position))
    for index in range(padded(count)):
        state.scores[ply, index] = TAKEN
    for index, move in enumerate(state.moves[ply, :count]):
        score = history[move & 4095] + KILLER * (2 * (move == killer) + (move == older_killer))
        if victims >> jit.to_square(move) & 1 or (move > 4095 and not jit.is_castling(move)):
            score = CAPTURE + 8 * (jit.captured_piece_type(position, move) + jit.promotion(move))
            score -= jit.piece_type_at(position, jit.from_square(move))
        state.scores[ply, index] = (FIRST if move == table_move else score) * 1024 + index


@compiled
def pick(state, ply, first, count):
    """Swaps the best of the moves that are left to their front, and returns it with its score."""
    moves, scores = state.moves[ply], state.scores[ply]
    while True:
        packed = scores[0]
        for index in range(padded(count)):
            packed = max(packed, scores[index])
        score, best = packed >> 10, packed & 1023
        if not CAPTURE <= score < FIRST or jit.see_at_least(state.positions[ply], moves[best], 0):
            moves[first], moves[best] = moves[best], moves[first]
            scores[best], scores[first] = scores[first] - first + best, TAKEN
            return np.int64(moves[first]), score
        scores[best] -= 2 * CAPTURE * 1024  # a losing capture waits until the end


@compiled
def note_cutoff(state, ply, depth, move, failures):
    history, bonus = state.history[jit.turn(state.positions[ply])], min(32 * depth * depth, 2000)
    if move != state.killers[ply, 0]:
        state.killers[ply, 0], state.killers[ply, 1] = move, state.killers[ply, 0]
    history[move & 4095] += bonus - history[move & 4095] * bonus // HISTORY_LIMIT
    for other in state.moves[ply, :failures]:
        history[other & 4095] -= bonus + history[other & 4095] * bonus // HISTORY_LIMIT


@compiled
def quiesce(state, evaluation, flag, alpha, beta, ply):
    best = jit.evaluate(state.positions[ply], evaluation)
    if best >= beta or ply == MAX_PLY:
        return best
    count = jit.legal_captures(state.positions[ply], state.moves[ply])
    if count:
        score_moves(state, ply, count, jit.NULL_MOVE)
    for index in range(count):
        move, appeal = pick(state, ply, index, count)
        if appeal < 0 or state.out_of_time:
            break
        make(state, flag, ply, move)
        best = max(best, -quiesce(state, evaluation, flag, -beta, -max(alpha, best), ply + 1))
        if best >= beta:
            break
    return best


@compiled
def negamax(state, evaluation, flag, depth, alpha, beta, ply):
    position = state.positions[ply]
    if state.out_of_time or ply == MAX_PLY or (ply and is_drawn(state, ply)):
        return 0
    in_check = jit.is_check(position)
    depth += in_check
    if depth <= 0:
        return quiesce(state, evaluation, flag, alpha, beta, ply)

    key, table_move, is_scout = jit.key(position), jit.NULL_MOVE, beta - alpha == 1
    may_prune = is_scout and not in_check and abs(beta) < DECIDED
    entry = state.table[key & TABLE_ENTRIES - 1]
    jit.prefetch(entry)  # it arrives during the evaluation
    static = jit.evaluate(position, evaluation) if may_prune else 0
    if entry.key == key:
        table_move = np.int64(entry.move)
        settles = entry.is_lower if entry.score >= beta else entry.is_upper
        if settles and is_scout and entry.depth >= depth and abs(entry.score) < DECIDED:
            return np.int64(entry.score)

    if may_prune:
        us = jit.turn(position)
        if depth <= 6 and static - 80 * depth >= beta:
            return static
        pieces = jit.popcount(jit.occupied_co(position, us) & ~jit.pieces(position, jit.PAWN, us))
        if depth >= 2 and static >= beta and state.made[ply] and pieces > 1:
            make(state, flag, ply, jit.NULL_MOVE)
            left = max(0, depth - 4 - depth // 4)
            if -negamax(state, evaluation, flag, left, -beta, -alpha, ply + 1) >= beta:
                return beta

    # The table's move often cuts off by itself, so the others are not listed until it has failed.
    listed_at = 1 if ply and jit.is_legal(position, table_move) else 0
    best, first_alpha = -MATE, alpha
    move, appeal, score, count = table_move, FIRST, 0, 1
    for index in range(jit.MAX_MOVES):
        if index == listed_at:
            count = jit.legal_moves(position, state.moves[ply]) if ply else state.root_count
            score_moves(state, ply, count, table_move if ply else np.int64(state.best))
            if listed_at:
                pick(state, ply, 0, count)  # the table's move again
        if index == count:
            break
        if index >= listed_at:
            move, appeal = pick(state, ply, index, count)
        is_late = index >= 2 and ply > 0 and not in_check and abs(appeal) < CAPTURE // 2
        if is_late and may_prune and depth <= 5 and best > -DECIDED:
            if index >= 6 + 2 * depth * depth:
                break
            if not jit.see_at_least(position, move, -70 * depth):
                continue
        make(state, flag, ply, move)
        less = REDUCTIONS[min(depth, 63), min(index, 63)] if is_late and depth >= 3 else 0
        less = min(less, max(0, depth - 2))
        if index:
            score = -negamax(state, evaluation, flag, depth - 1 - less, -alpha - 1, -alpha, ply + 1)
        if not index or (score > alpha and (less or score < beta)):
            score = -negamax(state, evaluation, flag, depth - 1, -beta, -alpha, ply + 1)
        if state.out_of_time:
            return 0
        best = max(best, score)
        if score > alpha:
            alpha, table_move = score, move
            if not ply:
                state.best = move
            if score >= beta:
                if not jit.is_capture(position, move):
                    note_cutoff(state, ply, depth, move, index)
                break

    if not count:
        return ply - MATE if in_check else 0
    entry.key, entry.move, entry.depth, entry.score = key, table_move, depth, best
    entry.is_lower, entry.is_upper = best > first_alpha, best < beta
    return best


def as_score(value):
    if abs(value) < DECIDED:
        return search.Cp(value)
    moves = (MATE - abs(value) + 1) // 2
    return search.Mate(moves if value > 0 else -moves)


class Engine:
    name = "Tutorial engine in Numba"
    author = "The chesscore project"

    def __init__(self, evaluate="network"):
        """`evaluate` may also be "classical", or Weights of your own, or their file."""
        # Unlike `zeros`, `full` brings the table into memory now, before any clock runs.
        kind = np.dtype(STATE, align=True)
        self.state = np.full(kind.itemsize, 0, np.uint8).view(kind)[0]
        self.evaluation = jit.Evaluation(evaluate)

    def choose(self, board, turn):
        state, flag, score, reached = self.state, jit.StopFlag(turn), None, 0
        state["nodes"], state["max_nodes"], state["out_of_time"] = 0, turn.nodes or 2**62, False
        root, keys = jit.read_board(board, state["positions"][0]), jit.game_keys(board, PAST)
        state["keys"][: PAST + 1] = [0] * (PAST - len(keys)) + [*keys.tolist(), board.key]
        moves = [jit.read_move(root, move) for move in turn.root_moves]
        state["moves"][0, : len(moves)] = moves
        state["root_count"], state["best"] = len(moves), moves[0]
        for depth in range(1, (turn.depth or MAX_DEPTH) + 1):
            value = negamax(state, self.evaluation, flag, depth, -MATE, MATE, 0)
            if not state["out_of_time"]:
                score, reached = as_score(value), depth
            best = jit.python_move(state["best"], board.chess960)
            turn.report(score, reached, [best], state["nodes"])
            if state["out_of_time"] or MATE - abs(value) <= depth:
                break
        return best


if __name__ == "__main__":
    search.serve_uci(Engine)
