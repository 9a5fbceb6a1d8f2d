"""The perft kernel: counts the two plies below a position, several children at a time.

One source is built for each processor level. It assumes a regular position (see _walk.pyx).

The core finds a parent's moves. Each lane then makes one of them and counts the replies with
shifts, fills and popcounts: no table look-up and no branch for each child. What a calm move
cannot change, the pins and the king's own moves, is worked out once for the parent.
"""

cimport chesscore._machine.inlining
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport uint64_t

from chesscore._bitboard cimport (
    MAX_MOVES,
    TABLES,
    Position,
    castling_room,
    castling_walk,
    count_moves,
    diagonal_sliders,
    legal_ep_capturers,
    pieces_of,
    straight_sliders,
)
from chesscore._bits cimport (
    ALL_SQUARES,
    BACK_RANKS,
    BLACK,
    EN_PASSANT,
    FILE_A,
    FILE_H,
    KING,
    KNIGHT,
    PAWN,
    WHITE,
    Bitboard,
    bit,
    castled_king,
    castled_rook,
    file_through,
    lowest,
    move_code,
    pawn_step,
    pop_lowest,
    popcount,
    rank_through,
    rotated,
)
from chesscore._moveset cimport EVERY_MOVE, MoveSet, find_moves
from chesscore._position cimport make_move, toggle_piece
from chesscore.perft._vectors cimport (
    LANE_COUNT,
    first_lanes,
    lanes,
    load,
    splat,
    store,
    sum_lanes,
    total,
    where_zero,
)

cdef Bitboard RAYS_UP[64][10]  # by square and step
cdef Bitboard CASTLING_WALKS[64][8]  # by the king's square and the rook's file
cdef Bitboard CASTLING_ROOMS[64][8]

include "_fills.pxi"
include "_survey.pxi"
include "_replies.pxi"

cdef enum:
    CAPACITY = MAX_MOVES + 8  # room to round up to whole vectors

# The mover's side of the children whose replies need the full count.
cdef struct Armies:
    Bitboard pawns[CAPACITY]
    Bitboard knights[CAPACITY]
    Bitboard diagonal[CAPACITY]
    Bitboard straight[CAPACITY]
    Bitboard king[CAPACITY]

# Ordinary moves, each as its two squares. Sharp ones grow down from the middle of a buffer and
# calm ones up, so calm moves can fill the last vector of sharp ones.
cdef struct Sorted:
    Bitboard* sharp
    Bitboard* calm
    Bitboard felt  # see the Survey; every square, if all moves are to be counted one by one
    int inert


cdef inline int king_of(const Position* position, int color) noexcept nogil:
    return lowest(pieces_of(position, KING, color))


cdef inline Bitboard without_inert(
    Sorted* moves, Bitboard targets, Bitboard from_felt_squares
) noexcept nogil:
    cdef Bitboard inert = targets & ~(moves.felt | from_felt_squares)
    moves.inert += popcount(inert)
    return targets ^ inert


cdef inline void sort_piece_moves(
    Sorted* moves, Bitboard origin, Bitboard targets, Bitboard sharp_squares
) noexcept nogil:
    cdef Bitboard sharp = targets & (sharp_squares | -<Bitboard>(origin & sharp_squares != 0))
    targets = without_inert(moves, targets ^ sharp, -<Bitboard>(origin & moves.felt != 0))
    while targets:
        moves.calm[0] = origin | targets & -targets
        moves.calm += 1
        targets &= targets - 1
    while sharp:
        moves.sharp -= 1
        moves.sharp[0] = origin | sharp & -sharp
        sharp &= sharp - 1


