"""The fields of the page's requests."""

from typing import Any, TypeVar

T = TypeVar("T")
Json = dict[str, Any]


def field(body: Json, name: str, kind: type[T], default: T) -> T:
    value = body.get(name)
    if value is not None and type(value) is not kind:
        raise ValueError(f"{name} must be of type {kind.__name__}")
    return default if value is None else value
