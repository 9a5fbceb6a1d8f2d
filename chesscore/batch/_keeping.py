"""Which positions a Loader keeps: `keep` tests their fields, and `split` divides their games."""

import math
import numbers
import re
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from chesscore.batch._fields import FIELDS, Array, values_of
from chesscore.pgn._door import Check, Filter, Selection, Steps, Test, compared, parse_filters

Keep: TypeAlias = str | Sequence[str] | None
Split: TypeAlias = tuple[float, float] | None

_DIGESTS = 1 << 32
_ADVICE = (
    f"For keep, write name>=number or name=low..high for one of {', '.join(FIELDS)}, "
    "and join tests with and, or, not; where= tests a game's tags"
)


def _compared(name: str, sign: str, text: str, is_quoted: bool) -> Steps:
    if name not in FIELDS:
        raise ValueError(f"there is no field {name}")
    if sign.endswith("~"):
        raise ValueError(f"{name} is a number, so ~ does not apply")
    if sign == "!=":
        return [*_compared(name, "=", text, is_quoted), Test(Check.NOT)]
    # A field is compared as any plain number is. Its bounds are then rounded as its values were,
    # or a clock of 29.9 would be neither at least 29.9 nor equal to it.
    [test] = compared("plies", sign[0] + "=" * (sign != "="), text, is_quoted)
    low, high = test.low, test.high
    kind: Any = np.float32 if FIELDS[name].kind == np.float32 else np.float64
    with np.errstate(over="ignore"):
        low, high = kind(low), kind(high)
    low = np.nextafter(low, kind(math.inf)) if sign == ">" else low
    high = np.nextafter(high, kind(-math.inf)) if sign == "<" else high
    return [Test(Check.WITHIN, name, low=float(low), high=float(high))]


def _steps(keep: Keep) -> Steps:
    texts = [] if keep is None else [keep] if isinstance(keep, str) else keep
    if not (isinstance(texts, list | tuple) and all(isinstance(text, str) for text in texts)):
        raise TypeError(
            f"keep must be text such as 'clock>=30', or a list of it, not {keep!r:.100}"
        )
    return parse_filters(texts, _compared, _ADVICE)


def selection_for(where: Filter) -> Selection:
    """If it refuses a test that was meant for `keep`, it says so."""
    try:
        return Selection(where)
    except ValueError as error:
        if field := re.search(rf"\b({'|'.join(FIELDS)})\s*[<>=!]", str(where)):
            raise ValueError(f"{error}. To test each position's {field[1]}, use keep=") from None
        raise


def _digests(split: Split) -> range:
    match split:
        case None:
            return range(_DIGESTS)
        case [numbers.Real(), numbers.Real()] if 0 <= split[0] < split[1] <= 1:
            return range(*(round(share * _DIGESTS) for share in split))
    raise ValueError(
        "split must be two rising shares from 0 to 1, such as (0, 0.9) to train on and "
        f"(0.9, 1) to test on, not {split!r:.100}"
    )


class Keeper:
    """`fields` are those that it tests, and `labels` are what it needs of each record."""

    def __init__(self, keep: Keep, split: Split, relative: bool) -> None:
        self._steps, self._digests, self._relative = _steps(keep), _digests(split), relative
        self.fields = {test.tag for test in self._steps if test.tag}
        self.labels = {FIELDS[name].label for name in self.fields}
        if self._digests != range(_DIGESTS):
            self.labels.add("digests")

    def __str__(self) -> str:
        """The arguments that leave anything out."""
        return " and ".join(["keep="] * bool(self._steps) + ["split="] * ("digests" in self.labels))

    def _passing(self, records: Array) -> Array:
        values = {name: values_of(name, records, self._relative) for name in self.fields}
        answers: list[Array] = []
        for test in self._steps:
            if test.check == Check.WITHIN:
                answers.append((test.low <= values[test.tag]) & (values[test.tag] <= test.high))
            elif test.check == Check.NOT:
                answers.append(~answers.pop())
            elif test.check == Check.BOTH:
                answers.append(answers.pop() & answers.pop())
            else:
                answers.append(answers.pop() | answers.pop())
        return answers[0]

    def narrow(self, kept: Array, records: Array) -> None:
        """Clears the mask for each record that fails."""
        if "digests" in self.labels:
            digests = records["digests"]
            kept &= (self._digests.start <= digests) & (digests < self._digests.stop)
        if self._steps:
            kept &= self._passing(records)
