"""Zobrist keys, setting a position up, and checking a move that came from outside."""

from chesscore._bitboard cimport castling_room, checkers_of, ep_capturers
from chesscore._bits cimport (
    FILE_A,
    FILE_H,
    KNIGHT,
    NO_MOVE,
    QUEEN,
    WHITE,
    highest,
    lowest,
    move_code,
    pawn_step,
    popcount,
)
from chesscore._machine.intrinsics cimport split_mix
from chesscore._ordinary cimport is_ordinary_move

cdef Position ALL_ZEROS


cdef void fill_zobrist() noexcept:
    # Users store `Board.key`, so neither the seed nor the order of these draws may change.
    cdef uint64_t state = 0
    cdef int color, piece, square
    for color in range(2):
        for piece in range(PAWN, KING + 1):
            for square in range(64):
                ZOBRIST.piece[color][piece][square] = split_mix(&state)
    for square in range(64):
        ZOBRIST.castling[square] = split_mix(&state)
    for square in range(8):
        ZOBRIST.ep_file[square] = split_mix(&state)
    ZOBRIST.white_to_move = split_mix(&state)


fill_zobrist()


cdef void clear_position(Position* position) noexcept nogil:
    position[0] = ALL_ZEROS
    position.turn = WHITE
    position.ep_square = NO_SQUARE
    position.fullmove_number = 1
    position.key = ZOBRIST.white_to_move


cdef Bitboard usable_castling(
    const Position* position, Bitboard rights, bint chess960
) noexcept nogil:
    """The rights that have their rook and king in place: at most one on each side of a king."""
    cdef Bitboard usable = 0, king, rooks, a_side, h_side
    cdef int color
    for color in range(2):
        king = pieces_of(position, KING, color)
        rooks = rights & pieces_of(position, ROOK, color) & relative_rank(color, 0)
        if not rooks or popcount(king) != 1 or not king & relative_rank(color, 0):
            continue
        if chess960:
            a_side = bit(lowest(rooks)) & (king - 1)
            h_side = bit(highest(rooks)) & ~(king - 1)
            usable |= a_side | h_side
        elif king & FILE_A << 4:
            usable |= rooks & (FILE_A | FILE_H)
    return usable


cdef uint64_t placement_key(const Position* position) noexcept nogil:
    cdef uint64_t key = 0
    cdef Bitboard squares = occupancy(position)
    cdef int square, color
    while squares:
        square = pop_lowest(&squares)
        color = contains(position.colors[1], square)
        key ^= ZOBRIST.piece[color][piece_on(position, square)][square]
    return key


cdef void settle(
    Position* position, uint64_t placement, Bitboard rights, bint chess960
) noexcept nogil:
    """Derives `castling`, `ep_legal` and `key` once the other fields have been written."""
    position.castling = usable_castling(position, rights, chess960)
    position.key = placement ^ castling_key(position.castling)
    position.key ^= ZOBRIST.white_to_move & -<uint64_t>position.turn
    position.ep_legal = False
    if position.ep_square != NO_SQUARE:
        offer_en_passant(position)


cdef bint has_chess960_rights(const Setup* setup) noexcept nogil:
    cdef Bitboard usable = usable_castling(&setup.position, setup.castling_rights, True)
    return usable & ~usable_castling(&setup.position, setup.castling_rights, False) != 0


cdef bint settle_as_either(Setup* setup, bint chess960) noexcept nogil:
    """Returns whether a FEN is Chess960: if that is declared, or if a castling right needs it."""
    chess960 = chess960 or has_chess960_rights(setup)
    settle(&setup.position, placement_key(&setup.position), setup.castling_rights, chess960)
    return chess960


cdef bint is_consistent(const Position* position) noexcept nogil:
    """Whether all that is kept up to date move by move equals what is worked out afresh."""
    cdef Position fresh = position[0]
    cdef Bitboard covered = 0, twice = position.colors[0] & position.colors[1]
    cdef int piece
    for piece in range(PAWN, KING + 1):
        twice |= covered & position.pieces[piece]
        covered |= position.pieces[piece]
    settle(&fresh, placement_key(position), position.castling, True)
    return (
        not twice
        and covered == occupancy(position) == position.colors[0] | position.colors[1]
        and fresh.key == position.key
        and fresh.castling == position.castling
        and fresh.ep_legal == position.ep_legal
    )


cdef inline MoveCode playable_pawn_move(
    const Position* position, int origin, int target, int promotion
) noexcept nogil:
    cdef int us = position.turn, step = pawn_step(us)
    cdef Bitboard occupied = occupancy(position)
    if contains(relative_rank(us, 7), target):
        if not KNIGHT <= promotion <= QUEEN:
            return NO_MOVE
    elif promotion:
        return NO_MOVE
    if contains(TABLES.pawn[us][origin], target):
        if contains(position.colors[us ^ 1], target):
            return move_code(origin, target, promotion)
        if target == position.ep_square and contains(ep_capturers(position), origin):
            return move_code(origin, target, EN_PASSANT)
    elif not contains(occupied, target) and (
        target == origin + step
        or target == origin + 2 * step
        and contains(relative_rank(us, 0) | relative_rank(us, 1), origin)
        and not contains(occupied, origin + step)
    ):
        return move_code(origin, target, promotion)
    return NO_MOVE


cdef MoveCode playable_castling(const Position* position, int king, int target) noexcept nogil:
    cdef int rook = target
    if king & 7 == 4 and not contains(pieces_of(position, ROOK, position.turn), target):
        if target == king + 2:
            rook = king | 7
        elif target == king - 2:
            rook = king & 56
    if not contains(position.castling & position.colors[position.turn], rook):
        return NO_MOVE
    if castling_room(king, rook) & occupancy(position):
        return NO_MOVE
    return move_code(king, rook, CASTLING)


cdef MoveCode playable_move(
    const Position* position, int origin, int target, int promotion
) noexcept nogil:
    """The code of a move that is legal but for king safety, or NO_MOVE. Squares are 0 to 63.

    Castling may be spelled as the king taking its rook, or as two steps from the e-file.
    """
    if not promotion and is_ordinary_move(position, origin, target):
        return move_code(origin, target, PLAIN)
    if contains(pieces_of(position, PAWN, position.turn), origin):
        return playable_pawn_move(position, origin, target, promotion)
    if contains(pieces_of(position, KING, position.turn), origin) and not promotion:
        return playable_castling(position, origin, target)
    return NO_MOVE


cdef MoveCode legal_move(
    const Position* position, int origin, int target, int promotion, bint chess960
) noexcept nogil:
    """The code of a legal move, or NO_MOVE. Chess960 castling has only its own spelling."""
    cdef MoveCode move = playable_move(position, origin, target, promotion)
    if move == NO_MOVE or chess960 and target != target_of(move) or not is_safe(position, move):
        return NO_MOVE
    return move


cdef bint gives_check(const Position* position, MoveCode move) noexcept nogil:
    cdef Position after
    make_move_or_pass(position, &after, move)
    return checkers_of(&after, after.turn) != 0
