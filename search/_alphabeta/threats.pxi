# What each side threatens, for ordering and pruning moves. Part of worker.pyx.

from libc.string cimport memset

from chesscore._bitboard cimport Position, occupancy, piece_attacks, pieces_of
from chesscore._bits cimport (
    BISHOP,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    Bitboard,
    MoveCode,
    beside,
    contains,
    origin_of,
    pawn_step,
    pop_lowest,
    rotated,
    target_of,
)
from chesscore._checks cimport find_checks


cdef inline Bitboard attacked_by(const Position* position, int piece, int color) noexcept nogil:
    cdef Bitboard pieces = pieces_of(position, piece, color), attacked = 0
    while pieces:
        attacked |= piece_attacks(piece, color, pop_lowest(&pieces), occupancy(position))
    return attacked


cdef inline void find_threats(Frame* frame) noexcept nogil:
    if not tuned.USE_THREATS:
        memset(frame.unsafe, 0, sizeof(frame.unsafe))
        frame.threats = 0
        return
    cdef const Position* position = &frame.position
    cdef int them = position.turn ^ 1
    cdef Bitboard attacked = rotated(beside(pieces_of(position, PAWN, them)), pawn_step(them))
    frame.unsafe[<int>KNIGHT] = frame.unsafe[<int>BISHOP] = attacked
    attacked |= attacked_by(position, KNIGHT, them) | attacked_by(position, BISHOP, them)
    frame.unsafe[<int>ROOK] = attacked
    attacked |= attacked_by(position, ROOK, them)
    frame.unsafe[<int>QUEEN] = attacked
    attacked |= attacked_by(position, QUEEN, them) | attacked_by(position, KING, them)
    frame.threats = attacked


cdef inline void find_threats_and_checks(Frame* frame) noexcept nogil:
    find_threats(frame)
    frame.checks = find_checks(&frame.position)


cdef inline bint has_hanging_piece(Frame* frame) noexcept nogil:
    """Whether a lesser piece attacks one of the mover's."""
    cdef Bitboard hanging = 0
    cdef int piece
    find_threats(frame)
    for piece in range(KNIGHT, QUEEN + 1):
        hanging |= frame.unsafe[piece] & pieces_of(&frame.position, piece, frame.position.turn)
    return hanging != 0


cdef inline bint is_safe_check(const Frame* frame, MoveCode move) noexcept nogil:
    return contains(frame.checks.squares[mover(frame, move)] & ~frame.threats, target_of(move))


cdef inline int exposure(const Frame* frame, MoveCode move) noexcept nogil:
    """Whether the move leaves an attacked square, and whether it goes to one, as two bits."""
    return 2 * contains(frame.threats, origin_of(move)) + contains(frame.threats, target_of(move))


cdef inline int safety_gain(const Frame* frame, MoveCode move) noexcept nogil:
    """1 for escaping from a lesser piece's attack, and -1 for walking into one."""
    cdef Bitboard unsafe = frame.unsafe[mover(frame, move)]
    return <int>contains(unsafe, origin_of(move)) - <int>contains(unsafe, target_of(move))
