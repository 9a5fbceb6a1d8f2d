"""The Loader: its batches, their fields, and which positions it keeps."""

import collections
import copy
import gc
import io
import math
import pickle
import random
import tempfile

import chess.pgn
import numpy as np
import pytest
from support import KIWIPETE, SAMPLES, arbitrary_boards, data_file, needs, random_game

from chesscore import Board, batch, pgn
from chesscore.batch import Boards

FIELDS = "game ply rating opponent_rating clock opponent_clock eval mate".split()


@pytest.fixture(scope="module")
def text():
    """Some games lack a rating, and some moves a clock or an evaluation."""
    rng, games = random.Random(1), []
    for number in range(30):
        *_, last = random_game(rng, 50 * bool(number % 13))
        game = pgn.Game.from_board(last)
        game.headers.update(Result=rng.choice(["1-0", "0-1"]), WhiteElo=str(1000 + number))
        game.headers.update(BlackElo=rng.choice(["?", "1550"]), TimeControl="60+1")
        for node in game.mainline():
            node.comment = rng.choice(["", "[%eval 0.25]", "[%eval -1.5]", "[%eval #-2]"])
            node.set_clock(rng.choice([None, 29.9, 30, 45, 61]))
        games.append(game)
    return "\n\n".join(map(str, games))


@pytest.fixture
def files(tmp_path, text, chesscore_command, monkeypatch):
    monkeypatch.setattr("chesscore.batch._extracting.POSITIONS_PER_FILE", 400)
    monkeypatch.setattr("chesscore.batch._records._AT_ONCE", 150)
    monkeypatch.setattr("chesscore.batch._records._FIRST_PILE", 70)
    monkeypatch.setattr("chesscore.batch._packed._CACHED_ROWS", 170)
    monkeypatch.setattr("chesscore.batch._loader._LABELLED_AT_ONCE", 200)
    (tmp_path / "games.pgn").write_text(text)
    assert not chesscore_command("pgn", tmp_path / "games.pgn", "--arrays", tmp_path / "a").status
    return tmp_path / "games.pgn", tmp_path / "a"


def rows_of(batches):
    return [
        (planes.tobytes(), np.packbits(mask).tobytes(), int(action), int(result))
        for one in batches
        for planes, mask, action, result in zip(*one, strict=True)
    ]


@pytest.mark.parametrize(
    ("source", "shards", "layout"),
    [(0, 1, "alphazero"), (0, 3, "chesscore"), (1, 2, "pettingzoo"), (1, 7, "chesscore")],
)
def test_a_loader_gives_each_position_once(files, source, shards, layout):
    boards = Boards.from_pgn(files[0])
    boards = boards[boards.results != batch.UNFINISHED]
    everything = (
        boards.planes(layout=layout, relative=True),
        boards.legal_mask(),
        boards.actions,
        np.where(boards.turns(), boards.results, -boards.results),
    )
    options = {"layout": layout, "buffer_size": 100, "shards": shards}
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


@pytest.mark.parametrize("layout", ["alphazero", "leela", "pettingzoo"])
def test_history_reaches_as_far_back_as_a_batchs(tmp_path, layout):
    shuffle = "Nf3 Nf6 Ng1 Ng8 " * 3
    set_up = '[FEN "r3k3/8/8/8/3pP3/8/6P1/4K3 b q e3 0 9"]\n\ndxe3 g4 O-O-O g5 e2 g6 Rd1+ 0-1'
    (path := tmp_path / "games.pgn").write_text(f"{shuffle} e4 d5 exd5 {shuffle} 1-0\n\n{set_up}")
    boards = Boards.from_pgn(path)
    [one] = batch.Loader(path, layout=layout, fields=["game", "ply"], dtype=np.float32, threads=2)
    order = np.lexsort([one.ply, one.game])
    assert np.array_equal(one.planes[order], boards.planes(layout=layout, dtype=np.float32))
    assert np.array_equal(one.masks[order], boards.legal_mask(layout=layout))
    actions = boards.to_leela(boards.actions) if layout == "leela" else boards.actions
    assert np.array_equal(one.actions[order], actions)


