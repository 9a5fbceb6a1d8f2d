import pickle
import random
import struct
import zlib

import numpy as np
import pytest
from support import KIWIPETE, SAMPLES, random_game, rounds

import chesscore
from chesscore import Board, search
from chesscore._machine.kernels import available_kernels
from chesscore._machine.memory import allocate_table
from chesscore.search._alphabeta.stopper import Stopper
from chesscore.search._network.layers import Layers
from chesscore.search._network.network_file import network_kernel
from chesscore.search._tuning_build import TuningSearcher

NETWORK_SAMPLE, WEIGHTS_SAMPLE = SAMPLES / "toy-format-1.net", SAMPLES / "weights-format-1.json"
BUCKETED_SAMPLE = SAMPLES / "toy-format-2.net"
ONE_BUCKET, MANY_BUCKETS = bytes(32), bytes(square % 5 for square in range(32))


def random_weights(width, buckets, largest):
    rng = np.random.default_rng(width)
    rows = rng.integers(-largest, largest, (768 * (max(buckets) + 1) + 1, width)).astype("<i2")
    outputs = rng.integers(-127, 128, (8, 2, width)).astype("<i2")
    return rows, outputs, rng.integers(-9999, 9999, 8).astype("<i4")


def plain_score(board, buckets, rows, outputs, biases):
    """The network as the manual defines it."""
    stage, total = (board.piece_count() - 1) // 4, 0
    for side, color in enumerate([board.turn, not board.turn]):
        view = (0 if color else 56) ^ (7 if board.king(color) % 8 > 3 else 0)
        rank, file = divmod(board.king(color) ^ view, 8)
        inputs = [
            768 * buckets[4 * rank + file]
            + 64 * (piece.piece_type - 1 + 6 * (piece.color != color))
            + (square ^ view)
            for square, piece in board.piece_map().items()
        ]
        sums = rows[[*inputs, -1]].sum(axis=0, dtype=np.int16).clip(0, 255).astype(int)
        total += int(sums**2 @ outputs[stage, side])
    return int((total + 255 * int(biases[stage])) * 200 / (255 * 255 * 128))


@pytest.mark.parametrize("kernel", available_kernels())
@pytest.mark.parametrize(
    ("width", "buckets", "largest"),
    [(32, ONE_BUCKET, 40), (288, MANY_BUCKETS, 40), (1024, ONE_BUCKET, 32767)],
    ids=["small", "bucketed", "extreme"],
)
def test_every_kernel_gives_the_defined_score(kernel, width, buckets, largest):
    parts = random_weights(width, buckets, largest)
    weights = b"".join(part.tobytes() for part in parts)
    layers = Layers(width, buckets, weights, network_kernel(kernel))
    for board in random_game(random.Random(width), 100):
        assert layers.evaluate(board) == plain_score(board, buckets, *parts)


def test_a_file_written_as_the_manual_says_is_played(tmp_path):
    parts = random_weights(64, MANY_BUCKETS, 40)
    rest = MANY_BUCKETS + b"".join(part.tobytes() for part in parts)
    header = struct.pack("<16sIIQ", b"chesscore net", 2, 64, zlib.crc32(rest))
    (path := tmp_path / "mine.net").write_bytes(header + rest)
    network = search.Network.load(path)
    for board in random_game(random.Random(1), 100):
        assert search.evaluate(board, network) == plain_score(board, MANY_BUCKETS, *parts)


@pytest.mark.parametrize("kernel", available_kernels())
@pytest.mark.parametrize("path", [None, BUCKETED_SAMPLE], ids=["built-in", "bucketed"])
def test_updating_gives_what_starting_afresh_does(kernel, path, switch_off):
    """Two searches go alike only if every node gets the same score."""
    switch_off("USE_CORRECTION")  # which a function never gets
    network, rng = search.Network.load(path), random.Random(5)
    layers = Layers(network.width, network.king_buckets, network._weights, network_kernel(kernel))
    boards = [Board(KIWIPETE), Board("r3k3/1P6/8/8/3p4/8/4P1p1/4K2R w Kq")]
    boards.append(Board("1r3kr1/8/8/8/8/8/8/1RK4R w HBgb", chess960=True))
    for _ in rounds(2):
        boards += [board.copy() for board in random_game(rng, 60) if board.legal_moves][::12]
    for board in boards:
        found = []
        for evaluation in (layers, layers.evaluate):
            worker = TuningSearcher._new_worker(evaluation, allocate_table(1))
            worker.prepare(board, board.legal_moves, Stopper(), True)
            assert worker.iterate(1, 6, 1)
            found.append((worker.nodes, worker.lines(1)))
        assert found[0] == found[1]


