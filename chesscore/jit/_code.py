"""Writing machine code into a user's function: calls of native.pxd, reads of fields, and checks."""

import functools
import importlib
from typing import Any

from chesscore._io.extras import import_extra
from chesscore._jobs.fingerprint import build
from chesscore.jit._bridge import ADDRESSES, OFFSETS

numba = import_extra("numba", "jit")
ir = importlib.import_module("llvmlite.ir")
cgutils, extending, types = numba.core.cgutils, numba.extending, numba.types
BYTE, INT, WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)

# Code that calls by name can be cached, unlike code that holds an address.
for _name, _address in ADDRESSES.items():
    importlib.import_module("llvmlite.binding").add_symbol(f"chesscore.{_name}", _address)


@functools.cache
def _this_build() -> tuple[str, int | None]:
    return build(), numba.config.BOUNDSCHECK


class Stamp:
    """Tells cached code that was compiled for another chesscore, or with other checks.

    Numba goes only by the date of the user's file. But it pickles a function's constants into its
    cache, with those of all that it calls, and compiles afresh if loading them raises OSError.
    Caches name this class, so it must keep its name and its module.
    """

    def __init__(self, *made_for: object) -> None:
        if made_for != _this_build():
            raise OSError("this code was compiled for another build of chesscore")

    def __reduce__(self) -> tuple[Any, ...]:
        return Stamp, _this_build()


class Code:
    """The place in a function at which Numba has met one of our names."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.builder = context, builder
        if not any(isinstance(one, Stamp) for one in context.environment.consts):
            self.keep(Stamp(*_this_build()))

    def keep(self, value: object) -> None:
        """For as long as the function lives."""
        self.context.environment.consts.append(value)

    def call(self, name: str, result: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(result, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self.builder.module, kind, f"chesscore.{name}")
        function.attributes.add("nounwind")
        return self.builder.call(function, arguments)

    def holds(self, name: str, *arguments: Any) -> Any:
        return cgutils.is_true(self.builder, self.call(name, INT, *arguments))

    def read(self, position: Any, field: str, kind: Any = WORD, index: Any = None) -> Any:
        start = self.builder.gep(position, [WORD(OFFSETS[field])])
        place = self.builder.bitcast(start, kind.as_pointer())
        return self.builder.load(place if index is None else self.builder.gep(place, [index]))

    def prefetch(self, address: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [address.type, INT, INT, INT])
        function = cgutils.get_or_insert_function(self.builder.module, kind, "llvm.prefetch.p0")
        self.builder.call(function, [address, INT(0), INT(3), INT(1)])  # to read; keep it; data

    def require(self, condition: Any, error: type[Exception], message: str) -> None:
        with cgutils.if_unlikely(self.builder, self.builder.not_(condition)):
            self.context.call_conv.return_user_exc(self.builder, error, (message,))
