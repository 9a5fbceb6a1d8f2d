"""Table files, fixed sets of them, and the probes that Tablebase is built on."""

cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree
from cpython.object cimport PyObject
from libc.stdint cimport uint64_t, uint8_t

from chesscore._bitboard cimport Position, occupancy
from chesscore._bits cimport KING, popcount
from chesscore._board.baseboard cimport position_copy
from chesscore._board.board cimport Board, board_at, require_standard_rules
from chesscore._machine.intrinsics cimport load_acquire, store_release
from chesscore.syzygy._table cimport (
    DTZ,
    MAX_MEN,
    WDL,
    Metric,
    Table,
    count_in,
    material_unit,
    swap_sides,
)

import os
import threading

from chesscore._machine.system import map_file
from chesscore.syzygy._names import MissingTableError

include "_indexing.pxi"
include "_decoding.pxi"
include "_header.pxi"
include "_resolving.pxi"

cdef enum:
    FEW_MEN = 5  # larger tables may have to wait for the disk, which is worth giving up the GIL

cdef str LETTERS = " PNBRQK"

fill_numberings()


cdef str name_of(uint64_t material):
    return "v".join([
        "".join([LETTERS[piece] * count_in(material, piece, color) for piece in range(KING, 0, -1)])
        for color in (1, 0)
    ])


