"""The files that the sides of a match are made from, found without running anything."""

import ast
import contextlib
import importlib.machinery
import importlib.util
import itertools
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from chesscore._io.commands import command_words
from chesscore._jobs.fingerprint import Fingerprint, digest
from chesscore.search._door import engine_build
from chesscore.search._uci.parcels import Parcel
from chesscore.search.matches._sides import Side
from chesscore.syzygy._door import folders_in

_INTERPRETER = re.compile(r"python[\d.tw]*(\.exe)?", re.IGNORECASE)
_LOG = re.compile(r"log(?![a-eg-z])", re.IGNORECASE)  # an engine writes these
# A bot that names any other kind of file in its source may well be writing it.
_MODEL = re.compile(r".+\.(bin|h5|json|keras|net|nnue|np[yz]|onnx|pkl|pth?|safetensors|toml)")


def _parsed(path: Path) -> Iterator[ast.AST]:
    """Nothing, if it is not Python. Its own side then says what is wrong with it."""
    with contextlib.suppress(OSError, SyntaxError, ValueError), path.open("rb") as file:
        if path.suffix == ".py" or re.match(rb"#!.*python", file.readline(256)):
            return ast.walk(ast.parse(path.read_bytes()))
    return iter(())


class Inputs:
    """A side's `code` and `data`, by names for messages, and whether chesscore is part of it."""

    def __init__(self, side: Side) -> None:
        self.code: dict[str, Path] = {}
        self.data: dict[str, Path] = {}
        self.uses_chesscore = side.kind == "built-in"
        self._side = side
        if isinstance(side.engine, Parcel):
            for module in side.engine.modules:
                self._add_module(module)
        elif side.kind == "uci":
            self._add_command(command_words(side.engine))
        elif side.kind == "python" and (source := side.engine.rpartition(":")[0]).endswith(".py"):
            self._add_code(source, Path(source))
        elif side.kind == "python":
            self._add_module(source)
        for option, value in side.options.items():
            if isinstance(value, str | os.PathLike) and not _LOG.search(option):
                self._add_data(f"the {option} file of {side.name}", Path(value))

    def _add_data(self, name: str, path: Path) -> None:
        if os.path.isfile(path) and path.suffix != ".log":
            self.data[name] = path

    def _add_command(self, words: list[str]) -> None:
        program = Path(shutil.which(words[0]) or words[0])
        is_python = _INTERPRETER.fullmatch(program.name)
        if program.stem == "chesscore-uci":
            self.uses_chesscore = True
        elif not is_python:
            self._add_code(f"{program.name} (of {self._side.engine})", program)
        for before, word in itertools.pairwise(words):
            flag, _, value = word.rpartition("=")
            if is_python and before == "-m":
                self._add_module(f"{word}.__main__")
            elif word.endswith(".py"):
                self._add_code(word, Path(word))
            elif not _LOG.search(flag or (before if before.startswith("-") else "")):
                self._add_data(value, Path(value))

    def _add_module(self, module: str) -> None:
        package = module.partition(".")[0]
        with contextlib.suppress(ImportError, ValueError):
            nearby = importlib.machinery.PathFinder.find_spec(package, [os.getcwd()])
            if spec := nearby or importlib.util.find_spec(package):
                for place in spec.submodule_search_locations or filter(None, [spec.origin]):
                    self._import(Path(place).parent, module.split("."))

    def _import(self, root: Path, parts: list[str]) -> None:
        if parts[0] == "chesscore":
            self.uses_chesscore = True
            return
        for count in range(1, len(parts) + 1):
            for name in ("/".join(parts[:count]) + end for end in (".py", "/__init__.py")):
                self._add_code(f"{name} (of {self._side.engine})", root / name, root)

    def _add_code(self, name: str, path: Path, root: Path | None = None) -> None:
        """With the modules beside it that it imports, and the networks that it names."""
        if name in self.code or not os.path.isfile(path):
            return
        self.code[name] = path
        package = path.relative_to(root).parts[:-1] if root else ()
        root = root or path.resolve().parent
        is_installed = root.name.endswith("-packages")  # its neighbours there are not its own
        for node in _parsed(path):
            modules = []
            match node:
                case ast.Import(names):
                    modules = [one.name.split(".") for one in names]
                case ast.ImportFrom(module, names, level):
                    above = package[: len(package) + 1 - level] if level else ()
                    within = module.split(".") if module else []
                    modules = [[*above, *within, one.name] for one in names]
                case ast.Constant(str(text)) if _MODEL.fullmatch(text):
                    for place in (path.parent / text, Path(text)):
                        self._add_data(f"{text} (of {self._side.engine})", place)
            for parts in modules:
                if not is_installed or parts[0] in (*package[:1], "chesscore"):
                    self._import(root, parts)


def _table_list(folders: object) -> str:
    """A table's name and size stand for its content, which may be a terabyte."""
    tables = (table for one in folders_in(str(folders)) for table in Path(one).glob("*.rtb?"))
    return digest(repr(sorted((table.name, table.stat().st_size) for table in tables)).encode())


def files_of(sides: Iterable[Side]) -> list[Path]:
    return [path for one in map(Inputs, sides) for path in [*one.code.values(), *one.data.values()]]


def fingerprint_of(sides: Iterable[Side], syzygy: str | None = None) -> Fingerprint:
    fingerprint = Fingerprint()
    if syzygy:
        fingerprint.inputs["the set of tablebases"] = _table_list(syzygy)
    for side in sides:
        inputs = Inputs(side)
        if inputs.uses_chesscore:
            fingerprint.build = engine_build()
        if isinstance(side.engine, Parcel) and side.engine.digest:
            fingerprint.inputs[f"the player {side.name}"] = side.engine.digest
        for name, path in (inputs.code | inputs.data).items():
            fingerprint.add_file(name, path)
        for option, value in side.options.items():
            if option.lower() in ("syzygy", "syzygypath"):
                fingerprint.inputs[f"the {option} folder of {side.name}"] = _table_list(value)
    return fingerprint


def to_be_kept(side: Side, is_remote: bool) -> dict[str, str | None]:
    """What must not have changed whenever the side is started.

    Here that is only its code, since an engine may write to a file that it was given.
    """
    code, inputs = Inputs(side).code, fingerprint_of([side]).inputs
    return {name: inputs[name] for name in inputs if is_remote or name in code}
