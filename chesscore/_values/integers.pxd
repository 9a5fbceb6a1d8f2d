# Bitboards as Python integers, for attributes that programs read in their hottest loops.

from cpython.object cimport PyObject

from chesscore._bits cimport Bitboard

cdef extern from *:
    """
    #if defined(Py_GIL_DISABLED) || PyLong_SHIFT != 30 || PY_VERSION_HEX >= 0x03100000
    #define reused_int(spare, value) ((void)(spare), PyLong_FromUnsignedLongLong(value))
    #else
    static inline PyObject* reused_int(PyObject** spare, unsigned long long value) {
        if (value <= 256) return PyLong_FromLong((long)value);  /* Python shares these */
        if (!*spare || Py_REFCNT(*spare) != 1) {
            Py_XSETREF(*spare, PyLong_FromUnsignedLongLong(~0ULL));  /* room for three digits */
            if (!*spare) return NULL;
        }
        PyLongObject* number = (PyLongObject*)*spare;
        Py_ssize_t length = 1 + (value >> 30 != 0) + (value >> 60 != 0);
    #if PY_VERSION_HEX >= 0x030C0000
        digit* digits = number->long_value.ob_digit;
        number->long_value.lv_tag = length << _PyLong_NON_SIZE_BITS;
    #else
        digit* digits = number->ob_digit;
        Py_SET_SIZE(number, length);
    #endif
        for (int index = 0; index < 3; index++) digits[index] = value >> 30 * index & PyLong_MASK;
        return Py_NewRef(*spare);
    }
    #endif
    """
    # Allocates nothing if no one else still holds the integer that was last made with `spare`,
    # which starts as NULL. `zip` and `enumerate` reuse their tuples in the same way.
    object reused_int(PyObject** spare, Bitboard value)
