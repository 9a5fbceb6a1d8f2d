"""What a Loader has to know of PyTorch's DataLoader. PyTorch is never imported here."""

import sys
from typing import Any, NamedTuple


class Worker(NamedTuple):
    number: int
    total: int
    seed: int  # it differs each time that a DataLoader starts its workers
    # False if the user's own dataset has wrapped the loader, and so shares out the data itself.
    is_direct: bool


def register_dataset(kind: type) -> None:
    if dataset := getattr(sys.modules.get("torch.utils.data"), "IterableDataset", None):
        dataset.register(kind)


def _is_chained(loader: object, dataset: Any) -> bool:
    is_chain = isinstance(dataset, sys.modules["torch.utils.data"].ChainDataset)
    return dataset is loader or (is_chain and any(_is_chained(loader, d) for d in dataset.datasets))


def worker_of(loader: object) -> Worker | None:
    """The DataLoader's worker that this process is, if it is one."""
    data = sys.modules.get("torch.utils.data")
    if not (info := data and data.get_worker_info()):
        return None
    return Worker(info.id, info.num_workers, info.seed, _is_chained(loader, info.dataset))
