"""UCI from the client's side, with no I/O."""

import dataclasses
import time

from chesscore import Board
from chesscore.engine._session import Cue, Due, Query, Session, Steps, Update
from chesscore.engine._types import (
    BestMove,
    ConfigMapping,
    ConfigValue,
    EngineError,
    Info,
    InfoDict,
    Limit,
    Opponent,
    Option,
    PlayResult,
    UciOptionMap,
    merge_info,
)
from chesscore.engine._uci_text import (
    go_command,
    position_command,
    read_best_move,
    read_info,
    read_option,
    split_keyword,
)

_OPPONENT = "UCI_Opponent"


@dataclasses.dataclass
class _Search:
    query: Query
    info: InfoDict = dataclasses.field(default_factory=InfoDict)
    answer: str | None = None  # what followed ``bestmove``
    was_stopped: bool = False

    def hear(self, line: str) -> InfoDict | None:
        keyword, rest = split_keyword(line)
        if keyword == "bestmove":
            self.answer = rest
        elif keyword == "info" and (update := read_info(rest, self.query.board, self.query.info)):
            merge_info(self.info, update)
            return update
        return None


def _after_turn(limit: Limit, mover: bool, spent: float) -> Limit:
    """The clocks as they will stand after this move and an instant reply."""

    def clock(side: bool) -> float | None:
        left = limit.clock(side)
        return None if left is None else left + (limit.inc(side) or 0) - spent * (side == mover)

    return dataclasses.replace(
        limit,
        white_clock=clock(True),
        black_clock=clock(False),
        remaining_moves=limit.remaining_moves and limit.remaining_moves - 1,
    )


