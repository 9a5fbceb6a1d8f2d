// Legal moves, counted or listed. Each side has one king, and no pawn is on a back rank.

struct Limits {
    u64 targets;   // where a man other than the king may go
    u64 pins[2];   // the lines from the king to each pinner, that square included
    u64 steps;     // the king's moves
    u32 castlings; // the files of the rooks that it may castle with
};

// The rooks whose way is clear, and their walks, with a byte for each wing.
INLINE Castling open_castlings(const Position &p, int side, u64 occupied) {
    if (!rights_of(p, side)) return {};
    const Castling entry = CASTLINGS[p.kings[side] & 7][home_files(side, occupied)];
    const u32 rooks = entry.rooks & rights_of(p, side) * 0x0101;
    const u32 wings = (rooks & 0xff ? 0xff : 0) | (rooks >> 8 ? 0xff00 : 0);
    return {(u16)rooks, (u16)(entry.walks & wings)};
}

// In Chess960 the rook may be pinned, and castling would then uncover the king.
INLINE u32 safe_castlings(Castling open, int side, u64 attacked, u64 straight_pins) {
    const u32 barred = open.walks & home_files(side, attacked) * 0x0101;
    const u32 rooks = (barred & 0xff ? 0 : open.rooks & 0xff) | (barred >> 8 ? 0 : open.rooks >> 8);
    return rooks & ~home_files(side, straight_pins);
}

INLINE u64 leaping_checkers(const Position &p, int side) {
    const Surroundings &around = AROUND[p.kings[side]];
    return p.men[!side] & ((p.pawns & around.pawn_attacks[side]) | (p.knights & around.jumps));
}

INLINE Limits find_limits(const Position &p, int side) {
    const u32 king = p.kings[side];
    const u64 men = p.men[side], enemies = p.men[!side], occupied = men | enemies;
    const Surroundings &around = AROUND[king];
    const Castling open = open_castlings(p, side, occupied);
    const Approaches near = APPROACHES[open.rooks != 0][king];

    u64 attacked = pawn_attacks(p.pawns & enemies, !side) | AROUND[p.kings[!side]].ring;
    EACH_SQUARE(knight, p.knights & enemies & near.knights) attacked |= AROUND[knight].jumps;
    const u64 leaper = leaping_checkers(p, side);
    Limits limits = {several(leaper) ? 0 : leaper ? leaper : ~men};
    const u64 without_king = occupied ^ bit(king);
    EACH(kind, 2) {
        const u64 sliders = p.sliders[kind] & enemies;
        EACH_SQUARE(slider, sliders & near.sliders[kind])
            attacked |= attacks(kind, slider, without_king);
        EACH_SQUARE(sniper, sliders & around.lines[kind]) {
            const u64 between = BETWEEN[king][sniper], blockers = between & occupied;
            const u64 line = between | bit(sniper);
            if (!blockers) limits.targets &= line;
            else if (!several(blockers) && blockers & men) limits.pins[kind] |= line;
        }
    }
    limits.steps = around.ring & ~(men | attacked);
    if (open.rooks) limits.castlings = safe_castlings(open, side, attacked, limits.pins[STRAIGHT]);
    return limits;
}

INLINE u64 en_passant_capturers(const Position &p, int side) {
    const u32 king = p.kings[side];
    const u64 target = bit(p.skipped), victim = shift(target, -forward(side));
    if (leaping_checkers(p, side) & ~victim) return 0;
    u64 legal = beside(victim) & p.pawns & p.men[side];
    EACH(kind, 2) {
        const u64 snipers = p.sliders[kind] & p.men[!side] & AROUND[king].lines[kind];
        if (snipers) EACH_SQUARE(pawn, legal) {
            const u64 occupied = (p.men[WHITE] | p.men[BLACK]) ^ bit(pawn) ^ victim ^ target;
            if (snipers & attacks(kind, king, occupied)) legal ^= bit(pawn);
        }
    }
    return legal;
}

// The squares that the pawns' pins let them step to, whatever stands there.
struct PawnSteps { u64 ahead, west, east; };

INLINE PawnSteps pawn_steps(u64 pawns, const u64 pins[2], int side) {
    const auto go = [&](int kind, int step) {
        const u64 free = pawns & ~pins[!kind];
        return stepped(free & (~pins[kind] | shift(pins[kind], -step)), step);
    };
    const int step = forward(side);
    return {go(STRAIGHT, step), go(DIAGONAL, step - 1), go(DIAGONAL, step + 1)};
}

INLINE u64 double_pushes(u64 pushes, u64 empty, int side) {
    return shift(pushes & on_rank(side, 2, 0xff), forward(side)) & empty;
}

