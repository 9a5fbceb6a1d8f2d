from collections.abc import Sequence
from typing import Self, final

from chesscore.pgn._door import Block, OpeningIndex

@final
class Rows:
    def __new__(
        cls,
        block: Block,
        chosen: Sequence[int],
        columns: list[tuple[str, str]],
        checks: bool,
        openings: OpeningIndex | None,
    ) -> Self: ...
    @property
    def move_count(self) -> int: ...
    @property
    def bad_rows(self) -> list[int]: ...
    def seen_tags(self) -> set[str]: ...
    def bad_values(self, index: int) -> int: ...
    def buffers(
        self, index: int
    ) -> tuple[int, tuple[bytearray | None, bytes, bytes | bytearray]]: ...
