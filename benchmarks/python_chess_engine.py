"""The search and evaluation of examples/python_engine.py, written for python-chess.

It takes the shortcuts that an experienced user of that library would. It works on bitboards, keeps
material and squares up to date move by move, caches pawn structure, uses the quick transposition
key, keeps its own record of repetitions, and generates moves in stages.
"""

import runpy
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path

import chess
from chess import BB_SQUARES, BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, Board, Move, scan_reversed

EXAMPLE = runpy.run_path(str(Path(__file__).parents[1] / "examples/python_engine.py"))
MATE: int = EXAMPLE["MATE"]
DECIDED: int = EXAMPLE["DECIDED"]
reduction = EXAMPLE["reduction"]
NULL_MOVE = Move.null()
EXCHANGE_VALUES = [0, 100, 325, 325, 500, 950, 0]

# Each number holds a middlegame and an endgame value, so that one addition sums both.
TERMS: dict[str, list[int]] = {
    name: [early + (late << 20) for early, late in pairs]
    for name, pairs in EXAMPLE["WEIGHTS"]._pairs().items()
}
DOUBLED, ISOLATED = TERMS["pawn_faults"][:2]
PASSED, MOBILITY = TERMS["passed"], TERMS["plain_mobility"]
(BISHOP_PAIR,), (TEMPO,) = TERMS["bishop_pair"], TERMS["tempo"]


def placement_table(color: bool, piece: int) -> list[int]:
    squares = TERMS["squares"][64 * (piece - 1) :]
    values = [TERMS["material"][piece - 1] + squares[square] for square in chess.SQUARES]
    return values if color else [-values[square ^ 56] for square in chess.SQUARES]