cdef inline void sort_pawn_moves(
    Sorted* moves, int step, Bitboard targets, Bitboard sharp_squares
) noexcept nogil:
    cdef Bitboard sharp = targets & ~BACK_RANKS & (sharp_squares | rotated(sharp_squares, step))
    targets = without_inert(moves, targets & ~BACK_RANKS & ~sharp, rotated(moves.felt, step))
    while targets:
        moves.calm[0] = targets & -targets | rotated(targets & -targets, -step)
        moves.calm += 1
        targets &= targets - 1
    while sharp:
        moves.sharp -= 1
        moves.sharp[0] = sharp & -sharp | rotated(sharp & -sharp, -step)
        sharp &= sharp - 1


cdef inline void stage_unchanged(
    Armies* armies, int index, const Position* parent, int us
) noexcept nogil:
    armies.pawns[index] = pieces_of(parent, PAWN, us)
    armies.knights[index] = pieces_of(parent, KNIGHT, us)
    armies.diagonal[index] = diagonal_sliders(parent) & parent.colors[us]
    armies.straight[index] = straight_sliders(parent) & parent.colors[us]
    armies.king[index] = pieces_of(parent, KING, us)


cdef inline int stage_promotions(
    Armies* armies, int staged, const Position* parent, int step, Bitboard targets, int us
) noexcept nogil:
    cdef Bitboard target
    cdef int index
    targets &= BACK_RANKS
    while targets:
        target = bit(pop_lowest(&targets))
        for index in range(staged, staged + 4):
            stage_unchanged(armies, index, parent, us)
            armies.pawns[index] ^= rotated(target, -step)
        armies.knights[staged] |= target
        armies.diagonal[staged + 1] |= target
        armies.straight[staged + 2] |= target
        armies.diagonal[staged + 3] |= target
        armies.straight[staged + 3] |= target
        staged += 4
    return staged


cdef inline int stage_special_moves(
    Armies* armies, const Position* parent, const MoveSet* found, int us
) noexcept nogil:
    """Promotions and castling, which are more than one piece changing squares."""
    cdef Bitboard rooks = found.castling_rooks
    cdef int staged = 0, step = pawn_step(us), king, rook
    if (found.pushes | found.west_captures | found.east_captures) & BACK_RANKS:
        staged = stage_promotions(armies, staged, parent, step, found.pushes, us)
        staged = stage_promotions(armies, staged, parent, step - 1, found.west_captures, us)
        staged = stage_promotions(armies, staged, parent, step + 1, found.east_captures, us)
    while rooks:
        king, rook = king_of(parent, us), pop_lowest(&rooks)
        stage_unchanged(armies, staged, parent, us)
        armies.king[staged] = bit(castled_king(king, rook))
        armies.straight[staged] ^= bit(rook) ^ bit(castled_rook(king, rook))
        staged += 1
    return staged


cdef inline lanes after_move(Bitboard pieces, lanes move) noexcept nogil:
    return (move & ~where_zero(move & pieces)) ^ pieces


cdef inline void stage_moves(
    Armies* armies, int index, const Position* parent, lanes move, int us
) noexcept nogil:
    cdef Bitboard own = parent.colors[us]
    store(armies.pawns + index, after_move(pieces_of(parent, PAWN, us), move))
    store(armies.knights + index, after_move(pieces_of(parent, KNIGHT, us), move))
    store(armies.diagonal + index, after_move(diagonal_sliders(parent) & own, move))
    store(armies.straight + index, after_move(straight_sliders(parent) & own, move))
    store(armies.king + index, after_move(pieces_of(parent, KING, us), move))


cdef inline uint64_t count_en_passant(
    const Position* parent, const MoveSet* found, int us
) noexcept nogil:
    """Replies to en passant captures, and replies that are en passant: both left to the core."""
    cdef Bitboard capturers = found.ep_capturers, rivals = pieces_of(parent, PAWN, us ^ 1)
    cdef Bitboard pushes = found.double_pushes & ((rivals & ~FILE_A) >> 1 | (rivals & ~FILE_H) << 1)
    cdef uint64_t count = 0
    cdef Position child
    cdef int target
    while capturers:
        make_move(parent, &child, move_code(pop_lowest(&capturers), parent.ep_square, EN_PASSANT))
        count += count_moves(&child)
    while pushes:
        target = pop_lowest(&pushes)
        child = parent[0]
        toggle_piece(&child, us, PAWN, target ^ 16)
        toggle_piece(&child, us, PAWN, target)
        child.turn, child.ep_square = us ^ 1, target ^ 8
        count += popcount(legal_ep_capturers(&child))
    return count


