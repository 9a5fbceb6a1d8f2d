# Finds, for several parents at once, which moves could disturb the defending king.
# Part of _lanes.pyx.
#
# The zone is that king's square and every square that it might step to or castle through. A move
# is calm if it cannot change which zone squares are attacked or which defenders are pinned.
# Errors may only go towards calling a calm move sharp.

from chesscore._bitboard cimport Position, diagonal_sliders, straight_sliders
from chesscore._bits cimport (
    BISHOP,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    Bitboard,
    bit,
    pawn_step,
    pop_lowest,
    relative_rank,
)
from chesscore.perft._vectors cimport LANE_COUNT, lanes, load, splat, store, where_zero

cdef struct Survey:
    # In: one parent in each lane.
    Bitboard attackers[LANE_COUNT]
    Bitboard defenders[LANE_COUNT]
    Bitboard pawns[LANE_COUNT]
    Bitboard knights[LANE_COUNT]
    Bitboard diagonal[LANE_COUNT]
    Bitboard straight[LANE_COUNT]
    Bitboard kings[LANE_COUNT]
    Bitboard castling_walks[LANE_COUNT]
    Bitboard castling_rooms[LANE_COUNT]

    # Out. A move is sharp if it leaves or enters a square in `sharp` for its piece's type.
    Bitboard sharp[7][LANE_COUNT]
    Bitboard attacked[LANE_COUNT]
    Bitboard pinned[LANE_COUNT]
    # A calm move that neither leaves nor enters one of these squares is inert: the defender has
    # as many replies as if nothing had moved.
    Bitboard felt[LANE_COUNT]

cdef struct Findings:
    lanes attacked
    lanes pinned
    lanes sensitive  # squares where any piece's coming or going matters


cdef inline Bitboard open_castling(const Position* position, int color) noexcept nogil:
    """That side's castling rooks, less those blocked by its own men, which no reply can shift."""
    cdef Bitboard rights = position.castling & position.colors[color], rooks = 0
    cdef int rook
    while rights:
        rook = pop_lowest(&rights)
        if not CASTLING_ROOMS[king_of(position, color)][rook & 7] & position.colors[color]:
            rooks |= bit(rook)
    return rooks


cdef inline void enter_parent(
    Survey* survey, int lane, const Position* parent, int us
) noexcept nogil:
    cdef Bitboard rooks = open_castling(parent, us ^ 1), walks = 0, rooms = rooks
    cdef int king = king_of(parent, us ^ 1), rook
    while rooks:
        rook = pop_lowest(&rooks)
        walks |= CASTLING_WALKS[king][rook & 7]
        rooms |= CASTLING_ROOMS[king][rook & 7]
    survey.attackers[lane] = parent.colors[us]
    survey.defenders[lane] = parent.colors[us ^ 1]
    survey.pawns[lane] = parent.pieces[<int>PAWN]
    survey.knights[lane] = parent.pieces[<int>KNIGHT]
    survey.diagonal[lane] = diagonal_sliders(parent)
    survey.straight[lane] = straight_sliders(parent)
    survey.kings[lane] = parent.pieces[<int>KING]
    survey.castling_walks[lane] = walks
    survey.castling_rooms[lane] = rooms


cdef inline lanes survey_direction(
    lanes king, lanes zone, lanes sliders, lanes empty, int step, Findings* findings
) noexcept nogil:
    """Looks outwards from the zone; returns the squares from which a slider would bear on it."""
    cdef lanes king_ray = slide(king, empty, step)
    # The first piece on the king's ray joins the zone: a slider behind it pins it, or may soon.
    cdef lanes reach = slide(zone | king_ray & ~empty, empty, step)
    cdef lanes incoming = slide(sliders, empty, -step)
    cdef lanes crossing = reach & incoming
    findings.attacked = findings.attacked | incoming
    findings.pinned = findings.pinned | king_ray & incoming
    findings.sensitive = findings.sensitive | crossing | king_ray & ~where_zero(crossing)
    return reach


cdef inline lanes survey_axis(
    lanes king, lanes zone, lanes sliders, lanes empty, int step, Findings* findings
) noexcept nogil:
    return (
        survey_direction(king, zone, sliders, empty, step, findings)
        | survey_direction(king, zone, sliders, empty, -step, findings)
    )


cdef inline void run_survey(Survey* survey, int us) noexcept nogil:
    cdef lanes attackers = load(survey.attackers), defenders = load(survey.defenders)
    cdef lanes empty = ~(attackers | defenders), king = load(survey.kings) & defenders
    cdef lanes neighbours = king_steps(king)
    cdef lanes zone = neighbours & ~defenders | king | load(survey.castling_walks)
    cdef lanes diagonal = load(survey.diagonal) & attackers
    cdef lanes straight = load(survey.straight) & attackers
    cdef Findings findings
    findings.attacked = (
        pawn_attacks(load(survey.pawns) & attackers, us)
        | knight_jumps(load(survey.knights) & attackers)
        | king_steps(load(survey.kings) & attackers)
    )
    findings.pinned = splat(0)
    findings.sensitive = neighbours & defenders | load(survey.castling_rooms)
    cdef lanes diagonal_reach = (
        survey_axis(king, zone, diagonal, empty, NORTH_EAST, &findings)
        | survey_axis(king, zone, diagonal, empty, NORTH_WEST, &findings)
    )
    cdef lanes straight_reach = (
        survey_axis(king, zone, straight, empty, NORTH, &findings)
        | survey_axis(king, zone, straight, empty, EAST, &findings)
    )
    store(survey.sharp[<int>PAWN], findings.sensitive | pawn_attacks(zone, us ^ 1))
    store(survey.sharp[<int>KNIGHT], findings.sensitive | knight_jumps(zone))
    store(survey.sharp[<int>BISHOP], findings.sensitive | diagonal_reach)
    store(survey.sharp[<int>ROOK], findings.sensitive | straight_reach)
    store(survey.sharp[<int>QUEEN], findings.sensitive | diagonal_reach | straight_reach)
    store(survey.sharp[<int>KING], findings.sensitive | king_steps(zone))
    store(survey.attacked, findings.attacked)
    store(survey.pinned, findings.pinned & defenders)


cdef inline lanes felt_on_axis(lanes sliders, lanes empty, lanes room, int step) noexcept nogil:
    """A ray's last square is one move, empty or not, so only those with room beyond matter."""
    return (
        slide(sliders, empty, step) & stepped(room, -step)
        | slide(sliders, empty, -step) & stepped(room, step)
    )


cdef inline void find_felt_squares(Survey* survey, int them) noexcept nogil:
    cdef lanes defenders = load(survey.defenders), empty = ~(load(survey.attackers) | defenders)
    cdef lanes pawns = load(survey.pawns) & defenders, ahead = shifted(pawns, pawn_step(them))
    cdef lanes diagonal = load(survey.diagonal) & defenders
    cdef lanes straight = load(survey.straight) & defenders
    store(survey.felt, (
        defenders | ahead | pawn_attacks(pawns, them)
        | shifted(ahead & empty & relative_rank(them, 2), pawn_step(them))
        | felt_on_axis(diagonal, empty, ~defenders, NORTH_EAST)
        | felt_on_axis(diagonal, empty, ~defenders, NORTH_WEST)
        | felt_on_axis(straight, empty, ~defenders, NORTH)
        | felt_on_axis(straight, empty, ~defenders, EAST)
    ))
