# From stored values to true ones. Part of _probing.pyx.
#
# Where the best move is a capture, a table holds whatever compresses best, so captures are tried
# first. Tables know nothing of en passant, and hold distances for only one side to move.

from libc.stdint cimport uint64_t

from chesscore._bitboard cimport (
    MAX_MOVES,
    Position,
    checkers_of,
    count_moves,
    has_moves,
    list_captures,
    list_moves,
    occupancy,
    pieces_of,
)
from chesscore._bits cimport (
    BACK_RANKS,
    EN_PASSANT,
    KING,
    PAWN,
    MoveCode,
    contains,
    kind_of,
    origin_of,
    popcount,
    rarely,
)
from chesscore._machine.intrinsics cimport load_acquire
from chesscore._position cimport is_capture, make_move
from chesscore.syzygy._table cimport (
    BLACK_TO_MOVE,
    DAMAGED,
    DTZ,
    LOSSES_IN_PLIES,
    MAPPED,
    MAX_MEN,
    WDL,
    WIDE_MAP,
    WINS_IN_PLIES,
    Metric,
    Part,
    Table,
    material_of,
    short_at,
)

cdef enum:
    OTHER_SIDE = FAILED + 1
    FIFTY_MOVES = 100

cdef struct Probe:
    const Library* library
    Failure* failure
    bint* rounded  # set if a distance is read that may be one ply short; or NULL


cdef inline Shelf* shelf_for(const Library* library, uint64_t material) noexcept nogil:
    cdef uint64_t place = material * 0x9E3779B97F4A7C15ULL >> 40
    while library.shelves[place & library.mask].material not in (material, 0):
        place += 1
    return &library.shelves[place & library.mask]


cdef inline int fail(Probe probe, uint64_t material, Metric metric, Table* damaged) noexcept nogil:
    probe.failure[0] = Failure(material, metric, damaged)
    return FAILED


cdef inline bint is_rounded(const Part* part, int wdl) noexcept nogil:
    return wdl & 1 or not part.flags & (WINS_IN_PLIES if wdl > 0 else LOSSES_IN_PLIES)


cdef inline int plies_from(const Part* part, int value, int wdl) noexcept nogil:
    cdef int kind = (wdl < 0) + 2 * (wdl & 1)
    if part.flags & MAPPED:
        if value >= <int>part.map_sizes[kind]:
            return DAMAGED
        value = (
            short_at(part.maps[kind] + 2 * value) if part.flags & WIDE_MAP
            else part.maps[kind][value]
        )
    if is_rounded(part, wdl):
        value *= 2
    return value + 1 + FIFTY_MOVES * (wdl & 1) if value < 10_000 else DAMAGED


cdef inline int look_up(
    Probe probe, const Position* position, Metric metric, int wdl
) noexcept nogil:
    """A result; or, given that result, the plies to a zeroing move or OTHER_SIDE."""
    cdef uint64_t material = material_of(position)
    cdef Table* table = shelf_for(probe.library, material).tables[<int>metric]
    if not table or rarely(not load_acquire(&table.is_open)) and not open_table(table):
        return fail(probe, material, metric, table)
    cdef bint swapped = not position.turn if table.is_symmetric else material != table.material
    cdef int side = position.turn == swapped, leader = 0, value
    cdef const Part* part = table.parts + side * (table.sides - 1)
    if table.has_pawns:
        leader = leading_pawn(table, position, swapped)
        part += table.sides * min(leader & 7, ~leader & 7)
    if metric == DTZ and part.flags & BLACK_TO_MOVE != side:
        if table.has_pawns or not table.is_symmetric:
            return OTHER_SIDE
    value = value_at(part, index_of(part, position, swapped, leader))
    if metric == WDL and 0 <= value <= WIN - LOSS:
        return value + LOSS
    if probe.rounded and is_rounded(part, wdl):
        probe.rounded[0] = True
    value = plies_from(part, value, wdl) if metric == DTZ and value != DAMAGED else DAMAGED
    return fail(probe, material, metric, table) if value == DAMAGED else value


cdef int resolve(
    Probe probe, const Position* position, int alpha, int beta, bint* by_capture
) noexcept nogil:
    """The result without en passant, as alpha-beta over the captures finds it."""
    cdef MoveCode moves[MAX_MOVES]
    cdef Position after
    cdef int number, value
    cdef bint ignored
    by_capture[0] = True
    if occupancy(position) == position.pieces[<int>KING]:
        return DRAW
    for number in range(list_captures(position, moves)):
        if kind_of(moves[number]) != EN_PASSANT:
            make_move(position, &after, moves[number])
            value = resolve(probe, &after, -beta, -alpha, &ignored)
            if value == FAILED:
                return FAILED
            alpha = max(alpha, -value)
            if alpha >= beta:
                return alpha
    value = look_up(probe, position, WDL, 0)
    by_capture[0] = alpha >= value
    return FAILED if value == FAILED else max(alpha, value)


