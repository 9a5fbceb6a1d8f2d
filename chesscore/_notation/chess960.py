"""Scharnagl's numbering of the 960 starting positions."""

import functools
import itertools
import operator

_KNIGHT_PLACES = list(itertools.combinations(range(5), 2))


def back_rank(number: int) -> str:
    """White's pieces from the a-file to the h-file, such as ``RNBQKBNR`` for 518."""
    if not 0 <= operator.index(number) <= 959:
        raise ValueError(f"Chess960 positions are numbered 0 to 959, not {number}")
    rest, light_bishop = divmod(number, 4)
    rest, dark_bishop = divmod(rest, 4)
    knights, queen = divmod(rest, 6)
    pieces = list("RKR")
    for place in _KNIGHT_PLACES[knights]:
        pieces.insert(place, "N")
    pieces.insert(queen, "Q")
    for file in sorted([2 * light_bishop + 1, 2 * dark_bishop]):
        pieces.insert(file, "B")
    return "".join(pieces)


def placement(number: int) -> str:
    """The first field of that position's FEN."""
    pieces = back_rank(number)
    return f"{pieces.lower()}/pppppppp/8/8/8/8/PPPPPPPP/{pieces}"


@functools.cache
def numbers_by_placement() -> dict[str, int]:
    return {placement(number): number for number in range(960)}
