"""The patterns that python-chess 1.11 offered, with the same groups. Our reader uses none."""

import re

_TIME = r"(?P<hours>\d{1,9}):(?P<minutes>\d{1,9}):(?P<seconds>\d{1,9}(?:\.\d*)?)"
_SCORE = r"#(?P<mate>[-+]?\d{1,9})|(?P<cp>[-+]?(?:\d{0,10}\.\d\d?|\d{1,10}\.?))"
_ARROW = r"[RGYB](?:[a-h][1-8]){1,2}"
_NAME = r"[A-Za-z0-9][\w+#=:-]*"
_MOVE = (
    r"[KQRBN]?[a-h]?[1-8]?[x-]?[a-h][1-8](?:=?[KQRBNkqrbn])?|[KQRBNP]?@[a-h][1-8]"
    r"|O-O(?:-O)?|0-0(?:-0)?|0000|@@@@|Z0|--"
)
_TOKENS = [_MOVE, r"\{.*", ";.*", r"\$\d+", r"\(", r"\)", r"1-0|0-1|1/2-1/2|\*", "[!?]{1,2}"]


def _command(name: str, value: str) -> re.Pattern[str]:
    return re.compile(rf"(?P<prefix>\s?)\[%{name}\s{value}\](?P<suffix>\s?)")


TAG_NAME_REGEX = re.compile(rf"^{_NAME}\Z", re.ASCII)
TAG_REGEX = re.compile(rf'^\[({_NAME})\s+"([^\r]*)"\]\s*$', re.ASCII)
MOVETEXT_REGEX = re.compile("|".join(f"({token})" for token in _TOKENS), re.DOTALL | re.ASCII)
SKIP_MOVETEXT_REGEX = re.compile("[;{}]")
CLOCK_REGEX = _command("clk", _TIME)
EMT_REGEX = _command("emt", _TIME)
EVAL_REGEX = _command("eval", rf"(?:{_SCORE})(?:,(?P<depth>\d{{1,9}}))?")
ARROWS_REGEX = _command("(?:csl|cal)", rf"(?P<arrows>{_ARROW}(?:,{_ARROW})*)")
