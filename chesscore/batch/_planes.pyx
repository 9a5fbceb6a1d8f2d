"""A position as the planes that a network takes. docs/arrays.md lists each layout's."""

cimport cython
from libc.stdint cimport uint16_t
from libc.string cimport memcpy, memset

from chesscore._bits cimport WHITE, Bitboard, flip_ranks, highest, pop_lowest
from chesscore._machine.intrinsics cimport prefetch
from chesscore.batch._actions cimport ACTION_COUNT, LEELA_INDEX_COUNT

include "_layouts.pxi"

LAYOUTS = ["chesscore", "pettingzoo", "alphazero", "leela"]
cdef tuple PLANE_COUNTS = (19, 111, 119, 112)

# A bitboard as 64 bytes, 16 at a time. Each rank's byte is doubled three times, to fill its cells,
# and each cell then keeps its own file's bit.
cdef extern from * nogil:
    """
    #ifdef __clang__
    #define PICKED(vector, ...) __builtin_shufflevector(vector, vector, __VA_ARGS__)
    #else
    #define PICKED(vector, ...) __builtin_shuffle(vector, (__typeof__(vector)){__VA_ARGS__})
    #endif
    typedef uint8_t Cells __attribute__((vector_size(16)));
    typedef uint16_t Pairs __attribute__((vector_size(16)));
    typedef uint32_t Fours __attribute__((vector_size(16)));
    typedef uint64_t Ranks __attribute__((vector_size(16)));
    static inline void write_bytes(uint64_t squares, uint8_t* out) {
        const Cells files = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
        Cells one = (Cells)(Ranks){squares, 0};
        Pairs two = (Pairs)PICKED(one, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7);
        Fours low = (Fours)PICKED(two, 0, 0, 1, 1, 2, 2, 3, 3);
        Fours high = (Fours)PICKED(two, 4, 4, 5, 5, 6, 6, 7, 7);
        Fours eights[4] = {
            PICKED(low, 0, 0, 1, 1), PICKED(low, 2, 2, 3, 3),
            PICKED(high, 0, 0, 1, 1), PICKED(high, 2, 2, 3, 3)};
        for (int part = 0; part < 4; part++) {
            Cells cells = (Cells)(((Cells)eights[part] & files) == files) & 1;
            __builtin_memcpy(out + 16 * part, &cells, 16);
        }
    }
    """
    void write_bytes(Bitboard squares, uint8_t* out) noexcept

# The eight cells of a rank, for each type of float.
cdef uint16_t HALVES[256][8]
cdef float FLOATS[256][8]


cdef inline uint16_t as_half(int number) noexcept nogil:
    """The float16 for a number below 2048."""
    cdef int exponent = highest(number | 1)
    return (exponent + 15) << 10 | number << (10 - exponent) & 1023 if number else 0


cdef void fill_tables() noexcept:
    cdef int rank, file
    for rank in range(256):
        for file in range(8):
            HALVES[rank][file], FLOATS[rank][file] = as_half(rank >> file & 1), rank >> file & 1


fill_tables()


cdef inline void write_counter(Counter counter, int item_size, uint8_t* out) noexcept nogil:
    cdef int number = max(0, min(counter.value, 255 if item_size == 1 else 2047)), cell
    cdef uint16_t half = as_half(number)
    cdef float single = number
    out += 64 * item_size * counter.plane
    if item_size == 1:
        memset(out, number, 64)
    elif item_size == 2:
        for cell in range(64):
            memcpy(out + 2 * cell, &half, 2)
    else:
        for cell in range(64):
            memcpy(out + 4 * cell, &single, 4)


cdef inline void write_by_plane(const Planes* planes, int item_size, uint8_t* out) noexcept nogil:
    cdef const uint8_t* ranks = <const uint8_t*>planes.bits
    cdef int row, index
    if item_size == 1:
        for index in range(planes.count):
            prefetch(out + 64 * (planes.count + index))  # the same plane of the next row
            write_bytes(planes.bits[index], out + 64 * index)
    elif item_size == 2:
        for row in range(8 * planes.count):
            memcpy(out + 16 * row, HALVES[ranks[row]], 16)
    else:
        for row in range(8 * planes.count):
            memcpy(out + 32 * row, FLOATS[ranks[row]], 32)
    for index in range(planes.counter_count):
        write_counter(planes.counters[index], item_size, out)


cdef void write_by_square(const Planes* planes, int item_size, uint8_t* out) noexcept nogil:
    """With the far rank first, as a board is drawn."""
    cdef Bitboard squares
    cdef int index, cell
    memset(out, 0, 64 * planes.count * item_size)
    for index in range(planes.count):
        squares = flip_ranks(planes.bits[index])
        while squares:
            cell = pop_lowest(&squares) * planes.count + index
            if item_size == 1:
                out[cell] = 1
            elif item_size == 2:
                memcpy(out + 2 * cell, HALVES[1], 2)
            else:
                memcpy(out + 4 * cell, FLOATS[1], 4)


cdef void write_planes(const BoardState* state, const Format* format, uint8_t* out) noexcept nogil:
    cdef Planes planes
    planes.count = planes.counter_count = 0
    planes.viewer = state.position.turn if format.relative or format.layout != OWN else WHITE
    if format.layout == OWN:
        add_own_planes(&planes, &state.position)
    elif format.layout == PETTINGZOO:
        add_pettingzoo_planes(&planes, state)
        write_by_square(&planes, format.item_size, out)
        return
    elif format.layout == ALPHAZERO:
        add_alphazero_planes(&planes, state)
    else:
        add_leela_planes(&planes, state)
    write_by_plane(&planes, format.item_size, out)


@cython.final
cdef class Encoder:
    """A choice of layout, and of the size of a cell."""

    def __cinit__(self, layout, bint relative, int item_size):
        if layout not in LAYOUTS:
            raise ValueError(f"layout must be one of {', '.join(LAYOUTS)}, not {layout!r}")
        if item_size not in (1, 2, 4):
            raise ValueError(f"a cell cannot take {item_size} bytes")
        self.format.layout = <PlaneLayout><int>LAYOUTS.index(layout)
        self.format.relative, self.format.item_size = relative, item_size
        self.format.planes_size = 64 * item_size * PLANE_COUNTS[<int>self.format.layout]
        self.format.mask_size = LEELA_INDEX_COUNT if self.format.layout == LEELA else ACTION_COUNT

    def __reduce__(self):
        layout = LAYOUTS[<int>self.format.layout]
        return Encoder, (layout, self.format.relative, self.format.item_size)

    @property
    def shape(self):
        count = PLANE_COUNTS[<int>self.format.layout]
        return (8, 8, count) if self.format.layout == PETTINGZOO else (count, 8, 8)

    @property
    def actions(self):
        return self.format.mask_size
