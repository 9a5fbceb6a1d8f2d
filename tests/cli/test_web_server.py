import http.client
import json
import socket
import sys
import urllib.parse

import pytest
from starlette.datastructures import Headers
from support import wait_until

from chesscore.cli._site._guard import Guard

LONG_SEARCH = {"player": "best", "milliseconds": 30_000}


def send(site, path, body=None, **headers):
    connection = http.client.HTTPConnection(urllib.parse.urlsplit(site).netloc, timeout=20)
    data = body if body is None or isinstance(body, bytes) else json.dumps(body)
    connection.request(
        "GET" if body is None else "POST", path, data, {"Connection": "close", **headers}
    )
    return connection.getresponse()


def ask(site, route, **body):
    with send(site, f"/api/{route}", body) as response:
        return json.loads(response.read().splitlines()[-1])


def status(site, path, body=None, **headers):
    with send(site, path, body, **headers) as response:
        return response.status


def test_other_hosts_and_origins_are_refused(site):
    assert status(site, "/") == status(site, "/", Host="localhost:1") == 200
    assert status(site, "/", Host="example.invalid") == 403
    assert status(site, "/api/game", {}, Origin=site.rstrip("/")) == 200
    for origin in ("http://example.invalid", "null", "http://127.0.0.1:1"):
        assert status(site, "/api/game", {}, Origin=origin) == 403


@pytest.mark.parametrize(
    ("bound", "host", "passes"),
    [
        ("0.0.0.0", "192.0.2.7:8064", True),
        ("0.0.0.0", "example.invalid", False),
        ("127.0.0.1", "192.0.2.7", False),
        ("::1", "[::1]:8064", True),
        ("", "", False),
    ],
)
def test_host_names_by_where_it_listens(bound, host, passes):
    assert (Guard(None, bound)._refusal(Headers({"host": host})) is None) == passes


def test_only_its_own_files_are_served(site):
    for path in ("/../_app.py", "/%2e%2e/_app.py", "/nothing.js"):
        assert status(site, path) == 404
    with send(site, "/") as page:
        assert "default-src 'self'" in page.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("route", "body", "complaint"),
    [
        ("game", {"move": "Bc4"}, "Bc4 moves a bishop through the pawn on e2"),
        ("game", {"game": {"moves": ["e2e5"]}}, "e2e5"),
        ("game", {"game": {"start": "8/8/8/8/8/8/8/K7 w - -"}}, "Black has no king"),
        ("game", {"game": {"moves": ["0000"] * 20_001}}, "at most 20,000 plies"),
        ("game", {"game": {"moves": 3}}, "moves must be of type list"),
        ("game", {"game": {"tags": {"a b": "c"}}}, "a b"),
        ("think", {"player": "nobody"}, "no player is called"),
        ("think", {"depth": 10**30}, "depth must be"),
        ("think", {"milliseconds": -1}, "time must be"),
        ("think", {"game": {"resigned": "white"}}, "the game is over"),
        ("divide", {"depth": 8}, "depth must be from 1 to 7"),
        ("setup", {"pieces": {"z9": "K"}}, "z9"),
        ("pgn", {"text": " "}, "no PGN game"),
        ("pgn", {"text": "1. e4 e4"}, "the PGN has a fault"),
        ("pgn", {"text": "1. Sf3"}, "run the command chesscore pgn FILE --games NEW --pieces"),
    ],
)
def test_bad_requests_get_their_reason(site, route, body, complaint):
    assert complaint in ask(site, route, **body)["error"]


def test_size_and_nesting_are_bounded(site):
    assert status(site, "/api/pgn", {"text": "x" * 2**20}) == 413
    for body in (b"[" * 100_000, b"\xff", b"3"):
        with send(site, "/api/game", body) as response:
            assert "error" in json.load(response)


def test_searches_are_few_and_end_with_their_connections(site):
    searches = [send(site, "/api/think", LONG_SEARCH) for _ in range(4)]
    assert json.loads(searches[0].readline())["depth"] >= 1
    assert status(site, "/api/think", LONG_SEARCH) == 429
    assert ask(site, "game", move="e4")["history"][0]["san"] == "e4"
    for search in searches:
        search.close()

    def is_counted():
        """One request both finds a free slot and uses it: a separate probe could take the last."""
        with send(site, "/api/divide", {"depth": 3}) as response:
            assert response.status in (200, 429)
            return response.status == 200 and json.loads(response.readlines()[-1])["total"] == 8902

    wait_until(is_counted, 5)


@pytest.mark.parametrize(
    ("game", "ending"),
    [
        ({"moves": "f2f3 e7e5 g2g4 d8h4".split()}, "Black wins: checkmate (0-1)"),
        ({"start": "k7/8/1Q6/8/8/8/8/K7 b"}, "Draw: stalemate (1/2-1/2)"),
        ({"start": "k7/8/1N6/8/8/8/8/K7 b"}, "Draw: insufficient material (1/2-1/2)"),
        ({"start": "k7/8/8/8/8/8/8/KR6 b - - 100 90"}, "Draw: fifty moves (1/2-1/2)"),
        ({"start": "k7/8/8/8/8/8/8/KR6 b - - 150 90"}, "Draw: seventy-five moves (1/2-1/2)"),
        ({"moves": "g1f3 g8f6 f3g1 f6g8".split() * 2}, "Draw: threefold repetition (1/2-1/2)"),
        ({"moves": "g1f3 g8f6 f3g1 f6g8".split() * 4}, "Draw: fivefold repetition (1/2-1/2)"),
        ({"resigned": "black"}, "White wins: Black resigned (1-0)"),
        ({"recorded": "0-1"}, "Black wins: as recorded (0-1)"),
    ],
)
def test_every_ending_has_its_reason(site, game, ending):
    view = ask(site, "game", game=game)
    assert (view["ending"], view["legal"]) == (ending, [])
    assert f'[Result "{ending.partition("(")[2][:-1]}"]' in view["pgn"]


def test_a_busy_port(chesscore_command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = chesscore_command("web", "--port", port, "--no-browser")
    assert result.status == 2
    assert result.err == f"chesscore: port {port} is in use; choose another, or --port 0 for any\n"


def test_a_missing_extra(chesscore_command, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    result = chesscore_command("web")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert 'pip install ".[web]"' in result.err


def test_the_ply_limit_holds_for_pgn(site):
    assert "20,000" in ask(site, "pgn", text="Nf3 (Nc3) Nf6 Ng1 Ng8 " * 6000)["error"]


def test_a_dragged_move_is_only_its_two_squares(site):
    game = {"moves": ["d2d4", "d7d5"]}
    assert ask(site, "game", game=game, uci="b1d2")["history"][-1]["san"] == "Nd2"
    assert ask(site, "game", game=game, move="nd2")["history"][-1]["san"] == "Nd2"
    assert "not a move in UCI" in ask(site, "game", game=game, uci="Nd2")["error"]
    assert "knight's move" in ask(site, "game", game=game, uci="b1e3")["error"]
    assert "cannot pass" in ask(site, "game", game=game, move="--")["error"]
