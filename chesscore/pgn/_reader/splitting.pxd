from chesscore.pgn._reader.lexer cimport Entry, Text

cdef struct Span:
    Py_ssize_t start
    Py_ssize_t end
    bint has_result
    bint is_refused

cdef class Block:
    cdef bytes data
    cdef Py_ssize_t used  # of a file's data; the rest comes again in the next Block
    cdef readonly Block as_written  # None, unless `respell` has changed the moves
    cdef readonly str source  # the file's name, for messages
    cdef readonly Py_ssize_t games_before
    cdef public Py_ssize_t games_in_other_files  # that were read before this one
    cdef readonly bint knows_place
    cdef bint replaces_bad_text
    cdef Block forgiving_twin
    cdef Span* spans
    cdef Py_ssize_t count
    # The last place whose line was asked for. Counting from there keeps many errors cheap.
    cdef Py_ssize_t known_offset
    cdef Py_ssize_t known_line
    cdef public bint is_strict
    # These are for a table's rows.
    cdef dict refusals  # why a row's moves are not read, by its index; None for PGN
    cdef bytes fields  # `width` for each row
    cdef Py_ssize_t width
    cdef object owners  # of what the fields point to
    cdef public dict kept_columns  # Arrow arrays by name, for a table that repeats them

    cdef Text game_text(self, Py_ssize_t index) noexcept nogil
    cdef Entry entry(self, Py_ssize_t index) noexcept nogil
    cdef int check_index(self, Py_ssize_t index) except -1
    cdef Block twin(self)
    cdef str place(self, Py_ssize_t index, const char* at)
    cdef str decode(self, Py_ssize_t index, Text text)

cdef class Choice:
    cdef Block block
    cdef Py_ssize_t* indices
    cdef Py_ssize_t count

    cdef Entry entry(self, Py_ssize_t number) noexcept nogil
