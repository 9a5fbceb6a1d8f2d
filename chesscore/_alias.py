"""Makes the name ``chess`` mean chesscore. Only ``chesscore run`` brings this about."""

import importlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

import chesscore
from chesscore._values.pickling import PythonChessBoardState

API_VERSION = "2.0.0"  # the python-chess release whose behaviour chesscore follows
OUR_SUBMODULES = {"engine", "pgn", "polyglot", "svg", "variant"}


class SubmoduleFinder:
    """Answers ``import chess.name`` with our module, or else the user's python-chess's."""

    def __init__(self, python_chess: list[str]) -> None:
        self.python_chess = python_chess

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, submodule = name.partition(".")
        if package != "chess" or not submodule:
            return None
        if submodule in OUR_SUBMODULES:
            return ModuleSpec(name, self)  # type: ignore[arg-type]
        if not self.python_chess:
            raise ModuleNotFoundError(
                f"chesscore has no {name}, and python-chess, from which it would be loaded, "
                "is not installed: pip install chess",
                name=f"python-chess's {name}",  # `from chess import x` hides errors named chess.x
            )
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        ours = module.__name__.replace("chess", "chesscore", 1)
        sys.modules[module.__name__] = importlib.import_module(ours)


def _find_python_chess(alias_folder: Path) -> list[str]:
    elsewhere = [entry for entry in sys.path if Path(entry).resolve() != alias_folder.resolve()]
    spec = PathFinder.find_spec("chess", elsewhere)
    return list(spec.submodule_search_locations or []) if spec and spec.origin else []


def become_chess(package: ModuleType) -> None:
    """Fills the stand-in ``chess`` package with chesscore's own objects."""
    names = vars(package)
    for name, value in vars(chesscore).items():
        if not name.startswith("_") and not isinstance(value, ModuleType):
            names[name] = value
    names["__version__"] = API_VERSION
    names["_BoardState"] = PythonChessBoardState
    names["__path__"] = _find_python_chess(Path(names["__file__"]).parents[1])
    sys.meta_path.insert(0, SubmoduleFinder(names["__path__"]))
