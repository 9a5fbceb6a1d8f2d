"""The UCI protocol: reading commands, and answering each ``go`` once."""

import contextlib
import io
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TextIO

import chesscore
from chesscore import Board
from chesscore._io.files import speak_utf8
from chesscore._io.user_objects import being_loaded
from chesscore.search._door import Request, Searcher
from chesscore.search._uci import asides
from chesscore.search._uci.bench import bench_limits, run_bench
from chesscore.search._uci.bots import Chooser, is_bot, name_of
from chesscore.search._uci.engine import Engine, TuningEngine, Voice
from chesscore.search._uci.failures import Failure
from chesscore.search._uci.options import Go


class _Task:
    """A ``go`` in progress, on a thread of its own so that commands are still read."""

    def __init__(self, work: Callable[["_Task"], None], stop: Callable[[], None]) -> None:
        self.request: Request | None = None
        self.endless = False  # only `stop` or `ponderhit` ends it
        self.pondering = False
        self.may_answer = threading.Event()
        self.stop_work = stop
        self.thread = threading.Thread(target=work, args=(self,), daemon=True)

    def stop(self) -> None:
        self.stop_work()
        self.may_answer.set()


class _Session:
    def __init__(self, start: Callable[[Voice], Engine], output: TextIO) -> None:
        self.output, self.output_lock = output, threading.Lock()
        self.is_in_match = asides.take_request()
        self.engine = start(self)
        self.board: Board | None = Board()  # None after a `position` that could not be read
        self.task: _Task | None = None
        self.stops_read = self.stops_obeyed = 0

    def say(self, *lines: str) -> None:
        with self.output_lock, contextlib.suppress(BrokenPipeError):
            self.output.write("".join(f"{line}\n" for line in lines))
            self.output.flush()

    def complain(self, text: object) -> None:
        self.say(f"info string {' '.join(str(text).split())[:500]}")

    def confide(self, aside: asides.Aside) -> None:
        if self.is_in_match:
            self.say(asides.as_line(aside))

    def own_up(self, error: BaseException) -> None:
        """For whatever the player raises, even SystemExit."""
        failure = Failure.of(error)
        print(failure.traceback, end="", file=sys.stderr, flush=True)
        self.confide(failure)
        self.complain(failure)

    def attempt(self, work: Callable[[], object]) -> None:
        try:
            work()
        except BaseException as error:
            self.own_up(error)

    def serve(self, lines: Iterable[str]) -> None:
        """Obeys on another thread, so that ``stop`` is still read while a command waits."""
        with ThreadPoolExecutor(1) as in_order:
            try:
                for words in map(str.split, lines):
                    if words[:1] == ["quit"]:
                        self.stops_read += 1
                        break
                    self.stops_read += words[:1] == ["stop"]
                    in_order.submit(self.obey, words)
                in_order.submit(self.settle).result()  # a piped-in `go depth 9` runs to its end
            finally:
                self.stops_read += 1
                in_order.submit(self.settle)

    def obey(self, words: list[str]) -> None:
        """As the protocol asks, unknown leading words are skipped."""
        self.stops_obeyed += words[:1] == ["stop"]
        for index, word in enumerate(words):
            if handler := getattr(self, f"on_{word}", None):
                try:
                    handler(words[index + 1 :])
                except Exception as error:
                    self.confide(Failure(str(error)))
                    self.complain(error)
                return
        if words:
            self.complain(f"unknown command: {' '.join(words)}")

    def settle(self) -> None:
        """Waits for the running search, stopping it if it has no limit or a ``stop`` has come."""
        while self.task and self.task.thread.is_alive():
            if self.task.endless or self.stops_read > self.stops_obeyed:
                self.task.stop()
            self.task.thread.join(0.01)
        self.task = None

    def current_board(self) -> Board:
        if self.board is None:
            raise ValueError("there is no position: the last one was refused")
        self.board.chess960 = bool(self.engine.values["UCI_Chess960"])
        return self.board

    def on_uci(self, words: list[str]) -> None:
        declarations = [option.declaration() for option in self.engine.options.values()]
        self.confide(self.engine.traits)
        self.say(
            f"id name {self.engine.name}",
            f"id author {self.engine.author}",
            *declarations,
            "uciok",
        )

    def on_isready(self, words: list[str]) -> None:
        if not (self.task and self.task.thread.is_alive()):
            self.attempt(self.engine.prepare)
        self.say("readyok")

    def on_debug(self, words: list[str]) -> None:
        """There is nothing more to tell."""

    def on_setoption(self, words: list[str]) -> None:
        name, _, text = " ".join(words).removeprefix("name ").partition(" value")
        self.engine.set(name, text.strip(), self.settle)

    def on_ucinewgame(self, words: list[str]) -> None:
        self.settle()
        self.attempt(self.engine.new_game)

    def on_position(self, words: list[str]) -> None:
        self.board = None
        split = words.index("moves") if "moves" in words else len(words)
        if words[:1] != ["fen"] and words[:split] != ["startpos"]:
            raise ValueError("position needs 'startpos' or 'fen', and then perhaps 'moves'")
        fen = " ".join(words[1:split]) if words[0] == "fen" else chesscore.STARTING_FEN
        board = Board(fen, chess960=bool(self.engine.values["UCI_Chess960"]))
        for move in words[split + 1 :]:
            board.push_uci(move.lower())
        self.board = board

    def on_go(self, words: list[str]) -> None:
        self.settle()
        go = Go.parse(words, self.complain)
        if "perft" in go.flags:
            self.start_perft(go.numbers.get("perft", 0))
            return
        request = None
        try:
            request = self.engine.request(self.current_board(), go)
        except ValueError as error:
            self.complain(error)
        task = _Task(lambda task: self.answer(task, go), request.stop if request else lambda: None)
        task.request, task.pondering = request, "ponder" in go.flags
        task.endless = task.pondering or not (request and request.limits.is_finite)
        if not task.pondering:
            if request:
                request.start_clock()
            if "infinite" not in go.flags:
                task.may_answer.set()
        self.task = task
        task.thread.start()

    def answer(self, task: _Task, go: Go) -> None:
        """Says exactly one ``bestmove``. If anything goes wrong, that is why and then 0000."""
        request, moves = task.request, []
        try:
            if request:
                result = self.engine.think(request, go, not task.endless)
                moves = result.pv[:2]
                if result.opening:
                    self.complain(f"book: {result.opening}")
                if result.depth or not moves:
                    self.engine.report(result, request.board)
        except BaseException as error:
            moves = []
            self.own_up(error)
        finally:
            task.may_answer.wait()
            self.say(f"bestmove {' ponder '.join(move.uci() for move in moves) or '0000'}")

    def on_stop(self, words: list[str]) -> None:
        if self.task:
            self.task.stop()

    def on_ponderhit(self, words: list[str]) -> None:
        if self.task and self.task.pondering:
            self.task.pondering = False
            if self.task.request:
                self.task.request.start_clock()
                self.task.endless = not self.task.request.limits.is_finite
            self.task.may_answer.set()

    def start_perft(self, depth: int) -> None:
        from chesscore import perft  # the search does not otherwise need it

        board, stopped = self.current_board(), threading.Event()

        def check(done: int, total: int) -> None:
            if stopped.is_set() and done < total:
                raise ValueError("perft stopped")

        def count(task: _Task) -> None:
            threads = int(self.engine.values["Threads"]) if self.engine.searcher else 1
            try:
                counts = perft.divide(board, depth, threads=threads, progress=check)
            except ValueError as error:
                self.complain(error)
            else:
                lines = [f"{move.uci()}: {leaves}" for move, leaves in counts.items()]
                self.say(*lines, "", f"Nodes searched: {sum(counts.values())}", "")

        self.task = _Task(count, stopped.set)
        self.task.thread.start()

    def on_d(self, words: list[str]) -> None:
        board = self.current_board()
        checkers = " ".join(map(chesscore.square_name, board.checkers()))
        self.say(
            str(board), f"Fen: {board.fen()}", f"Key: {board.key:016X}", f"Checkers: {checkers}"
        )

    def on_bench(self, words: list[str]) -> None:
        self.settle()
        go, stopped = bench_limits(self.engine, words), threading.Event()

        def begin(request: Request) -> bool:
            task.request = request
            return not stopped.is_set()

        def stop() -> None:
            stopped.set()
            if task.request:
                task.request.stop()

        def measure(task: _Task) -> None:
            self.attempt(lambda: self.say(run_bench(self.engine, go, begin)))

        self.task = task = _Task(measure, stop)
        task.thread.start()


