"""Indexing, copying, storing and loading batches."""

import collections
import copy
import io
import pickle
import random

import numpy as np
import pytest
from support import SAMPLES, arbitrary_boards, random_game, rounds

from chesscore import Board, Termination, batch, pgn
from chesscore.batch import Boards

SHUFFLE = "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1"


def after(sans):
    board = Board()
    for san in sans.split():
        board.push_san(san)
    return board


def games_of(boards):
    return [(board.root().fen(), board.move_stack, board.fen(), board.chess960) for board in boards]


@pytest.fixture(scope="module")
def text():
    rng, games = random.Random(1), []
    for number in range(30):
        *_, last = random_game(rng, 50)
        games.append(pgn.Game.from_board(last))
        games[-1].headers.update(Result=rng.choice(["1-0", "0-1"]), WhiteElo=str(1000 + number))
    return "\n\n".join(map(str, games))


@pytest.fixture
def files(tmp_path, text, chesscore_command, monkeypatch):
    monkeypatch.setattr("chesscore.batch._extracting.POSITIONS_PER_FILE", 400)
    (tmp_path / "games.pgn").write_text(text)
    assert not chesscore_command("pgn", tmp_path / "games.pgn", "--arrays", tmp_path / "a").status
    return tmp_path / "games.pgn", tmp_path / "a"


def test_indexing_is_numpys(text):
    boards = Boards.from_pgn(io.StringIO(text))
    nodes = [node for game in pgn.read_games(io.StringIO(text)) for node in game.mainline()]
    expected, numbers = games_of(node.parent.board() for node in nodes), np.arange(len(boards))
    assert games_of(boards) == expected and boards.fens() == [game[2] for game in expected]
    assert np.array_equal(boards.ratings, np.c_[1000 + boards.games, 0 * numbers])
    for index in slice(None, 9, -7), [3, -1, 3], numbers % 5 == 0, [], np.uint8([200, 1]):
        part = boards[index]
        assert games_of(part) == [expected[n] for n in numbers[index]]
        assert np.array_equal(part.actions, boards.actions[index])
    for index in [len(boards)], [True], [0.5], [[1]], (1, 2), -len(boards) - 1:
        with pytest.raises(IndexError):
            boards[index]
    boards[:-1] = boards[1:]
    boards[[0, 2]] = after("e4")
    [put] = games_of([after("e4")])
    assert games_of(boards[:4]) == [put, expected[2], put, expected[4]]
    assert boards.results[0] == batch.UNFINISHED and boards.actions[0] == -1
    with pytest.raises(ValueError, match="2 boards in 3 places"):
        boards[:3] = boards[:2]


@pytest.mark.parametrize(
    "moved",
    [
        lambda boards: boards[::-1],
        lambda boards: copy.deepcopy(boards),
        lambda boards: pickle.loads(pickle.dumps(boards)),
        lambda boards: batch.concatenate([Boards.start(0), boards]),
    ],
)
def test_repetitions_and_starts_travel_and_copies_move_alone(moved):
    boards, game = Boards.start(1), after(f"{SHUFFLE} Ng8")
    actions = [batch.move_to_index(m, n % 2 == 0) for n, m in enumerate(game.move_stack)]
    for action in actions[:-1]:
        boards.step([action])
    other = moved(boards)
    assert other.step(actions[-1:]).endings[0] == Termination.THREEFOLD_REPETITION.value
    assert games_of(boards) == games_of([after(SHUFFLE)]) and games_of(other) == games_of([game])
    other.reset()
    assert games_of(other) == games_of([Board()])


def test_any_board_survives_a_pickle():
    boards = [*arbitrary_boards(2, 200), after("e4 -- d4 --")]
    for board in boards[::2]:
        for _ in range(3):
            for move in list(board.pseudo_legal_moves)[-1:]:
                board.push(move)
    boards[-1].halfmove_clock = 7
    many = Boards.from_boards(boards)
    assert games_of(pickle.loads(pickle.dumps(many))) == games_of(many)
    assert many.fens() == [board.fen() for board in boards]


def test_stored_batches_still_open():
    boards = pickle.loads((SAMPLES / "boards-format-1.pickle").read_bytes())
    assert games_of(boards) == games_of([after("e4 e5"), Board.from_chess960_pos(3)])
    old, new = (batch.load(SAMPLES / f"arrays-format-{n}.npz") for n in (1, 2))
    assert old.fens() == new.fens() == [b.fen() for b in (Board(), after("e4"), Board())]
    assert old.results.tolist() == new.results.tolist() == [1, 1, 0]


