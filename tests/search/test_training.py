import functools
import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from support import SAMPLES, data_file, line_count, needs, start_command, wait_until

from chesscore import Board, search
from chesscore._machine.kernels import available_kernels
from chesscore.search import matches, training
from chesscore.search.training._model import Model, learning_kernel
from chesscore.search.training._sources import Blocks
from chesscore.search.training._train import KING_BUCKETS

SAMPLE = SAMPLES / "positions-format-1.data"
TOY = {"nodes": 30, "evaluate": "classical"}


class Interrupted(Exception):
    pass


def interrupt_at(share):
    def progress(done, total):
        if done >= share * total:
            raise Interrupted

    return progress


def rows(path):
    return sorted(record.tobytes() for record in training.read_data(path))


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    path = tmp_path_factory.mktemp("selfplay") / "toy.data"
    return SimpleNamespace(path=path, count=training.selfplay(path, 1200, **TOY))


@pytest.mark.unsanitized
@pytest.mark.slow
def test_from_self_play_to_a_match_at_toy_size(played, chesscore_command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    needs("scipy")
    zeros = {"square_tables": [[0] * 64] * 6, "mobility": [0] * 4, "passed_pawns": [0] * 8}
    zeros |= dict.fromkeys(["isolated_pawns", "doubled_pawns", "bishop_pair", "tempo"], 0)
    terms = {"piece_values": [100, 320, 330, 500, 900], **zeros}
    search.Weights(**terms, **{f"endgame_{k}": v for k, v in terms.items()}).save("material.json")
    arguments = ["-o", "tuned.json", "--start", "material.json", "--iterations", 25, "--json"]
    tuned = json.loads(chesscore_command("tune", played.path, *arguments).out)
    assert tuned["loss_after"] < 0.9 * tuned["loss_before"]
    arguments = ["-o", "toy.net", "--width", 32, "--epochs", 12, "--plot", "loss.svg", "--json"]
    rounds = json.loads(chesscore_command("train", played.path, *arguments, "--threads", 2).out)[
        "rounds"
    ]
    assert rounds[-1]["validation_loss"] < 0.7 * rounds[0]["validation_loss"]
    assert "<svg" in (tmp_path / "loss.svg").read_text()
    for stronger, weaker in [("tuned.json", "best,evaluate=material.json"), ("toy.net", "minimax")]:
        sides = [f"best,evaluate={stronger}", weaker]
        assert (
            matches.play(sides, 20, control=matches.Control(nodes=600), concurrency=2).score.share
            > 0.7
        )


def test_records_are_quiet_positions_with_legal_moves_and_fitting_results():
    records = training.read_data(SAMPLE)
    assert (len(records), records.itemsize) == (300, 32)
    for record in records:
        board, move = training.board_of(record), int(record["move"])
        assert board.is_valid()
        assert not board.is_check()
        assert board.color_at(move & 63) == board.turn == (record["ply"] % 2 == 0)
        assert board.color_at(move >> 6 & 63) != (not board.turn)


@pytest.mark.slow
def test_scores_foretell_results(played):
    records = training.read_data(played.path)
    assert len(records) == played.count
    assert np.corrcoef(records["score"].clip(-500, 500), records["result"])[0, 1] > 0.5


def test_self_play_resumes_and_extends_to_the_same_games(tmp_path):
    whole, broken = tmp_path / "whole.data", tmp_path / "broken.data"
    training.selfplay(whole, 100, threads=2, **TOY)
    with pytest.raises(Interrupted):
        training.selfplay(broken, 75, progress=interrupt_at(0.5), **TOY)
    with open(broken, "ab") as file:
        file.write(b"half a task")
    training.selfplay(broken, 100, **TOY)
    assert rows(broken) == rows(whole)
    with pytest.raises(ValueError, match="another job: its seed"):
        training.selfplay(broken, 100, seed=1, **TOY)
    training.selfplay(broken, 1, seed=1, overwrite=True, **TOY)
    assert len(rows(broken)) < len(rows(whole)) / 2


@pytest.mark.unsanitized
def test_killed_self_play_is_finished_on_dask(cluster, tmp_path):
    path, arguments = (
        tmp_path / "a.data",
        ["--games", 300, "--nodes", 30, "--evaluate", "classical"],
    )
    with start_command("selfplay", path, *arguments) as run:
        wait_until(lambda: line_count(tmp_path / "a.data.journal") > 2)
        run.kill()
    training.selfplay(path, 300, scheduler=cluster.address, **TOY)
    training.selfplay(tmp_path / "b.data", 300, threads=2, **TOY)
    assert rows(path) == rows(tmp_path / "b.data")


@pytest.mark.parametrize("command", ["selfplay", f"tune {SAMPLE} -o", f"train {SAMPLE} -o"])
def test_nothing_is_overwritten_unasked(chesscore_command, tmp_path, command):
    (mine := tmp_path / "mine").write_text("mine")
    result = chesscore_command(*command.split(), mine)
    assert (result.status, "--force" in result.err, mine.read_text()) == (2, True, "mine")
    assert list(tmp_path.iterdir()) == [mine]


def test_a_file_that_took_the_place_of_self_play_data_is_kept(tmp_path):
    training.selfplay(path := tmp_path / "a.data", 1, **TOY)
    shutil.copy(SAMPLE, path)
    with pytest.raises(FileExistsError, match="does not hold"):
        training.selfplay(path, 50, **TOY)
    assert path.read_bytes() == SAMPLE.read_bytes()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_an_empty_journal_does_not_vouch_for_data(tmp_path):
    path, journal = shutil.copy(SAMPLE, tmp_path), tmp_path / "j"
    journal.touch()
    for _ in range(2):
        with pytest.raises(FileExistsError, match="does not hold"):
            training.selfplay(path, 1, journal=journal, **TOY)
    assert rows(path) == rows(SAMPLE)


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    ("mistake", "error"), [({"threads": 0}, ValueError), ({"scheduler": "no://"}, ConnectionError)]
)
def test_forced_self_play_that_cannot_start_discards_nothing(tmp_path, mistake, error):
    if "scheduler" in mistake:
        needs("distributed")
    training.selfplay(tmp_path / "a.data", 1, **TOY)
    before = contents(tmp_path)
    with pytest.raises(error):
        training.selfplay(tmp_path / "a.data", 1, overwrite=True, **mistake, **TOY)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("journal", [None, "another.journal"])
