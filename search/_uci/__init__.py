"""The engine as a UCI program."""

from chesscore.search._uci.protocol import serve_uci  # stored pickles name it here

__all__ = ["serve_uci"]