@pytest.mark.parametrize("layout", ["chesscore", "alphazero", "leela", "pettingzoo"])
def test_huge_counters_show_as_they_do_in_a_batch(tmp_path, layout):
    game = '[FEN "4k3/8/8/8/8/8/8/R3K3 w - - {0} {0}"]\n\nRa2 Kd7 Ra3 1-0\n\n'
    (path := tmp_path / "games.pgn").write_text("".join(map(game.format, [2046, 32767, 65537])))
    [one] = batch.Loader(path, layout=layout, fields=["ply"], dtype=np.float32)
    expected = Boards.from_pgn(path).planes(layout=layout, dtype=np.float32, relative=True)
    assert np.array_equal(one.planes[np.argsort(one.ply)], expected)
    assert one.ply.max() == 2 * 65537


@pytest.mark.parametrize("layout", ["chesscore", "leela"])
def test_masks_are_right_in_any_position(tmp_path, layout):
    boards = Boards.from_boards([*arbitrary_boards(3, 600), Board(KIWIPETE)])
    boards.actions = boards.random_actions(0).astype(np.int16)
    boards = boards[boards.actions >= 0]
    labels = {"results": np.zeros(len(boards), np.int8), "games": np.arange(len(boards))}
    np.savez(tmp_path / "any.npz", version=2, **boards.__getstate__()[2], **labels)
    [one] = batch.Loader(tmp_path / "any.npz", len(boards), layout=layout, fields=["game"])
    assert np.array_equal(one.masks, boards.legal_mask(layout=layout)[one.game])


def test_memory_is_not_used_again_while_a_view_of_it_lives(files):
    def addresses(keeping):
        kept, found = [], set()
        for one in batch.Loader([files[0]] * 2, 256, dtype=np.float32):
            found.add(one.masks.ctypes.data)
            views = keeping(one.planes), keeping(one.masks)
            kept += [(view, np.array(view)) for view in views]
            one.masks[-1] = True  # which no later batch may show
            assert one.masks[:-1].sum(axis=1).max() < 100
        assert all(np.array_equal(*pair) for pair in kept)
        return found

    assert len(addresses(lambda array: 0)) <= 3
    assert len(addresses(lambda array: array[3:5].T)) > 8
    assert len(addresses(lambda array: array[1].data)) > 8


def test_every_order_is_as_likely(tmp_path):
    (path := tmp_path / "one.pgn").write_text("1. e4 e5 2. Nf3 1-0")
    loader = batch.Loader(path, fields=["ply"], buffer_size=10**30)
    orders = collections.Counter(tuple(next(iter(loader)).ply) for _ in range(240))
    assert len(orders) == 6 and min(orders.values()) > 20


def facts_of(source, fields=FIELDS, **options):
    """A tuple for each position, in order, with None for NaN."""
    return sorted(
        tuple(None if math.isnan(value) else value for value in row)
        for one in batch.Loader(source, fields=fields, **options)
        for row in zip(*(getattr(one, name).tolist() for name in fields), strict=True)
    )


def expected_facts(path):
    """By python-chess."""
    rows = []
    with open(path, encoding="utf-8") as file:
        for number, game in enumerate(iter(lambda: chess.pgn.read_game(file), None)):
            nodes, tags = [game, *game.mainline()], game.headers
            clocks = [node.clock() for node in nodes[1:]]
            base, increment = map(float, tags["TimeControl"].replace("-", "0+0").split("+"))
            first = [base if c and base / 2 < c <= base + increment else None for c in clocks[:2]]
            clocks = [c and float(np.float32(c)) for c in [*[*first, None][:2], *clocks]]
            ratings = [tags[name] for name in ("BlackElo", "WhiteElo")]
            ratings = [int(rating) if rating.isdigit() else None for rating in ratings]
            turn, ply = game.turn(), game.ply()
            for index, node in enumerate(nodes[:-1] if tags["Result"] != "*" else []):
                score = node.eval() and node.eval().pov(turn)
                scores = (score.score(), score.mate()) if score else (None, None)
                sides = ratings[turn], ratings[not turn], *clocks[index : index + 2]
                rows.append((number, ply + index, *sides, *scores))
                turn = not turn
    return rows


@pytest.mark.parametrize("source", [0, 1])
def test_fields_are_what_python_chess_reads(files, source):
    assert facts_of(files[source], buffer_size=99) == expected_facts(files[0])


@pytest.mark.slow
def test_fields_of_real_games_are_what_python_chess_reads():
    path = data_file("pgn/lichess-2025-05.pgn")
    expected = expected_facts(path)
    assert len(expected) > 28_000 and all(map(any, zip(*expected, strict=True)))
    assert facts_of(path) == expected


