"""What our UCI programs tell a match that UCI has no words for.

A match asks for asides through the environment, so other programs never notice, and a GUI never
gets one. Each is a line of JSON among the usual output, so it arrives before the answer that it
explains.
"""

import json
import os
from dataclasses import dataclass
from typing import TypeAlias

from chesscore.search._uci.failures import Failure

ASKING = {"CHESSCORE_ASIDES": "1"}
_MARK = "chesscore-aside "


@dataclass(frozen=True)
class Traits:
    """`starts_afresh` is false if only a new process makes the player forget its last game."""

    is_told_limits: bool = True
    starts_afresh: bool = True


Aside: TypeAlias = Failure | Traits
_KINDS = {kind.__name__: kind for kind in (Failure, Traits)}


def take_request() -> bool:
    """Whether asides are wanted. An engine that the player itself starts is not asked."""
    return all(os.environ.pop(name, None) == value for name, value in ASKING.items())


def as_line(aside: Aside) -> str:
    return _MARK + json.dumps([type(aside).__name__, vars(aside)])


def from_line(line: str) -> Aside | None:
    """Native code may have left the start of a line of its own in front."""
    if _MARK not in line:
        return None
    try:
        kind, fields = json.loads(line.partition(_MARK)[2])
        aside: Aside = _KINDS[kind](**fields)
    except (KeyError, TypeError, ValueError):
        return None
    return aside
