"""A player that was given as an object, packed for the process that will run it."""

import base64
import dataclasses
import io
import linecache
import marshal
import os
import pickle
import sys
import types
from collections.abc import Iterator
from typing import Any

import cloudpickle  # type: ignore[import-untyped]

from chesscore._io.user_objects import is_installed, loading
from chesscore._jobs.fingerprint import digest

# These differ between two runs of the same class statement, or once an instance has been pickled.
_INCIDENTAL = {"__dict__", "__weakref__", "__firstlineno__", "__slotnames__", "_abc_impl"}


@dataclasses.dataclass(frozen=True)
class Parcel:
    """`modules` are the user's own, and chesscore's, among those that it will import.

    `digest` tells this player from another in a journal, and is None if it was not asked for.
    """

    label: str
    line: str = dataclasses.field(repr=False)
    modules: tuple[str, ...]
    digest: str | None

    def __str__(self) -> str:
        return self.label


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """Notes the modules that it names, and the lines of code that has no file to be read from."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()
        self.sources: dict[str, list[str]] = {}

    def is_named(self, thing: Any) -> bool:
        """Whether a class or a function travels as its name alone."""
        return super().reducer_override(thing) is NotImplemented

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, types.ModuleType):
            self.modules.add(thing.__name__)
        elif isinstance(thing, type | types.FunctionType) and self.is_named(thing):
            self.modules.add(thing.__module__)
        elif isinstance(thing, types.CodeType):
            if not os.path.isfile(thing.co_filename):
                self.sources[thing.co_filename] = linecache.getlines(thing.co_filename)
            return marshal.loads, (marshal.dumps(thing),)  # cloudpickle may drop the file's name
        return super().reducer_override(thing)


def _names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names_in(constant)


def _parts(thing: Any, packer: _Packer) -> list[Any]:
    """What an object's behaviour depends on. Its place in a file or a notebook is left out."""
    thing = getattr(thing, "py_func", thing) if callable(thing) else thing  # Numba's has a UUID
    if type(thing) in (list, tuple):
        return list(thing)
    if type(thing) is dict:
        return [part for item in thing.items() for part in item]
    if isinstance(thing, types.ModuleType):
        return [thing.__name__]
    if isinstance(thing, types.CodeType):
        return [thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames]
    if isinstance(thing, type | types.FunctionType) and packer.is_named(thing):
        return [thing.__module__, thing.__qualname__]
    if isinstance(thing, type):
        return [thing.__bases__, {k: v for k, v in vars(thing).items() if k not in _INCIDENTAL}]
    if isinstance(thing, types.FunctionType):
        code, known = thing.__code__, thing.__globals__
        used = {name: known[name] for name in _names_in(code) if name in known}
        return [code, used, thing.__closure__, thing.__defaults__, thing.__kwdefaults__]
    if isinstance(thing, types.CellType):
        return [thing.cell_contents]
    reducer = packer.dispatch_table.get(type(thing))
    try:
        recipe = reducer(thing) if reducer else thing.__reduce_ex__(4)
    except TypeError:  # the whole has been pickled, so this is a part that its class makes again
        return []
    if isinstance(recipe, str):
        return [recipe]
    return [list(part) if isinstance(part, Iterator) else part for part in recipe]


def _digest_of(player: object, packer: _Packer) -> str:
    """Alike in every run of a program, which the bytes of a pickle are not."""
    seen: dict[int, tuple[object, str]] = {}  # it keeps each object, so that no id is used again

    def mark(thing: Any) -> str:
        if thing is None or type(thing) in (bool, int, float, complex, str):
            return ascii(thing)
        if type(thing) in (bytes, bytearray):
            return digest(thing)
        if id(thing) not in seen:
            seen[id(thing)] = thing, "itself"
            is_set = isinstance(thing, set | frozenset)
            marks = sorted(map(mark, thing)) if is_set else list(map(mark, _parts(thing, packer)))
            seen[id(thing)] = thing, digest(f"{type(thing).__name__} {marks}".encode())
        return seen[id(thing)][1]

    return mark(player)


def _is_followed(module: str, player: object) -> bool:
    """As for a bot in a file, an installed library counts only if the player itself is from it."""
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names:
        return False
    is_home = package == str(getattr(player, "__module__", "")).partition(".")[0]
    path = getattr(sys.modules.get(module), "__file__", None)
    return package == "chesscore" or bool(path and (is_home or not is_installed(path)))


def pack(player: object, label: str, needs_digest: bool) -> Parcel:
    packer = _Packer(packed := io.BytesIO())
    try:
        packer.dump(player)
        mark = _digest_of(player, packer) if needs_digest else None
    except Exception as error:
        raise ValueError(
            f"{label} cannot be sent to the process that would run it: {error}; give a class "
            "that makes what it needs in __init__, or name it as in bots.py:Mine"
        ) from None
    whole = pickle.dumps((label, sys.path, packer.sources, packed.getvalue()))
    modules = tuple(sorted(name for name in packer.modules if _is_followed(name, player)))
    return Parcel(label, base64.b64encode(whole).decode(), modules, mark)


def unpack(line: bytes) -> Any:
    label, path, sources, packed = pickle.loads(base64.b64decode(line))
    sys.path[:] = dict.fromkeys([*path, *sys.path])
    for name, lines in sources.items():  # for tracebacks
        linecache.cache[name] = 0, None, lines, name
    with loading(label):
        return pickle.loads(packed)
