"""XBoard's lines, from the client's side."""

import contextlib
import math
import re

from chesscore import Board, Move
from chesscore._values.score import Cp, Mate, MateGiven, PovScore, Score
from chesscore.engine._types import ConfigValue, EngineError, Info, InfoDict, Limit, Option
from chesscore.engine._uci_text import read_integer

XBOARD_ERROR_REGEX = re.compile(r"\s*(Error|Illegal move)(\s*\([^()]+\))?\s*:")

_REFUSAL = re.compile(
    r"(?:Error\s*(?:\([^()]*\)\s*)?:|(?:[Ii]llegal|Invalid) move\s*(?:\([^()]*\)\s*)?:?"
    r"|tellusererror(?= Illegal position))\s*(\S*)"
)
_MATE = 100_000  # plus the moves to mate
# Engines older than that rule count plies down from these: GNU Chess, Phalanx, HoiChess and Sjeng.
_OLD_MATES = (10_000, 30_000, 100_000, 1_000_000)
_MOST_PLIES = 200
_AMPLE_SECONDS = 10_000
SLOWEST_NPS = 50_000
_FEATURE = re.compile(r"""(?<!\w)(\w+)=(?:"([^"]*)"|'([^']*)'|(\S*))""")
_OPTION = re.compile(r"(.*?) -(button|save|reset|check|spin|slider|combo|string|file|path)\b(.*)")
_THINKING = re.compile(r"(\d{1,9})(\S?)((?:\s+[-+]?\d{1,18}(?!\S)){3,})(.*)")
_SQUARES = re.compile(r"[a-h](7[a-h]8|2[a-h]1)")
_NOT_THE_LINE = re.compile(r"\([^()]*\)|<[^<>]*>|\{[^{}]*\}|(?<!\S)\d*\.+|[!?]")


def refused_command(line: str) -> str | None:
    """If the line is an error, the first word of the command that it names, which may be empty."""
    return match[1] if (match := _REFUSAL.match(line)) else None


def read_features(line: str) -> list[tuple[str, int | str]]:
    if not line.startswith("feature "):
        return []
    texts = [(name, "".join(forms)) for name, *forms in _FEATURE.findall(line)]
    return [(name, text if (n := read_integer(text)) is None else n) for name, text in texts]


def read_option(text: str) -> Option:
    """Reads an ``option`` feature. A malformed one gives an Option with no name."""
    name, kind, rest = match.groups() if (match := _OPTION.match(text)) else ("", "", "")
    default: ConfigValue = rest.strip()
    least = most = choices = None
    if kind in ("spin", "slider"):
        default, least, most, *_ = map(read_integer, [*rest.split(), "", "", ""])
    elif kind == "check":
        default = int(default not in ("", "0"))
    elif kind == "combo":
        marked = [choice.strip() for choice in rest.split("///")]
        choices = [choice.removeprefix("*") for choice in marked]
        default = next((choice[1:] for choice in marked if choice.startswith("*")), None)
    elif kind in ("button", "save", "reset"):
        default = None
    return Option(name.strip(), kind, default, least, most, choices)


def _score(value: int) -> Score:
    for top in _OLD_MATES:
        if 0 < (plies := top - abs(value)) <= _MOST_PLIES:
            return Mate((plies + 1) // 2 if value > 0 else -(plies // 2))
    if not _MATE <= abs(value) < 2 * _MATE:
        return Cp(value)
    return MateGiven if value == _MATE else Mate(value - _MATE if value > 0 else value + _MATE)


def _read_line(board: Board, text: str, most: int | None) -> list[Move]:
    line, moves = board.copy(stack=False), []
    with contextlib.suppress(ValueError):
        for word in _NOT_THE_LINE.sub(" ", text).split()[:most]:
            promotes = _SQUARES.fullmatch(word) and line.is_legal(Move.from_uci(f"{word}q"))
            moves.append(line.push_xboard(f"{word}q" if promotes else word))  # Fairy-Max omits it
    return moves


def read_thinking(line: str, board: Board, wanted: Info) -> InfoDict:
    """Reads depth, score, time, nodes, perhaps more numbers, and a line. Others give nothing."""
    if not (match := _THINKING.fullmatch(line)):
        return {}
    depth, in_seconds, numbers, text = match.groups()
    score, time, nodes, *more = map(int, numbers.split())
    info: InfoDict = {"depth": int(depth), "time": time / (1 if in_seconds else 100)}
    info["nodes"], info["score"] = nodes, PovScore(_score(score), board.turn)
    if more and (not text or "\t" in text.removesuffix(text.lstrip())):
        info["tbhits"] = more.pop()
    if more:
        info["seldepth"] = more[0]
    if more[1:]:
        info["nps"] = more[1]
    if text.endswith("!") or "(+)" in text:
        info["lowerbound"] = True
    elif text.endswith("?") or "(-)" in text:
        info["upperbound"] = True
    info["pv"] = _read_line(board, text, None if wanted & Info.PV else 1)
    return info


def level_command(limit: Limit, turn: bool) -> str | None:
    """Its numbers are whole. Rounding the increment down never costs the engine its clock."""
    ours, increment = limit.clock(turn), limit.inc(turn)
    if ours is None and not increment and not limit.remaining_moves:
        return None
    minutes, seconds = divmod(max(1, int(ours or 0)), 60)
    return f"level {limit.remaining_moves or 0} {minutes}:{seconds:02} {int(increment or 0)}"


def averaging_level_command(seconds: float) -> str:
    """A clock on which a move has that long on average. HoiChess keeps one second in hand."""
    minutes, rest = divmod(1 + max(1, round(100 * seconds)), 60)
    return f"level 100 {minutes}:{rest:02} 0"


def clock_commands(limit: Limit, turn: bool) -> list[str]:
    ours = limit.clock(turn)
    if ours is None and limit.time is not None and limit.time % 1:
        ours = limit.time  # for engines that go by their clock, since ``st`` is rounded up
    clocks = {"time": ours, "otim": limit.clock(not turn)}
    return [f"{k} {max(1, round(100 * v))}" for k, v in clocks.items() if v is not None]


def move_time_commands(limit: Limit, has_level: bool, nps: int | str | None) -> list[str]:
    """Nodes are limited by having the engine count them as its seconds. `nps` is that feature."""
    if limit.mate is not None:
        raise EngineError("XBoard engines take a mate limit only in analysis")
    if limit.nodes is not None:
        if nps == 0:
            raise EngineError("the engine lacks the nps feature, which a limit on nodes needs")
        if (limit.time, limit.white_clock, limit.black_clock) != (None, None, None):
            raise EngineError("XBoard engines cannot be limited by both nodes and time")
        nodes = max(1, int(limit.nodes))
        # To try it on an engine that has not declared it would end HoiChess.
        return ["nps 1", f"st {nodes}"] if nps else [f"st {1 + nodes // SLOWEST_NPS}"]
    if limit.time is not None:
        return [f"st {max(1, math.ceil(limit.time))}"]
    # A depth alone would leave the last time control in force.
    return [] if has_level or limit.depth is None else [f"st {_AMPLE_SECONDS}"]
