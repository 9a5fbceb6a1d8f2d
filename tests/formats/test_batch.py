import io
import random

import numpy as np
import pytest
from support import KIWIPETE, arbitrary_boards, missing, random_game, rounds

import chesscore
from chesscore import Board, IllegalMoveError, Move, Termination, batch, pgn
from chesscore.batch import Boards
from chesscore.pgn import _sources


def positions(seed, games):
    rng = random.Random(seed)
    return [board.copy() for _ in rounds(games) for board in random_game(rng, 200)]


def expected_planes(board):
    planes = np.zeros((19, 64), np.uint8)
    for square, piece in board.piece_map().items():
        planes[piece.piece_type - 1 + 6 * (not piece.color), square] = 1
    planes[12] = board.turn
    for plane, color in ((13, True), (15, False)):
        planes[plane] = board.has_kingside_castling_rights(color)
        planes[plane + 1] = board.has_queenside_castling_rights(color)
    if board.has_legal_en_passant():
        planes[17, board.ep_square] = 1
    planes[18] = board.halfmove_clock
    return planes.reshape(19, 8, 8)


def test_planes_and_bitboards():
    boards = positions(1, 5)
    many, expected = Boards.from_boards(boards), np.array([expected_planes(b) for b in boards])
    assert np.array_equal(many.planes(threads=3), expected)
    out = np.ones(expected.shape, np.float32)
    assert many.planes(out=out) is out
    assert np.array_equal(out, expected)
    bits = np.unpackbits(many.bitboards().view(np.uint8), bitorder="little")
    assert np.array_equal(bits.reshape(-1, 12, 8, 8), expected[:, :12])
    relative = np.array([expected_planes(b if b.turn else b.mirror()) for b in boards])
    relative[:, 12] = expected[:, 12]
    assert np.array_equal(many.planes(relative=True), relative)


def test_masks_equal_legal_moves():
    boards = positions(2, 10) + list(arbitrary_boards(3, 400))
    for board, row in zip(boards, Boards.from_boards(boards).legal_mask(threads=2), strict=True):
        actions = {batch.move_to_index(move, board.turn): move for move in board.legal_moves}
        assert row.nonzero()[0].tolist() == sorted(actions)
        assert len(actions) == board.legal_moves.count()
        assert {action: batch.index_to_move(action, board) for action in actions} == actions


def test_a_board_gives_either_spelling_of_castling_its_action():
    for board in positions(2, 3) + [Board("r3k2r/8/8/8/8/8/8/R3K2R " + s + " KQkq") for s in "wb"]:
        for move in board.legal_moves:
            action = batch.move_to_index(move, board.turn)
            for spelling in move, Move.from_uci(board.uci(move, chess960=True)):
                assert batch.move_to_index(spelling, board) == action
    for uci in "e1h1", "e2e5", "0000", "N@e4":
        with pytest.raises(chesscore.IllegalMoveError):
            batch.move_to_index(Move.from_uci(uci), Board())


def test_only_masked_actions_decode():
    board = Board(KIWIPETE)
    for action in set(range(-3, 4680)) - set(
        Boards.from_boards([board]).legal_mask()[0].nonzero()[0]
    ):
        with pytest.raises(IllegalMoveError):
            batch.index_to_move(action, board)


@pytest.mark.unsanitized
def test_action_indices_equal_pettingzoos():
    try:
        from pettingzoo.classic.chess import chess_utils
    except ImportError:
        missing("pettingzoo is not installed")
    import chess

    fens = [b.fen() for b in positions(4, 4) if not b.chess960] + [
        "1n2k3/P1P5/8/8/8/8/p1p5/1N2K3 b"
    ]
    for fen, row in zip(fens, Boards.from_fens(fens).legal_mask(), strict=True):
        assert row.nonzero()[0].tolist() == sorted(chess_utils.legal_moves(chess.Board(fen)))


