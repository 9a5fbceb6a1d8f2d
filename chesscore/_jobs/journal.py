"""The record of a long job's finished tasks, from which it resumes.

Format 1 is JSON lines: a header that describes the job, then one line for each finished task.
"""

import json
import zlib
from collections.abc import Mapping
from typing import IO, Any, Self

from chesscore._io.files import StrPath, check_version
from chesscore._io.writing import Output

FORMAT = "chesscore journal"
VERSION = 1
MAX_LINE_LENGTH = 1 << 26


def _checksum(index: int, result: Any) -> int:
    return zlib.crc32(json.dumps([index, result], sort_keys=True).encode())


def _parse(line: bytes) -> dict[str, Any]:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return entry if isinstance(entry, dict) else {}


class Journal:
    """`results` has what earlier runs finished, by task number. With no path nothing is kept.

    `job` is everything that the results depend on. Raises ValueError, and leaves the file as it
    was, if it belongs to another job, is damaged or is in use. Without `resume` the file is not
    read, and stays as it was until `clear`.
    """

    def __init__(self, path: StrPath | None, job: Mapping[str, Any], resume: bool = True) -> None:
        self.results: dict[int, Any] = {}
        self._path = path
        self._header: dict[str, Any] = {
            "format": FORMAT,
            "version": VERSION,
            "job": json.loads(json.dumps(job)),
        }
        self._file = None if path is None else Output(path, "a+")
        try:
            if self._file:
                self._file.claim()
                if resume:
                    self._resume(self._file)
        except BaseException:
            self.close()
            raise

    def _resume(self, output: Output) -> None:
        with open(output.fileno(), "rb", closefd=False) as file:
            job, whole, ending = self._read(file)
        if job is not None and self.results:
            self._check_job(job)
            output.truncate(whole)
            output.append(b"" if ending == b"\n" else b"\n")
        else:  # nothing is lost, so a mistyped command does not tie up its journal
            self.clear()

    def _read(self, file: IO[bytes]) -> tuple[dict[str, Any] | None, int, bytes]:
        """The job, the length of the lines that are whole, and their last byte."""
        file.seek(0)
        job, whole, ending = None, 0, b"\n"
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH), b""), 1):
            if not line.strip():
                continue
            if job is None:
                if json.dumps(self._header).encode()[:-1].startswith(line):  # torn as it began
                    break
                job = self._job_in(_parse(line))
            elif not self._accept(_parse(line)):
                if file.read(MAX_LINE_LENGTH).strip():
                    raise ValueError(f"{self._path}, line {number}: the entry is damaged")
                break  # torn by a crash: that task runs again
            whole, ending = file.tell(), line[-1:]
        return job, whole, ending

    def _job_in(self, header: dict[str, Any]) -> dict[str, Any]:
        job = header.get("job")
        if header.get("format") != FORMAT or not isinstance(job, dict):
            raise ValueError(f"{self._path} is not a chesscore journal")
        check_version(self._path, "journal", header.get("version"), VERSION)
        return job

    def _check_job(self, theirs: dict[str, Any]) -> None:
        ours = self._header["job"]
        for name in {**ours, **theirs}:
            if theirs.get(name) != ours.get(name):
                raise ValueError(
                    f"{self._path} is the journal of another job: its {name} is "
                    f"{theirs.get(name)!r:.200}, not {ours.get(name)!r:.200}"
                )

    def _accept(self, entry: dict[str, Any]) -> bool:
        index, result = entry.get("task"), entry.get("result")
        if not isinstance(index, int) or entry.get("crc") != _checksum(index, result):
            return False
        self.results.setdefault(index, result)
        return True

    def _write(self, entry: Mapping[str, Any]) -> None:
        if self._file:
            self._file.append(f"{json.dumps(entry)}\n".encode())

    def add(self, index: int, result: Any) -> None:
        self._write({"task": index, "result": result, "crc": _checksum(index, result)})

    def clear(self) -> None:
        """Forgets every task, and begins the file again for this job."""
        self.results.clear()
        if self._file:
            self._file.truncate(0)
        self._write(self._header)

    def close(self) -> None:
        if self._file:
            self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.close()
        if kind is ConnectionError and self._path:
            raise ConnectionError(f"{error}; the same command resumes from {self._path}") from None
