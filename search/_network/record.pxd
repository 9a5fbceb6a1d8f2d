# A scored position as training data holds it: 32 bytes. training/_data.py has the same layout.

from libc.stdint cimport int16_t, int8_t, uint16_t, uint8_t
from libc.string cimport memset

from chesscore._bitboard cimport Position, occupancy, piece_on, pieces_of
from chesscore._bits cimport (
    BACK_RANKS,
    KING,
    NO_SQUARE,
    PAWN,
    Bitboard,
    MoveCode,
    bit,
    contains,
    pop_lowest,
    popcount,
)

cdef enum:
    UNSCORED = -32768

cdef struct Record:
    Bitboard occupied
    uint8_t pieces[16]  # from a1 on, low four bits first: the type, plus 8 for White
    int16_t score  # centipawns for White, or UNSCORED
    int8_t result  # for White: 1, 0 or -1
    uint8_t turn
    uint16_t move
    uint16_t ply


cdef inline void write_record(
    Record* record, const Position* position, int score, MoveCode move
) noexcept nogil:
    """For a valid position, which has at most 32 pieces."""
    cdef Bitboard squares = occupancy(position)
    cdef int index, square
    memset(record, 0, sizeof(Record))
    record.occupied, record.score, record.turn, record.move = squares, score, position.turn, move
    record.ply = min(65535, 2 * min(32768, position.fullmove_number) - 1 - position.turn)
    for index in range(min(32, popcount(squares))):
        square = pop_lowest(&squares)
        record.pieces[index >> 1] |= (
            piece_on(position, square) + 8 * contains(position.colors[1], square)
        ) << 4 * (index & 1)


cdef inline int piece_code(const Record* record, int index) noexcept nogil:
    return record.pieces[index >> 1] >> 4 * (index & 1) & 15


cdef inline bint read_record(const Record* record, Position* position) noexcept nogil:
    """Sets up the pieces and the turn. Returns whether the record is sound."""
    cdef Bitboard squares = record.occupied, square
    cdef int index, code
    memset(position, 0, sizeof(Position))
    if popcount(squares) > 32 or record.turn > 1 or not -1 <= record.result <= 1:
        return False
    position.pieces[0], position.turn, position.ep_square = squares, record.turn, NO_SQUARE
    for index in range(popcount(squares)):
        square, code = bit(pop_lowest(&squares)), piece_code(record, index)
        if not PAWN <= code & 7 <= KING:
            return False
        position.pieces[code & 7] |= square
        position.colors[code >> 3] |= square
    return not position.pieces[<int>PAWN] & BACK_RANKS and (
        popcount(pieces_of(position, KING, 0)) == popcount(pieces_of(position, KING, 1)) == 1
    )
