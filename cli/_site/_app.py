"""The routes."""

import functools
import json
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

from chesscore import Piece, search, svg
from chesscore.cli._site import _games, _searches
from chesscore.cli._site._fields import Json, field
from chesscore.cli._site._guard import Guard
from chesscore.cli._site._setup import setup_view
from chesscore.cli._site._starts import games_of
from chesscore.cli._site._views import bitboards_view
from chesscore.cli._site._work import Workshop
from chesscore.search._players.levels import MAX_LEVEL
from chesscore.search._players.players import DESCRIPTIONS

MAX_BODY = 4 << 20  # the largest game, with JSON's escapes and a review
MAX_FILE = 32 << 20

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
    limit = MAX_FILE if handler is _file else MAX_BODY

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


def _file(body: Json) -> Json:
    return {"games": games_of(field(body, "text", str, ""))}


def _bitboards(body: Json) -> Json:
    return bitboards_view(_searches.board_shown(body), field(body, "square", str, "a1"))


async def _settings(request: Request) -> Response:
    limits = {"levels": MAX_LEVEL, "perftDepth": _searches.MAX_PERFT_DEPTH}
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
        "show": _games.show_game,
        "start": _games.start_game,
        "edit": _games.edit_game,
        "file": _file,
        "setup": setup_view,
        "bitboards": _bitboards,
        "think": functools.partial(_searches.think, workshop),
        "analyse": functools.partial(_searches.analyse, workshop),
        "review": functools.partial(_searches.review, workshop),
        "divide": functools.partial(_searches.divide, workshop),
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
