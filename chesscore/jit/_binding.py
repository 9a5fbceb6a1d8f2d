"""Turns a declaration into a function for Numba, which plain Python can call too."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast, get_origin, get_type_hints

import numpy as np

from chesscore import Board, IllegalMoveError
from chesscore._values.errors import type_name
from chesscore.jit import _bridge
from chesscore.jit._arguments import LEGAL_MOVE, POSITION, Bitboard, Kind
from chesscore.jit._code import INT, WORD, Code, cgutils, extending, ir, numba, types

_Function = TypeVar("_Function", bound=Callable[..., Any])
# By a declaration's result: Numba's type, and the C function's.
_RESULTS = {
    None: (types.none, ir.VoidType()),
    bool: (types.boolean, INT),
    int: (types.int64, INT),
    Bitboard: (types.uint64, WORD),
}


class _Binding:
    def __init__(
        self,
        declaration: Callable[..., Any],
        inline: Callable[..., Any] | None,
        check: Callable[..., Any] | None,
    ) -> None:
        self.name, self.inline, self.check = declaration.__name__, inline, check
        self.signature = inspect.signature(declaration)
        self.result, self.c_result = _RESULTS[self.signature.return_annotation]
        self.kinds: dict[str, Kind] = {
            name: one.annotation.__metadata__[0] for name, one in self.signature.parameters.items()
        }

    def complaint(self, parameter: str) -> str:
        return f"the {parameter} of jit.{self.name} must be {self.kinds[parameter].description}"

    def type_of_call(self, *given: Any, **named: Any) -> Any:
        try:
            arguments = self.signature.bind(*given, **named).arguments
        except TypeError as error:
            raise numba.TypingError(f"jit.{self.name}: {error}") from None
        for name, kind in self.kinds.items():
            if not kind.accepts(arguments[name]):
                raise numba.TypingError(f"{self.complaint(name)}, not {arguments[name]}")
        return self.result(*map(types.unliteral, arguments.values())).replace(pysig=self.signature)

    def emit(self, code: Code, given: Any, values: Any, is_checked: bool) -> Any:
        arguments = [
            kind.for_c(code, value, its_type, self.complaint(name) if is_checked else None)
            for (name, kind), value, its_type in zip(self.kinds.items(), values, given, strict=True)
        ]
        if is_checked:
            self.check_together(code, arguments)
        if self.inline:
            value = self.inline(code, *arguments)
        else:
            value = code.call(self.name, self.c_result, *arguments)
        if self.result == types.none:
            return code.context.get_dummy_value()
        if self.result == types.boolean:
            return cgutils.is_true(code.builder, value)
        return code.builder.sext(value, WORD)

    def check_together(self, code: Code, arguments: list[Any]) -> None:
        for kind, move in zip(self.kinds.values(), arguments, strict=True):
            if kind is LEGAL_MOVE:
                message = f"the move of jit.{self.name} is not legal in its position"
                code.require(code.holds("is_legal", arguments[0], move), IllegalMoveError, message)
        if self.check:
            self.check(code, *arguments)

    def lower(self, context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return self.emit(Code(context, builder), signature.args, values, context.enable_boundscheck)

    @functools.cached_property
    def checked(self) -> Any:
        """It takes a tuple. `njit` is no use here, since NUMBA_DISABLE_JIT turns that off."""

        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            arguments = cgutils.unpack_tuple(builder, values[0])
            return self.emit(Code(context, builder), signature.args[0], arguments, True)

        call = extending.intrinsic(lambda _, arguments: (self.result(arguments), lower))
        dispatcher = numba.core.registry.CPUDispatcher
        return dispatcher(lambda arguments: call(arguments), targetoptions={"nopython": True})

    def call_from_python(self, *given: Any, **named: Any) -> Any:
        arguments = self.signature.bind(*given, **named).arguments
        for name, kind in self.kinds.items():
            if kind is POSITION and isinstance(arguments[name], Board):
                arguments[name] = np.frombuffer(_bridge.read_board(arguments[name]), np.uint64)
            _require(kind, arguments[name], self.complaint(name))
        return self.checked(tuple(arguments.values()))


def _require(kind: Kind, value: Any, complaint: str) -> None:
    try:
        given = numba.typeof(value)
    except (ValueError, numba.NumbaError):
        given = None
    if not kind.accepts(given):
        shown = given if isinstance(given, types.Array) else type_name(value)
        raise TypeError(f"{complaint}, not {shown}")


def teach_numba(function: Any, type_of_call: Callable[..., Any], lower: Callable[..., Any]) -> None:
    """Unlike `overload`, this compiles no function of its own, so a first start is quicker."""
    templates = numba.core.typing.templates

    def generic(_: Any, given: Any, named: Any) -> Any:
        return type_of_call(*given, **named)

    members = {"key": staticmethod(function), "generic": generic}
    template = type(function.__name__, (templates.AbstractTemplate,), members)
    templates.infer_global(function, types.Function(template))
    extending.lower_builtin(function, types.VarArg(types.Any))(lower)


def _with_plain_signature(function: Any) -> Any:
    """`help` would otherwise spell out each argument's Kind, and NumPy's type parameters."""
    hints = {
        name: np.ndarray if get_origin(hint) is np.ndarray else hint
        for name, hint in get_type_hints(function).items()
    }
    signature = inspect.signature(function)
    function.__signature__ = signature.replace(
        parameters=[
            one.replace(annotation=hints[one.name]) for one in signature.parameters.values()
        ],
        return_annotation=signature.return_annotation and hints["return"],
    )
    return function


def only_in_python(function: _Function) -> _Function:
    """Numba by itself would say that there is no such function."""

    def refuse(*_: Any, **__: Any) -> None:
        raise numba.TypingError(f"jit.{function.__name__} works only outside compiled code")

    teach_numba(function, refuse, refuse)
    return cast(_Function, _with_plain_signature(function))


def compiled(
    inline: Callable[..., Any] | None = None, check: Callable[..., Any] | None = None
) -> Callable[[_Function], _Function]:
    """The declared function calls its namesake in native.pxd, unless `inline` writes its code.

    `inline` and `check` take the Code, and then the arguments as C would get them.
    """

    def bind(declaration: _Function) -> _Function:
        binding = _Binding(declaration, inline, check)

        @functools.wraps(declaration)
        def function(*given: Any, **named: Any) -> Any:
            return binding.call_from_python(*given, **named)

        teach_numba(function, binding.type_of_call, binding.lower)
        return cast(_Function, _with_plain_signature(function))

    return bind
