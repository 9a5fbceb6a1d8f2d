"""The UCI protocol: a thin adapter from lines of text to searchers and players."""

import contextlib
import dataclasses
import io
import random
import sys
import threading
import traceback
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TextIO

import chesscore
from chesscore import Board
from chesscore._io.files import speak_utf8
from chesscore._machine.threads import MAX_THREADS
from chesscore.search import _bench
from chesscore.search._players.book import Book, built_in_book
from chesscore.search._players.levels import MAX_LEVEL, search_at_level
from chesscore.search._players.players import PLAYERS, Player, from_book, player
from chesscore.search._players.turn import Report, Turn
from chesscore.search._request import DEFAULT_OVERHEAD, Request
from chesscore.search._result import Line, Result, unsearched
from chesscore.search._root_probe import TablebaseUse
from chesscore.search._searcher import Searcher
from chesscore.search._uci.bots import Bot, Chooser, failure_text
from chesscore.search._uci.info import report_line, result_lines
from chesscore.search._uci.options import Go, Option, Value
from chesscore.syzygy._names import TBPIECES
from chesscore.syzygy._tablebase import Tablebase, folders_in

_USUAL_NAME = f"chesscore {chesscore.__version__}"


def _scored(result: Result, board: Board) -> Result:
    """A book move with a one-ply score, since match runners expect one for every move."""
    glance = Searcher(1).search(board, depth=1, root_moves=result.pv)
    return dataclasses.replace(glance, opening=result.opening)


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
    def __init__(self, engine: Searcher | Chooser | None, name: str | None, output: TextIO) -> None:
        self.output, self.output_lock = output, threading.Lock()
        self.searcher = Searcher() if engine is None else None
        self.chooser: Player | Bot | None = None
        if isinstance(engine, Searcher):
            self.searcher = engine
        elif engine is not None:
            self.chooser = engine if isinstance(engine, Player) else Bot(engine)
        self.name = " ".join((name or (self.chooser.name if self.chooser else _USUAL_NAME)).split())
        self.tablebase = self.searcher._tablebase if self.searcher else TablebaseUse()
        options = [
            Option("Hash", self.searcher.hash_mb if self.searcher else 16, 1, 1 << 20),
            Option("Threads", self.searcher.threads if self.searcher else 1, 1, MAX_THREADS),
            Option("MultiPV", 1, 1, 256),
            Option("Ponder", False),
            Option("Move Overhead", round(1000 * DEFAULT_OVERHEAD), 0, 10_000),
            Option("UCI_Chess960", False),
            Option("UCI_ShowWDL", False),
            Option("OwnBook", False),
            Option("BookFile", ""),
            *([Option("Skill Level", MAX_LEVEL, 1, MAX_LEVEL)] if self.searcher else []),
            Option("SyzygyPath", ""),
            Option("SyzygyProbeDepth", self.tablebase.depth, 1, 100),
            Option("SyzygyProbeLimit", self.tablebase.men, 0, TBPIECES),
            Option("Syzygy50MoveRule", self.tablebase.fifty_move_rule),
            *([Option("Player", "best", choices=PLAYERS)] if engine is None else []),
            *([Option("Evaluation", "")] if engine is None else []),
        ]
        if isinstance(self.chooser, Bot):  # one that has a usual option's name is set by that
            usual = {option.name.lower() for option in options}
            options += [own for own in self.chooser.options if own.name.lower() not in usual]
        self.options = {option.name.lower(): option for option in options}
        self.values: dict[str, Value] = {option.name: option.default for option in options}
        self.board: Board | None = Board()  # None after a `position` that could not be read
        self.task: _Task | None = None
        self.stops_read = self.stops_obeyed = 0
        self.book: Book | None = None
        self.unusable_evaluation = ""
        self.rng = random.Random()

    def say(self, *lines: str) -> None:
        with self.output_lock, contextlib.suppress(BrokenPipeError):
            self.output.write("".join(f"{line}\n" for line in lines))
            self.output.flush()

    def report(self, result: Result, board: Board) -> None:
        self.say(*result_lines(result, board, bool(self.values["UCI_ShowWDL"])))

    def complain(self, text: object) -> None:
        self.say(f"info string {' '.join(str(text).split())[:500]}")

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
                except BaseException as error:  # a bot that is being made may call sys.exit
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
        self.board.chess960 = bool(self.values["UCI_Chess960"])
        return self.board

    def on_uci(self, words: list[str]) -> None:
        declarations = [option.declaration() for option in self.options.values()]
        self.say(
            f"id name {self.name}", "id author the chesscore developers", *declarations, "uciok"
        )

    def on_isready(self, words: list[str]) -> None:
        try:
            if isinstance(self.chooser, Bot) and not (self.task and self.task.thread.is_alive()):
                self.chooser.prepare()  # so that this is not done on its clock
        finally:
            self.say("readyok")

    def on_debug(self, words: list[str]) -> None:
        """There is nothing more to tell."""

    def on_setoption(self, words: list[str]) -> None:
        name, _, text = " ".join(words).removeprefix("name ").partition(" value")
        name = name.lower()
        if name not in self.options:
            raise ValueError(f"no such option: {name}")
        option = self.options[name]
        values = {**self.values, option.name: option.parse(text.strip())}
        self.settle()
        if isinstance(self.chooser, Bot):
            self.chooser.set(option.name, values[option.name])
        if option.name == "Evaluation" and self.searcher:
            self.unusable_evaluation = str(values["Evaluation"])  # until it has loaded
            self.searcher = type(self.searcher)(1, evaluate=self.unusable_evaluation or None)
            self.unusable_evaluation = ""
        if option.name in ("Hash", "Threads", "Evaluation") and self.searcher:
            self.resize(self.searcher, int(values["Hash"]), int(values["Threads"]))
        if option.name == "BookFile":
            self.book = Book(str(values["BookFile"])) if values["BookFile"] else None
        if option.name == "Player" and self.searcher:
            chosen = str(values["Player"])
            self.chooser = None if chosen == "best" else player(chosen, book=False)
        if option.name == "SyzygyPath":
            self.open_tables(str(values["SyzygyPath"]))
        men, rule = int(values["SyzygyProbeLimit"]), bool(values["Syzygy50MoveRule"])
        depth = int(values["SyzygyProbeDepth"])
        self.tablebase = TablebaseUse(self.tablebase.tables, men, rule, depth)
        if self.searcher:
            self.searcher._tablebase = self.tablebase
        self.values = values

    def resize(self, searcher: Searcher, hash_mb: int, threads: int) -> None:
        before = searcher.hash_mb, searcher.threads
        searcher._allocate(1, 1)  # two large tables might not fit at once
        try:
            searcher._allocate(hash_mb, threads)
        except MemoryError:
            searcher._allocate(*before)
            raise

    def open_tables(self, path: str) -> None:
        """GUIs name folders that need not exist, so one that cannot be used is only mentioned."""
        tables = Tablebase()
        for folder in folders_in(path):
            try:
                self.complain(f"found {tables.add_directory(folder)} Syzygy tables in {folder}")
            except OSError as error:
                self.complain(f"found no Syzygy tables in {folder}: {error.strerror}")
        self.tablebase = dataclasses.replace(self.tablebase, tables=tables if path else None)

    def on_ucinewgame(self, words: list[str]) -> None:
        self.settle()
        if self.searcher:
            self.searcher.clear()

    def on_position(self, words: list[str]) -> None:
        self.board = None
        split = words.index("moves") if "moves" in words else len(words)
        if words[:1] != ["fen"] and words[:split] != ["startpos"]:
            raise ValueError("position needs 'startpos' or 'fen', and then perhaps 'moves'")
        fen = " ".join(words[1:split]) if words[0] == "fen" else chesscore.STARTING_FEN
        board = Board(fen, chess960=bool(self.values["UCI_Chess960"]))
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
            request = self.make_request(go)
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

    def make_request(self, go: Go) -> Request:
        board, moves = self.current_board(), []
        for uci in go.search_moves:
            try:
                moves.append(board.parse_uci(uci))
            except ValueError as error:
                self.complain(error)
        if "searchmoves" in go.flags and go.search_moves and not any(moves):
            raise ValueError("searchmoves names no legal move")
        position = board.copy(stack=False)
        return Request(
            board,
            go.limits(board.turn, int(self.values["Move Overhead"])),
            multipv=int(self.values["MultiPV"]),
            root_moves=[move for move in moves if move] or None,
            callback=lambda result: self.report(result, position),
        )

    def think(self, request: Request, go: Go, may_use_book: bool) -> Result:
        book = (self.book or built_in_book()) if self.values["OwnBook"] and may_use_book else None
        if not request.moves:
            return unsearched(request.board)
        if result := from_book(book, request, self.rng):
            return _scored(result, request.board)
        if self.chooser is None:
            assert self.searcher
            if self.unusable_evaluation:  # to play on would be to pass for another engine
                raise ValueError(f"the Evaluation {self.unusable_evaluation} could not be loaded")
            level = int(self.values["Skill Level"])
            try:
                return search_at_level(self.searcher, request, level, self.rng)
            except OSError as error:
                if not self.tablebase.tables:
                    raise
                self.complain(f"{error}; playing on without tables")
                self.open_tables("")
                self.searcher._tablebase = self.tablebase
                return search_at_level(self.searcher, request.renewed(), level, self.rng)
        if isinstance(self.chooser, Player):
            return self.chooser._run(request)
        return self.ask_bot(self.chooser, request, go)

    def ask_bot(self, bot: Bot, request: Request, go: Go) -> Result:
        board, other = request.board, "b" if request.board.turn else "w"

        def tell(report: Report) -> None:
            self.say(report_line(report, request.elapsed, board, bool(self.values["UCI_ShowWDL"])))

        turn = Turn._of(request, go.seconds(f"{other}time"), go.seconds(f"{other}inc") or 0.0, tell)
        return Result([Line(unsearched(board).score, bot.line(board, turn), 0)])

    def answer(self, task: _Task, go: Go) -> None:
        """Says exactly one ``bestmove``. If anything goes wrong, that is why and then 0000."""
        request, moves = task.request, []
        try:
            if request:
                result = self.think(request, go, not task.endless)
                moves = result.pv[:2]
                if result.opening:
                    self.complain(f"book: {result.opening}")
                if result.depth or not moves:
                    self.report(result, request.board)
        except BaseException as error:
            moves = []
            traceback.print_exc()
            self.complain(failure_text(error))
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
        # Loaded only here: the search does not otherwise depend on perft.
        from chesscore.perft._count import Job, check_depth, children

        after = children(self.current_board())
        job = Job(
            list(after.values()), check_depth(depth, least=1) - 1, int(self.values["Threads"])
        )

        def count(task: _Task) -> None:
            counts = job.run()
            if job.stopped:
                self.complain("perft stopped")
                return
            lines = [f"{move.uci()}: {leaves}" for move, leaves in zip(after, counts, strict=True)]
            self.say(*lines, "", f"Nodes searched: {sum(counts)}", "")

        self.task = _Task(count, job.stop)
        self.task.thread.start()

    def on_d(self, words: list[str]) -> None:
        board = self.current_board()
        checkers = " ".join(map(chesscore.square_name, board.checkers()))
        self.say(
            str(board), f"Fen: {board.fen()}", f"Key: {board.key:016X}", f"Checkers: {checkers}"
        )

    def on_bench(self, words: list[str]) -> None:
        self.settle()
        nodes, seconds = _bench.run()
        self.say(f"{nodes} nodes {round(nodes / seconds)} nps")


