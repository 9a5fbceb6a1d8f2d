"""Why a player gave no move, in a form that can leave its process."""

import traceback
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Self

from chesscore._io.user_objects import is_installed

_LONGEST_SUMMARY = 400
_LONGEST_TRACEBACK = 20_000
_CALLERS = ("chesscore", "importlib", "_frozen_importlib", "_frozen_importlib_external")


class BadAnswerError(ValueError):
    """A bot returned no legal move. The text says what it did, and lacks only a subject."""


def _is_ours(frame: FrameType) -> bool:
    """Whether it is of the code that loads and calls a player."""
    spec = frame.f_globals.get("__spec__")  # a program's own name is only __main__
    return str(spec.name if spec else frame.f_globals.get("__name__")).split(".")[0] in _CALLERS


@dataclass(frozen=True)
class Failure:
    """`place` is the last line of the user's code that the exception left, if there is one.

    If nothing was raised, because the answer itself was wrong, there is no `traceback`.
    """

    summary: str
    traceback: str = ""
    place: str = ""

    @classmethod
    def of(cls, error: BaseException) -> Self:
        said = " ".join(str(error).split())[:_LONGEST_SUMMARY] or "no reason was given"
        if isinstance(error, BadAnswerError):
            return cls(said)
        start = error.__traceback__
        while start and _is_ours(start.tb_frame):
            start = start.tb_next
        theirs = [(frame, line) for frame, line in traceback.walk_tb(start) if not _is_ours(frame)]
        place = ""
        if theirs:
            own = [one for one in theirs if not is_installed(one[0].f_code.co_filename)]
            frame, line = (own or theirs)[-1]
            place = f"{Path(frame.f_code.co_filename).name}:{line} in {frame.f_code.co_name}"
        lines = traceback.format_exception(type(error), error, start or error.__traceback__)
        return cls(f"{type(error).__name__}: {said}", "".join(lines)[-_LONGEST_TRACEBACK:], place)

    def __str__(self) -> str:
        return f"{self.summary}, at {self.place}" if self.place else self.summary
