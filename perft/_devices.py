"""Where a count runs: on the processor, or on a card."""

import functools
import re
from collections.abc import Callable, Iterable
from typing import Protocol

from chesscore import Board
from chesscore._io.files import NOTES
from chesscore._machine.memory import allocate_table
from chesscore.perft._cuda import is_irregular
from chesscore.perft._kernels import perft_kernel
from chesscore.perft._walk import Counter


class AnyCounter(Protocol):
    def work(self) -> None: ...
    def stop(self) -> None: ...
    def share_done(self) -> float: ...
    def counts(self) -> list[int]: ...


@functools.lru_cache
def card_number(device: str) -> int | None:
    """None for the processor."""
    if not (match := re.fullmatch(r"cpu|cuda(?::([0-9]{1,4}))?", str(device).lower())):
        raise ValueError(f"the device must be cpu, cuda, or a card like cuda:1, not {device!r}")
    return None if match[0] == "cpu" else int(match[1] or 0)


def card_name(device: str) -> str | None:
    """None for the processor. A card is made ready, which takes seconds the first time."""
    if (number := card_number(device)) is None:
        return None
    from chesscore.perft._cuda.card import open_card

    return open_card(number).name


def check_boards(boards: Iterable[Board], device: str) -> None:
    """For a card, refuses variants, and says if the processor will have to count some boards."""
    irregular = []
    for board in boards if card_number(device) is not None else ():
        if type(board) is not Board:
            raise ValueError(f"a card counts standard chess and Chess960, not {board.uci_variant}")
        if is_irregular(board):
            irregular.append(board)
    if irregular:
        others = f" and {len(irregular) - 1:,} more" if irregular[1:] else ""
        NOTES.warning("the processor counts what is irregular: %s%s", irregular[0].fen(), others)


def counter_maker(
    device: str,
    depth: int,
    hash_mb: int,
    bulk: bool = True,
    kernel: str | None = None,
    useful_mb: int = 0,
) -> Callable[[list[Board]], AnyCounter]:
    """Makes counters that share one table. Without `hash_mb`, a card takes up to `useful_mb`."""
    if (number := card_number(device)) is None:
        native = perft_kernel(kernel)
        table = allocate_table(hash_mb) if hash_mb else None
        return lambda boards: Counter(boards, depth, native if bulk else None, table)
    if not bulk or kernel is not None:
        raise ValueError(
            f"{'kernel=' if bulk else 'bulk=False'} is for the processor, not {device}"
        )
    # Loaded only here, since they bring NumPy.
    from chesscore.perft._cuda.card import open_card
    from chesscore.perft._cuda.counter import CardCounter
    from chesscore.perft._cuda.walk import Walk

    walk = Walk(open_card(number), depth, (hash_mb or useful_mb) << 20, may_shrink=not hash_mb)
    return functools.partial(CardCounter, depth=depth, walk=walk)
