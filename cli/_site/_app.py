"""The routes."""

import json
import threading
import time
import urllib.parse
from collections.abc import Awaitable, Callable
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from chesscore import Piece, perft, search, svg
from chesscore._jobs.running import Progress
from chesscore.cli._site import _views
from chesscore.cli._site._guard import Guard
from chesscore.cli._site._setup import setup_view
from chesscore.cli._site._views import Json, board_at, field, read_game
from chesscore.cli._site._work import MAX_SECONDS, Work, Workshop
from chesscore.pgn._door import PlayedGame, read_uci
from chesscore.search._door import Limits
from chesscore.search._door import Request as SearchRequest
from chesscore.search._door import run as run_search
from chesscore.search._players.levels import MAX_LEVEL
from chesscore.search._players.players import DESCRIPTIONS, ask
from chesscore.search._review.reviewing import review

MAX_BODY = 1 << 20
MAX_FILE = 32 << 20
MAX_PERFT_DEPTH = 7
ANALYSIS_LINES = 3

Handler = Callable[[Json], Json | Response]


async def _read_body(request: Request, limit: int) -> Json:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise HTTPException(413, f"a request may have at most {limit >> 20} MB")
    content = json.loads(body)
    if not isinstance(content, dict):
        raise ValueError("expected a JSON object")
    return content


def _endpoint(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    limit = MAX_FILE if handler is _views.games_view else MAX_BODY

    async def answer(request: Request) -> Response:
        try:
            result = await run_in_threadpool(handler, await _read_body(request, limit))
        except (ValueError, OverflowError, RecursionError, ClientDisconnect) as error:
            # An illegal move is part of playing, and browsers log any other status as a fault.
            result = {"error": str(error)[:1000]}
        if isinstance(result, Response):
            return result
        return Response(json.dumps(result), media_type="application/json")

    return answer


def _game(body: Json) -> Json:
    game = read_game(body)
    if "move" in body or "uci" in body:
        if body.get("from") is not None:  # an earlier ply, where the move begins another line
            game.board, game.declared = board_at(game, {"ply": body["from"]}), None
        if "uci" in body:
            game.play(field(body, "uci", str, ""), read_uci)
        else:
            game.play(field(body, "move", str, ""))
    return _views.game_view(game, board_at(game, body))


def _pgn(body: Json) -> Json:
    game = PlayedGame.from_pgn(text := field(body, "text", str, ""))
    _views.check_length(game.board.move_stack)
    recorded = game.declared and game.declared.result
    return {**_views.record_of(game), "tags": game.tags, "recorded": recorded, "source": text}


def _bitboards(body: Json) -> Json:
    return _views.bitboards_view(board_at(read_game(body), body), field(body, "square", str, "a1"))


def _think(workshop: Workshop, body: Json) -> Work:
    game, name = read_game(body), field(body, "player", str, "best")
    level = field(body, "level", int, MAX_LEVEL) if name == "best" else None
    player = search.player(name, level=level, book=field(body, "book", bool, False))
    seconds = min(field(body, "milliseconds", int, 1000) / 1000, MAX_SECONDS)
    updates: list[Json] = []
    game.check_not_over()
    request = SearchRequest(
        game.board,
        Limits(depth=field(body, "depth", int, 0) or None, time=seconds),
        callback=lambda result: updates.append(_views.result_view(game.board, result)),
    ).start_clock()

    def run() -> Json:
        result = ask(player, request)
        return {**_views.result_view(game.board, result), "move": str(result.move)}

    return Work(workshop, run, request.stop, updates)


def _analyse(workshop: Workshop, body: Json) -> Work:
    board, updates = board_at(read_game(body), body), list[Json]()
    request = SearchRequest(
        board,
        Limits(),
        multipv=ANALYSIS_LINES,
        callback=lambda result: updates.append(_views.result_view(board, result)),
    )

    def run() -> Json:
        return _views.result_view(board, run_search(search.Searcher(32), request))

    return Work(workshop, run, request.stop, updates)


def _with_progress(workshop: Workshop, job: Callable[[Progress], Json], when_stopped: str) -> Work:
    """For a job that can only be stopped by an exception from its `progress`."""
    updates, stopped = list[Json](), threading.Event()

    def progress(done: int, total: int) -> None:
        if stopped.is_set():
            raise ValueError(when_stopped)
        updates.append({"done": done, "total": total})

    def run() -> Json:
        try:
            return job(progress)
        except ValueError as error:
            return {"error": str(error)}

    return Work(workshop, run, stopped.set, updates)


def _review(workshop: Workshop, body: Json) -> Work:
    board = read_game(body).board

    def job(progress: Progress) -> Json:
        return _views.review_view(board, review(board, progress=progress))

    return _with_progress(workshop, job, f"the review was stopped after {MAX_SECONDS} s")


def _divide(workshop: Workshop, body: Json) -> Work:
    board, depth = board_at(read_game(body), body), field(body, "depth", int, 1)
    if not 1 <= depth <= MAX_PERFT_DEPTH:
        raise ValueError(f"depth must be from 1 to {MAX_PERFT_DEPTH}, not {depth}")

    def job(progress: Progress) -> Json:
        started, counts = time.perf_counter(), perft.divide(board, depth, progress=progress)
        seconds = time.perf_counter() - started
        rows = sorted([move.uci(), board.san(move), leaves] for move, leaves in counts.items())
        return {"rows": rows, "total": sum(counts.values()), "seconds": seconds}

    when_stopped = f"the count was stopped after {MAX_SECONDS} s; try a smaller depth"
    return _with_progress(workshop, job, when_stopped)


async def _settings(request: Request) -> Response:
    limits = {"levels": MAX_LEVEL, "perftDepth": MAX_PERFT_DEPTH}
    return JSONResponse({"players": search.PLAYERS, "descriptions": DESCRIPTIONS, **limits})


async def _piece_styles(request: Request) -> Response:
    rules = (
        f'[data-piece="{symbol}"] {{ background-image: url("data:image/svg+xml,'
        f'{urllib.parse.quote(svg.piece(Piece.from_symbol(symbol)))}"); }}\n'
        for symbol in "PNBRQKpnbrqk"
    )
    return Response("".join(rules), media_type="text/css")


async def _icon(request: Request) -> Response:
    return Response(svg.piece(Piece.from_symbol("N")), media_type="image/svg+xml")


def make_app(host: str, is_closing: Callable[[], bool]) -> Starlette:
    workshop = Workshop(is_closing)
    handlers: dict[str, Handler] = {
        "game": _game,
        "pgn": _pgn,
        "games": _views.games_view,
        "setup": setup_view,
        "bitboards": _bitboards,
        "think": lambda body: _think(workshop, body),
        "analyse": lambda body: _analyse(workshop, body),
        "review": lambda body: _review(workshop, body),
        "divide": lambda body: _divide(workshop, body),
    }
    routes = [
        *(
            Route(f"/api/{name}", _endpoint(one), methods=["POST"])
            for name, one in handlers.items()
        ),
        Route("/api/settings", _settings),
        Route("/pieces.css", _piece_styles),
        Route("/icon.svg", _icon),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    return Starlette(routes=routes, middleware=[Middleware(Guard, host=host)])
