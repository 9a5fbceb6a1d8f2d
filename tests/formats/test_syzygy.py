import contextlib
import pickle
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import chess
import chess.syzygy
import psutil
import pytest
from endgames import random_ending, table_names, tables
from support import data_file, posix_only, rounds

from chesscore import Board, batch, syzygy
from chesscore.syzygy import _ranking

ROOK_UP = "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"


@pytest.fixture(scope="module")
def oracle():
    with chess.syzygy.open_tablebase(data_file("syzygy")) as tablebase:
        yield tablebase


def assert_agrees(oracle, board):
    theirs = chess.Board(board.fen())
    assert tables().get_wdl(board) == oracle.get_wdl(theirs), board.fen()
    assert tables().get_dtz(board) == oracle.get_dtz(theirs), board.fen()


def test_every_table_agrees_with_python_chess(oracle):
    rng = random.Random(1)
    for name in table_names():
        for _ in rounds(60):
            assert_agrees(oracle, random_ending(rng, name))


def test_en_passant_agrees_with_python_chess(oracle):
    rng = random.Random(2)
    for _ in rounds(300):
        board = random_ending(rng, "KvK")
        file = rng.randrange(8)
        if not board.kings & 0x0101010101010101 << file and not board.piece_at(24 + (file ^ 1)):
            board.set_piece_at(8 + file, chess.Piece(chess.PAWN, chess.WHITE))
            board.set_piece_at(24 + (file ^ 1), chess.Piece(chess.PAWN, chess.BLACK))
            board.turn = chess.WHITE
            if board.is_valid() and not board.is_check():
                board.push(board.find_move(8 + file, 24 + file))
                assert_agrees(oracle, board)
                assert_agrees(oracle, board.mirror())


def test_cursed_wins_agree_with_python_chess(oracle):
    rng = random.Random(3)
    boards = (random_ending(rng, "KNNvKP") for _ in range(2000))
    cursed = [board for board in boards if tables().probe_wdl(board) % 2]
    assert {tables().probe_wdl(board) for board in cursed} == {-1, 1}
    for board in cursed[: len(rounds(40))]:
        assert_agrees(oracle, board)


@pytest.mark.parametrize("one_king", [True, False])
def test_names_agree_with_python_chess(one_king):
    names = list(syzygy.tablenames(one_king=one_king, piece_count=5))
    assert names == list(chess.syzygy.tablenames(one_king=one_king, piece_count=5))
    for name in [*names[::7], "KvKQ", "PKvK", "KvK", "KKvK", "KQQQvKQQQ"]:
        for function, options in [
            ("normalize_tablename", {"mirror": one_king}),
            ("is_tablename", {"one_king": one_king}),
            ("is_tablename", {"normalized": False, "piece_count": None}),
        ]:
            ours, theirs = (getattr(module, function) for module in (syzygy, chess.syzygy))
            assert ours(name, **options) == theirs(name, **options)
    for name in names:
        theirs = dict.fromkeys(chess.syzygy.dependencies(name, one_king=one_king))
        assert set(syzygy.dependencies(name, one_king=one_king)) == set(theirs)
    assert syzygy.calc_key(Board(ROOK_UP), mirror=one_king) == ("KvKR" if one_king else "KRvK")


@pytest.mark.parametrize(
    "fen",
    [
        "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1",
        "4k3/pppp4/8/8/8/8/PP6/4K3 w - - 0 1",
        "4k3/pppp4/8/8/8/8/PPP5/4K3 w - - 0 1",
        "4k3/ppp5/8/8/8/8/PP6/4K3 w - - 0 1",
    ],
)
def test_positions_outside_the_tables_raise_what_python_chess_does(oracle, fen):
    with pytest.raises(KeyError) as theirs:
        oracle.probe_wdl(chess.Board(fen))
    with pytest.raises(KeyError) as ours:
        tables().probe_wdl(Board(fen))
    assert repr(ours.value) == repr(theirs.value)
    assert tables().get_dtz(Board(fen), "none") == "none"


