"""Whole numbers that a caller gives, such as sizes and counts."""

import operator


def check_range(name: str, value: int, least: int = 1, most: int | None = None) -> int:
    number = operator.index(value)
    if number < least or (most is not None and number > most):
        wanted = f"at least {least}" if most is None else f"from {least} to {most}"
        raise ValueError(f"{name} must be {wanted}, not {value}")
    return number
