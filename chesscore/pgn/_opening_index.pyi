from typing import Any, Self

from typing_extensions import disjoint_base

@disjoint_base
class OpeningIndex:
    def __new__(cls, names: dict[int, Any], fewest_men: int) -> Self: ...
