"""Subclasses that change the rules, each written once and compared on both libraries."""

import random
from unittest import mock

import chess
import chess.variant
import pytest
from support import KIWIPETE, rounds

import chesscore
from chesscore import batch, perft, search, variant

QUESTIONS = """
    is_checkmate is_stalemate is_insufficient_material is_fifty_moves is_seventyfive_moves
    can_claim_fifty_moves can_claim_threefold_repetition can_claim_draw is_game_over result
""".split()
GENERATORS = [name for name in dir(chesscore.Board) if name.startswith("generate_")]
PSEUDO_LEGAL = "generate_pseudo_legal_moves"
STARTS = [
    KIWIPETE,
    "8/8/1k6/8/2pP4/5K2/8/8 b - d3 97 80",
    "r3k2r/8/8/2N1N3/8/2N1N3/8/R3K2R w KQkq - 95 70",
    "6k1/5ppp/8/3pP3/8/8/5PPP/R2R2K1 w - d6 0 30",
]


def king_of_the_hill(library):
    class Hill(library.Board):
        uci_variant = "kingofthehill"

        def is_variant_end(self):
            return bool(self.kings & library.BB_CENTER)

        def is_variant_win(self):
            return bool(self.kings & self.occupied_co[self.turn] & library.BB_CENTER)

        def is_variant_loss(self):
            return bool(self.kings & self.occupied_co[not self.turn] & library.BB_CENTER)

        def has_insufficient_material(self, color):
            return False

    return Hill


def overriding(name, change):
    def make(library, base=None):
        base = base or library.Board

        def method(self, *arguments, **named):
            return change(self, getattr(base, name)(self, *arguments, **named))

        return type("Changed", (base,), {name: method})

    return pytest.param(make, id=name)


def fewer(board, moves):
    return (move for move in moves if (move.from_square + move.to_square) % 3)


def now_and_then(board, answer):
    return answer or board.occupied % 7 == 0


def less_often(board, answer):
    return answer and board.occupied % 3 != 0


SUBCLASSES = [
    king_of_the_hill,
    *(overriding(name, fewer) for name in GENERATORS if name != PSEUDO_LEGAL),
    *(overriding(f"is_variant_{name}", now_and_then) for name in ("end", "win", "loss", "draw")),
    *(overriding(name, now_and_then) for name in [*QUESTIONS[:8], "has_insufficient_material"]),
    *(overriding(name, less_often) for name in ("is_legal", "is_pseudo_legal", "is_check")),
    overriding("is_into_check", now_and_then),
    overriding("is_fivefold_repetition", now_and_then),
    overriding("is_repetition", now_and_then),
    overriding("clean_castling_rights", lambda board, rooks: rooks & ~chess.BB_FILE_A),
]


def attempt(call, *arguments):
    try:
        return str(call(*arguments))
    except ValueError as error:
        return type(error).__name__


def answers(library, board):
    plain = library.Board(board.fen(en_passant="fen"))
    yield from ((name, getattr(board, name)()) for name in QUESTIONS)
    yield from ((name, sorted(map(str, getattr(board, name)()))) for name in GENERATORS)
    yield (
        repr(board.outcome(claim_draw=True)),
        bool(board.legal_moves),
        board.has_legal_en_passant(),
        board.castling_xfen(),
        board.has_queenside_castling_rights(board.turn),
    )
    yield [(str(move), board.san(move), board.lan(move)) for move in board.legal_moves]
    for move in plain.legal_moves:
        yield str(move), board.is_legal(move), board.is_pseudo_legal(move)
        yield attempt(board.parse_uci, move.uci()), attempt(board.parse_san, plain.san(move))
        yield attempt(board.find_move, move.from_square, move.to_square)
        yield attempt(board.parse_san, "N" + move.uci()[2:4]), attempt(board.variation_san, [move])


def compare_games(our_class, their_class, plies):
    rng = random.Random(15)
    for fen in STARTS:
        ours, theirs = our_class(fen), their_class(fen)
        for _ in rounds(plies):
            assert list(answers(chesscore, ours)) == list(answers(chess, theirs)), ours.fen()
            if moves := list(chess.Board(theirs.fen()).legal_moves):
                move = rng.choice(
                    [move for move in moves if theirs.kings >> move.from_square & 1] + moves[:9]
                )
                ours.push(move)
                theirs.push(move)


