// Counting the replies to all of White's quiet moves at once.
//
// After a quiet move, Black has the moves that it would have had if White had passed, plus the
// origin's toll, less the target's. That needs mending only where one black man bears on both.

constexpr int VISIT_DIGITS = 3;

// A lister that counts the replies to quiet moves, and hands the others to `sharp`.
template <class Sharp> struct QuietMoves {
    const Position &p;
    Sharp sharp;
    Survey risks;
    Tolls tolls;
    Numbers<VISIT_DIGITS> visits = {};  // how many quiet moves pay each square's toll
    u32 most, sum = 0;

    // A white man's toll is turned into GREATEST_TOLL less it, so that every toll is subtracted.
    INLINE QuietMoves(const Position &p, Sharp sharp)
        : p(p), sharp(sharp), risks(survey(p)), tolls(p, risks.pins) {
        EACH(i, TOLL_DIGITS) tolls.numbers.digits[i] ^= p.men[WHITE];
        most = GREATEST_TOLL + tolls.moves + risks.king_moves;
        risks.always |= tolls.unknown;
    }

    INLINE u64 crowded() const {
        u64 full = ALL;
        EACH(i, VISIT_DIGITS) full &= visits.digits[i];
        return full;
    }

    INLINE void piece(u32 origin, int kind, int line, u64 targets) {
        const u64 from = bit(origin);
        u64 risky = risks.always;
        if (line == STEP) risky |= risks.king;
        else if (line == LEAP) risky |= risks.knights;
        else risky |= risks.sliders[line] | (kind == QUEEN ? risks.sliders[!line] : 0);
        if (risky & from) risky = ALL;
        if (line == STEP && from & (tolls.pressed[0] | tolls.pressed[1] | tolls.blockades))
            risky = ALL;
        if (line == STRAIGHT && from & tolls.blockades) risky |= SLIDERS[line][origin].axis;

        const u64 quiet = targets & ~(risky | crowded());
        visits.add({quiet});
        sum += tally(quiet) * (most - tolls.numbers.at(origin));
        if (line < LEAP && quiet && from & tolls.pressed[line]) mend_lines(origin, line, quiet);
        if (line == DIAGONAL || line == STEP)  // a taken pawn's own capture is in both tolls
            sum += tally(quiet & p.pawns & AROUND[origin].pawn_attacks[WHITE]);
        sharp.special(origin, 0, kind, targets ^ quiet);
    }

    // A slider that moves along an attacker's line does not open it, or opens only part of it.
    INLINE void mend_lines(u32 origin, int kind, u64 quiet) {
        const u64 black = p.men[BLACK], others = (p.men[WHITE] | black) ^ bit(origin);
        const u64 axis = SLIDERS[kind][origin].axis;
        const u64 attackers = attacks(kind, origin, others) & p.sliders[kind] & black;
        EACH_SQUARE(attacker, attackers & ~risks.pinned()) {
            const u64 opened = attacks(kind, attacker, others) & ~black;
            const Numbers<3> hidden = slider_tolls(kind, attacker, opened);
            const u64 towards = quiet & (BETWEEN[origin][attacker] | bit(attacker));
            const u64 away = quiet & (axis & bit(attacker) ? axis : ~axis) & ~towards;
            sum += tally(away & black) - hidden.sum_over(away) - hidden.at(origin) * tally(towards);
        }
    }

    INLINE void pawns(int step, u64 targets) {
        const bool takes = step % 8;
        const u64 risky = risks.always | risks.pawns | crowded();
        const u64 held = tolls.pressed[takes ? DIAGONAL : STRAIGHT] | (takes ? 0 : tolls.blockades);
        const u64 quiet = targets & ~(risky | (risky | held) << step);
        visits.add({quiet | quiet >> step});
        sum += tally(quiet) * most + (takes ? tally(quiet & p.pawns) : 0);
        sharp.pawns(step, targets ^ quiet);
    }

    INLINE void special(int origin, int step, int kind, u64 targets) {
        sharp.special(origin, step, kind, targets);
    }

    INLINE u32 replies() const {
        u32 total = sum;
        u64 visited = 0;
        EACH(i, VISIT_DIGITS) {
            total -= tolls.numbers.sum_over(visits.digits[i]) << i;
            visited |= visits.digits[i];
        }
        EACH_SQUARE(taken, visited & p.men[BLACK])
            total -= visits.at(taken) * toll_of_taking(p, risks.pinned(), taken);
        return total;
    }
};
