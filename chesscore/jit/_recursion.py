"""Makes it safe to cache a recursive function, which nearly every search is.

Numba compiles a function once more for each constant that it is given, such as a ply of 0. One copy
calls another through a pointer that is set only while compiling, so from a cache the call crashes.
"""

import os
from typing import Any

from chesscore._io.extras import import_extra

numba = import_extra("numba", "jit")


class _Unloadable:
    """A constant of a function. Numba compiles afresh if loading one raises OSError."""

    def __reduce__(self) -> tuple[Any, ...]:
        return os.stat, ("",)


def mend_recursive_calls() -> None:
    """Links to a copy that is finished. Code that still needs a pointer is never loaded."""
    lowering, prefix = numba.core.lowering.Lower, numba.core.codegen.RuntimeLinker.PREFIX
    as_numba_does = lowering._lower_call_RecursiveCall

    def lower(self: Any, callee: Any, call: Any, signature: Any) -> Any:
        if not isinstance(self.context, numba.core.cpu.CPUContext):
            return as_numba_does(self, callee, call, signature)
        if copy := callee.dispatcher_type.dispatcher.overloads.get(signature.args):
            arguments = self.fold_call_args(callee, signature, call.args, call.vararg, call.kws)
            self.context.add_linking_libs([copy.library])
            return self.context.call_internal(self.builder, copy.fndesc, signature, arguments)
        value = as_numba_does(self, callee, call, signature)
        if any(name.startswith(prefix) for name in self.module.globals):
            self.context.environment.consts.append(_Unloadable())
        return value

    lowering._lower_call_RecursiveCall = lower
