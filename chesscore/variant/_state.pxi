# Moving between a board and the State that the rules see. Part of _board.pyx.
#
# The board's own Setup stays as standard chess would have it, so whatever Board offers is safe.

from cpython.mem cimport PyMem_Realloc
from libc.stdint cimport uint64_t
from libc.string cimport memcmp, memcpy, memset

from chesscore._bitboard cimport Position, ep_capturers
from chesscore._bits cimport ALL_SQUARES, EN_PASSANT, NO_SQUARE, Bitboard, MoveCode, bit, kind_of
from chesscore._board.baseboard cimport Layout
from chesscore._board.history cimport reserve_one_more, restore, save
from chesscore._machine.cpython cimport version_tag
from chesscore._machine.intrinsics cimport load_relaxed, store_relaxed
from chesscore._values.move cimport shared_move
from chesscore.variant._pocket cimport CrazyhousePocket
from chesscore.variant._rules cimport (
    CHECKS_LEFT,
    MAX_HELD,
    MAX_VARIANT_MOVES,
    POCKETS,
    Held,
    Rules,
    State,
    marked_as_promoted,
    prepare_castling,
    rules_named,
)

cdef enum:
    CACHED_CLASSES = 64

# A subclass that overrides one of these is asked through them.
cdef list MOVE_HOOKS = """
    is_variant_end is_variant_win is_variant_loss is_variant_draw generate_legal_moves
    generate_pseudo_legal_moves generate_castling_moves is_legal is_into_check
""".split()
cdef list HOOKS = MOVE_HOOKS + """
    push pop is_check is_checkmate is_stalemate has_insufficient_material
    is_insufficient_material is_fifty_moves is_seventyfive_moves is_fivefold_repetition
    can_claim_fifty_moves can_claim_threefold_repetition outcome
""".split()
cdef const Rules* ATOMIC = rules_named("atomic")
cdef dict ORIGINAL = {}
cdef uint64_t VERDICTS[CACHED_CLASSES]  # a class's version tag, and whether it overrides any


cdef inline bint has_hooks(VariantBoard board) except -1:
    cdef uint64_t tag = version_tag(type(board))
    cdef uint64_t verdict = load_relaxed(&VERDICTS[tag % CACHED_CLASSES])
    if not tag or verdict >> 1 != tag:
        verdict = tag << 1 | <bint>any([is_overridden(board, name) for name in HOOKS])
        store_relaxed(&VERDICTS[tag % CACHED_CLASSES], verdict)
    return verdict & 1


cdef bint is_overridden(VariantBoard board, str name) except -1:
    return getattr(type(board), name) is not ORIGINAL[name]


cdef int read_extra(VariantBoard board, Held* held) except -1:
    cdef int color
    memset(held, 0, sizeof(Held))
    if board.rules.extra and (board._extra is None or len(board._extra) != 2):
        raise ValueError(f"expected a list with an entry for each colour, not {board._extra!r}")
    for color in range(2 if board.rules.extra else 0):
        entry = board._extra[color]
        if board.rules.extra == POCKETS:
            if not isinstance(entry, CrazyhousePocket):
                raise TypeError(f"expected a CrazyhousePocket, not {type(entry).__name__}")
            held.counts[color] = (<CrazyhousePocket>entry).counts
        elif isinstance(entry, int) and -MAX_HELD <= entry <= MAX_HELD:
            held.counts[color][<int>CHECKS_LEFT] = entry
        else:
            raise ValueError(f"remaining checks are numbers up to {MAX_HELD:,}, not {entry!r}")
    return 0


cdef int write_extra(VariantBoard board, const Held* held) except -1:
    """For a board whose list `read_extra` has just accepted."""
    cdef int color
    for color in range(2 if board.rules.extra else 0):
        if board.rules.extra == POCKETS:
            (<CrazyhousePocket?>board._extra[color]).counts = held.counts[color]
        else:
            board._extra[color] = held.counts[color][<int>CHECKS_LEFT]
    return 0


cdef int load(VariantBoard board, State* state) except -1:
    read_extra(board, &state.held)
    state.setup = board.setup
    prepare_castling(board.rules, state, board.is_chess960)
    return 0


cdef inline State state_of(VariantBoard board) except *:
    cdef State state
    load(board, &state)
    return state