def test_a_position_is_told_nothing_of_its_own_move(tmp_path):
    (path := tmp_path / "one.pgn").write_text(
        '[WhiteElo "1500"]\n[BlackElo "0"]\n[TimeControl "60"]\n\n{[%eval 0.2] [%clk 0:09:00]} '
        "1. e4 {[%clk 0:00:59]} {[%eval 0.3]} (1. d4 {[%clk 0:00:01] [%eval 9]}) "
        "e5 {[%clk 0:00:30] [%eval #4]} 2. Nf3 {[%clk soon]} Nc6 {[%clk 0:00:00]} 3. Bb5 a6 1-0"
    )
    assert [row[2:] for row in facts_of(path)] == [
        (1500, None, 60, None, 20, None),  # Black has given up half of the minute
        (None, 1500, None, 59, -30, None),
        (1500, None, 59, 30, None, 4),
        (None, 1500, 30, None, None, None),
        (1500, None, None, 0, None, None),
        (None, 1500, 0, None, None, None),
    ]
    assert facts_of(path, ["ply", "eval", "clock"], relative=False)[1] == (1, 30, None)


def test_values_that_cannot_be_read_are_counted(tmp_path, caplog):
    (path := tmp_path / "odd.pgn").write_text(
        '[WhiteElo "high"]\n[BlackElo "?"]\n\n1. e4 {[%clk soon] [%eval ++]} e5 {clk} 2. d4 1-0'
    )
    assert facts_of(path, ["ply"]) and not caplog.text
    assert {row[2:] for row in facts_of(path)} == {(None,) * 6}
    assert "odd.pgn that cannot be read, and so are NaN: 3" in caplog.text


def test_a_batch_has_its_fields_in_order(files):
    one = next(iter(batch.Loader(files[0], 5, fields=["ply", "rating"])))
    for same in one, pickle.loads(pickle.dumps(one)), type(one)(*one):
        assert isinstance(same, batch.Batch) and same._fields[3:] == ("results", "ply", "rating")
        assert [same[4].dtype, same[5].dtype] == [np.int64, np.float32]
        assert np.array_equal(same.ply, one[4])
    for array in next(iter(batch.Loader(files[0], 5, fields=FIELDS, relative=False))):
        assert array.flags.carray


def test_games_are_numbered_through_all_the_files(files):
    once = facts_of(files[0], ["game", "ply"], where="WhiteElo>1003")
    twice = facts_of([files[0]] * 2, ["game", "ply"], where="WhiteElo>1003")
    assert once[0][0] == 4 and twice == once + [(game + 30, ply) for game, ply in once]


@pytest.mark.parametrize(
    ("keep", "passes"),
    [
        ("clock>=30 and rating=1500..1599", lambda f: f["clock"] >= 30 and f["rating"] == 1550),
        ("clock=29.9", lambda f: 29 < f["clock"] < 30),
        (["clock>29.9", "clock<45"], lambda f: f["clock"] == 30),
        ("clock<=29.9 || mate>0", lambda f: f["clock"] < 30 or f["mate"] > 0),
        ("eval=-150..0", lambda f: f["eval"] < 0),
        ("opponent_rating!=1550", lambda f: f["opponent_rating"] != 1550),
        ("not (ply>9 or game=3-20)", lambda f: f["ply"] < 10 and not 3 <= f["game"] <= 20),
    ],
)
def test_keep(files, keep, passes):
    def named(row):
        return {name: math.nan if v is None else v for name, v in zip(FIELDS, row, strict=True)}

    expected = [row[:2] for row in facts_of(files[0]) if passes(named(row))]
    assert expected
    for source in files:
        assert facts_of(source, FIELDS[:2], keep=keep) == expected


def test_a_loader_says_why_it_gives_nothing(tmp_path, caplog):
    (path := tmp_path / "bare.pgn").write_text("1. e4 e5 1-0")
    assert not list(batch.Loader(path, keep="clock>=30 and ply>=0"))
    assert caplog.messages == [
        "no position has a value for clock",
        "keep= left out all 2 positions",
    ]


