"""The page in a real browser."""

import re

from page import (
    choose,
    drag,
    expect,
    game_of,
    holds,
    load_fen,
    moves,
    play,
    play_on,
    saved,
    settle,
    shelf,
    square,
    tab,
    two_people,
    type_move,
)
from support import data_file

from chesscore import pgn, piece_name


def test_two_people_drag_a_game_to_mate(page):
    two_people(page)
    expect(page.locator(".seat > b")).to_have_text(["Player 2", "Player 1"])
    for ply, move in enumerate("e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7".split(), 1):
        drag(page, move)
        expect(moves(page)).to_have_count(ply)
    expect(page.locator("#status")).to_have_text("White wins: checkmate (1-0)")
    expect(page.locator(".check")).to_have_attribute("data-square", "e8")
    expect(page.locator(".square.last")).to_have_count(2)
    expect(page.locator("#near-seat .figure")).to_have_attribute("data-piece", "p")
    moves(page).nth(1).click()
    holds(page, "d1", "Q")
    page.keyboard.press("ArrowRight")
    holds(page, "c4", "B")
    page.click("text=Play from here")
    expect(moves(page)).to_have_text(["e4", "e5", "Bc4"])


def features(game):
    board, found = game.board(), set()
    for move in game.mainline_moves():
        tests = {
            "past a repetition": board.is_repetition(),
            "en passant": board.is_en_passant(move),
            "long castling": board.is_queenside_castling(move),
            "promotion": move.promotion,
        }
        found.update(name for name, holds in tests.items() if holds)
        board.push(move)
    return found | ({"mate"} if board.is_checkmate() else set())


def test_ten_lichess_games_are_dragged_move_for_move(page):
    games = pgn.read_games(data_file("pgn/lichess-2025-05.pgn"), where="plies>=10")
    games = sorted(games, key=lambda game: game.end().ply())
    wanted = "past a repetition", "en passant", "long castling", "promotion", "mate"
    special = [next(game for game in games if one in features(game)) for one in wanted]
    chosen = list(dict.fromkeys([*special, *games]))[:10]
    page.set_viewport_size({"width": 375, "height": 667})  # which is the quickest to paint
    choose(page, "black", player="human")
    box = page.locator("#board").bounding_box()

    def point_at(square):
        file, row = square % 8 + 0.5, 7.5 - square // 8
        page.mouse.move(box["x"] + file * box["width"] / 8, box["y"] + row * box["height"] / 8)

    for game in chosen:
        tab(page, "Players")
        page.click("#new-game")
        expect(page.locator("#history")).to_be_visible()
        for node in game.mainline():
            point_at(node.move.from_square)
            page.mouse.down()
            point_at(node.move.to_square)
            page.mouse.up()
            if node.move.promotion:
                page.get_by_role("button", name=piece_name(node.move.promotion)).click()
            settle(page)
        expect(moves(page)).to_have_text([node.san() for node in game.mainline()])
        written = game_of(saved(page))
        assert list(written.mainline_moves()) == list(game.mainline_moves())
        assert written.headers["Result"] == game.end().board().result()
    expect(shelf(page)).to_have_count(10)


def test_people_claim_a_draw_or_play_on(page):
    two_people(page)
    play(page, "Nf3 Nf6 Ng1 Ng8 " * 2)
    page.click("#claim")
    expect(page.locator("#status")).to_have_text("Draw: threefold repetition (1/2-1/2)")
    page.click("#undo")
    play(page, "e4")
    expect(moves(page)).to_have_count(9)
    expect(page.locator("#claim")).to_be_hidden()


def test_a_refused_move_stays_in_its_box_and_its_message_passes(page):
    choose(page, "black", level=10, milliseconds=1000, book=False)
    type_move(page, "Nf4")
    expect(page.locator("#message")).to_be_visible()
    expect(page.locator("#move")).to_have_value("Nf4")
    play(page, "e4 d4")
    expect(page.locator("#message")).to_have_text("It is the engine's turn.")
    expect(moves(page)).to_have_count(2)
    expect(page.locator("#message")).to_be_hidden()


def test_underpromotion_castling_and_an_illegal_move(page):
    load_fen(page, "r3k2r/1P6/8/8/8/8/8/R3K2R w KQkq - 0 1")
    square(page, "b7").click()
    expect(page.locator(".target")).to_have_count(2)
    square(page, "b8").click()
    expect(page.locator("#promotion button")).to_have_count(4)
    page.get_by_role("button", name="knight").click()
    holds(page, "b8", "N")
    drag(page, "e8g8")
    holds(page, "f8", "r")
    drag(page, "e1g1")
    expect(page.locator("#message")).to_have_text(
        "e1g1 castles through f1, which the rook on f8 attacks"
    )
    page.fill("#move", "o-o-o")
    page.press("#move", "Enter")
    holds(page, "d1", "R")
    expect(page.locator("#message")).to_be_hidden()


