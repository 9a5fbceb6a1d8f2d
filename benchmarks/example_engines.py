"""Loading the example engines, and reading what they report."""

import importlib
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from chesscore import search


class WatchedTurn(search.Turn):
    depth_reached = nodes_searched = 0

    def report(self, score: Any = None, depth: Any = 0, line: Any = (), nodes: Any = 0) -> None:
        self.depth_reached, self.nodes_searched = depth, nodes


def load(path: Path) -> ModuleType:
    """As a module that can be imported again, which Numba's cache needs."""
    sys.path.append(str(path.parent))
    return importlib.import_module(path.stem)
