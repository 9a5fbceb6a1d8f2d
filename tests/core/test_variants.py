"""Seeded comparisons of each variant with python-chess 2, as real_rules.py corrects it."""

import copy
import inspect
import pickle
import random

import chess
import chess.variant
import pytest
from board_comparisons import compare_everything, random_edit
from oracle import Twins, plain
from support import MOST_MOVES, SAMPLES, arbitrary_position, rounds

import chesscore
from chesscore import variant

each_variant = pytest.mark.parametrize("name", [kind.__name__ for kind in variant.VARIANTS[1:]])
LOSING = ["SuicideBoard", "GiveawayBoard", "AntichessBoard"]
CORNER = [36, 37, 38, 39, 44, 45, 46, 47, 52, 53, 54, 55, 60, 61, 62]  # the squares near h8


def start(name, rng):
    boards = Twins.of(name)
    if rng.random() < 0.3 and name not in ("HordeBoard", "RacingKingsBoard"):
        boards.check("set_chess960_pos", rng.randrange(960))
    return boards


def pick(rng, board):
    # python-chess keeps the castling rights of a king that is taken, should it be dropped again.
    moves = [move for move in board.legal_moves if move.drop != chess.KING]
    if board.castling_rights:  # and those of one that a king takes
        kings = chess.SquareSet(board.kings)
        moves = [m for m in moves if not (m.from_square in kings and m.to_square in kings)]
    special = [m for m in moves if board.is_castling(m) or board.is_en_passant(m) or m.promotion]
    return rng.choice(special if special and rng.random() < 0.5 else moves) if moves else None


def arbitrary(name, rng):
    fen, chess960 = arbitrary_position(rng)
    placement, *fields = fen.split()
    if name == "CrazyhouseBoard":
        placement += f"[{''.join(rng.choices('PNBRQpnbrq', k=rng.choice([0, 0, 1, 3, 12])))}]"
    if name == "ThreeCheckBoard":
        fields.insert(3, "+".join(rng.choices("01123334", k=2)))
    boards = Twins.of(name, " ".join([placement, *fields]), chess960=chess960)
    if name == "HordeBoard" and rng.random() < 0.7:
        for square in boards.theirs.pieces(chess.KING, rng.random() < 0.8):
            boards.check("remove_piece_at", square)
    if rng.random() < 0.3:
        boards.assign("promoted", boards.theirs.occupied & rng.getrandbits(64))
    return boards


def compare(rng, boards):
    compare_everything(rng, boards)
    if hasattr(boards.theirs, "pockets"):
        for name in "pockets legal_drop_squares legal_drop_squares_mask".split():
            boards.check(name)
        boards.check("generate_legal_drops", rng.getrandbits(64))
        boards.check("generate_pseudo_legal_drops", rng.getrandbits(64))
    elif hasattr(boards.theirs, "remaining_checks"):
        boards.check("remaining_checks")


@each_variant
def test_every_query_along_games(name):
    rng = random.Random(1)
    for _ in rounds(4):
        boards = start(name, rng)
        while len(boards.ours.move_stack) < 150 and (move := pick(rng, boards.theirs)):
            boards.check("san_and_push", move)
            boards.check("legal_moves")
            boards.check("fen")
            if rng.random() < 0.05:
                compare(rng, boards)
        compare(rng, boards)
        for duplicate in (copy.deepcopy(boards.ours), pickle.loads(pickle.dumps(boards.ours))):
            assert duplicate == boards.ours and duplicate.root() == boards.ours.root()
            assert plain(duplicate) == plain(boards.ours)
        assert variant.from_packed(boards.ours.pack(), chess960=boards.ours.chess960) == boards.ours
        root, played = Twins(boards.ours.root(), boards.theirs.root()), boards.theirs.move_stack
        assert root.check("pack_variation", played)
        assert root.check("unpack_variation", root.theirs.pack_variation(played))
        while boards.check("pop"):
            boards.check("fen", promoted=True)


