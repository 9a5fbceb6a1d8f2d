# Tags, with the faults that writers are known for. Part of lexer.pyx.

from chesscore.pgn._reader.scanning cimport after_letters, find_in_line


cdef const char* after_gap(Lexer* lexer, const char* at) noexcept nogil:
    """Skips spaces and at most one line break, as may stand between the parts of a tag."""
    at = after_blanks(at, lexer.end)
    if at < lexer.end and at[0] == c"\n":
        at = after_blanks(at + 1, lexer.end)
    lexer.wants_more |= at == lexer.end
    return at


cdef inline const char* after_name(const char* at, const char* end) noexcept nogil:
    if at < end and is_a(at[0], LETTER | DIGIT):
        while at < end and is_a(at[0], IN_TAG_NAME):
            at += 1
    return at


cdef bint opens_tag(const char* at, const char* end) noexcept nogil:
    """Whether the text starts like [Name "value."""
    if at == end or at[0] != c"[":
        return False
    cdef const char* name = after_blanks(at + 1, end)
    at = after_name(name, end)
    if at == name:
        return False
    at = after_blanks(at, end)
    return take(&at, end) == c'"' and peek(at, end) != c"]"


cdef const char* close_value(Lexer* lexer, char quote) noexcept nogil:
    """Finds the end of `content`. Returns the end of the tag, or NULL if it has none.

    Writers forget to escape quotes and backslashes. So the value ends at the first quote and
    bracket that either end the line, or are unescaped and followed by more PGN.
    """
    cdef const char* at = lexer.content.start
    cdef const char* end = lexer.end
    cdef const char* fallback = NULL  # the tag's end, unless a better one follows
    cdef const char* here
    cdef const char* beyond
    cdef bint escaped = False, is_wrapped = False
    cdef char character, following
    while True:
        here, character = at, take(&at, end)
        if character == quote:
            beyond = after_gap(lexer, at)
            if peek(beyond, end) == c"]":
                following = peek(after_blanks(beyond + 1, end), end)
                if following == c"\n" or not escaped and (
                    following in b"[{;*" or is_a(following, DIGIT)
                ):
                    lexer.content.end = here
                    return beyond + 1
                if not escaped and not fallback:
                    lexer.content.end, fallback = here, beyond + 1
            elif not fallback and here > lexer.content.start:
                beyond = after_blanks(at, end)
                if peek(beyond, end) == c"\n" or opens_tag(beyond, end):  # no bracket was typed
                    lexer.content.end, fallback = here, at
        elif character == c"\n":
            lexer.wants_more |= at == end and not fallback
            if fallback or is_wrapped or peek(after_blanks(at, end), end) in b"[\n":
                return fallback
            is_wrapped = True
        elif character == c"[" and opens_tag(here, end):
            return fallback
        elif fallback and here - fallback > MAX_TOKEN_LENGTH:
            return fallback
        escaped = character == c"\\" and not escaped


cdef const char* close_bare_value(Lexer* lexer) noexcept nogil:
    """For a value with no quotes, as in [Round 3]."""
    cdef const char* at = lexer.content.start
    cdef char character = 0
    if at == lexer.name.end or not is_a(lexer.name.start[0], LETTER) or lexer.name.start[0] > c"Z":
        return NULL
    while character not in b'[]"\n':
        lexer.content.end, character = at, take(&at, lexer.end)
    lexer.content = trimmed(lexer.content)
    return at if character == c"]" and length_of(lexer.content) else NULL


cdef Kind read_untidy_tag(Lexer* lexer) noexcept nogil:
    cdef const char* at
    cdef char quote
    lexer.name.start = after_gap(lexer, lexer.at + 1)
    lexer.name.end = after_name(lexer.name.start, lexer.end)
    lexer.content.start = at = after_gap(lexer, lexer.name.end)
    quote = take(&at, lexer.end)
    lexer.is_quoted = length_of(lexer.name) and (quote == c'"' or quote == c"'")
    if lexer.is_quoted:
        lexer.content.start = at
        at = close_value(lexer, quote)
    else:
        at = close_bare_value(lexer) if length_of(lexer.name) else NULL
    if at:
        lexer.text.end = lexer.at = at
        return TAG
    at = lexer.at + 1
    while at < lexer.end and at[-1] != c"]" and at[0] != c"\n" and not opens_tag(at, lexer.end):
        at += 1
    lexer.text.end = lexer.at = at
    return BROKEN_TAG


cdef inline Kind read_tag(Lexer* lexer) noexcept nogil:
    """Nearly every tag is [Name "value"] on a line of its own."""
    cdef const char* at = after_letters(lexer.at + 1, lexer.end)
    lexer.name, lexer.wants_more = Text(lexer.at + 1, at), False
    if length_of(lexer.name) and starts_with(at, lexer.end, b' "'):
        lexer.content = Text(at + 2, find_in_line(at + 2, lexer.end, c'"'))
        if starts_with(lexer.content.end, lexer.end, b'"]\n'):
            lexer.text.end = lexer.at = lexer.content.end + 2
            lexer.is_quoted = True
            lexer.at += 1
            return TAG
    return read_untidy_tag(lexer)


cdef Kind next_tag(Lexer* lexer) noexcept nogil:
    """The next TAG or BROKEN_TAG before a game's moves, passing over comments; or else END."""
    cdef Kind kind = BLANK_LINE
    while kind == BLANK_LINE or kind == COMMENT:
        kind = next_token(lexer)
        kind = read_comment(lexer) if kind == BRACE else kind
    return kind if kind == TAG or kind == BROKEN_TAG else END
