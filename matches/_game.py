"""Refereeing one game."""

import datetime
import time
from dataclasses import dataclass, field

from chesscore import COLOR_NAMES, COLORS, WHITE, Board, pgn
from chesscore.pgn._door import natural_end
from chesscore.search._door import Limits
from chesscore.search.matches._conditions import Adjudication, Control
from chesscore.search.matches._contestants import Contestant, DrawClaimError, ForfeitError, Reply
from chesscore.syzygy import Tablebase

_MATE_SCORE = 100_000


@dataclass(frozen=True)
class Game:
    """A finished game. `termination` is the PGN tag, and `reason` says more.

    `traceback` is that of a side that crashed. A journal does not keep it.
    """

    white: str
    black: str
    result: str
    termination: str
    reason: str
    pgn: str = field(repr=False)
    traceback: str = field(default="", compare=False, repr=False)

    @property
    def white_points(self) -> float:
        """1, 0.5 or 0."""
        return {"1-0": 1.0, "0-1": 0.0}.get(self.result, 0.5)

    @property
    def is_forfeit(self) -> bool:
        """Whether a side crashed, hung, ran out of time or made an illegal move."""
        return self.termination not in ("normal", "adjudication")


@dataclass
class Seat:
    name: str
    contestant: Contestant
    control: Control

    def __post_init__(self) -> None:
        self.left, self.moves_to_go = self.control.base, self.control.moves

    def limits(self) -> Limits:
        return self.control._limits(self.left, self.moves_to_go)

    def charge(self, seconds: float) -> None:
        if self.left is None or self.control.base is None:
            return
        if seconds > self.left:
            raise ForfeitError("time forfeit", f"ran out of time by {seconds - self.left:.3f} s")
        self.left += self.control.increment - seconds
        if self.moves_to_go == 1:
            self.left, self.moves_to_go = self.left + self.control.base, self.control.moves
        elif self.moves_to_go:
            self.moves_to_go -= 1


def _comment(reply: Reply, seconds: float) -> str:
    """The mover's own score, as other match runners write it."""
    if reply.score is None:
        return f"{seconds:.3f}s"
    score = reply.score.relative
    mate = score.mate()
    worth = (
        f"{(score.score() or 0) / 100:+.2f}" if mate is None else f"{'-+'[mate > 0]}M{abs(mate)}"
    )
    return f"{worth}/{reply.depth or 0} {seconds:.3f}s"


def _known_result(tablebase: Tablebase, board: Board) -> tuple[str, str] | None:
    """A table's result only holds while the half-move clock is 0."""
    wdl = None if board.halfmove_clock else tablebase.get_wdl(board)
    if wdl is None:
        return None
    if abs(wdl) < 2:
        return "1/2-1/2", "the tablebase says drawn"
    return "1-0" if board.turn == (wdl > 0) else "0-1", "the tablebase says won"


def _play_out(
    board: Board,
    seats: dict[bool, Seat],
    adjudication: Adjudication | None,
    tablebase: Tablebase,
    seed: int,
    comments: list[str],
) -> tuple[str, str, str, str]:
    """The result, the termination, the reason, and any traceback."""
    scores: list[int | None] = []
    try:
        for color in COLORS:
            seats[color].contestant.new_game(2 * seed + color, board)
        while not (ending := natural_end(board)):
            ruling = _known_result(tablebase, board)
            if adjudication and not ruling:
                ruling = adjudication._decide(scores, board.fullmove_number)
            if ruling:
                return ruling[0], "adjudication", ruling[1], ""
            color, seat = board.turn, seats[board.turn]
            limits, rival = seat.limits(), seats[not color].limits()
            started = time.perf_counter()
            reply = seat.contestant.reply(board, limits, rival)
            seat.charge(seconds := time.perf_counter() - started)
            board.push(reply.move)
            scores.append(
                reply.score.white().score(mate_score=_MATE_SCORE) if reply.score else None
            )
            comments.append(_comment(reply, seconds))
    except DrawClaimError:
        return "1/2-1/2", "normal", f"{COLOR_NAMES[color].title()} claims a draw", ""
    except ForfeitError as forfeit:
        saved = forfeit.termination == "time forfeit" and board.has_insufficient_material(not color)
        result = "1/2-1/2" if saved else "0-1" if color else "1-0"
        reason = f"{COLOR_NAMES[color].title()} {forfeit}"
        return result, forfeit.termination, reason, forfeit.traceback
    return ending.result, "normal", ending.reason, ""


def play_game(
    opening: Board,
    white: Seat,
    black: Seat,
    adjudication: Adjudication | None,
    tablebase: Tablebase,
    seed: int,
    round_name: str,
) -> Game:
    board, comments = opening.copy(), ["book"] * len(opening.move_stack)
    seats = {WHITE: white, not WHITE: black}
    result, termination, reason, traceback = _play_out(
        board, seats, adjudication, tablebase, seed, comments
    )
    game = pgn.Game.from_board(board)
    game.headers.update(
        Event="chesscore match",
        Date=f"{datetime.date.today():%Y.%m.%d}",
        Round=round_name,
        White=white.name,
        Black=black.name,
        Result=result,
        Termination=termination,
    )
    if (clock := white.control._pgn_tag()) == black.control._pgn_tag():
        game.headers["TimeControl"] = clock
    else:
        game.headers.update(WhiteTimeControl=clock, BlackTimeControl=black.control._pgn_tag())
    for node, comment in zip(game.mainline(), comments, strict=True):
        node.comments = [comment]
    game.end().comments = [", ".join([*game.end().comments, reason])]
    text = game.accept(pgn.StringExporter())
    return Game(white.name, black.name, result, termination, reason, text, traceback)
