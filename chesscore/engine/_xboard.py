"""XBoard's protocol, version 2, from the client's side and with no I/O."""

import dataclasses
import re

from chesscore import COLOR_NAMES, Board, Termination
from chesscore._values.score import Cp, MateGiven, PovScore
from chesscore.engine._session import LOGGER, Alarm, Cue, Due, Query, Steps, Update
from chesscore.engine._types import (
    BestMove,
    ConfigMapping,
    ConfigValue,
    EngineError,
    InfoDict,
    Limit,
    Opponent,
    Option,
    PlayResult,
    UciOptionMap,
    merge_info,
)
from chesscore.engine._xboard_exchange import XBoardExchange, listed
from chesscore.engine._xboard_positions import position_commands
from chesscore.engine._xboard_text import (
    SLOWEST_NPS,
    averaging_level_command,
    clock_commands,
    level_command,
    move_time_commands,
    read_thinking,
    refused_command,
)

_DONE_SECONDS = 1.0  # of silence, where an engine may have ended its analysis unasked
# These are told as a game begins, and not as options.
_ABOUT_THE_GAME = [
    Option("random", "check", False, None, None, None),
    Option("computer", "check", False, None, None, None),
    Option("name", "string", "", None, None, None),
    Option("engine_rating", "spin", 0, None, None, None),
    Option("opponent_rating", "spin", 0, None, None, None),
]
_MOVE = re.compile(r"(?:move|\d+\.?\s+\.\.\.)\s+(\S+)")
_DRAWN = re.compile(r"1/2-1/2|Draw\b|game is a draw")
_DECIDED = re.compile(r"1-0|0-1|resign|checkmate|(White|Black|computer|opponent) (mates|resigns)")
_DRAW_OFFER = re.compile(r"(?!tell|#)(?=.*\boffer).*\bdraw")


def _is_exact(info: InfoDict) -> bool:
    return not (info.get("lowerbound") or info.get("upperbound"))


def _is_reached(limit: Limit | None, info: InfoDict) -> bool:
    if limit is None or not _is_exact(info):
        return False
    mate = info["score"].relative.mate()
    pairs = (limit.time, info["time"]), (limit.nodes, info["nodes"]), (limit.depth, info["depth"])
    return any(most is not None and now >= most for most, now in pairs) or bool(
        limit.mate and mate and 0 < mate <= limit.mate
    )