class _TuningSession(_Session):
    """The usual engine, with the search's parameters as further options."""

    def __init__(self, output: TextIO) -> None:
        from chesscore.search import _tuning_build  # few programs need the second build

        super().__init__(None, f"{_USUAL_NAME} (tuning)", output)
        self.build, self.searcher = _tuning_build, _tuning_build.TuningSearcher()
        for name, parameter in self.build.PARAMETERS.items():
            self.options[name.lower()] = Option(name, *parameter)
            self.values[name] = parameter.default

    def on_setoption(self, words: list[str]) -> None:
        before = self.values
        super().on_setoption(words)
        for name in self.build.PARAMETERS:
            if self.values[name] != before[name]:
                self.build.set_parameter(name, int(self.values[name]))


def _serve(start: Callable[[TextIO], _Session]) -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    speak_utf8(sys.stdout)
    output = sys.stdout
    with contextlib.redirect_stdout(sys.stderr), contextlib.suppress(KeyboardInterrupt):
        start(output).serve(sys.stdin)


def serve_uci(engine: Searcher | Chooser | None = None, *, name: str | None = None) -> None:
    """Speaks UCI on standard input and output until ``quit`` or the end of the input.

    `engine` is a :class:`Searcher`, perhaps with your own evaluation, or a bot: an object with
    ``choose(board)`` or ``choose(board, turn)``, or a class of them, whose keyword arguments become
    options. A bot goes by its `name` attribute, or else by its class's name.
    Meanwhile `print` goes to standard error, away from the GUI.
    """
    if not (engine is None or isinstance(engine, Searcher) or hasattr(engine, "choose")):
        raise TypeError(
            "expected a Searcher, such as Searcher(evaluate=f), or a player with choose()"
        )
    _serve(lambda output: _Session(engine, name, output))


def main() -> None:
    """``chesscore-uci``. Arguments are one command to obey, as in ``chesscore-uci bench``.

    ``chesscore-uci tuning`` runs the tuning build.
    """
    if sys.argv[1:2] == ["tuning"]:
        _serve(_TuningSession)
    elif sys.argv[1:2] in (["bench"], ["go"], ["d"]):
        _Session(None, None, sys.stdout).serve([" ".join(sys.argv[1:])])
    else:  # GUIs pass arguments of their own
        serve_uci()
