"""The web page's server. It keeps no games: each request carries the one that it is about."""

from chesscore.cli._site._app import make_app

__all__ = ["make_app"]
