"""Seeded comparisons of every public name with python-chess 2."""

import inspect
import random

import chess
import pytest
from board_comparisons import compare_everything, compare_pieces, random_edit
from oracle import Twins, plain
from support import arbitrary_position, random_game, rounds

import chesscore


@pytest.mark.parametrize("chess960", [False, True])
def test_move_lists_are_equal_and_in_order_along_games(chess960):
    rng = random.Random(1)
    for _ in rounds(40):
        theirs = None
        for ours in random_game(rng, 200, chess960):
            if theirs is None:
                theirs = chess.Board(ours.fen(), chess960=chess960)
            else:
                theirs.push_uci(ours.peek().uci())
            assert plain(ours.legal_moves) == plain(theirs.legal_moves), ours
            assert ours.fen(en_passant="fen") == theirs.fen(en_passant="fen")


def test_every_query_along_games():
    rng = random.Random(2)
    for _ in rounds(8):
        boards = None
        for guide in random_game(rng, 160):
            if boards is None:
                boards = Twins.of("Board", guide.fen(), chess960=guide.chess960)
            else:
                boards.check("san_and_push", guide.peek())
            if rng.random() < 0.3:
                compare_everything(rng, boards)
        while boards.check("pop"):
            boards.check("fen", promoted=True)


def test_every_query_on_arbitrary_placements():
    rng = random.Random(3)
    for _ in rounds(500):
        fen, chess960 = arbitrary_position(rng)
        boards = Twins.of("Board", fen, chess960=chess960)
        compare_everything(rng, boards)
        for _ in range(3):
            moves = list(boards.theirs.generate_pseudo_legal_ep()) or list(
                boards.theirs.pseudo_legal_moves
            )
            # python-chess keeps the castling rights of a king that another king takes.
            kings = chess.SquareSet(boards.theirs.kings)
            moves = [m for m in moves if not (m.from_square in kings and m.to_square in kings)]
            boards.check("push", rng.choice([*moves, chess.Move.null()]))
            boards.check("legal_moves")
            boards.check_state()


def test_repetitions_while_shuffling():
    rng = random.Random(4)
    starts = ["r3k3/8/8/8/3p4/8/4P3/4K2R w Kq - 90 1", "k7/8/8/8/8/8/8/KN5R w - - 120 1"]
    seen = set()
    for _ in range(max(5, len(rounds(20)))):
        boards = Twins.of("Board", rng.choice(starts))
        for _ in range(50):
            moves = [*boards.theirs.legal_moves, chess.Move.null()]
            past = boards.theirs.move_stack[-2:-1]
            undoing = [m for m in moves if past and m.to_square == past[0].from_square]
            boards.check("push", rng.choice(undoing if undoing and rng.random() < 0.9 else moves))
            for count in range(6):
                boards.check("is_repetition", count)
            boards.check("can_claim_threefold_repetition")
            boards.check("outcome", claim_draw=True)
            seen.add(getattr(boards.ours.outcome(claim_draw=True), "termination", None))
    assert chesscore.Termination.THREEFOLD_REPETITION in seen


def test_random_edits_of_a_board():
    rng = random.Random(5)
    for _ in rounds(25):
        boards = Twins.of("Board")
        for _ in range(40):
            if rng.random() < 0.25:
                name, value = rng.choice(
                    [
                        ("turn", rng.random() < 0.5),
                        ("ep_square", rng.choice([None, rng.randrange(64)])),
                        ("halfmove_clock", rng.randrange(160)),
                        ("fullmove_number", rng.randint(1, 99)),
                        ("castling_rights", rng.getrandbits(64)),
                        ("chess960", rng.random() < 0.5),
                    ]
                )
                if name in ("castling_rights", "chess960"):
                    boards.check("clear_stack")  # python-chess trusts the rights once it has one
                boards.assign(name, value)
            else:
                random_edit(rng, boards)
            boards.check_state()
            boards.check("legal_moves")
            fresh = chesscore.Board(boards.ours.shredder_fen(), chess960=boards.ours.chess960)
            assert boards.ours.key == fresh.key
        boards.check("clear_stack")  # python-chess loses assigned fields when it replays a game
        compare_everything(rng, boards)


def test_random_edits_of_a_base_board():
    rng = random.Random(6)
    boards = Twins.of("BaseBoard")
    for _ in rounds(150):
        random_edit(rng, boards)
        compare_pieces(rng, boards)


def test_constructors():
    for kind in ("Board", "BaseBoard"):
        classes = Twins(getattr(chesscore, kind), getattr(chess, kind))
        classes.check("empty")
        for number in range(-1, 961):
            classes.check("from_chess960_pos", number)
    for name, value in vars(chess.Board).items():
        if not name.startswith("_") and isinstance(value, list | str | bytes | bool | None):
            assert getattr(chesscore.Board, name) == value
    numbers = [chesscore.Board.from_chess960_pos(n).chess960_pos() for n in range(960)]
    assert numbers == list(range(960))