def squares_ahead(color: bool, square: int) -> int:
    return sum(chess.BB_RANKS[square // 8 + 1 :] if color else chess.BB_RANKS[: square // 8])


SIDES = (chess.BLACK, chess.WHITE)
PLACEMENT = [[[], *(placement_table(c, piece) for piece in chess.PIECE_TYPES)] for c in SIDES]
AHEAD = [[squares_ahead(color, square) for square in chess.SQUARES] for color in SIDES]
NEIGHBOURS = [sum(chess.BB_FILES[f] for f in (at - 1, at + 1) if 0 <= f < 8) for at in range(8)]


def pawn_structure(own: int, enemy: int, color: bool) -> int:
    total = 0
    for square in scan_reversed(own):
        file, beside = chess.BB_FILES[square & 7], NEIGHBOURS[square & 7]
        if not own & beside:
            total += ISOLATED
        if own & file & AHEAD[color][square]:
            total += DOUBLED
        elif not enemy & (file | beside) & AHEAD[color][square]:
            total += PASSED[square >> 3 if color else 7 - (square >> 3)]
    return total


def gain_of(board: Board, move: Move) -> int:
    victim = board.piece_type_at(move.to_square) or (PAWN if board.is_en_passant(move) else 0)
    return EXCHANGE_VALUES[victim] + EXCHANGE_VALUES[move.promotion or PAWN] - 100


def see_at_least(board: Board, move: Move, threshold: int = 0) -> bool:
    piece = move.promotion or board.piece_type_at(move.from_square) or 0
    surplus = gain_of(board, move) - threshold
    if surplus < 0 or surplus >= EXCHANGE_VALUES[piece]:
        return surplus >= 0
    side, target = board.turn, move.to_square
    occupied = board.occupied ^ BB_SQUARES[move.from_square]
    if target == board.ep_square and piece == PAWN:
        occupied ^= BB_SQUARES[target ^ 8]
    by_type = (0, board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings)
    while attackers := board.attackers_mask(not side, target, occupied) & occupied:
        if piece == KING:
            return side != board.turn
        surplus = EXCHANGE_VALUES[piece] - surplus - 1
        if surplus < 0:
            break
        side, piece = not side, PAWN
        while not (cheapest := attackers & by_type[piece]):
            piece += 1
        occupied ^= cheapest & -cheapest
    return side == board.turn


def sorted_captures(board: Board) -> list[Move]:
    promoters = board.pawns & board.occupied_co[board.turn] & chess.BB_RANKS[1 + 5 * board.turn]
    if promoters:
        moves = [m for m in board.legal_moves if m.promotion == QUEEN or board.is_capture(m)]
    else:
        moves = list(board.generate_legal_captures())
    if len(moves) > 1:
        moves.sort(key=lambda m: 2 * (board.piece_type_at(m.from_square) or 0) - gain_of(board, m))
    return moves


class Engine:
    def __init__(self) -> None:
        self.table: dict[Hashable, tuple[int, int, bool, bool, Move | None]] = {}
        self.pawn_cache: dict[tuple[int, int], int] = {}
        self.killers: list[list[Move]] = [[] for _ in range(256)]
        self.history = [[0] * 4096, [0] * 4096]
        self.line: set[Hashable] = set()
        self.nodes = 0

    def choose(self, board: Board, depth: int) -> Move:
        moves = list(board.legal_moves)
        placed = sum(
            PLACEMENT[piece.color][piece.piece_type][square]
            for square, piece in board.piece_map().items()
        )
        self.line = {board._transposition_key()}
        for iteration in range(1, depth + 1):
            best = -MATE
            for index, move in enumerate(moves.copy()):
                after = self.make(board, move, placed)
                if index:
                    score = -self.search(board, after, iteration - 1, -best - 1, -best, 1)
                if not index or score > best:
                    score = -self.search(board, after, iteration - 1, -MATE, -best, 1)
                board.pop()
                if score > best:
                    best = score
                    moves.insert(0, moves.pop(index))
            if MATE - abs(best) <= iteration:
                break
        return moves[0]

    def make(self, board: Board, move: Move, placed: int) -> int:
        """Returns what material and squares are worth after the move."""
        self.nodes += 1
        if move:
            own, origin, target = PLACEMENT[board.turn], move.from_square, move.to_square
            piece = board.piece_type_at(origin) or 0
            placed += own[move.promotion or piece][target] - own[piece][origin]
            if victim := board.piece_type_at(target):
                placed -= PLACEMENT[not board.turn][victim][target]
            elif piece == PAWN and target == board.ep_square:
                placed -= PLACEMENT[not board.turn][PAWN][target ^ 8]
            elif piece == KING and abs(target - origin) == 2:
                corner = origin + 3 if target > origin else origin - 4
                placed += own[ROOK][(origin + target) // 2] - own[ROOK][corner]
        board.push(move)
        return placed

    def evaluate(self, board: Board, placed: int) -> int:
        black, white = board.occupied_co[chess.BLACK], board.occupied_co[chess.WHITE]
        pawns = board.pawns & white, board.pawns & black
        if (total := self.pawn_cache.get(pawns)) is None:
            total = pawn_structure(*pawns, chess.WHITE) - pawn_structure(*pawns[::-1], chess.BLACK)
            self.pawn_cache[pawns] = total
        total += placed + (TEMPO if board.turn else -TEMPO)
        knights, bishops, rooks, queens = board.knights, board.bishops, board.rooks, board.queens
        pairs = ((bishops & white).bit_count() > 1) - ((bishops & black).bit_count() > 1)
        total += BISHOP_PAIR * pairs
        attacks, not_white, not_black = board.attacks_mask, ~white, ~black
        for piece, pieces in (KNIGHT, knights), (BISHOP, bishops), (ROOK, rooks), (QUEEN, queens):
            reach = 0
            while pieces:
                square = pieces.bit_length() - 1
                pieces ^= BB_SQUARES[square]
                if white & BB_SQUARES[square]:
                    reach += (attacks(square) & not_white).bit_count()
                else:
                    reach -= (attacks(square) & not_black).bit_count()
            total += MOBILITY[piece - KNIGHT] * reach
        phase = (knights | bishops).bit_count() + 2 * rooks.bit_count() + 4 * queens.bit_count()
        phase, late = min(24, phase), (total + (1 << 19)) >> 20
        value = int(((total - (late << 20)) * phase + late * (24 - phase)) / 24)
        return value if board.turn else -value

    def ordered(self, board: Board, table_move: Move | None, ply: int) -> Iterable[Move]:
        if table_move:
            yield table_move
        captures, losing = sorted_captures(board), []
        for move in captures:
            if move != table_move:
                if see_at_least(board, move):
                    yield move
                else:
                    losing.append(move)
        yield from self.quiet_moves(board, table_move, ply)
        yield from losing

    def quiet_moves(self, board: Board, table_move: Move | None, ply: int) -> Iterator[Move]:
        done = {table_move.from_square << 6 | table_move.to_square} if table_move else set()
        for move in self.killers[ply]:
            if move != table_move and board.is_legal(move) and not board.is_capture(move):
                done.add(move.from_square << 6 | move.to_square)
                yield move
        history = self.history[board.turn]
        moves = list(board.generate_legal_moves(to_mask=~board.occupied_co[not board.turn]))
        moves.sort(key=lambda move: -history[move.from_square << 6 | move.to_square])
        for move in moves:
            if move.promotion:
                if move.promotion != QUEEN and move not in (table_move, *self.killers[ply]):
                    yield move
            elif move.from_square << 6 | move.to_square not in done and (
                move.to_square != board.ep_square or not board.is_en_passant(move)
            ):
                yield move

    def learn(self, board: Board, best: Move, depth: int, tried: list[Move], ply: int) -> None:
        if best.promotion == QUEEN or board.is_capture(best):
            return
        if self.killers[ply][:1] != [best]:
            self.killers[ply] = [best, *self.killers[ply][:1]]
        history, bonus = self.history[board.turn], 150 * min(10, depth)
        for move in best, *tried:
            if move.promotion != QUEEN and not board.is_capture(move):
                at = move.from_square << 6 | move.to_square
                history[at] += (bonus if move is best else -bonus) - int(
                    history[at] * bonus / 16384
                )

    def search(self, board: Board, placed: int, depth: int, alpha: int, beta: int, ply: int) -> int:
        key = board._transposition_key()
        if key in self.line or (board.halfmove_clock >= 100 and board.is_fifty_moves()):
            return 0
        if not board.pawns and board.is_insufficient_material():
            return 0
        in_check = board.is_check()
        if in_check:
            depth += 1
        if depth <= 0:
            return self.quiesce(board, placed, alpha, beta)

        table_move, is_scout = None, beta - alpha == 1
        if entry := self.table.get(key):
            known_depth, score, is_lower, is_upper, table_move = entry
            settles = is_lower if score >= beta else is_upper
            if settles and is_scout and known_depth >= depth and abs(score) < DECIDED:
                return score

        may_prune = is_scout and not in_check and abs(beta) < DECIDED
        if may_prune:
            static = self.evaluate(board, placed)
            if depth <= 6 and static - 80 * depth >= beta:
                return static
        self.line.add(key)
        has_pieces = board.occupied_co[board.turn] & ~(board.pawns | board.kings)
        if may_prune and depth >= 2 and static >= beta and board.peek() and has_pieces:
            self.make(board, NULL_MOVE, placed)
            shallow = max(0, depth - 4 - depth // 4)
            score = -self.search(board, placed, shallow, -beta, -alpha, ply + 1)
            board.pop()
            if score >= beta:
                self.line.remove(key)
                return beta

        best, first_alpha, index = -MATE, alpha, -1
        tried: list[Move] = []
        for index, move in enumerate(self.ordered(board, table_move, ply)):
            tried.append(move)
            is_late = index >= 2 and not (in_check or move.promotion or board.is_capture(move))
            if is_late and may_prune and depth <= 5 and best > -DECIDED:
                if index >= 6 + 2 * depth * depth:
                    break
                if not see_at_least(board, move, -70 * depth):
                    continue
            after = self.make(board, move, placed)
            if index:
                less = reduction(depth, index) if is_late and depth >= 3 else 0
                score = -self.search(board, after, depth - 1 - less, -alpha - 1, -alpha, ply + 1)
            if not index or (score > alpha and (less or score < beta)):
                score = -self.search(board, after, depth - 1, -beta, -alpha, ply + 1)
            board.pop()
            if score > best:
                best = score
            if score > alpha:
                alpha, table_move = score, move
                if score >= beta:
                    self.learn(board, move, depth, tried[:-1], ply)
                    break
        self.line.remove(key)
        if index < 0:
            return ply - MATE if in_check else 0
        self.table[key] = depth, best, best > first_alpha, best < beta, table_move
        return best

    def quiesce(self, board: Board, placed: int, alpha: int, beta: int) -> int:
        best = self.evaluate(board, placed)
        if best >= beta:
            return best
        for move in sorted_captures(board):
            if see_at_least(board, move):
                after = self.make(board, move, placed)
                score = -self.quiesce(board, after, -beta, -best if best > alpha else -alpha)
                board.pop()
                if score > best:
                    best = score
                    if score >= beta:
                        break
        return best
