"""Matches between players and engines, with the statistics to say which is better."""

from chesscore._values.pickling import publish as _publish
from chesscore.search.matches._conditions import Adjudication, Control
from chesscore.search.matches._game import Game
from chesscore.search.matches._knobs import Knob
from chesscore.search.matches._match import Standings, play
from chesscore.search.matches._ratings import Rating
from chesscore.search.matches._sides import Side
from chesscore.search.matches._spsa import Spsa, spsa
from chesscore.search.matches._statistics import Score, Sprt

__all__ = [
    "Adjudication",
    "Control",
    "Game",
    "Knob",
    "Rating",
    "Score",
    "Side",
    "Sprt",
    "Spsa",
    "Standings",
    "play",
    "spsa",
]

_publish(globals())
