"""The page never loses a game: not to another tab, a reload, full storage or a new format."""

import json
import random

import pytest
from page import (
    choose,
    comment,
    expect,
    game_of,
    moves,
    movetext,
    new_tab,
    open_game,
    play,
    reload,
    saved,
    settle,
    shelf,
    side_moves,
    tab,
    two_people,
)
from support import SAMPLES, rounds

from chesscore import Board

ENTRIES = "import('./shelf.js').then((shelf) => shelf.entries())"
GAME = "import('./saved.js').then(({ state }) => state.game)"


def test_the_shelf_has_each_game_that_was_played_and_no_other(page, tmp_path):
    two_people(page)
    play(page, "e4")
    page.click("#resign")
    reload(page)
    new_tab(page).close()
    (path := tmp_path / "many.pgn").write_text("".join(f'[Round "{n}"] d4 *\n' for n in range(25)))
    tab(page, "FEN, PGN")
    page.set_input_files("#pgn-file", path)
    expect(page.locator("#game-choice")).to_be_focused()
    for _ in range(22):
        page.keyboard.press("ArrowDown")
    settle(page)
    assert '[Round "21"]' in page.input_value("#pgn")
    expect(shelf(page)).to_have_count(1)
    for fact in "Player 1 - Player 2", "1. e4", "1 move · 1-0", page.evaluate("Date()").split()[3]:
        expect(shelf(page)).to_contain_text(fact)
    play(page, "d5")
    expect(shelf(page)).to_contain_text(["1. d4 d5", "1. e4"])
    page.get_by_role("button", name="Remove").last.click()
    expect(shelf(page)).to_have_count(1)
    page.click("#undo")
    shelf(page).nth(1).click()
    expect(page.locator("#status")).to_have_text("White wins: Black resigned (1-0)")


def test_a_paused_game_comes_back_paused(page):
    for color in "white", "black":
        choose(page, color, player="random")
    page.click("#new-game")
    expect(moves(page).nth(1)).to_be_attached()
    page.click("#pause")
    paused = movetext(page)
    page.click("#new-white")
    page.get_by_role("button", name="Bring it back").click()
    expect(page.locator("#status")).to_contain_text("(paused)")
    page.click("#new-white")
    shelf(page).click()
    expect(page.locator("#status")).to_contain_text("(paused)")
    page.click("#step")
    expect(page.locator("#undo")).to_have_attribute("title", "Take back the step")
    page.click("#undo")
    assert movetext(page) == paused


def test_two_tabs_share_a_game_or_have_one_each(page):
    two_people(page)
    play(page, "e4")
    other = new_tab(page)
    play(other, "e5")
    expect(moves(page)).to_have_text(["e4", "e5"])
    page.click("#undo")
    expect(page.locator("#message")).to_have_text(
        "Another tab has changed this game, so 1. e4 stays."
    )
    open_game(other, "1. d4 d5", 2)
    for move in "Nf3 Nf6 Nc3 Nc6 h3".split():
        for one in page, other:
            play(one, move)
    other.route("**/api/show", lambda route: route.abort(), times=1)
    other.reload()
    expect(other.locator("#message")).to_contain_text("not answering")
    expect(moves(other)).to_have_count(7)
    expect(shelf(page)).to_contain_text(["1. d4 d5", "1. e4 e5"])
    expect(shelf(page)).to_have_count(2)


def test_a_change_that_another_tab_overtakes_is_made_again(page):
    two_people(page)
    play(page, "e4")
    other, held = new_tab(page), []
    page.route("**/api/edit", lambda route: held.append(route), times=1)
    page.fill("#move", "e5")
    page.press("#move", "Enter")
    play(other, "c5")
    held[0].continue_()
    for one in page, other:
        expect(side_moves(one)).to_have_text(["1… e5"])
        expect(moves(one)).to_have_text(["e4", "c5"])


def contents(text):
    """Each line of moves in a game, and each word of a comment with its line."""
    found, pending = set(), [(game_of(text), ())]
    for node, line in pending:
        found |= {(line, word) for word in ["", *node.comment.split()] if word[:4] in ("", "note")}
        pending += [(child, (*line, child.move.uci())) for child in node.variations]
    return found