def test_the_network_is_the_default_and_the_classical_evaluation_stays():
    board = Board(KIWIPETE)
    assert search.evaluate(board) == search.evaluate(board, search.Network.load())
    assert search.evaluate(board) == search.evaluate(board.mirror())
    terms = search.explain(board)
    assert sum(terms.values()) == search.evaluate(board)
    assert terms.pop("network") == search.evaluate(board) - search.evaluate(board, "classical")
    assert terms == search.explain(board, search.Weights.load())
    assert search._network.network_file.BUILT_IN_NETWORK.stat().st_size < 5_000_000


@pytest.mark.parametrize("piece", [chesscore.QUEEN, chesscore.ROOK])
def test_the_network_mates_a_bare_king(piece):
    board, searcher = Board("8/8/8/4k3/8/8/8/K7 w"), search.Searcher()
    board.set_piece_at(chesscore.B1, chesscore.Piece(piece, chesscore.WHITE))
    while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
        board.push(searcher.search(board, nodes=5000).move)
    assert board.is_checkmate()


@pytest.mark.parametrize(
    ("path", "score"), [(NETWORK_SAMPLE, 48), (BUCKETED_SAMPLE, 66), (WEIGHTS_SAMPLE, 100)]
)
def test_stored_files_still_open(path, score, tmp_path):
    board = Board("4k3/7p/8/8/8/8/PP6/4K3 w")
    assert search.evaluate(board, path) == search.evaluate(board, str(path)) == score
    loaded = search._evaluate.resolve(path)
    assert search.evaluate(board, pickle.loads(pickle.dumps(loaded))) == score
    loaded.save(tmp_path / "copy")
    saved, stored = (tmp_path / "copy").read_bytes(), path.read_bytes()
    if path != NETWORK_SAMPLE:
        assert saved == stored
    else:  # the newest format adds one bucket for all squares
        assert (saved[16], saved[32:]) == (2, bytes(32) + stored[32:])
        assert search.Network.load(tmp_path / "copy")._checksum() == zlib.crc32(stored[32:])


@pytest.mark.parametrize(
    ("path", "spoil", "complaint"),
    [
        (NETWORK_SAMPLE, lambda data: data[:-1], "is truncated"),
        (NETWORK_SAMPLE, lambda data: data + b"\0", "is damaged"),
        (NETWORK_SAMPLE, lambda data: data[:99] + b"\x55" + data[100:], "checksum is wrong"),
        (NETWORK_SAMPLE, lambda data: data[:20] + b"\xff" * 4 + data[24:], "width must be"),
        (NETWORK_SAMPLE, lambda data: data[:16] + b"\3" + data[17:], "of format 3"),
        (BUCKETED_SAMPLE, lambda data: data[:40], "is truncated"),
        (BUCKETED_SAMPLE, lambda data: data[:-1], "is truncated"),
        (BUCKETED_SAMPLE, lambda data: data[:32] + b"\1" + data[33:], "checksum is wrong"),
        (BUCKETED_SAMPLE, lambda data: data[:32] + b"\x63" + data[33:], "skip none"),
        (NETWORK_SAMPLE, lambda data: data[1:], "is not a chesscore weights or network file"),
        (WEIGHTS_SAMPLE, lambda data: data[:-9], "is truncated or damaged"),
        (WEIGHTS_SAMPLE, lambda data: data.replace(b'n": 1', b'n": 3'), "of format 3"),
        (WEIGHTS_SAMPLE, lambda data: data.replace(b"[320, 320], ", b""), "needs 6 pairs"),
        (WEIGHTS_SAMPLE, lambda data: data.replace(b"320", b"NaN"), "must be between"),
        (WEIGHTS_SAMPLE, lambda data: data.replace(b"squares", b"sqaures"), "only these names"),
    ],
)
def test_unusable_files_are_refused_by_name(path, spoil, complaint, tmp_path):
    (spoilt := tmp_path / "spoilt").write_bytes(spoil(path.read_bytes()))
    with pytest.raises(ValueError, match=f"spoilt.*{complaint}"):
        search.Searcher(evaluate=spoilt)
