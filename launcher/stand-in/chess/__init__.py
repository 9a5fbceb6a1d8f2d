"""chesscore, under python-chess's name. Switching chesscore on puts this package on the path."""

import importlib.util as _util
import os as _os
import sys as _sys

if _util.find_spec("_chesscore_launcher"):
    from chesscore._alias import become_chess as _become_chess

    _become_chess(_sys.modules[__name__])
else:  # a Python without chesscore has inherited the path, and gets its own chess
    _ours = _os.path.dirname(_os.path.dirname(_os.path.realpath(__file__)))
    _sys.path[:] = [_entry for _entry in _sys.path if _os.path.realpath(_entry) != _ours]
    del _sys.modules[__name__]
    __import__(__name__)
