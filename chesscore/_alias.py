"""Makes the name ``chess`` mean chesscore. Only the stand-in package imports this."""

import importlib
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

import chesscore
from chesscore._board import private_helpers

API_VERSION = "2.1.0"  # the python-chess release whose behaviour chesscore follows


class SubmoduleFinder:
    """Answers ``import chess.name`` with our module, or else the user's python-chess's."""

    def __init__(self, has_python_chess: bool) -> None:
        self._has_python_chess = has_python_chess

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        package, _, rest = name.partition(".")
        if package != "chess" or not rest:
            return None
        if rest.partition(".")[0] in chesscore._SUBMODULES:
            return ModuleSpec(name, self)  # type: ignore[arg-type]
        if not self._has_python_chess:
            raise ModuleNotFoundError(
                f"chesscore has no {name}, and python-chess, from which it would be loaded, "
                "is not installed: pip install --ignore-installed chess",
                name=f"python-chess's {name}",  # `from chess import x` hides errors named chess.x
            )
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        ours = module.__name__.replace("chess", "chesscore", 1)
        sys.modules[module.__name__] = importlib.import_module(ours)


def _find_python_chess(stand_in: str) -> list[str]:
    ours = os.path.realpath(os.path.dirname(os.path.dirname(stand_in)))
    spec = PathFinder.find_spec("chess", [at for at in sys.path if os.path.realpath(at) != ours])
    return list(spec.submodule_search_locations or []) if spec and spec.origin else []


def _submodule(name: str) -> ModuleType:
    """Loads one on first use, as chesscore itself does."""
    if name not in chesscore._SUBMODULES:
        raise AttributeError(f"module 'chess' has no attribute {name!r}")
    return importlib.import_module(f"chess.{name}")


def become_chess(package: ModuleType) -> None:
    """Fills the stand-in ``chess`` package with chesscore's own objects."""
    names = vars(package)
    for name, value in vars(chesscore).items():
        if name in private_helpers.__all__ or not (name[0] == "_" or isinstance(value, ModuleType)):
            names[name] = value
    names["__version__"], names["__getattr__"] = API_VERSION, _submodule
    names["__path__"] = _find_python_chess(names["__file__"])
    sys.meta_path.insert(0, SubmoduleFinder(bool(names["__path__"])))