cdef inline uint64_t count_sharp(
    const Defence* defence, const Armies* armies, int children, bint any_straight,
    bint any_diagonal, int them,
) noexcept nogil:
    cdef lanes counts = splat(0)
    cdef Army army
    cdef int index
    for index from 0 <= index < children by LANE_COUNT:
        army.pawns = load(armies.pawns + index)
        army.knights = load(armies.knights + index)
        army.diagonal = load(armies.diagonal + index)
        army.straight = load(armies.straight + index)
        army.king = load(armies.king + index)
        counts = counts + (
            count_sharp_replies(defence, &army, any_straight, any_diagonal, them)
            & first_lanes(children - index)
        )
    return sum_lanes(counts)


cdef inline uint64_t count_calm(
    const Defence* defence, Bitboard attackers, Bitboard attacked, Bitboard pinned,
    const Bitboard* moves, int children, int last_weight, int them
) noexcept nogil:
    """The last child counts `last_weight` times."""
    cdef int king = defence.king, index
    cdef Bitboard unpinned = defence.men & ~pinned
    cdef lanes counts = splat(0), replies = splat(0), moved, defenders
    cdef uint64_t last[LANE_COUNT]
    cdef lanes king_moves = popcount(TABLES.king[king] & ~defence.men & ~attacked) + count_castling(
        defence, splat(attacked), splat(~(attackers | defence.men)), splat(unpinned)
    )
    cdef Freedom free
    for index from 0 <= index < children by LANE_COUNT:
        moved = load(moves + index) ^ attackers
        defenders = ~moved & defence.men
        free.anywhere = defenders & unpinned
        free.vertical = defenders & (unpinned | file_through(king))
        free.horizontal = defenders & (unpinned | rank_through(king))
        free.north_east = defenders & (unpinned | TABLES.slant[<int>BLACK][king])
        free.north_west = defenders & (unpinned | TABLES.slant[<int>WHITE][king])
        replies = king_moves + total(
            tally_men_moves(defence, &free, ~(moved | defenders), ~defenders, them)
        )
        counts = counts + (first_lanes(children - index) & replies)
    store(last, replies)
    return sum_lanes(counts) + (last_weight - 1) * last[(children - 1) & (LANE_COUNT - 1)]


