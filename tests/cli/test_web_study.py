"""Studying games on the page, and never losing one."""

import io
import re

import pytest
from page import (
    choose,
    drag,
    expect,
    holds,
    load_fen,
    load_pgn,
    moves,
    play_on,
    square,
    tab,
    type_move,
)
from support import data_file

from chesscore import pgn

RUY_LOPEZ = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 *"
MATED = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 {<b>oops</b> [%clk 0:01:00]} 4. Qxf7# 1-0"


def open_game(page, text, plies):
    load_pgn(page, text)
    expect(moves(page)).to_have_count(plies)
    tab(page, "Moves")


def copied(page, button):
    page.click(button)
    expect(page.locator(button)).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def test_typed_moves_and_stale_messages(page):
    type_move(page, "Bb4")
    expect(page.locator("#message")).to_contain_text("bishop")
    page.click("#flip")
    expect(page.locator("#message")).to_be_hidden()
    open_game(page, RUY_LOPEZ, 8)
    for ply, text in enumerate(["bb3", "5... Bc5", "Nc3!", "d7 d6"], 9):
        type_move(page, text)
        expect(moves(page)).to_have_count(ply)
    assert moves(page).all_text_contents()[8:] == ["Bb3", "Bc5", "Nc3", "d6"]


def test_moves_from_the_b_file(page):
    choose(page, "black", player="human")
    play_on(page)
    for ply, move in enumerate(["d2d4", "d7d5", "b1d2", "b8d7", "e2e4", "e7e5"], 1):
        drag(page, move)
        expect(moves(page)).to_have_count(ply)
    drag(page, "b2d3")
    expect(page.locator("#message")).to_contain_text("b2d3 is not a pawn's move")
    for ply, text in enumerate(["4 bd3", "...Be7", "g1f3", "Ngf6", "Kg1"], 7):
        type_move(page, text)
        expect(moves(page)).to_have_count(ply)
    assert moves(page).all_text_contents() == "d4 d5 Nd2 Nd7 e4 e5 Bd3 Be7 Ngf3 Ngf6 O-O".split()


def test_a_mate_in_two_is_set_up_kept_and_solved(page):
    tab(page, "Editor")
    page.click("#clear")
    for piece, name in (("white king", "c6"), ("black king", "a8"), ("white rook", "h1")):
        page.get_by_role("button", name=piece).click()
        square(page, name).click()
    tab(page, "Players")
    holds(page, "e1", "K")
    tab(page, "Editor")
    page.reload()
    holds(page, "c6", "K")
    page.click("#analyse-position")
    expect(page.locator("#line p").first).to_have_text(re.compile(r"#\+2\s*1\. K"))
    expect(page.locator("#line p")).to_have_count(3)
    drag(page, "c6b6")
    expect(page.locator("#line p").first).to_contain_text("Kb8 2. Rh8#")
    expect(moves(page)).to_have_text(["Kb6"])


@pytest.mark.parametrize(
    "fen", ["4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", "r2k4/8/8/8/8/8/8/1K2R2R b Eq - 0 1"]
)
def test_the_editor_keeps_en_passant_and_chess960_castling(page, fen):
    load_fen(page, fen)
    tab(page, "Editor")
    square(page, "a2").click()
    page.click("#use-position")
    expect(page.locator("#fen")).to_have_value(re.sub(r"/8/(\w+) ", r"/P7/\1 ", fen))
    expect(page.locator("#status")).to_have_text(re.compile(r"to move$"))


def test_a_game_that_is_replaced_can_be_brought_back(page):
    open_game(page, RUY_LOPEZ, 8)
    moves(page).nth(1).click()
    for button, left in ("#branch", 2), ("#new-white", 0):
        page.click(button)
        expect(moves(page)).to_have_count(left)
        page.get_by_role("button", name="Bring it back").click()
        expect(moves(page)).to_have_count(8)
    page.click("#new-white")
    page.reload()
    tab(page, "FEN, PGN")
    page.select_option("#shelf", index=1)
    expect(moves(page)).to_have_count(8)


def test_players_are_described_and_apply_to_the_next_game(page):
    choose(page, "white", player="feaster")
    expect(page.locator("#white-player p")).to_contain_text("loose pieces")
    expect(page.locator("#black-player p")).to_contain_text("Level 1 is the weakest")
    page.click("#resign")
    choose(page, "black", player="human")
    expect(page.locator("#status")).to_contain_text("White resigned")
    expect(page.locator(".seat > b")).to_have_text(["chesscore level 5", "Player"])
    assert not moves(page).count()
    page.click("#new-game")
    expect(moves(page)).to_have_count(1)


def test_looking_back_concerns_the_position_shown(page):
    open_game(page, RUY_LOPEZ, 8)
    moves(page).first.click()
    expect(page.locator("#status")).to_have_text("After 1. e4: Black to move")
    expect(page.locator("#opening")).to_have_text("")
    type_move(page, "e5")
    expect(page.locator("#status")).to_have_text("After 1… e5: White to move")
    type_move(page, "f4")
    expect(moves(page)).to_have_text(["e4", "e5", "f4"])
    expect(page.locator("#pgn")).to_have_value(re.compile(r"2\. f4 \( 2\. Nf3 Nc6"))