def _serve(start: Callable[[Voice], Engine], command: list[str] | None = None) -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    speak_utf8(sys.stdout)
    output = sys.stdout
    with contextlib.redirect_stdout(sys.stderr), contextlib.suppress(KeyboardInterrupt):
        _Session(start, output).serve([" ".join(command)] if command else sys.stdin)


def serve_uci(
    engine: Searcher | Chooser | None = None, *, name: str | None = None, author: str | None = None
) -> None:
    """Speaks UCI on standard input and output until ``quit`` or the end of the input.

    `engine` is a :class:`Searcher`, perhaps with your own evaluation, or a bot: an object with
    ``choose(board)`` or ``choose(board, turn)``, a function like that method, or a class of such
    objects, whose keyword arguments become options. A bot has its own `name` and `author`
    attributes, unless they are given here. Meanwhile `print` goes to standard error, away from
    the GUI.

    If the program's first argument is ``bench``, that command is obeyed in place of the input. In a
    file that a match is loading a bot from, this function does nothing.
    """
    if not (engine is None or isinstance(engine, Searcher) or is_bot(engine)):
        raise TypeError(
            f"{name_of(engine)} has no choose() method; expected a bot, or a Searcher such as "
            "Searcher(evaluate=f)"
        )
    if not being_loaded():
        command = sys.argv[1:] if sys.argv[1:2] == ["bench"] else None
        _serve(lambda voice: Engine(voice, engine, name, author), command)


def main() -> None:
    """``chesscore-uci``. Arguments are one command to obey, as in ``chesscore-uci bench``.

    ``chesscore-uci tuning`` runs the tuning build.
    """
    if sys.argv[1:2] == ["tuning"]:
        _serve(TuningEngine)
    elif sys.argv[1:2] in (["go"], ["d"]):
        _serve(Engine, sys.argv[1:])
    else:  # GUIs pass arguments of their own
        serve_uci()
