"""PGN as UTF-8 bytes, without the GIL: where a game ends, its tags, and its movetext's tokens."""

from libc.stdint cimport uint8_t
from libc.string cimport memchr, memcmp, strlen

cdef enum:  # classes of character
    SPACE = 1
    ENDS_WORD = 2
    DIGIT = 4
    LETTER = 8
    IN_TAG_NAME = 16

cdef uint8_t CLASSES[256]


cdef void fill_classes() noexcept:
    for characters, flags in (
        (b" \t\n\r\v\f\0\x1a", SPACE | ENDS_WORD),
        (b"{}();$!?.,*", ENDS_WORD),
        (b"0123456789", DIGIT | IN_TAG_NAME),
        (bytes(range(65, 91)) + bytes(range(97, 123)), LETTER | IN_TAG_NAME),
        (b"_+#=:-", IN_TAG_NAME),
    ):
        for character in characters:
            CLASSES[<int>character] = flags


fill_classes()


cdef inline bint is_a(const char* character, int flags) noexcept nogil:
    return CLASSES[<uint8_t>character[0]] & flags != 0


cdef inline bint starts_with(Text text, const char* word) noexcept nogil:
    cdef Py_ssize_t size = strlen(word)
    return length_of(text) >= size and not memcmp(text.start, word, size)


cdef inline bint ends_with(Text text, const char* word) noexcept nogil:
    cdef Py_ssize_t size = strlen(word)
    return length_of(text) >= size and not memcmp(text.end - size, word, size)


cdef inline bint equals(Text text, const char* word) noexcept nogil:
    return length_of(text) == <Py_ssize_t>strlen(word) and starts_with(text, word)


cdef inline const char* find(Text text, char character) noexcept nogil:
    """Its first place, or the end."""
    cdef const char* found = <const char*>memchr(text.start, character, length_of(text))
    return found if found else text.end


cdef inline int filler_length(Text text) noexcept nogil:
    """Of a byte-order mark, no-break space or ellipsis at the start; all count as spaces."""
    if starts_with(text, b"\xef\xbb\xbf") or starts_with(text, b"\xe2\x80\xa6"):
        return 3
    return 2 * starts_with(text, b"\xc2\xa0")


cdef Text trimmed(Text text) noexcept nogil:
    while text.start < text.end:
        if is_a(text.start, SPACE):
            text.start += 1
        elif <uint8_t>text.start[0] >= 128 and filler_length(text):
            text.start += filler_length(text)
        else:
            break
    while text.start < text.end and is_a(text.end - 1, SPACE):
        text.end -= 1
    return text


cdef Py_ssize_t count_newlines(const char* start, const char* end) noexcept nogil:
    cdef Py_ssize_t count = 0, index
    for index in range(end - start):
        count += start[index] == c"\n"
    return count


cdef inline const char* after_blanks(const char* start, const char* end) noexcept nogil:
    """Skips spaces, but not past the end of the line."""
    while start < end and is_a(start, SPACE) and start[0] != c"\n":
        start += 1
    return start


cdef inline const char* tag_opening(Text text, Text* name) noexcept nogil:
    """What follows ``[Name "`` if the text starts that way, else NULL."""
    if text.start == text.end or text.start[0] != c"[":
        return NULL
    name.start = text.start = after_blanks(text.start + 1, text.end)
    while text.start < text.end and is_a(text.start, IN_TAG_NAME):
        text.start += 1
    name.end, text.start = text.start, after_blanks(text.start, text.end)
    if name.start == name.end or not is_a(name.start, LETTER | DIGIT):
        return NULL
    return text.start + 1 if starts_with(text, b'"') else NULL


cdef inline bint is_result(Text text) noexcept nogil:
    return equals(text, b"1-0") or equals(text, b"0-1") or equals(text, b"1/2-1/2")


cdef inline void note_movetext(Framer* framer, Text piece) noexcept nogil:
    """Looks at a stretch of a line that lies outside comments."""
    piece = trimmed(piece)
    if piece.start < piece.end:
        framer.has_moves = True
        framer.has_result = (
            piece.end[-1] == c"*"
            or ends_with(piece, b"1-0") or ends_with(piece, b"0-1") or ends_with(piece, b"1/2-1/2")
        )