@pytest.mark.parametrize(
    "placement", ["8/8/8/8/8/8/4R3/4K3", "4k3/8/8/8/8/8/4R3/4K3", "4k3/8/8/8/8/8/8/P3K3"]
)
def test_impossible_positions_are_in_no_table(placement):
    with pytest.raises(syzygy.MissingTableError, match="impossible"):
        tables().probe_wdl(Board(placement))


def test_several_folders_closing_and_pickling(tmp_path):
    shutil.copy(data_file("syzygy/KRvK.rtbw"), tmp_path / "krvk.RTBW")
    with syzygy.open_tablebase(tmp_path) as tablebase:
        assert (tablebase.probe_wdl(Board(ROOK_UP)), tablebase.get_dtz(Board(ROOK_UP))) == (2, None)
        assert tablebase.add_directory(data_file("syzygy"), load_wdl=False) == len(table_names())
        assert pickle.loads(pickle.dumps(tablebase)).probe_dtz(Board(ROOK_UP)) > 0
    assert tablebase.get_wdl(Board(ROOK_UP)) is None


@posix_only("limit on open files")
def test_open_tables_hold_no_descriptor():
    rng, before = random.Random(4), psutil.Process().num_fds()
    tablebase = syzygy.open_tablebase(data_file("syzygy"), max_fds=1)
    for name in table_names():
        tablebase.probe_wdl(random_ending(rng, name))
    assert psutil.Process().num_fds() <= before


@pytest.mark.parametrize(
    ("source", "size", "cause"),
    [
        ("KRvK.rtbw", 0, "cut short"),
        ("KRvK.rtbw", 100, "cut short"),
        ("KRvK.rtbw", 80, "cut short"),
        ("KRvK.rtbz", None, "not a Syzygy WDL table"),
        ("KQvK.rtbw", None, "other men"),
        ("KPvK.rtbw", None, "other men"),
    ],
)
def test_a_bad_file_is_named(tmp_path, source, size, cause):
    (tmp_path / "KRvK.rtbw").write_bytes(data_file(f"syzygy/{source}").read_bytes()[:size])
    with pytest.raises(OSError, match=f"KRvK.rtbw.*{cause}"):
        syzygy.open_tablebase(tmp_path).get_wdl(Board(ROOK_UP))


