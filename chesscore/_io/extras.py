"""Packages that only some features need."""

import importlib
from typing import Any


class MissingExtraError(ModuleNotFoundError):
    pass


def import_extra(module: str, extra: str) -> Any:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f'{error.name} is not installed; in the chesscore clone, run: pip install ".[{extra}]"',
            name=error.name,
        ) from None