def test_forced_self_play_leaves_a_running_job_alone(tmp_path, journal):
    path, journal = tmp_path / "a.data", journal and tmp_path / journal

    def intrude(done, total):
        with pytest.raises(ValueError, match="in use by a job that is still running"):
            training.selfplay(path, 1, seed=1, journal=journal, overwrite=True, **TOY)

    count = training.selfplay(path, 50, progress=intrude, **TOY)
    assert training.selfplay(path, 50, **TOY) == count == len(rows(path))


@pytest.mark.parametrize("spoil", [Path.unlink, Path.touch, lambda path: path.write_text("mine")])
def test_force_with_a_named_journal_resumes_or_starts_again(tmp_path, spoil):
    path, settings = tmp_path / "a.data", {"journal": tmp_path / "j", **TOY}
    training.selfplay(path, 25, **settings)
    whole, played = rows(path), []
    spoil(path)
    training.selfplay(path, 25, overwrite=True, progress=lambda *at: played.append(at), **settings)
    assert (rows(path), line_count(tmp_path / "j")) == (whole, 2)
    assert played == ([] if spoil is Path.touch else [(25, 25)])


@pytest.mark.parametrize("king_buckets", [1, 4])
def test_training_resumes_to_the_same_network(tmp_path, king_buckets):
    settings = {"width": 32, "epochs": 4, "king_buckets": king_buckets}
    training.train(SAMPLE, tmp_path / "whole.net", **settings)
    with pytest.raises(Interrupted):
        training.train(SAMPLE, tmp_path / "b.net", progress=interrupt_at(0.6), **settings)
    with pytest.raises(ValueError, match="another run: its epochs is 4, not 5"):
        training.train(SAMPLE, tmp_path / "b.net", **{**settings, "epochs": 5})
    seen = []
    training.train(
        SAMPLE, tmp_path / "b.net", progress=lambda n, of: seen.append(n / of), **settings
    )
    assert seen[0] == 0.5
    assert (tmp_path / "b.net").read_bytes() == (tmp_path / "whole.net").read_bytes()
    assert not (tmp_path / "b.net.checkpoint").exists()


