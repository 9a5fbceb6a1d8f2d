"""Lets Numba compile chesscore's own bit counts and scans."""

from collections.abc import Callable
from typing import Any

import chesscore
from chesscore.jit._binding import teach_numba
from chesscore.jit._code import WORD, Code, cgutils, extending, numba, types

_imputils = numba.core.imputils


def _lsb(builder: Any, squares: Any) -> Any:
    lowest = builder.cttz(squares, cgutils.true_bit)
    return builder.select(cgutils.is_true(builder, squares), lowest, WORD(-1))


def _msb(builder: Any, squares: Any) -> Any:
    return builder.sub(WORD(63), builder.ctlz(squares, cgutils.false_bit))


class Scan(types.SimpleIteratorType):  # type: ignore[misc, name-defined]
    def __init__(self, is_forward: bool) -> None:
        super().__init__("scan_forward" if is_forward else "scan_reversed", types.int64)
        self.is_forward = is_forward


@extending.register_model(Scan)
class _Model(extending.models.StructModel):  # type: ignore[misc, name-defined]
    def __init__(self, manager: Any, kind: Scan) -> None:
        super().__init__(manager, kind, [("left", types.EphemeralPointer(types.uint64))])


def _start_scan(builder: Any, squares: Any) -> Any:
    return cgutils.pack_struct(builder, [cgutils.alloca_once_value(builder, squares)])


def _next_square(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    left = builder.extract_value(values[0], 0)
    squares = builder.load(left)
    result.set_valid(cgutils.is_true(builder, squares))
    with builder.if_then(result.is_valid()):
        if signature.args[0].is_forward:
            square, rest = _lsb(builder, squares), builder.sub(squares, WORD(1))
        else:
            square = _msb(builder, squares)
            rest = builder.not_(builder.shl(WORD(1), square))
        builder.store(builder.and_(squares, rest), left)
        result.yield_(square)


def _teach(function: Callable[..., Any], result: Any, emit: Callable[[Any, Any], Any]) -> None:
    def type_of_call(*given: Any, **named: Any) -> Any:
        if named or len(given) != 1 or not isinstance(given[0], types.Integer):
            raise numba.TypingError(f"{function.__name__} takes one integer, not {given}")
        return result(types.unliteral(given[0]))

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        Code(context, builder)
        return emit(builder, context.cast(builder, values[0], signature.args[0], types.uint64))

    teach_numba(function, type_of_call, lower)


def teach_bit_scans() -> None:
    _teach(chesscore.popcount, types.int64, lambda builder, squares: builder.ctpop(squares))
    _teach(chesscore.lsb, types.int64, _lsb)
    _teach(chesscore.msb, types.int64, _msb)
    _teach(chesscore.scan_forward, Scan(True), _start_scan)
    _teach(chesscore.scan_reversed, Scan(False), _start_scan)
    advance = _imputils.iternext_impl(_imputils.RefType.UNTRACKED)(_next_square)
    extending.lower_builtin("iternext", Scan)(advance)
