"""What every XBoard command stands on: the features, error replies, and pings."""

import collections

from chesscore.engine._session import Alarm, Cue, Due, Session, Steps
from chesscore.engine._types import EngineError, Option
from chesscore.engine._xboard_habits import Habits, habits_of
from chesscore.engine._xboard_text import read_features, read_option, refused_command

_FEATURE_SECONDS = 2.0  # the protocol's own wait for an engine that never says ``done``
_LULL_SECONDS = 0.25  # after which an engine that has no way to say so is taken to be done
_MOST_LINES = 1000  # that are kept while waiting for a pong
_KNOWN_FEATURES = """
    ping setboard playother san usermove time draw sigint sigterm reuse analyze myname variants
    colors ics name pause nps debug memory smp egt option exclude done
""".split()
_UNWANTED = {"reuse": 0, "sigterm": 1, "sigint": 1, "san": 1}
# The answer stands whether or not the engine knows these commands.
_OPTIONAL = """
    xboard protover accepted rejected random name rating computer post nopost hard easy time otim
    draw result ? .
""".split()


def listed(feature: int | str) -> list[str]:
    return str(feature).replace(",", " ").split()


class XBoardExchange(Session):
    def __init__(self) -> None:
        super().__init__()
        self.features: dict[str, int | str] = {}
        self._refusal: str | None = None  # raised once the engine is at rest
        self._pings = self._pongs = 0
        self._pongs_each = 1
        self._habits = Habits()

    def _take_feature(self, name: str, value: int | str) -> str:
        """Returns the reply."""
        if name == "option":
            if not (option := read_option(str(value))).name:
                return f"rejected option {value}"
            if option.name not in self.options:
                self.declare(option)
        else:
            self.features[name] = value
        is_accepted = name in _KNOWN_FEATURES and _UNWANTED.get(name) != value
        return f"{'accepted' if is_accepted else 'rejected'} {name}"

    def _hear_features(self) -> Steps[None]:
        yield "protover 2"
        yield Due(0)
        yield Alarm(_FEATURE_SECONDS)
        while not self.features.get("done") and (line := (yield Cue.LISTEN)) is not Cue.ALARM:
            for name, value in read_features(line) if isinstance(line, str) else []:
                yield self._take_feature(name, value)
                if name == "done":
                    yield Alarm(None)

    def initialize(self) -> Steps[None]:
        yield "xboard"
        yield from self._hear_features()
        if not self.features:
            yield from self._hear_features()  # GNU Chess can lose a line that comes as it starts
        if not self.features:
            raise EngineError("the engine declares no feature of XBoard's protocol, version 2")
        if "myname" in self.features:
            self.id["name"] = str(self.features["myname"])
        if self.features.get("memory"):
            self.declare(Option("memory", "spin", 16, 1, None, None))
        if self.features.get("smp"):
            self.declare(Option("cores", "spin", 1, 1, None, None))
        for kind in listed(self.features.get("egt", "")):
            self.declare(Option(f"egtpath {kind}", "path", None, None, None, None))
        self._habits = habits_of(self.id.get("name", ""))
        if self._habits.answers_early:
            yield from self._ready()
            yield from self._lull()  # to learn how often it answers a ping

    def overhear(self, line: str) -> None:
        if line.endswith(f"pong {self._pings}"):
            self._pongs += 1
            self._pongs_each = min(2, max(self._pongs_each, self._pongs))
        for name, value in read_features(line):
            if name == "option":
                self._take_feature(name, value)

    def _listen(self) -> Steps[str | Cue]:
        line: str | Cue = yield Cue.LISTEN
        if isinstance(line, str):
            self.overhear(line)
            if refused_command(line) not in (None, *_OPTIONAL):
                self._refusal = self._refusal or line
        return line

    def _lull(self) -> Steps[collections.deque[str | Cue]]:
        heard = collections.deque[str | Cue](maxlen=_MOST_LINES)
        yield Alarm(_LULL_SECONDS)
        while (line := (yield from self._listen())) is not Cue.ALARM:
            heard.append(line)
        return heard

    def _ready(self) -> Steps[list[str]]:
        """Waits until the engine has obeyed all so far. Returns what it said, or raises that."""
        yield Due(0)
        if self.features.get("ping"):
            self._pings, self._pongs = self._pings + 1, 0
            yield f"ping {self._pings}"
            heard = collections.deque[str | Cue](maxlen=_MOST_LINES)
            while self._pongs < self._pongs_each:
                heard.append((yield from self._listen()))
        else:
            heard = yield from self._lull()
        refusal, self._refusal = self._refusal, None
        if refusal:
            self.first_game = True  # its board may no longer be ours
            raise EngineError(refusal)
        return [line for line in heard if isinstance(line, str)]
