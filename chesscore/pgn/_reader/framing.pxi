# Where games begin and end, and what between them is no game. Part of lexer.pyx.
#
# A game ends at the blank line after its result. Otherwise it ends where the next one shows itself:
# by a tag after the moves, by a repeated tag, or by starting again from move 1.

from libc.string cimport memcmp, memset

from chesscore._bits cimport NULL_MOVE, MoveCode
from chesscore._board.baseboard cimport STARTING_SETUP
from chesscore._notation.san cimport MALFORMED_SAN
from chesscore.pgn._reader.scanning cimport after_plain_moves, find_in_line

cdef enum:
    ENOUGH_MOVES = 4  # to show that a line is no title


cdef int rank_named(Text word) noexcept nogil:
    """The last rank that follows a letter in a short word, or 0: even a garbled move has one."""
    cdef char letters[MAX_MOVE_LENGTH]
    cdef int length = spell(word, letters), index
    for index in range(length - 1, 0, -1):
        if is_a(letters[index], DIGIT):
            return letters[index] - c"0" if not is_a(letters[index - 1], DIGIT) else 0
    return 0


cdef bint is_move_shaped(Text word) noexcept nogil:
    cdef MoveCode move = read_typed_move(&STARTING_SETUP.position, word, False)
    return move != MALFORMED_SAN and move != NULL_MOVE


cdef const char* after_title(Lexer line, bint in_game) noexcept nogil:
    """Judges the line from its last token on. Returns its end, or NULL if it is movetext.

    In an unfinished game, whatever could be a damaged move is taken for one.
    """
    cdef int moves = 0, words = 0, numbered = 0, results = 0
    cdef Kind kind, previous = END, first = END
    cdef const char* line_end = NULL
    cdef const char* searched = line.text.start
    line.at = line.text.start
    while True:
        kind = next_token(&line)
        line_end = find(searched, line.text.start, c"\n")
        if kind == END or kind == BLANK_LINE or kind == TAG or line_end < line.text.start:
            break
        if kind == BRACE:
            line.at = find_in_line(line.at, line.end, c"}")
            line.at += peek(line.at, line.end) == c"}"
        elif kind == WORD:
            numbered += previous == NUMBER
            if is_move_shaped(line.text) or rank_named(line.text) and (
                in_game or previous == NUMBER
            ):
                moves += 1
            elif not equals(line.text, b"--"):
                words += 1
        results += kind == RESULT
        if first == END and (kind == WORD or kind == NUMBER and line.dots):
            first = NUMBER if kind == NUMBER else WORD if moves else NOVELTY
        if results and (moves or first == NUMBER) or moves >= words + ENOUGH_MOVES:
            return NULL
        if numbered >= 2 and (moves >= 2 or first == NUMBER):
            return NULL
        previous, searched = END if kind == NUMBER and not line.dots else kind, line.text.start
    if in_game:
        return line_end if words and not (moves or results or first == NUMBER) else NULL
    if results == 1 and not words or first == NUMBER and moves or first == WORD and moves > words:
        return NULL
    return line_end


cdef bint starts_again(const Framer* framer, Lexer lexer) noexcept nogil:
    """Whether the number just read is the first of another game."""
    if framer.depth or lexer.value != 1 or lexer.dots > 1 or framer.stage < IN_MOVES:
        return False
    cdef bint is_set_apart = lexer.dots and (
        starts_line(lexer.begin, lexer.text.start) or not after_title(lexer, False)
    )
    cdef int rank = rank_named(lexer.text) if next_token(&lexer) == WORD else 0
    if framer.stage == FINISHED or framer.plies > 1:
        return rank or is_set_apart
    # After one ply it may be Black's move, with its number written again.
    return framer.plies and 0 < rank <= 4 and (framer.after_blank or not framer.has_fen)


cdef inline bint is_named_at(const Lexer* lexer, Py_ssize_t place) noexcept nogil:
    cdef const char* name = lexer.begin + place
    return after_name(name, lexer.end) - name == length_of(lexer.name) and not memcmp(
        name, lexer.name.start, length_of(lexer.name)
    )


cdef inline Py_ssize_t note_tag(Framer* framer, const Lexer* lexer) noexcept nogil:
    """Returns where another game starts if this tag shows one, or else 0.

    Some programs write a tag twice. So it must repeat one from before a blank line, or else be the
    game's first tag over again, and no mere copy of the one before.
    """
    cdef Py_ssize_t place = lexer.text.start - lexer.begin, first = framer.start
    cdef int index
    if framer.after_blank:
        framer.paragraph, framer.earlier_tags = place, framer.tag_count
    for index in range(framer.earlier_tags):
        if is_named_at(lexer, framer.tag_starts[index]):
            return framer.paragraph
    if framer.tag_count and lexer.name.start[0] == lexer.begin[framer.tag_starts[0]]:
        if is_named_at(lexer, framer.tag_starts[0]):
            if framer.tag_count == 1 and not memcmp(
                lexer.begin + first, lexer.text.start, length_of(lexer.text)
            ):
                return 0
            return place
    if framer.tag_count < REMEMBERED_TAGS:
        framer.tag_starts[framer.tag_count] = lexer.name.start - lexer.begin
        framer.tag_count += 1
    framer.has_fen |= is_named(lexer.name, b"FEN")
    if is_named(lexer.name, b"Result") and length_of(lexer.content) and (
        lexer.content.start[0] == lexer.content.end[-1] == c"0"
    ):
        framer.is_forfeit = result_in(lexer.content) == DOUBLE_FORFEIT
    return 0