@pytest.mark.parametrize(("relabelled", "resumed_at"), [(False, 0.5), (True, 0)])
def test_forced_training_resumes_only_its_own_checkpoint(tmp_path, relabelled, resumed_at):
    data, network, seen = shutil.copy(SAMPLE, tmp_path), tmp_path / "a.net", []
    settings = {"width": 32, "epochs": 4, "overwrite": True}
    network.write_text("the one to replace")
    with pytest.raises(Interrupted):
        training.train(data, network, progress=interrupt_at(0.6), **settings)
    assert network.read_text() == "the one to replace"
    if relabelled:
        np.memmap(data, training.RECORD, "r+", offset=32)["score"] //= 2
    training.train(data, network, progress=lambda n, of: seen.append(n / of), **settings)
    assert seen[0] == resumed_at


@pytest.mark.parametrize(
    ("version", "king_buckets"), [(1, None), (2, [0] * 8 + [1] * 24), (3, None)]
)
def test_a_stored_checkpoint_resumes(tmp_path, version, king_buckets):
    shutil.copy(SAMPLES / f"training-format-{version}.checkpoint", tmp_path / "a.net.checkpoint")
    settings = {"width": 32, "epochs": 2, "rate": 0.003, "lookahead": 0.8, "result_share": 0.1}
    settings["king_buckets"] = king_buckets
    first, second = training.train(SAMPLE, tmp_path / "a.net", **settings).rounds
    assert (first.seconds, second.loss < first.loss) == (1.0, True)


@pytest.mark.parametrize("kernel", available_kernels())
def test_gradients_match_finite_differences(kernel):
    learn = functools.partial(learning_kernel(kernel).learn, 32, KING_BUCKETS[4])
    model, examples = (
        Model(32, KING_BUCKETS[4], 1, None),
        Blocks([SAMPLE], 0.8, 0.1).read(np.arange(8)),
    )
    model.randomise(np.random.default_rng(1))
    weights, raw = model.weights, examples.records.view(np.uint8)
    gradient = np.zeros_like(weights)
    learn(weights, gradient, raw, examples.targets)
    steepest = np.argsort(-abs(gradient))
    for index in [*steepest[:3], *steepest[40:900:60]]:
        nudge = np.zeros_like(weights)
        nudge[index] = 0.01
        above, below = (
            learn(weights + sign * nudge, None, raw, examples.targets) for sign in (1, -1)
        )
        assert (above - below) / 0.02 == pytest.approx(gradient[index], rel=0.02)


@pytest.mark.parametrize("path", [None, SAMPLES / "toy-format-2.net"], ids=["built-in", "bucketed"])
def test_playing_computes_what_training_did(path):
    network, examples = search.Network.load(path), Blocks([SAMPLE], 0, 0).read(np.arange(20))
    model = Model(network.width, network.king_buckets, 1, None)
    model.copy_from(network)
    assert model.quantised()._weights == network._weights
    boards = list(map(training.board_of, examples.records))
    scores = np.array(
        [search.evaluate(board, network) * (1 if board.turn else -1) for board in boards]
    )
    examples.targets[:] = 1 / (1 + np.exp(-scores / 200))
    assert model.error(examples) / len(examples) < 2e-6


@pytest.mark.parametrize("name", ["toy-format-1.net", "toy-format-2.net"])
def test_a_network_that_is_grown_starts_with_the_same_scores_and_learns(tmp_path, name):
    small, boards = search.Network.load(SAMPLES / name), training.read_data(SAMPLE)[::9]
    shape = {"start": small, "width": 64, "king_buckets": 32}
    same = training.train(SAMPLE, tmp_path / "a.net", epochs=1, rate=1e-9, **shape).network
    assert (same.width, same.king_buckets) == (64, bytes(range(32)))
    for board in map(training.board_of, boards):
        assert search.evaluate(board, same) == search.evaluate(board, small)
    first, *_, last = training.train(SAMPLE, tmp_path / "b.net", epochs=3, **shape).rounds
    assert last.loss < first.loss


def loss_of(network, examples):
    model = Model(network.width, network.king_buckets, 1, None)
    model.copy_from(network)
    return model.error(examples)