@each_variant
def test_every_query_on_arbitrary_placements(name):
    rng = random.Random(2)
    for _ in rounds(40):
        boards = arbitrary(name, rng)
        compare(rng, boards)
        for _ in range(3):
            boards.check("push", pick(rng, boards.theirs) or chess.Move.null())
            boards.check("legal_moves")
            boards.check_state()


@each_variant
def test_material_and_endings_with_few_men(name):
    rng = random.Random(3)
    boards = Twins.of(name)
    for _ in rounds(600):
        kings = "k" if name == "HordeBoard" else rng.choice(["Kk"] * 4 + ["", "K"])
        men = [
            *kings,
            *rng.choices(rng.choice(["PNBRQpnbrq", "NBnb", "Bb", "Nn"]), k=rng.randrange(7)),
        ]
        squares = rng.sample(range(64), len(men))
        boards.check("clear")
        boards.check(
            "set_piece_map", dict(zip(squares, map(chess.Piece.from_symbol, men), strict=True))
        )
        boards.assign("turn", rng.random() < 0.5)
        for color in chess.COLORS:
            boards.check("has_insufficient_material", color)
        for query in "outcome status is_variant_win is_variant_loss is_variant_draw".split():
            boards.check(query)


@each_variant
def test_random_edits(name):
    rng = random.Random(4)
    boards = Twins.of(name)
    for _ in rounds(150):
        random_edit(rng, boards)
        boards.check_state()
        boards.check("legal_moves")


@each_variant
def test_repetitions(name):
    rng, seen = random.Random(5), set()
    boards = Twins.of(name, "r3k3/8/8/8/8/8/1n6/4K2R w Kq - 0 1")
    for _ in range(60):
        past = boards.theirs.move_stack[-2:-1]
        moves = list(boards.theirs.legal_moves) or [chess.Move.null()]
        undoing = [
            m for m in moves if past and m == chess.Move(past[0].to_square, past[0].from_square)
        ]
        boards.check("push", rng.choice(undoing if undoing and rng.random() < 0.9 else moves))
        for count in range(6):
            boards.check("is_repetition", count)
        boards.check("can_claim_threefold_repetition")
        boards.check("outcome", claim_draw=True)
        seen.add(boards.ours.is_repetition())
    assert seen == {False, True}


def with_python_chess(name, fen):
    return getattr(variant, name)(fen), getattr(chess.variant, name)(fen)


@pytest.mark.parametrize(
    ("name", "fen", "mate"),
    [
        ("AtomicBoard", "5Kbk/7b/7B/8/8/8/8/8 w", "Bg7#"),
        ("AtomicBoard", "7k/8/8/8/1b6/8/B7/KB6 b", "Bc3#"),
        ("HordeBoard", "k1B5/8/B1N5/8/8/8/8/8 w", "Bcb7#"),
    ],
)
def test_material_that_can_mate_is_enough(name, fen, mate):
    ours, theirs = with_python_chess(name, fen)
    assert theirs.has_insufficient_material(theirs.turn)
    assert not ours.has_insufficient_material(ours.turn) and ours.outcome() is None
    ours.push_san(mate)
    assert ours.is_checkmate()


@each_variant
def test_a_side_with_too_little_cannot_win_or_come_to_have_enough(name):
    rng, board = random.Random(6), getattr(variant, name)(None)
    kings = {"HordeBoard": "k", **dict.fromkeys(LOSING, "")}.get(name, "kK")
    for _ in rounds(1500):
        men = rng.choice(["B", "N", "R", "BB", "NN", "BN", "BBN"])
        men += "".join(rng.choices(rng.choice(["b", "n", "nbrq"]), k=rng.randrange(4)))
        squares = [63, *rng.sample(CORNER, 8)]
        board.set_piece_map(dict(zip(squares, map(chess.Piece.from_symbol, kings + men))))  # noqa: B905
        board.turn = rng.random() < 0.7
        if board.has_insufficient_material(chess.WHITE) and board.is_valid():
            for move in board.legal_moves:
                board.push(move)
                assert board.has_insufficient_material(chess.WHITE), board.fen()
                assert board.result() != "1-0", board.fen()
                board.pop()


