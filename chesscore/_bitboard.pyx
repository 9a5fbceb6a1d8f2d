"""Attack tables and the legal move generator: lists, counts, captures and the first move."""

cimport chesscore._machine.inlining
from chesscore._bits cimport (
    ALL_SQUARES,
    BACK_RANKS,
    CASTLING,
    EN_PASSANT,
    PLAIN,
    RANK_1,
    highest,
    kind_of,
    move_code,
    origin_of,
    pawn_step,
    pop_highest,
    popcount,
    rotated,
    target_of,
)
from chesscore._moveset cimport EVERY_MOVE, FIRST_MOVE, ONLY_COUNT, MoveSet, Wanted, find_moves

include "_attack_tables.pxi"


cdef Bitboard legal_ep_capturers(const Position* position) noexcept nogil:
    # Two pawns leave one rank at once, which pins cannot describe: look at the result instead.
    cdef Bitboard candidates = ep_capturers(position), capturers = 0
    cdef int origin
    while candidates:
        origin = pop_lowest(&candidates)
        if not exposes_king(position, origin, position.ep_square, position.ep_square ^ 8):
            capturers |= bit(origin)
    return capturers


cdef inline bint has_one_king(const Position* position) noexcept nogil:
    return popcount(pieces_of(position, KING, position.turn)) == 1


cdef inline MoveCode* write_promotions(MoveCode* out, int origin, int target) noexcept nogil:
    cdef int choice
    for choice in range(4):
        out[choice] = move_code(origin, target, QUEEN - choice)
    return out + 4


cdef inline MoveCode* write_targets(MoveCode* out, int origin, Bitboard targets) noexcept nogil:
    """Highest target first. Filling backwards avoids the scan from the top, slow on AMD."""
    cdef MoveCode* end = out + popcount(targets)
    out = end
    while targets:
        out -= 1
        out[0] = move_code(origin, pop_lowest(&targets), PLAIN)
    return end


cdef inline MoveCode* write_pawn_moves(MoveCode* out, int step, Bitboard targets) noexcept nogil:
    """Promotions first, then the other moves; each from the highest target down."""
    cdef MoveCode* end
    cdef int target
    while rarely(targets & BACK_RANKS != 0):
        target = highest(targets & BACK_RANKS)
        targets ^= bit(target)
        out = write_promotions(out, target - step, target)
    out = end = out + popcount(targets)
    while targets:
        target = pop_lowest(&targets)
        out -= 1
        out[0] = move_code(target - step, target, PLAIN)
    return end


cdef inline MoveCode* write_castling(
    MoveCode* out, const Position* position, Bitboard rooks
) noexcept nogil:
    while rarely(rooks != 0):
        out[0] = move_code(
            lowest(pieces_of(position, KING, position.turn)), pop_highest(&rooks), CASTLING
        )
        out += 1
    return out


cdef inline MoveCode* write_en_passant(
    MoveCode* out, const Position* position, Bitboard capturers
) noexcept nogil:
    while rarely(capturers != 0):
        out[0] = move_code(pop_highest(&capturers), position.ep_square, EN_PASSANT)
        out += 1
    return out


cdef inline MoveCode* write_any_order(
    MoveCode* out, const Position* position, const MoveSet* found
) noexcept nogil:
    cdef int step = pawn_step(position.turn), mover
    out = write_pawn_moves(out, step - 1, found.west_captures)
    out = write_pawn_moves(out, step + 1, found.east_captures)
    for mover in range(found.movers):
        out = write_targets(out, found.origins[mover], found.targets[mover])
    out = write_pawn_moves(out, step, found.pushes)
    out = write_pawn_moves(out, 2 * step, found.double_pushes)
    out = write_castling(out, position, found.castling_rooks)
    return write_en_passant(out, position, found.ep_capturers)


cdef inline MoveCode* write_pawn_captures_in_order(
    MoveCode* out, int step, const MoveSet* found
) noexcept nogil:
    cdef Bitboard eastward = rotated(found.east_captures, -step - 1)
    cdef Bitboard westward = rotated(found.west_captures, -step + 1)
    cdef Bitboard capturers = eastward | westward
    cdef int origin
    while capturers:
        origin = pop_highest(&capturers)
        out = write_pawn_moves(out, step + 1, rotated(eastward & bit(origin), step + 1))
        out = write_pawn_moves(out, step - 1, rotated(westward & bit(origin), step - 1))
    return out


