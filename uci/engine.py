"""What stands behind the protocol: a searcher, a player or a bot, and its options."""

import dataclasses
import random
from collections.abc import Callable
from typing import Protocol

import chesscore
from chesscore import Board
from chesscore._machine.threads import MAX_THREADS
from chesscore.search._door import (
    DEFAULT_OVERHEAD,
    BotRequest,
    Request,
    Result,
    Searcher,
    TablebaseUse,
    Thought,
    resize,
    tablebase_use,
    tuning_build,
    unsearched,
)
from chesscore.search._players.book import Book, built_in_book
from chesscore.search._players.levels import MAX_LEVEL, search_at_level
from chesscore.search._players.players import PLAYERS, Player, ask, from_book, player
from chesscore.search._uci.asides import Traits
from chesscore.search._uci.bots import Bot, Chooser
from chesscore.search._uci.info import report_line, result_lines
from chesscore.search._uci.options import Go, Option, Value
from chesscore.syzygy import TBPIECES, Tablebase
from chesscore.syzygy._door import folders_in

_USUAL_NAME = f"chesscore {chesscore.__version__}"
_USUAL_AUTHOR = "the chesscore developers"


class Voice(Protocol):
    def say(self, *lines: str) -> None: ...
    def complain(self, text: object) -> None: ...


def _scored(result: Result, board: Board) -> Result:
    """A book move with a one-ply score, since match runners expect one for every move."""
    glance = Searcher(1).search(board, depth=1, root_moves=result.pv)
    return dataclasses.replace(glance, opening=result.opening)


