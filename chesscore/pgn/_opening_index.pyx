"""The names of an Openings, for tables and filters to look up without the GIL."""

from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree

from chesscore.pgn._reader.lexer cimport text_of


cdef class OpeningIndex:
    """`names` has a code and a name for each key. Any number of threads can use one."""

    def __cinit__(self, dict names not None, int fewest_men):
        cdef NameTable* table = &self.table
        cdef uint64_t slot
        entries = [(key, eco.encode(), name.encode()) for key, (eco, name) in names.items()]
        self.texts, table.fewest_men = entries, fewest_men
        table.mask = (4 << int(len(entries)).bit_length()) - 1
        table.keys = <uint64_t*>PyMem_RawCalloc(table.mask + 1, sizeof(uint64_t))
        table.names = <Named*>PyMem_RawCalloc(table.mask + 1, sizeof(Named))
        if not table.keys or not table.names:
            raise MemoryError()
        for key, eco, name in entries:
            slot = slot_for(table, key)
            table.keys[slot] = key
            table.names[slot].eco = text_of(eco)
            table.names[slot].name = text_of(name)

    def __dealloc__(self):
        PyMem_RawFree(self.table.keys)
        PyMem_RawFree(self.table.names)