cdef MoveCode* write_in_order(
    MoveCode* out, const Position* position, const MoveSet* found
) noexcept nogil:
    """python-chess's order: pieces, castling, pawn captures, pushes, double pushes, en passant.

    Each group runs from h8 down to a1. A king in check goes before the other pieces.
    """
    cdef Bitboard targets_from[64]
    cdef Bitboard origins = 0, king = pieces_of(position, KING, position.turn)
    cdef int step = pawn_step(position.turn), mover, origin
    for mover in range(found.movers):
        origins |= bit(found.origins[mover])
        targets_from[found.origins[mover]] = found.targets[mover]
    if found.checkers and origins & king:
        origins ^= king
        out = write_targets(out, lowest(king), targets_from[lowest(king)])
    while origins:
        origin = pop_highest(&origins)
        out = write_targets(out, origin, targets_from[origin])
    out = write_castling(out, position, found.castling_rooks)
    out = write_pawn_captures_in_order(out, step, found)
    out = write_pawn_moves(out, step, found.pushes & ~RANK_1)
    out = write_pawn_moves(out, step, found.pushes & RANK_1)
    out = write_pawn_moves(out, 2 * step, found.double_pushes)
    return write_en_passant(out, position, found.ep_capturers)


cdef int list_pseudo_legal(
    const Position* position, Bitboard origins, Bitboard targets, MoveCode* moves
) noexcept nogil:
    cdef MoveSet found
    find_moves(position, False, origins, targets, EVERY_MOVE, &found)
    return <int>(write_in_order(moves, position, &found) - moves)


cdef int list_without_one_king(
    const Position* position, Bitboard origins, Bitboard targets, MoveCode* moves
) noexcept nogil:
    """With no king or several, pins mean nothing and nobody castles: test each move's result."""
    cdef int kept = 0, index, target, victim
    for index in range(list_pseudo_legal(position, origins, targets, moves)):
        target = target_of(moves[index])
        victim = target ^ 8 if kind_of(moves[index]) == EN_PASSANT else target
        if not exposes_king(position, origin_of(moves[index]), target, victim):
            moves[kept] = moves[index]
            kept += 1
    return kept


cdef int count_without_one_king(const Position* position) noexcept nogil:
    cdef MoveCode moves[MAX_MOVES]
    return list_without_one_king(position, ALL_SQUARES, ALL_SQUARES, moves)


cdef int list_in_order(
    const Position* position, bint legal, Bitboard origins, Bitboard targets, MoveCode* moves
) noexcept nogil:
    cdef MoveSet found
    if not legal:
        return list_pseudo_legal(position, origins, targets, moves)
    if rarely(not has_one_king(position)):
        return list_without_one_king(position, origins, targets, moves)
    find_moves(position, True, origins, targets, EVERY_MOVE, &found)
    return <int>(write_in_order(moves, position, &found) - moves)


cdef inline int list_legal(
    const Position* position, Bitboard targets, MoveCode* moves
) noexcept nogil:
    cdef MoveSet found
    if rarely(not has_one_king(position)):
        return list_without_one_king(position, ALL_SQUARES, targets, moves)
    find_moves(position, True, ALL_SQUARES, targets, EVERY_MOVE, &found)
    return <int>(write_any_order(moves, position, &found) - moves)


cdef int list_moves(const Position* position, MoveCode* moves) noexcept nogil:
    return list_legal(position, ALL_SQUARES, moves)


cdef int list_captures(const Position* position, MoveCode* moves) noexcept nogil:
    cdef MoveCode* out = moves + list_legal(position, position.colors[position.turn ^ 1], moves)
    if rarely(position.ep_legal):
        out = write_en_passant(out, position, legal_ep_capturers(position))
    return <int>(out - moves)


cdef inline int count_legal(const Position* position, Wanted wanted) noexcept nogil:
    cdef MoveSet found
    if rarely(not has_one_king(position)):
        return count_without_one_king(position)
    find_moves(position, True, ALL_SQUARES, ALL_SQUARES, wanted, &found)
    return found.count


cdef int count_moves(const Position* position) noexcept nogil:
    return count_legal(position, ONLY_COUNT)


cdef bint has_moves(const Position* position) noexcept nogil:
    return count_legal(position, FIRST_MOVE) != 0
