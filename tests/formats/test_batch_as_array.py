"""Indexing, copying, storing and loading batches."""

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
    for version in 1, 2, 3:
        boards = batch.load(SAMPLES / f"arrays-format-{version}.npz")
        assert boards.fens() == [board.fen() for board in (Board(), after("e4"), Board())]
        assert boards.results.tolist() == [1, 1, 0]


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
    for change, cause in ({"version": 4}, "format 4"), ({"turns": [1]}, "turns is int"):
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
