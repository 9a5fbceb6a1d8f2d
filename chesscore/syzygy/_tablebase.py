"""A collection of table files."""

from __future__ import annotations

import os
import threading
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeAlias

from chesscore import Board
from chesscore._io.files import StrPath
from chesscore.syzygy._names import is_tablename
from chesscore.syzygy._probing import Prober, TableFile, Tables
from chesscore.syzygy._ranking import RankedMove, ranked_moves

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Boards(Protocol):
    """A ``batch.Boards``, which does the probing, since only it knows its own memory."""

    def _probe(
        self, tables: Tables, distances: bool, default: int | None, threads: int
    ) -> NDArray[Any]: ...


class Tablebase(Prober):
    """Table files, each opened when it is first needed. Any thread may probe them.

    A file must not be rewritten while it is open. Open tables hold no file descriptor, so any
    `max_fds` is kept to.
    """

    def __init__(self, *, max_fds: int | None = 128, VariantBoard: type[Board] = Board) -> None:
        if VariantBoard.uci_variant != Board.uci_variant:
            raise ValueError(f"tablebases are for standard chess, not {VariantBoard.__name__}")
        self._files: dict[str, TableFile] = {}
        self._lock = threading.Lock()

    def add_directory(
        self, directory: StrPath, *, load_wdl: bool = True, load_dtz: bool = True
    ) -> int:
        """Adds the folder's files with names like ``KRvKP.rtbw``, and returns how many."""
        return sum(
            self.add_file(os.path.join(directory, name), load_wdl=load_wdl, load_dtz=load_dtz)
            for name in os.listdir(directory)
        )

    def add_file(self, path: StrPath, *, load_wdl: bool = True, load_dtz: bool = True) -> int:
        """Adds one file, and returns 1, or 0 if it is not a table that is wanted."""
        path = os.path.abspath(path)
        name, suffix = os.path.splitext(os.path.basename(path))
        name, suffix = name.upper().replace("V", "v"), suffix.lower()
        is_wanted = {Board.tbw_suffix: load_wdl, Board.tbz_suffix: load_dtz}.get(suffix)
        if not (is_wanted and is_tablename(name) and name.count("K") == 2 and os.path.isfile(path)):
            return 0
        with self._lock:
            self._files[name + suffix] = TableFile(path, name, suffix == Board.tbz_suffix)
            self._forget_snapshot()
        return 1

    def best_moves(self, board: Board) -> list[RankedMove]:
        """Every legal move, the best first: quick wins, then draws, then slow losses.

        Always playing the first converts any sure win within the fifty-move rule. A move that
        repeats a position for the third time is a draw. Raises what `probe_dtz` does.
        """
        return ranked_moves(self, board)

    def wdl_array(
        self, boards: Boards, *, default: int | None = None, threads: int = 1
    ) -> NDArray[Any]:
        """`probe_wdl` for a batch, as int16. `default` stands in where that raises KeyError."""
        return self._probe_all(boards, False, default, threads)

    def dtz_array(
        self, boards: Boards, *, default: int | None = None, threads: int = 1
    ) -> NDArray[Any]:
        """`probe_dtz` for a batch, like `wdl_array`."""
        return self._probe_all(boards, True, default, threads)

    def _probe_all(
        self, boards: Boards, distances: bool, default: int | None, threads: int
    ) -> NDArray[Any]:
        if not hasattr(boards, "_probe"):
            raise TypeError(f"expected a batch.Boards, not {type(boards).__name__}")
        return boards._probe(self._snapshot(), distances, default, threads)

    def close(self) -> None:
        """Forgets all tables. Each is closed as soon as no running probe or search needs it."""
        with self._lock:
            self._files = {}
            self._forget_snapshot()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        paths = [file.path for file in self._snapshot().files]
        return type(self), (), {"version": 1, "paths": paths}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for path in state["paths"]:
            if not self.add_file(path):
                raise FileNotFoundError(f"the tablebase's file {path} is not there")


def open_tablebase(
    directory: StrPath,
    *,
    load_wdl: bool = True,
    load_dtz: bool = True,
    max_fds: int | None = 128,
    VariantBoard: type[Board] = Board,
) -> Tablebase:
    """A :class:`Tablebase` of one folder.

    A position needs its own table, and those that captures and promotions lead to.
    """
    tablebase = Tablebase(max_fds=max_fds, VariantBoard=VariantBoard)
    tablebase.add_directory(directory, load_wdl=load_wdl, load_dtz=load_dtz)
    return tablebase


TablebaseSource: TypeAlias = Tablebase | StrPath


def folders_in(path: StrPath) -> list[str]:
    """Several are joined as in PATH: by ``:``, or on Windows by ``;``."""
    return [os.path.expanduser(folder) for folder in os.fspath(path).split(os.pathsep) if folder]


def as_tablebase(source: TablebaseSource) -> Tablebase:
    """Raises OSError or ValueError for a folder that is not there or has no table."""
    if isinstance(source, Tablebase):
        return source
    tablebase = Tablebase()
    for folder in folders_in(source):
        if not tablebase.add_directory(folder):
            raise ValueError(f"{folder} has no Syzygy tables, with names like KQvK.rtbw")
    return tablebase
