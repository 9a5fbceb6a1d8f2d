"""Finding a user's Python object from its name on a command line."""

import contextlib
import contextvars
import functools
import importlib
import importlib.util
import os
import re
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_NAME = re.compile(r"(.+\.py|[\w.]+):([A-Za-z_][\w.]*)")
_LOADING = contextvars.ContextVar[str | None]("loading", default=None)


def names_object(text: str) -> bool:
    """Whether the text has the form ``module:object`` or ``path/file.py:object``."""
    return bool(_NAME.fullmatch(text))


def is_installed(path: str) -> bool:
    """Whether a source file is Python's or a library's, and so not the user's own."""
    return path.startswith(("<frozen", sysconfig.get_path("stdlib"))) or "-packages" in path


def being_loaded() -> str | None:
    """The object whose file is being run only to fetch it, and not as a program."""
    return _LOADING.get()


@contextlib.contextmanager
def loading(name: str) -> Iterator[None]:
    token = _LOADING.set(name)
    try:
        yield
    finally:
        _LOADING.reset(token)


def load_object(text: str) -> Any:
    """Modules are also looked for in the working folder, as ``python -m`` would."""
    if not (match := _NAME.fullmatch(text)):
        raise ValueError(f"expected module:object or file.py:object, not {text!r}")
    source, name = match.groups()
    if source.endswith(".py"):
        path = Path(source).resolve()
        sys.path.insert(0, str(path.parent))
        spec = importlib.util.spec_from_file_location(path.stem, path)
        assert spec and spec.loader
        module = importlib.util.module_from_spec(spec)
        sys.modules.setdefault(path.stem, module)
        with loading(text):
            spec.loader.exec_module(module)
    else:
        sys.path.insert(0, os.getcwd())
        with loading(text):
            module = importlib.import_module(source)
    return functools.reduce(getattr, name.split("."), module)
