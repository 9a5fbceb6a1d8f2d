"""What a Loader has to know of PyTorch's DataLoader. PyTorch is never imported here."""

import sys
from typing import Any, NamedTuple

from chesscore.batch._fields import Batch


class Worker(NamedTuple):
    number: int
    total: int
    seed: int  # it differs each time that a DataLoader starts its workers
    # False if the user's own dataset has wrapped the loader, and so shares out the data itself.
    is_direct: bool


def _collated(batches: list[Batch], **options: object) -> Any:
    """By default a DataLoader stacks one item at a time, which would give each array a new axis."""
    if len(batches) > 1:
        raise ValueError(
            "a Loader makes whole batches, so give batch_size to the Loader, not to the DataLoader"
        )
    return sys.modules["torch.utils.data"].default_convert(batches[0])


def register_dataset(kind: type) -> None:
    if dataset := getattr(sys.modules.get("torch.utils.data"), "IterableDataset", None):
        dataset.register(kind)
        # In spite of the underscore, this is how PyTorch's manual says to extend default_collate.
        sys.modules["torch.utils.data._utils.collate"].default_collate_fn_map[Batch] = _collated


def _is_chained(loader: object, dataset: Any) -> bool:
    is_chain = isinstance(dataset, sys.modules["torch.utils.data"].ChainDataset)
    return dataset is loader or (is_chain and any(_is_chained(loader, d) for d in dataset.datasets))


def worker_of(loader: object) -> Worker | None:
    """The DataLoader's worker that this process is, if it is one."""
    data = sys.modules.get("torch.utils.data")
    if not (info := data and data.get_worker_info()):
        return None
    return Worker(info.id, info.num_workers, info.seed, _is_chained(loader, info.dataset))
