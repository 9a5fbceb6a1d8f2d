"""chesscore.jit against Board. Most of its functions are those of native.pxd, so they are too."""

import os
import pydoc
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import arbitrary_boards, data_file, needs, random_game, rounds, run_python

import chesscore as chess
from chesscore import perft, search, variant

pytestmark = [pytest.mark.slow, pytest.mark.unsanitized]
needs("numba")

import numba  # noqa: E402

from chesscore import jit  # noqa: E402


def played_boards(seed, games):
    rng = random.Random(seed)
    return (board for _ in rounds(games) for board in random_game(rng))


@numba.njit(nogil=True)
def leaves(positions, moves, depth):
    if depth == 1:
        return jit.count_legal_moves(positions[1])
    total = 0
    for move in moves[depth, : jit.legal_moves(positions[depth], moves[depth])]:
        jit.make_move(positions[depth], positions[depth - 1], move)
        total += leaves(positions, moves, depth - 1)
    return total


@pytest.mark.parametrize("name", "chess960 double-checks en-passant marcel perftsuite-pd".split())
def test_perft_matches_the_suites(name):
    positions, moves, checked = jit.positions(20), jit.move_lists(20), 0
    for case in perft.read_suite(data_file(f"perft/{name}.epd")):
        for depth, count in case.counts.items():
            if depth > 0 and count <= 50_000:
                jit.read_board(case.board(), positions[depth])
                assert leaves(positions, moves, depth) == count, case.fen
                checked += 1
    assert checked


@numba.njit
def about_position(position, square, color):
    own = jit.occupied_co(position, color)
    return (
        (jit.turn(position), jit.key(position), jit.halfmove_clock(position)),
        (jit.fullmove_number(position), jit.castling_rights(position), jit.ep_square(position)),
        (jit.occupied(position), own, jit.pieces(position, jit.ROOK, color=color)),
        (jit.piece_type_at(position, square), jit.attacks(position, square)),
        (jit.attackers(position, color, square), jit.checkers(position), jit.is_check(position)),
        (jit.king(position, color), jit.is_insufficient_material(position)),
        (jit.popcount(own), jit.lsb(own), chess.msb(own)),
        ([one for one in jit.scan_forward(own)], [one for one in jit.scan_reversed(own)]),  # noqa: C416
        jit.piece_attacks(jit.ROOK, color, square, own),
    )


def test_positions_agree_with_the_board():
    rng = random.Random(2)
    for board in [
        chess.Board(None),
        *arbitrary_boards(1, 300),
        *map(chess.Board.copy, played_boards(2, 3)),
    ]:
        square, color = rng.randrange(64), rng.random() < 0.5
        own, rook = board.occupied_co[color], chess.Board(None)
        rook.set_piece_map(dict.fromkeys([square, *chess.SquareSet(own)], chess.Piece(4, True)))
        assert about_position(jit.read_board(board), square, color) == (
            (board.turn, board.key, board.halfmove_clock),
            (
                board.fullmove_number,
                board.clean_castling_rights(),
                board.ep_square if board.has_legal_en_passant() else -1,
            ),
            (board.occupied, own, board.rooks & own),
            (board.piece_type_at(square) or 0, board.attacks_mask(square)),
            (board.attackers_mask(color, square), board.checkers_mask(), board.is_check()),
            (chess.msb(board.kings & own), board.is_insufficient_material()),
            (chess.popcount(own), chess.lsb(own), chess.msb(own)),
            (list(chess.scan_forward(own)), list(chess.scan_reversed(own))),
            rook.attacks_mask(square),
        ), board.fen()


@numba.njit
def about_move(position, move):
    after = jit.positions(1)[0]
    jit.make_move(position, after, move)
    return after, (
        (jit.from_square(move), jit.promotion(move), jit.is_castling(move)),
        (jit.is_capture(position, move), jit.is_en_passant(move), jit.gives_check(position, move)),
        (jit.see(position, move), jit.see_at_least(position, move, 1)),
        jit.captured_piece_type(position, move),
    )


@numba.njit
def listed(position):
    lists = jit.move_lists(3)
    return (
        lists[0, : jit.legal_moves(position, lists[0])],
        lists[1, : jit.legal_captures(position, lists[1])],
        lists[2, : jit.legal_quiets(position, lists[2])],
        [code for code in range(1 << 16) if jit.is_legal(position, code)],
    )


