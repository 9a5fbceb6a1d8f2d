"""Driving the web page, for the tests that use a browser."""

import io
import re

from support import missing

from chesscore import pgn

try:
    from playwright.sync_api import expect
except ImportError:
    missing("playwright is not installed")

expect.set_options(timeout=20_000)


def square(page, name):
    return page.locator(f'[data-square="{name}"]')


def holds(page, name, piece):
    expect(square(page, name).locator(".piece")).to_have_attribute("data-piece", piece)


def drag(page, move):
    square(page, move[:2]).drag_to(square(page, move[2:]))


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def choose(page, color, **settings):
    tab(page, "Players")
    for name, value in settings.items():
        field = page.locator(f'#{color}-player [name="{name}"]')
        field.set_checked(value) if name == "book" else field.select_option(str(value))


def load_fen(page, fen):
    tab(page, "FEN, PGN")
    page.fill("#fen", fen)
    page.click("text=Load FEN")
    expect(page.locator("#pgn")).to_have_value(re.compile(re.escape(fen)))


def moves(page):
    """Those of the main line."""
    return page.locator("#history .main button")


def side_moves(page):
    return page.locator("#history .variation button")


def play_on(page):
    """With the players that have been chosen."""
    page.click("#play-on")
    expect(page.locator("#moves-panel")).to_be_visible()


def type_move(page, text):
    page.fill("#move", text)
    page.press("#move", "Enter")


def load_pgn(page, text):
    tab(page, "FEN, PGN")
    page.fill("#pgn", text)
    page.click("#load-pgn")
    settle(page)


def open_game(page, text, plies):
    load_pgn(page, text)
    expect(moves(page)).to_have_count(plies)
    tab(page, "Moves")


def settle(page):
    """Waits for the changes that have begun."""
    page.evaluate("import('./game.js').then(({ inTurn }) => inTurn(() => {}))")


def two_people(page):
    choose(page, "black", player="human")
    play_on(page)


def play(page, texts):
    for text in texts.split():
        type_move(page, text)
    settle(page)


def comment(page, text):
    page.fill("#comment", text)
    page.press("#comment", "Enter")
    settle(page)


def paste(page, box, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.click(box)
    page.keyboard.press("Control+V")


def saved(page):
    tab(page, "FEN, PGN")
    return downloaded(page, "#save-pgn")


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return download.value.path().read_text("utf-8")


def game_of(text):
    return pgn.read_game(io.StringIO(text))


def movetext(page):
    settle(page)
    return " ".join(page.input_value("#pgn").partition("\n\n")[2].split())


def shelf(page):
    tab(page, "Games")
    return page.locator("#shelf .open")


def new_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    other.wait_for_selector("[data-square]")
    return other


def reload(page):
    settle(page)
    page.reload()
    page.wait_for_selector("[data-square]")
