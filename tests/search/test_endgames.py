import dataclasses
import json
import random
import shutil

import chess.engine
import pytest
from endgames import random_ending, table_names, tables
from support import data_file, installed_script, rounds

from chesscore import Board, Move, syzygy
from chesscore._machine.system import map_file
from chesscore.search import Cp, Mate, Searcher, matches
from chesscore.search._endings.knowledge import score_ending

ROOK_AGAINST_QUEEN = "8/8/8/3k4/8/2r5/8/KQ6 w - - 0 1"


def is_won(result):
    return result.score.relative > Cp(25_000)


def test_the_bitbase_is_exact():
    rng = random.Random(1)
    for _ in rounds(8000):
        board = random_ending(rng, "KPvK")
        score = score_ending(board, 0)
        assert 2 * ((score > 0) - (score < 0)) == tables().probe_wdl(board), board.fen()


def is_calm(board):
    """The search sees to checks and captures."""
    passed = board.copy()
    passed.push(Move.null())
    captures = [*board.generate_legal_captures(), *passed.generate_legal_captures()]
    return not (board.is_check() or captures)


@pytest.mark.parametrize(
    ("name", "most_wins"),
    [
        *((name, 0.02) for name in "KBPvK KNPvK KPPvK KBvKP KNvKP".split()),
        *((name, 0.02) for name in "KNNvKB KNNvKN KNNvKR KNNvKQ".split()),
        *((name, 0.25) for name in "KQvKP KRvKP KRvKB KRvKN KRvKR KQvKQ".split()),
    ],
)
def test_the_tables_bear_out_each_drawing_rule(name, most_wins):
    rng, wins = random.Random(name), []
    usual, if_rare = max(50, len(rounds(50))), len(rounds(3))  # fewer would not show a share
    for attempt in range(200_000 * if_rare):
        if len(wins) >= (usual if attempt < 20_000 else if_rare):
            break
        board = random_ending(rng, name)
        is_ahead = syzygy.calc_key(board, mirror=not board.turn) == name
        sign = 1 if is_ahead else -1
        if abs(score_ending(board, sign * 800)) <= 50 and is_calm(board):
            wins.append(sign * tables().probe_wdl(board) == 2)
    assert len(wins) >= if_rare, "the rule calls nothing a draw"
    assert sum(wins) <= most_wins * len(wins)


def test_the_wrong_bishop_is_avoided():
    result = Searcher().search(Board("6k1/8/7p/6P1/4B3/4K3/8/8 w"), nodes=50_000)
    assert result.move.uci() == "g5g6"


def test_a_mate_in_one_among_many_queens():
    board = Board("1kn3Q1/1N1Q1Q2/1q2qq2/RRQ1rQq1/1Qqq1NQ1/1q2rQK1/Qq1n4/7q w")
    assert Searcher().search(board, nodes=1).score.relative == Mate(1)


@pytest.mark.parametrize(
    "limits", [{"depth": 10}, {"mate": 2, "depth": 3}, {"mate": 9, "nodes": 9999}]
)
def test_a_mate_by_zugzwang(limits):
    board = Board("kbK5/pp6/1P6/8/8/8/8/R7 w")
    result = Searcher().search(board, **limits)
    assert (result.move.uci(), result.score.relative, len(result.pv)) == ("a1a6", Mate(2), 3)


def test_every_key_of_a_cooked_problem():
    result = Searcher().search(Board("7k/8/5K2/8/8/8/8/RR6 w"), mate=2, multipv=10)
    assert [line.score.relative for line in result.lines].count(Mate(2)) == 7


def mates_within(board, moves):
    return moves > 0 and any(is_lost_after(board, move, moves - 1) for move in board.legal_moves)


def is_lost_after(board, move, moves):
    after = board.copy(stack=False)
    after.push(move)
    if not after.legal_moves or not moves:
        return after.is_checkmate()
    for reply in after.legal_moves:
        after.push(reply)
        if not mates_within(after, moves):
            return False
        after.pop()
    return True