def test_damage_is_refused_by_name(files, tmp_path):
    path, rng = files[1] / "positions-000001.npz", np.random.default_rng(0)
    with np.load(path) as archive:
        arrays = dict(archive)
    broken, refusals = tmp_path / "broken.npz", 0
    for _ in rounds(60):
        name = rng.choice(["bitboards", "castling", "history", "history_moves", "history_starts"])
        changed = arrays[name].copy()
        changed.view(np.uint8).flat[rng.integers(changed.nbytes)] ^= 1 << rng.integers(8)
        np.savez(broken, **{**arrays, name: changed})
        try:
            batch.load(broken).planes(layout="leela")
        except ValueError as error:
            refusals += "broken.npz is damaged" in str(error)
    assert refusals > len(rounds(60)) // 2
    for change, cause in ({"version": 3}, "format 3"), ({"turns": [1]}, "turns is int"):
        np.savez(broken, **{**arrays, **change})
        with pytest.raises(ValueError, match=cause):
            batch.load(broken)
    broken.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(ValueError, match=r"broken\.npz is not a whole file"):
        batch.load(broken)
    version, own, packed, starts = Boards.start(2).__getstate__()
    with pytest.raises(ValueError, match="damaged Boards pickle: position 1"):
        Boards.start(0).__setstate__(
            (version, own, packed | {"history": np.int64([-1, 5])}, starts)
        )


def test_files_keep_whole_positions_with_their_games(files):
    stored = batch.concatenate(map(batch.load, sorted(files[1].iterdir())))
    read = Boards.from_pgn(files[0])
    assert games_of(stored) == games_of(read)
    for label in "actions", "results", "games", "ratings":
        assert np.array_equal(getattr(stored, label), getattr(read, label))


def rows_of(batches):
    return [
        (planes.tobytes(), np.packbits(mask).tobytes(), int(action), int(result))
        for one in batches
        for planes, mask, action, result in zip(*one, strict=True)
    ]


@pytest.mark.parametrize(("source", "shards"), [(0, 1), (0, 3), (1, 2), (1, 7)])
def test_a_loader_gives_each_position_once(files, source, shards):
    boards = Boards.from_pgn(files[0])
    boards = boards[boards.results != batch.UNFINISHED]
    everything = (
        boards.planes(layout="alphazero"),
        boards.legal_mask(),
        boards.actions,
        np.where(boards.turns(), boards.results, -boards.results),
    )
    options = {"layout": "alphazero", "buffer_size": 100, "shards": shards}
    loaders = [batch.Loader(files[source], 64, shard=n, **options) for n in range(shards)]
    epochs = [list(loader) for loader in loaders]
    assert {len(one.actions) for epoch in epochs for one in epoch[:-1]} == {64}
    found = [row for epoch in epochs for row in rows_of(epoch)]
    assert collections.Counter(found) == collections.Counter(rows_of([everything]))
    again = rows_of(batch.Loader(files[source], 64, **options))
    assert again == rows_of(epochs[0]) != rows_of(loaders[0])


def test_a_loader_can_take_the_movers_view_and_leelas_indices(files):
    [one] = batch.Loader(files[0], 10_000, layout="leela", where="Result=1-0")
    assert one.masks[np.arange(len(one.actions)), one.actions].all()
    assert np.array_equal(one.results, 1 - 2 * one.planes[:, 108, 0, 0].astype(int))
    with pytest.raises(ValueError, match="where is for PGN"):
        batch.Loader(files[1], where="Result=1-0")


def test_a_loader_shows_both_colours_the_same_lesson(tmp_path):
    black = '[FEN "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 0 1"]\n\n1... e5 0-1'
    (path := tmp_path / "two.pgn").write_text(f"1. e4 1-0\n\n{black}")
    [(planes, masks, actions, results)] = batch.Loader(path)
    assert np.array_equal(planes[0, :12], planes[1, :12]) and np.array_equal(*masks)
    assert (actions.tolist(), results.tolist()) == ([2421, 2421], [1, 1])
    [for_white] = batch.Loader(path, relative=False)
    assert sorted(for_white.results) == [-1, 1]


def test_a_loader_hands_out_no_false_label(tmp_path, caplog):
    (path := tmp_path / "some.pgn").write_text("1. e4 e5 *\n\n1. d4 -- 2. c4 1-0")
    [one] = batch.Loader(path)
    assert one.results.tolist() == [1, 1] and one.actions.min() >= 0
    assert "left out 3 positions of" in caplog.text


@pytest.mark.parametrize("text", ["", "\n\n", "Just a title\n"])
def test_a_loader_refuses_a_file_without_games(tmp_path, text):
    (path := tmp_path / "none.pgn").write_text(text)
    with pytest.raises(ValueError, match=r"none\.pgn holds no game"):
        list(batch.Loader(path))


def test_national_piece_letters_reach_batches_and_loaders(tmp_path):
    (path := tmp_path / "german.pgn").write_text("1. Sf3 d5 2. Tg1 Lg4 1-0")
    expected = Boards.from_pgn(io.StringIO("1. Nf3 d5 2. Rg1 Bg4 1-0")).actions.tolist()
    assert Boards.from_pgn(path, pieces="KDTLS").actions.tolist() == expected
    [one] = batch.Loader(path, pieces="KDTLS")
    assert sorted(one.actions) == sorted(expected)
