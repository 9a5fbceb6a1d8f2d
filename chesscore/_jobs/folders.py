"""A folder that a job fills with parts, and that shows none of them until it has them all."""

import contextlib
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chesscore._io.files import NOTES, StrPath
from chesscore._jobs.fingerprint import Fingerprint
from chesscore._jobs.journal import Journal

# Entries of the journal. The first says that the folder's parts are its own.
_BEGUN, _ENDED = -1, -2


def unfinished(folder: StrPath, subfolder: str = "") -> Path:
    """Where parts wait for the rest."""
    return Path(folder, f"_unfinished-{subfolder}" if subfolder else "_unfinished")


def fingerprint_of(files: Sequence[str], build: str | None = None) -> Fingerprint:
    """Files go by their names and order, so that they may be moved."""
    fingerprint = Fingerprint(build)
    for number, file in enumerate(files, 1):
        name = "standard input" if file == "-" else Path(file).name
        fingerprint.add_file(f"{name} (file {number})" if files[1:] else name, file)
    return fingerprint


@dataclass(frozen=True)
class Folder:
    """Its `subfolders` get parts whose names fit `pattern`. `noun` is what users call them."""

    path: Path
    subfolders: Sequence[str]
    pattern: str
    noun: str
    journal_name: str = "_journal"

    @property
    def journal(self) -> Path:
        return self.path / self.journal_name

    def _shown(self) -> list[Path]:
        return [part for sub in self.subfolders for part in (self.path / sub).glob(self.pattern)]

    def _waiting(self) -> list[Path]:
        places = (unfinished(self.path, sub) for sub in self.subfolders)
        return [part for place in places for part in place.glob(self.pattern)]

    def _move(self, source: Path, target: Path) -> None:
        """In one step, unless the parts share their folder with other files."""
        for draft in source.glob(f".{self.pattern}.*.part"):  # left by a run that was killed
            draft.unlink(missing_ok=True)
        parts = list(source.glob(self.pattern))
        is_plain = source.is_dir() and not source.is_symlink() and not os.path.ismount(source)
        if is_plain and not target.exists() and len(parts) == len(os.listdir(source)):
            source.rename(target)
            return
        target.mkdir(exist_ok=True)
        for part in parts:
            shutil.move(part, target / part.name)

    def totals(self, journal: Journal) -> Any:
        """What `finish` was given, if the folder is still whole; otherwise None."""
        count, totals = journal.results.get(_ENDED, (None, None))
        is_open = any(unfinished(self.path, sub).exists() for sub in self.subfolders)
        return totals if count == len(self._shown()) and not is_open else None

    def show(self) -> None:
        for sub in self.subfolders:
            self._move(unfinished(self.path, sub), self.path / sub)
            shutil.rmtree(unfinished(self.path, sub), ignore_errors=True)

    def finish(self, journal: Journal, totals: Any) -> None:
        self.show()
        journal.add(_ENDED, [len(self._shown()), totals])

    @contextlib.contextmanager
    def claimed(
        self,
        job: Mapping[str, Any],
        fingerprint: Fingerprint,
        overwrite: bool,
        journal_path: StrPath | None = None,
    ) -> Iterator[Journal]:
        """The journal to go on with. Unless the folder is whole, its parts are then `unfinished`.

        A folder always has a journal of its own, to say whose it is, wherever tasks are recorded.
        """
        own_path, shown = self.journal, self._shown()
        journal_path = own_path if journal_path is None else Path(journal_path)
        has_others = bool(shown or self._waiting()) and not overwrite
        advice = f"pass overwrite=True or --force to replace the {self.noun}"
        taken = FileExistsError(f"{self.path} holds other {self.noun}; {advice}")
        if has_others and not journal_path.exists():
            raise taken
        self.path.mkdir(parents=True, exist_ok=True)
        with contextlib.ExitStack() as stack:

            def opened(path: Path, resume: bool) -> Journal:
                journal = stack.enter_context(Journal(path, job, resume, fingerprint, advice))
                if resume and has_others and _BEGUN not in journal.results:
                    raise taken
                return journal

            if journal_path.resolve() == own_path.resolve():
                own = journal = opened(own_path, has_others)
            else:
                journal = opened(journal_path, not overwrite)
                own = opened(own_path, has_others and journal.has_fingerprint)
            if journal.doubt and shown and None in fingerprint.inputs.values():
                raise FileExistsError(f"{self.path} holds {self.noun} from a pipe; {advice}")
            if journal.doubt:
                NOTES.warning("%s is started again: %s", self.path, journal.doubt)
            starts_again = journal.doubt or _BEGUN not in journal.results
            if starts_again or self.totals(journal) is None:
                for sub in self.subfolders:
                    self._move(self.path / sub, unfinished(self.path, sub))
            for part in self._waiting() if starts_again else []:
                part.unlink()
            for one in {own, journal}:
                if starts_again or _BEGUN not in one.results:
                    one.clear()
                    one.add(_BEGUN, True)
            yield journal
