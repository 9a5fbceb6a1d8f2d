"""One reader serves the page, `play`, `--moves`, divide lists and untidy PGN."""

import io
import itertools
import random

import pytest
from support import data_file, random_game, rounds

from chesscore import SQUARE_NAMES, Board, Move, pgn, variant
from chesscore.cli._options import set_up_board
from chesscore.pgn._typed_moves import read_claimed, read_typed, read_uci

pytestmark = pytest.mark.usefixtures("quiet_pgn")
B_FILE = "4k3/8/8/3pP3/8/2p5/PP1BB2N/4K2R w K d6"
QUEENS_PAWNS = "rnbqkbnr/ppp1pppp/8/3p4/3P4/8/PPP1PPPP/RNBQKBNR w KQkq -"
KINGS_PAWNS = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -"
TWO_BISHOPS = "4k3/8/8/8/8/2B5/8/1NB1K3 w - -"
PINNED_PAWN = "1r2k3/8/8/8/8/2p5/1P1B4/1K6 w - -"
PROMOTING = "r3k3/1P6/8/8/8/8/8/4K3 w - -"


@pytest.mark.parametrize(
    ("fen", "san", "texts"),
    [
        (QUEENS_PAWNS, "Nd2", "b1d2|B1D2|B1d2|b1-d2|b1 d2|nd2|Nb1d2|♘d2|2. Nd2|2 Nd2!?"),
        (QUEENS_PAWNS, "Bd2", "c1d2|Bd2|bd2|BD2|Bc1-d2|C1d2"),
        (TWO_BISHOPS, "B1d2", "B1d2|c1d2"),
        (TWO_BISHOPS, "Nd2", "b1d2"),
        (B_FILE, "bxc3", "bxc3|b2c3|b2xc3|Pbxc3+"),
        (B_FILE, "Bxc3", "Bxc3!?|Bc3|d2c3"),
        (B_FILE, "b4", "b4|B4|B2B4|...b4|1 b4|1... b4|1…b4"),
        (B_FILE, "O-O", "O-O|0-0|oo|e1g1|e1 g1|e1h1|Kg1|kg1|Ke1-g1|12. 0-0"),
        (B_FILE, "exd6", "exd6 ep|exd6ep|exd6 e.p.|exd6 E.P.+|Exd6|ed6|e5d6"),
        (PROMOTING, "b8=B", "b8B|b8b|B8=B|b7b8b|b8(B)|b8/B"),
        (PROMOTING, "bxa8=Q+", "bxa8q|b7a8q|BXA8=Q"),
    ],
)
def test_spellings(fen, san, texts):
    board = Board(fen)
    for text in texts.split("|"):
        assert board.san(read_typed(board, text)) == san, text


@pytest.mark.parametrize(
    ("fen", "text", "reason"),
    [
        (KINGS_PAWNS, "b1d3", "b1d3 is not a knight's move"),
        (KINGS_PAWNS, "B1D3", "b1d3 is not a knight's move"),
        (KINGS_PAWNS, "g1-f4", "is not a knight's move"),
        (KINGS_PAWNS, "Kg1", "castles kingside, but the bishop on f1 is in the way"),
        (KINGS_PAWNS, "Ne1f3", "needs a knight on e1"),
        (KINGS_PAWNS, "Dd4", "'Dd4' is not a move"),
        (KINGS_PAWNS, "Nf3" + " " * 50 + "Nc6", "is not a move"),
        (KINGS_PAWNS, "\ud800", "is not a move"),
        (TWO_BISHOPS, "B1D2", "mean Nd2 or B1d2"),
        (TWO_BISHOPS, "bd2", "ambiguous"),
        (B_FILE, "bc3", "mean bxc3 or Bxc3"),
        (B_FILE, "BXC3", "mean bxc3 or Bxc3"),
        (B_FILE, "bb4", "Bb4 moves a bishop through"),
        (B_FILE, "aa4", "is not a move"),
        (B_FILE, "Kh1", "own rook; castling is written O-O"),
        (PINNED_PAWN, "bxc3", "which is pinned"),
        (PROMOTING, "b7b8", "must become"),
    ],
)
def test_refusals_give_the_reason(fen, text, reason):
    with pytest.raises(ValueError, match=reason):
        read_typed(Board(fen), text)


