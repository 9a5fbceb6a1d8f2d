"""The links of a batch's games are counted by hand, so each way of sharing them must free them."""

import contextlib
import copy
import gc
import pickle
import tracemalloc

import numpy as np
import pytest

from chesscore import batch
from chesscore.search import mcts

COUNT = 128


def play(boards, plies=10):
    for ply in range(plies):
        boards.reset(boards.step(boards.random_actions(ply)).done)
    return boards


def branch(boards):
    for twin in boards.copy(), copy.deepcopy(boards), boards[::2], boards[[0] * COUNT]:
        play(twin, 3)


def overwrite(boards):
    boards[:] = boards[::-1]
    boards[::2] = play(batch.Boards.start(COUNT // 2))
    boards[1::2] = boards[0]


def refuse_a_step(boards):
    actions = boards.random_actions(0)
    actions[-1] = boards.legal_mask()[-1].argmin()
    with pytest.raises(ValueError):
        boards.step(actions)


def search(boards):
    def indifferent(planes, masks):
        return np.zeros(masks.shape, np.float32), np.zeros(len(masks), np.float32)

    mcts.search(boards, indifferent, 4)


def search_until_the_network_fails(boards):
    answers = iter([(np.zeros((COUNT, batch.ACTIONS), np.float32), np.zeros(COUNT))] * 2)
    with contextlib.suppress(ZeroDivisionError):
        mcts.search(boards, lambda planes, masks: next(answers, None) or 1 / 0, 4)


USES = {
    "long games": lambda boards: play(boards, 60),
    "branching": branch,
    "overwriting": overwrite,
    "resetting": lambda boards: boards.reset(),
    "joining": lambda boards: batch.concatenate([boards, boards]),
    "pickling": lambda boards: pickle.loads(pickle.dumps(boards)),
    "from boards": lambda boards: batch.Boards.from_boards(list(boards)),
    "from a file": lambda boards: batch.Boards.from_pgn("games.pgn"),
    "a refused step": refuse_a_step,
    "a tree search": search,
    "a failed tree search": search_until_the_network_fails,
}


def memory_kept_by(use):
    before = tracemalloc.get_traced_memory()[0]
    use(play(batch.Boards.start(COUNT)))
    gc.collect()
    return tracemalloc.get_traced_memory()[0] - before


@pytest.mark.parametrize("name", USES)
def test_a_batch_frees_its_games(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "games.pgn").write_text("1. e4 e5 2. Nf3 Nc6 1-0\n\n" * COUNT)
    memory_kept_by(USES[name])  # imports, which need not be traced
    tracemalloc.start()
    try:
        # A leak keeps memory every time, while Python's and NumPy's caches fill up. The smallest
        # segment of links has 48 bytes, and a leak would lose one for each board.
        assert any(memory_kept_by(USES[name]) < 24 * COUNT for _ in range(50))
    finally:
        tracemalloc.stop()
