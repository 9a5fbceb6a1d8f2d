"""The commands embedded in comments: clocks, evaluations and arrows."""

import re
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field
from typing import Self

from chesscore import Square
from chesscore._values.arrow import Arrow, as_arrow
from chesscore._values.score import Mate, PovScore
from chesscore.pgn._nodes import Node

_ARROW = r"[RGYB](?:[a-h][1-8]){1,2}"

# These only find a command, to take it out. _commands.pxd reads what it says.
CLOCK, EMT, EVAL = (re.compile(rf"\[\s*+%{name}\s[^][]*+\]") for name in ("clk", "emt", "eval"))
ARROWS = re.compile(rf"\[\s*+%(?:csl|cal)\s++({_ARROW}(?:\s*+,\s*+{_ARROW})*+)\s*+\]")


def read_arrows(comments: list[str]) -> list[Arrow]:
    groups = [group for comment in comments for group in ARROWS.findall(comment)]
    return [Arrow.from_pgn(text.strip()) for group in groups for text in group.split(",")]


def write_seconds(command: str, seconds: float | None) -> str:
    if seconds is None:
        return ""
    minutes, milliseconds = divmod(max(0, round(1000 * seconds)), 60_000)
    rest = f"{milliseconds / 1000:06.3f}".rstrip("0").rstrip(".")
    return f"[%{command} {minutes // 60}:{minutes % 60:02}:{rest}]"


def write_score(score: PovScore | None, depth: int | None) -> str:
    if score is None:
        return ""
    white = score.white()
    value = f"#{white.mate()}" if white.is_mate() else f"{white.score(mate_score=0) / 100:.2f}"
    return f"[%eval {value}{'' if depth is None else f',{max(depth, 0)}'}]"


def write_arrows(arrows: Iterable[Arrow | tuple[Square, Square]]) -> list[str]:
    groups: dict[str, list[str]] = {"csl": [], "cal": []}
    for arrow in map(as_arrow, arrows):
        groups["csl" if arrow.tail == arrow.head else "cal"].append(arrow.pgn())
    return [f"[%{command} {','.join(texts)}]" for command, texts in groups.items() if texts]


def _without(pattern: re.Pattern[str], comment: str) -> str:
    """Removes the commands, leaving one space or line break between the words around them."""
    kept: list[str] = []
    breaks_line, start = False, 0
    matches = list(pattern.finditer(comment))
    if not matches:
        return comment
    for match in [*matches, None]:
        piece = comment[start : match.start() if match else None]
        words = piece.strip()
        before, _, after = piece.partition(words) if words else (piece, "", "")
        breaks_line |= "\n" in before
        if words:
            kept += ["\n" if breaks_line else " ", words]
            breaks_line = "\n" in after
        if match:
            breaks_line, start = breaks_line or "\n" in match[0], match.end()
    return "".join(kept[1:])


def replaced(comments: list[str], pattern: re.Pattern[str], command: str) -> list[str]:
    """The comments with `command`, which may be empty, in place of all that match."""
    result = [_without(pattern, comment) for comment in comments]
    holders = [index for index, comment in enumerate(comments) if pattern.search(comment)]
    if holders and command:
        comment = comments[holders[-1]]
        *_, last = pattern.finditer(comment)
        before = comment[: last.start()]
        if pattern.search(before):
            before = f"{_without(pattern, before)} ".lstrip()
        result[holders[-1]] = before + command + comment[last.end() :]
    else:
        result.append(command)
    return [comment for comment in result if comment]


class _LoneNode(Node):
    """Reads the commands of a comment that belongs to no game."""

    def __init__(self, comment: str, turn: bool) -> None:
        self.comments, self._turn = [comment], turn

    def turn(self) -> bool:
        return self._turn


@dataclass
class Comment:
    """A comment's text, apart from the commands embedded in it."""

    text: str = ""
    _: KW_ONLY
    arrows: list[Arrow] = field(default_factory=list)
    eval: PovScore | None = None
    eval_depth: int | None = None
    clock: float | None = None
    emt: float | None = None

    @classmethod
    def from_pgn(cls, comment: str, *, turn: bool | None = None) -> Self:
        """Parses what stands between the braces. ``[%eval #0]`` needs the side to move."""
        node, text = _LoneNode(comment, turn is not False), _without(ARROWS, comment)
        score = node.eval()
        for pattern, value in (EVAL, score), (CLOCK, node.clock()), (EMT, node.emt()):
            text = text if value is None else _without(pattern, text)  # unread, it stays as text
        if turn is None and score and score.relative == Mate(0):
            score = None
        return cls(
            text.strip(),
            arrows=read_arrows([comment]),
            eval=score,
            eval_depth=node.eval_depth() if score else None,
            clock=node.clock(),
            emt=node.emt(),
        )

    def pgn(self) -> str:
        """The text and then the commands, without the braces."""
        commands = [
            *write_arrows(self.arrows),
            write_score(self.eval, self.eval_depth),
            write_seconds("emt", self.emt),
            write_seconds("clk", self.clock),
        ]
        return " ".join(filter(None, [re.sub("[{}]", "", self.text), *commands]))

    def __str__(self) -> str:
        return self.pgn()
