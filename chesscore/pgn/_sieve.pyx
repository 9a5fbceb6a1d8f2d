"""Finds the games that pass a filter, without the GIL. _filter_tests.py makes its tests."""

cimport cython
from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree
from libc.stdint cimport uint8_t
from libc.string cimport memchr, memcmp, memset

from chesscore._bitboard cimport Position, occupancy, pieces_of
from chesscore._bits cimport KING, PAWN, Bitboard, popcount
from chesscore._board.baseboard cimport position_of
from chesscore._board.board cimport Board
from chesscore.pgn._opening_index cimport Named, NameTable, OpeningIndex, name_of
from chesscore.pgn._reader.lexer cimport (
    END,
    OPEN,
    WORD,
    Entry,
    Kind,
    Result,
    Text,
    is_named,
    is_same_text,
    length_of,
    text_of,
)
from chesscore.pgn._reader.splitting cimport Block
from chesscore.pgn._reader.start cimport STANDARD, Start, read_start, variant_kind
from chesscore.pgn._reader.tag_values cimport (
    KNOWN,
    UNREADABLE,
    Range,
    Reading,
    Scale,
    TagReader,
    read_value,
    result_text,
    scale_named,
)
from chesscore.pgn._reader.walker cimport (
    Walker,
    begin_moves,
    count_plies,
    next_step,
    play_word,
    position_now,
    read_heading,
    read_result,
    release_walker,
    skip_variation,
)

from chesscore._io.files import wrong_encoding

include "_duplicates.pxi"

cdef enum:
    MAX_STEPS = 4000

cdef enum Answer:
    NO
    MAYBE  # the moves have yet to show
    YES

cdef enum Check:
    BOTH
    EITHER
    NOT
    EQUALS
    ONE_OF
    CONTAINS
    WITHIN
    USUAL_CHESS
    RESULT  # from here on they need the moves
    PLIES
    PATTERN  # this and the next look at the board
    MATERIAL

cdef enum Naming:  # where the text that is tested comes from
    BY_TAG
    BY_CODE
    BY_NAME

cdef struct Test:
    Check check
    int tag
    Text text
    Scale scale
    Range range
    Position position
    Bitboard squares
    int fields
    int men
    Naming naming


cdef bint contains_text(Text text, Text part) noexcept nogil:
    while length_of(text) >= length_of(part) > 0:
        text.start = <const char*>memchr(text.start, part.start[0], length_of(text))
        if not text.start or length_of(text) < length_of(part):
            return False
        if not memcmp(text.start, part.start, length_of(part)):
            return True
        text.start += 1
    return not length_of(part)


cdef inline bint is_ascii(Text text) noexcept nogil:
    while text.start < text.end and not text.start[0] & 0x80:
        text.start += 1
    return text.start == text.end


cdef bint has_material(const Position* position, const Position* wanted, int swap) noexcept nogil:
    cdef int piece, color
    for piece in range(PAWN, KING + 1):
        for color in range(2):
            if popcount(pieces_of(position, piece, color ^ swap)) != popcount(
                pieces_of(wanted, piece, color)
            ):
                return False
    return True


cdef inline int legal_ep_square(const Position* position) noexcept nogil:
    return position.ep_square if position.ep_legal else -1


cdef inline bint board_passes(const Test* test, const Position* position) noexcept nogil:
    cdef const Position* wanted = &test.position
    cdef int piece
    if test.check == MATERIAL:
        return popcount(occupancy(position)) == test.men and (
            has_material(position, wanted, 0) or has_material(position, wanted, 1)
        )
    for piece in range(KING + 1):
        if position.pieces[piece] & test.squares != wanted.pieces[piece]:
            return False
    return (
        position.colors[0] & test.squares == wanted.colors[0]
        and (test.fields < 2 or position.turn == wanted.turn)
        and (test.fields < 3 or position.castling == wanted.castling)
        and (test.fields < 4 or legal_ep_square(position) == legal_ep_square(wanted))
    )


cdef Named opening_of(Walker* walker, Entry game, const NameTable* names) noexcept nogil:
    """As in a table, a game with a fault has none. Its texts then start at NULL."""
    cdef Named none = Named(Text(NULL, NULL), Text(NULL, NULL))
    cdef const Named* last = NULL
    cdef const Named* here
    cdef Start start
    cdef Kind kind = WORD
    read_heading(walker, game)
    if not read_start(walker.heading.variant, walker.heading.fen, &start):
        return none
    begin_moves(walker, &start.setup.position, start.chess960)
    while kind != END:
        if kind == WORD and not walker.depth:
            here = name_of(names, position_now(walker))
            last = here if here else last
        kind = next_step(walker)
        if kind == WORD:
            play_word(walker)
    return last[0] if last and not (walker.fault or walker.heading.has_broken_tag) else none