def test_undo_cancels_a_search(page):
    choose(page, "black", level=10, milliseconds=30000, book=False)
    play_on(page)
    for _ in range(5):  # more than the server would run at once
        drag(page, "e2e4")
        expect(page.locator("#status")).to_have_text("Black is thinking…")
        for figure in ("score", "depth", "nodes", "nps", "line"):
            expect(page.locator(f"#{figure}")).to_contain_text(re.compile(r"\d"))
        page.click("#undo")
        holds(page, "e2", "P")
        expect(page.locator("#status")).to_have_text("White to move")
    expect(moves(page)).to_have_count(0)
    expect(page.locator("#message")).to_be_hidden()


def test_playing_black_and_reloading(page):
    page.click("#new-black")
    expect(moves(page)).to_have_count(1)
    expect(page.locator("#line")).to_contain_text("from the book")
    drag(page, "g8f6")
    expect(moves(page)).to_have_count(3)
    played = moves(page).all_text_contents()
    page.reload()
    expect(moves(page)).to_have_text(played)
    expect(page.locator(".square").first).to_have_attribute("data-square", "h1")
    page.click("#resign")
    expect(page.locator("#status")).to_have_text("White wins: Black resigned (1-0)")


def test_editing_a_position(page):
    tab(page, "Editor")
    page.click("#clear")
    for piece, name in (("white king", "e1"), ("black king", "e8"), ("white rook", "e4")):
        page.get_by_role("button", name=piece).click()
        square(page, name).click()
    page.check('#rights [name="K"]')
    expect(page.locator("#problems li")).to_have_text(
        [
            "White cannot castle without its king at home and a rook on h1.",
            "it is White's turn, but Black is in check from the rook on e4.",
        ]
    )
    expect(page.locator("#use-position")).to_be_disabled()
    drag(page, "e4a4")
    page.click("#undo")
    holds(page, "e4", "R")
    drag(page, "e4h1")
    page.click("#use-position")
    expect(page.locator("#fen")).to_have_value("4k3/8/8/8/8/8/8/4K2R w K - 0 1")
    expect(page.locator("#status")).to_have_text("White to move")


def test_markup_in_a_pgn_stays_text(page, tmp_path):
    name = "<img src=x onerror=console.error(1)><b>Zoë</b>"
    text = f'\ufeff[White "{name}"]\r\n[Result "0-1"]\r\n\r\n1. e4 {{<script>}} e5 0-1\r\n'
    (path := tmp_path / "game.pgn").write_bytes(text.encode())
    tab(page, "FEN, PGN")
    page.set_input_files("#pgn-file", path)
    expect(page.locator("#near-seat > b")).to_have_text(name)
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator("#status")).to_have_text("Black wins: as recorded (0-1)")
    tab(page, "FEN, PGN")
    with page.expect_download() as download:
        page.click("#save-pgn")
    assert f'[White "{name}"]' in download.value.path().read_text("utf-8")


def test_watching_two_players_finish_a_game(page):
    load_fen(page, "8/8/8/4k3/8/8/8/KR6 w - - 0 1")
    choose(page, "black", player="random")
    choose(page, "white", player="best", level=7)
    play_on(page)
    page.click("#pause")
    expect(page.locator("#status")).to_contain_text("(paused)")
    played = moves(page).count()
    page.click("#step")
    expect(moves(page)).to_have_count(played + 1)
    page.click("#pause")
    expect(page.locator("#status")).to_have_text("White wins: checkmate (1-0)", timeout=60_000)


def test_the_bitboard_inspector(page):
    load_fen(page, "4r1k1/8/8/8/8/8/4N3/4K3 w - - 0 1")
    tab(page, "Bitboards")
    page.select_option("#overlay", "white pinned")
    expect(page.locator(".overlay")).to_have_attribute("data-square", "e2")
    page.select_option("#overlay", "black kings")
    expect(page.locator("#decimal")).to_have_text(str(1 << 62))
    page.select_option("#overlay", "one piece's attacks")
    square(page, "g8").click()
    expect(page.locator("#hex")).to_have_text("0xa0e0000000000000")
    page.fill("#divide-depth", "1")
    page.click("text=Perft divide")
    expect(page.locator("#divide div")).to_have_count(4)


def test_a_phone_needs_no_sideways_scrolling(page):
    page.set_viewport_size({"width": 360, "height": 740})
    for button in page.get_by_role("tab").all():
        button.click()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
