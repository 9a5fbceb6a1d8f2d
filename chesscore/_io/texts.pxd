from libc.stdint cimport int32_t, uint8_t

cdef struct Cell:
    const char* start  # NULL for a null
    const char* end


cdef class Texts:
    cdef object array  # it owns the memory
    cdef const uint8_t* present  # a bit for each row, or NULL if none is null
    cdef const int32_t* ends
    cdef const char* data
    cdef Py_ssize_t first  # the row of the buffers at which the array starts
    cdef readonly Py_ssize_t count

    cdef inline Cell cell(self, Py_ssize_t row) noexcept nogil:
        row += self.first
        if self.present and not self.present[row >> 3] >> (row & 7) & 1:
            return Cell(NULL, NULL)
        return Cell(self.data + self.ends[row], self.data + self.ends[row + 1])
