# Reuses the memory of dead boards, which halves the cost of `copy`. Cython's own free lists do
# not serve a class that extends another. Part of board.pyx.

from cpython.object cimport PyObject, PyTypeObject
from libc.string cimport memset

from chesscore._board.field_order cimport bytes_to_clear, check_field_order
from chesscore._machine.cpython cimport FREE_THREADED, TypeSlots, set_allocator

cdef extern from "Python.h":
    void* PyObject_Init(void* memory, TypeSlots* owner)
    void* new_instance "PyType_GenericAlloc"(TypeSlots* owner, Py_ssize_t items)
    void PyObject_GC_Track(void* instance)
    void PyObject_GC_Del(void* instance)

cdef enum:
    POOL_SIZE = 32

cdef void* POOL[POOL_SIZE]
cdef int pooled = 0


cdef void* take_from_pool(TypeSlots* owner, Py_ssize_t items) noexcept:
    global pooled
    if not pooled or owner != <TypeSlots*>Board:
        return new_instance(owner, items)
    pooled -= 1
    memset(POOL[pooled], 0, bytes_to_clear(owner.tp_basicsize))
    PyObject_GC_Track(PyObject_Init(POOL[pooled], owner))
    return POOL[pooled]


cdef void give_to_pool(void* instance) noexcept:
    global pooled
    if pooled == POOL_SIZE or (<PyObject*>instance).ob_type != <PyTypeObject*>Board:
        PyObject_GC_Del(instance)
    else:
        POOL[pooled] = instance
        pooled += 1


cdef int recycle_boards() except -1:
    cdef Board sample = Board.__new__(Board)
    check_field_order(sample, &sample.history, (<TypeSlots*>Board).tp_basicsize)
    if not FREE_THREADED:
        set_allocator(Board, <void*>take_from_pool, <void*>give_to_pool)
    return 0