@pytest.mark.parametrize("name", ["AntichessBoard", "RacingKingsBoard"])
def test_a_variant_without_castling_ignores_the_rights(name):
    ours, theirs = with_python_chess(name, "8/k7/8/8/8/8/8/4K2R w K - 0 1")
    without, castling = type(ours)("8/k7/8/8/8/8/8/4K2R w - - 0 1"), chess.Move.from_uci("e1g1")
    assert castling in theirs.legal_moves
    assert (ours, ours.key, ours.fen()) == (without, without.key, without.fen())
    assert not ours.has_castling_rights(chess.WHITE) and not ours.is_valid()
    assert chesscore.perft.count(ours, 3) == chesscore.perft.count(without, 3)
    for play, move in (ours.push, castling), (ours.push_san, "O-O"), (ours.push_uci, "e1h1"):
        with pytest.raises(chesscore.IllegalMoveError):
            play(move)


@pytest.mark.parametrize("clock", [99, 110, 160])
def test_crazyhouse_has_no_fifty_move_rule(clock):
    ours, theirs = with_python_chess("CrazyhouseBoard", f"r3k3/8/8/8/8/8/8/4K3[N] w - - {clock} 90")
    assert theirs.can_claim_fifty_moves()
    assert not (ours.can_claim_fifty_moves() or ours.can_claim_draw())
    assert ours.outcome(claim_draw=True) is None


def test_en_passant_may_not_give_check_in_racing_kings():
    ours, theirs = with_python_chess("RacingKingsBoard", "8/2k5/8/3pP3/8/8/8/K7 w - d6")
    assert theirs.has_legal_en_passant() and not ours.has_legal_en_passant()


@pytest.mark.parametrize("pockets", ["[-]", "/-", "[]", "/", ""])
def test_empty_pockets_in_each_spelling(pockets):
    board = variant.CrazyhouseBoard(f"4k3/8/8/8/8/8/8/4K3{pockets} w - - 0 1")
    assert board.fen() == "4k3/8/8/8/8/8/8/4K3[] w - - 0 1"


def test_every_public_name_exists():
    for name, theirs in vars(chess.variant).items():
        if name.startswith("_") or getattr(theirs, "__module__", "") != "chess.variant":
            continue
        ours = getattr(variant, name)
        for member, value in inspect.getmembers(theirs) if inspect.isclass(theirs) else []:
            if not member.startswith("_"):
                is_setting = isinstance(value, list | str | bytes | bool | None)
                assert getattr(ours, member) == value or not is_setting, (name, member)
    for kind in chess.variant.VARIANTS:
        assert variant.find_variant(kind.aliases[-1].upper()).__name__ == kind.__name__


@pytest.mark.parametrize(
    "name, fen",
    [
        ("CrazyhouseBoard", "4k3/8/8/8/8/8/8/4K3[X] w - - 0 1"),
        ("CrazyhouseBoard", "4k3/8/8/8/8/8/8/4K3[Q-] w - - 0 1"),
        ("CrazyhouseBoard", "4k3/8/8/8/8/8/8/4K3[Q w - - 0 1"),
        ("CrazyhouseBoard", "4k3/8/8/8/8/8/8/4K3/Qp/n w - - 0 1"),
        ("ThreeCheckBoard", "4k3/8/8/8/8/8/8/4K3 w - - 3+x 0 1"),
        ("ThreeCheckBoard", "4k3/8/8/8/8/8/8/4K3 w - - 0 1 +1"),
    ],
)
def test_a_bad_fen_changes_nothing(name, fen):
    board = getattr(variant, name)()
    with pytest.raises(ValueError):
        board.set_fen(fen)
    assert board == type(board)()


@pytest.mark.parametrize("tail", ["0540", "01" + "00" * 12 + "01", "80" + "00" * 7 + "01"])
def test_bad_packed_data_is_refused(tail):
    with pytest.raises(ValueError, match="packed position"):
        variant.from_packed(bytes.fromhex("00" * 10 + tail))


def test_boards_differ_by_what_they_hold():
    one, other = variant.ThreeCheckBoard(), variant.ThreeCheckBoard()
    other.remaining_checks[chess.BLACK] = 2
    assert one != other and one.key != other.key and one != chesscore.Board()


