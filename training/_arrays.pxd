# The memory of NumPy's arrays, checked for its size.

from chesscore._machine.buffers cimport address_of
from chesscore.search._network.record cimport Record


cdef inline const Record* records_in(view, Py_ssize_t count) except NULL:
    return <const Record*>address_of(view, count * sizeof(Record), 8, False)


cdef inline float* floats_in(view, Py_ssize_t count, bint writes) except NULL:
    if view.format != "f":
        raise TypeError("expected an array of float32")
    return <float*>address_of(view, count * sizeof(float), sizeof(float), writes)