def test_a_note_about_one_shard_does_not_speak_for_the_others(tmp_path, caplog):
    (path := tmp_path / "two.pgn").write_text('[WhiteElo "900"]\n\n1. e4 1-0\n\n1. d4 d5 1-0')
    shards = [batch.Loader(path, keep="rating>0", shard=n, shards=2) for n in range(2)]
    assert [len(list(shard)) for shard in shards] == [1, 0]
    assert caplog.messages == [
        "no position in one worker's or shard's share has a value for rating",
        "keep= left out all 2 positions in one worker's or shard's share",
    ]


def test_games_without_results_are_told_what_they_lack(tmp_path, caplog):
    (path := tmp_path / "bare.pgn").write_text("1. e4 e5")
    assert not list(batch.Loader(path))
    assert "left out 2 positions of" in caplog.text and "Result tag or column" in caplog.text


def test_many_errors_do_not_flood_the_log(tmp_path, caplog):
    (path := tmp_path / "bad.pgn").write_text("1. e5 1-0\n\n" * 25)
    with caplog.at_level("INFO", "chesscore"):
        assert not list(batch.Loader(path))
    levels = [record.levelname for record in caplog.records]
    assert levels == ["WARNING"] * 10 + ["INFO"] * 15 + ["WARNING"]
    assert "left out 25 games" in caplog.messages[-1]


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"fields": "rating"}, TypeError, "list of names"),
        ({"fields": ["elo"]}, ValueError, "no field 'elo'; choose from rating, "),
        ({"fields": ["ply", "ply"]}, ValueError, "twice"),
        ({"keep": "WhiteElo>5"}, ValueError, "no field WhiteElo.*where= tests"),
        ({"where": "ECO=C46 and clock >= 30"}, ValueError, "position's clock, use keep="),
        ({"where": "ECO"}, ValueError, "is not a test"),
        ({"keep": "clock=>5"}, ValueError, "write >="),
        ({"keep": "clock>=soon"}, ValueError, "'soon' is not a number"),
        ({"keep": "clock~5"}, ValueError, "clock is a number"),
        ({"keep": "rating=2..1"}, ValueError, "ends before"),
        ({"keep": ""}, ValueError, "is not a test"),
        ({"keep": len}, TypeError, "keep must be text"),
        *(({"split": s}, ValueError, r"\(0, 0.9\)") for s in ["train", 0.9, (0.9, 0.1), (0, 90)]),
        ({"movetext": "moves"}, ValueError, "is PGN"),
    ],
)
def test_bad_options_are_refused_at_once(tmp_path, options, error, cause):
    (path := tmp_path / "games.pgn").touch()
    with pytest.raises(error, match=cause):
        batch.Loader(path, **options)


def test_an_open_file_is_refused():
    with pytest.raises(TypeError, match="takes a path"):
        batch.Loader(io.StringIO("1. e4 1-0"))


def test_a_split_goes_by_the_games_alone(files, text, tmp_path):
    def games(source, split, **options):
        return {row[0] for row in facts_of(source, ["game"], split=split, **options)}

    parts = [facts_of(files[0], split=split) for split in [(0, 0.5), (0.5, 0.8), (0.8, 1)]]
    assert sorted(row for part in parts for row in part) == facts_of(files[0])
    held_out = games(files[0], (0.8, 1))
    assert held_out and held_out.isdisjoint(row[0] for part in parts[:2] for row in part)
    assert games(files[1], (0.8, 1), seed=5, keep="ply>3") == held_out
    with open(other := tmp_path / "other.pgn", "w") as file:
        for game in list(pgn.read_games(files[0]))[::-1]:
            print(game.accept(pgn.StringExporter(comments=False)), end="\n\n", file=file)
    assert {29 - game for game in games(other, (0.8, 1))} == held_out


def test_a_split_has_its_share_of_the_games(tmp_path):
    lines = []
    for first in (board := Board()).legal_moves:
        (after := board.copy()).push(first)
        lines += [f"1. {first} {second} 1-0" for second in after.legal_moves]
    (path := tmp_path / "short.pgn").write_text("\n\n".join(lines))
    for tenth in range(10):
        split = tenth / 10, (tenth + 1) / 10
        assert 22 < len(facts_of(path, ["game"], split=split, keep="ply=0")) < 58


