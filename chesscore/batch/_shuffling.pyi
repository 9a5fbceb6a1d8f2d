from typing import Self, final

from chesscore.batch._planes import Encoder
from chesscore.batch._store import Store
from chesscore.pgn._door import Mainlines

SAMPLE_SIZE: int
HISTORY_SIZE: int

@final
class Replay:
    def __new__(cls, games: Mainlines, with_history: bool) -> Self: ...
    def fill(self, view: memoryview) -> None: ...

def copy_boards(boards: Store, start: int, with_history: bool, view: memoryview) -> None: ...
def exchange(buffer: memoryview, incoming: memoryview, outgoing: memoryview, seed: int) -> None: ...
def drain(buffer: memoryview, view: memoryview, seed: int) -> None: ...
def pick_ratings(view: memoryview, offset: int, opponents: bool, out: memoryview) -> None: ...
def pick_clocks(view: memoryview, offset: int, opponents: bool, out: memoryview) -> None: ...
def encode(
    encoder: Encoder,
    view: memoryview,
    planes: memoryview,
    masks: memoryview,
    actions: memoryview,
    start: int,
    stop: int,
) -> None: ...
