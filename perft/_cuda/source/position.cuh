// Positions and moves. A stored position is turned over if need be, so that White is to move.

struct alignas(16) Position {
    u64 men[2], pawns, knights;
    u64 sliders[2];  // a queen is in both
    u32 kings[2];
    u32 rights;      // files of the rooks that may castle: White's lowest byte, and Black's highest
    u32 skipped;     // the square to take en passant on, or 0
};

// A move is origin + 64 * target + 4096 * kind. Up to PAWN, a kind lists the target's sets.
enum { KING, KNIGHT, BISHOP, ROOK = 4, QUEEN = 6, PAWN = 8, DOUBLE_PUSH, EN_PASSANT, CASTLING };

INLINE u32 rights_of(const Position &p, int side) {
    return side == WHITE ? p.rights & 0xff : p.rights >> 24;
}

// The position after a move by White, not yet turned over. Castling is king takes rook.
INLINE Position after(Position p, u32 move) {
    const int origin = move & 63;
    int target = move >> 6 & 63, kind = move >> 12;
    u64 to = bit(target), cleared = bit(origin) | to;
    p.skipped = 0;
    if (kind > PAWN) {
        if (kind == CASTLING) {
            const u64 rook = target > origin ? 0x20 : 0x08;
            p.men[WHITE] = (p.men[WHITE] & ~cleared) | rook;
            p.sliders[STRAIGHT] = (p.sliders[STRAIGHT] ^ to) | rook;
            target = target > origin ? 6 : 2;
            cleared = to = bit(target);
        }
        if (kind == EN_PASSANT) cleared |= to >> 8;
        if (kind == DOUBLE_PUSH) p.skipped = target - 8;
        kind = kind == CASTLING ? KING : PAWN;
    }
    p.men[WHITE] = (p.men[WHITE] & ~cleared) | to;
    p.men[BLACK] &= ~cleared;
    p.pawns = (p.pawns & ~cleared) | (kind & PAWN ? to : 0);
    p.knights = (p.knights & ~cleared) | (kind & KNIGHT ? to : 0);
    p.sliders[DIAGONAL] = (p.sliders[DIAGONAL] & ~cleared) | (kind & BISHOP ? to : 0);
    p.sliders[STRAIGHT] = (p.sliders[STRAIGHT] & ~cleared) | (kind & ROOK ? to : 0);
    p.rights &= ~(((u32)cleared & 0xff) | ((u32)(cleared >> 32) & 0xff000000));
    if (kind == KING) p.kings[WHITE] = target, p.rights &= 0xff000000;
    return p;
}

INLINE Position turned_over(const Position &p) {
    return {{flip(p.men[BLACK]), flip(p.men[WHITE])}, flip(p.pawns), flip(p.knights),
            {flip(p.sliders[DIAGONAL]), flip(p.sliders[STRAIGHT])},
            {p.kings[BLACK] ^ 56, p.kings[WHITE] ^ 56}, flip_half(p.rights),
            p.skipped ? p.skipped ^ 56 : 0};
}