def test_proofs_equal_a_plain_search():
    rng = random.Random(2)
    for _ in rounds(150):
        board = random_ending(rng, rng.choice(["KQRvKP", "KQQvKN", "KRRPvKB", "KQBNvKR"]))
        keys = {move for move in board.legal_moves if is_lost_after(board, move, 1)}
        lines = Searcher(1).search(board, mate=2, multipv=256, depth=3).lines
        found = {line.pv[0] for line in lines if line.score.relative >= Mate(2)}
        assert found == keys, board.fen()


def test_the_longest_defence_is_found():
    board = Board("kbK5/pp6/RP6/8/8/8/8/8 b")
    assert Searcher().search(board, depth=8).score.relative == Mate(-1)


def test_won_endings_are_converted_against_the_best_defence():
    rng, searcher = random.Random(3), Searcher(1, syzygy=tables())
    for _ in rounds(12):
        board = random_ending(rng, rng.choice(table_names()))
        if tables().probe_wdl(board) == 2:
            while not board.is_checkmate():
                assert not board.is_fifty_moves() and not board.is_repetition(), board.root().fen()
                board.push(searcher.search(board, nodes=300).move)
                if board.legal_moves:
                    board.push(tables().best_moves(board)[0].move)
            assert board.turn != board.root().turn


@pytest.mark.parametrize("threads", [1, 2])
def test_a_win_in_the_tree_is_not_called_a_mate(threads):
    board = Board("8/8/8/3k4/8/1r5n/8/KQ6 w")
    result = Searcher(threads=threads, syzygy=data_file("syzygy")).search(board, depth=6)
    assert result.move.uci() == "b1b3" and result.tbhits
    assert is_won(result) and not result.score.is_mate()
    assert not Searcher(syzygy=tables(), syzygy_probe_limit=2).search(board, depth=4).tbhits


def test_the_fifty_move_rule_can_be_ignored():
    board = Board(ROOK_AGAINST_QUEEN)
    board.halfmove_clock = 90
    assert Searcher(syzygy=tables()).search(board, depth=3).score.relative == Cp(1)
    assert is_won(Searcher(syzygy=tables(), syzygy_50_move_rule=False).search(board, depth=3))


@pytest.mark.parametrize(("clock", "is_sure"), [(91, True), (92, False)])
def test_a_rounded_distance_at_the_fiftieth_move(chesscore_command, clock, is_sure):
    fen = f"8/8/8/4B3/4N3/8/k1K5/8 w - - {clock} 80"  # the mate takes nine plies
    assert is_won(Searcher(syzygy=tables()).search(Board(fen), depth=2)) == is_sure
    said = chesscore_command("endgame", fen, "--syzygy", data_file("syzygy")).out
    assert ("within 9 plies" if is_sure else "a draw by the fifty-move rule") in said
    assert said.endswith("#\n") == is_sure


def test_the_command_says_when_rounding_leaves_it_open(chesscore_command, monkeypatch):
    monkeypatch.setattr(syzygy._ranking, "_MOST_FOLLOWED", 10)
    fen = "8/2K5/4B3/3N4/8/8/4k3/8 b - - 47 80"
    said = chesscore_command("endgame", fen, "--syzygy", data_file("syzygy")).out
    assert said.startswith("It is not a sure win for White") and "loss or draw" in said


def test_without_distances_a_running_clock_leaves_the_win_open():
    searcher = Searcher(syzygy=syzygy.open_tablebase(data_file("syzygy"), load_dtz=False))
    for fen, is_sure in [
        ("8/8/8/3k4/8/8/8/KR6 w - - 0 80", True),
        ("8/8/8/3k4/8/8/8/KR6 w - - 96 80", False),
        ("8/8/8/3k4/8/8/1n6/KR6 w - - 96 80", True),
    ]:
        assert is_won(searcher.search(Board(fen), depth=6)) == is_sure, fen


def test_a_search_can_stop_right_after_a_probe(monkeypatch):
    """A probe may wait for a disk. This one waits for its file while the search is stopped."""
    searcher, opened = Searcher(1, syzygy=data_file("syzygy"), syzygy_probe_limit=4), []

    def slowly(*arguments):
        searcher.stop()
        opened.append(searcher._workers[0].nodes)
        return map_file(*arguments)

    monkeypatch.setattr(syzygy._probing, "map_file", slowly)
    searcher.search(Board("8/8/8/3k4/8/1r5n/8/KQ6 w"), depth=20)
    assert searcher._workers[0].nodes - opened[0] <= 1