class XBoardSession(XBoardExchange):
    """`board` is the game as the engine has it."""

    def __init__(self) -> None:
        super().__init__()
        self.board = Board()
        self._clock_id: object = None
        self._is_pondering = self._has_depth_limit = self._counts_nodes = False
        self._depth_command: str | None = None
        for option in _ABOUT_THE_GAME:
            self.declare(option)

    def settle(self) -> Steps[None]:
        if self._is_pondering:
            self._is_pondering = False
            yield "easy"
            yield from self._ready()

    def set_option(self, option: Option, value: ConfigValue) -> Steps[None]:
        if option.name in ("memory", "cores") or option.name.startswith("egtpath "):
            self.first_game |= option.name != "cores"  # the others belong before ``new``
            yield f"{option.name} {value}"
        elif option not in _ABOUT_THE_GAME:
            text = int(value) if isinstance(value, bool) else value
            yield f"option {option.name}" + ("" if value is None else f"={text}")

    def opponent_options(self, opponent: Opponent | None, rating: int | None) -> ConfigMapping:
        options: dict[str, ConfigValue] = {"engine_rating": rating} if rating else {}
        if opponent:
            options["name"] = " ".join(filter(None, [opponent.title, opponent.name]))
            options["opponent_rating"] = opponent.rating or 0
            options["computer"] = bool(opponent.is_engine)
        return options

    @property
    def _move_prefix(self) -> str:
        return "usermove " * bool(self.features.get("usermove"))

    def _variant(self, board: Board) -> str:
        name = type(board).xboard_variant or ""
        name = "fischerandom" if board.chess960 and name == "normal" else name
        if name != "normal" and name not in listed(self.features.get("variants", name)):
            raise EngineError(f"the engine does not support the variant {name}")
        return name

    def _begin(self, root: Board, game: object) -> Steps[None]:
        variant, config = self._variant(root), self.config
        position = position_commands(root, bool(self.features.get("setboard")), self._move_prefix)
        self.board, self.game, self.first_game, self._clock_id = root, game, False, None
        self._counts_nodes = False
        yield "new"
        if variant != "normal":
            yield f"variant {variant}"
        if config["random"]:
            yield "random"
        if config["name"] and self.features.get("name", True):
            yield f"name {config['name']}"
        if config["engine_rating"] or config["opponent_rating"]:
            yield f"rating {config['engine_rating']} {config['opponent_rating']}"
        if config["computer"]:
            yield "computer"
        yield "force"
        yield from position

    def new_game(self, game: object, board: Board | None = None) -> Steps[None]:
        self.first_game = True
        yield from self._set_up(Board() if board is None else board, game, {})
        yield from self._ready()

    def _set_up(self, board: Board, game: object, options: ConfigMapping) -> Steps[None]:
        """Brings the engine's board to ours, by taking moves back if it is the same game."""
        chosen, root, ours = self.checked(options), board.root(), self.board.root()
        self._variant(root)
        yield from self.settle()
        yield from self.set_options(UciOptionMap([*self.target_config.items(), *chosen.items()]))
        is_same = (type(root), root.chess960, root.fen()) == (type(ours), ours.chess960, ours.fen())
        is_introduced = any(option.name in chosen for option in _ABOUT_THE_GAME)
        if self._habits.needs_new:
            is_same &= board.move_stack[: len(self.board.move_stack)] == self.board.move_stack
        if self.first_game or game != self.game or is_introduced or not is_same:
            yield from self._begin(root, game)
        else:
            yield "force"
        pairs = zip(self.board.move_stack, board.move_stack, strict=False)
        lengths = len(self.board.move_stack), len(board.move_stack)
        shared = next((ply for ply, (a, b) in enumerate(pairs) if a != b), min(lengths))
        while (surplus := len(self.board.move_stack) - shared) > 0:
            yield "remove" if surplus > 1 else "undo"
            for _ in range(min(surplus, 2)):
                self.board.pop()
        for move in board.move_stack[shared:]:
            if not move:
                LOGGER.warning("not every XBoard engine takes a null move")
            yield self._move_prefix + self.board.xboard(move)
            self.board.push(move)

    def _limit_depth(self, depth: int) -> Steps[None]:
        """The first time, this learns whether the engine takes ``sd``, or else ``depth``."""
        yield f"{self._depth_command or 'sd'} {max(1, int(depth))}"
        self._has_depth_limit = depth != self._habits.any_depth
        if self._depth_command is None:
            self._depth_command = "sd"
            try:
                yield from self._ready()
            except EngineError as error:
                if refused_command(str(error)) != "sd":
                    self._depth_command = None
                    raise
                self._depth_command = "depth"
                yield from self._limit_depth(depth)

    def _lift_depth_limit(self) -> Steps[None]:
        """It outlasts its search, and the protocol has no word for none."""
        if self._has_depth_limit:
            self._clock_id = None  # to Phalanx a depth is one more time control
            yield from self._limit_depth(self._habits.any_depth)

    def _limit(self, limit: Limit, level: str | None, move_time: list[str]) -> Steps[None]:
        if limit.depth is None:
            yield from self._lift_depth_limit()
        if level and (limit.clock_id is None or limit.clock_id != self._clock_id):
            yield level
        clocks = clock_commands(limit, self.board.turn)
        if self._habits.cannot_be_hurried and limit.time and limit.time % 1 and not level:
            yield averaging_level_command(limit.time)
        elif not self._habits.keeps_move_time:
            yield from move_time
        elif move_time and not level:  # it gets time to spare, and ``?`` ends the search
            clocks = ["level 1 1000 0", "time 6000000"]
        self._clock_id = None if move_time else limit.clock_id
        self._counts_nodes = limit.nodes is not None and bool(self.features.get("nps"))
        if limit.depth is not None:
            yield from self._limit_depth(limit.depth)
        if self.features.get("time", True):
            yield from clocks

    def _hear_answer(self, line: str, result: PlayResult, query: Query) -> bool:
        """Returns whether the line ends the engine's turn."""
        if (moved := _MOVE.match(line)) and result.move is None:
            try:
                result.move = self.board.push_xboard(moved[1])
            except ValueError as error:
                self.first_game = True
                raise EngineError(error) from None
            return True
        if line.startswith("Hint:") and result.move:
            try:
                result.ponder = self.board.parse_xboard(line[5:].strip())
            except ValueError:
                LOGGER.warning("%r names no legal move", line[:40])
        elif _DRAWN.match(line) or _DECIDED.match(line):
            self.first_game = True  # some engines take no more moves
            result.resigned |= "resign" in line.lower()
            result.draw_offered |= bool(_DRAWN.match(line)) and result.move is None
            return True
        elif _DRAW_OFFER.match(line):
            result.draw_offered = True
        elif result.move is None:
            merge_info(result.info, read_thinking(line, query.board, query.info))
        return False

    def play(
        self, query: Query, ponder: bool, draw_offered: bool, opponent: Opponent | None
    ) -> Steps[PlayResult]:
        limit, result = query.limit or Limit(), PlayResult(None, None)
        if query.root_moves is not None:
            raise EngineError("XBoard engines take root_moves only in analysis")
        clock, moves = limit.clock(query.board.turn) or 0, limit.remaining_moves or 0
        if self._habits.wastes_short_periods and clock < 60 + 2 * moves:
            limit = dataclasses.replace(limit, remaining_moves=None)
        level, nps = level_command(limit, query.board.turn), self.features.get("nps")
        move_time = move_time_commands(limit, bool(level), nps)
        self.first_game |= self._counts_nodes and limit.nodes is None  # only ``new`` ends that
        options = {**query.options, **self.opponent_options(opponent, None)}
        if self._habits.ignores_time_in_force and level and not self.first_game:
            yield from clock_commands(limit, query.board.turn)
        yield from self._set_up(query.board, query.game, options)
        if not query.board.legal_moves:  # engines need not answer
            return result
        yield from self._limit(limit, level, move_time)
        if draw_offered and self.features.get("draw", True):
            yield "draw"
        most_nodes = None if nps else limit.nodes  # we count, if the engine cannot
        posts = query.info or most_nodes is not None
        yield from ["post" if posts else "nopost", "hard" if ponder else "easy", "go"]
        yield Cue.BEGUN
        yield Due(query.seconds)
        yield Alarm(limit.time)
        self._is_pondering, is_hurried = ponder, False
        while not self._refusal:
            line = yield from self._listen()
            if isinstance(line, str) and self._hear_answer(line, result, query):
                break
            has_enough = most_nodes is not None and result.info.get("nodes", 0) >= most_nodes
            if (line in (Cue.STOP, Cue.ALARM) or has_enough or self._refusal) and not is_hurried:
                is_hurried = True
                yield "?"
                yield Due(0 if most_nodes is None else most_nodes / SLOWEST_NPS)
        for line in (yield from self._ready()):
            self._hear_answer(line, result, query)
        return result

    def analyse(self, query: Query, multipv: int | None) -> Steps[BestMove]:
        limit, board = query.limit, query.board
        if not self.features.get("analyze", True):
            raise EngineError("the engine lacks the analyze feature")
        if multipv is not None:
            raise EngineError("XBoard engines do not support multipv")
        if limit and (limit.white_clock, limit.black_clock) != (None, None):
            raise EngineError("XBoard engines do not take clocks in analysis")
        if query.root_moves is not None and not self.features.get("exclude"):
            raise EngineError("the engine lacks the exclude feature, which root_moves needs")
        self.first_game |= self._counts_nodes
        yield from self._set_up(board, query.game, query.options)
        if outcome := board.outcome():  # engines need not say anything
            verdict = Cp(0) if outcome.winner is None else MateGiven
            score = PovScore(-verdict if outcome.winner != board.turn else verdict, board.turn)
            yield Cue.BEGUN
            yield Update({"depth": 0, "score": score})
            return BestMove(None, None)
        if query.root_moves is not None:
            yield "exclude all"
            yield from [f"include {board.xboard(move)}" for move in query.root_moves]
        yield from self._lift_depth_limit()
        yield from ["post", "analyze"]
        yield Cue.BEGUN
        yield Due(query.seconds)
        yield Alarm(query.seconds)
        latest, afterwards = yield from self._follow_analysis(query)
        if refused_command(self._refusal or "") != "analyze":  # or else this could end the engine
            yield from ["exit", *afterwards, *self._habits.after_analysis]
        if query.root_moves is not None:
            yield "include all"
        self.first_game |= self._habits.needs_new
        for line in (yield from self._ready()):
            if (info := read_thinking(line, board, query.info)) and _is_exact(info):
                yield Update(latest := info)
        return BestMove(next(iter(latest.get("pv", [])), None), None)

    def _follow_analysis(self, query: Query) -> Steps[tuple[InfoDict, list[str]]]:
        """Returns the last line of thinking, and the commands that must follow ``exit``."""
        latest, is_late = InfoDict(), False
        afterwards: list[str] = []
        while not self._refusal:
            line = yield from self._listen()
            if line is Cue.SILENCE and not latest:
                self._refusal = f"the engine gives no analysis of {query.board.fen()}"
            elif line in (Cue.STOP, Cue.ALARM):
                if latest or is_late:
                    break
                is_late = True  # until it has begun, Phalanx would overlook ``exit``
                yield Alarm(_DONE_SECONDS)
            elif isinstance(line, str) and (info := read_thinking(line, query.board, query.info)):
                if not info["nodes"] and self._habits.book_switch and not afterwards:
                    afterwards = [self._habits.book_switch]
                    yield from ["exit", *afterwards, "analyze"]
                    continue
                yield Update(latest := info)
                if is_late or _is_reached(query.limit, info):
                    break
                if query.limit and query.limit.time is None:  # some stop at a mate or in a book
                    may_be_done = info["score"].is_mate() or not info["nodes"]
                    yield Alarm(_DONE_SECONDS if may_be_done else None)
        return latest, afterwards

    def end_game(
        self, board: Board, winner: bool | None, ending: str | None, is_complete: bool
    ) -> Steps[None]:
        if ending and re.search(r"[{}\r\n]", ending):
            raise EngineError(f"a game's ending cannot hold a brace or a line break: {ending!r}")
        outcome = board.outcome(claim_draw=True)
        if winner is not None or ending:
            result = "1/2-1/2" if winner is None else "1-0" if winner else "0-1"
        elif outcome:
            result = outcome.result()
            ending = outcome.termination.name.replace("_", " ").capitalize()
            if outcome.termination is Termination.CHECKMATE:
                ending = f"{COLOR_NAMES[bool(outcome.winner)].title()} mates"
        else:
            result = "*"
        yield from self._set_up(board, self.game, {})
        yield f"result {result if is_complete else '*'}" + (f" {{{ending}}}" if ending else "")
