"""The record of a long job's finished tasks, from which it resumes.

It is JSON lines: a header that describes the job, then one line for each finished task. Format 2
may add a fingerprint to the header. A journal of format 1 gets one from a second header.
"""

import contextlib
import json
import os
import zlib
from collections.abc import Callable, Iterator, Mapping
from typing import IO, Any, Self

from chesscore._io.files import StrPath, check_version
from chesscore._io.writing import Output
from chesscore._jobs.fingerprint import Fingerprint

FORMAT = "chesscore journal"
VERSION = 2
MAX_LINE_LENGTH = 1 << 26
_OTHER_BUILD = "it was begun by another build of chesscore"


class OtherEngineError(ValueError):
    """A journal can take no more games. `finished` is the outcome of those that it has."""

    finished: Any


@contextlib.contextmanager
def showing_what_is_finished(show: Callable[[Any], object]) -> Iterator[None]:
    try:
        yield
    except OtherEngineError as error:
        show(error.finished)
        raise


def _checksum(index: int, result: Any) -> int:
    return zlib.crc32(json.dumps([index, result], sort_keys=True).encode())


def _parse(line: bytes) -> dict[str, Any]:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return entry if isinstance(entry, dict) else {}


def _differences(theirs: Mapping[str, Any], ours: Mapping[str, Any]) -> list[str]:
    """A setting that is None is the same as one that an older journal lacks."""
    return [
        f"its {name} is {theirs.get(name)!r:.200}, not {ours.get(name)!r:.200}"
        for name in {**ours, **theirs}
        if theirs.get(name) != ours.get(name)
    ]


class Journal:
    """`results` has what earlier runs finished, by task number. With no path nothing is kept.

    `job` has the settings that the results depend on, and `fingerprint` what else they are made
    from. Raises ValueError, and leaves the file as it was, if it belongs to another job or other
    inputs, is damaged or is in use. Without `resume` the file is not read, and stays as it was
    until `clear`. `doubt` is the reason, if there is one, why new results might not fit the old.
    """

    def __init__(
        self,
        path: StrPath | None,
        job: Mapping[str, Any],
        resume: bool = True,
        fingerprint: Fingerprint | None = None,
        advice: str = "to start again, delete it or name a new journal",
    ) -> None:
        self.results: dict[int, Any] = {}
        self.doubt: str | None = None
        self.has_fingerprint = False
        self._path, self._fingerprint, self._advice = path, fingerprint, advice
        self._header: dict[str, Any] = {"format": FORMAT, "version": VERSION}
        self._header["job"] = json.loads(json.dumps(job))
        if fingerprint:
            made_from = {"build": fingerprint.build, "inputs": fingerprint.inputs}
            self._header["fingerprint"] = made_from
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
            header, whole, ending = self._read(file)
        if header and self.results:
            self._check(header, os.fstat(output.fileno()).st_mtime)
            if self.doubt in (None, _OTHER_BUILD):  # or else its date is evidence, and must stay
                output.truncate(whole)
                output.append(b"" if ending == b"\n" else b"\n")
        else:  # nothing is lost, so a mistyped command does not tie up its journal
            self.clear()

    def _read(self, file: IO[bytes]) -> tuple[dict[str, Any], int, bytes]:
        """The header, the length of the lines that are whole, and their last byte."""
        file.seek(0)
        header, whole, ending = dict[str, Any](), 0, b"\n"
        starts = [json.dumps(self._header | {"version": n}).encode()[:-1] for n in (1, VERSION)]
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH), b""), 1):
            if not line.strip():
                continue
            entry = _parse(line)
            if not header and any(start.startswith(line) for start in starts):
                break  # torn as it began
            if not header:
                header = self._as_header(entry)
            elif "fingerprint" in entry.keys() - header.keys() and not _differences(
                header["job"], self._as_header(entry)["job"]
            ):
                header = entry
            elif not self._accept(entry):
                if file.read(MAX_LINE_LENGTH).strip():
                    raise ValueError(f"{self._path}, line {number}: the entry is damaged")
                break  # torn by a crash: that task runs again
            whole, ending = file.tell(), line[-1:]
        return header, whole, ending

    def _as_header(self, entry: dict[str, Any]) -> dict[str, Any]:
        if entry.get("format") == FORMAT:
            check_version(self._path, "journal", entry.get("version"), VERSION)
        match entry.get("format") == FORMAT and {"fingerprint": None, **entry}:
            case {"job": dict(), "fingerprint": None | {"build": _, "inputs": dict()}}:
                return entry
        raise ValueError(f"{self._path} is not a chesscore journal")

    def _check(self, header: dict[str, Any], last_written: float) -> None:
        now, then = self._fingerprint, header.get("fingerprint")
        changed = now.changed_from(then["inputs"]) if now and then else []
        faults = [f"{name} has changed" for name in changed if now and name in now.inputs]
        faults += _differences(header["job"], self._header["job"])
        faults += [f"it was made from {name}" for name in changed]
        if faults:
            raise ValueError(
                f"{self._path} is the journal of another job: {faults[0]}; {self._advice}"
            )
        self.has_fingerprint = bool(then)
        if not now:
            return
        if None in now.inputs.values():
            self.doubt = "a pipe may not give what it gave before"
        elif not then and (newer := [n for n, at in now.modified.items() if at > last_written]):
            self.doubt = f"{newer[0]} has been modified since"
        elif now.build != (then["build"] if then else None):
            self.doubt = _OTHER_BUILD

    def tasks_left(
        self, count: int, finished: object, plays_alike: Callable[[], bool] = bool
    ) -> Iterator[int]:
        """If there is one, but also a `doubt`, it raises OtherEngineError with `finished`.

        Format 1 does not name its build, so `plays_alike` is asked to repeat some of its games.
        """
        for number in range(count):
            if number in self.results:
                continue
            if self.doubt == _OTHER_BUILD and not self.has_fingerprint and plays_alike():
                self.doubt = None
            if self.doubt:
                error = OtherEngineError(
                    f"no games can be added to {self._path}: {self.doubt}; start a new job for them"
                )
                error.finished = finished
                raise error
            yield number

    def _accept(self, entry: dict[str, Any]) -> bool:
        index, result = entry.get("task"), entry.get("result")
        if not isinstance(index, int) or entry.get("crc") != _checksum(index, result):
            return False
        self.results.setdefault(index, result)
        return True

    def _write(self, entry: Mapping[str, Any]) -> None:
        if self._file:
            self._file.append(f"{json.dumps(entry)}\n".encode())

    def _write_header(self) -> None:
        self._write(self._header)
        self.has_fingerprint = bool(self._fingerprint)

    def add(self, index: int, result: Any) -> None:
        if self._fingerprint and not self.has_fingerprint:
            self._write_header()
        self._write({"task": index, "result": result, "crc": _checksum(index, result)})

    def clear(self) -> None:
        """Forgets every task, and begins the file again for this job."""
        self.results.clear()
        self.doubt = None
        if self._file:
            self._file.truncate(0)
        self._write_header()

    def close(self) -> None:
        if self._file:
            self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.close()
        if kind is ConnectionError and self._path:
            raise ConnectionError(f"{error}; the same command resumes from {self._path}") from None
