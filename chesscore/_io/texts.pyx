"""The cells of an Arrow column of strings, read in place and without the GIL."""

from libc.stdint cimport uintptr_t

from chesscore._io.extras import import_extra


cdef class Texts:
    """For an array of the type ``string``, such as `columns.as_text` gives."""

    def __cinit__(self, array):
        if type(array) is not import_extra("pyarrow", "tables").StringArray:
            raise TypeError(f"expected an Arrow array of strings, not {type(array).__name__}")
        cdef Py_ssize_t row, size
        self.array, self.first, self.count, self.data = array, array.offset, len(array), b""
        if not self.count:
            return
        array.validate()  # the buffers' sizes, but not what they hold
        validity, offsets, values = array.buffers()
        size = values.size if values else 0
        self.ends = <const int32_t*><uintptr_t>offsets.address
        if size:
            self.data = <const char*><uintptr_t>values.address
        if validity:
            self.present = <const uint8_t*><uintptr_t>validity.address
        for row in range(self.first, self.first + self.count):
            if not 0 <= self.ends[row] <= self.ends[row + 1] <= size:
                raise ValueError("the offsets of an Arrow array of strings are damaged")