cdef State state_before(VariantBoard board, Py_ssize_t ply) except *:
    cdef State state
    read_extra(board, &state.held)
    if not 0 <= ply < board.history.length:
        raise IndexError("the move stack has changed")
    restore(&state.setup, &board.history.records[ply])
    if ply < board.past_capacity:
        state.held = board.past[ply]
    prepare_castling(board.rules, &state, board.is_chess960)
    return state


cdef int reserve_past(VariantBoard board, Py_ssize_t plies) except -1:
    cdef Py_ssize_t capacity = plies + plies // 2
    cdef Held* past
    if board.rules.extra and plies > board.past_capacity:
        past = <Held*>PyMem_Realloc(board.past, capacity * sizeof(Held))
        if not past:
            raise MemoryError("no memory for the board's move stack")
        memset(past + board.past_capacity, 0, (capacity - board.past_capacity) * sizeof(Held))
        board.past, board.past_capacity = past, capacity
    return 0


cdef int copy_extra(VariantBoard copy, VariantBoard board) except -1:
    """For a copy that has the board's last plies."""
    cdef Py_ssize_t plies = copy.history.length, first = board.history.length - plies
    cdef Held held
    if copy.rules != board.rules:
        raise TypeError("the copy is of another variant")
    read_extra(copy, &held)
    read_extra(board, &held)
    reserve_past(copy, plies)
    if 0 <= first < board.history.length <= board.past_capacity:
        memcpy(copy.past, board.past + first, plies * sizeof(Held))
    return write_extra(copy, &held)


cdef int play_from(VariantBoard board, const State* before, MoveCode move) except -1:
    cdef Py_ssize_t ply = board.history.length
    cdef State after
    board.rules.make(before, &after, move)
    reserve_one_more(&board.history)
    reserve_past(board, ply + 1)
    write_extra(board, &after.held)
    save(&board.history.records[ply], &board.setup, move, board.is_chess960)
    if board.rules.extra:
        board.past[ply] = before.held
    board.history.length, board.setup, board.contradictory = ply + 1, after.setup, False
    if board.rules.has_common_kings and after.setup.castling_rights:
        board.rederive()
    if board.listed_moves is not None:
        board.listed_moves.append(shared_move(move, board.is_chess960))
    return 0


cdef int list_en_passant(
    const Rules* rules, const State* state, Bitboard origins, MoveCode* moves
) noexcept:
    """The legal ones."""
    cdef const Position* position = &state.setup.position
    cdef int kept = 0, index
    origins &= ep_capturers(position)
    if not origins:
        return 0
    for index in range(rules.list_legal(state, origins, bit(position.ep_square), moves)):
        moves[kept] = moves[index]
        kept += kind_of(moves[index]) == EN_PASSANT
    return kept


cdef int legal_ep_square(const Rules* rules, const State* state) noexcept:
    cdef MoveCode moves[MAX_VARIANT_MOVES]
    if list_en_passant(rules, state, ALL_SQUARES, moves) and not rules.is_over(state):
        return state.setup.position.ep_square
    return NO_SQUARE


cdef inline Bitboard usable_rights(const Rules* rules, const State* state) noexcept:
    return state.setup.castling_rights if rules.has_common_kings else state.setup.position.castling


cdef bint is_same(const Rules* rules, const State* one, const State* other) noexcept:
    """Under the repetition rule."""
    return (
        one.setup.position.turn == other.setup.position.turn
        and not memcmp(&one.setup.position, &other.setup.position, sizeof(Layout))
        and not memcmp(&one.held, &other.held, sizeof(Held))
        and usable_rights(rules, one) == usable_rights(rules, other)
        and marked_as_promoted(rules, one) == marked_as_promoted(rules, other)
        and legal_ep_square(rules, one) == legal_ep_square(rules, other)
    )


cdef bint has_stood(VariantBoard board, const State* state, Py_ssize_t times) except -1:
    """Whether the history holds the state that often. A drop can undo a capture or a pawn move."""
    cdef const Position* position = &state.setup.position
    cdef Py_ssize_t ply = board.history.length
    cdef State earlier
    while 0 < times <= ply:
        ply -= 1
        if board.history.records[ply].types[0] != position.pieces[1]:
            if board.rules.extra != POCKETS:
                break
        elif board.history.records[ply].white == position.colors[1]:
            earlier = state_before(board, ply)
            times -= is_same(board.rules, state, &earlier)
    return times <= 0
