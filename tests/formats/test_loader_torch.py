"""The Loader as a dataset of PyTorch's, and the example that trains on it."""

import multiprocessing
import re
import subprocess
import sys

import pytest
from support import ROOT, data_file, needs, run_python

from chesscore import Board, Move, batch, engine
from chesscore.search import mcts

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:This DataLoader will create")]
METHODS = [one for one in ("fork", "spawn") if one in multiprocessing.get_all_start_methods()]
GAMES = [f"1. {file}3 e5 2. {file}4 Nf6 3. Nf3 1-0" for file in "abcdegh"]
POSITIONS = [(game, ply) for game in range(len(GAMES)) for ply in range(5)]
OPTIONS = {"batch_size": 4, "fields": ["game", "ply"]}


@pytest.fixture
def data():
    needs("torch")
    import torch.utils.data

    return torch.utils.data


@pytest.fixture
def path(tmp_path):
    (tmp_path / "games.pgn").write_text("\n\n".join(GAMES))
    return tmp_path / "games.pgn"


def order_of(batches):
    return [
        pair for one in batches for pair in zip(one.game.tolist(), one.ply.tolist(), strict=True)
    ]


def in_workers(data, dataset, workers=2, method=METHODS[0], **options):
    options |= {"multiprocessing_context": method, "timeout": 120} if workers else {}
    return data.DataLoader(dataset, batch_size=None, num_workers=workers, **options)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("persistent", [False, True])
def test_each_epoch_has_each_position_once_in_a_new_order(data, path, method, persistent):
    needs("duckdb")
    import duckdb

    # A query can be neither pickled nor forked, and this one's order changes from run to run.
    query = duckdb.sql(f"select unnest({GAMES[:3]}) as moves order by random()")
    path.write_text("\n\n".join(GAMES[3:]))
    chained = data.ChainDataset(
        [
            batch.Loader(query, movetext="moves", **OPTIONS),
            batch.Loader(path, where=lambda tags: True, **OPTIONS),
        ]
    )
    batches = in_workers(data, chained, 2, method, persistent_workers=persistent)
    first, second = order_of(batches), order_of(batches)
    assert sorted(first) == sorted(second) == sorted(POSITIONS[:15] + POSITIONS[:20])
    assert first != second


@pytest.mark.parametrize("method", [None, *METHODS])
def test_a_dataloaders_default_batch_size_adds_no_axis(data, path, method):
    options = {"num_workers": 1, "multiprocessing_context": method} if method else {}
    batches = list(data.DataLoader(batch.Loader(path, **OPTIONS), **options))
    assert batches[0].planes.size() == (4, 19, 8, 8) and sorted(order_of(batches)) == POSITIONS


def test_a_batch_of_batches_is_refused(data, path):
    with pytest.raises(ValueError, match="give batch_size to the Loader"):
        next(iter(data.DataLoader(batch.Loader(path, 4), batch_size=2)))


def test_a_module_is_told_each_positions_board_if_it_asks(data):
    import torch

    class Plain(torch.nn.Module):
        def forward(self, planes, masks):
            return torch.zeros(masks.shape), torch.zeros(len(masks))

    class Asking(Plain):
        def forward(self, planes, masks, board_indices=None):
            seen.update(board_indices.tolist())
            return super().forward(planes, masks)

    seen = set()
    for network in Plain(), Asking():
        mcts.search(batch.Boards.start(3), network, 2)
    assert seen == {0, 1, 2}


@pytest.mark.parametrize("workers", [0, 3])
def test_the_order_can_be_repeated(data, path, workers):
    import torch

    def epochs():
        torch.manual_seed(1)
        batches = in_workers(data, batch.Loader(path, **OPTIONS), workers)
        assert all(isinstance(array, torch.Tensor) for array in next(iter(batches)))
        return order_of(batches), order_of(batches)

    first, second = epochs()
    assert sorted(first) == POSITIONS and first != second and (first, second) == epochs()


@pytest.mark.parametrize("per_file", [None, 4, 13, 100])
def test_workers_divide_a_shard(data, path, per_file, chesscore_command, monkeypatch):
    if per_file:
        monkeypatch.setattr("chesscore.batch._extracting.POSITIONS_PER_FILE", per_file)
        chesscore_command("pgn", path, "--arrays", path := path.with_name("arrays"))
    shards = [batch.Loader(path, shard=n, shards=2, **OPTIONS) for n in range(2)]
    found = [order_of(in_workers(data, shard, n)) for n, shard in enumerate(shards, 2)]
    assert sorted(found[0] + found[1]) == POSITIONS
    assert sorted(found[0]) == sorted(order_of(shards[0]))


@pytest.mark.skipif("fork" not in METHODS, reason="a local class cannot be pickled")
def test_a_program_can_still_share_out_the_games_itself(data, path):
    class MadeInWorkers(data.IterableDataset):
        def __iter__(self):
            return iter(batch.Loader(path, shard=data.get_worker_info().id, shards=2, **OPTIONS))

    class MadeBefore(data.IterableDataset):
        loaders = tuple(batch.Loader(path, shard=n, shards=2, **OPTIONS) for n in range(2))

        def __iter__(self):
            return iter(self.loaders[data.get_worker_info().id])

    class Subclass(batch.Loader):
        def __iter__(self):
            return (one._replace(planes=one.planes / 2) for one in super().__iter__())

    for dataset in MadeInWorkers(), MadeBefore(), Subclass(path, **OPTIONS):
        assert sorted(order_of(in_workers(data, dataset))) == POSITIONS


def test_pytorch_is_optional_and_may_be_imported_later(data, path):
    result = run_python(f"""
import sys
from chesscore import batch
loader = batch.Loader({str(path)!r})
assert len(list(loader)) == 1 and isinstance(loader, batch.Loader) and "torch" not in sys.modules
from torch.utils.data import DataLoader
print(*[len(one.actions) for one in DataLoader(loader, batch_size=None)])
""")
    assert result.stdout == "35\n", result.stderr


def test_the_example_learns_and_plays(data, tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    example, weights = [sys.executable, str(ROOT / "examples/human_moves.py")], str(tmp_path / "w")
    training = [*example, "train", data_file("pgn/lichess-2025-05.pgn"), weights, "--epochs", "1"]
    report = subprocess.check_output(training, text=True, timeout=600)
    guessed, by_chance = map(float, re.findall(r"([\d.]+)%", report))
    assert guessed > 2 * by_chance
    games = []
    with engine.SimpleEngine.popen_uci([*example, "play", weights], timeout=120) as player:
        for rating in 600, 2800:
            player.configure({"rating": rating})
            board = Board()
            while board.ply() < 60 and not board.is_game_over():
                board.push(player.play(board, engine.Limit(time=5)).move)
            games.append(board.move_stack)
        odd = [Move.from_uci("b1a3")]
        assert player.play(Board(), engine.Limit(time=5), root_moves=odd).move in odd
    assert games[0] != games[1]
