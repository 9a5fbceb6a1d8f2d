from collections.abc import Sequence
from typing import Self, final

from chesscore.pgn._filter_tests import Test
from chesscore.pgn._opening_index import OpeningIndex
from chesscore.pgn._reader.splitting import Block

IDENTIFYING_TAGS: list[str]

@final
class Sieve:
    def __new__(cls, tests: Sequence[Test], openings: OpeningIndex | None = None) -> Self: ...
    @property
    def tags(self) -> list[str]: ...
    @property
    def doubts(self) -> dict[str, str]: ...
    @property
    def matches(self) -> bytearray: ...
    def among(self, block: Block) -> tuple[list[int], set[str]]: ...

def fingerprints(block: Block, chosen: Sequence[int]) -> bytes: ...

@final
class SeenGames:
    def first_sightings(self, prints: bytes, chosen: Sequence[int]) -> list[int]: ...
