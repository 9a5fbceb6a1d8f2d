from chesscore._bitboard cimport Position
from chesscore._bits cimport MoveCode
from chesscore.pgn._reader.lexer cimport UNDECIDED, Entry, Kind, Lexer, Result, Text

cdef enum:
    MAX_NESTING = 1000

cdef enum Fault:
    NO_FAULT
    BAD_MOVE
    BAD_NUMBER
    LATE_START
    MOVES_AFTER_RESULT
    SECOND_RESULT
    AGAINST_TAG
    AGAINST_BOARD
    STRAY_TAG
    STRAY_BRACKET
    NOTHING_TO_VARY
    TOO_DEEP
    UNCLOSED_COMMENT
    UNCLOSED_VARIATION
    # Only for a strict reader.
    PASSING
    FALSE_CAPTURE
    FALSE_CHECK
    FALSE_MATE
    NO_MOVES

cdef struct Variation:
    # Now, and before the last move, where a variation branches. They take turns, to save a copy.
    Position positions[2]
    int latest
    bint has_move
    int stray_brackets  # opened before any move, so they can start no variation

# What the tags say about how to read the moves. A tag that is absent starts at NULL.
cdef struct Heading:
    Text variant
    Text fen
    Result result
    bint has_tags
    bint has_broken_tag  # or is a row that is refused
    bint is_row
    bint is_strict

# Start it zeroed. It can walk many games, and `release_walker` frees its memory.
cdef struct Walker:
    Lexer lexer
    Heading heading
    const char* moves_begin  # tags after this are out of place
    Variation line
    Variation* outer_lines
    int capacity
    int depth
    Py_ssize_t skipping  # how many brackets must close before moves count again
    bint chess960
    long long first_number
    int last_number  # if no move has followed it yet, or else -1
    bint ignores_numbers
    bint is_variant  # whose endings the walker cannot judge
    bint after_novelty
    bint after_result
    bint is_wary  # whether a legal move may still be a fault
    int lower_case  # whether the game writes pieces that way; -1 until that matters
    Result result
    Fault fault
    Fault next_fault
    MoveCode move

cdef void read_heading(Walker* walker, Entry game) noexcept nogil
cdef void begin_moves(Walker* walker, const Position* start, bint chess960) noexcept nogil
cdef Kind next_step(Walker* walker) noexcept nogil
cdef bint play_word(Walker* walker) noexcept nogil
cdef Py_ssize_t walk_mainline(Walker* walker, MoveCode* moves) noexcept nogil
cdef Py_ssize_t count_plies(Walker* walker, Entry game) noexcept nogil
cdef Result read_result(Walker* walker, Entry game) noexcept nogil
cdef void release_walker(Walker* walker) noexcept nogil


cdef inline Result result_of(const Walker* walker) noexcept nogil:
    """The tag's, or else the one after the moves."""
    return walker.heading.result if walker.heading.result > UNDECIDED else walker.result


cdef inline const Position* position_now(const Walker* walker) noexcept nogil:
    return &walker.line.positions[walker.line.latest]


cdef inline Position* follow_word(Walker* walker) noexcept nogil:
    """Follows a WORD that has been read elsewhere. The caller fills in where it leads."""
    walker.last_number, walker.after_novelty, walker.lexer.due_number = -1, False, 0
    walker.line.latest, walker.line.has_move = walker.line.latest ^ 1, True
    return &walker.line.positions[walker.line.latest]


cdef inline void skip_variation(Walker* walker) noexcept nogil:
    """The next step is the variation's CLOSE. In the main line, only a RESULT can follow."""
    walker.skipping = 1


cdef inline void pass_over_word(Walker* walker) noexcept nogil:
    """Follows a WORD in place of `play_word`. The move numbers then mean nothing."""
    walker.ignores_numbers = True
