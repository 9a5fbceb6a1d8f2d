# Classes of character, and the ASCII that other characters stand for. Part of lexer.pyx.

from libc.stdint cimport uint8_t
from libc.string cimport memchr, memcmp, strlen

from chesscore._bits cimport rarely

cdef enum:
    SPACE = 1
    ENDS_WORD = 2
    DIGIT = 4
    LETTER = 8
    IN_TAG_NAME = 16
    MARK = 32  # what glyphs such as +/- and ruled lines are made of
    WIDE = 64  # part of a character beyond ASCII
    OTHER = 128

cdef enum:  # stand-ins that ASCII has no character for
    UNKNOWN = 127
    HALF = 1
    INVISIBLE = 2
    # 3 to 6 are the NAGs of those numbers.
    GLYPH = 7  # one with no NAG of its own
    RULE = 8

cdef uint8_t CLASSES[256]
cdef char STAND_INS[0x10000]  # by code point; 0 for an unknown one


cdef int fill_classes() except -1:
    cdef int code
    for code in range(256):
        CLASSES[code] = OTHER if code < 128 else WIDE
    for characters, flags in (
        (b" \t\n\r\v\f\0\x1a", SPACE | ENDS_WORD),
        (b"{}();$!?.,*[<\3\4\5\6\7", ENDS_WORD),
        (b"0123456789", DIGIT | IN_TAG_NAME),
        (bytes(range(65, 91)) + bytes(range(97, 123)), LETTER | IN_TAG_NAME),
        (b"+#=-", IN_TAG_NAME | MARK),
        (b"_:", IN_TAG_NAME | OTHER),
        (b"/~", MARK),
    ):
        for code in characters:
            CLASSES[code] = flags
    for characters, stand_in in (
        ("\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff\u200b", " "),
        (map(chr, range(0x2000, 0x200B)), " "),
        ("\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f", chr(INVISIBLE)),
        ("\xad\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe58\ufe63\uff0d", "-"),
        ("“”„‟«»″", '"'),
        ("‘’‚", "'"),
        ("×✕⨯", "x"),
        ("†‡", "+"),
        ("…", "."),
        ("⁄", "/"),
        ("½", chr(HALF)),
        ("±∓⩲⩱∞⯹→↑⇆⇄□⨀⊙⊕⟳Δ∆⌓≤∇", chr(GLYPH)),
        ("─━═•·", chr(RULE)),
        *zip("‼⁇⁉⁈", "\3\4\5\6"),
        *zip("♔♕♖♗♘♙♚♛♜♝♞♟", "KQRBNP" * 2),
        *zip("\u041e\u043e\u0430\u0441\u0435\u0445", "Ooacex"),  # Cyrillic, alike on the page
    ):
        for character in characters:
            STAND_INS[<int>ord(character)] = ord(stand_in)
    return 0


fill_classes()


cdef inline bint is_a(char character, int flags) noexcept nogil:
    return CLASSES[<uint8_t>character] & flags != 0


cdef inline bint is_continuation(char byte) noexcept nogil:
    return byte & 0xC0 == 0x80


cdef char take_wide(const char** at, const char* end) noexcept nogil:
    cdef const char* start = at[0]
    cdef int size = 2 + (<uint8_t>start[0] >= 0xE0), code = start[0] & 0x1F, index
    at[0] += 1
    if not 0xC2 <= <uint8_t>start[0] < 0xF0 or end - start < size:
        return UNKNOWN
    for index in range(1, size):
        if not is_continuation(start[index]):
            return UNKNOWN
        code = code << 6 | start[index] & 0x3F
    at[0] = start + size
    return STAND_INS[code] or <char>UNKNOWN


cdef inline char take(const char** at, const char* end) noexcept nogil:
    """Passes over one character and returns its stand-in. The end reads as a line break."""
    cdef char character = at[0][0] if at[0] < end else c"\n"
    if rarely(<uint8_t>character >= 128):
        return take_wide(at, end)
    at[0] += at[0] < end
    return <char>UNKNOWN if 0 < character <= RULE else character


cdef inline char peek(const char* at, const char* end) noexcept nogil:
    return take(&at, end)


cdef inline bint is_blank(char character) noexcept nogil:
    return is_a(character, SPACE) and character != c"\n" or character == INVISIBLE


cdef const char* after_blanks(const char* at, const char* end) noexcept nogil:
    """Skips spaces, but not past the end of the line."""
    cdef const char* beyond = at
    while is_blank(take(&beyond, end)):
        at = beyond
    return at


cdef const char* before_blanks(const char* begin, const char* at) noexcept nogil:
    cdef const char* previous
    cdef const char* beyond
    while at > begin:
        previous = at - 1
        while previous > begin and at - previous < 3 and is_continuation(previous[0]):
            previous -= 1
        beyond = previous
        if not is_blank(take(&beyond, at)) or beyond != at:
            break
        at = previous
    return at


cdef bint starts_line(const char* begin, const char* at) noexcept nogil:
    at = before_blanks(begin, at)
    return at == begin or at[-1] == c"\n"


cdef Text trimmed(Text text) noexcept nogil:
    text.start = after_blanks(text.start, text.end)
    return Text(text.start, before_blanks(text.start, text.end))


cdef inline bint starts_with(const char* at, const char* end, const char* word) noexcept nogil:
    return end - at >= <Py_ssize_t>strlen(word) and not memcmp(at, word, strlen(word))


cdef inline const char* find(const char* at, const char* end, char character) noexcept nogil:
    """Its first place, or the end."""
    cdef const char* found = <const char*>memchr(at, character, end - at)
    return found if found else end


cdef Py_ssize_t count_newlines(const char* start, const char* end) noexcept nogil:
    cdef Py_ssize_t count = 0, size, index
    cdef uint8_t some  # so that the compiler counts in vectors of bytes
    while start < end:
        some, size = 0, min(end - start, 240)
        for index in range(size):
            some += start[index] == c"\n"
        count, start = count + some, start + size
    return count


cdef int spell(Text word, char* letters) noexcept nogil:
    """Writes a word's stand-ins and returns how many, or 0 if more than MAX_MOVE_LENGTH."""
    cdef int length = 0
    while word.start < word.end:
        if length == MAX_MOVE_LENGTH:
            return 0
        letters[length] = take(&word.start, word.end)
        length += letters[length] != INVISIBLE
    return length