def test_stored_arrays_give_what_they_hold(tmp_path):
    old, later, new = (SAMPLES / f"arrays-format-{version}.npz" for version in (1, 2, 3))
    assert facts_of(old, ["ply"]) == facts_of(later, ["ply"]) == [(0,), (0,), (1,)]
    (path := tmp_path / "same.pgn").write_text(
        '[WhiteElo "1500"]\n[TimeControl "60"]\n\n'
        "1. e4 {[%clk 0:00:59] [%eval 0.3]} e5 1-0\n\n{[%eval #9]} 1. d4 1/2-1/2"
    )
    for split in None, (0, 0.45), (0.45, 1):
        assert facts_of(new, split=split) == facts_of(path, split=split) != []
    for file, options, cause in [
        (old, {"fields": ["rating"]}, "no ratings"),
        (later, {"keep": "clock>0"}, "no clocks; write it again"),
        (later, {"split": (0, 0.5)}, "split="),
    ]:
        with pytest.raises(ValueError, match=cause):
            list(batch.Loader(file, **options))


def columns_of(text):
    games = [game.split("\n\n") for game in ("\n\n" + text).split("\n\n[Event ")[1:]]
    tags = list(pgn.iter_headers(io.StringIO(text)))
    columns = {
        name: [one.get(name) for one in tags] for name in ("Result", "TimeControl", "Variant")
    }
    for name in "WhiteElo", "BlackElo":
        columns[name] = [int(one[name]) if one[name].isdigit() else None for one in tags]
    starts = [one.get("FEN", Board().fen()) for one in tags]
    return columns | {"start": starts, "text": [moves for _, moves in games]}


@pytest.mark.parametrize("kind", ["pandas", "polars", "duckdb", "reader", "parquet", "csv"])
def test_a_table_gives_the_batches_of_its_pgn(files, text, tmp_path, kind):
    for package in "pyarrow", "pandas", "polars", "duckdb":
        needs(package)
    import pyarrow as pa

    table = source = pa.table(columns_of(text))
    if kind in ("pandas", "csv"):
        source = table.to_pandas()
    elif kind in ("polars", "duckdb"):
        source = __import__(kind).from_arrow(table)
    if kind == "reader":
        source = table.to_reader(7)
    elif kind == "csv":
        source.to_csv(source := tmp_path / "games.csv")
    elif kind == "parquet":
        __import__("pyarrow.parquet").parquet.write_table(table, source := tmp_path / "t.parquet")
    options = {"fields": FIELDS, "where": "WhiteElo>1002", "split": (0.1, 1), "keep": "ply!=3"}
    ours = batch.Loader(source, 2000, movetext="text", fen="start", **options)
    theirs = batch.Loader(files[0], 2000, **options)
    for _ in range(2):
        [found], [expected] = ours, theirs
        for array, same in zip(found, expected, strict=True):
            assert np.array_equal(array, same, equal_nan=array.dtype == np.float32)


def test_the_library_trains_from_its_own_parquet(files, tmp_path):
    needs("pyarrow")
    from chesscore import tables

    tables.write_parquet(files[0], tmp_path / "month")
    found = facts_of(tmp_path / "month", FIELDS[:5], movetext="moves", split=(0, 0.7))
    assert found == [(*row, None) for row in facts_of(files[0], FIELDS[:4], split=(0, 0.7))]


def test_bad_rows_and_columns(caplog):
    needs("pyarrow")
    table = {"moves": ["e4 e5", "e4 {", None, "e4+", "d2d4"], "result": ["1-0"] * 5}
    assert facts_of(table, ["game"], movetext="moves") == [(0,), (0,), (3,), (4,)]
    assert len(caplog.messages) == 2
    assert facts_of(table, ["game"], movetext="moves", strict=True) == [(0,), (0,), (4,)]
    for options, cause in ({}, 'movetext="moves"'), ({"movetext": "san"}, "choose from moves, "):
        with pytest.raises(ValueError, match=cause):
            batch.Loader(table, **options)


def test_the_copy_of_a_table_lasts_as_long_as_its_loader(tmp_path, monkeypatch):
    needs("pyarrow")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    loader = batch.Loader({"moves": ["e4 e5 1-0"]}, movetext="moves", where=lambda tags: True)
    copies = [copy.copy(loader), pickle.loads(pickle.dumps(loader)), copy.deepcopy(loader)]
    del loader
    while copies:
        assert [len(one.actions) for one in copies.pop(0)] == [2]
        gc.collect(1)
    assert not list(tmp_path.iterdir())
