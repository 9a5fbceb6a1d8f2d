"""Numba's types for the objects of native.pxd, which compiled code only borrows and passes on."""

from typing import Any

from chesscore.jit._code import BYTE, Code, extending, numba, types
from chesscore.native import Evaluation, StopFlag


class Handle(types.Type):  # type: ignore[misc, name-defined]
    """Caches name this class, so it must keep its name and its module."""


HANDLES: dict[type, Handle] = {
    kind: Handle(f"chesscore.jit.{kind.__name__}") for kind in (Evaluation, StopFlag)
}
for _kind in HANDLES:
    extending.typeof_impl.register(_kind)(lambda value, _: HANDLES[type(value)])


@extending.register_model(Handle)
class _Model(extending.models.OpaqueModel):  # type: ignore[misc, name-defined]
    """A bare address, since counting references would take a twelfth of a search's time."""

    def as_data(self, builder: Any, value: Any) -> Any:
        """Numba asks for this form to store a value, which could then outlive its object."""
        raise numba.TypingError(f"compiled code cannot store a {self.fe_type}: pass it each time")


def _unbox(kind: Handle, value: Any, call: Any) -> Any:
    return extending.NativeValue(call.builder.bitcast(value, BYTE.as_pointer()))


def _box(kind: Handle, value: Any, call: Any) -> Any:
    result = call.builder.bitcast(value, call.pyapi.pyobj)
    call.pyapi.incref(result)
    return result


def _as_global(context: Any, builder: Any, kind: Handle, value: object) -> Any:
    """Numba knows that it cannot cache a function with such an address."""
    Code(context, builder).keep(value)
    return context.add_dynamic_addr(builder, id(value), info=kind.name)


extending.unbox(Handle)(_unbox)
extending.box(Handle)(_box)
numba.core.imputils.lower_constant(Handle)(_as_global)
