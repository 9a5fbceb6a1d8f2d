# PGN as UTF-8 bytes: where a game ends, its tags, and the tokens of its movetext.

cdef enum:
    MAX_GAME_BYTES = 16 << 20
    MAX_NESTING = 1000
    MAX_TOKEN_LENGTH = 255  # as in the PGN standard; comments are not tokens

cdef struct Text:
    const char* start
    const char* end

cdef enum Verdict:  # on one line
    BEFORE_GAME
    IN_GAME
    ENDS_GAME  # a blank line
    NEXT_GAME  # it is the first line of another game

# Start it zeroed for each game.
cdef struct Framer:
    bint has_tags
    bint has_movetext
    bint has_moves
    bint has_result
    bint in_comment
    int blank_lines

cdef enum Kind:
    END
    WORD  # something that has to be a move
    COMMENT
    OPEN_COMMENT  # the game ended inside it
    NAG
    OPEN
    CLOSE
    RESULT

cdef struct Token:
    Kind kind
    Text text
    int nag

cdef Verdict frame_line(Framer* framer, Text line) noexcept nogil
cdef bint next_tag(Text* rest, Text* name, Text* value) noexcept nogil
cdef Token next_token(Text* rest) noexcept nogil
cdef Text trimmed(Text text) noexcept nogil
cdef Py_ssize_t count_newlines(const char* start, const char* end) noexcept nogil


cdef inline Py_ssize_t length_of(Text text) noexcept nogil:
    return text.end - text.start


cdef inline Text text_of(bytes data) noexcept:
    cdef const char* start = data
    return Text(start, start + len(data))
