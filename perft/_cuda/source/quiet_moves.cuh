// Counting the replies to all of White's quiet moves at once.
//
// A white man on a square costs Black the slides beyond it and the pushes that it blocks, and gives
// Black the pawn captures of it. That is the square's toll. After a quiet move, Black has the moves
// that it would have had if White had passed, plus the origin's toll, less the target's. The tolls
// of two squares on one black line are not independent, so a move between those is sharp.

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

    INLINE u32 at(int square) const {
        u32 number = 0;
        EACH(i, DIGITS) number += ((u32)(digits[i] >> square) & 1) << i;
        return number;
    }
};

constexpr int TOLL_DIGITS = 4, VISIT_DIGITS = 3, GREATEST_TOLL = (1 << TOLL_DIGITS) - 1;

// A lister that counts the replies to quiet moves, and hands the others to `sharp`.
template <class Sharp> struct QuietMoves {
    Sharp sharp;
    Survey risks;
    u64 lines[2] = {};           // of Black's sliders and double pushes, through one white man
    Numbers<TOLL_DIGITS> tolls;  // a white man's is kept as GREATEST_TOLL less it
    Numbers<VISIT_DIGITS> visits = {};  // how many quiet moves pay each square's toll
    u32 most;                    // Black's moves if White passes, and GREATEST_TOLL
    u32 sum = 0;

    INLINE QuietMoves(const Position &p, Sharp sharp) : sharp(sharp), risks(survey(p)) {
        const u64 white = p.men[WHITE], black = p.men[BLACK];
        most = GREATEST_TOLL + risks.king_moves;
        EACH_SQUARE(knight, free_knights(p, risks.pins, BLACK))
            most += tally(AROUND[knight].jumps & ~black);
        weigh_pawns(pawn_steps(p.pawns & black, risks.pins, BLACK), white, black);
        EACH(kind, 2) each_slider(p.sliders[kind] & black, risks.pins, kind, [&](int at, u64 allowed) {
            weigh_slider(kind, at, allowed & ~black, white, black);
        });
        EACH(i, TOLL_DIGITS) tolls.digits[i] ^= white;
    }

    // Every toll starts at two, so that two captures cannot make it negative.
    INLINE void weigh_pawns(PawnSteps steps, u64 white, u64 black) {
        most += count_pawn_moves(steps, ~(white | black), ~black, BLACK);
        const u64 singles = steps.ahead & ~black, doubles = double_pushes(singles, ~black, BLACK);
        const u64 blocks_two = (doubles & ~white) << 8;
        const u64 blocks_one = (singles ^ blocks_two) | (doubles & ~white >> 8);
        tolls = {{steps.west ^ steps.east, ~(steps.west | steps.east)}};
        tolls.add({blocks_one, blocks_two});
        lines[STRAIGHT] = doubles | doubles << 8;
        risks.always |= (singles | steps.west | steps.east) & RANK_1;
    }

    INLINE void weigh_slider(int kind, int square, u64 allowed, u64 white, u64 black) {
        const u64 moves = attacks(kind, square, white | black) & allowed;
        if (!moves) return;
        most += tally(moves);
        Beyond toll = beyond(kind, square, moves);
        if (moves & white) {
            const u64 through = attacks(kind, square, (white & ~moves) | black) & allowed;
            const Beyond hidden = beyond(kind, square, through);
            EACH(i, 3) toll.digits[i] |= hidden.digits[i] & white;
            lines[kind] |= through;
        }
        risks.always |= tolls.add(toll.digits);
    }

    INLINE u64 crowded() const {
        u64 full = ALL;
        EACH(i, VISIT_DIGITS) full &= visits.digits[i];
        return full;
    }

    INLINE void piece(int origin, int kind, int line, u64 targets) {
        u64 risky = risks.always;
        if (line == STEP) risky |= risks.king;
        else if (line == LEAP) risky |= risks.knights;
        else risky |= risks.sliders[line] | (kind == QUEEN ? risks.sliders[!line] : 0);
        if (risky & bit(origin)) risky = ALL;
        EACH(i, 2) if ((line == i || line == STEP) && lines[i] & bit(origin)) risky |= lines[i];
        const u64 quiet = targets & ~(risky | crowded());
        visits.add({quiet});
        sum += tally(quiet) * (most - tolls.at(origin));
        sharp.special(origin, 0, kind, targets ^ quiet);
    }

    INLINE void pushes(int step, u64 targets) {
        const u64 risky = risks.always | risks.pawns, file = lines[STRAIGHT] & lines[STRAIGHT] << step;
        const u64 quiet = targets & ~(risky | risky << step | file | crowded());
        visits.add({quiet | quiet >> step});
        sum += tally(quiet) * most;
        sharp.pushes(step, targets ^ quiet);
    }

    INLINE void special(int origin, int step, int kind, u64 targets) {
        sharp.special(origin, step, kind, targets);
    }

    INLINE u32 replies() const {
        u32 total = sum;
        EACH(i, VISIT_DIGITS) EACH(j, TOLL_DIGITS)
            total -= tally(visits.digits[i] & tolls.digits[j]) << (i + j);
        return total;
    }
};