def damaged_copy(rng, file, folder):
    data = bytearray(data_file(f"syzygy/{file}").read_bytes())
    reach = rng.choice([16, 64, 400, 4000, len(data)])
    for _ in range(rng.choice([1, 1, 3, 3 + reach // 40])):
        data[rng.randrange(min(reach, len(data)))] = rng.choice([0, 1, 255, rng.randrange(256)])
    folder.mkdir()
    (folder / file).write_bytes(data)
    return folder / file


def test_a_damaged_table_is_refused_or_read_as_it_stands(tmp_path):
    """Damage can leave a well-formed table of other values. python-chess must find those too."""
    rng, refusals = random.Random(5), 0
    for number in rounds(400):
        name = rng.choice(["KRvK", "KPvK", "KPvKP", "KBBvK", "KQvKR", "KPPvK", "KRvKR"])
        path = damaged_copy(rng, name + rng.choice([".rtbw", ".rtbz"]), tmp_path / str(number))
        changed = {}
        with syzygy.open_tablebase(data_file("syzygy")) as ours:
            ours.add_file(path)
            try:
                for _ in range(25):
                    board = random_ending(rng, name)
                    if (dtz := ours.probe_dtz(board)) != tables().probe_dtz(board):
                        changed[board.fen()] = dtz
            except OSError as error:
                assert path.name in str(error)
                refusals += 1
        if changed:
            with chess.syzygy.open_tablebase(data_file("syzygy")) as theirs:
                theirs.add_file(str(path))
                assert changed == {fen: theirs.probe_dtz(chess.Board(fen)) for fen in changed}
        with contextlib.suppress(PermissionError):
            path.unlink()
    assert len(rounds(400)) // 3 <= refusals <= len(rounds(320))


def test_threads_probe_while_tables_come_and_go():
    rng = random.Random(6)
    boards = [random_ending(rng, name) for name in table_names()]
    expected, tablebase = list(map(tables().probe_dtz, boards)), syzygy.Tablebase()

    def work(number):
        tablebase.close() if number % 5 == 0 else tablebase.add_directory(data_file("syzygy"))
        found = map(tablebase.get_dtz, boards, expected)
        return list(found) == expected

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, rounds(40)))


def test_batches():
    rng = random.Random(7)
    boards = [random_ending(rng, name) for name in table_names() * 15] + [Board()]
    many = batch.Boards.from_boards(boards)
    wdl, dtz = (
        getattr(tables(), f"{kind}_array")(many, default=9, threads=2) for kind in ("wdl", "dtz")
    )
    assert wdl.tolist() == [tables().get_wdl(board, 9) for board in boards]
    assert dtz.tolist() == [tables().get_dtz(board, 9) for board in boards]
    with pytest.raises(KeyError, match=rf"boards\[{len(boards) - 1}\]"):
        tables().wdl_array(many)


def test_the_best_moves_convert_and_defend():
    rng = random.Random(8)
    for name in table_names():
        board = random_ending(rng, name)
        wdl, mover = tables().probe_wdl(board), board.turn
        while not board.is_game_over(claim_draw=abs(wdl) < 2):
            board.push(tables().best_moves(board)[0].move)
            assert not (abs(wdl) == 2 and board.is_fifty_moves())
        winner = {2: mover, -2: not mover}.get(wdl)
        assert board.outcome(claim_draw=True).winner == winner, board.root().fen()


def test_the_best_moves_count_the_clock():
    board = Board(ROOK_UP)
    dtz = tables().probe_dtz(board)
    for clock, wdl in [(0, 2), (99 - dtz, 2), (101 - dtz, 1)]:
        board.halfmove_clock = clock
        assert tables().best_moves(board)[0][1:] == (wdl, dtz)


def zeroes_in_time(board, known):
    """Whether the winner can, by trying every move that keeps the result. It reads no DTZ."""
    if (state := (board.key, board.halfmove_clock)) not in known:
        is_winner, answers = tables().probe_wdl(board) == 2, []
        for move in board.legal_moves if board.halfmove_clock < 100 else []:
            board.push(move)
            if not is_winner or tables().probe_wdl(board) == -2:
                is_done = not board.halfmove_clock or board.is_checkmate()
                answers.append(is_done or zeroes_in_time(board, known))
            board.pop()
        known[state] = any(answers) if is_winner else bool(answers) and all(answers)
    return known[state]


def test_a_rounded_distance_is_settled_at_the_fiftieth_move():
    rng, seen = random.Random(9), set()
    for _ in rounds(2500):
        board = random_ending(rng, rng.choice("KRvK KBBvK KQvKR KRvKN KRvKB KQvKP KRvKP".split()))
        if 0 < abs(dtz := tables().probe_dtz(board)) <= 3 and board.legal_moves:
            board.halfmove_clock = 100 - abs(dtz)
            is_sure = abs(tables().best_moves(board)[0].wdl) == 2
            assert is_sure == zeroes_in_time(board, {}), board.fen()
            seen.add((dtz > 0, is_sure))
    assert len(seen) == 4


@pytest.mark.parametrize(("clock", "expected"), [(91, (2, 8)), (92, (1, 9)), (93, (1, 8))])
def test_a_mate_in_nine_plies_that_is_stored_as_eight(clock, expected):
    board = Board(f"8/8/8/4B3/4N3/8/k1K5/8 w - - {clock} 80")
    assert tables().best_moves(board)[0][1:] == expected


def test_a_distance_that_is_not_settled_is_not_a_sure_win(monkeypatch):
    monkeypatch.setattr(_ranking, "_MOST_FOLLOWED", 0)
    rounded, exact = Board(ROOK_UP), Board("6N1/1p6/8/8/2K5/8/4N3/3k4 w")
    for board, wdl in (rounded, 1), (exact, 2):
        board.halfmove_clock = 100 - tables().probe_dtz(board)
        assert tables().best_moves(board)[0].wdl == wdl


def test_a_capture_after_the_fiftieth_move_is_no_sure_win():
    for clock, wdl in (99, 2), (100, 1):
        assert tables().best_moves(Board(f"7k/8/8/8/8/8/n7/R3K3 w - - {clock} 80"))[0].wdl == wdl
