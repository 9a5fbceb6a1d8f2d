from typing import Any, Self

from typing_extensions import disjoint_base

@disjoint_base
class Texts:
    def __new__(cls, array: Any) -> Self: ...
    @property
    def count(self) -> int: ...