@pytest.mark.parametrize("claim", [True, False])
def test_self_play_matches_boards_and_reaches_every_ending(claim):
    fens = [
        "k7/8/1K6/8/8/8/8/6QR w",
        "k1b5/1p1p4/1P1P4/8/8/1p1p4/1P1P4/K1B5 w - - 60 1",
        "k7/8/8/8/8/8/8/KR6 w - - 90 1",
    ]
    starts = [Board(fen) for fen in fens * 20] + [Board(), Board.from_chess960_pos(9)]
    many, boards = Boards.from_boards(starts), [board.copy() for board in starts]
    rng, seen = np.random.default_rng(5), set()
    for _ in range(250):
        actions = many.random_actions(rng)
        step = many.step(actions, claim_draw=claim)
        for index, board in enumerate(boards):
            board.push(batch.index_to_move(actions[index], board))
            ending = board.outcome() and board.outcome().termination
            if claim and not ending and (board.is_fifty_moves() or board.is_repetition()):
                ending = Termination(6 if board.is_fifty_moves() else 7)
            assert (step.endings[index], step.rewards[index]) == (
                ending.value if ending else 0,
                board.is_checkmate(),
            )
            assert many[index] == board
            if ending:
                seen.add(ending.value)
                boards[index] = starts[index].copy()
        many.reset(step.done)
    assert seen == ({1, 2, 3, 6, 7} if claim else {1, 2, 3, 4, 5})


def test_a_boards_history_counts():
    board = Board()
    for san in "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1".split():
        board.push_san(san)
    back = batch.move_to_index(Move.from_uci("f6g8"), chesscore.BLACK)
    step = Boards.from_boards([board, Board(board.fen())]).step([back, back])
    assert step.endings.tolist() == [Termination.THREEFOLD_REPETITION.value, 0]


@pytest.mark.parametrize("bad", [0, -2, 4672, 2**62])
def test_an_illegal_action_names_its_index_and_changes_no_board(bad):
    many = Boards.start(3)
    actions = many.random_actions(0)
    actions[2] = bad
    with pytest.raises(IllegalMoveError, match=rf"actions\[2\] is {bad}"):
        many.step(actions)
    assert list(many) == [Board()] * 3


def test_bad_arguments():
    many = Boards.start(4)
    for out in (np.empty((3, 12), np.uint64), np.empty((4, 12)), np.empty((12, 4), np.uint64).T):
        with pytest.raises(ValueError, match="shape"):
            many.bitboards(out=out)
    with pytest.raises(ValueError, match="4 integers"):
        many.step([0.5] * 4)
    with pytest.raises(ValueError, match=r"fens\[5000\]: .*8 ranks"):
        Boards.from_fens([KIWIPETE] * 5000 + ["8/8"], threads=2)
    assert Boards.from_fens([]).planes().shape == (0, 19, 8, 8)
    assert Boards.from_fens([KIWIPETE.replace(" ", "\xa0")])[0] == Board(KIWIPETE)


@pytest.mark.parametrize("chunk_size", [1, 37, 10**6])
def test_positions_from_pgn(chunk_size, monkeypatch):
    monkeypatch.setattr(_sources, "PIECE_SIZE", 900)
    rng, games = random.Random(6), []
    for result in ["1-0", "0-1", "1/2-1/2", "*"] * 2:
        *_, last = random_game(rng, 40)
        games.append(pgn.Game.from_board(last))
        games[-1].headers["Result"] = result
    text = "\n\n".join([*map(str, games[:3]), "1. e4 e4 *", *map(str, games[3:])])
    chunks = list(Boards.chunks_from_pgn(io.StringIO(text), chunk_size, threads=2))
    values = {"1-0": 1, "0-1": -1, "1/2-1/2": 0, "*": batch.UNFINISHED}
    assert [
        (board, batch.index_to_move(action, board), result)
        for chunk in chunks
        for board, action, result in zip(chunk, chunk.actions, chunk.results, strict=True)
    ] == [
        (n.parent.board(), n.move, values[g.headers["Result"]]) for g in games for n in g.mainline()
    ]
    assert {len(chunk) for chunk in chunks[:-1]} <= {chunk_size}
    assert ["game 4" in error for chunk in chunks for error in chunk.errors] == [True]
    flat = batch.read_moves(io.StringIO(text))
    assert flat.offsets[-1] == len(flat.moves) == len(Boards.from_pgn(io.StringIO(text)))
    assert Move.from_packed(flat.moves[flat.offsets[1]].tobytes()) == games[1].next().move