cdef inline void scan_movetext(Framer* framer, Text line) noexcept nogil:
    cdef const char* brace
    cdef const char* semicolon
    while line.start < line.end:
        brace = find(line, c"}" if framer.in_comment else c"{")
        if not framer.in_comment:
            semicolon = find(Text(line.start, brace), c";")
            note_movetext(framer, Text(line.start, semicolon))
            if semicolon < brace:
                return
        if brace == line.end:
            return
        framer.in_comment = not framer.in_comment
        line.start = brace + 1


cdef Verdict frame_line(Framer* framer, Text line) noexcept nogil:
    """A game ends at the blank line after its result, or where the next one plainly begins."""
    cdef Text text = trimmed(line), name
    cdef int blank_lines = framer.blank_lines
    cdef bint started = framer.has_tags or framer.has_movetext
    if text.start == text.end:
        framer.blank_lines += started
        if framer.has_result and not framer.in_comment:
            return ENDS_GAME
        return IN_GAME if started else BEFORE_GAME
    framer.blank_lines = 0
    if framer.in_comment:
        # A brace that was never closed must not swallow the rest of the file.
        if blank_lines and starts_with(line, b'[Event "'):
            return NEXT_GAME
    elif text.start[0] == c"%" or text.start[0] == c";":
        return IN_GAME if started else BEFORE_GAME
    elif text.start[0] == c"[" and (not framer.has_movetext or tag_opening(text, &name)):
        if framer.has_movetext or blank_lines > 1 or blank_lines and starts_with(text, b"[Event "):
            return NEXT_GAME
        framer.has_tags = True
        text.start = skip_tags(text)
        if text.start == text.end:
            return IN_GAME
    elif (framer.has_result or framer.has_moves and blank_lines) and starts_with(text, b"1."):
        if not starts_with(text, b"1.."):
            return NEXT_GAME
    framer.has_movetext = True
    scan_movetext(framer, text)
    return IN_GAME


cdef inline const char* tag_closing(Text rest, const char** after) noexcept nogil:
    """The quote on this line that ends the value which starts `rest`, or NULL.

    Writers forget to escape quotes and backslashes, so it is the first quote followed by a
    bracket that is either the line's last, or unescaped and followed by more PGN.
    """
    cdef const char* cursor = rest.start
    cdef const char* beyond
    cdef bint escaped = False
    while cursor < rest.end and cursor[0] != c"\n":
        if cursor[0] == c'"':
            beyond = after_blanks(cursor + 1, rest.end)
            if beyond < rest.end and beyond[0] == c"]":
                after[0], beyond = beyond + 1, after_blanks(beyond + 1, rest.end)
                if beyond == rest.end or beyond[0] == c"\n":
                    return cursor
                if not escaped and (beyond[0] in b"[{;*" or is_a(beyond, DIGIT)):
                    return cursor
        escaped = cursor[0] == c"\\" and not escaped
        cursor += 1
    return NULL


cdef inline const char* read_tag(Text line, Text* name, Text* value) noexcept nogil:
    """Returns where the tag that starts the text ends, or NULL if it is malformed."""
    cdef const char* after = NULL
    value.start = tag_opening(line, name)
    value.end = tag_closing(Text(value.start, line.end), &after) if value.start else NULL
    return after if value.end else NULL


cdef inline const char* skip_tags(Text line) noexcept nogil:
    cdef Text name, value
    cdef const char* after
    while starts_with(line, b"["):
        after = read_tag(line, &name, &value)
        if not after:
            return line.end
        line = trimmed(Text(after, line.end))
    return line.start


cdef bint next_tag(Text* rest, Text* name, Text* value) noexcept nogil:
    """Reads a game's next tag, still escaped, or leaves `rest` at the movetext.

    A malformed tag is skipped with the rest of its line.
    """
    cdef const char* after
    while True:
        rest[0] = trimmed(rest[0])
        if rest.start == rest.end or rest.start[0] not in b"[%;":
            return False
        after = read_tag(rest[0], name, value)
        rest.start = after if after else find(rest[0], c"\n")
        if after:
            return True


