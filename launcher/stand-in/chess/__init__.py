"""chesscore, under python-chess's name. Switching chesscore on puts this package on the path."""

import sys as _sys

from chesscore._alias import become_chess as _become_chess

_become_chess(_sys.modules[__name__])
