"""The built-in opponents."""

from chesscore.search._players.players import _RuleFollower

_RuleFollower.__module__ = __name__  # where stored pickles look for it