class Engine:
    def __init__(
        self,
        voice: Voice,
        engine: Searcher | Chooser | None = None,
        name: str | None = None,
        author: str | None = None,
    ) -> None:
        self.is_users = engine is not None
        self.say, self.complain = voice.say, voice.complain
        self.searcher = Searcher() if engine is None else None
        self.chooser: Player | Bot | None = None
        if isinstance(engine, Searcher):
            self.searcher = engine
        elif engine is not None:
            self.chooser = engine if isinstance(engine, Player) else Bot(engine)
        bot = self.chooser if isinstance(self.chooser, Bot) else None
        self.name = " ".join((name or (self.chooser.name if self.chooser else _USUAL_NAME)).split())
        author = author or ((bot.author or "unknown") if bot else _USUAL_AUTHOR)
        self.author = " ".join(str(author).split())
        self.traits = bot.traits if bot else Traits()
        self.tablebase = tablebase_use(self.searcher) if self.searcher else TablebaseUse()
        options = self._usual_options()
        if bot:  # one that has a usual option's name is set by that
            usual = {option.name.lower() for option in options}
            options += [own for own in bot.options if own.name.lower() not in usual]
        self.options = {option.name.lower(): option for option in options}
        self.values: dict[str, Value] = {option.name: option.default for option in options}
        self.book: Callable[[], Book | None] = built_in_book
        self.unusable_evaluation = ""
        self.rng = random.Random()

    def _usual_options(self) -> list[Option]:
        """Only those that make a difference to this engine."""
        searcher, tables, is_ours = self.searcher, self.tablebase, not self.is_users
        searches, is_told = searcher is not None, self.traits.is_told_limits
        has_lines = searches or (isinstance(self.chooser, Player) and self.chooser.name == "best")
        candidates = [
            (searches, Option("Hash", searcher.hash_mb if searcher else 1, 1, 1 << 20)),
            (searches, Option("Threads", searcher.threads if searcher else 1, 1, MAX_THREADS)),
            (has_lines, Option("MultiPV", 1, 1, 256)),
            (is_told, Option("Ponder", False)),
            (is_told, Option("Move Overhead", round(1000 * DEFAULT_OVERHEAD), 0, 10_000)),
            (True, Option("UCI_Chess960", False)),
            (is_told, Option("UCI_ShowWDL", False)),
            (True, Option("OwnBook", False)),
            (True, Option("BookFile", "")),
            (searches, Option("Skill Level", MAX_LEVEL, 1, MAX_LEVEL)),
            (searches, Option("SyzygyPath", "")),
            (searches, Option("SyzygyProbeDepth", tables.depth, 1, 100)),
            (searches, Option("SyzygyProbeLimit", tables.men, 0, TBPIECES)),
            (searches, Option("Syzygy50MoveRule", tables.fifty_move_rule)),
            (is_ours, Option("Player", "best", choices=PLAYERS)),
            (is_ours, Option("Evaluation", "")),
        ]
        return [option for is_offered, option in candidates if is_offered]

    def set(self, name: str, text: str, settle: Callable[[], None]) -> None:
        """Once the value has been read, `settle` must end any search."""
        if not (option := self.options.get(name.lower())):
            raise ValueError(f"no such option: {name.lower()}")
        values = {**self.values, option.name: option.parse(text)}
        settle()
        self.apply(option.name, values)
        self.values = values

    def apply(self, name: str, values: dict[str, Value]) -> None:
        value = values[name]
        if isinstance(self.chooser, Bot):
            self.chooser.set(name, value)
        if name == "BookFile":
            self.book = lambda: None  # if it cannot be read, no other book passes for it
            book = Book(str(value)) if value else built_in_book()
            self.book = lambda: book
        if not self.searcher:
            return
        if name == "Evaluation":
            self.unusable_evaluation = str(value)  # until it has loaded
            self.searcher = type(self.searcher)(1, evaluate=str(value) or None)
            self.unusable_evaluation = ""
        if name in ("Hash", "Threads", "Evaluation"):
            resize(self.searcher, int(values["Hash"]), int(values["Threads"]))
        if name == "Player":
            self.chooser = None if value == "best" else player(str(value), book=False)
        tables = self.open_tables(str(value)) if name == "SyzygyPath" else self.tablebase.tables
        men, rule = int(values["SyzygyProbeLimit"]), bool(values["Syzygy50MoveRule"])
        self.tablebase = TablebaseUse(tables, men, rule, int(values["SyzygyProbeDepth"]))

    def open_tables(self, path: str) -> Tablebase | None:
        """GUIs name folders that need not exist, so one that cannot be used is only mentioned."""
        tables = Tablebase()
        for folder in folders_in(path):
            try:
                self.complain(f"found {tables.add_directory(folder)} Syzygy tables in {folder}")
            except OSError as error:
                self.complain(f"found no Syzygy tables in {folder}: {error.strerror}")
        return tables if path else None

    def prepare(self) -> None:
        """Makes a bot, so that this is not done on its clock."""
        if isinstance(self.chooser, Bot):
            self.chooser.prepare()

    def new_game(self) -> None:
        if self.searcher:
            self.searcher.clear()
        if self.chooser:
            self.chooser.new_game()

    @property
    def shows_wdl(self) -> bool:
        return bool(self.values.get("UCI_ShowWDL"))

    def report(self, result: Result, board: Board) -> None:
        self.say(*result_lines(result, board, self.shows_wdl))

    def request(self, board: Board, go: Go, is_quiet: bool = False) -> Request:
        moves = []
        for uci in go.search_moves:
            try:
                moves.append(board.parse_uci(uci))
            except ValueError as error:
                self.complain(error)
        if go.search_moves and not any(moves):
            raise ValueError("searchmoves names no legal move")
        position = board.copy(stack=False)
        return (BotRequest if isinstance(self.chooser, Bot) else Request)(
            board,
            go.limits(board.turn, int(self.values.get("Move Overhead", 0))),
            multipv=1 if isinstance(self.chooser, Bot) else int(self.values.get("MultiPV", 1)),
            root_moves=[move for move in moves if move] or None,
            callback=None if is_quiet else lambda result: self.report(result, position),
        )

    def think(self, request: Request, go: Go, may_use_book: bool) -> Result:
        book = self.book() if self.values["OwnBook"] and may_use_book else None
        if not request.moves:
            return unsearched(request.board)
        if result := from_book(book, request, self.rng):
            return _scored(result, request.board)
        if isinstance(self.chooser, Bot):
            return self.ask_bot(self.chooser, request, go)
        return ask(self.chooser, request) if self.chooser else self.search(request)

    def search(self, request: Request) -> Result:
        assert self.searcher
        if self.unusable_evaluation:  # to play on would be to pass for another engine
            raise ValueError(f"the Evaluation {self.unusable_evaluation} could not be loaded")
        level, request.tablebase = int(self.values["Skill Level"]), self.tablebase
        try:
            return search_at_level(self.searcher, request, level, self.rng)
        except OSError as error:
            if not self.tablebase.tables:
                raise
            self.complain(f"{error}; playing on without tables")
            self.tablebase = dataclasses.replace(self.tablebase, tables=None)
            return self.search(request.renewed())

    def ask_bot(self, bot: Bot, request: Request, go: Go) -> Result:
        board, other = request.board, "b" if request.board.turn else "w"

        def tell(thought: Thought) -> None:
            if request.callback:
                self.say(report_line(thought, request.elapsed, board, self.shows_wdl))

        clock, increment = go.seconds(f"{other}time"), go.seconds(f"{other}inc") or 0.0
        result = bot.ask(request, tell, clock, increment)
        if result.move not in request.moves:
            self.complain(f"{self.name} ignored searchmoves: it must choose from turn.root_moves")
        return result


class TuningEngine(Engine):
    """The usual engine, with the search's parameters as further options."""

    def __init__(self, voice: Voice) -> None:
        super().__init__(voice, name=f"{_USUAL_NAME} (tuning)")
        self.build = tuning_build()
        self.searcher = self.build.TuningSearcher()
        for name, parameter in self.build.PARAMETERS.items():
            self.options[name.lower()] = Option(name, *parameter)
            self.values[name] = parameter.default

    def apply(self, name: str, values: dict[str, Value]) -> None:
        super().apply(name, values)
        if name in self.build.PARAMETERS:
            self.build.set_parameter(name, values[name])