def test_the_largest_tables_can_be_kept_for_deep_nodes():
    board, hits = Board("8/8/8/3k4/8/1r5n/8/KQ6 w"), []
    for depth in 1, 100:
        searcher = Searcher(1, syzygy=tables(), syzygy_probe_limit=4)
        searcher._tablebase = dataclasses.replace(searcher._tablebase, depth=depth)
        hits.append(searcher.search(board, depth=3, root_moves=[Move.from_uci("b1b3")]).tbhits)
    assert hits[0] > hits[1]


def test_several_lines_are_in_the_tables_order():
    lines = Searcher(syzygy=tables()).search(Board(ROOK_AGAINST_QUEEN), depth=2, multipv=99).lines
    scores = [line.score.relative for line in lines]
    assert (
        scores == sorted(scores, reverse=True) and scores[-1] < Cp(-25_000) < Cp(25_000) < scores[0]
    )


@pytest.fixture
def damaged(tmp_path):
    shutil.copytree(
        data_file("syzygy"),
        tmp_path,
        dirs_exist_ok=True,
        ignore=shutil.ignore_patterns("K?????.*", "KQvKN.*"),
        copy_function=shutil.copyfile,
    )
    tmp_path.chmod(0o700)
    (tmp_path / "KQvKN.rtbw").write_bytes(b"cut")
    return tmp_path


@pytest.mark.parametrize("threads", [1, 2])
def test_a_damaged_table_is_named(damaged, threads):
    with pytest.raises(OSError, match=r"KQvKN\.rtbw"):
        Searcher(threads=threads, syzygy=damaged).search(Board("8/8/8/3k4/8/1r5n/8/KQ6 w"), depth=6)


@pytest.mark.unsanitized
def test_uci(damaged):
    board, limit = chess.Board("8/8/8/3k4/8/1r5n/8/KQ6 w"), chess.engine.Limit(depth=6)
    with chess.engine.SimpleEngine.popen_uci([installed_script("chesscore-uci")]) as engine:
        engine.configure({"SyzygyPath": str(data_file("syzygy")), "UCI_ShowWDL": True})
        info = engine.analyse(board, limit)
        assert info["tbhits"] and info["wdl"].relative == chess.engine.Wdl(1000, 0, 0)
        engine.configure({"SyzygyPath": str(damaged)})
        info = engine.analyse(board, limit, game="another")
        assert info["pv"][0].uci() == "b1b3" and "KQvKN.rtbw" in info["string"]


def test_a_match_is_adjudicated():
    control = matches.Control(depth=2)
    standings = matches.play(
        ["random", "best"],
        2,
        control=control,
        openings=[Board(ROOK_AGAINST_QUEEN)],
        syzygy=data_file("syzygy"),
    )
    assert {(game.result, game.reason) for game in standings.games} == {
        ("1-0", "the tablebase says won")
    }


def test_the_commands(chesscore_command):
    folder = "--syzygy", data_file("syzygy")
    result = chesscore_command("endgame", ROOK_AGAINST_QUEEN, *folder)
    assert result.out.startswith("White wins") and result.out.endswith("#\n")
    report = json.loads(chesscore_command("endgame", ROOK_AGAINST_QUEEN, *folder, "--json").out)
    assert (report["wdl"], report["line"][0]) == (2, report["moves"][0]["uci"])
    result = chesscore_command("endgame", "8/8/8/3k4/8/2r4r/P7/KQ6 b", *folder)
    assert result.status == 2 and "KQPvKRR.rtbw is missing; get it from https" in result.err
    assert (
        "(won)"
        in chesscore_command("analyse", "--fen", ROOK_AGAINST_QUEEN, "--depth", 3, *folder).out
    )
    assert (
        "Ra6 (#+2)"
        in chesscore_command("analyse", "--fen", "kbK5/pp6/1P6/8/8/8/8/R7 w", "--mate", 2).out
    )