INLINE u32 count_pawn_moves(PawnSteps steps, u64 empty, u64 targets, int side) {
    const u64 singles = steps.ahead & empty, pushes = singles | double_pushes(singles, empty, side);
    const u64 west = (pushes | (steps.west & ~empty)) & targets;
    const u64 east = steps.east & ~empty & targets;
    const u32 promotions = __popc(home_files(!side, west) | home_files(!side, east) << 8);
    return tally(west) + tally(east) + 3 * promotions;
}

// Calls `take(square, allowed)` for each slider that may move, with where its pin lets it go.
template <class Take>
INLINE void each_slider(const Position &p, const u64 pins[2], int side, int kind, Take take) {
    EACH_SQUARE(slider, p.sliders[kind] & p.men[side] & ~pins[!kind])
        take(slider, pins[kind] & bit(slider) ? pins[kind] : ALL);
}

INLINE u64 free_knights(const Position &p, const u64 pins[2], int side) {
    return p.knights & p.men[side] & ~(pins[DIAGONAL] | pins[STRAIGHT]);
}

INLINE u32 count_moves(const Position &p, int side) {
    const Limits limits = find_limits(p, side);
    const u64 men = p.men[side], occupied = men | p.men[!side], targets = limits.targets;
    u32 moves = tally(limits.steps) + __popc(limits.castlings);
    const PawnSteps steps = pawn_steps(p.pawns & men, limits.pins, side);
    moves += count_pawn_moves(steps, ~occupied, targets, side);
    if (p.skipped) moves += tally(en_passant_capturers(p, side));
    EACH_SQUARE(knight, free_knights(p, limits.pins, side))
        moves += tally(AROUND[knight].jumps & targets);
    EACH(kind, 2) each_slider(p, limits.pins, side, kind, [&](u32 slider, u64 allowed) {
        moves += tally(attacks(kind, slider, occupied) & allowed & targets);
    });
    return moves;
}

// Hands White's moves to `to`, a set at a time:
//   piece(origin, kind, line, targets)  `line` is the kind of slide that the moves are
//   pawns(step, targets)                pawn moves that do not promote or allow en passant
//   special(origin, step, kind, targets) all others; a pawn's origin is `step` behind its target
enum { LEAP = 2, STEP };

template <class Lister> INLINE void list_moves(const Position &p, Lister &to) {
    const Limits limits = find_limits(p, WHITE);
    const u64 men = p.men[WHITE], empty = ~(men | p.men[BLACK]), targets = limits.targets;
    to.piece(p.kings[WHITE], KING, STEP, limits.steps);
    to.special(p.kings[WHITE], 0, CASTLING, limits.castlings);
    EACH_SQUARE(knight, free_knights(p, limits.pins, WHITE))
        to.piece(knight, KNIGHT, LEAP, AROUND[knight].jumps & targets);
    EACH(kind, 2) each_slider(p, limits.pins, WHITE, kind, [&](u32 slider, u64 allowed) {
        const int piece = p.sliders[!kind] & bit(slider) ? QUEEN : kind == DIAGONAL ? BISHOP : ROOK;
        to.piece(slider, piece, kind, attacks(kind, slider, ~empty) & allowed & targets);
    });

    const PawnSteps steps = pawn_steps(p.pawns & men, limits.pins, WHITE);
    const u64 pushes = steps.ahead & empty & targets;
    const u64 west = steps.west & ~empty & targets, east = steps.east & ~empty & targets;
    const u64 doubles = double_pushes(steps.ahead & empty, empty, WHITE) & targets;
    const u64 exposed = doubles & beside(p.pawns & p.men[BLACK]);
    to.pawns(8, pushes & ~RANK_8);
    to.pawns(16, doubles ^ exposed);
    to.pawns(7, west & ~RANK_8);
    to.pawns(9, east & ~RANK_8);
    to.special(0, 16, DOUBLE_PUSH, exposed);
    if ((pushes | west | east) & RANK_8) {
        _Pragma("unroll 1") for (int kind = KNIGHT; kind <= QUEEN; kind = (kind + 2) & ~1) {
            to.special(0, 7, kind, west & RANK_8);
            to.special(0, 8, kind, pushes & RANK_8);
            to.special(0, 9, kind, east & RANK_8);
        }
    }
    if (p.skipped) {
        EACH_SQUARE(pawn, en_passant_capturers(p, WHITE))
            to.special(pawn, 0, EN_PASSANT, bit(p.skipped));
    }
}

// A lister that calls `take(move)` for every move.
template <class Take> struct OneByOne {
    Take take;

    INLINE void special(int origin, int step, int kind, u64 targets) {
        EACH(half, 2) for (u32 left = targets >> 32 * half; left;) {
            const int place = highest_in_half(left), target = 32 * half + place;
            left ^= 1u << place;
            take((step ? target * 65 - step : origin + target * 64) + (kind << 12));
        }
    }
    INLINE void piece(u32 origin, int kind, int, u64 targets) { special(origin, 0, kind, targets); }
    INLINE void pawns(int step, u64 targets) { special(0, step, PAWN, targets); }
};
