"""The options of an engine that are to be tuned."""

import contextlib
import fnmatch
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from chesscore.engine import Option
from chesscore.search._uci.bots import WIDEST_SPIN
from chesscore.search.matches._processes import Process
from chesscore.search.matches._sides import Side

_STEPS_IN_RANGE = 20


@dataclass(frozen=True)
class Knob:
    """A numeric UCI option to tune. What is None comes from the engine.

    `name` may hold ``*``, to stand for several. `step` is how far the two sides end up playing
    above and below the current value; by default it is a twentieth of the range.
    """

    name: str
    start: float | None = None
    least: float | None = None
    most: float | None = None
    step: float | None = None

    @classmethod
    def parse(cls, text: str) -> "Knob":
        """From ``NAME``, ``NAME=START``, ``NAME=START,LEAST,MOST``, or that and ``,STEP``."""
        name, is_set, numbers = text.partition("=")
        try:
            values = [float(word) for word in numbers.split(",")] if is_set else []
        except ValueError:
            values = [math.nan] * 2
        if len(values) not in (0, 1, 3, 4):
            raise ValueError(f"expected NAME or NAME=START[,LEAST,MOST[,STEP]], not {text!r}")
        return cls(name.strip(), *values)


@dataclass(frozen=True)
class Range:
    """A knob with nothing left open."""

    name: str
    start: float
    least: float
    most: float
    step: float
    is_whole: bool

    def clip(self, value: float) -> float:
        return min(max(value, self.least), self.most)


def _range_of(knob: Knob, option: Option, setting: object) -> Range:
    is_whole = option.type == "spin"
    given = setting if knob.start is None else knob.start
    least = option.min if knob.least is None else knob.least
    most = option.max if knob.most is None else knob.most
    if not is_whole and (option.type != "string" or least is None or most is None):
        raise ValueError(
            f"{option.name} is a {option.type} option: only a spin can be tuned, "
            "or a string that is given a range"
        )
    is_open = [  # an engine that declares all that an integer holds has declared nothing
        ours is None and (theirs is None or abs(theirs) >= WIDEST_SPIN)
        for ours, theirs in ((knob.least, option.min), (knob.most, option.max))
    ]
    if any(is_open):
        raise ValueError(
            f"{option.name} has no range of its own; give it one, as in "
            f"{option.name}=START,LEAST,MOST"
        )
    try:
        start, least, most = (float(str(number)) for number in (given, least, most))
    except ValueError:
        raise ValueError(f"{option.name} needs a number to start from, and a range") from None
    if not (least <= start <= most and 0 < most - least < math.inf):
        raise ValueError(f"{option.name} starts at {start:g}, so cannot be {least:g} to {most:g}")
    if is_whole:
        lowest = -math.inf if option.min is None else option.min
        highest = math.inf if option.max is None else option.max
        for limit in (least, most):
            if limit % 1 or not lowest <= limit <= highest:
                raise ValueError(
                    f"{option.name} takes whole numbers from {option.min} to {option.max}, "
                    f"not {limit:g}"
                )
    usual_step = max((most - least) / _STEPS_IN_RANGE, 0.5 * is_whole)
    step = usual_step if knob.step is None else knob.step
    if not 0 < step <= most - least:
        raise ValueError(f"the step of {option.name} must be above 0 and within its range")
    return Range(option.name, start, least, most, step, is_whole)


def _declared_options(side: Side, timeout: float) -> Mapping[str, Option]:
    if side.kind == "built-in":
        raise ValueError(f'{side.engine} has no UCI options; tune "chesscore-uci tuning" instead')
    with contextlib.closing(Process(side, timeout)) as process:
        process.start()
        return process.engine.options


def ranges_of(knobs: Iterable[Knob | str], side: Side, timeout: float) -> list[Range]:
    """Asks the engine. A later knob replaces an earlier one of the same name."""
    options, ranges = _declared_options(side, timeout), {}
    settings = {name.lower(): value for name, value in side.options.items()}
    for knob in [knobs] if isinstance(knobs, str) else knobs:
        knob = Knob.parse(knob) if isinstance(knob, str) else knob
        names = [name for name in options if fnmatch.fnmatchcase(name.lower(), knob.name.lower())]
        if not names:
            raise ValueError(
                f"{side.name} has no option {knob.name!r}; it has {', '.join(options)}"
            )
        for name in names:
            setting = settings.get(name.lower(), options[name].default)
            ranges[name] = _range_of(knob, options[name], setting)
    if not ranges:
        raise ValueError("name at least one option to tune")
    return list(ranges.values())
