"""PGN's tokens, from UTF-8 bytes and without the GIL.

Only what is known to be filler is passed over. Anything else that is not understood comes out as a
WORD, which then fails as a move.
"""

cimport chesscore._machine.inlining
from libc.stdint cimport uint8_t

from chesscore._bits cimport rarely
from chesscore.pgn._reader.scanning cimport find_in_line

include "characters.pxi"
include "tags.pxi"
include "typed_moves.pxi"
include "framing.pxi"

cdef enum:
    LONGEST_NUMBER = 9  # digits
    LONGEST_GLYPH = 3
    SHORTEST_RULE = 3
    SYMBOL_COUNT = 18

cdef const char* SYMBOLS[SYMBOL_COUNT]
cdef uint8_t SYMBOL_NAGS[SYMBOL_COUNT]
cdef list SPELLINGS = "□ = ∞ ~ ⩲ += +/= ⩱ =+ =/+ ± +/- ∓ -/+ +- -+ N TN".encode().split()
SYMBOLS = SPELLINGS
SYMBOL_NAGS = [7, 10, 13, 13, 14, 14, 14, 15, 15, 15, 16, 16, 17, 17, 18, 19, 146, 146]


cdef Kind read_comment(Lexer* lexer) noexcept nogil:
    """Follows a BRACE. Writers pad a comment with one space on each side, which is left out."""
    cdef Text text = Text(lexer.at, find_in_line(lexer.at, lexer.end, c"}"))
    if text.end < lexer.end and text.end[0] != c"}":
        text.end = find(text.end, lexer.end, c"}")
    cdef Kind kind = OPEN_COMMENT if text.end == lexer.end else COMMENT
    lexer.at = text.end + (kind == COMMENT)
    while kind == OPEN_COMMENT and length_of(text) and is_a(text.end[-1], SPACE):
        text.end -= 1
    text.start += length_of(text) and text.start[0] == c" "
    text.end -= length_of(text) and text.end[-1] == c" "
    lexer.text = text
    return kind


cdef inline Kind give(Lexer* lexer, Kind kind, const char* end) noexcept nogil:
    lexer.text.end = lexer.at = end
    return kind


cdef Kind give_symbol(Lexer* lexer, Text symbol, const char* end) noexcept nogil:
    """Returns END for one that has no NAG, or is only a part of one such as =∞."""
    cdef char before = lexer.at[-1] if lexer.at > lexer.begin else c" "
    cdef int index
    lexer.value = 0
    if lexer.gives_symbols and before not in b"=/" and peek(end, lexer.end) != GLYPH:
        for index in range(SYMBOL_COUNT):
            if equals(symbol, SYMBOLS[index]):
                lexer.value = SYMBOL_NAGS[index]
    return give(lexer, SYMBOL if lexer.value else END, end)


cdef int take_score(const char** at, const char* end) noexcept nogil:
    """One side's points, in halves, or -1."""
    cdef char first = take(at, end)
    cdef const char* beyond = at[0]
    cdef char second = take(&beyond, end), third = take(&beyond, end)
    if first == c"1" and second == c"/" and third == c"2" or (
        first == c"0" and second in b".," and third == c"5"
    ):
        at[0] = beyond
        return 1
    return 1 if first == HALF else 2 if first == c"1" else 0 if first == c"0" else -1


cdef Result take_result(const char** at, const char* end) noexcept nogil:
    """Two scores with any dash or a colon between them, or a lone half."""
    cdef const char* cursor = at[0]
    cdef int white = take_score(&cursor, end), black = 1
    cdef const char* beyond = after_blanks(cursor, end)
    if white >= 0 and take(&beyond, end) in b"-:":
        cursor = after_blanks(beyond, end)
        black = take_score(&cursor, end)
    elif white != 1 or at[0][0] == c"0":
        return NO_RESULT
    if white + black != 2 or not is_a(peek(cursor, end), ENDS_WORD):
        return NO_RESULT
    at[0] = cursor
    return DRAW if white == 1 else WHITE_WINS if white else BLACK_WINS


cdef Result result_in(Text text) noexcept nogil:
    """What the whole text says, taken as a result. Among moves, 0-0 may be castling instead."""
    cdef char letters[MAX_MOVE_LENGTH]
    text = trimmed(text)
    cdef const char* at = text.start
    cdef Result result = take_result(&at, text.end)
    if result:
        return result if at == text.end else NO_RESULT
    if spell(text, letters) == 3 and letters[0] == letters[2] == c"0" and letters[1] in b"-:":
        return DOUBLE_FORFEIT
    return UNDECIDED if equals(text, b"*") else NO_RESULT