def test_moves_agree_with_the_board():
    for board in [*arbitrary_boards(3, 150), *map(chess.Board.copy, played_boards(4, 3))]:
        position = jit.read_board(board)
        codes, captures, quiets, accepted = listed(position)
        assert sorted(codes) == sorted([*captures, *quiets]) == accepted
        moves = [jit.python_move(code, board.chess960) for code in codes]
        assert set(moves) == set(board.legal_moves)
        for code, move in zip(codes, moves, strict=True):
            after, facts = about_move(position, code)
            assert jit.read_move(position, move) == code
            assert (code in captures) == board.is_capture(move)
            victim = move.to_square ^ 8 * board.is_en_passant(move)
            assert facts == (
                (move.from_square, move.promotion or 0, board.is_castling(move)),
                (board.is_capture(move), board.is_en_passant(move), board.gives_check(move)),
                (board.see(move), board.see(move) >= 1),
                (board.is_capture(move) and board.piece_type_at(victim)) or 0,
            ), (board.fen(), move)
            board.push(move)
            assert jit.python_board(after, board.chess960).fen() == board.fen()
            board.pop()


def test_the_null_move_and_the_games_keys():
    board, keys = chess.Board(), []
    for uci in "e2e4 a7a6 e4e5 d7d5".split():
        keys.append(board.key)
        board.push_uci(uci)
    assert [jit.game_keys(board, room).tolist() for room in (10**20, 2, 0)] == [keys, keys[2:], []]
    position = jit.read_board(board)
    jit.make_null_move(position, position)
    board.push(chess.Move.null())
    assert (jit.key(position), jit.python_board(position).fen()) == (board.key, board.fen())
    assert jit.to_square(jit.read_move(position, chess.Move.from_uci("d5d4"))) == chess.D4


@numba.njit(nogil=True)
def evaluate_all(positions, evaluation):
    return [jit.evaluate(position, evaluation) for position in positions]


def with_children(boards):
    """In the order of a search, since an Evaluation builds on the positions that it has seen."""
    for board in boards:
        yield board.copy(stack=False)
        for move in [*board.legal_moves, *[chess.Move.null()] * (not board.is_check())]:
            child = board.copy(stack=False)
            child.push(move)
            yield child


@pytest.mark.parametrize("weights", [None, "classical", search.Weights(isolated_pawns=-9)])
def test_evaluations_agree_even_when_many_threads_share_one(weights):
    boards = list(with_children(played_boards(5, 3)))
    positions = np.array([jit.read_board(board) for board in boards])
    evaluation, values = jit.Evaluation(weights), [search.evaluate(b, weights) for b in boards]
    assert evaluate_all(positions, evaluation) == values
    order = np.random.default_rng(1).permutation(len(values))
    assert evaluate_all(positions[order], evaluation) == [values[index] for index in order]

    all_alive = threading.Barrier(260)  # more than get memories of their own

    def agrees(first):
        all_alive.wait()
        return evaluate_all(positions[first : first + 500], evaluation) == values[first:][:500]

    with ThreadPoolExecutor(all_alive.parties) as pool:
        assert all(pool.map(agrees, range(all_alive.parties)))


def test_the_stop_flag_follows_the_turn():
    @numba.njit(nogil=True)
    def wait(flag):
        while not jit.stopped(flag):
            pass
        return flag

    endless, brief = search.Turn(chess.Board()), search.Turn(chess.Board(), clock=0.3)
    flag = jit.StopFlag(endless)
    assert not jit.stopped(flag)
    wait(jit.StopFlag(brief))
    assert brief.stopped
    threading.Timer(0.01, endless._stopper.stop).start()
    assert wait(flag) is flag


def test_an_object_cannot_be_kept_beyond_its_life():
    with pytest.raises(numba.TypingError, match=r"cannot store a chesscore\.jit\.Evaluation"):
        numba.njit(lambda evaluation: len([evaluation]))(jit.Evaluation())


