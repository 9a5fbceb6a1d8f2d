"""How soon the web page shows a move, in a game of 300 plies with comments and variations."""

import random
import statistics
import subprocess
import sys
import time

import harness
from playwright.sync_api import FilePayload, Page, sync_playwright

from chesscore import Board, Move, pgn
from chesscore.engine import Cp, PovScore

PLIES, VARIATION_PLIES, PLIES_APART = 300, 8, 5
TARGET_MS = 50
# From pressing Enter until the move is stored, and the page is changed and laid out.
TIME_MOVE = """(move) => new Promise((resolve) => {
    new MutationObserver((_, observer) => {
        observer.disconnect();
        document.body.getBoundingClientRect();
        resolve(performance.now() - started);
    }).observe(document.getElementById("history"), { subtree: true, attributes: true });
    document.getElementById("move").value = move;
    const started = performance.now();
    document.getElementById("move-form").requestSubmit();
})"""


def random_line(board: Board, plies: int, rng: random.Random) -> list[Move]:
    """Moves that never end the game, the first of which may be any."""
    while True:
        trial = board.copy()
        for _ in range(plies):
            trial.push(rng.choice(list(trial.legal_moves)))
            if trial.is_game_over():
                break
        else:
            return trial.move_stack[-plies:]


def long_game(moves: list[Move], rng: random.Random) -> pgn.Game:
    """As a review leaves a game that was played with clocks."""
    game = pgn.Game()
    game.add_line(moves)
    for ply, node in enumerate(list(game.mainline()), 1):
        node.set_eval(PovScore(Cp(rng.randrange(-60, 60)), True))
        node.set_clock(3000 - 5 * ply)
        if ply % PLIES_APART == 0:
            node.nags.add(pgn.NAG_MISTAKE)
            node.comments.append("There was a better move here.")
            node.parent.add_line(random_line(node.parent.board(), VARIATION_PLIES, rng))
    return game


def time_moves(page: Page, moves: list[Move]) -> list[float]:
    times = []
    for move in moves:
        times.append(page.evaluate(TIME_MOVE, move.uci()))
        page.wait_for_timeout(50)
    return times


def main() -> None:
    arguments = harness.argument_parser(__doc__, rounds=30).parse_args()
    rng = random.Random(1)
    moves = random_line(Board(), PLIES + arguments.rounds, rng)
    game = long_game(moves[:PLIES], rng)
    middle = list(game.mainline())[PLIES // 2]
    command = [sys.executable, "-P", "-m", "chesscore", "web", "--port", "0", "--no-browser"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=harness.program("chromium"), args=["--disable-background-networking"]
        ).new_page()
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                page.goto(server.stdout.readline().split()[3])
                page.wait_for_selector("[data-piece].piece")
                ready = time.perf_counter() - started
                upload = FilePayload(name="a.pgn", mimeType="text/plain", buffer=str(game).encode())
                page.set_input_files("#pgn-file", upload)
                page.wait_for_selector("#history .variation")
                times = {"At the end of the game": time_moves(page, moves[PLIES:])}
                page.locator("#history .main button").nth(PLIES // 2).click()
                page.wait_for_timeout(500)
                side_line = random_line(middle.board(), arguments.rounds, rng)
                times["In a new side line"] = time_moves(page, side_line)
            finally:
                server.terminate()
    rows = [
        [name, f"{statistics.median(some):.0f}", f"{max(some):.0f}"] for name, some in times.items()
    ]
    table = harness.table(["A move", "Median, ms", f"Slowest of {arguments.rounds}, ms"], rows)
    start = f"From `chesscore web` to pieces on the board, in an open browser, takes {ready:.1f} s."
    harness.publish("page", [table, start, harness.setting([])], arguments.write)
    if max(map(statistics.median, times.values())) > TARGET_MS:
        sys.exit(f"A move takes over {TARGET_MS} ms.")


if __name__ == "__main__":
    main()
