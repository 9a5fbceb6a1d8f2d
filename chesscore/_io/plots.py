"""Writing a plot, in the format that its file's suffix names."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from chesscore._io.extras import import_extra
from chesscore._io.files import StrPath
from chesscore._io.writing import creating, refuse_existing


def check_plot_option(path: str, force: bool) -> None:
    """So that nothing is found wanting after hours of work."""
    import_extra("matplotlib", "tune")
    refuse_existing(path, force)
    if not path.lower().endswith((".svg", ".png", ".pdf")):
        raise ValueError(f"--plot needs a name that ends in .svg, .png or .pdf, not {path}")


@contextlib.contextmanager
def plotting(path: StrPath, overwrite: bool, inches: tuple[float, float]) -> Iterator[Any]:
    """Gives Matplotlib's figure to draw on."""
    figure = import_extra("matplotlib.figure", "tune").Figure(inches, layout="constrained")
    yield figure
    with creating(path, overwrite) as file:
        figure.savefig(file, format=Path(path).suffix[1:] or "svg")
