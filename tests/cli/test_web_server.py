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
    assert status(site, "/api/show", {}, Origin=site.rstrip("/")) == 200
    for origin in ("http://example.invalid", "null", "http://127.0.0.1:1"):
        assert status(site, "/api/show", {}, Origin=origin) == 403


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
        ("edit", {"edit": {"kind": "move", "text": "Bc4"}}, "Bc4 moves a bishop through the pawn"),
        ("edit", {"edit": {"kind": "replies", "moves": ["e2e5"]}}, "e2e5"),
        ("edit", {"edit": {"kind": "replies", "moves": 3}}, "moves must be of type list"),
        ("edit", {"edit": {"kind": "review"}}, "not one of this game"),
        ("edit", {"edit": {"kind": "other"}}, "no edit called 'other'"),
        ("edit", {"at": "gone", "edit": {"kind": "delete"}}, "no longer in the game"),
        ("edit", {"names": {"white": "a\nb"}}, "line break"),
        ("start", {"fen": "8/8/8/8/8/8/8/K7 w - -"}, "Black has no king"),
        ("show", {"pgn": '[Variant "Atomic"] 1. e4'}, "only with standard chess"),
        ("show", {"pgn": "Nf3 (Nc3) Nf6 Ng1 Ng8 " * 5001}, "at most 20,000 plies"),
        ("show", {"pgn": "e4" + " " * 10**6}, "at most 1 MB"),
        ("think", {"player": "nobody"}, "no player is called"),
        ("think", {"depth": 10**30}, "depth must be"),
        ("think", {"milliseconds": -1}, "time must be"),
        ("think", {"pgn": "1. e4 1-0"}, "the game is over"),
        ("divide", {"depth": 8}, "depth must be from 1 to 7"),
        ("setup", {"pieces": {"z9": "K"}}, "z9"),
        ("start", {"from": "text", "text": " "}, "no PGN game"),
        ("start", {"from": "text", "text": "1. e4 e4"}, "the PGN has a fault"),
        (
            "start",
            {"from": "text", "text": "1. Sf3"},
            "run the command chesscore pgn FILE --games NEW --pieces",
        ),
    ],
)
def test_bad_requests_get_their_reason(site, route, body, complaint):
    assert complaint in ask(site, route, **body)["error"]


def test_size_and_nesting_are_bounded(site):
    assert status(site, "/api/show", {"pgn": "x" * 2**22}) == 413
    for body in (b"[" * 100_000, b"\xff", b"3"):
        with send(site, "/api/show", body) as response:
            assert "error" in json.load(response)


def test_searches_are_few_and_end_with_their_connections(site):
    searches = [send(site, "/api/think", LONG_SEARCH) for _ in range(4)]
    assert json.loads(searches[0].readline())["depth"] >= 1
    assert status(site, "/api/think", LONG_SEARCH) == 429
    assert ask(site, "show", pgn="1. e4")["list"][0]["san"] == "e4"
    for search in searches:
        search.close()

    def is_counted():
        """One request both finds a free slot and uses it: a separate probe could take the last."""
        with send(site, "/api/divide", {"depth": 3}) as response:
            assert response.status in (200, 429)
            return response.status == 200 and json.loads(response.readlines()[-1])["total"] == 8902

    wait_until(is_counted, 5)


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
