"""UCI's lines, from the client's side."""

import contextlib
import itertools
import re
from collections.abc import Iterable
from typing import Any, cast

from chesscore import STARTING_FEN, Board, Move
from chesscore._values.score import Cp, Mate, PovScore, PovWdl, Wdl
from chesscore.engine._types import BestMove, EngineError, Info, InfoDict, Limit, Option

_COUNTS = "depth seldepth nodes multipv currmovenumber hashfull nps tbhits cpuload".split()
_INFO_KEYWORDS = {*_COUNTS, *"time score pv currmove refutation currline ebf wdl sbhits".split()}


def read_option(text: str) -> Option:
    """Reads what follows ``option``."""
    name, _, rest = f" {text}".partition(" name ")[2].partition(" type ")
    kind, _, rest = rest.strip().partition(" ")
    keywords = "default" if kind == "string" else "default|min|max|var"
    _, *parts = re.split(rf"(?:^|\s)({keywords})(?=\s|$)", rest, maxsplit=int(kind == "string"))
    pairs = [(key, value.strip()) for key, value in zip(parts[::2], parts[1::2], strict=True)]
    given = dict(pairs)
    least, most = (_integer(given.get(bound, "")) for bound in ("min", "max"))
    default: Any = given.get("default")
    if kind in ("spin", "check"):
        default = _integer(default or "") if kind == "spin" else default == "true"
    choices = [value for key, value in pairs if key == "var"]
    return Option(name.strip(), kind, default, least, most, choices)


def _integer(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[-+]?\d{1,30}", text) else None


def _read_line(board: Board, words: Iterable[str]) -> list[Move]:
    """The moves up to the first that is not legal."""
    line, moves = board.copy(stack=False), []
    with contextlib.suppress(ValueError):
        for word in words:
            moves.append(line.push_uci(word))
    return moves


def _read_field(keyword: str, words: list[str], board: Board, wanted: Info) -> dict[str, Any]:
    if keyword in _COUNTS:
        return {keyword: int(words[0])}
    if keyword in ("time", "ebf"):
        return {keyword: float(words[0]) / (1000 if keyword == "time" else 1)}
    if keyword == "currmove":
        return {keyword: Move.from_uci(words[0])}
    if keyword == "wdl":
        return {keyword: PovWdl(Wdl(*(int(words[index]) for index in range(3))), board.turn)}
    if keyword == "score" and wanted & Info.SCORE:
        score = {"cp": Cp, "mate": Mate}[words[0]](int(words[1]))
        bounds: dict[str, bool] = {
            bound: True for bound in ("lowerbound", "upperbound") if bound in words
        }
        return {keyword: PovScore(score, board.turn), **bounds}
    if keyword == "pv" and wanted & Info.PV:
        return {keyword: _read_line(board, words)}
    if keyword == "refutation" and wanted & Info.REFUTATION:
        refuted, *line = _read_line(board, words)
        return {keyword: {refuted: line}}
    if keyword == "currline" and wanted & Info.CURRLINE:
        return {keyword: {int(words[0]): _read_line(board, words[1:])}}
    return {}


def read_info(text: str, board: Board, wanted: Info) -> InfoDict:
    """Reads what follows ``info``, leaving out any field that is malformed."""
    info: dict[str, Any] = {}
    text, *remark = re.split(r"(?:^|\s)string(?:\s|$)", text, maxsplit=1)
    if remark:
        info["string"] = remark[0]
    words = text.split()
    starts = [index for index, word in enumerate(words) if word in _INFO_KEYWORDS]
    for start, end in itertools.pairwise([*starts, len(words)]):
        with contextlib.suppress(ValueError, LookupError):
            info |= _read_field(words[start], words[start + 1 : end], board, wanted)
    return cast(InfoDict, info if wanted else {})


def read_best_move(text: str, board: Board) -> BestMove:
    """Reads what follows ``bestmove``."""
    words = text.split()
    if not words or words[0] in ("(none)", "NULL"):
        return BestMove(None, None)
    moves = _read_line(board, [words[0].lower(), *(words[2:3] if words[1:2] == ["ponder"] else [])])
    if not moves:
        raise EngineError(f"the engine played {words[0]!r}, which is not legal in {board.fen()}")
    return BestMove(moves[0], moves[1] if moves[1:] else None)


def position_command(board: Board, chess960: bool) -> str:
    # Engines do not take null moves, so a history that has one is left out.
    moves = board.move_stack if all(board.move_stack) else []
    line = board.root() if moves else board.copy(stack=False)
    fen = line.fen(shredder=chess960, en_passant="fen")
    words = ["position", "startpos" if fen == STARTING_FEN else f"fen {fen}"]
    if moves:
        words.append("moves")
    for move in moves:
        words.append(line.uci(move, chess960=chess960))
        line.push(move)
    return " ".join(words)


def go_command(limit: Limit | None, root_moves: list[str] | None, ponder: bool = False) -> str:
    words = ["go", *["ponder"] * ponder]
    if limit is None:
        words.append("infinite")
    else:
        times = {"wtime": limit.white_clock, "btime": limit.black_clock, "movetime": limit.time}
        increments = {"winc": limit.white_inc, "binc": limit.black_inc}
        counts = {"depth": limit.depth, "nodes": limit.nodes, "mate": limit.mate}
        words += [f"{k} {max(1, round(1000 * v))}" for k, v in times.items() if v is not None]
        words += [f"{k} {round(1000 * v)}" for k, v in increments.items() if v is not None]
        words += [f"{k} {max(1, int(v))}" for k, v in counts.items() if v is not None]
        if limit.remaining_moves:
            words.append(f"movestogo {int(limit.remaining_moves)}")
    if root_moves is not None:
        words += ["searchmoves", *(root_moves or ["0000"])]
    return " ".join(words)
