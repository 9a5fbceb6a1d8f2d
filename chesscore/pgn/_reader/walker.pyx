"""Follows one game's moves and variations without the GIL, and decides what is a fault.

Trees, visitors and arrays are all built from these steps. After a bad move the rest of its line is
skipped, so later moves are never spliced in.
"""

cimport chesscore._machine.inlining
from cpython.mem cimport PyMem_RawFree, PyMem_RawRealloc
from libc.string cimport memchr

from chesscore._bitboard cimport castling_rooks, checkers_of, has_moves
from chesscore._bits cimport NO_MOVE, NULL_MOVE, PAWN, contains, origin_of, rarely
from chesscore._notation.san cimport AMBIGUOUS_SAN, MALFORMED_SAN, is_san_fault, read_san
from chesscore._position cimport is_capture, make_move_or_pass
from chesscore.pgn._reader.lexer cimport (
    BLACK_WINS,
    BLANK_LINE,
    BRACE,
    BROKEN_TAG,
    CLAIMS_CAPTURE,
    CLAIMS_CHECK,
    CLAIMS_MATE,
    CLOSE,
    COMMENT,
    DOUBLE_FORFEIT,
    END,
    FAULT,
    MAX_MOVE_LENGTH,
    NAG,
    NO_RESULT,
    NOVELTY,
    NUMBER,
    OPEN,
    OPEN_COMMENT,
    RESULT,
    SYMBOL,
    TAG,
    UNDECIDED,
    WHITE_WINS,
    WORD,
    Field,
    begin_lexing,
    claims_of,
    equals,
    is_named,
    next_tag,
    next_token,
    read_comment,
    read_typed_move,
    result_in,
    spell,
)
from chesscore.pgn._reader.start cimport Start, read_start


cdef inline void note_field(Heading* heading, const Field* field) noexcept nogil:
    if not field.value.start:
        return
    if equals(field.name, b"Result"):
        heading.result = result_in(field.value)
    elif equals(field.name, b"FEN"):
        heading.fen, heading.has_tags = field.value, True
    elif equals(field.name, b"Variant"):
        heading.variant = field.value


cdef void read_heading(Walker* walker, Entry game) noexcept nogil:
    """Leaves the lexer at the first thing that is not a tag."""
    cdef Lexer* lexer = &walker.lexer
    cdef Heading* heading = &walker.heading
    cdef const char* movetext = game.text.start
    cdef bint has_comment = False
    cdef Py_ssize_t index
    cdef Kind kind
    heading.variant = heading.fen = Text(NULL, NULL)
    heading.result, heading.has_tags, heading.has_broken_tag = NO_RESULT, False, game.is_refused
    heading.is_row, heading.is_strict = game.is_row, game.is_strict
    begin_lexing(lexer, game.text)
    while True:
        kind = next_tag(lexer)
        if kind == END:
            break
        heading.has_tags = True
        if lexer.text.start != movetext:
            has_comment = has_comment or memchr(movetext, c"{", lexer.text.start - movetext)
        movetext = movetext if has_comment else lexer.at
        if kind == BROKEN_TAG:
            heading.has_broken_tag = True
        elif is_named(lexer.name, b"Result"):
            heading.result = result_in(lexer.content)
        elif is_named(lexer.name, b"FEN"):
            heading.fen = lexer.content
        elif is_named(lexer.name, b"Variant"):
            heading.variant = lexer.content
    for index in range(game.field_count):
        note_field(heading, &game.fields[index])
    walker.moves_begin, lexer.at = lexer.text.start, movetext


cdef void begin_moves(Walker* walker, const Position* start, bint chess960) noexcept nogil:
    walker.line.positions[0], walker.line.latest, walker.chess960 = start[0], 0, chess960
    walker.line.has_move = walker.line.stray_brackets = walker.depth = walker.skipping = 0
    walker.first_number, walker.last_number, walker.lower_case = start.fullmove_number, -1, -1
    walker.after_novelty = walker.after_result = walker.ignores_numbers = walker.is_variant = False
    walker.result, walker.fault, walker.next_fault = NO_RESULT, NO_FAULT, NO_FAULT
    walker.lexer.gives_symbols, walker.is_wary = True, walker.heading.is_strict


cdef void release_walker(Walker* walker) noexcept nogil:
    PyMem_RawFree(walker.outer_lines)


cdef inline Kind fail(Walker* walker, Fault fault, bint ends_line) noexcept nogil:
    walker.fault = fault
    if ends_line:
        skip_variation(walker)
    return FAULT


