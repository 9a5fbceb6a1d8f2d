"""The built-in opponents, and games against them."""

# Stored pickles name these here.
from chesscore.search._players.players import Player, _RuleFollower, player

__all__ = ["Player", "_RuleFollower", "player"]

_RuleFollower.__module__ = __name__