class UciSession(Session):
    def __init__(self) -> None:
        super().__init__()
        self._pondering: _Search | None = None
        self._pondered: object = None  # all that must be the same for a hit
        self._introduced: ConfigValue = None  # the opponent that this game began with
        self._unanswered = 0  # isready

    def initialize(self) -> Steps[None]:
        yield "uci"
        while (line := (yield Cue.LISTEN)) != "uciok":
            keyword, rest = split_keyword(line) if isinstance(line, str) else ("", "")
            if keyword == "id" and (pair := split_keyword(rest))[0] in ("name", "author"):
                self.id[pair[0]] = pair[1]
            elif keyword == "option":
                self.declare(read_option(rest))
        self.target_config.pop("UCI_AnalyseMode", None)  # it follows the command unless configured

    def overhear(self, line: str) -> None:
        if line == "readyok":
            self._unanswered = max(0, self._unanswered - 1)
        elif self._pondering:
            self._pondering.hear(line)

    def _ready(self) -> Steps[None]:
        self._unanswered += 1
        yield "isready"
        while self._unanswered:
            if (yield Cue.LISTEN) == "readyok":
                self._unanswered -= 1

    def _follow(self, search: _Search) -> Steps[None]:
        """Listens until ``bestmove``. A silent engine is asked whether it is still there."""
        while search.answer is None:
            line = yield Cue.LISTEN
            if line is Cue.STOP:
                yield from self._stop(search)
            elif line is Cue.SILENCE:
                self._unanswered += 1
                yield "isready"
                yield Cue.ASKED
            elif line == "readyok":
                self.overhear(line)
            elif update := search.hear(line):
                yield Update(update)

    def _stop(self, search: _Search) -> Steps[None]:
        search.was_stopped = True
        yield "stop"
        yield Due(0)

    def settle(self) -> Steps[None]:
        search, self._pondering = self._pondering, None
        if search and search.answer is None:
            search.query.info = Info.NONE
            yield from self._stop(search)
            yield from self._follow(search)

    def set_option(self, option: Option, value: ConfigValue) -> Steps[None]:
        if option.name.lower() != _OPPONENT.lower():  # that one is sent as a game begins
            text = str(value).lower() if isinstance(value, bool) else value
            yield f"setoption name {option.name}" + ("" if value is None else f" value {text}")

    def opponent_options(self, opponent: Opponent | None, rating: int | None) -> ConfigMapping:
        if not (opponent and opponent.name and _OPPONENT in self.options):
            return {}
        kind = "computer" if opponent.is_engine else "human"
        title, elo = opponent.title or "none", opponent.rating or "none"
        return {_OPPONENT: f"{title} {elo} {kind} {opponent.name}"}

    def new_game(self, game: object, board: Board | None = None) -> Steps[None]:
        yield from self.settle()
        self.game, self.first_game = game, False
        self._introduced = self.config.get(_OPPONENT)
        yield "ucinewgame"
        if self._introduced:
            yield f"setoption name {self.options[_OPPONENT].name} value {self._introduced}"
        yield from self._ready()

    def _rules(self, board: Board) -> ConfigMapping:
        variant, option = type(board).uci_variant, self.options.get("UCI_Variant")
        if board.chess960 and "UCI_Chess960" not in self.options:
            raise EngineError("the engine does not support Chess960")
        if variant == "chess" and option and option.var:
            names = {alias.lower() for alias in Board.aliases}
            standard = [name for name in option.var if name.lower() in names]
            variant = "chess" if "chess" in standard else next(iter(standard), "chess")
        elif variant != "chess" and not option:
            raise EngineError(f"the engine does not support UCI_Variant, which {variant} needs")
        named = {"UCI_Variant": option.parse(variant)} if option else {}
        return {**named, "UCI_Chess960": board.chess960}

    def _settings(self, query: Query, automatic: ConfigMapping) -> UciOptionMap[ConfigValue]:
        chosen = self.checked(query.options)
        return UciOptionMap([*automatic.items(), *self.target_config.items(), *chosen.items()])

    def _go(self, query: Query, settings: ConfigMapping) -> Steps[None]:
        rules = self._rules(query.board)
        moves = query.root_moves
        go = go_command(query.limit, None if moves is None else [query.board.uci(m) for m in moves])
        yield from self.settle()
        yield from self.set_options(settings)
        has_new_opponent = self.config.get(_OPPONENT) != self._introduced
        if self.first_game or query.game != self.game or has_new_opponent:
            yield from self.new_game(query.game)
        yield from self.set_options(rules)
        yield position_command(query.board)
        yield go

    def play(
        self, query: Query, ponder: bool, draw_offered: bool, opponent: Opponent | None
    ) -> Steps[PlayResult]:
        automatic = {"UCI_AnalyseMode": False, "Ponder": ponder, "MultiPV": 1}
        settings = self._settings(query, automatic)
        settings.update(self.checked(self.opponent_options(opponent, None)))
        search, seconds, started = self._pondering, query.seconds, time.monotonic()

        def likeness(board: Board) -> object:
            asked = query.limit or Limit()
            effort = asked.time, asked.depth, asked.nodes, asked.mate
            return position_command(board), board.chess960, query.game, settings, effort

        is_usable = search and search.answer is None and query.root_moves is None
        if search and is_usable and self._pondered == likeness(query.board):
            self._pondering, search.query.info = None, query.info
            seconds = seconds and max(seconds, search.query.seconds or 0)
            yield "ponderhit"
        else:
            yield from self._go(query, settings)
            search, started = _Search(query), time.monotonic()
        yield Cue.BEGUN
        yield Due(seconds)
        yield from self._follow(search)
        best = read_best_move(search.answer or "", query.board)
        if ponder and best.move and best.ponder and query.limit and not search.was_stopped:
            limit = _after_turn(query.limit, query.board.turn, time.monotonic() - started)
            expected = dataclasses.replace(query, limit=limit, root_moves=None)
            expected.board.push(best.move)
            expected.board.push(best.ponder)
            self._pondering, self._pondered = _Search(expected), likeness(expected.board)
            yield position_command(expected.board)
            yield go_command(limit, None, ponder=True)
        return PlayResult(best.move, best.ponder, search.info)

    def analyse(self, query: Query, multipv: int | None) -> Steps[BestMove]:
        lines = multipv or 1
        if lines > 1 and "MultiPV" not in self.options:
            raise EngineError("the engine does not support MultiPV")
        count = self.options["MultiPV"].parse(lines) if lines > 1 else 1
        automatic = {"Ponder": False, "UCI_AnalyseMode": True, "MultiPV": count}
        yield from self._go(query, self._settings(query, automatic))
        yield Cue.BEGUN
        search = _Search(query)
        yield Due(query.seconds)
        yield from self._follow(search)
        return read_best_move(search.answer or "", query.board)

    def end_game(
        self, board: Board, winner: bool | None, ending: str | None, is_complete: bool
    ) -> Steps[None]:
        """UCI has no way to tell the result."""
        yield from self.settle()