@cython.final
cdef class Sieve:
    """Any number of threads can use one.

    `doubts` has a message for each name whose value could not be read in some game, and
    `matches` a byte for each step, which is set if it tests a tag and some game has passed it.
    """

    cdef readonly list tags
    cdef readonly dict doubts
    cdef readonly bytearray matches
    cdef tuple steps  # the tests as they were given, which own the texts
    cdef OpeningIndex openings  # None unless a test needs it
    cdef Test* tests
    cdef int count
    cdef int board_tests[MAX_STEPS]
    cdef int board_test_count
    cdef int fewest_men  # with fewer on the board, no test of it can pass any more

    def __cinit__(self, tests, OpeningIndex openings=None):
        cdef Test* native
        cdef int answers = 0
        self.steps, self.doubts, self.fewest_men = tuple(tests), {}, 64
        self.matches = bytearray(len(self.steps))
        self.tags = list(dict.fromkeys([test.tag for test in self.steps if test.tag]))
        self.tests = <Test*>PyMem_RawCalloc(MAX_STEPS, sizeof(Test))
        if not self.tests:
            raise MemoryError()
        for test in self.steps[:MAX_STEPS]:
            native = &self.tests[self.count]
            native.check, native.text = test.check, text_of(test.text)
            native.scale, native.range = scale_named(test.scale), Range(test.low, test.high)
            if native.check >= PATTERN:
                native.position = position_of(<Board?>test.board)[0]
                native.squares, native.fields = test.squares, test.fields
                native.men = popcount(occupancy(&native.position))
                self.fewest_men = min(self.fewest_men, native.men)
                self.board_tests[self.board_test_count] = self.count
                self.board_test_count += 1
            elif NOT < native.check < RESULT:
                native.tag = self.tags.index(test.tag)
                if test.column and openings is not None:
                    native.naming = BY_CODE if test.column == "eco" else BY_NAME
                    self.openings = openings
            answers += (native.check > NOT) - (native.check < NOT)
            self.count += 1
            if answers < 1:
                break
        if answers != 1 or self.count != len(self.steps):
            raise ValueError("the tests do not make one filter")

    def __dealloc__(self):
        PyMem_RawFree(self.tests)

    cdef int verdict(self, const uint8_t* passed) noexcept nogil:
        cdef uint8_t answers[MAX_STEPS]
        cdef int step, top = -1
        cdef Check check
        answers[0] = NO
        for step in range(self.count):
            check = self.tests[step].check
            top += (check > NOT) - (check < NOT)
            if check == BOTH:
                answers[top] = min(answers[top], answers[top + 1])
            elif check == EITHER:
                answers[top] = max(answers[top], answers[top + 1])
            else:
                answers[top] = YES - answers[top] if check == NOT else passed[step]
        return answers[0]

    cdef int doubt(self, Block block, Py_ssize_t index, str name, str reason) except -1:
        if name not in self.doubts:
            self.doubts[name] = f"{block.place(index, block.game_text(index).start)}: {reason}"
        return 0

    cdef int check_encoding(self, Block block, Py_ssize_t index, int step, Text value) except -1:
        """Bytes that are not UTF-8 can be compared with ASCII, but with nothing else."""
        test = self.steps[step]
        try:
            value.start[:length_of(value)].decode()
        except UnicodeDecodeError:
            if test.check == ONE_OF or not test.text.isascii():
                place = block.place(index, block.game_text(index).start)
                raise wrong_encoding(place, None) from None
            self.doubt(block, index, test.tag, str(wrong_encoding(f"the {test.tag} tag", None)))
        return 0

    cdef bint tag_passes(self, Block block, Py_ssize_t index, int step, Text text) except -1 nogil:
        """A missing tag counts as empty. A date like 2020.??.?? passes only if all of 2020 does."""
        cdef const Test* test = &self.tests[step]
        cdef Reading reading
        cdef Range value
        if test.check == WITHIN:
            reading = read_value(test.scale, text, &value)
            if reading == UNREADABLE:
                with gil:
                    tag = self.steps[step].tag
                    shown = text.start[:min(length_of(text), 99)].decode(errors="replace")
                    self.doubt(block, index, tag, f"the filter cannot read {shown!r} as a {tag}")
            return reading == KNOWN and test.range.low <= value.low <= value.high <= test.range.high
        if test.check == USUAL_CHESS:  # Lichess tells games from a set-up position apart
            return variant_kind(text) == STANDARD and not is_named(text, b"From Position")
        if not is_ascii(text):
            with gil:
                self.check_encoding(block, index, step, text)
        if test.check == ONE_OF:
            with gil:
                return text.start != NULL and text.start[:length_of(text)] in self.steps[step].texts
        return (contains_text if test.check == CONTAINS else is_same_text)(text, test.text)

    cdef inline bint settles(self, const Position* position, uint8_t* passed) noexcept nogil:
        """Notes the tests that the position passes, and says whether the answer is now known."""
        cdef int index, step
        cdef bint is_news = False
        for index in range(self.board_test_count):
            step = self.board_tests[index]
            if passed[step] == MAYBE and board_passes(&self.tests[step], position):
                passed[step], is_news = YES, True
        return is_news and self.verdict(passed) != MAYBE

    cdef void search(self, Walker* walker, Entry game, uint8_t* passed) noexcept nogil:
        """Follows the main line, as far as it can be read or until the answer is known."""
        cdef Start start
        cdef Kind kind = WORD
        read_heading(walker, game)
        if game.is_refused or not read_start(walker.heading.variant, walker.heading.fen, &start):
            return
        begin_moves(walker, &start.setup.position, start.chess960)
        while popcount(occupancy(position_now(walker))) >= self.fewest_men:
            if self.settles(position_now(walker), passed):
                return
            kind = next_step(walker)
            while kind != WORD and kind != END:
                if kind == OPEN:
                    skip_variation(walker)
                kind = next_step(walker)
            if kind == END or not play_word(walker):
                return

    cdef int ask_moves(
        self, Walker* walker, Block block, Py_ssize_t index, uint8_t* passed
    ) except -1 nogil:
        """Answers the tests of the result and of the length."""
        cdef Py_ssize_t plies = -2  # until it is counted
        cdef const Test* test
        cdef Result result
        cdef int step
        for step in range(self.count):
            test = &self.tests[step]
            if test.check == RESULT:
                result = read_result(walker, block.entry(index))
                passed[step] = YES * (result and is_same_text(result_text(result), test.text))
                if not result:
                    with gil:
                        self.doubt(block, index, "result", "the filter finds two results")
            elif test.check == PLIES:
                plies = count_plies(walker, block.entry(index)) if plies == -2 else plies
                passed[step] = YES * (plies >= 0 and test.range.low <= plies <= test.range.high)
                if plies < 0:
                    with gil:
                        self.doubt(
                            block, index, "plies", "a variant or a game with an error has no plies"
                        )
        return 0

    cdef bint passes(
        self, Walker* walker, Block block, Py_ssize_t index, TagReader reader, char* matches
    ) except -1 nogil:
        cdef uint8_t passed[MAX_STEPS]
        cdef const Test* test
        cdef Text value
        cdef Named opening = Named(Text(NULL, NULL), Text(NULL, NULL))
        cdef int step
        reader.read(block.entry(index))
        if self.openings is not None:
            opening = opening_of(walker, block.entry(index), &self.openings.table)
        for step in range(self.count):
            test, passed[step] = &self.tests[step], MAYBE
            if NOT < test.check < RESULT:
                value = reader.tags[test.tag].value
                if test.naming != BY_TAG:
                    value = opening.eco if test.naming == BY_CODE else opening.name
                passed[step] = YES * self.tag_passes(block, index, step, value)
                matches[step] |= passed[step]
        if self.verdict(passed) == MAYBE:
            self.ask_moves(walker, block, index, passed)
        if self.verdict(passed) == MAYBE:
            self.search(walker, block.entry(index), passed)
            for step in range(self.count):
                passed[step] = NO if passed[step] == MAYBE else passed[step]
        return self.verdict(passed) == YES

    def among(self, Block block not None):
        """The indices of the games that pass, and which of the tags the block has."""
        cdef TagReader reader = TagReader(self.tags)
        cdef bytearray verdicts = bytearray(block.count)
        cdef bytearray matches = bytearray(self.count)
        cdef char* out = verdicts
        cdef char* matched = matches
        cdef Py_ssize_t index
        cdef Walker walker
        memset(&walker, 0, sizeof(walker))
        try:
            with nogil:
                for index in range(block.count):
                    out[index] = self.passes(&walker, block, index, reader, matched)
        finally:
            release_walker(&walker)
        for index in range(self.count):
            if matched[index]:
                self.matches[index] = True
        return [index for index in range(block.count) if out[index]], reader.seen()