def test_going_on_from_a_network_keeps_what_it_knew(tmp_path):
    start, other = search.Network.load(), tmp_path / "other.data"
    training.selfplay(other, 8, nodes=100, seed=5)
    unseen = Blocks([other], 0, 0).read(np.arange(40))
    kept, forgetful = (
        training.train(SAMPLE, tmp_path / name, start=start, epochs=1, rate=rate).network
        for name, rate in [("a.net", None), ("b.net", 0.005)]
    )
    assert loss_of(kept, unseen) < 1.05 * loss_of(start, unseen) < loss_of(forgetful, unseen) / 2


def test_rounds_on_trial_learn_and_resume(tmp_path):
    settings = {"start": search.Network.load(SAMPLES / "toy-format-2.net"), "epochs": 4}
    rounds = training.train(SAMPLE, tmp_path / "whole.net", **settings).rounds
    assert rounds[-1].loss < rounds[0].loss
    with pytest.raises(Interrupted):
        training.train(SAMPLE, tmp_path / "b.net", progress=interrupt_at(0.6), **settings)
    training.train(SAMPLE, tmp_path / "b.net", **settings)
    assert (tmp_path / "b.net").read_bytes() == (tmp_path / "whole.net").read_bytes()


def test_a_round_that_does_harm_is_undone(tmp_path, monkeypatch):
    monkeypatch.setattr(training._train, "RATE", 1000)
    start = search.Network.load(SAMPLES / "toy-format-1.net")
    done = training.train(SAMPLE, tmp_path / "a.net", start=start, epochs=1)
    assert not done.rounds[0].kept and done.network._weights == start._weights


def test_a_checkpoint_knows_every_record(tmp_path):
    data, settings = shutil.copyfile(SAMPLE, tmp_path / "a.data"), {"width": 32, "epochs": 2}
    with pytest.raises(Interrupted):
        training.train(data, tmp_path / "a.net", progress=interrupt_at(0.6), **settings)
    blocks = Blocks([data], 0, 0)
    np.memmap(data, training.RECORD, "r+", offset=32)["score"][
        blocks.training[0] * blocks.size
    ] += 1
    with pytest.raises(ValueError, match="its data file 1 had other content"):
        training.train(data, tmp_path / "a.net", **settings)


def test_weights_fade_only_with_decay(tmp_path):
    start = search.Network.load(SAMPLES / "toy-format-1.net")
    settings = {"start": start, "epochs": 20, "rate": 1e-9}
    kept, faded = (
        training.train(SAMPLE, tmp_path / f"{decay}.net", decay=decay, **settings).network
        for decay in (0, 10)
    )
    before, after = (np.abs(np.frombuffer(n._weights[:-32], "<i2")).sum() for n in (start, faded))
    assert kept._weights == start._weights and after < before


@pytest.mark.parametrize(
    ("shape", "complaint"),
    [
        ({"decay": -1}, "decay must be"),
        ({"king_buckets": 3}, "one of"),
        ({"king_buckets": [0] * 31}, "32 numbers"),
        ({"king_buckets": [0] * 31 + [2]}, "skip none"),
        ({"width": 32, "start": search.Network.load()}, "the network to start from has"),
    ],
)
def test_impossible_shapes_are_refused(tmp_path, shape, complaint):
    with pytest.raises(ValueError, match=complaint):
        training.train(SAMPLE, tmp_path / "a.net", **shape)


@pytest.mark.unsanitized
def test_tuning_to_a_pgn_file():
    needs("scipy")
    tuning = training.tune(
        data_file("pgn/carlsen.pgn"), start=search.Weights(), positions=20_000, iterations=5
    )
    assert tuning.positions == 20_000
    assert search.explain(Board(), tuning.weights)["tempo"] == 0


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda data: data[:-1], "is truncated: it has 299 of 300"),
        (lambda data: data[:20], "is truncated"),
        (lambda data: b"PK" + data, "is n.*chesscore training data"),
        (lambda data: data[:16] + b"\2" + data[17:], "of format 2"),
        (lambda data: data[:104] + b"\0" + data[105:], "record 2 is not a position"),
    ],
)
def test_unusable_data_is_refused_by_name(tmp_path, spoil, complaint):
    (path := tmp_path / "spoilt.data").write_bytes(spoil(SAMPLE.read_bytes()))
    with pytest.raises(ValueError, match=f"spoilt.data .*{complaint}"):
        training.train(path, tmp_path / "a.net")
    needs("scipy")
    with pytest.raises(ValueError, match="spoilt"):
        training.tune(path)
