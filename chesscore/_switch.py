"""The ways to put the stand-in ``chess`` package on the path."""

from __future__ import annotations

import sys
import warnings
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathlib import Path


def install() -> bool:
    """Makes ``import chess`` give chesscore, in this process and in those that it starts.

    If python-chess has already been imported, it warns, changes nothing and returns False.
    """
    from _chesscore_launcher import STAND_IN, hand_down

    chess = sys.modules.get("chess")
    if chess and getattr(chess, "Board", None) is not sys.modules["chesscore"].Board:
        warnings.warn(
            "python-chess is already imported, so chesscore has not replaced it. Switch chesscore "
            "on before the first `import chess`; in a notebook, restart the kernel.",
            RuntimeWarning,
            stacklevel=2,
        )
        return False
    sys.path[:] = [STAND_IN, *(entry for entry in sys.path if entry != STAND_IN)]
    hand_down()
    return True


def load_ipython_extension(shell: object) -> None:
    """What ``%load_ext chesscore`` calls."""
    install()


def environment_switch() -> Path:
    """The file that ``chesscore enable`` writes, which Python runs whenever it starts."""
    import sysconfig
    from pathlib import Path

    return Path(sysconfig.get_path("purelib"), "chesscore-as-chess.pth")
