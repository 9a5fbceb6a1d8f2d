"""Wraps an @njit evaluation in the C function that `_compiled.pxd` describes."""

import functools
import math
from typing import Any

from chesscore._io.extras import import_extra

numba = import_extra("numba", "jit")
cgutils, types = numba.core.cgutils, numba.types
_POSITION = types.uint64[::1]


def _compiled_for_a_position(function: Any) -> Any:
    name = function.__name__
    try:
        signature = function.typingctx.resolve_function_type(
            numba.typeof(function), (_POSITION,), {}
        )
    except (numba.TypingError, TypeError) as error:
        raise TypeError(
            f"{name} must take one position of chesscore.jit, and Numba cannot compile it for one"
        ) from error
    if signature is None:
        raise TypeError(f"{name} must take one position of chesscore.jit, which is a uint64[::1]")
    if not isinstance(signature.return_type, types.Integer | types.Float):
        raise TypeError(f"{name} returns {signature.return_type}, not a number of centipawns")
    return function.overloads[signature.args]


def _copy_as_array(context: Any, builder: Any, address: Any, words: int) -> Any:
    """The function may change its position, so it must not get the search's own."""
    word, constant = context.get_value_type(types.uint64), context.get_constant
    copy = cgutils.alloca_once(builder, word, size=words)
    cgutils.raw_memcpy(builder, copy, address, constant(types.intp, words), 8)
    array = context.make_array(_POSITION)(context, builder)
    context.populate_array(
        array,
        data=copy,
        shape=[constant(types.intp, words)],
        strides=[constant(types.intp, 8)],
        itemsize=constant(types.intp, 8),
        meminfo=None,
    )
    return array._getvalue()


@functools.lru_cache(16)
def adapter_for(function: Any, words: int) -> Any:
    """Numba's own C wrapper would only print an exception, and then return 0."""
    compiled = _compiled_for_a_position(function)
    given, *defaults = compiled.signature.args

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        position = _copy_as_array(context, builder, arguments[0], words)
        context.add_linking_libs([compiled.library])
        status, value = context.call_internal_no_propagate(
            builder,
            compiled.fndesc,
            compiled.signature,
            [context.cast(builder, position, _POSITION, given)]
            + [context.get_dummy_value()] * len(defaults),
        )
        with cgutils.if_unlikely(builder, status.is_error):
            python = context.get_python_api(builder)
            gil = python.gil_ensure()
            context.call_conv.raise_error(builder, python, status)
            python.gil_release(gil)
        value = context.cast(builder, value, compiled.signature.return_type, types.float64)
        return builder.select(status.is_error, context.get_constant(types.float64, math.nan), value)

    call = numba.extending.intrinsic(lambda _, address: (types.float64(address), emit))
    return numba.cfunc("float64(voidptr, voidptr)")(lambda position, _: call(position))
