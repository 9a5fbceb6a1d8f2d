"""A table in a temporary file, which can be read any number of times, and by any process."""

import contextlib
import multiprocessing.context
import os
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from chesscore._io.columns import arrow
from chesscore._io.table_sources import Part, TableSource


def _remove(path: str, owner: int) -> None:
    if os.getpid() == owner:  # a forked process has only borrowed the file
        with contextlib.suppress(OSError):
            os.unlink(path)


class Spool(TableSource):
    """A copy of some columns. A stream ends, a query may change its order from one run to the next,
    and neither DuckDB nor Polars survives a fork; a file has none of those faults.
    """

    def __init__(self, table: TableSource, names: Sequence[str]) -> None:
        pa, self.name = arrow(), table.name
        self.schema = pa.schema([table.schema.field(name) for name in dict.fromkeys(names)])
        with self._new_file() as file, pa.ipc.new_stream(file, self.schema) as writer:
            for part in table.parts(names):
                writer.write_batch(part.batch.cast(self.schema))

    def _new_file(self) -> IO[bytes]:
        handle, self._path = tempfile.mkstemp(prefix="chesscore-", suffix=".arrows")
        weakref.finalize(self, _remove, self._path, os.getpid())
        return open(handle, "wb")

    def _read(self, names: Sequence[str]) -> Iterator[Part]:
        with arrow().OSFile(self._path) as file, arrow().ipc.open_stream(file) as reader:
            yield from (Part(batch, {}) for batch in reader)

    def __getstate__(self) -> tuple[dict[str, Any], bytes | None]:
        """A worker that is being started shares the file. Any other copy might outlive it."""
        is_for_worker = multiprocessing.context.get_spawning_popen() is not None
        return vars(self), None if is_for_worker else Path(self._path).read_bytes()

    def __setstate__(self, state: tuple[dict[str, Any], bytes | None]) -> None:
        vars(self).update(state[0])
        if state[1] is not None:
            with self._new_file() as file:
                file.write(state[1])