cdef const char* after_rule(const Lexer* lexer) noexcept nogil:
    """The end of the ruled line that starts here, or NULL."""
    cdef const char* at = lexer.at
    cdef const char* here
    cdef Py_ssize_t marks = 0
    cdef char character
    if not starts_line(lexer.begin, at):
        return NULL
    while True:
        here, character = at, take(&at, lexer.end)
        if character == c"\n":
            return here if marks >= SHORTEST_RULE else NULL
        if is_a(character, MARK) or character in b"*_" or character == RULE:
            marks += 1
        elif not is_blank(character):
            return NULL


cdef const char* after_en_passant(const char* at, const char* end) noexcept nogil:
    """The end of "e.p" or "e. p" if that stands here, or NULL."""
    if end - at < 3 or at[0] | 32 != c"e" or at[1] != c".":
        return NULL
    at = after_blanks(at + 2, end)
    return at + 1 if peek(at, end) in b"pP" and not is_a(peek(at + 1, end), LETTER) else NULL


cdef Kind sort_word(Lexer* lexer, const char* end) noexcept nogil:
    """For a word that is not plainly a move. Returns END for filler."""
    cdef char letters[MAX_MOVE_LENGTH]
    cdef const char* start = lexer.at
    cdef const char* at = after_rule(lexer)
    cdef const char* beyond
    cdef int length = spell(Text(start, end), letters), marks = 0
    at = at if at else after_en_passant(start, lexer.end)
    if at:
        return give(lexer, END, at)
    while marks < length and is_a(letters[marks], MARK):
        marks += 1
    cdef Text word = Text(&letters[0], &letters[length])
    if marks == length and 0 < length <= LONGEST_GLYPH:
        if not (equals(word, b"--") or equals(word, b"---")):
            return give_symbol(lexer, word, end)
        at = start  # either is the null move, whose word is two dashes
        for _ in range(2):
            at = after_blanks(at, end)
            take(&at, end)
        lexer.text.end, lexer.at = at, end
        return WORD
    if is_named(word, b"ep") or equals(word, b"TN") or equals(word, b"D"):
        return give_symbol(lexer, word, end)
    if equals(word, b"N"):
        give_symbol(lexer, word, end)
        return give(lexer, NOVELTY, end)
    # A result or "e.p." may be joined to the move.
    at = max(start + 2, end - MAX_MOVE_LENGTH) if end - start > 2 else end
    while at < end:
        beyond = at
        if take_result(&beyond, lexer.end) or after_en_passant(at, lexer.end):
            break
        at += 1
    give(lexer, WORD, at)
    while length_of(lexer.text) > 2 and lexer.text.end[-1] in b"+#":
        lexer.text.end -= 1
    return WORD


cdef inline Kind read_word(Lexer* lexer) noexcept nogil:
    cdef const char* at = lexer.at
    cdef const char* end = lexer.end
    cdef const char* beyond
    cdef int classes = 0
    while True:
        while at < end and not is_a(at[0], ENDS_WORD | WIDE):
            classes |= CLASSES[<uint8_t>at[0]]
            at += 1
        if at == end or not rarely(is_a(at[0], WIDE)):
            break
        beyond = at
        if is_a(take(&beyond, end), ENDS_WORD):
            break
        at, classes = beyond, classes | WIDE
    if classes == LETTER | DIGIT | IN_TAG_NAME and at[-1] <= c"9" < at[-2]:
        return give(lexer, WORD, at)
    if at - lexer.at > 2 and at[-1] == c"+" and is_a(at[-2], DIGIT) and at[-3] >= c"a":
        lexer.at, lexer.text.end = at, at - 1
        return WORD
    if equals(Text(lexer.at, at), b"O-O"):
        return give(lexer, WORD, at)
    return sort_word(lexer, at if at > lexer.at else at + 1)


cdef inline const char* after_digits(Lexer* lexer, const char* at) noexcept nogil:
    """Reads them into `value`. Returns NULL if there are none, or too many."""
    cdef const char* start = at
    cdef unsigned int value = 0
    while at < lexer.end and is_a(at[0], DIGIT):
        value = 10 * value + (at[0] - c"0")
        at += 1
    lexer.value = <int>(value & 0x7FFFFFFF)
    return at if 0 < at - start <= LONGEST_NUMBER else NULL


