"""Imports run down the floors, never in a circle, and enter a package only by its doors."""

import graphlib
import itertools
import re
import tomllib
from typing import NamedTuple

import pytest
from support import ROOT

# From the top. A room may use those on later lines, but none on its own line.
FLOORS = """
    __main__
    cli
    search.__init__
    search._review search.training
    search.matches
    search._uci jit
    search._players search.mcts native
    search
    perft tables gym
    batch polyglot
    pgn syzygy svg engine _alias
    variant _position_files
    __init__
    _explain _switch
    _board
    _notation
    _values
    _rules
    _status
    _position
    _bitboard
    _bits _jobs
    _io
    _machine
"""
PARTS_OF = {"_moveset": "_bitboard"}
PARTS_OF |= dict.fromkeys(["_checks", "_exchange", "_ordering", "_ordinary"], "_position")
HEIGHTS = {room: -n for n, line in enumerate(FLOORS.splitlines()) for room in line.split()}
DOOR = "_door"
# Cython inlines across packages from these declarations, which are their doors for C.
C_DOORS = """
    batch._actions batch._planes batch._state batch._store
    pgn._opening_index
    pgn._commands pgn._reader.lexer pgn._reader.mainlines pgn._reader.splitting pgn._reader.start
    pgn._reader.tag_values pgn._reader.walker
    search._alphabeta.stopper search._compiled search._endings.knowledge
    search._classical.evaluator search._network.layers search._network.record
    syzygy._probing
""".split()

_IMPORT = re.compile(
    r"^ *from chesscore\.?([\w.]*) (c?)import (\([^)]*\)|[\w, ]*)"
    r"|^ *(c?)import chesscore\.?([\w.]*)"
    r"""|import_module\(\s*f?"chesscore\.([\w.]*\w)""",
    re.MULTILINE,
)
_HINTS = re.compile(r"^if TYPE_CHECKING:\n(?: .*\n|\n)*", re.MULTILINE)
# The one way up: a notebook asks a board or a piece for its own picture.
_DRAWING = re.compile(r"def _repr_svg_\(self\).*\n\s+from chesscore import svg\n")


def _text_with_parts(path):
    text = path.read_text("utf-8")
    parts = re.findall(r'^ *include "(.*)"', text, re.MULTILINE)
    return "\n".join([text, *(_text_with_parts(path.parent / part) for part in parts)])


def read_sources():
    """The text of each file, by its installed name without ``chesscore.``, and its suffix."""
    folders = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    sources = {}
    for package, folder in folders["package-dir"].items():
        for path in (ROOT / folder).rglob("*"):
            if path.suffix in (".py", ".pyx", ".pxd") and package.startswith("chesscore"):
                inner = path.relative_to(ROOT / folder).with_suffix("").parts
                name = ".".join([*package.split(".")[1:], *inner])
                sources[name, path.suffix == ".pxd"] = _text_with_parts(path)
    return sources


class Import(NamedTuple):
    importer: str
    target: str
    is_cimport: bool
    is_declaration: bool  # it stands in a .pxd


def imports(sources):
    """Imports within functions and for type checkers count too."""
    modules = {name for name, _ in sources}

    def module(name):
        return next((one for one in (name, f"{name}.__init__".lstrip(".")) if one in modules), None)

    for (importer, is_declaration), text in sources.items():
        text = _DRAWING.sub("", text)
        for source, from_c, names, whole_c, whole, loaded in _IMPORT.findall(text):
            names = re.findall(r"(\w+)(?: as \w+)?", names) or [""]
            outer = source or whole or loaded
            inner = {module(f"{outer}.{name}".lstrip(".")) for name in names}
            for target in {one or module(outer) or outer for one in inner}:
                # The library's front page loads its submodules on first use.
                is_lazy = importer == "__init__" and not target.startswith("_")
                if target != importer and not is_lazy:
                    yield Import(importer, target, bool(from_c or whole_c), is_declaration)


def room_of(module):
    first, *rest = module.split(".")
    inner = ".".join([first, *rest[:1]])
    return inner if inner in HEIGHTS else PARTS_OF.get(first, first)


def running_up(sources):
    return {
        f"{importer} imports {target}"
        for importer, target, _, _ in imports(sources)
        if room_of(importer) != room_of(target)
        and HEIGHTS[room_of(importer)] <= HEIGHTS[room_of(target)]
    }


def circle(sources):
    """As in C, a module's declarations may be used by those that its code depends on.

    So may its classes, in type hints.
    """
    sources = {file: _HINTS.sub("", text) for file, text in sources.items()}
    order = graphlib.TopologicalSorter()
    for name, _ in sources:
        order.add((name, False), (name, True))
    for importer, target, _, is_declaration in imports(sources):
        order.add((importer, is_declaration), (target, is_declaration))
    try:
        order.prepare()
    except graphlib.CycleError as error:
        return [name for name, _ in reversed(error.args[1])]
    return []


def trespasses(sources):
    """A module with an underscore is for the folder that holds it, and so is all below it."""
    found = set()
    for importer, target, is_c, _ in imports(sources):
        room = room_of(target)
        inside = target.removeprefix(room).split(".")[1:]
        hidden = list(itertools.dropwhile(lambda part: not re.match("_[^_]", part), inside))
        is_door = inside == [DOOR] or (is_c and target in C_DOORS)
        if hidden and not is_door and room_of(importer).removesuffix(".__init__") != room:
            found.add(f"{importer} imports {target}")
    return found


@pytest.fixture(scope="module")
def sources():
    return read_sources()


def test_every_room_has_a_floor(sources):
    assert {room_of(name) for name, _ in sources} <= set(HEIGHTS)


def test_no_import_runs_up(sources):
    assert running_up(sources) == set()


def test_no_import_runs_in_a_circle(sources):
    assert circle(sources) == []


def test_packages_are_entered_by_their_doors(sources):
    assert trespasses(sources) == set()


@pytest.mark.parametrize(
    ("check", "module", "line"),
    [
        (running_up, "_machine.kernels", 'importlib.import_module(f"chesscore.perft._{level}")'),
        (running_up, "syzygy._tablebase", "    from chesscore import Board, batch"),
        (running_up, "search._searcher", "import chesscore.search.matches"),
        (running_up, "pgn._tree", "from chesscore.svg import board"),
        (circle, "pgn._headers", "from chesscore.pgn import (\n    _tree,\n)"),
        (trespasses, "cli._pgn", "from chesscore.pgn._reader.lexer import spellings"),
        (trespasses, "cli._match", "from chesscore.search.matches import _sides"),
        (trespasses, "search._uci.bots", "from chesscore.search._request import Request"),
        (trespasses, "tables._rows", "from chesscore.pgn._nodes cimport Node"),
    ],
)
def test_a_fault_would_be_noticed(sources, check, module, line):
    assert check({**sources, (module, False): f"{sources[module, False]}\n{line}\n"})
