"""Private modules that stored pickles name, and where their contents are now."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

_MOVED = {
    "chesscore._explanations": "chesscore",
    "chesscore._geometry": "chesscore",
    "chesscore._hints": "chesscore",
    "chesscore._kernels": "chesscore.perft",
    "chesscore._polyglot_hash": "chesscore.polyglot",
    "chesscore._score": "chesscore.engine",
    "chesscore.search._book": "chesscore.search",
    "chesscore.search._evaluations": "chesscore.search",
    "chesscore.search._network_file": "chesscore.search._network.network_file",
    "chesscore.search._weights": "chesscore.search",
}


class Aliases:
    """An import hook that gives each of the names the very module that it stands for."""

    def __init__(self, targets: dict[str, str]) -> None:
        self._targets = targets

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self._targets else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(self._targets[module.__name__])


sys.meta_path.append(Aliases(_MOVED))