@pytest.mark.parametrize("text", ["Nd2", "B1D2", "b1-d2", " b1d2", "0000", "b1d3"])
def test_a_programs_move_is_never_respelled(text):
    with pytest.raises(ValueError, match=text):
        read_uci(Board(QUEENS_PAWNS), text)


def test_another_generators_move_need_not_be_legal_but_is_not_made_so():
    assert read_claimed(Board(KINGS_PAWNS), "b1d3") == Move.from_uci("b1d3")
    assert read_claimed(Board(TWO_BISHOPS), "B1d2") == Move.from_uci("c1d2")
    assert read_claimed(Board(PROMOTING), "b7-b8(Q)") == Move.from_uci("b7b8q")
    assert read_claimed(Board(PINNED_PAWN), "bxc3") is None
    assert read_claimed(Board(), "D4") is None


def test_moves_on_the_command_line_and_in_pgn_read_alike():
    text = "1. d4 d5 2. b1d2 nf6 3.E2E3 e7-e6 4. bd3 ♝e7 5. Ng1f3 0-0 6. Kg1 c5 7. dc5 b5"
    text += " 8. cxb6 e.p."
    game = pgn.read_game(io.StringIO(text))
    assert not game.errors
    assert set_up_board("startpos", (text,), False).move_stack == list(game.mainline_moves())
    assert game.end().board().san_stack()[2::4] == ["Nd2", "Bd3", "O-O", "cxb6"]
    board = set_up_board("startpos", ("e4 d5 ed5 qxd5 p@e4 P@H6",), False, "crazyhouse")
    assert board.san_stack()[-2:] == ["@e4", "@h6"]
    with pytest.raises(ValueError, match="move 2: illegal"):
        set_up_board("startpos", ("e4 b8d6",), False, "atomic")


def assert_read_back(board, moves):
    for move in filter(None, moves):
        uci, san = board.uci(move), board.san(move)
        assert read_typed(board, uci) == read_typed(board, san) == move, (board.fen(), uci)
        assert read_claimed(board, uci) == read_claimed(board, san) == move, (board.fen(), uci)
        assert move.drop or read_uci(board, uci) == move


def assert_games_read_back(path):
    for game in pgn.read_games(path, encoding="latin-1" if "linares" in path.name else None):
        lines = [(game, game.board())]
        while lines:
            node, board = lines.pop()
            assert_read_back(board, [child.move for child in node.variations])
            for child in reversed(node.variations):
                after = board if child is node.variations[0] else board.copy(stack=False)
                after.push(child.move)
                lines.append((child, after))


def test_every_move_of_real_games_reads_back_as_itself():
    assert_games_read_back(data_file("pgn/lichess-2025-05.pgn"))


@pytest.mark.slow
def test_every_move_of_every_file_reads_back_as_itself():
    paths = sorted(data_file("pgn/carlsen.pgn").parents[1].rglob("*.pgn"))
    assert len(paths) > 10
    for path in paths:
        assert_games_read_back(path)


@pytest.mark.parametrize("kind", variant.VARIANTS)
def test_every_legal_move_of_a_variant_reads_back_as_itself(kind):
    rng, board = random.Random(1), kind()
    while board.ply() < 40 and (moves := list(board.legal_moves)):
        assert_read_back(board, moves)
        board.push(rng.choice(moves))


def test_no_illegal_uci_becomes_a_legal_move():
    rng = random.Random(2)
    boards = [Board(fen) for fen in (KINGS_PAWNS, TWO_BISHOPS, PROMOTING)]
    for _ in rounds(3):
        *_, board = random_game(rng, 40)
        boards.append(board)
    for board in boards:
        assert_read_back(board, board.legal_moves)
        for origin, target in itertools.product(SQUARE_NAMES, repeat=2):
            if origin[0] != "b" and not board.piece_at(SQUARE_NAMES.index(origin)):
                continue
            for text in [origin + target, *[origin + target + "b"] * (target[1] in "18")]:
                if origin == target or not board.is_legal(Move.from_uci(text)):
                    for read in (read_typed, read_uci):
                        with pytest.raises(ValueError, match=f"^{text} (?!is legal)"):
                            read(board, text)