cdef inline Fault check_number(Walker* walker) noexcept nogil:
    """Files misnumber moves harmlessly, so a number is a fault only where it hides something."""
    cdef int number = walker.lexer.value, previous = walker.last_number
    cdef long long due = position_now(walker).fullmove_number
    walker.last_number, walker.lexer.due_number = number, 0
    if rarely(previous >= 0 and previous != number):  # a whole move is missing between them
        return BAD_NUMBER
    if number == due or number == due - walker.first_number + 1:
        return NO_FAULT
    if not walker.lexer.dots:
        return BAD_NUMBER
    if walker.after_result and not walker.depth:
        return MOVES_AFTER_RESULT
    if number > 1 and not (walker.heading.has_tags or walker.line.has_move or walker.depth):
        return LATE_START
    return NO_FAULT


cdef bint is_forfeit(const Walker* walker) noexcept nogil:
    """Whether the word is the result 0-0, and not castling."""
    cdef Lexer rest = walker.lexer
    rest.gives_symbols = False
    if walker.depth or walker.last_number >= 0 or result_in(rest.text) != DOUBLE_FORFEIT:
        return False
    if walker.heading.result != DOUBLE_FORFEIT:
        if walker.line.has_move or castling_rooks(position_now(walker)):
            return False
    return next_tag(&rest) == END and rest.text.start == rest.end


cdef Kind open_variation(Walker* walker) noexcept nogil:
    cdef Variation* lines = walker.outer_lines
    if walker.depth == walker.capacity:
        if walker.depth < MAX_NESTING:
            lines = <Variation*>PyMem_RawRealloc(lines, (walker.depth + 8) * sizeof(Variation))
        if walker.depth == MAX_NESTING or not lines:
            walker.skipping = 2
            return fail(walker, TOO_DEEP, False)
        walker.outer_lines, walker.capacity = lines, walker.depth + 8
    lines[walker.depth] = walker.line
    walker.depth += 1
    walker.line.latest ^= 1
    walker.lexer.due_number = 0
    walker.line.has_move, walker.line.stray_brackets, walker.last_number = False, 0, -1
    return OPEN


cdef Kind close_variation(Walker* walker) noexcept nogil:
    walker.depth -= 1
    walker.lexer.due_number = 0
    walker.line, walker.skipping, walker.last_number = walker.outer_lines[walker.depth], 0, -1
    return CLOSE


cdef Kind note_result(Walker* walker) noexcept nogil:
    cdef Result result = <Result>walker.lexer.value
    if walker.result > UNDECIDED and result > UNDECIDED and result != walker.result:
        return fail(walker, SECOND_RESULT, False)
    walker.result, walker.after_result = max(walker.result, result), True
    walker.is_wary |= walker.heading.is_row  # in a file, more moves would start another game
    if result > UNDECIDED and result != result_of(walker):
        return fail(walker, AGAINST_TAG, False)
    return RESULT


cdef bint contradicts_board(const Walker* walker) noexcept nogil:
    """Whether the side that is mated is said to win. Other results may be an arbiter's."""
    cdef const Position* last = position_now(walker)
    if walker.fault or walker.skipping or walker.ignores_numbers or walker.is_variant:
        return False
    if result_of(walker) != (WHITE_WINS if last.turn else BLACK_WINS) or not walker.line.has_move:
        return False
    return checkers_of(last, last.turn) and not has_moves(last)


cdef bint lacks_moves(const Walker* walker) noexcept nogil:
    """Whether a strict row has got by with a result or a comment alone."""
    if walker.fault or walker.skipping or walker.ignores_numbers or walker.line.has_move:
        return False
    return walker.heading.is_strict and walker.heading.is_row and not walker.heading.has_broken_tag


cdef Text last_word(const Walker* walker) noexcept nogil:
    cdef const char* begin = walker.lexer.begin
    cdef const char* end = walker.lexer.end
    while end > begin and end[-1] in b" \n":
        end -= 1
    cdef const char* start = end
    while start > begin and start[-1] not in b" \n":
        start -= 1
    return Text(start, end)


cdef Kind finish(Walker* walker) noexcept nogil:
    """At the end of the text: what was left open, then a CLOSE for each variation, then END."""
    cdef Fault fault = walker.next_fault
    if fault == NO_FAULT and walker.depth and walker.fault != UNCLOSED_VARIATION:
        fault = UNCLOSED_VARIATION
    if fault == NO_FAULT and contradicts_board(walker):
        fault, walker.lexer.text.start = AGAINST_BOARD, last_word(walker).start
    if fault == NO_FAULT and lacks_moves(walker):
        fault = NO_MOVES
    walker.next_fault = NO_FAULT
    if fault:
        return fail(walker, fault, False)
    return close_variation(walker) if walker.depth else END


