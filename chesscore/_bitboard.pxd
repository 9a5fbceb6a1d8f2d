# The position, the attack tables and the move generator.

from libc.stdint cimport int64_t, uint64_t, uint8_t

from chesscore._bits cimport (
    BISHOP,
    FILE_A,
    KING,
    KNIGHT,
    NO_SQUARE,
    PAWN,
    QUEEN,
    ROOK,
    Bitboard,
    MoveCode,
    bit,
    castled_king,
    castled_rook,
    lowest,
    pop_lowest,
    rank_through,
    rarely,
    relative_rank,
)

cdef enum:
    # No square is reached by more than 16 pieces (8 lines, 8 jumps) and no piece reaches more than
    # 27 squares, so n pieces have at most min(27n, 16(64 - n)) <= 640 moves. Underpromotions add
    # at most 3 * 22 and castling 2. This holds for any placement, possible or not.
    MAX_MOVES = 768

cdef struct Position:
    Bitboard pieces[7]  # by type; slot 0 holds every occupied square
    Bitboard colors[2]
    Bitboard castling  # rooks that may castle; each has its side's only king on its rank
    uint64_t key  # Zobrist key
    int64_t halfmove_clock
    int64_t fullmove_number
    uint8_t turn
    uint8_t ep_square  # the square that a pawn just skipped, or NO_SQUARE
    uint8_t ep_legal  # whether a pawn can legally capture there; only then is it in the key

cdef struct AttackTables:
    # Sliding attacks, by the slider's place on its line and the line's six inner squares. They
    # fill 8 KB, so they stay in the cache between calls from Python; magic tables do not.
    Bitboard across[8][64]  # by file; repeated on every rank, to be masked to one line
    Bitboard along[8][64]  # by rank; on the a-file
    Bitboard pawn[2][64]
    Bitboard knight[64]
    Bitboard king[64]
    Bitboard diagonals[64]  # a bishop's attacks on an empty board
    Bitboard straights[64]  # a rook's
    Bitboard slant[2][64]  # the line on which each side's pawns capture towards the a-file
    Bitboard between[64][64]  # ends left out; empty unless the squares are aligned
    Bitboard line[64][64]  # edge to edge; empty unless the squares are aligned

# One struct, so that other modules reach every table through one pointer.
cdef AttackTables TABLES

# Each returns the number of moves. Buffers hold MAX_MOVES.
cdef int list_moves(const Position* position, MoveCode* moves) noexcept nogil
cdef int list_captures(const Position* position, MoveCode* moves) noexcept nogil
cdef int count_moves(const Position* position) noexcept nogil
cdef bint has_moves(const Position* position) noexcept nogil
cdef int list_in_order(
    const Position* position, bint legal, Bitboard origins, Bitboard targets, MoveCode* moves
) noexcept nogil

cdef Bitboard legal_ep_capturers(const Position* position) noexcept nogil


cdef inline Bitboard slanted_attacks(int square, Bitboard line, Bitboard occupied) noexcept nogil:
    # The multiplication stacks every rank's square of the line onto the top rank.
    return TABLES.across[square & 7][(occupied & line) * (FILE_A << 1) >> 58] & line


cdef inline Bitboard bishop_attacks(int square, Bitboard occupied) noexcept nogil:
    return (
        slanted_attacks(square, TABLES.slant[0][square], occupied)
        | slanted_attacks(square, TABLES.slant[1][square], occupied)
    )


cdef inline Bitboard file_index(Bitboard a_file) noexcept nogil:
    # Multiplying by the c2-h7 diagonal lays the a-file along the top rank.
    return (a_file & FILE_A) * 0x0080402010080400ULL >> 58


cdef inline Bitboard rook_attacks(int square, Bitboard occupied) noexcept nogil:
    return (
        TABLES.across[square & 7][occupied >> (square & 56) >> 1 & 63] & rank_through(square)
        | TABLES.along[square >> 3][file_index(occupied >> (square & 7))] << (square & 7)
    )


cdef inline Bitboard piece_attacks(
    int piece, int color, int square, Bitboard occupied
) noexcept nogil:
    if piece == PAWN:
        return TABLES.pawn[color][square]
    if piece == KNIGHT:
        return TABLES.knight[square]
    if piece == BISHOP:
        return bishop_attacks(square, occupied)
    if piece == ROOK:
        return rook_attacks(square, occupied)
    if piece == QUEEN:
        return bishop_attacks(square, occupied) | rook_attacks(square, occupied)
    return TABLES.king[square] if piece == KING else 0


cdef inline Bitboard occupancy(const Position* position) noexcept nogil:
    return position.pieces[0]


cdef inline Bitboard pieces_of(const Position* position, int piece, int color) noexcept nogil:
    return position.pieces[piece] & position.colors[color]


