# Cimporting this makes `inline` binding for the rest of a module. Functions that take a constant
# mode argument rely on it to be compiled once per mode, with the other modes' branches removed.

cdef extern from *:
    """
    #undef CYTHON_INLINE
    #define CYTHON_INLINE inline __attribute__((always_inline))
    """