cdef int with_en_passant(
    Probe probe, const Position* position, int without, bint* by_capture
) noexcept nogil:
    """Sets `by_capture` if capturing en passant is best, and otherwise leaves it."""
    cdef MoveCode moves[MAX_MOVES]
    cdef Position after
    cdef int number, value, best = LOSS, captures = 0
    cdef bint ignored
    for number in range(list_captures(position, moves)):
        if kind_of(moves[number]) == EN_PASSANT:
            make_move(position, &after, moves[number])
            value = resolve(probe, &after, LOSS, WIN, &ignored)
            if value == FAILED:
                return FAILED
            best, captures = max(best, -value), captures + 1
    if best > without or best == without > DRAW or captures == count_moves(position):
        by_capture[0] = True
        return best
    return without


cdef inline int result_of(Probe probe, const Position* position, bint* zeroes) noexcept nogil:
    """`zeroes` is set if a capture achieves the result at once."""
    cdef int wdl = resolve(probe, position, LOSS, WIN, zeroes)
    zeroes[0] = zeroes[0] and wdl > DRAW
    if rarely(position.ep_legal) and wdl != FAILED:
        return with_en_passant(probe, position, wdl, zeroes)
    return wdl


cdef inline int zeroing_now(int wdl) noexcept nogil:
    """The DTZ when the best move resets the clock."""
    return wdl * (<int>FIFTY_MOVES + 1) if wdl & 1 else wdl // 2


cdef int wins_by_pawn_move(Probe probe, const Position* position, int wdl) noexcept nogil:
    cdef MoveCode moves[MAX_MOVES]
    cdef Position after
    cdef int number, value
    cdef bint ignored
    for number in range(list_moves(position, moves)):
        if contains(position.pieces[<int>PAWN], origin_of(moves[number])):
            if not is_capture(position, moves[number]):
                make_move(position, &after, moves[number])
                value = result_of(probe, &after, &ignored)
                if value == FAILED or -value == wdl:
                    return value if value == FAILED else 1
    return False


cdef int distance_by_moving(Probe probe, const Position* position, int wdl) noexcept nogil:
    """The plies to a zeroing move, from those that the table has for the other side."""
    cdef MoveCode moves[MAX_MOVES]
    cdef Position after
    cdef int number, value, best = -FAILED if wdl > 0 else abs(zeroing_now(wdl))
    for number in range(list_moves(position, moves)):
        make_move(position, &after, moves[number])
        if not after.halfmove_clock:
            continue
        value = distance_of(probe, &after, False)
        if value == FAILED:
            return FAILED
        if wdl < 0:
            best = max(best, value + 1)
        elif value < 0:
            best = min(best, 1 - value if value < -1 or has_moves(&after) else 1)
    return OTHER_SIDE if best == -FAILED else best


cdef int distance_of(Probe probe, const Position* position, bint may_move) noexcept nogil:
    cdef bint zeroes
    cdef int wdl = result_of(probe, position, &zeroes), plies = 0
    cdef Position fresh
    if wdl == FAILED or wdl == DRAW:
        return wdl
    if wdl > DRAW and not zeroes and pieces_of(position, PAWN, position.turn):
        plies = wins_by_pawn_move(probe, position, wdl)
    if zeroes or plies:
        return FAILED if plies == FAILED else zeroing_now(wdl)
    plies = look_up(probe, position, DTZ, wdl)
    if plies == OTHER_SIDE and may_move:
        fresh = position[0]
        fresh.halfmove_clock = 0  # programs can assign any number
        plies = distance_by_moving(probe, &fresh, wdl)
    if plies == OTHER_SIDE:  # it holds neither side, or contradicts the other table
        return fail(
            probe, material_of(position), DTZ,
            shelf_for(probe.library, material_of(position)).tables[<int>DTZ],
        )
    return plies if wdl > 0 or plies == FAILED else -plies


cdef inline bint can_be_probed(const Position* position) noexcept nogil:
    """One man too many will do, since a capture may settle the matter."""
    return (
        not position.castling
        and popcount(occupancy(position)) <= MAX_MEN + 1
        and not position.pieces[<int>PAWN] & BACK_RANKS
        and popcount(pieces_of(position, KING, 0)) == popcount(pieces_of(position, KING, 1)) == 1
        and not checkers_of(position, position.turn ^ 1)
    )


cdef int probe_wdl(
    const Library* library, const Position* position, Failure* failure
) noexcept nogil:
    cdef bint zeroes
    if not can_be_probed(position):
        return fail(Probe(library, failure, NULL), 0, WDL, NULL)
    return result_of(Probe(library, failure, NULL), position, &zeroes)


cdef int probe_dtz(
    const Library* library, const Position* position, Failure* failure
) noexcept nogil:
    if not can_be_probed(position):
        return fail(Probe(library, failure, NULL), 0, DTZ, NULL)
    return distance_of(Probe(library, failure, NULL), position, True)
