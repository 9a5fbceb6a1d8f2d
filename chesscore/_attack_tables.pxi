# Fills TABLES at import. Part of _bitboard.pyx.

from chesscore._bits cimport ALL_SQUARES, FILE_A, Bitboard, bit, pop_lowest


cdef Bitboard walk(int square, int file_step, int rank_step, Bitboard occupied) noexcept:
    """The squares reached by repeating a step, up to and including the first occupied one."""
    cdef Bitboard reached = 0
    cdef int file = (square & 7) + file_step, rank = (square >> 3) + rank_step
    while 0 <= file < 8 and 0 <= rank < 8 and not reached & occupied:
        reached |= bit(8 * rank + file)
        file += file_step
        rank += rank_step
    return reached


cdef Bitboard walk_four_ways(int square, int file_step, int rank_step, Bitboard occupied) noexcept:
    """A walk and its three quarter turns."""
    return (
        walk(square, file_step, rank_step, occupied)
        | walk(square, -rank_step, file_step, occupied)
        | walk(square, -file_step, -rank_step, occupied)
        | walk(square, rank_step, -file_step, occupied)
    )


cdef void fill_slides() noexcept:
    cdef Bitboard on_rank, on_file
    cdef int place, inner, index
    for inner in range(64):
        on_rank, on_file = inner << 1, 0
        for index in range(8):
            on_file |= (on_rank >> index & 1) << 8 * index
        for place in range(8):
            TABLES.across[place][inner] = FILE_A * (
                walk(place, 1, 0, on_rank) | walk(place, -1, 0, on_rank)
            )
            TABLES.along[place][file_index(on_file)] = (
                walk(8 * place, 0, 1, on_file) | walk(8 * place, 0, -1, on_file)
            )


cdef Bitboard fill_line(int square, int file_step, int rank_step) noexcept:
    cdef Bitboard line = (
        walk(square, file_step, rank_step, 0) | walk(square, -file_step, -rank_step, 0)
    )
    cdef Bitboard others = line
    cdef int other
    line |= bit(square)
    while others:
        other = pop_lowest(&others)
        TABLES.line[square][other] = line
        TABLES.between[square][other] = (
            line & (bit(max(square, other)) - (bit(min(square, other)) << 1))
        )
    return line


cdef void fill_tables() noexcept:
    cdef int square, color, forward
    fill_slides()
    for square in range(64):
        TABLES.diagonals[square] = walk_four_ways(square, 1, 1, 0)
        TABLES.straights[square] = walk_four_ways(square, 1, 0, 0)
        TABLES.knight[square] = (
            walk_four_ways(square, 1, 2, ALL_SQUARES) | walk_four_ways(square, 2, 1, ALL_SQUARES)
        )
        TABLES.king[square] = (
            walk_four_ways(square, 1, 0, ALL_SQUARES) | walk_four_ways(square, 1, 1, ALL_SQUARES)
        )
        fill_line(square, 1, 0)
        fill_line(square, 0, 1)
        for color in range(2):
            forward = 2 * color - 1
            TABLES.slant[color][square] = fill_line(square, -1, forward)
            TABLES.pawn[color][square] = (
                walk(square, -1, forward, ALL_SQUARES) | walk(square, 1, forward, ALL_SQUARES)
            )


fill_tables()