cdef inline Bitboard diagonal_sliders(const Position* position) noexcept nogil:
    return position.pieces[<int>BISHOP] | position.pieces[<int>QUEEN]


cdef inline Bitboard straight_sliders(const Position* position) noexcept nogil:
    return position.pieces[<int>ROOK] | position.pieces[<int>QUEEN]


cdef inline int piece_on(const Position* position, int square) noexcept nogil:
    """The piece's type, or 0, assembled bit by bit so that there is no branch to mispredict."""
    cdef const Bitboard* by_type = &position.pieces[0]
    return <int>(
        ((by_type[<int>PAWN] | diagonal_sliders(position)) >> square & 1)
        + ((by_type[<int>KNIGHT] | by_type[<int>BISHOP] | by_type[<int>KING]) >> square & 1) * 2
        + ((straight_sliders(position) | by_type[<int>KING]) >> square & 1) * 4
    )


cdef inline Bitboard attackers_of(
    const Position* position, int color, int square, Bitboard occupied
) noexcept nogil:
    return position.colors[color] & (
        TABLES.pawn[color ^ 1][square] & position.pieces[<int>PAWN]
        | TABLES.knight[square] & position.pieces[<int>KNIGHT]
        | TABLES.king[square] & position.pieces[<int>KING]
        | bishop_attacks(square, occupied) & diagonal_sliders(position)
        | rook_attacks(square, occupied) & straight_sliders(position)
    )


cdef inline Bitboard attackers_of_any(
    const Position* position, int color, Bitboard squares, Bitboard occupied
) noexcept nogil:
    cdef Bitboard attackers = 0
    while squares:
        attackers |= attackers_of(position, color, pop_lowest(&squares), occupied)
    return attackers


cdef inline Bitboard checkers_of(const Position* position, int color) noexcept nogil:
    """The pieces that attack any king of that side."""
    return attackers_of_any(
        position, color ^ 1, pieces_of(position, KING, color), occupancy(position)
    )


cdef inline Bitboard snipers_of(const Position* position, int color, int square) noexcept nogil:
    """That side's sliders that would attack the square on an empty board."""
    return position.colors[color] & (
        TABLES.diagonals[square] & diagonal_sliders(position)
        | TABLES.straights[square] & straight_sliders(position)
    )


cdef inline bint exposes_king(
    const Position* position, int origin, int target, int victim
) noexcept nogil:
    """Whether a king of the mover is attacked after a move that empties the victim's square."""
    cdef Bitboard kings = pieces_of(position, KING, position.turn)
    cdef Bitboard taken = bit(target) | bit(victim) & position.pieces[<int>PAWN]
    cdef Bitboard occupied = occupancy(position) & ~(bit(origin) | bit(victim)) | bit(target)
    if kings & bit(origin):
        kings ^= bit(origin) | bit(target)
    return attackers_of_any(position, position.turn ^ 1, kings, occupied) & ~taken != 0


cdef inline Bitboard ep_capturers(const Position* position) noexcept nogil:
    """The pawns that could capture en passant if king safety did not matter."""
    cdef int us = position.turn
    if position.ep_square == NO_SQUARE or occupancy(position) & bit(position.ep_square):
        return 0
    return (
        TABLES.pawn[us ^ 1][position.ep_square]
        & pieces_of(position, PAWN, us)
        & relative_rank(us, 4)
    )


cdef inline Bitboard castling_walk(int king, int rook) noexcept nogil:
    """The squares that must not be attacked: the king's whole way, both ends included."""
    cdef int arrival = castled_king(king, rook)
    return TABLES.between[king][arrival] | bit(king) | bit(arrival)


cdef inline Bitboard castling_room(int king, int rook) noexcept nogil:
    """The squares that must be empty."""
    cdef int arrival = castled_rook(king, rook)
    cdef Bitboard both_ways = castling_walk(king, rook) | TABLES.between[rook][arrival]
    return (both_ways | bit(arrival)) & ~(bit(king) | bit(rook))


cdef inline bint castling_is_safe(const Position* position, int king, int rook) noexcept nogil:
    # Both pieces are lifted: in Chess960 the rook may be all that shields the king's new square.
    cdef Bitboard occupied = occupancy(position) ^ bit(king) ^ bit(rook)
    return not attackers_of_any(position, position.turn ^ 1, castling_walk(king, rook), occupied)


cdef inline Bitboard castling_rooks(const Position* position) noexcept nogil:
    """The rooks with which the side to move can legally castle."""
    cdef Bitboard candidates = position.castling & position.colors[position.turn], rooks = 0
    cdef int king, rook
    while candidates:
        king = lowest(pieces_of(position, KING, position.turn))
        rook = pop_lowest(&candidates)
        if rarely(not castling_room(king, rook) & occupancy(position)):
            if castling_is_safe(position, king, rook):
                rooks |= bit(rook)
    return rooks