def test_pickles_of_format_1_load():
    house, checks = pickle.loads((SAMPLES / "variant-format-1.pickle").read_bytes())
    assert house.san_stack() == ["e4", "d5", "exd5", "Qxd5", "@e4"]
    assert list(map(str, house.pockets)) == ["p", ""]
    assert checks.remaining_checks == [3, 2] and checks.root().remaining_checks == [3, 3]


def test_drops_are_checked_and_have_room():
    boards = Twins.of("CrazyhouseBoard", MOST_MOVES.replace(" w", "[PNBRQ] w"))
    boards.check("legal_moves")
    board = variant.CrazyhouseBoard("4k3/8/8/8/8/8/8/4K3[P] w - - 0 1")
    for drop in ("P@a8", "P@a1", "P@e8", "N@e4"):
        with pytest.raises(chesscore.IllegalMoveError):
            board.push(chesscore.Move.from_uci(drop))
    board.pockets = [None, None]
    with pytest.raises(TypeError, match="CrazyhousePocket"):
        list(board.legal_moves)


def test_a_subclass_can_change_a_variant():
    def short_game(library):
        class Short(library.variant.AtomicBoard):
            def is_variant_end(self):
                return self.is_variant_draw() or super().is_variant_end()

            def is_variant_draw(self):
                return self.ply() >= 3

        return Short()

    boards = Twins(short_game(chesscore), short_game(chess))
    for san in ("e4", "d5", "exd5"):
        boards.check("push_san", san)
        for query in "legal_moves outcome is_game_over is_stalemate copy".split():
            boards.check(query)
    assert boards.ours.result() == "1/2-1/2"
    with pytest.raises(ValueError, match="Short changes the rules of atomic"):
        chesscore.perft.count(boards.ours, 1)


def test_standard_tools_refuse_a_variant_by_name():
    board = variant.HordeBoard()
    for use in (
        lambda: chesscore.search.Searcher().search(board, depth=1),
        lambda: chesscore.batch.Boards.from_boards([board]),
        lambda: chesscore.batch.move_to_index(chess.Move.from_uci("a4a5"), board),
        lambda: chesscore.batch.index_to_move(0, board),
        lambda: chesscore.syzygy.Tablebase().probe_wdl(board),
        lambda: chesscore.perft.stats(board, 1),
    ):
        with pytest.raises(ValueError, match="HordeBoard"):
            use()


@pytest.mark.parametrize(
    ("number", "sans", "fen"),
    [
        (0, "h3 a6 O-O O-O-O h4", "2kr4/8/p7/8/7P/8/6P1/5RK1 b - - 0 3"),
        (1, "Ka6 O-O Ka7", "8/k7/8/8/8/8/8/5RK1 w - - 3 3"),
    ],
)
def test_pickles_in_which_a_side_castled_keep_their_rules(number, sans, fen):
    stored = pickle.loads((SAMPLES / "castled-variants-format-1.pickle").read_bytes())[number]
    for board, game in (stored, pickle.loads(pickle.dumps(stored))):
        assert type(board) is (variant.AntichessBoard, variant.RacingKingsBoard)[number]
        assert (board.fen(), board.san_stack()) == (fen, sans.split())
        assert board.root().variation_san(board.move_stack) == str(game.mainline_moves())
        assert game.end().board() == board
    unplayed = chesscore.pgn.Game(game.headers)
    assert not pickle.loads(pickle.dumps(unplayed)).board().has_castling_rights(chess.WHITE)


def test_a_mixture_of_variants_is_refused():
    with pytest.raises(TypeError, match="both CrazyhouseBoard and KingOfTheHillBoard"):
        type("Both", (variant.CrazyhouseBoard, variant.KingOfTheHillBoard), {})


@pytest.mark.parametrize("base", [chesscore.Board, variant.KingOfTheHillBoard])
def test_a_subclass_may_have_an_attribute_called_rules(base):
    assert chesscore.perft.count(type("Mine", (base,), {"_rules": "house"})(), 2) == 400
