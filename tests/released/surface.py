"""What programs can use. Run it on the text of a release's docs, to pin what they show."""

import enum
import importlib
import inspect
import io
import json
import re
import sys
import tomllib
from functools import cached_property

import click
from support import ROOT

import chesscore
from chesscore import cli

MODULES = """
    chesscore chesscore.batch chesscore.engine chesscore.gym chesscore.perft chesscore.pgn
    chesscore.polyglot chesscore.search chesscore.search.matches chesscore.search.mcts
    chesscore.search.training chesscore.svg chesscore.syzygy chesscore.tables chesscore.variant
""".split()


def public_objects():
    for module_name in MODULES:
        module = importlib.import_module(module_name)
        listed = getattr(module, "__all__", None) or [
            name
            for name, value in vars(module).items()
            if not name.startswith("_") and not inspect.ismodule(value)
        ]
        for name in sorted(listed):
            yield f"{module_name}.{name}", getattr(module, name)


def public_classes():
    """By the first name under which each is offered."""
    classes = {}
    for name, value in public_objects():
        if inspect.isclass(value) and value.__module__.startswith("chesscore"):
            classes.setdefault(value, name)
    return {name: kind for kind, name in classes.items()}


def _parameters(function):
    """Each as [name, kind], and then its default if it has one."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return None

    def default(value):
        return repr(value) if type(value) in (bool, int, float, str, type(None)) else "..."

    return [
        [one.name, one.kind.name, *([] if one.default is one.empty else [default(one.default)])]
        for one in parameters
        if one.name != "self"
    ]


def _members(kind):
    names = {*dir(kind), *getattr(kind, "__dataclass_fields__", ())}
    ours = [base for base in kind.__mro__ if base.__module__.startswith("chesscore")]
    for name in sorted(names | set(getattr(kind, "__members__", ()))):
        is_ours = any(name in vars(base) for base in ours) or not hasattr(kind, name)
        if is_ours and (not name.startswith("_") or name in ("_repr_svg_", "_transposition_key")):
            yield name, getattr(kind, name, None)


def _python_names():
    classes = public_classes()
    for name, value in public_objects():
        has_signature = inspect.isroutine(value) or (
            name in classes and not issubclass(value, enum.Enum)
        )
        yield name, _parameters(value) if has_signature else None
        for member_name, member in _members(value) if name in classes else ():
            is_method = inspect.isroutine(member) and not isinstance(member, cached_property)
            yield f"{name}.{member_name}", _parameters(member) if is_method else None


def _commands():
    context = click.Context(cli._chesscore)
    for name in cli._chesscore.list_commands(context):
        yield f"command {name}"
        for parameter in cli._chesscore.get_command(context, name).params:
            if isinstance(parameter, click.Option):
                value = "" if parameter.is_flag else " VALUE" * parameter.nargs
                flags = [*parameter.opts, *parameter.secondary_opts]
                yield from (f"command {name} {flag}{value}" for flag in flags)
    scripts = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
    yield from (f"program {name}" for name in scripts)


def _uci_options():
    streams = sys.stdin, sys.stdout
    sys.stdin, sys.stdout = io.StringIO("uci\n"), (said := io.StringIO())
    try:
        chesscore.search.serve_uci()
    finally:
        sys.stdin, sys.stdout = streams
    for name, kind, rest in re.findall(r"option name (.+) type (\w+)(.*)", said.getvalue()):
        yield f"UCI {name} {kind}"
        yield from (f"UCI {name} {kind} {choice}" for choice in re.findall(r" var (\S+)", rest))


def _cython_declarations():
    text = re.sub(r"\s*#.*", "", (ROOT / "chesscore" / "native.pxd").read_text())
    text = re.sub(r"cdef inline ([^:]*):", r"cdef \1", text)  # to its callers it is all one
    return [f"native {line}" for line in text.splitlines() if line.startswith(("cdef", "ctypedef"))]


def surface():
    """Each thing offered, with its parameters if it is called with any."""
    others = [*_commands(), *_uci_options(), *_cython_declarations()]
    return {**dict(_python_names()), **dict.fromkeys(others)}


def shown_in(docs):
    """Without the Python names that the docs never mention. Commands show theirs in --help."""
    words = set(re.findall(r"\w+", docs))
    return {
        name: value
        for name, value in surface().items()
        if not name.startswith("chesscore.") or words.issuperset(name.split("."))
    }


if __name__ == "__main__":
    pinned = shown_in(sys.stdin.read())
    lines = [f"{json.dumps(name)}: {json.dumps(value)}" for name, value in pinned.items()]
    print("{", ",\n".join(lines), "}", sep="\n")
