"""A small mailbox move generator in which any one of the classic faults can be planted.

Run as a script, it is a perftree script or, with no arguments, a UCI engine. FAULT names the fault.
"""

import os
import sys

STRAIGHT = [(1, 0), (-1, 0), (0, 1), (0, -1)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
JUMPS = [(a * x, b * y) for a, b in ((1, 2), (2, 1)) for x, y in DIAGONAL]
STEPS = {"n": JUMPS, "b": DIAGONAL, "r": STRAIGHT, "q": STRAIGHT + DIAGONAL}
STEPS["k"] = STEPS["q"]
ROOK_RIGHTS = {0: "Q", 7: "K", 56: "q", 63: "k"}
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


def name(square):
    return "abcdefgh"[square & 7] + str(square // 8 + 1)


def number(text):
    return ord(text[0]) - 97 + 8 * (int(text[1]) - 1)


class Position:
    def __init__(self, fen, fault):
        placement, turn, rights, skipped = fen.split()[:4]
        ranks = reversed(placement.split("/"))
        self.cells = [c for r in ranks for x in r for c in ("." * int(x) if x.isdigit() else x)]
        self.white, self.rights, self.fault = turn == "w", set(rights), fault
        self.skipped = None if skipped == "-" else number(skipped)

    def owned(self, square, white):
        return self.cells[square] != "." and self.cells[square].isupper() == white

    def reach(self, square, kind):
        for across, up in STEPS[kind]:
            file, rank = square % 8 + across, square // 8 + up
            while 0 <= file < 8 and 0 <= rank < 8:
                yield file + 8 * rank
                if kind in "nk" or self.cells[file + 8 * rank] != ".":
                    break
                file, rank = file + across, rank + up

    def pawn_targets(self, square, white, wraps=False):
        targets = [square + (8 if white else -8) + side for side in (-1, 1)]
        return [t for t in targets if 0 <= t < 64 and (wraps or abs(t % 8 - square % 8) == 1)]

    def attacked(self, square, white):
        case = str.upper if white else str.lower
        kinds = {"n": "n", "b": "bq", "r": "rq", "k": "" if self.fault == "kings touch" else "k"}
        return any(self.cells[t] == case("p") for t in self.pawn_targets(square, not white)) or any(
            self.cells[t] in case(hitters)
            for k, hitters in kinds.items()
            for t in self.reach(square, k)
        )

    def pawn_moves(self, square):
        step, cells = 8 if self.white else -8, self.cells
        targets = [
            target
            for target in self.pawn_targets(square, self.white, self.fault == "pawn wraps")
            if self.owned(target, not self.white)
            or (target == self.skipped and target // 8 == (5 if self.white else 2))
        ]
        if cells[square + step] == ".":
            targets.append(square + step)
        may_pass = cells[square + step] == "." or self.fault == "double push jumps"
        if square // 8 == (1 if self.white else 6) and may_pass and cells[square + 2 * step] == ".":
            targets.append(square + 2 * step)
        pieces = {"no underpromotion": "q", "queen twice": "qqrbn"}.get(self.fault, "qrbn")
        for target in targets:
            for piece in pieces if target // 8 in (0, 7) else [""]:
                yield name(square) + name(target) + piece

    def castlings(self):
        king, fault = 4 if self.white else 60, self.fault
        for right, side, gap in (("K", 1, (1, 2)), ("Q", -1, (1, 2, 3))):
            if (right if self.white else right.lower()) not in self.rights:
                continue
            if any(
                self.cells[king + side * n] != "." for n in gap[: 2 if fault == "b1 full" else 3]
            ):
                continue
            safe = {"out of check": (1,), "through check": (0,), "b1 attacked": (0, *gap)}
            if not any(
                self.attacked(king + side * n, not self.white) for n in safe.get(fault, (0, 1))
            ):
                yield name(king) + name(king + 2 * side)

    def moves(self):
        found = list(self.castlings())
        for square, piece in enumerate(self.cells):
            if self.owned(square, self.white) and piece in "Pp":
                found += self.pawn_moves(square)
            elif self.owned(square, self.white):
                reach = self.reach(square, piece.lower())
                found += [name(square) + name(t) for t in reach if not self.owned(t, self.white)]
        return [move for move in found if self.is_safe(move)]

    def is_safe(self, move):
        origin, target, cells = number(move), number(move[2:]), self.cells
        self.cells = after = cells.copy()
        if after[origin] in "Pp" and target == self.skipped and self.fault != "en passant pin":
            after[target ^ 8] = "."
        elif after[origin] in "Pp" and target == self.skipped:
            after[target ^ 8] = "P" if self.white else "p"
        after[origin], after[target] = ".", after[origin]
        if self.fault == "king shades" and cells[origin] in "Kk":
            after[origin] = "P" if self.white else "p"
        safe = not self.attacked(after.index("K" if self.white else "k"), not self.white)
        self.cells = cells
        return safe

    def make(self, move):
        origin, target, cells, fault = number(move), number(move[2:]), self.cells, self.fault
        undo, piece = (cells.copy(), self.rights.copy(), self.skipped), cells[origin]
        if piece in "Pp" and target == self.skipped:
            if fault != "victim stays":
                cells[target ^ 8] = "."
            if fault == "victim not restored":
                undo[0][target ^ 8] = "."
        if piece in "Kk":
            self.rights -= set("KQ" if self.white else "kq")
            if abs(target - origin) == 2 and fault != "rook stays":
                rook = origin + (3 if target > origin else -4)
                cells[rook], cells[(origin + target) // 2] = ".", cells[rook]
        self.rights.discard(ROOK_RIGHTS.get(origin))
        if fault != "rights outlive rook":
            self.rights.discard(ROOK_RIGHTS.get(target))
        promoted = "q" if move[4:] and fault == "always a queen" else move[4:]
        cells[origin], cells[target] = ".", (promoted.upper() if self.white else promoted) or piece
        if promoted and fault == "promotion not undone":
            undo[0][origin] = cells[target]
        if piece in "Pp" and abs(target - origin) == 16 and fault != "no en passant square":
            self.skipped = (origin + target) // 2
        elif fault != "stale en passant":
            self.skipped = None
        self.white = not self.white
        return undo

    def unmake(self, undo):
        self.cells, rights, self.skipped = undo
        self.rights = self.rights if self.fault == "rights not restored" else rights
        self.white = not self.white

    def divide(self, depth):
        counts = []
        for move in self.moves():
            if depth == 1:
                counts.append((move, 1))
                continue
            undo = self.make(move)
            counts.append((move, sum(leaves for _, leaves in self.divide(depth - 1))))
            self.unmake(undo)
        return counts


def divide(fen, moves, depth, fault=None):
    position = Position(fen, fault or os.environ.get("FAULT"))
    for move in moves:
        position.make(move)
    return position.divide(depth)


def legal_moves(fen):
    return [move for move, _ in divide(fen, [], 1)]


def moves_after(fen, moves):
    return [move for move, _ in divide(fen, moves, 1)]


def print_divide(fen, moves, depth):
    counts = divide(fen, moves.split(), int(depth))
    for move, leaves in counts:
        print(os.environ.get("LINE", "{} {}").format(move, leaves))
    print(os.environ.get("TOTAL", "\n{}").format(sum(leaves for _, leaves in counts)), flush=True)


def serve_uci():
    command = os.environ.get("COMMAND", "go perft")
    for line in sys.stdin:
        if line.startswith("position"):
            fen, _, moves = line.removeprefix("position ").removeprefix("fen ").partition(" moves ")
        elif line.startswith(command):
            print_divide(START if fen.startswith("startpos") else fen, moves, line.split()[-1])
        elif answer := {"uci": "uciok", "isready": "readyok"}.get(line.strip()):
            print(answer, flush=True)
        elif line.startswith("go"):
            print("bestmove e2e4", flush=True)


if __name__ == "__main__":
    if sys.argv[1:]:
        print_divide(sys.argv[2], " ".join(sys.argv[3:]), sys.argv[1])
    else:
        serve_uci()
