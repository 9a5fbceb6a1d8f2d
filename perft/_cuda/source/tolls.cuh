// What a white man on each square costs Black in moves: the square's toll.
//
// It is the slides beyond the square and the pushes that it blocks, less the pawn captures of it.
// On a black man's square it is also that man's own moves, less those of the men that guard it.

// A small number for each square, as one bitboard for each binary digit.
template <int DIGITS> struct Numbers {
    u64 digits[DIGITS];

    // Returns the squares that overflow.
    template <int GIVEN> INLINE u64 add(const u64 (&more)[GIVEN]) {
        u64 carry = 0;
        EACH(i, DIGITS) {
            const u64 old = digits[i], added = i < GIVEN ? more[i] : 0;
            digits[i] = old ^ added ^ carry;
            carry = (old & added) | (carry & (old | added));
        }
        return carry;
    }

    INLINE u32 at(u32 square) const {
        u32 number = 0;
        EACH(i, DIGITS) number += ((u32)(digits[i] >> square) & 1) << i;
        return number;
    }

    INLINE u32 sum_over(u64 squares) const {
        u32 sum = 0;
        EACH(i, DIGITS) sum += tally(digits[i] & squares) << i;
        return sum;
    }
};

constexpr int TOLL_DIGITS = 4, GREATEST_TOLL = (1 << TOLL_DIGITS) - 1;

INLINE Numbers<3> slider_tolls(int kind, u32 square, u64 moves) {
    const Beyond entry = beyond(kind, square, moves);
    return {{entry.digits[0], entry.digits[1], entry.digits[2]}};
}

struct Tolls {
    Numbers<TOLL_DIGITS> numbers;  // two more than each toll, so that none is negative
    u64 unknown;                   // too large, or bound up with a promotion
    u64 pressed[2] = {};           // attacked by a slider of each kind
    u64 blockades;                 // in the way of a pawn's push
    u32 moves;                     // Black's if White passes, but for the king's

    INLINE Tolls(const Position &p, const u64 pins[2]) {
        weigh_pawns(p, pawn_steps(p.pawns & p.men[BLACK], pins, BLACK));
        EACH_SQUARE(knight, free_knights(p, pins, BLACK))
            moves += tally(AROUND[knight].jumps & ~p.men[BLACK]);
        EACH(kind, 2) each_slider(p, pins, BLACK, kind, [&](u32 square, u64 allowed) {
            weigh_slider(p, kind, square, allowed & ~p.men[BLACK]);
        });
    }

    INLINE void weigh_pawns(const Position &p, PawnSteps steps) {
        const u64 white = p.men[WHITE], black = p.men[BLACK];
        const u64 singles = steps.ahead & ~black, doubles = double_pushes(singles, ~black, BLACK);
        const u64 blocks_two = (doubles & ~white) << 8;
        numbers = {{steps.west ^ steps.east, ~(steps.west | steps.east)}};
        numbers.add({(singles ^ blocks_two) | (doubles & ~white >> 8), blocks_two});
        unknown = ((singles | steps.west | steps.east) & RANK_1) | (p.pawns & black & RANK_1 << 8);
        blockades = singles | doubles;
        moves = count_pawn_moves(steps, ~(white | black), ~black, BLACK);
    }

    INLINE void weigh_slider(const Position &p, int kind, u32 square, u64 allowed) {
        const u64 white = p.men[WHITE], black = p.men[BLACK];
        const u64 seen = attacks(kind, square, white | black) & allowed;
        if (!seen) return;
        moves += tally(seen);
        Numbers<3> more = slider_tolls(kind, square, seen);
        if (seen & white) {
            const u64 through = attacks(kind, square, (white & ~seen) | black) & allowed;
            const Numbers<3> hidden = slider_tolls(kind, square, through);
            EACH(i, 3) more.digits[i] |= hidden.digits[i] & white;
            pressed[kind] |= seen;
        }
        unknown |= numbers.add(more.digits);
    }
};

// The part of a black man's toll that `Tolls` leaves out, since few are taken. It may wrap around.
INLINE u32 toll_of_taking(const Position &p, u64 pinned, u32 square) {
    const u64 white = p.men[WHITE], black = p.men[BLACK], here = bit(square);
    const u64 jumps = AROUND[square].jumps, push = here >> 8 & ~(white | black);
    u64 moves = here & p.knights ? jumps : 0, guards = jumps & p.knights;
    if (here & p.pawns) {
        moves = push | double_pushes(push, ~white, BLACK);
        moves |= AROUND[square].pawn_attacks[BLACK] & white;
    }
    EACH(kind, 2) {
        const u64 seen = attacks(kind, square, white | black);
        if (here & p.sliders[kind]) moves |= seen;
        guards |= seen & p.sliders[kind];
    }
    return tally(moves & ~black) - tally(guards & black & ~pinned);
}
