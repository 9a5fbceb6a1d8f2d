"""Training arrays on disk, as ``chesscore pgn --arrays`` writes them."""

import contextlib
import functools
import json
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from chesscore import PIECE_TYPES, Board, IllegalMoveError, Piece, SquareSet
from chesscore._io.files import NOTES, StrPath, check_version
from chesscore._io.writing import creating
from chesscore._jobs.fingerprint import build, digest
from chesscore._jobs.folders import Folder, fingerprint_of, unfinished
from chesscore.batch._actions import index_to_move
from chesscore.batch._boards import Boards
from chesscore.batch._from_pgn import Chunk
from chesscore.batch._packed import (
    ALL_LABELS,
    LABELS,
    checked,
    labels_in,
    pack,
    unpack,
    unpack_without_games,
)
from chesscore.batch._store import Store

VERSION = 3
_PATTERN = "positions-*.npz"
_GAMES = {"history", "history_moves", "history_starts"}
_MEN = [Piece(kind, color) for color in (True, False) for kind in PIECE_TYPES]


def _write(folder: Path, mark: bytes, number: int, chunk: Chunk) -> None:
    """Unless it is there. The archive's comment says what it was made from."""
    path = folder / _PATTERN.replace("*", f"{number:06}")
    if path.exists():
        return
    arrays = {"version": np.array(VERSION)} | pack(chunk.store) | chunk.labels
    with creating(path, overwrite=False) as file, zipfile.ZipFile(file, "w") as archive:
        archive.comment = mark
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array)


def _has_mark(path: Path, mark: bytes) -> bool:
    with contextlib.suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return archive.comment == mark
    return False


@contextlib.contextmanager
def filling(
    path: Path, files: Sequence[str], settings: Mapping[str, Any], overwrite: bool
) -> Iterator[Callable[[int, Chunk], None]]:
    """Takes the numbered batches that `settings` make of `files`, and writes those not yet there.

    A finished folder holds nothing else, so that programs can load all that they find in it.
    """
    folder = Folder(path, [""], _PATTERN, "arrays", "_arrays-journal")
    job = {"kind": "arrays", "number of files": len(files), **settings}
    # Another build might read a game more or less, and so cut the batches elsewhere.
    fingerprint = fingerprint_of(files, build("perft", "search"))
    mark = digest(json.dumps([job, fingerprint.inputs, fingerprint.build]).encode()).encode()
    if overwrite or unfinished(path).exists() or not (there := arrays_in(path)):
        with folder.claimed(job, fingerprint, overwrite):
            yield functools.partial(_write, unfinished(path), mark)
            folder.show()
    elif None not in fingerprint.inputs.values() and all(_has_mark(one, mark) for one in there):
        yield functools.partial(_write, path, mark)
    else:
        raise FileExistsError(
            f"{path} holds arrays, but not those that this chesscore and these options make of "
            f"{', '.join(fingerprint.inputs):.200} now; pass --force to replace them"
        )
    folder.journal.unlink(missing_ok=True)


def arrays_in(folder: Path) -> list[Path]:
    """Raises ValueError if the folder is only half written."""
    if unfinished(folder).exists():
        raise ValueError(
            f"{folder} is unfinished: the `chesscore pgn --arrays` that writes it is still "
            "running, or must be run again"
        )
    return sorted(folder.glob(_PATTERN))


def _guessed_board(men: list[int], turn: bool) -> Board:
    board = Board(None)
    board.set_piece_map(
        {s: man for man, mask in zip(_MEN, men, strict=True) for s in SquareSet(mask)}
    )
    board.turn, board.castling_rights = turn, Board().castling_rights
    return board


def _from_format_1(arrays: Mapping[str, Any]) -> Boards:
    """It has only pieces and turns. Playing each game again gives back the rest of its FENs."""
    rows = checked(arrays, "bitboards", np.uint64, (-1, 12)).tolist()
    turns = checked(arrays, "turns", np.bool_, (len(rows),)).tolist()
    actions = checked(arrays, "actions", np.int16, (len(rows),)).tolist()
    board, fens = Board(), []
    for men, turn, action in zip(rows, turns, actions, strict=True):
        if (men, turn) != ([board.pieces_mask(m.piece_type, m.color) for m in _MEN], board.turn):
            board = _guessed_board(men, turn)
        fens.append(board.fen())
        with contextlib.suppress(IllegalMoveError):  # the next row then starts afresh
            board.push(index_to_move(action, board))
    return Boards.from_fens(fens)


def read_chunks(path: StrPath, labels: Collection[str], with_games: bool) -> Iterator[Chunk]:
    """With those of the labels that the file has. With its games, it comes as one chunk."""
    unwanted = ALL_LABELS.keys() - {*labels, "actions"} | (set() if with_games else _GAMES)
    with open(path, "rb") as file:
        try:
            with np.load(file) as archive:
                arrays = {name: archive[name] for name in archive.files if name not in unwanted}
            version = arrays["version"].tolist()
        except Exception as error:  # NumPy's and zipfile's have many classes
            raise ValueError(f"{path} is not a whole file of chesscore's arrays: {error}") from None
    if version != 1:
        check_version(path, "file of arrays", version, VERSION)
    try:
        stores: Iterable[Store]
        if version == 1:
            stores = [_from_format_1(arrays)._store]
        else:
            stores = [unpack(arrays)] if with_games else unpack_without_games(arrays)
        rest = labels_in(arrays, len(checked(arrays, "bitboards", np.uint64, (-1, 12))), labels)
        for store in stores:
            yield Chunk(store, {name: label[: store.count] for name, label in rest.items()}, [])
            rest = {name: label[store.count :] for name, label in rest.items()}
    except ValueError as error:
        raise ValueError(f"{path} is damaged: {error}") from None
    if version == 1:
        NOTES.warning("%s is of format 1, which has no history or ratings", path)


def load(path: StrPath) -> Boards:
    """The positions in one file from ``chesscore pgn --arrays``, with their games and labels.

    Raises ValueError, naming the file, if it is damaged or of a later format.
    """
    [chunk] = read_chunks(path, LABELS, with_games=True)
    return Boards._of(chunk)