cdef inline Py_ssize_t pass_comment(Framer* framer, Lexer* lexer, bint is_last) noexcept nogil:
    """Reads on in a comment. Returns where another game starts inside it, or else 0.

    A brace that was never closed must not swallow the games that follow.
    """
    cdef const char* at = lexer.at
    cdef const char* end = lexer.end
    while True:
        if at[-1] == c"\n" and opens_tag(at, end):
            framer.tag_in_comment = framer.tag_in_comment or at - lexer.begin
            if starts_with(at, end, b'[Event "') and starts_line(lexer.begin, at - 1):
                return framer.tag_in_comment
        at = find_in_line(at, end, c"}")
        if at == end:
            lexer.at = end
            return framer.tag_in_comment if is_last else 0
        at += 1
        if at[-1] == c"}":
            break
    if framer.tag_in_comment and find(lexer.begin + framer.tag_in_comment, at, c"{") < at:
        return framer.tag_in_comment  # that brace closes a later comment
    lexer.at, framer.in_comment, framer.tag_in_comment = at, False, 0
    return 0


cdef inline Py_ssize_t note_bracket(Framer* framer, const Lexer* lexer, Kind kind) noexcept nogil:
    cdef Py_ssize_t place = lexer.text.start - lexer.begin
    if framer.stage == OUTSIDE:
        framer.start, framer.stage = place, IN_TAGS
    if framer.stage == IN_TAGS:
        return note_tag(framer, lexer) if kind == TAG else 0
    if framer.stage == FINISHED:
        return place if lexer.is_quoted or starts_line(lexer.begin, lexer.text.start) else 0
    if lexer.is_quoted or framer.after_blank and kind == TAG:
        return framer.tail or place
    return 0


cdef Py_ssize_t note_movetext(Framer* framer, Lexer* lexer, Kind kind) noexcept nogil:
    """Returns where this game ends, if it does so before the token, or else 0."""
    cdef Py_ssize_t place = lexer.text.start - lexer.begin
    cdef bint is_unfinished = framer.stage == IN_MOVES
    cdef const char* title_end = NULL
    if framer.stage == OUTSIDE or not framer.depth and (
        framer.stage == FINISHED or is_unfinished and (framer.after_blank or framer.tail)
    ) and starts_line(lexer.begin, lexer.text.start):
        title_end = after_title(lexer[0], is_unfinished)
    if title_end:
        if framer.stage == FINISHED:
            if kind != NAG and kind != OPEN:
                return place
        else:
            lexer.at = max(title_end, lexer.at)
            if is_unfinished:
                framer.tail = framer.tail or place
            else:
                framer.start = -1
            return 0
    if kind == NUMBER and starts_again(framer, lexer[0]):
        return framer.tail or place
    if kind == WORD and framer.stage == FINISHED and not framer.depth:
        if is_move_shaped(lexer.text):
            return framer.tail or place
    if framer.start < 0:
        framer.start = place
    if kind == RESULT and not framer.depth:
        framer.stage = FINISHED
    elif framer.stage != FINISHED or kind == NUMBER and lexer.dots and not framer.depth:
        framer.stage = IN_MOVES
    framer.plies += kind == WORD and not framer.depth and framer.plies < 2
    framer.depth += (kind == OPEN) - (kind == CLOSE and framer.depth > 0)
    framer.tail = 0
    framer.may_be_over = kind == RESULT or (
        framer.is_forfeit and result_in(lexer.text) == DOUBLE_FORFEIT
    )
    return 0


cdef inline void skip_plain_moves(Lexer* lexer) noexcept nogil:
    """Only saves time: these words, and comments within a line, would change nothing."""
    cdef const char* start = lexer.at
    cdef const char* end = lexer.end
    cdef const char* at
    cdef const char* closing
    while True:
        at = after_plain_moves(start, end)
        closing = find_in_line(at, end, c"}") if at < end and at[0] == c"{" else end
        if closing == end or closing[0] != c"}":
            break
        start = closing + 1
    while at > start and not is_a(at[-1], ENDS_WORD):
        at -= 1
    lexer.at = at


cdef void reset_framer(Framer* framer) noexcept nogil:
    memset(framer, 0, <char*>&framer.tag_starts[0] - <char*>framer)
    framer.start = -1


cdef bint find_game(Framer* framer, Text text, bint is_last) noexcept nogil:
    """Returns whether the first game is whole. If not, call it again when the text has grown.

    The text ends at the end of a line, or with `is_last` at the end of the file.
    """
    cdef Py_ssize_t end = 0
    cdef Lexer lexer
    cdef Kind kind
    begin_lexing(&lexer, text)
    lexer.at += framer.at
    while not end:
        if framer.in_comment:
            end = pass_comment(framer, &lexer, is_last)
            if end:
                break
        if framer.plies == 2 and framer.stage == IN_MOVES:
            if not (framer.after_blank or framer.tail or framer.may_be_over):
                skip_plain_moves(&lexer)
        kind = next_token(&lexer)
        framer.at = lexer.text.start - text.start
        if kind == BRACE:
            framer.in_comment, framer.after_blank = True, False
            if framer.start < 0:
                framer.start = framer.at
            elif framer.stage == FINISHED and starts_line(text.start, lexer.text.start):
                framer.tail = framer.tail or framer.at
        elif kind == END:
            if not is_last or framer.stage == OUTSIDE and not framer.in_comment:
                return False
            end = framer.tail if framer.tail and framer.stage == IN_MOVES else framer.at
        elif kind == BLANK_LINE:
            if framer.stage == FINISHED or framer.may_be_over:
                framer.end, framer.at = framer.at, framer.at + 1
                return True
            framer.after_blank = True
        else:
            if kind != TAG and kind != BROKEN_TAG:
                end = note_movetext(framer, &lexer, kind)
            elif lexer.wants_more and not is_last:
                return False
            else:
                end = note_bracket(framer, &lexer, kind)
            framer.after_blank = False
    framer.at = framer.end = end
    return True
