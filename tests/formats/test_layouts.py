"""The planes that other networks take, and the Gymnasium environment."""

import json
import random
import zlib

import numpy as np
import pytest
from support import SAMPLES, needs, random_game, rounds

from chesscore import PIECE_TYPES, Board, IllegalMoveError, batch
from chesscore.batch import Boards


@pytest.mark.unsanitized
@pytest.mark.filterwarnings("ignore")
def test_pettingzoos_observations():
    needs("pettingzoo")
    from pettingzoo.classic.chess import chess as environment

    rng = np.random.default_rng(0)
    for _ in rounds(3):
        env, boards, actions = environment.raw_env(), Boards.start(1), []
        env.reset()
        while not any(env.terminations.values()) and len(actions) < 150:
            seen = env.observe(env.agent_selection)
            for dtype in None, np.float16, np.float32:
                assert np.array_equal(
                    boards.planes(layout="pettingzoo", dtype=dtype)[0], seen["observation"]
                )
            repeats = len(actions) > 3 and rng.random() < 0.5 and seen["action_mask"][actions[-4]]
            actions.append(actions[-4] if repeats else boards.random_actions(rng)[0])
            env.step(actions[-1])
            boards.step(actions[-1:])


def alphazero_planes(board):
    planes, past, sides = np.zeros((119, 64)), board.copy(), (board.turn, not board.turn)
    for step in range(min(8, len(board.move_stack) + 1)):
        for plane, (color, kind) in enumerate((c, k) for c in sides for k in PIECE_TYPES):
            planes[14 * step + plane, [s ^ 56 * sides[1] for s in past.pieces(kind, color)]] = 1
        planes[14 * step + 12], planes[14 * step + 13] = (
            past.is_repetition(2),
            past.is_repetition(3),
        )
        if past.move_stack:
            past.pop()
    rights = board.has_kingside_castling_rights, board.has_queenside_castling_rights
    rest = [board.turn, board.fullmove_number, *(has(c) for c in sides for has in rights)]
    planes[112:] = np.c_[[*rest, board.halfmove_clock]]
    return planes.reshape(119, 8, 8)


def test_alphazeros_planes():
    rng, shuffling = random.Random(3), Board("4k3/8/8/8/8/8/8/4K2R w K - 300 1500")
    boards = [board.copy() for _ in rounds(4) for board in random_game(rng, 70)]
    for san in "Rh2 Kd8 Rh1 Ke8 ".split() * 4:
        shuffling.push_san(san)
        boards.append(shuffling.copy())
    many, expected = Boards.from_boards(boards), np.array(list(map(alphazero_planes, boards)))
    assert np.array_equal(many.planes(layout="alphazero"), np.minimum(expected, 255))
    for dtype in np.float16, np.float32:
        assert np.array_equal(many.planes(layout="alphazero", dtype=dtype), expected)
    assert np.array_equal(many.planes(dtype=np.float16), many.planes())


def test_leelas_planes_and_indices():
    """tools/check_leela.py made the checksums with Lc0's own encoder."""
    for fen, moves, expected in json.loads((SAMPLES / "leela-checksums.json").read_text()):
        board, checksum = Board(fen), 0
        for uci in moves.split():
            boards = Boards.from_boards([board])
            indices = sorted(
                (m.uci(), boards.to_leela([batch.move_to_index(m, board.turn)])[0])
                for m in board.legal_moves
            )
            policy = np.int64([index for _, index in indices])
            checksum = zlib.crc32(
                boards.planes(layout="leela").tobytes() + policy.tobytes(), checksum
            )
            assert boards.legal_mask(layout="leela")[0].nonzero()[0].tolist() == sorted(policy)
            action = batch.move_to_index(board.parse_uci(uci), board.turn)
            assert boards.from_leela(boards.to_leela([action])) == action
            board.push_uci(uci)
        assert checksum == expected


def test_bad_layouts_are_refused():
    boards = Boards.start(2)
    with pytest.raises(ValueError, match="one of chesscore, pettingzoo, alphazero, leela"):
        boards.planes(layout="lc0")
    with pytest.raises(ValueError, match="not bool"):
        boards.planes(dtype=bool)
    with pytest.raises(IllegalMoveError, match=r"actions\[1\] is 0"):
        boards.from_leela([-1, 0])


@pytest.mark.unsanitized
def test_the_environment_under_gymnasiums_wrappers():
    needs("gymnasium")
    import gymnasium
    from gymnasium.wrappers import vector

    starts = Boards.from_fens(["k7/8/1K6/8/8/8/8/7R w"] * 3)
    env = gymnasium.make_vec("chesscore.gym:chesscore/Chess-v0", 3, starts=starts, dtype=np.float32)
    env = vector.DictInfoToList(vector.RecordEpisodeStatistics(vector.FlattenObservation(env)))
    first, infos = env.reset(seed=0)
    assert env.observation_space.contains(first) and infos[0]["action_mask"].sum() == 20
    mate, quiet = (batch.move_to_index(starts[0].parse_san(san), True) for san in ("Rh8", "Rh2"))
    _, rewards, ended, cut, infos = env.step(np.array([mate, quiet, 0]))
    assert (rewards.tolist(), ended.tolist(), cut.any()) == ([1, 0, -1], [True, False, True], False)
    assert infos[0]["episode"]["r"] == 1 and infos[2]["illegal"] and "episode" not in infos[1]
    planes, rewards, ended, _, _ = env.step(np.array([mate, infos[1]["action_mask"].argmax(), 0]))
    assert not rewards.any() and not ended.any() and np.array_equal(planes[::2], first[::2])
    env = vector.NormalizeReward(
        vector.NormalizeObservation(type(env.unwrapped)(4, layout="leela"))
    )
    env.reset(seed=1)
    for _ in range(3):
        assert env.step(env.action_space.sample())[0].shape == (4, 112, 8, 8)


@pytest.mark.unsanitized
@pytest.mark.parametrize("layout", ["chesscore", "pettingzoo"])
def test_one_game_passes_gymnasiums_own_check(layout):
    needs("gymnasium")
    import gymnasium
    from gymnasium.utils.env_checker import check_env

    env = gymnasium.make("chesscore.gym:chesscore/Chess-v0", layout=layout, render_mode="ansi")
    check_env(env.unwrapped)
    env.reset()
    assert env.render() == str(Board())
    with pytest.raises(ValueError, match="render_mode must be"):
        type(env.unwrapped)(render_mode="human")


@pytest.mark.unsanitized
def test_long_games_are_truncated_as_gymnasium_does_it():
    needs("gymnasium")
    import gymnasium

    options, runs = {"render_mode": None, "max_episode_steps": 3}, []
    for mode in "vector_entry_point", "sync":
        env = gymnasium.make_vec("chesscore.gym:chesscore/Chess-v0", 2, mode, **options)
        info, steps = env.reset()[1], []
        for _ in range(8):
            *step, info = env.step(info["action_mask"].argmax(1))
            steps.append([part.tolist() for part in step])
        runs.append(steps)
    assert runs[0] == runs[1]
    assert [truncated[0] for *_, truncated in runs[0]] == [False, False, True, False] * 2