cdef Kind take_other(Walker* walker, Kind kind) noexcept nogil:
    """The step for a rarer token, or BLANK_LINE if it makes none."""
    cdef Variation* line = &walker.line
    if kind == END:
        return finish(walker)
    if kind == OPEN_COMMENT:
        walker.next_fault = UNCLOSED_COMMENT
        return BLANK_LINE if walker.skipping else COMMENT
    if kind == RESULT:
        return BLANK_LINE if walker.depth or walker.skipping > 1 else note_result(walker)
    if walker.skipping:
        walker.skipping += (kind == OPEN) - (kind == CLOSE)
        if not walker.skipping and walker.depth:
            return close_variation(walker)
        walker.skipping = max(1, walker.skipping)
    elif kind == OPEN:
        if line.has_move:
            return open_variation(walker)
        line.stray_brackets += 1
    elif kind == CLOSE:
        if not line.stray_brackets:
            return close_variation(walker) if walker.depth else fail(walker, STRAY_BRACKET, False)
        line.stray_brackets -= 1
        if line.has_move:
            return fail(walker, NOTHING_TO_VARY, True)
    elif kind == NOVELTY or kind == SYMBOL:
        walker.after_novelty |= kind == NOVELTY
        if line.has_move and walker.lexer.value and not walker.after_result:
            return NAG
    elif (kind == TAG or kind == BROKEN_TAG) and walker.lexer.at > walker.moves_begin:
        return fail(walker, STRAY_TAG, False)
    elif kind == NAG:
        return NAG
    return BLANK_LINE


cdef inline Kind step(Walker* walker) noexcept nogil:
    cdef Lexer* lexer = &walker.lexer
    cdef Fault fault
    cdef Kind kind
    while True:
        kind = next_token(lexer)
        if kind == BRACE:
            kind = read_comment(lexer)
        if not rarely(walker.skipping):
            if kind == WORD:
                if rarely(lexer.text.start[0] == c"0") and is_forfeit(walker):
                    lexer.value = DOUBLE_FORFEIT
                    return note_result(walker)
                return WORD
            if kind == COMMENT:
                return COMMENT
            if kind == NUMBER:
                fault = check_number(walker)
                if rarely(fault) and not walker.ignores_numbers:
                    return fail(walker, fault, True)
                continue
        kind = take_other(walker, kind)
        if kind != BLANK_LINE:
            return kind


cdef Kind next_step(Walker* walker) noexcept nogil:
    """A WORD to play, or a COMMENT, NAG, OPEN, CLOSE, RESULT, FAULT or END."""
    return step(walker)


cdef bint writes_lower_case(Walker* walker) noexcept nogil:
    cdef Lexer lexer
    cdef Kind kind = WORD
    if walker.lower_case < 0:
        walker.lower_case = False
        begin_lexing(&lexer, Text(walker.lexer.begin, walker.lexer.end))
        while kind != END:
            kind = next_token(&lexer)
            if kind == BRACE:
                read_comment(&lexer)
            walker.lower_case |= kind == WORD and lexer.text.start[0] in b"nrqk"
    return walker.lower_case


cdef bint fits_piece(const Walker* walker, char letter, const char* rest) noexcept nogil:
    """Whether the word from `rest` on is also a legal move of that piece."""
    cdef char text[MAX_MOVE_LENGTH + 1]
    cdef int length = spell(Text(rest, walker.lexer.text.end), &text[1])
    text[0] = letter
    cdef MoveCode move = read_typed_move(
        position_now(walker), Text(&text[0], &text[length + 1]), walker.chess960
    )
    return move != NO_MOVE and move != MALFORMED_SAN


cdef MoveCode reconsider(Walker* walker, MoveCode move) noexcept nogil:
    """For a word that is no SAN, or that is a pawn's move but might have meant a piece's."""
    cdef Text word = walker.lexer.text
    if is_san_fault(move):
        move = read_typed_move(position_now(walker), word, walker.chess960)
        if is_san_fault(move):
            return move
    if word.start[0] == c"b" and not c"1" <= word.start[1] <= c"8":
        if contains(position_now(walker).pieces[<int>PAWN], origin_of(move)) and fits_piece(
            walker, c"B", word.start + 1
        ):
            if word.start[1] == c"b" or writes_lower_case(walker):
                return AMBIGUOUS_SAN
    if walker.after_novelty and fits_piece(walker, c"N", word.start):
        return AMBIGUOUS_SAN
    return move


