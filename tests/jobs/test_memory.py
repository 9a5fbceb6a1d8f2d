import pytest

from chesscore import search
from chesscore._machine import memory


@pytest.mark.parametrize(
    ("groups", "limited", "files"),
    [
        ("0::/", "", {"memory.max": 30 << 20, "memory.stat": f"anon {20 << 20}\nfile 99999999"}),
        ("0::/pod/box", "pod", {"memory.max": 10 << 20, "box/memory.max": "max"}),
        ("4:memory:/docker/unseen\n0::/", "memory", {"memory.limit_in_bytes": 10 << 20}),
    ],
)
def test_a_table_must_fit_in_the_container(tmp_path, monkeypatch, groups, limited, files):
    for name, content in files.items():
        (tmp_path / limited / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / limited / name).write_text(f"{content}\n")
    (tmp_path / "own").write_text(groups)
    monkeypatch.setattr(memory, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(memory, "_ALL_GROUPS", tmp_path)
    assert search.Searcher(hash_mb=8).hash_mb == 8
    with pytest.raises(MemoryError, match="of 11 MB: this container has 10 MB left"):
        search.Searcher(hash_mb=11)
