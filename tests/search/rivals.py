"""Players for matches, most of which misbehave. Run as a script, it is a UCI engine that does."""

import faulthandler
import os
import sys
import time

from chesscore import Move


def first_move(board):
    print("thinking aloud")
    return next(iter(board.legal_moves))


class Raises:
    def choose(self, board):
        return first_move(board) if board.turn else 1 / 0


def cheats(board):
    return Move.from_uci("a1h8")


def exits(board):
    sys.exit("model not found")


def babbles(board):
    return "e2e4"


def dies(board):
    print("out of memory", file=sys.stderr, flush=True)
    os._exit(9)


def segfaults(board):
    faulthandler._sigsegv()


def misreports(board, turn):
    turn.report(line=turn.root_moves[:1] * 2)


def hangs(board):
    time.sleep(600)


def dawdles(board):
    time.sleep(0.1)
    return first_move(board)


if __name__ == "__main__":
    for line in sys.stdin:
        answers = {"uci": "uciok", "isready": "readyok", "go": f"bestmove {sys.argv[1]}"}
        print(answers.get(line.split()[0], ""), flush=True)
