"""The kinds of argument that compiled functions take: their types, C forms and checks."""

from dataclasses import dataclass
from typing import Annotated, Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from chesscore import native
from chesscore.jit._bridge import MAX_MOVES, NOT_A_POSITION, POSITION_WORDS
from chesscore.jit._code import BYTE, INT, WORD, Code, types
from chesscore.jit._handles import HANDLES


class Kind(Protocol):
    @property
    def description(self) -> str: ...
    def accepts(self, given: Any) -> bool: ...
    def for_c(self, code: Code, value: Any, given: Any, complaint: str | None) -> Any:
        """With a `complaint`, it also checks the value."""


@dataclass(frozen=True, eq=False)
class _Array:
    description: str
    item: Any
    length: int
    is_written: bool

    def accepts(self, given: Any) -> bool:
        return (
            isinstance(given, types.Array)
            and (given.dtype, given.ndim) == (self.item, 1)
            and (given.mutable or not self.is_written)
        )

    def for_c(self, code: Code, value: Any, given: Any, complaint: str | None) -> Any:
        array = code.context.make_array(given)(code.context, code.builder, value)
        address = code.builder.bitcast(array.data, BYTE.as_pointer())
        if given.layout == "A":  # as Numba says of each row in a loop over an array
            stride = code.builder.extract_value(array.strides, 0)
            is_whole = code.builder.icmp_signed("==", stride, array.itemsize)
            code.require(is_whole, ValueError, "a position or a list of moves must be contiguous")
        if complaint:
            fits = code.builder.icmp_signed(">=", array.nitems, WORD(self.length))
            code.require(fits, IndexError, f"{complaint}, but the array is too short")
            if not self.is_written:
                code.require(code.holds("is_position", address), ValueError, NOT_A_POSITION)
        return address


@dataclass(frozen=True, eq=False)
class _Number:
    description: str
    bounds: tuple[int, int] | None

    def accepts(self, given: Any) -> bool:
        return isinstance(given, types.Integer | types.Boolean)

    def for_c(self, code: Code, value: Any, given: Any, complaint: str | None) -> Any:
        builder, value = code.builder, code.context.cast(code.builder, value, given, types.int64)
        if self.bounds is None:
            return value
        if complaint:
            least, most = self.bounds
            fits = builder.icmp_unsigned("<=", builder.sub(value, WORD(least)), WORD(most - least))
            code.require(fits, ValueError, complaint)
        return builder.trunc(value, INT)


class _Record:
    description = "an item of an array of records"

    def accepts(self, given: Any) -> bool:
        return isinstance(given, types.Record)

    def for_c(self, code: Code, value: Any, given: Any, complaint: str | None) -> Any:
        return code.builder.bitcast(value, BYTE.as_pointer())


@dataclass(frozen=True, eq=False)
class _Object:
    description: str
    of: type

    def accepts(self, given: Any) -> bool:
        return bool(given == HANDLES[self.of])

    def for_c(self, code: Code, value: Any, given: Any, complaint: str | None) -> Any:
        return value


POSITION = _Array("a position, such as a row of jit.positions", types.uint64, POSITION_WORDS, False)
_TARGET = _Array("a writable row of jit.positions", types.uint64, POSITION_WORDS, True)
_MOVE_LIST = _Array("a writable array of MAX_MOVES uint16 values", types.uint16, MAX_MOVES, True)
_MOVE_CODE = "a move's code, from 0 to 65535", (0, 0xFFFF)
LEGAL_MOVE = _Number(*_MOVE_CODE)

Position: TypeAlias = Annotated[NDArray[np.uint64], POSITION]
Target: TypeAlias = Annotated[NDArray[np.uint64], _TARGET]
MoveList: TypeAlias = Annotated[NDArray[np.uint16], _MOVE_LIST]
MoveCode: TypeAlias = Annotated[int, _Number(*_MOVE_CODE)]
LegalMove: TypeAlias = Annotated[int, LEGAL_MOVE]  # in the position that is the first argument
Square: TypeAlias = Annotated[int, _Number("a square, from 0 to 63", (0, 63))]
Color: TypeAlias = Annotated[int, _Number("a colour, 0 or 1", (0, 1))]
PieceType: TypeAlias = Annotated[int, _Number("a piece type, from 1 to 6", (1, 6))]
Centipawns: TypeAlias = Annotated[int, _Number("a 32-bit integer", (-(2**31), 2**31 - 1))]
Bitboard: TypeAlias = Annotated[int, _Number("an integer", None)]
Record: TypeAlias = Annotated[np.void, _Record()]
AnEvaluation: TypeAlias = Annotated[native.Evaluation, _Object("an Evaluation", native.Evaluation)]
AStopFlag: TypeAlias = Annotated[native.StopFlag, _Object("a StopFlag", native.StopFlag)]
