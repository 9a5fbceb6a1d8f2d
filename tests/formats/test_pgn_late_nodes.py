"""A game's nodes are made when they are first asked for, and no program can tell."""

import copy
import io
import logging
import pickle

import pytest

from chesscore import Move, pgn

TEXT = "{Start} 1. e4 {a} {b} e5 {} 2. Nf3 {c} Nc6 3. Bb5 {d} *"
NEW = Move.from_uci("a2a3")


class NodeByNode(pgn.GameBuilder):
    """A subclass is told of each move, and makes its node at once."""


def both(text=TEXT):
    return [pgn.read_game(io.StringIO(text), Visitor=one) for one in (pgn.GameBuilder, NodeByNode)]


CHANGES = {
    "none": lambda game: None,
    "looking": lambda game: game.end(),
    "adding": lambda game: game.add_variation(NEW),
    "promoting": lambda game: game.add_main_variation(NEW),
    "extending": lambda game: game.end().add_variation(Move.from_uci("a7a6")),
    "replacing": lambda game: setattr(game, "variations", []),
    "cutting": lambda game: game[0][0][0].variations.clear(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_changing_a_game_while_its_moves_are_iterated(change):
    for taken in range(7):
        seen = []
        for game in both():
            moves = iter(game.mainline_moves())
            first = [next(moves, None) for _ in range(taken)]
            CHANGES[change](game)
            seen.append((first, list(moves), list(moves), str(game)))
        assert seen[0] == seen[1]


@pytest.mark.parametrize("interruption", ["", "$1", "(1... c5 {e})", "{e} $2 {f}", "()", "1-0"])
@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_the_tree_is_the_same_wherever_nodes_become_necessary(interruption, duplicate):
    for before in ("{Start}", "1. e4", "{b}", "2. Nf3", "*"):
        late, early = both(TEXT.replace(before, f"{interruption} {before}"))
        assert str(duplicate(late)) == str(late) == str(early)
        assert all(node.parent.next() is node for node in late.mainline())


def test_a_log_handler_may_look_at_a_game_that_is_being_read():
    handler, seen = logging.Handler(), []
    handler.emit = lambda record: seen.append(record.args[1].end().ply())
    pgn.LOGGER.addHandler(handler)
    try:
        late, early = both("1. e4 e5 ) {a} 2. Nf3 Nc6 *")
    finally:
        pgn.LOGGER.removeHandler(handler)
    assert seen == [2, 2]
    assert late.end().ply() == 4
    assert str(late) == str(early)