def test_pasting_loads_and_copying_gives_the_current_position(page):
    tab(page, "FEN, PGN")
    for field, text in ("#pgn", RUY_LOPEZ), ("#fen", "k7/8/8/8/8/8/7r/1K6 b - - 0 1"):
        page.evaluate("text => navigator.clipboard.writeText(text)", text)
        page.click(field)
        page.keyboard.press("Control+V")
        expect(moves(page)).to_have_count(8 if field == "#pgn" else 0)
    expect(page.locator("#status")).to_have_text("Black to move")
    choose(page, "black", player="minimax")
    play_on(page)
    tab(page, "FEN, PGN")
    page.focus("#fen")
    expect(page.locator("#fen")).to_have_value(re.compile(" w - - 1 2"))
    assert copied(page, "#copy-fen") == page.input_value("#fen")
    tab(page, "Bitboards")
    page.fill("#divide-depth", "1")
    page.click("text=Perft divide")
    assert re.fullmatch(r"(b1\w\w: 1\n)+", copied(page, "#copy-divide"))


def test_a_file_that_cannot_be_read_leaves_the_game(page, tmp_path):
    open_game(page, RUY_LOPEZ, 8)
    for data, cause in (b'[White "A\n\n1. d4 *', "tag"), (b'[White "R\xe9ti"]\n\n1. d4 *', "UTF-8"):
        (path := tmp_path / f"{cause}.pgn").write_bytes(data)
        page.set_input_files("#pgn-file", path)
        expect(page.locator("#message")).to_contain_text(cause)
        expect(moves(page)).to_have_count(8)
    tab(page, "FEN, PGN")
    page.select_option("#encoding", "windows-1252")
    page.set_input_files("#pgn-file", path)
    expect(page.locator("#near-seat > b")).to_have_text("Réti")


def test_a_lichess_export_offers_its_games_and_saves_them_whole(page):
    path = data_file("pgn/lichess-2025-05.pgn")
    games = list(pgn.read_games(path))
    number = next(n for n, game in enumerate(games) if game.next() and game.next().eval())
    tab(page, "FEN, PGN")
    page.set_input_files("#pgn-file", path)
    expect(page.locator("#game-choice option")).to_have_count(len(games) + 1)
    assert not moves(page).count()
    page.select_option("#game-choice", index=number + 1)
    expect(page.locator("#near-seat > b")).to_have_text(games[number].headers["White"])
    page.reload()
    tab(page, "FEN, PGN")
    with page.expect_download() as download:
        page.click("#save-pgn")
    assert download.value.path().read_text("utf-8") == f"{games[number]}\n"
    bare = "1. e4 $1 {good} (1. d4) e5 *"
    load_pgn(page, bare)
    expect(page.locator("#pgn")).to_have_value(f"{pgn.read_game(io.StringIO(bare))}\n")


def test_another_tab_or_a_failed_request_does_not_cost_the_game(page, site):
    other = page.context.new_page()
    other.goto(site)
    open_game(page, RUY_LOPEZ, 8)
    other.click("#flip")
    open_game(other, "1. d4 *", 1)
    page.reload()
    expect(moves(page)).to_have_count(8)
    other.route("**/api/game", lambda route: route.abort(), times=1)
    other.reload()
    expect(other.locator("#message")).to_contain_text("not answering")
    expect(moves(other)).to_have_text(["d4"])
    tab(other, "FEN, PGN")
    expect(other.locator("#shelf")).to_contain_text("4 moves")


def test_minimax_out_of_time_and_an_unreached_opening(page):
    choose(page, "white", player="minimax", milliseconds=100, book=False)
    page.fill('#white-player [name="depth"]', "9")
    choose(page, "black", player="human")
    page.click("#new-game")
    expect(moves(page)).to_have_count(1)
    expect(page.locator("#depth")).to_have_text(re.compile(r"^[1-8]$"))
    page.click("#new-white")
    choose(page, "white", player="random", book=True)
    choose(page, "black", player="human")
    page.click("#new-game")
    expect(page.locator("#line")).to_have_text(re.compile(r"^1\. \w+, from the book$"))
    expect(page.locator("#opening")).to_have_text(re.compile("^(English Opening)?$"))


def test_a_slow_click_on_the_move_list_survives_the_engines_moves(page):
    for color in "white", "black":
        choose(page, color, player="random")
    page.click("#new-game")
    moves(page).first.hover()
    page.mouse.down()
    expect(moves(page).nth(moves(page).count() + 1)).to_be_attached()
    page.mouse.up()
    expect(page.locator("#status")).to_contain_text("After 1. ")


def test_a_long_opening_name_does_not_shift_the_move_list(page):
    load_pgn(page, "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. c3 Nf6 5. d3 d6 *")
    tab(page, "Moves")
    page.click("#first")
    expect(page.locator("#status")).to_contain_text("At the start")
    before = moves(page).first.bounding_box()
    page.click("#last")
    expect(page.locator("#opening")).to_contain_text("Giuoco Pianissimo")
    assert moves(page).first.bounding_box()["y"] == before["y"]


def test_a_review_marks_moves_and_fits_every_screen(page):
    open_game(page, MATED, 7)
    page.click("#review")
    expect(moves(page).nth(5)).to_have_attribute("data-mark", "??")
    box = page.locator("#graph").bounding_box()
    page.locator("#graph").click(position={"x": box["width"] * 6 / 7, "y": 10})
    expect(page.locator("#comment")).to_have_text(re.compile(r"Blunder\. Better .* <b>oops</b>$"))
    type_move(page, "Ke3")
    for width, height in (375, 667), (667, 375), (1366, 650):
        page.set_viewport_size({"width": width, "height": height})
        page.locator("#history").scroll_into_view_if_needed()
        for part in "#board", "#steps", "#message":
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
