"""The patterns that python-chess 1.11 offered, with the same groups. Our reader uses none."""

import re

from chesscore.pgn._annotations import ARROWS, CLOCK, EMT, EVAL

_NAME = r"[A-Za-z0-9][\w+#=:-]*"
_MOVE = (
    r"[KQRBN]?[a-h]?[1-8]?[x-]?[a-h][1-8](?:=?[KQRBNkqrbn])?|[KQRBNP]?@[a-h][1-8]"
    r"|O-O(?:-O)?|0-0(?:-0)?|0000|@@@@|Z0|--"
)
_TOKENS = [_MOVE, r"\{.*", ";.*", r"\$\d+", r"\(", r"\)", r"1-0|0-1|1/2-1/2|\*", "[!?]{1,2}"]


def _with_spaces(command: re.Pattern[str]) -> re.Pattern[str]:
    return re.compile(rf"(?P<prefix>\s?){command.pattern}(?P<suffix>\s?)")


TAG_NAME_REGEX = re.compile(rf"^{_NAME}\Z", re.ASCII)
TAG_REGEX = re.compile(rf'^\[({_NAME})\s+"([^\r]*)"\]\s*$', re.ASCII)
MOVETEXT_REGEX = re.compile("|".join(f"({token})" for token in _TOKENS), re.DOTALL | re.ASCII)
SKIP_MOVETEXT_REGEX = re.compile("[;{}]")
CLOCK_REGEX = _with_spaces(CLOCK)
EMT_REGEX = _with_spaces(EMT)
EVAL_REGEX = _with_spaces(EVAL)
ARROWS_REGEX = _with_spaces(ARROWS)
