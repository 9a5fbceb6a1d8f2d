"""Using a tablebase on the position that is to be searched."""

import dataclasses

from chesscore import Board, Move
from chesscore.search._alphabeta.worker import TABLEBASE_SCORE
from chesscore.search._request import Request, TablebaseUse
from chesscore.search._result import Line, to_score
from chesscore.syzygy import RankedMove, Tablebase
from chesscore.syzygy._door import FIFTY_MOVES, ranked_moves

_SURE = 1 << 20  # above any distance


@dataclasses.dataclass(frozen=True)
class RootProbe:
    """Each move's rank, and its score where the tables are sure of it.

    The search is free to choose among the moves of the highest rank.
    """

    ranks: dict[Move, int]
    scores: dict[Move, int]
    has_distances: bool

    def best(self, at_least: int) -> list[Move]:
        moves = sorted(self.ranks, key=self.ranks.__getitem__, reverse=True)
        equals = list(self.ranks.values()).count(self.ranks[moves[0]])
        return moves[: max(at_least, equals)]

    def applied(self, lines: list[Line], turn: bool) -> list[Line]:
        """The search only knows better if it has found a mate."""
        lines = sorted(lines, key=lambda line: -self.ranks[line.pv[0]])
        return [
            line
            if line.score.is_mate() or line.pv[0] not in self.scores
            else Line(to_score(self.scores[line.pv[0]], turn), line.pv, line.depth)
            for line in lines
        ]


def _has_repeated(board: Board) -> bool:
    past = board.copy(stack=max(0, board.halfmove_clock))
    keys = [past.key]
    while past.move_stack:
        past.pop()
        keys.append(past.key)
    return len(set(keys)) < len(keys)


def _rank(ranked: RankedMove, plies_left: int) -> int:
    """Wins with time to spare are all alike. Otherwise the winner hurries and the loser delays."""
    if 0 < ranked.dtz < plies_left:
        return 3 * _SURE
    return ranked.wdl * _SURE - ranked.dtz


def _score(wdl: int, fifty_move_rule: bool) -> int:
    if abs(wdl) == 2 or (wdl and not fifty_move_rule):
        return TABLEBASE_SCORE - 1 if wdl > 0 else 1 - TABLEBASE_SCORE
    return wdl


def _result_after(tablebase: Tablebase, board: Board, move: Move) -> int:
    after = board.copy()
    after.push(move)
    return 0 if after.is_repetition() else -tablebase.probe_wdl(after)


def _probe_results(
    tablebase: Tablebase, board: Board, moves: list[Move], fifty_move_rule: bool
) -> RootProbe:
    """Without distances, a win or a loss is only sure where the half-move clock starts from 0."""
    results = {move: _result_after(tablebase, board, move) for move in moves}
    is_running = fifty_move_rule and board.halfmove_clock > 0
    scores = {
        move: _score(wdl, fifty_move_rule)
        for move, wdl in results.items()
        if abs(wdl) < 2 or not is_running or board.is_zeroing(move)
    }
    return RootProbe(results, scores, False)


def probe_root(use: TablebaseUse, request: Request) -> RootProbe | None:
    """None if the position is not in the tables. Without DTZ tables, moves rank by result."""
    tablebase, fifty_move_rule = use.tables, use.fifty_move_rule
    board, moves = request.board, request.moves
    if tablebase is None or board.occupied.bit_count() > use.men:
        return None
    try:
        every = ranked_moves(tablebase, board, lambda: request.stopper.is_due)
    except KeyError:
        try:
            return _probe_results(tablebase, board, moves, fifty_move_rule)
        except KeyError:
            return None
    ranked = [one for one in every if one.move in moves]
    # A repetition shows that the search is not making progress by itself.
    plies_left = 0 if _has_repeated(board) else FIFTY_MOVES - board.halfmove_clock
    return RootProbe(
        {one.move: _rank(one, plies_left) for one in ranked},
        {one.move: _score(one.wdl, fifty_move_rule) for one in ranked},
        True,
    )