cdef Kind read_untidy_number(Lexer* lexer) noexcept nogil:
    """A move number, a result, or a word that starts with a digit, such as 0-0."""
    cdef const char* at = lexer.at
    cdef const char* dot
    cdef const char* beyond
    lexer.value = take_result(&at, lexer.end)
    if lexer.value:
        return give(lexer, RESULT, at)
    at, lexer.dots = after_digits(lexer, at), 0
    if not at or not lexer.value and not starts_with(lexer.at, lexer.end, b"0."):
        return read_word(lexer)
    while lexer.dots < 3:
        beyond = dot = after_blanks(at, lexer.end)
        if take(&beyond, lexer.end) != c".":
            break
        at, lexer.dots = beyond, lexer.dots + <int>(beyond - dot)  # an ellipsis has three bytes
    if lexer.dots or is_a(peek(at, lexer.end), ENDS_WORD | LETTER):
        return give(lexer, NUMBER, at)
    return read_word(lexer)


cdef inline Kind read_number(Lexer* lexer) noexcept nogil:
    cdef const char* at = after_digits(lexer, lexer.at)
    if at and lexer.value and lexer.end - at > 4 and at[0] == c".":
        lexer.dots = 3 if at[1] == at[2] == c"." else 1
        at += lexer.dots
        if is_a(at[at[0] == c" "], LETTER):
            if lexer.value != lexer.due_number:
                return give(lexer, NUMBER, at)
            lexer.text.start = lexer.at = at + (at[0] == c" ")
            return read_word(lexer)
    return read_untidy_number(lexer)


cdef Kind read_sign(Lexer* lexer) noexcept nogil:
    """A token that starts with no letter or digit. Returns END for filler."""
    cdef const char* at = lexer.at
    cdef const char* end = lexer.end
    cdef const char* beyond
    cdef char first = take(&at, end)
    if is_blank(first) or first in b".,":
        return give(lexer, END, at)
    if first == GLYPH:
        at += at < end and at[0] in b"=/"
        return give_symbol(lexer, Text(lexer.at, at), at)
    if first == c"(" or first == c")":
        return give(lexer, OPEN if first == c"(" else CLOSE, at)
    if first == c";" or first == c"%" and starts_line(lexer.begin, lexer.at):
        return give(lexer, END, find(at, end, c"\n"))
    if first == c"*":
        lexer.value, beyond = UNDECIDED, after_rule(lexer)
        return give(lexer, END, beyond) if beyond else give(lexer, RESULT, at)
    if first == c"$":
        beyond = after_digits(lexer, at)
        return give(lexer, NAG, beyond) if beyond else give(lexer, WORD, at)
    if first == c"!" or first == c"?":
        lexer.value = 1 + (first == c"?")
        if at < end and at[0] in b"!?":
            lexer.value += 2 if at[0] == first else 4
            at += 1
        return give(lexer, NAG, at)
    if 3 <= first <= 6:
        lexer.value = first
        return give(lexer, NAG, at)
    if first == c"<":  # the standard reserves <...> for later use
        end = at + min(end - at, <Py_ssize_t>MAX_TOKEN_LENGTH)
        beyond = find_in_line(at, end, c">")
        return give(lexer, END, beyond + 1) if peek(beyond, end) == c">" else give(lexer, WORD, at)
    return read_untidy_number(lexer) if first == HALF else read_word(lexer)


cdef Kind next_token(Lexer* lexer) noexcept nogil:
    cdef const char* at
    cdef Kind kind = END
    cdef char first
    while kind == END:
        at = lexer.at
        while at < lexer.end and at[0] == c" ":
            at += 1
        lexer.text.start = lexer.at = at
        if at == lexer.end:
            return give(lexer, END, at)
        first = at[0]
        if is_a(first, LETTER):
            kind = read_word(lexer)
        elif is_a(first, DIGIT):
            kind = read_number(lexer)
        elif first == c"{":
            kind = give(lexer, BRACE, at + 1)
        elif first == c"\n":
            lexer.at += 1
            if not (at > lexer.begin and c" " < at[-1] < 127) and starts_line(lexer.begin, at):
                kind = give(lexer, BLANK_LINE, at + 1)
        elif first == c"[":
            kind = read_tag(lexer)
        else:
            kind = read_sign(lexer)
    return kind