cdef inline Token read_comment(Text* rest) noexcept nogil:
    cdef Token token = Token(COMMENT, Text(rest.start + 1, find(rest[0], c"}")), 0)
    if token.text.end == rest.end:
        token.kind = OPEN_COMMENT
        token.text.end = max(token.text.start, trimmed(token.text).end)
        rest.start = rest.end
    else:
        rest.start = token.text.end + 1
    # Writers pad a comment with one space on each side.
    token.text.start += starts_with(token.text, b" ")
    token.text.end -= ends_with(token.text, b" ")
    return token


cdef inline Token read_nag(Text* rest) noexcept nogil:
    cdef Token token = Token(NAG, Text(rest.start, rest.start + 1), 0)
    cdef char first = rest.start[0]
    if first == c"$":
        while token.text.end < rest.end and is_a(token.text.end, DIGIT) and token.nag < 10**8:
            token.nag = 10 * token.nag + token.text.end[0] - c"0"
            token.text.end += 1
    elif token.text.end < rest.end and token.text.end[0] in b"!?":
        token.nag = (3 if token.text.end[0] == first else 5) + (first == c"?")
        token.text.end += 1
    else:
        token.nag = 1 + (first == c"?")
    rest.start = token.text.end
    return token


cdef inline bint is_remark(Text word) noexcept nogil:
    """Whether a word is one of the marks that annotators put between moves."""
    return (
        equals(word, b"e") or equals(word, b"p") or equals(word, b"ep")
        or equals(word, b"N") or equals(word, b"TN") or equals(word, b"D")
    )


cdef inline Token read_word(Text* rest) noexcept nogil:
    """A move or a result; or END for a move number, a glyph such as +-, or a remark."""
    cdef Token token = Token(WORD, Text(rest.start, rest.start), 0)
    cdef const char* cursor = rest.start
    cdef int classes = 0
    while cursor < rest.end and not is_a(cursor, ENDS_WORD):
        if <uint8_t>cursor[0] >= 128 and filler_length(Text(cursor, rest.end)):
            break
        classes |= CLASSES[<uint8_t>cursor[0]]
        cursor += 1
    rest.start = token.text.end = cursor
    if not classes & LETTER:
        if is_result(token.text):
            token.kind = RESULT
        elif not (starts_with(token.text, b"0-0") or equals(token.text, b"--")):
            if not (equals(token.text, b"0000") or equals(token.text, b"@@@@")):
                token.kind = END
        if token.kind != WORD or not classes & DIGIT:
            return token
    while not is_a(token.text.end - 1, LETTER | DIGIT):  # check signs and glyphs
        token.text.end -= 1
    if not classes & DIGIT and is_remark(token.text):
        token.kind = END
    elif ends_with(token.text, b"e") and starts_with(rest[0], b".p"):  # exd6e.p.
        token.text.end -= 1
    return token


cdef Token next_token(Text* rest) noexcept nogil:
    cdef Token token
    cdef char first
    while rest.start < rest.end:
        first = rest.start[0]
        if not is_a(rest.start, ENDS_WORD):
            if <uint8_t>first >= 128 and filler_length(rest[0]):
                rest.start += filler_length(rest[0])
            elif first == c"%":
                rest.start = find(rest[0], c"\n")
            else:
                token = read_word(rest)
                if token.kind != END:
                    return token
        elif first == c" " or first == c".":
            rest.start += 1
        elif first == c"{":
            return read_comment(rest)
        elif first == c";":
            rest.start = find(rest[0], c"\n")
        elif first in b"$!?":
            token = read_nag(rest)
            if length_of(token.text) > 1 or first != c"$":
                return token
        else:
            rest.start += 1
            if first in b"()*":
                token = Token(RESULT, Text(rest.start - 1, rest.start), 0)
                if first != c"*":
                    token.kind = OPEN if first == c"(" else CLOSE
                return token
    return Token(END, Text(rest.end, rest.end), 0)