@pytest.mark.parametrize("seed", rounds(1))
def test_random_actions_in_two_tabs_lose_nothing(page, seed):
    """The shelf is checked against all that each action added, and all that it may take away."""
    rng = random.Random(seed)
    two_people(page)
    play(page, "e4 e5")
    tabs = [page, new_tab(page)]
    added = {one: [] for one in tabs}  # by each of a tab's actions, which its Undo may take back

    def press(one, selector):
        buttons = one.locator(f"{selector}:enabled")
        if count := buttons.count():
            buttons.nth(rng.randrange(count)).dispatch_event("click")
        settle(one)

    def stored(one):
        return {entry["id"]: contents(entry["pgn"]) for entry in one.evaluate(ENTRIES)}

    kept = stored(page)
    kinds = {"move": 10, "look": 6, "comment": 4, "#undo": 6, "#promote": 3, "#delete": 2}
    kinds |= {"#resign": 1, "#branch": 1, "open": 4, "paste": 1, "reload": 1}
    for turn, kind in enumerate(rng.choices(list(kinds), list(kinds.values()), k=80)):
        one, doomed, expected = rng.choice(tabs), set(), None
        settle(one)
        game = one.evaluate(GAME)
        board = Board(one.input_value("#fen"))
        if kind == "move" and (legal := sorted(map(board.san, board.legal_moves))):
            play(one, san := rng.choice(legal))
            expected = (board.parse_san(san).uci(), "")
        elif kind == "comment":
            comment(one, f"{one.input_value('#comment')} note{turn}")
            expected = (None, f"note{turn}")
        elif kind == "look":
            press(one, "#history button")
        elif kind == "open":
            expect(shelf(one)).to_have_count(len(kept))
            if kept:
                # Mostly the latest, so that the tabs often work on the same game.
                shelf(one).nth(rng.choice([0, 0, 0, rng.randrange(len(kept))])).click()
                expect(one.locator("#history")).to_be_visible()
            tab(one, "Moves")
        elif kind == "paste":
            open_game(one, "1. d4 {note} d5 (1... f5) 1-0", 2)
        elif kind == "reload":
            reload(one)
        elif kind.startswith("#"):
            press(one, kind)
        after, now = one.evaluate(GAME), stored(one)
        if kind == "#delete" and game["id"]:
            doomed = {
                (game["id"], item)
                for item in kept[game["id"]]
                if any(fen == board.fen() for fen in fens_along(game["pgn"], item[0]))
            }
        elif kind == "#undo":
            doomed = next(
                (new for new in reversed(added[one]) if new & flat(kept) - flat(now)), set()
            )
        assert flat(kept) - flat(now) <= doomed, f"action {turn}, {kind}, lost something"
        if kind != "#undo":
            added[one].append(flat(now) - flat(kept))
        if expected and after["id"]:
            move, word = expected
            assert any(w == word and move in (None, *line[-1:]) for line, w in now[after["id"]])
        if after["id"] in now:
            assert contents(after["pgn"]) == now[after["id"]]
        kept = now
        for each in tabs:  # a tab that shows the same game follows it
            if each is not one and after["id"] in now and each.evaluate(GAME)["id"] == after["id"]:
                expect(each.locator("#pgn")).to_have_value(after["pgn"])
    assert sum(len(new) for one in tabs for new in added[one]) > 20  # it has done something


def flat(games):
    return {(name, item) for name, items in games.items() for item in items}


def fens_along(text, line):
    board = game_of(text).board()
    for move in line:
        board.push_uci(move)
        yield board.fen()


def test_full_storage_is_reported_and_costs_no_game(page, site):
    two_people(page)
    play(page, "e4")
    page.evaluate("""() => {
        window.put = IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = function () { this.transaction.abort(); };
    }""")
    play(page, "e5 Nf3")
    expect(page.locator("#warning")).to_contain_text("this game is not kept")
    page.once("dialog", lambda question: question.dismiss())
    page.click("#new-white")
    expect(page.locator("#message")).to_have_text("The game stays on the board.")
    assert "1. e4 e5 2. Nf3 *" in saved(page)
    page.evaluate("() => { IDBObjectStore.prototype.put = window.put; }")
    play(page, "Nc6")
    expect(page.locator("#warning")).to_be_hidden()
    expect(shelf(page)).to_contain_text(["1. e4 e5 2. Nf3 Nc6"])


def start_with(page, script, stored):
    """From another address of the server, so that the page cannot save over what is planted."""
    address = page.url
    blank = '<link rel="icon" href="icon.svg">'
    page.route("**/blank", lambda route: route.fulfill(content_type="text/html", body=blank))
    page.goto(f"{address}blank")
    page.evaluate("() => { sessionStorage.clear(); localStorage.clear(); }")
    page.evaluate(script, stored)
    page.goto(address)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_saved_game_still_opens(page, version):
    sample = (SAMPLES / f"page-format-{version}.json").read_text()
    start_with(page, "text => { localStorage.chesscore = text; }", sample)
    expect(moves(page)).to_have_text(["e4", "c5"])
    expect(page.locator("#opening")).to_have_text("Sicilian Defence")
    expect(page.locator("#history .words")).to_have_text(["a comment"] if version > 1 else [])
    play(page, "Nf3")
    expect(moves(page).nth(2)).to_have_text("Nf3")
    expect(shelf(page)).to_have_count(1)


def test_the_shelf_of_format_1_moves_over_whole(page):
    old = json.loads((SAMPLES / "page-shelf-format-1.json").read_text())
    unreadable = {**old["games"][0], "game": {"moves": ["e2e5"]}}
    old["games"].append(unreadable)
    start_with(page, "old => { localStorage['chesscore shelf'] = JSON.stringify(old); }", old)
    expect(page.locator("#message")).to_contain_text("stays in storage")
    reload(page)
    expect(shelf(page)).to_have_count(5)  # it has one game twice, in two spellings
    assert [" ".join(one["pgn"].split("\n\n")[1].split()) for one in page.evaluate(ENTRIES)] == [
        "1. e4 { best by test } 1... c5 ( 1... e5 2. Nf3 ) *",
        "1. e4 { best by test } 1... e5 2. Nf3 1-0",
        "1. d4 d5 0-1",
        "1. O-O *",
        "*",
    ]
    assert "e2e5" in page.evaluate("JSON.stringify(localStorage)")
    shelf(page).nth(2).click()
    expect(page.locator("#status")).to_have_text("Black wins: White resigned (0-1)")


def test_the_shelf_of_format_2_opens(page):
    entries = json.loads((SAMPLES / "page-shelf-format-2.json").read_text())
    plant = """(entries) => new Promise((resolve) => {
        const request = indexedDB.open("chesscore shelf", 2);
        request.onupgradeneeded = ({ target }) => (
            target.result.createObjectStore("games", { keyPath: "id" })
        );
        request.onsuccess = () => {
            const transaction = request.result.transaction("games", "readwrite");
            for (const entry of entries) transaction.objectStore("games").put(entry);
            transaction.oncomplete = resolve;
        };
    })"""
    start_with(page, plant, entries)
    shelf(page).click()
    expect(moves(page)).to_have_text(["e4", "c5"])
    play(page, "Nf3")
    expect(shelf(page)).to_contain_text(["1. e4 c5 2. Nf3"])