@cython.final
@cython.no_gc_clear
cdef class TableFile:
    """A table, which is mapped into memory when it is first needed."""

    cdef Table table
    cdef Metric metric
    cdef uint64_t named_material
    cdef int men
    cdef Py_buffer memory
    cdef object lock
    cdef readonly object path
    cdef object problem  # why it last failed to open

    def __cinit__(self, path, str name not None, bint has_distances):
        white, black = name.split("v")
        self.men = len(white) + len(black)
        if not 3 <= self.men <= MAX_MEN or not white.count("K") == black.count("K") == 1:
            raise ValueError(f"{name} is not the name of a table")
        for color, side in enumerate([black, white]):
            for letter in side:
                self.named_material += material_unit(LETTERS.index(letter, 1), color)
        self.table.file, self.table.material = <PyObject*>self, self.named_material
        self.table.has_pawns = "P" in name
        self.table.is_symmetric = self.named_material == swap_sides(self.named_material)
        self.path, self.metric, self.lock = path, DTZ if has_distances else WDL, threading.Lock()

    def __dealloc__(self):
        PyBuffer_Release(&self.memory)
        PyMem_RawFree(self.table.parts)

    cdef int open(self) except -1:
        with open(self.path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size % BLOCK_ALIGNMENT != CHECKSUM_SIZE:
                raise ValueError(f"it is cut short, or not a Syzygy table: it has {size:,} bytes")
            PyBuffer_Release(&self.memory)
            PyObject_GetBuffer(map_file(file.fileno(), size), &self.memory, PyBUF_SIMPLE)
        read_header(&self.table, self.metric, self.men, <uint8_t*>self.memory.buf, self.memory.len)
        store_release(&self.table.is_open, True)
        return 0

    cdef object error(self):
        if load_acquire(&self.table.is_open):
            return OSError(f"cannot use {self.path}: its data is damaged")
        with self.lock:
            if isinstance(self.problem, ValueError):
                return OSError(f"cannot use {self.path}: {self.problem}")
            return self.problem


cdef bint open_table(Table* table) noexcept with gil:
    cdef TableFile file = <TableFile>table.file
    try:
        with file.lock:
            try:
                if not table.is_open:
                    file.open()
            except BaseException as error:
                file.problem = error.with_traceback(None)
    except BaseException as error:  # Ctrl-C, while another thread held the lock
        file.problem = error
    return load_acquire(&table.is_open)


@cython.final
@cython.no_gc_clear
cdef class Tables:
    """A set that never changes, so whoever holds one can probe it from any thread."""

    def __cinit__(self, files):
        cdef TableFile file
        cdef Shelf* shelf
        cdef uint64_t material
        self.files = tuple(files)
        self.library.mask = (1 << (4 * len(self.files) + 1).bit_length()) - 1
        self.library.shelves = <Shelf*>PyMem_RawCalloc(self.library.mask + 1, sizeof(Shelf))
        if not self.library.shelves:
            raise MemoryError()
        for given in self.files:
            file = <TableFile?>given
            for material in (file.named_material, swap_sides(file.named_material)):
                shelf = shelf_for(&self.library, material)
                shelf.material, shelf.tables[<int>file.metric] = material, &file.table
            if file.metric == WDL:
                self.library.most_men = max(self.library.most_men, file.men)

    def __dealloc__(self):
        PyMem_RawFree(self.library.shelves)

    cdef object error_for(self, const Failure* failure, const Position* position):
        if failure.damaged:
            return (<TableFile>failure.damaged.file).error()
        cdef str name = name_of(failure.material), fen = board_at(position, False).fen()
        cdef int men = popcount(occupancy(position))
        if position.castling:
            return KeyError(f"syzygy tables do not contain positions with castling rights: {fen}")
        if men > MAX_MEN and not 2 < len(name) <= MAX_MEN + 1:
            return KeyError(f"syzygy tables support up to {MAX_MEN} pieces, not {men}: {fen}")
        if not failure.material:
            return MissingTableError(f"no table holds an impossible position: {fen}")
        return MissingTableError(
            f"did not find {'wdl' if failure.metric == WDL else 'dtz'} table {name}"
        )


cdef object RAISE = object()


cdef class Prober:
    """What Tablebase is built on."""

    cdef Tables tables  # None once files have been added, until the next probe

    def _snapshot(self):
        """The tables as they are now. They stay open for as long as this is kept."""
        return self.current()

    def _forget_snapshot(self):
        with cython.critical_section(self):
            self.tables = None

    cdef inline Tables current(self):
        cdef Tables tables
        with cython.critical_section(self):
            tables = self.tables
        if tables is None:
            with self._lock:
                tables = Tables(self._files.values())
                with cython.critical_section(self):
                    self.tables = tables
        return tables

    cdef inline object probe(self, Board board, Metric metric, default):
        require_standard_rules(board)
        cdef Tables tables = self.current()
        cdef Position position = position_copy(board)
        cdef Failure failure
        cdef int value
        if metric == WDL and popcount(occupancy(&position)) <= FEW_MEN:
            value = probe_wdl(&tables.library, &position, &failure)
        else:
            with nogil:
                value = (probe_wdl if metric == WDL else probe_dtz)(
                    &tables.library, &position, &failure
                )
        if value != FAILED:
            return value
        if default is RAISE or failure.damaged:
            raise tables.error_for(&failure, &position)
        return default

    def probe_wdl(self, Board board not None):
        """The result for the side to move, as if the half-move clock were 0.

        2 is a win, 0 a draw and -2 a loss. 1 and -1 are a win and a loss that the fifty-move rule
        turns into a draw.

        Raises MissingTableError, which is a KeyError; KeyError for castling rights or more than
        seven men; and OSError, naming the file, for a damaged table.
        """
        return self.probe(board, WDL, RAISE)

    def get_wdl(self, Board board not None, default=None):
        """`probe_wdl`, or `default` where that would raise KeyError."""
        return self.probe(board, WDL, default)

    def probe_dtz(self, Board board not None):
        """The plies until the winner can force mate, a capture or a pawn move that keeps the win.

        It is negative for the loser, 0 for a draw, and beyond 100 if the fifty-move rule saves the
        loser. Some tables round, so the truth may be one ply more. It needs both kinds of table,
        and raises what `probe_wdl` does.
        """
        return self.probe(board, DTZ, RAISE)

    def get_dtz(self, Board board not None, default=None):
        """`probe_dtz`, or `default` where that would raise KeyError."""
        return self.probe(board, DTZ, default)

    def _may_be_rounded(self, Board board not None):
        """Whether the truth may be one ply more than `probe_dtz` has said."""
        cdef Tables tables = self.current()
        cdef Position position = position_copy(board)
        cdef Failure failure
        cdef bint rounded = False
        cdef Probe probe = Probe(&tables.library, &failure, &rounded)
        if not can_be_probed(&position) or distance_of(probe, &position, True) == FAILED:
            return True
        return rounded
