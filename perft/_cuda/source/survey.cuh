// Telling White's quiet moves from its sharp ones.
//
// A quiet move leaves the moves of Black's king, and the pins against it, as they are. A move is
// sharp if it leaves or enters `always`, or the set for its kind of piece.

struct Survey {
    u64 always, pawns, knights, king, sliders[2];
    u64 pins[2];     // Black's
    u32 king_moves;  // Black's, with castling

    INLINE u64 pinned() const { return pins[DIAGONAL] | pins[STRAIGHT]; }
};

INLINE Survey survey(const Position &p) {
    const u32 king = p.kings[BLACK];
    const u64 black = p.men[BLACK], white = p.men[WHITE], occupied = white | black;
    const Surroundings &around = AROUND[king];
    const Castling possible = open_castlings(p, BLACK, black);
    const u64 walks = on_rank(BLACK, 0, (possible.walks | possible.walks >> 8) & 0xff);
    const u64 zone = (around.ring & ~black) | bit(king) | walks;

    Survey s = {(around.ring & black) | (possible.rooks ? RANK_8 : 0), pawn_attacks(zone, BLACK),
                knight_jumps(zone), king_steps(zone)};
    u64 attacked = pawn_attacks(p.pawns & white, WHITE) | AROUND[p.kings[WHITE]].ring;
    EACH_SQUARE(knight, p.knights & white & s.knights) attacked |= AROUND[knight].jumps;
    EACH(kind, 2) if (const u64 sliders = p.sliders[kind] & white) {
        // Where the two meet, a man would open or close a slider's line to the zone.
        EACH(way, 4) {
            const u64 outgoing = fill(zone, ~occupied, step_of(kind, way));
            const u64 incoming = fill(sliders, ~occupied, -step_of(kind, way));
            attacked |= incoming;
            s.always |= outgoing & incoming;
            s.sliders[kind] |= outgoing;
        }
        const u64 pinnable = attacks(kind, king, occupied) & black;
        s.sliders[kind] |= attacks(kind, king, occupied ^ pinnable);
        EACH_SQUARE(sniper, sliders & around.lines[kind]) {
            const u64 between = BETWEEN[king][sniper], shields = between & black;
            if (!shields || several(shields) || several(between & white)) continue;
            s.always |= between & white;
            if (!(between & white)) s.pins[kind] |= between | bit(sniper);
        }
    }
    s.always |= s.pinned();
    s.king_moves = tally(around.ring & ~(black | attacked));
    if (possible.rooks) {
        const Castling open = open_castlings(p, BLACK, occupied);
        s.king_moves += __popc(safe_castlings(open, BLACK, attacked, s.pins[STRAIGHT]));
    }
    return s;
}