cdef Fault objection_to(const Walker* walker, MoveCode move) noexcept nogil:
    """What a wary walker has against a word, besides that it may be no legal move."""
    cdef Position after
    if walker.after_result and not walker.depth and move != MALFORMED_SAN:
        return MOVES_AFTER_RESULT
    if is_san_fault(move) or not walker.heading.is_strict:
        return NO_FAULT
    if move == NULL_MOVE:
        return PASSING
    cdef int claims = claims_of(&walker.lexer)
    if claims & CLAIMS_CAPTURE and not is_capture(position_now(walker), move):
        return FALSE_CAPTURE
    if not claims & (CLAIMS_CHECK | CLAIMS_MATE):
        return NO_FAULT
    make_move_or_pass(position_now(walker), &after, move)
    if claims & CLAIMS_MATE and (has_moves(&after) or not checkers_of(&after, after.turn)):
        return FALSE_MATE
    return NO_FAULT if checkers_of(&after, after.turn) else FALSE_CHECK


cdef bint objects(Walker* walker, MoveCode move) noexcept nogil:
    cdef Fault fault = objection_to(walker, move)
    if fault:
        walker.move, walker.lexer.text.end = NO_MOVE, walker.lexer.at  # with its + or #
        fail(walker, fault, True)
    return fault != NO_FAULT


cdef inline bint play(Walker* walker) noexcept nogil:
    cdef Variation* line = &walker.line
    cdef const Position* now = position_now(walker)
    cdef const char* word = walker.lexer.text.start
    cdef MoveCode move = read_san(now, word, walker.lexer.text.end - word, walker.chess960)
    if rarely(is_san_fault(move)) or rarely(  # so the word has a second byte
        walker.after_novelty | walker.is_wary | (word[0] == c"b") & (word[1] > c"8")
    ):
        move, walker.after_novelty = reconsider(walker, move), False
        if walker.is_wary and objects(walker, move):
            return False
    walker.move, walker.last_number = move, -1
    if rarely(is_san_fault(move)):
        fail(walker, BAD_MOVE, True)
        return False
    line.latest, line.has_move = line.latest ^ 1, True
    make_move_or_pass(now, &line.positions[line.latest], move)
    walker.lexer.due_number = <int>position_now(walker).fullmove_number
    return True


cdef bint play_word(Walker* walker) noexcept nogil:
    """Follows a WORD. `move` is then its code; or, if this returns False, what is wrong with it."""
    return play(walker)


cdef Py_ssize_t walk_mainline(Walker* walker, MoveCode* moves) noexcept nogil:
    """Checks every move, and writes those of the main line. Returns how many, or -1 for a fault."""
    cdef Py_ssize_t count = 0
    cdef Kind kind
    while True:
        kind = step(walker)
        if kind == WORD:
            if not play(walker):
                return -1
            moves[count] = walker.move
            count += not walker.depth
        elif kind == END or kind == FAULT:
            return count if kind == END else -1


cdef Py_ssize_t count_plies(Walker* walker, Entry game) noexcept nogil:
    """The main line's length, or -1 for a variant or a fault. The result is read in any case."""
    cdef Py_ssize_t count = 0
    cdef Start start
    cdef Kind kind = WORD
    read_heading(walker, game)
    cdef bint is_sound = read_start(walker.heading.variant, walker.heading.fen, &start)
    begin_moves(walker, &start.setup.position, start.chess960)
    if not is_sound:
        skip_variation(walker)
    while kind != END:
        kind = next_step(walker)
        count += kind == WORD and play_word(walker) and not walker.depth
    return count if is_sound and not (walker.fault or walker.heading.has_broken_tag) else -1


cdef Result read_result(Walker* walker, Entry game) noexcept nogil:
    """NO_RESULT if the tag and the result after the moves differ. The moves are seldom read."""
    read_heading(walker, game)
    if walker.heading.result > UNDECIDED and result_in(last_word(walker)) == walker.heading.result:
        return walker.heading.result
    count_plies(walker, game)
    if walker.result > UNDECIDED and walker.result != result_of(walker):
        return NO_RESULT
    return max(result_of(walker), UNDECIDED)
