"""Where well-known XBoard engines depart from the protocol, and no feature says so."""

from typing import NamedTuple


class Habits(NamedTuple):
    needs_new: bool = False  # to take a move back, and after analysis
    keeps_move_time: bool = False  # once it has had ``st``, it never goes by a clock again
    answers_early: bool = False  # it may answer a ping at once, and again when it is really ready
    ignores_time_in_force: bool = False  # it hears ``time`` only while it has a side to play
    cannot_be_hurried: bool = False  # it ignores ``?``, so ``st`` gives it only whole seconds
    wastes_short_periods: bool = False  # it counts whole minutes, less a second for each move
    book_switch: str = ""  # for an engine that lists its book's moves instead of analysing
    after_analysis: tuple[str, ...] = ()
    any_depth: int = 99  # what stands for no limit; Fairy-Max hangs near 99 when it has a mate


_BY_NAME = {
    # ``exit`` takes it out of XBoard's mode too.
    "GNU Chess": Habits(
        needs_new=True, keeps_move_time=True, answers_early=True, after_analysis=("xboard",)
    ),
    # Until it has searched by the clock again, any waiting input makes it refuse legal moves.
    "Fairy-Max": Habits(
        needs_new=True, after_analysis=("new", "nopost", "sd 1", "go", "sd 60"), any_depth=60
    ),
    "HoiChess": Habits(ignores_time_in_force=True, cannot_be_hurried=True),
    "Phalanx": Habits(book_switch="book"),
    "Sjeng": Habits(wastes_short_periods=True),
}


def habits_of(name: str) -> Habits:
    return next((one for start, one in _BY_NAME.items() if name.startswith(start)), Habits())