def test_square_sets():
    rng = random.Random(7)
    binary = """isdisjoint issubset issuperset union intersection difference symmetric_difference
        update intersection_update difference_update symmetric_difference_update __or__ __and__
        __sub__ __xor__ __ior__ __iand__ __isub__ __ixor__ __eq__""".split()
    by_square = """add discard remove __contains__ __lshift__ __rshift__ __ilshift__ __irshift__
        from_square""".split()
    unary = """copy mirror tolist pop mask __iter__ __reversed__ __len__ __bool__ __int__
        __index__ __invert__ __repr__ __str__ clear""".split()
    for _ in rounds(1500):
        sets = Twins.of("SquareSet", rng.getrandbits(64) & rng.getrandbits(64) >> rng.randrange(70))
        mask = rng.choice([int(sets.theirs), rng.getrandbits(64), -rng.getrandbits(64), 0])
        other = rng.choice([mask, chess.SquareSet(mask), list(chess.SquareSet(mask))])
        sets.check(rng.choice(binary), other)
        sets.check(rng.choice(by_square), rng.randrange(66))
        sets.check(rng.choice(["ray", "between"]), rng.randrange(64), rng.randrange(64))
        sets.check(rng.choice(unary))
        sets.check_state()
    Twins.of("SquareSet", chess.BB_CENTER | 1).check("carry_rippler")


def test_moves_and_pieces():
    rng = random.Random(8)
    for _ in rounds(1500):
        origin, target = rng.choices([0, 0, 12, 63, rng.randrange(64)], k=2)
        kind = rng.choice([None, None, *chess.PIECE_TYPES])
        fields = rng.choice([(origin, target, kind), (target, target, None, kind)])
        moves = Twins.of("Move", *fields)
        for name in "uci xboard pack null __bool__ __repr__ __str__ __hash__".split():
            moves.check(name)
        moves.check("from_uci", moves.theirs.uci())
        moves.check("from_packed", rng.randbytes(rng.choice([2, 2, 2, 1, 3])))
    for symbol in "PNBRQKpnbrqk":
        pieces = Twins(chesscore.Piece.from_symbol(symbol), chess.Piece.from_symbol(symbol))
        for name in "piece_type color symbol unicode_symbol __hash__ __repr__ __str__".split():
            pieces.check(name)
        pieces.check("unicode_symbol", invert_color=True)
        pieces.check("from_symbol", symbol + "x")


def public_names():
    borrowed = ("typing", "collections.abc", "__future__")
    return {
        name: value
        for name, value in vars(chess).items()
        if not name.startswith("_")
        and not inspect.ismodule(value)
        and not (getattr(value, "__module__", "") in borrowed and name not in vars(chesscore))
    }


def test_constants_are_equal():
    for name, value in public_names().items():
        assert hasattr(chesscore, name), name
        if isinstance(value, int | str | list | dict):
            assert getattr(chesscore, name) == value, name


def test_functions_agree():
    rng = random.Random(9)
    modules = Twins(chesscore, chess)
    for name, function in public_names().items():
        if not inspect.isroutine(function):
            continue
        parameters = inspect.signature(function).parameters
        for _ in rounds(300):
            choices = {
                "Bitboard": rng.getrandbits(64) >> rng.randrange(65),
                "Square": rng.randrange(64),
                "File": rng.randrange(8),
                "Rank": rng.randrange(8),
                "PieceType": rng.randint(1, 6),
                "str": rng.choice([*chess.SQUARE_NAMES, *"abcdefghi0123456789", "", "E4"]),
            }
            arguments = [
                choices.get(p.annotation, choices["Bitboard"]) for p in parameters.values()
            ]
            if len(arguments) == 2:
                arguments[1] = rng.randrange(64 if "a" in parameters else 8)
            modules.check(name, *arguments)


def test_every_method_exists_with_its_parameter_names():
    for class_name, theirs in public_names().items():
        if not inspect.isclass(theirs) or theirs.__module__ != "chess":
            continue
        for name, method in inspect.getmembers(theirs, inspect.isroutine):
            if not name.startswith("_") and getattr(method, "__module__", None) == "chess":
                ours = getattr(getattr(chesscore, class_name), name)
                expected = set(inspect.signature(method).parameters)
                assert expected <= set(inspect.signature(ours).parameters), (class_name, name)


def test_a_packed_variation_goes_on_after_castling_by_two_king_steps():
    boards = Twins.of("Board", "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1", chess960=True)
    moves = [chess.Move.from_uci(text) for text in ("e1g1", "e8c8", "f1f2")]
    assert boards.check("pack_variation", moves)
    assert boards.check("unpack_variation", boards.theirs.pack_variation(moves))
