"""A review replaces its own marks, comments and lines, and keeps the user's."""

import io
import random

import pytest
from support import SAMPLES

from chesscore import Board, pgn, search
from chesscore.engine import Cp, PovScore
from chesscore.search._review.judging import judge_game
from chesscore.search._review.marking import (
    better_line,
    mark_of,
    read_review,
    set_users_comment,
    users_comments,
    verdict_of,
    write_review,
)

BLUNDER, MISTAKE, FINE = -300, -130, 0


def read(text):
    return pgn.read_game(io.StringIO(text))


def moves_of(game):
    return game.accept(pgn.StringExporter(headers=False, columns=None))


def reviewed(game, lead, best="d4 d5"):
    """After a trip through PGN, with a review in which White's one move leaves that lead."""
    game, board = read(str(game)), Board()
    scores = [PovScore(Cp(0), True), PovScore(Cp(-lead), False)]
    write_review(
        game, judge_game(game.next().board(), scores, [[*map(board.push_san, best.split())]])
    )
    return game


def test_what_is_written():
    game = reviewed("1. f3 { mine [%clk 0:01:00] } *", BLUNDER)
    assert moves_of(game) == (
        "{ [%eval 0.00] } 1. f3 $4 { mine [%clk 0:01:00] } { [%eval -3.00] } "
        "{ Blunder. d4 was best. [%review $4] } ( 1. d4 d5 { [%review line] } ) *"
    )
    node = game.next()
    assert (mark_of(node), users_comments(node)) == ("??", "mine")
    assert (verdict_of(node), better_line(node).san()) == ("Blunder. d4 was best.", "d4")
    set_users_comment(node, "Blunder. I knew it.")
    assert (users_comments(node), node.clock()) == ("Blunder. I knew it.", 60)
    assert users_comments(reviewed(game, FINE).next()) == "Blunder. I knew it."


@pytest.mark.parametrize("earlier", [BLUNDER, MISTAKE, FINE])
@pytest.mark.parametrize("later", [BLUNDER, MISTAKE, FINE])
@pytest.mark.parametrize(
    "text", ["1. f3 *", "1. f3?? $19 { Oh } (1. e4!) (1. d4 Nf6) *", "1. f3! { Mistake. Or? } *"]
)
def test_a_second_review_leaves_no_trace_of_the_first(text, earlier, later):
    assert str(reviewed(reviewed(text, earlier, "c4 e5"), later)) == str(reviewed(text, later))


@pytest.mark.parametrize("theirs", ["!", "?", " { Inaccuracy. e4 was best. }"])
def test_no_verdict_contradicts_the_users(theirs):
    text = f"1. f3{theirs} *"
    node = reviewed(text, BLUNDER).next()
    assert node.nags == read(text).next().nags and verdict_of(node) == "The engine prefers d4."
    assert better_line(node).san() == "d4"


def test_a_glyph_that_the_user_changes_is_theirs():
    game = reviewed("1. f3 *", BLUNDER)
    game.next().nags = {pgn.NAG_SPECULATIVE_MOVE}
    node = reviewed(game, BLUNDER).next()
    assert mark_of(node) == "!?" and "Blunder" not in node.comment


@pytest.mark.parametrize(
    "change",
    [
        lambda line: line.end().add_variation(line.end().board().parse_san("c4")),
        lambda line: line.add_variation(line.board().parse_san("Nf6")),
        lambda line: line.comments.append("I like it"),
        lambda line: line.end().comments.append("level"),
        lambda line: line.starting_comments.append("or"),
        lambda line: line.end().nags.add(10),
        lambda line: line.remove_variation(0),
    ],
)
def test_a_line_that_the_user_has_worked_on_stays(change):
    game = reviewed("1. f3 *", BLUNDER)
    change(game[1])
    assert str(reviewed(game, FINE)[1]) == str(game[1])


def test_a_promoted_line_stays_and_a_demoted_game_is_still_reviewed():
    game = reviewed("1. f3 *", BLUNDER)
    review = read_review(game)
    game.promote_to_main(1)
    write_review(game, judge_game(game[1].board(), [review.start] * 2, [[]]))
    assert [one.san() for one in game.variations] == ["d4", "f3"] and not game[1].nags
    assert "WhiteAccuracy" not in game.headers
    game.remove_variation(1)
    with pytest.raises(ValueError, match="no longer in the game"):
        write_review(game, review)


@pytest.mark.parametrize(
    "comment",
    [
        "[%eval -3.00] mine Blunder.\nd4 was\nbest. [%review\n$4] too",
        "[%eval -3.00] [%review $4] mine Blunder. d4 was best. too",
    ],
)
def test_comments_that_another_program_has_joined_or_broken(comment):
    game = reviewed(f"1. f3?? {{{comment}}} (1. d4 d5 {{[%review\nline]}}) *", FINE)
    assert moves_of(game) == "{ [%eval 0.00] } 1. f3 { [%eval 0.00] mine too } *"


@pytest.mark.parametrize("version", [1, 2])
def test_stored_reviews_are_known_as_ours(version):
    game = next(pgn.read_games(SAMPLES / f"annotated-format-{version}.pgn"))
    assert "Blunder" in str(game) and better_line(game.end().parent)
    level = [PovScore(Cp(0), ply % 2 == 0) for ply in range(8)]
    write_review(game, judge_game(game.end().board(), level, [[]] * 7))
    assert [mark_of(node) for node in game.mainline()] == ["", "", "", "", "!?", "", ""]
    assert [users_comments(node) for node in game.mainline()] == ["mine", *[""] * 4, "oops", ""]
    assert "was best" not in str(game) and "1... c5 $1" in str(game)
    assert len(game.end().parent.parent.variations) == (2 if version == 1 else 1)


@pytest.mark.parametrize("tags", ["", '[Annotator "lichess.org"][WhiteAccuracy "5"]'])
def test_lichesss_words_are_not_taken_for_ours(tags):
    text = f"{tags} 1. f3?? {{ [%eval -3] }} {{ Blunder. d4 was best. }} (1. d4) *"
    once = reviewed(text, BLUNDER)
    assert str(once).count("was best") == 1
    node = reviewed(once, FINE).next()
    assert (mark_of(node), users_comments(node)) == ("??", "Blunder. d4 was best.")


def test_a_review_is_read_back_from_the_tree():
    draw = random.Random(2)
    for _ in range(20):
        board, scores, lines = Board(), [], []
        for _ in range(12):
            scores.append(PovScore(Cp(draw.randint(-150, 150)), board.turn))
            lines.append([draw.choice(list(board.legal_moves)[:3])])
            board.push(draw.choice(list(board.legal_moves)[:3]))
        review = judge_game(board, [*scores, PovScore(Cp(0), board.turn)], lines)
        write_review(game := pgn.Game.from_board(board), review)
        again = search.annotate(copy := read(str(game)), reuse_evals=True)
        assert str(copy) == str(game) and again.scores == review.scores
        assert [one.mark for one in again.moves] == [one.mark for one in review.moves]
