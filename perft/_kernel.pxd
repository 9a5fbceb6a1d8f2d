# What the walk asks of a kernel. Positions must be regular (see _walk.pyx), have the same side to
# move, and come from one game, so that they castle from the same squares.

from libc.stdint cimport uint64_t

from chesscore._bitboard cimport Position

cdef enum:
    KERNEL_DEPTH = 6  # the most plies; their leaves cannot overflow 64 bits
    KERNEL_POSITIONS = 64  # the most in one call

cdef struct Kernel:
    size_t workspace_size  # of the memory that each thread must give it, aligned to 64 bytes
    # The leaves below all of the positions together. It gives up when `stop` is not 0.
    uint64_t (*count_all)(
        void* workspace, const Position* positions, int count, int depth, const uint64_t* stop
    ) noexcept nogil
    # The leaves two plies below each.
    void (*count_each)(
        void* workspace, const Position* positions, int count, uint64_t* leaves
    ) noexcept nogil