@pytest.mark.parametrize("name", ["SuicideBoard", "GiveawayBoard", "AntichessBoard"])
@pytest.mark.parametrize("fen", ["8/8/8/8/8/8/k6p/7R w - -", "8/8/8/8/8/8/k7/6RR w - -"])
def test_a_side_that_a_hook_leaves_no_move_is_stalemated_by_its_variants_rule(name, fen):
    def outcome(library):
        make = overriding("generate_legal_moves", lambda board, moves: iter(())).values[0]
        return repr(make(library, getattr(library.variant, name))(fen).outcome())

    assert outcome(chesscore) == outcome(chess) and "VARIANT" in outcome(chesscore)


@pytest.mark.parametrize("name", ["chess", "atomic", "3check", "crazyhouse"])
def test_repetitions_go_by_the_hooks_castling_rights(name):
    def claims(library):
        make = overriding("clean_castling_rights", lambda board, rooks: rooks & chess.BB_FILE_H)
        board = make.values[0](library, library.variant.find_variant(name))()
        board.set_fen("r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1")
        for san in "Rb1 Rb8 Ra1 Ra8".split() * 4 + "Rg1 Rg8 Rh1 Rh8".split():
            board.push_san(san)
            yield board.is_repetition(), board.can_claim_draw(), board.is_fivefold_repetition()

    assert list(claims(chesscore)) == list(claims(chess))
    assert list(claims(chesscore))[6:8] == [(False, True, False), (True, True, False)]


@pytest.mark.parametrize("make", SUBCLASSES)
def test_hooks_are_honoured_as_in_python_chess(make):
    compare_games(make(chesscore), make(chess), 12)


@pytest.mark.parametrize("make", SUBCLASSES[1:])
def test_a_variant_has_the_same_hooks(make):
    ours = make(chesscore, variant.KingOfTheHillBoard)
    compare_games(ours, make(chess, chess.variant.KingOfTheHillBoard), 1)


def test_the_hill_is_won():
    board = king_of_the_hill(chesscore)("k7/8/8/8/8/4K3/8/8 w - - 0 1")
    assert (board.san_and_push(chesscore.Move.from_uci("e3e4")), board.result()) == ("Ke4#", "1-0")
    assert board != chesscore.Board(board.fen())


def test_legal_moves_are_drawn_from_the_pseudo_legal_ones():
    """As in python-chess 1.11. In 2.0 they are only when in check."""
    [make] = overriding(PSEUDO_LEGAL, fewer).values
    plain = chess.Board(KIWIPETE)
    assert list(make(chesscore)(KIWIPETE).legal_moves) == list(fewer(plain, plain.legal_moves))


@pytest.mark.parametrize(
    "native",
    [
        lambda board: perft.count(board, 1),
        lambda board: search.Searcher().search(board, depth=1),
        search.evaluate,
        lambda board: batch.Boards.from_boards([board]),
    ],
)
def test_native_code_refuses_other_rules_by_name(native):
    with pytest.raises(ValueError, match="Hill changes the rules, through uci_variant, is_var"):
        native(king_of_the_hill(chesscore)())
    native(type("Plain", (chesscore.Board,), {"push": None})())


def test_a_patch_is_seen_for_as_long_as_it_lasts():
    class Later(chesscore.Board):
        pass

    for kind in (chesscore.Board, Later):
        board = kind()
        assert board.result() == "*"
        with mock.patch.object(chesscore.Board, "is_variant_draw", lambda self: True):
            assert (board.result(), len(board.legal_moves)) == ("1/2-1/2", 20)
        with mock.patch.object(kind, "push") as push:
            board.push_san("e4")
        assert (push.call_count, board.ply(), board.result()) == (1, 0, "*")


@pytest.mark.parametrize("kind", [chesscore.Board, variant.AtomicBoard])
def test_a_patch_on_one_board_is_seen_on_that_board(kind):
    board, other = kind(), kind()
    board.note = "no hook"
    assert board.result() == "*"
    with mock.patch.object(board, "is_checkmate", return_value=True):
        assert (board.result(), other.result()) == ("0-1", "*")
    with mock.patch.object(board, "is_variant_end", return_value=True):
        assert not list(board.legal_moves)
        with pytest.raises(ValueError, match="through is_variant_end"):
            perft.count(board, 1)
    assert (board.result(), perft.count(board, 1)) == ("*", 20)


def test_a_patch_on_board_reaches_the_variants():
    with mock.patch.object(chesscore.Board, "is_stalemate", return_value=True):
        assert variant.AtomicBoard().is_stalemate()


def test_hooks_mix_with_a_variant_in_either_order():
    hill = king_of_the_hill(chesscore)
    for bases in (hill, variant.CrazyhouseBoard), (variant.CrazyhouseBoard, hill):
        assert type("Both", bases, {})("k7/8/8/8/4K3/8/8/8[Qq] b - - 0 1").result() == "1-0"