cdef inline uint64_t count_parent(
    const Position* parent, const Survey* survey, int lane, bint shortcut, int us
) noexcept nogil:
    cdef Bitboard buffer[2 * CAPACITY]
    cdef Bitboard* middle = buffer + <int>CAPACITY
    cdef Sorted moves = Sorted(middle, middle, survey.felt[lane] if shortcut else ALL_SQUARES, 0)
    cdef Bitboard own = parent.colors[us], men = parent.colors[us ^ 1]
    cdef Bitboard sharp_for_pawns = survey.sharp[<int>PAWN][lane]
    cdef int step = pawn_step(us), index
    cdef MoveSet found
    cdef Armies armies
    find_moves(parent, True, ALL_SQUARES, ALL_SQUARES, EVERY_MOVE, &found)
    for index in range(found.movers):
        sort_piece_moves(
            &moves,
            bit(found.origins[index]),
            found.targets[index],
            survey.sharp[found.types[index]][lane],
        )
    sort_pawn_moves(&moves, step, found.pushes, sharp_for_pawns)
    sort_pawn_moves(&moves, 2 * step, found.double_pushes, sharp_for_pawns)
    sort_pawn_moves(&moves, step - 1, found.west_captures, sharp_for_pawns)
    sort_pawn_moves(&moves, step + 1, found.east_captures, sharp_for_pawns)

    cdef int special = stage_special_moves(&armies, parent, &found, us)
    cdef int children = special + <int>(moves.calm - moves.sharp)
    cdef int sharp = special + <int>(middle - moves.sharp)
    sharp = min(children, (sharp + LANE_COUNT - 1) & -LANE_COUNT)
    cdef uint64_t count = count_en_passant(parent, &found, us)
    for index from special <= index < sharp by LANE_COUNT:
        stage_moves(&armies, index, parent, load(moves.sharp + (index - special)), us)

    cdef Defence defence = Defence(
        men,
        men & parent.pieces[<int>PAWN],
        men & parent.pieces[<int>KNIGHT],
        men & diagonal_sliders(parent),
        men & straight_sliders(parent),
        men & parent.castling & survey.castling_rooms[lane],
        king_of(parent, us ^ 1),
    )
    if shortcut:  # one lane in which nothing moves stands for all the inert moves
        moves.calm[0] = 0
    count += count_calm(
        &defence, own, survey.attacked[lane], survey.pinned[lane], moves.sharp + (sharp - special),
        children - sharp + shortcut, moves.inert if shortcut else 1, us ^ 1,
    )
    return count + count_sharp(
        &defence, &armies, sharp,
        own & straight_sliders(parent) != 0 or special != 0,
        own & diagonal_sliders(parent) != 0 or special != 0,
        us ^ 1,
    )


cdef inline void count_for_side(
    const Position* parents, int parent_count, uint64_t* counts, bint shortcut, int us
) noexcept nogil:
    cdef Survey survey
    cdef int first, lane
    for first from 0 <= first < parent_count by LANE_COUNT:
        for lane in range(LANE_COUNT):
            enter_parent(&survey, lane, &parents[min(first + lane, parent_count - 1)], us)
        run_survey(&survey, us)
        if shortcut:
            find_felt_squares(&survey, us ^ 1)
        for lane in range(min(<int>LANE_COUNT, parent_count - first)):
            counts[first + lane] = count_parent(&parents[first + lane], &survey, lane, shortcut, us)


cdef inline void count_two_plies(
    const Position* parents, int parent_count, uint64_t* counts, bint shortcut
) noexcept nogil:
    """Perft 2 of each parent. They all have the same side to move."""
    if not parent_count:
        return
    if parents[0].turn == WHITE:
        count_for_side(parents, parent_count, counts, shortcut, WHITE)
    else:
        count_for_side(parents, parent_count, counts, shortcut, BLACK)


cdef void count_every_child(const Position* parents, int count, uint64_t* counts) noexcept nogil:
    count_two_plies(parents, count, counts, False)


cdef void count_inert_once(const Position* parents, int count, uint64_t* counts) noexcept nogil:
    count_two_plies(parents, count, counts, True)


cdef void fill_tables() noexcept:
    cdef int square, file
    cdef Bitboard higher
    for square in range(64):
        higher = ~(bit(square) - 1) ^ bit(square)
        RAYS_UP[square][<int>EAST] = higher & rank_through(square)
        RAYS_UP[square][<int>NORTH] = higher & file_through(square)
        RAYS_UP[square][<int>NORTH_EAST] = higher & TABLES.slant[<int>BLACK][square]
        RAYS_UP[square][<int>NORTH_WEST] = higher & TABLES.slant[<int>WHITE][square]
        for file in range(8):
            CASTLING_WALKS[square][file] = castling_walk(square, square & 56 | file)
            CASTLING_ROOMS[square][file] = castling_room(square, square & 56 | file)


fill_tables()
ENTRY_POINT = PyCapsule_New(<void*>count_every_child, "chesscore.perft kernel", NULL)
SHORTCUT_ENTRY_POINT = PyCapsule_New(<void*>count_inert_once, "chesscore.perft kernel", NULL)
