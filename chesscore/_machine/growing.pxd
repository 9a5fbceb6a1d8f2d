# Memory that grows as it is written, without the GIL. Start it zeroed.

from cpython.mem cimport PyMem_RawFree, PyMem_RawRealloc
from libc.string cimport memcpy

cdef extern from * nogil:
    bint unlikely(bint condition) noexcept  # one of Cython's macros

cdef struct Growing:
    char* data
    Py_ssize_t size
    Py_ssize_t capacity


cdef inline int enlarge(Growing* memory, Py_ssize_t capacity) except -1 nogil:
    cdef char* data = <char*>PyMem_RawRealloc(memory.data, capacity)
    if not data:
        with gil:
            raise MemoryError()
    memory.data, memory.capacity = data, capacity
    return 0


cdef inline char* room_for(Growing* memory, Py_ssize_t size) except NULL nogil:
    """The end, with that many bytes free after it. What is there already may have moved."""
    if unlikely(memory.size + size >= memory.capacity):
        enlarge(memory, 2 * (memory.size + size) + 1024)
    return memory.data + memory.size


cdef inline char* extend(Growing* memory, Py_ssize_t size) except NULL nogil:
    """Like `room_for`, and counts those bytes as written."""
    cdef char* end = room_for(memory, size)
    memory.size += size
    return end


cdef inline int append(Growing* memory, const void* data, Py_ssize_t size) except -1 nogil:
    memcpy(extend(memory, size), data, size)
    return 0


cdef inline void release(Growing* memory) noexcept nogil:
    PyMem_RawFree(memory.data)
