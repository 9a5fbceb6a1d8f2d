# The memory of an array. Cython's typed memoryviews would add a third to a module's compile time.

from libc.stdint cimport uintptr_t

cdef extern from "Python.h":
    bint PyMemoryView_Check(object value)
    Py_buffer* PyMemoryView_GET_BUFFER(object view)
    bint PyBuffer_IsContiguous(const Py_buffer* buffer, char order)


cdef inline void* address_of(object view, size_t size, int alignment, bint writes) except NULL:
    """For a memoryview of exactly `size` bytes, which the caller keeps while it uses them."""
    if not PyMemoryView_Check(view):
        raise TypeError(f"expected a memoryview, not {type(view).__name__}")
    cdef Py_buffer* buffer = PyMemoryView_GET_BUFFER(view)
    if <size_t>view.nbytes != size or not size or not PyBuffer_IsContiguous(buffer, c"C"):
        raise ValueError(f"expected {size} contiguous bytes, not {view.nbytes}")
    if <uintptr_t>buffer.buf % alignment or writes and buffer.readonly:
        raise ValueError("the array is misaligned or read-only")
    return buffer.buf
