from typing import Self, final

from chesscore._io.texts import Texts

@final
class PositionRows:
    def __new__(
        cls,
        fens: Texts,
        moves: Texts | None,
        columns: list[str],
        checks: bool,
        chess960: bool,
        strict: bool,
    ) -> Self: ...
    def errors(self) -> list[str | None] | None: ...
    def buffers(
        self, index: int
    ) -> tuple[int, tuple[bytearray | None, bytes, bytes | bytearray]]: ...