START, LIST = jit.read_board(chess.Board()), jit.move_lists(1)[0]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: jit.turn(None), TypeError, "position of jit.turn must be a position.*NoneType"),
        (lambda: jit.turn(jit.positions(2)), TypeError, "2d"),
        (lambda: jit.turn(START[:3]), IndexError, "too short"),
        (lambda: jit.turn(jit.positions(1)[0]), ValueError, "holds no position"),
        (lambda: jit.turn(START.repeat(2)[::2]), ValueError, "contiguous"),
        (lambda: jit.turn(~START), ValueError, "holds no position"),
        (lambda: jit.legal_moves(START, LIST[:9]), IndexError, "too short"),
        (lambda: jit.legal_moves(START, np.zeros(999)), TypeError, "uint16"),
        (lambda: jit.make_move(START, START, 0), chess.IllegalMoveError, "not legal"),
        (lambda: jit.make_move(START, START, 1 << 16), ValueError, "65535"),
        (lambda: jit.make_move(START, chess.Board(), 1), TypeError, "writable"),
        (lambda: jit.make_move(START, START), TypeError, "missing"),
        (lambda: jit.attacks(START, -1), ValueError, "0 to 63"),
        (lambda: jit.attacks(START, 1 << 80), TypeError, "0 to 63"),
        (lambda: jit.pieces(START, 7, 1), ValueError, "1 to 6"),
        (lambda: jit.pieces(START, 1, 2), ValueError, "0 or 1"),
        (lambda: jit.evaluate(START, "classical"), TypeError, "an Evaluation"),
        (lambda: jit.evaluate(chess.Board(None), jit.Evaluation()), ValueError, "one king"),
        (lambda: jit.stopped(jit.Evaluation()), TypeError, "a StopFlag"),
        (lambda: jit.StopFlag(None), TypeError, "Turn"),
        (lambda: jit.read_board(variant.AtomicBoard()), ValueError, "rules|standard"),
        (lambda: jit.read_board(chess.Board(), []), TypeError, "row"),
        (lambda: jit.read_board(chess.Board(), np.zeros(99, "u8")), ValueError, "99"),
        (lambda: jit.read_move(START, chess.Move(12, 36)), chess.IllegalMoveError, "e2e5"),
        (lambda: jit.read_move(START, chess.Move.null()), chess.IllegalMoveError, "0000"),
        (lambda: jit.python_move(0xFFFF), ValueError, "not the code"),
        (lambda: jit.python_move(-1), ValueError, "65535"),
        (lambda: jit.python_board(~START), ValueError, "holds no position"),
        (
            lambda: jit.python_board(jit.read_board(chess.Board.from_chess960_pos(0))),
            ValueError,
            "chess960=True",
        ),
    ],
)
def test_calls_from_python_are_checked(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_bits_of_an_array_can_be_scanned_in_python_too():
    squares = np.uint64(chess.BB_B1 | chess.BB_H8)
    assert (jit.lsb(squares), jit.msb(squares), jit.popcount(squares)) == (1, 63, 2)


def test_mistakes_are_named_when_compiling():
    with pytest.raises(numba.TypingError, match="python_move works only outside"):
        numba.njit(lambda move: jit.python_move(move))(1)
    with pytest.raises(numba.TypingError, match=r"the square of jit\.attacks must be a square"):
        numba.njit(lambda position: jit.attacks(position, 0.5))(START)


PROGRAM = """
import sys
from chesscore._jobs import fingerprint
fingerprint.build_files()["chesscore/compiled-from.txt"] += sys.argv[1]  # as an upgrade would
from numba import njit
import chesscore as chess
from chesscore import jit

@njit(cache=True)
def inner(position, move):
    return jit.is_capture(position, move)

@njit(cache=True)
def outer(position, move):
    return inner(position, move)

position = jit.read_board(chess.Board())
for function in [inner, outer][: int(sys.argv[2])]:
    try:
        function(position, 1)
    except chess.IllegalMoveError:
        print("checked")
    print("loaded" if function.stats.cache_hits else "compiled")
"""


def test_cached_code_notices_an_upgrade_and_a_wish_for_checks(tmp_path):
    (program := tmp_path / "program.py").write_text(PROGRAM)

    def run(build, functions, **settings):
        command = [sys.executable, program, build, str(functions)]
        return subprocess.check_output(command, env=os.environ | settings, text=True).split()

    assert run("old", 1) == ["compiled"]
    assert run("old", 2) == ["loaded", "compiled"]  # `outer` meets us only through cached code
    assert run("new", 2) == ["compiled", "compiled"]
    assert run("new", 2) == ["loaded", "loaded"]
    assert run("new", 2, NUMBA_BOUNDSCHECK="1") == ["checked", "compiled"] * 2


RECURSIVE_PROGRAM = """
from numba import njit
import chesscore as chess
from chesscore import jit

@njit(cache=True)
def descend(position, ply):
    return jit.count_legal_moves(position) if ply == 3 else descend(position, ply + 1) + 1

@njit(cache=True)
def from_a_constant(position):
    return descend(position, 0)

@njit(cache=True)
def circle(position, ply, may_pass):
    if ply == 3:
        return jit.count_legal_moves(position)
    return 1 + (circle(position, ply + 1, False) if may_pass else circle(position, ply + 1, True))

position = jit.read_board(chess.Board())
print(from_a_constant(position), len(from_a_constant.stats.cache_hits), circle(position, 0, True))
"""


def test_recursive_functions_survive_the_cache(tmp_path):
    (program := tmp_path / "program.py").write_text(RECURSIVE_PROGRAM)
    printed = [subprocess.check_output([sys.executable, program], text=True) for _ in range(2)]
    assert printed == ["23 0 23\n", "23 1 23\n"]


def test_help_shows_plain_signatures():
    text = pydoc.plain(pydoc.render_doc(jit))
    assert "attacks(position: numpy.ndarray, square: int) -> int" in text
    assert "Annotated" not in text


def test_programs_can_be_debugged_with_numba_switched_off():
    code = """
import numba, chesscore as chess
from chesscore import jit, search
evaluate = numba.njit(lambda position: jit.popcount(jit.checkers(position)) + 7)
print(search.Searcher(evaluate=evaluate).search(chess.Board(), depth=1).score.white())
"""
    result = run_python(code, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert result.stdout == "-7\n", result.stderr
