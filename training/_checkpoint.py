"""The state of an unfinished training run: an .npz of `state` and a JSON `summary`.

Format 2 adds king buckets to the job, and their shared rows to the state. Format 3 adds the digest
of each data file to the job, and to each round of the history whether it was kept.
"""

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from chesscore._io.files import check_version
from chesscore._io.writing import creating
from chesscore.search._door import ONE_BUCKET
from chesscore.search.training._model import Model

FORMAT = "chesscore checkpoint"
VERSION = 3
DATA_FILE = "data file "  # and its number


def save_checkpoint(path: Path, job: dict[str, Any], model: Model, history: list[Any]) -> None:
    summary = {"format": FORMAT, "version": VERSION, "job": job}
    text = json.dumps({**summary, "steps": model.steps, "history": history})
    with creating(path, overwrite=True) as file:
        np.savez(file, state=np.stack(model.state), summary=text)


def load_checkpoint(path: Path, job: dict[str, Any], model: Model) -> list[Any]:
    """Restores the model and returns the history. Raises ValueError unless it is this job's."""
    try:
        with open(path, "rb") as file, np.lib.npyio.NpzFile(file) as archive:
            summary = json.loads(str(archive["summary"]))
            version, saved_job, state = summary["version"], summary["job"], archive["state"]
    except (zipfile.BadZipFile, KeyError, ValueError, TypeError, EOFError):
        raise ValueError(f"{path} is not a whole chesscore checkpoint") from None
    check_version(path, "checkpoint", version, VERSION)
    saved_job.setdefault("data", job["data"])  # older checkpoints lack these three
    saved_job.setdefault("decay", 1.0)
    saved_job.setdefault("king_buckets", list(ONE_BUCKET))
    for name, ours in job.items():
        if version < 3 and name.startswith(DATA_FILE):
            continue
        if (theirs := saved_job.get(name)) != ours:
            how = "had other content" if name.startswith(DATA_FILE) else f"is {theirs}, not {ours}"
            raise ValueError(
                f"{path} is the checkpoint of another run: its {name} {how}; "
                "pass overwrite=True or --force to start again"
            )
    model.restore(state, summary["steps"])
    history: list[Any] = summary["history"]
    return history
