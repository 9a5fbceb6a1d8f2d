"""Does for one object what the GIL does for all, on Pythons that have none.

A critical section is let go whenever its thread blocks, so like the GIL it cannot deadlock.
"""

cimport cython
from cpython.object cimport PyObject

from chesscore._machine.cpython cimport FREE_THREADED, allow_patches, call_as_method, make_immortal

cdef extern from "Python.h":
    object PyObject_Vectorcall(object function, PyObject** arguments, size_t count, void* names)
    object PyMethod_New(object function, object instance)
    Py_ssize_t PyVectorcall_NARGS(size_t count)


@cython.internal
cdef class Wrapper:
    cdef readonly object __wrapped__

    def __cinit__(self, wrapped):
        self.__wrapped__ = wrapped

    def __getattribute__(self, name):
        """Even its class is the wrapped one's, so that `inspect` and `help` see no difference."""
        if name == "__get__":
            return object.__getattribute__(self, name)
        return getattr(self.__wrapped__, name)


@cython.final
@cython.internal
cdef class LockedMethod(Wrapper):
    cdef void* vectorcall

    def __cinit__(self, wrapped):
        self.vectorcall = <void*>call_locked

    def __get__(self, instance, owner):
        return self if instance is None else PyMethod_New(self, instance)


cdef object call_locked(LockedMethod method, PyObject** arguments, size_t count, void* names):
    if not PyVectorcall_NARGS(count):
        return PyObject_Vectorcall(method.__wrapped__, arguments, count, names)
    instance = <object>arguments[0]
    with cython.critical_section(instance):
        return PyObject_Vectorcall(method.__wrapped__, arguments, count, names)


@cython.final
@cython.internal
cdef class LockedProperty(Wrapper):
    def __get__(self, instance, owner):
        if instance is None:
            return self
        return locked_call(self.__wrapped__.__get__, instance, (instance, owner))

    def __set__(self, instance, value):
        locked_call(self.__wrapped__.__set__, instance, (instance, value))

    def __delete__(self, instance):
        locked_call(self.__wrapped__.__delete__, instance, (instance,))


cdef object locked_call(function, instance, tuple arguments):
    with cython.critical_section(instance):
        return function(*arguments)


def lock_methods(type owner):
    """Makes each method and property of a class hold its instance's lock, if there is no GIL."""
    if not FREE_THREADED:
        return
    allow_patches(owner)
    for name, value in list(vars(owner).items()):
        kind = type(value).__name__
        if kind == "method_descriptor" or name in ("__init__", "__str__"):
            locked = LockedMethod(value)
        elif kind == "getset_descriptor" and not name.startswith("__"):
            locked = LockedProperty(value)
        else:
            continue
        make_immortal(value)
        make_immortal(locked)
        setattr(owner, name, locked)


cdef LockedMethod sample = LockedMethod(None)
call_as_method(sample, &sample.vectorcall)
