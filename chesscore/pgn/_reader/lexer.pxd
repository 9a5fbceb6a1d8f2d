# PGN as UTF-8 bytes: its tokens, and where its games begin and end.

from libc.string cimport memcmp, strlen

from chesscore._bitboard cimport Position
from chesscore._bits cimport MoveCode

cdef enum:
    MAX_GAME_BYTES = 16 << 20
    MAX_TOKEN_LENGTH = 255  # as in the PGN standard; comments are not tokens
    MAX_MOVE_LENGTH = 15  # characters, with any glyphs that are joined to it
    REMEMBERED_TAGS = 64

cdef struct Text:
    const char* start
    const char* end

# A cell of a table's row, which acts as a tag. The value starts at NULL if it is null.
cdef struct Field:
    Text name
    Text value

# One game: a part of a PGN file, or a table's row. A row's fields outrank the tags in its text.
cdef struct Entry:
    Text text
    const Field* fields
    Py_ssize_t field_count
    bint is_row
    bint is_refused  # as for an empty cell; its Block says why
    bint is_strict

# What the marks of a move say about it.
cdef enum:
    CLAIMS_CAPTURE = 1
    CLAIMS_CHECK = 2
    CLAIMS_MATE = 4

cdef enum Kind:
    END
    BLANK_LINE
    TAG
    BROKEN_TAG
    NUMBER
    WORD  # it has to be a move
    NOVELTY  # a lone N, which could also be a knight parted from its square
    NAG
    SYMBOL  # such as +-, with its NAG as the value
    OPEN
    CLOSE
    RESULT
    BRACE  # `read_comment` turns it into one of the next two
    COMMENT
    OPEN_COMMENT  # the text ended inside it
    FAULT  # only from a Walker

cdef enum Result:
    NO_RESULT
    UNDECIDED
    WHITE_WINS
    BLACK_WINS
    DRAW
    DOUBLE_FORFEIT

cdef struct Lexer:
    const char* begin
    const char* at
    const char* end
    int due_number  # it needs no token of its own before a word; 0 for none
    bint gives_symbols  # or else they are filler, as they are between games
    # About the last token.
    Text text
    int value  # a NUMBER's, a NAG's, or a Result
    int dots  # after a NUMBER
    Text name  # a tag's, and then its value, still escaped
    Text content
    bint is_quoted  # whether a tag, even a broken one, began like [Name "
    bint wants_more  # whether a tag might read differently if the text went on

cdef enum Stage:
    OUTSIDE
    IN_TAGS
    IN_MOVES
    FINISHED

# Finds one game. Places are offsets, since the text may move as it grows.
cdef struct Framer:
    Py_ssize_t at  # how far it has read; once the game is found, where the rest starts
    Py_ssize_t start  # -1 while all has been filler
    Py_ssize_t end
    Stage stage
    Py_ssize_t tail  # where this game stops if only another one follows, or 0
    Py_ssize_t depth
    int plies  # up to 2
    bint after_blank
    bint may_be_over  # a blank line now would end the game
    bint has_fen
    bint is_forfeit
    bint in_comment
    Py_ssize_t tag_in_comment
    Py_ssize_t paragraph  # where the tags since the last blank line start
    int earlier_tags  # how many stand before that
    int tag_count
    Py_ssize_t tag_starts[REMEMBERED_TAGS]

cdef Kind next_token(Lexer* lexer) noexcept nogil
cdef Kind read_comment(Lexer* lexer) noexcept nogil
cdef Kind next_tag(Lexer* lexer) noexcept nogil
cdef Result result_in(Text text) noexcept nogil
cdef int spell(Text word, char* letters) noexcept nogil
cdef MoveCode read_typed_move(const Position* position, Text word, bint chess960) noexcept nogil
cdef int claims_of(const Lexer* lexer) noexcept nogil
cdef Text trimmed(Text text) noexcept nogil
cdef Py_ssize_t count_newlines(const char* start, const char* end) noexcept nogil
cdef void reset_framer(Framer* framer) noexcept nogil
cdef bint find_game(Framer* framer, Text text, bint is_last) noexcept nogil


cdef inline void begin_lexing(Lexer* lexer, Text text) noexcept nogil:
    lexer.begin = lexer.at = text.start
    lexer.end, lexer.due_number, lexer.gives_symbols = text.end, 0, False


cdef inline Py_ssize_t length_of(Text text) noexcept nogil:
    return text.end - text.start


cdef inline bint equals(Text text, const char* word) noexcept nogil:
    return length_of(text) == <Py_ssize_t>strlen(word) and not memcmp(
        text.start, word, strlen(word)
    )


cdef inline bint is_same_text(Text one, Text other) noexcept nogil:
    cdef Py_ssize_t length = length_of(one)
    return length == length_of(other) and not (length and memcmp(one.start, other.start, length))


cdef inline bint is_named(Text name, const char* word) noexcept nogil:
    """Like `equals`, for a word of letters in any case."""
    cdef Py_ssize_t index
    if length_of(name) != <Py_ssize_t>strlen(word):
        return False
    for index in range(length_of(name)):
        if (name.start[index] ^ word[index]) & ~32:
            return False
    return True


cdef inline Text text_of(bytes data) noexcept:
    cdef const char* start = data
    return Text(start, start + len(data))
