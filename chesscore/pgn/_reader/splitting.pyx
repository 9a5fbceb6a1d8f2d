"""Cuts a stream of PGN into games."""

from cpython.bytearray cimport PyByteArray_Resize
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.mem cimport PyMem_RawFree, PyMem_RawMalloc, PyMem_RawRealloc
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.string cimport memchr, memcpy, memmove, memset

from chesscore._values.arguments cimport PyUnicode_IS_ASCII, ascii_of
from chesscore.pgn._reader.lexer cimport (
    BRACE,
    END,
    FINISHED,
    MAX_GAME_BYTES,
    MAX_TOKEN_LENGTH,
    WORD,
    Field,
    Framer,
    Kind,
    Lexer,
    begin_lexing,
    count_newlines,
    find_game,
    length_of,
    next_token,
    read_comment,
    reset_framer,
)

import weakref

from chesscore._io.files import wrong_encoding

cdef extern from "Python.h":
    char* bytes_of "PyBytes_AS_STRING"(void* data) nogil

cdef enum:
    # A line longer than this is cut into games before its end has come. Those that end within
    # this distance of the cut wait, since the cut may have spoilt the token that ended them.
    LONG_LINE = 1 << 16
    USUAL_GAME = 4096  # bytes

cdef str TOO_LONG = f"a game is longer than the limit of {MAX_GAME_BYTES >> 20} MB"

include "rows.pxi"


cdef class Block:
    """Some whole games, as UTF-8."""

    def __cinit__(self):
        self.data, self.fields, self.source, self.known_line = b"", b"", "", 1

    def __dealloc__(self):
        PyMem_RawFree(self.spans)

    def __len__(self):
        return self.count

    @property
    def holds_rows(self):
        return self.refusals is not None

    def text(self, Py_ssize_t index):
        """One game's text."""
        self.check_index(index)
        return self.decode(index, self.game_text(index))

    def between_games(self):
        """A file's other text: before each game, and after the last until the next Block starts."""
        cdef Py_ssize_t index, start = 0
        cdef list texts = []
        for index in range(self.count):
            texts.append(self.data[start:self.spans[index].start])
            start = self.spans[index].end
        return [*texts, self.data[start:self.used]]

    def has_result(self, Py_ssize_t index):
        """Whether a result closes the game's moves."""
        self.check_index(index)
        return self.spans[index].has_result

    def forgiving(self):
        """The same games, for readers that ignore the text: bytes not in UTF-8 are replaced."""
        if self.forgiving_twin is None and not self.replaces_bad_text:
            self.forgiving_twin = self.twin()
            self.forgiving_twin.replaces_bad_text = True
        return self if self.replaces_bad_text else self.forgiving_twin

    def numbered_as_rows(self):
        """Like `forgiving`, but its messages number games as a table's `game` column does."""
        cdef Block twin = self.twin()
        if self.refusals is None:
            twin.games_before += self.games_in_other_files - 1
        twin.replaces_bad_text = True
        return twin

    def respell(self, translate):
        """Replaces each word of the moves with its translation, which is no longer."""
        cdef Py_ssize_t index, size
        cdef bytes word
        cdef Lexer lexer
        cdef Kind kind
        cdef Block written = self.twin()
        cdef const char* old = written.data
        cdef bytearray respelt = bytearray(written.data)
        cdef char* new = respelt
        for index in range(self.count):
            begin_lexing(&lexer, written.game_text(index))
            kind = WORD
            while kind != END:
                kind = next_token(&lexer)
                if kind == BRACE:
                    read_comment(&lexer)
                elif kind == WORD and lexer.at - lexer.text.start <= MAX_TOKEN_LENGTH:
                    size = lexer.at - lexer.text.start
                    word = translate(lexer.text.start[:size])
                    memset(new + (lexer.text.start - old), c" ", size)
                    memcpy(new + (lexer.text.start - old), <char*>word, min(size, len(word)))
        self.data, self.as_written = bytes(respelt), written
        return self

    cdef Block twin(self):
        cdef Block twin = Block()
        cdef Py_ssize_t index
        twin.data, twin.source, twin.games_before = self.data, self.source, self.games_before
        twin.known_offset, twin.known_line = self.known_offset, self.known_line
        twin.knows_place, twin.as_written = self.knows_place, self.as_written
        twin.games_in_other_files, twin.is_strict = self.games_in_other_files, self.is_strict
        twin.refusals, twin.owners = self.refusals, self.owners
        twin.fields, twin.width, twin.used = self.fields, self.width, self.used
        for index in range(self.count):
            if not add_span(twin, self.spans[index]):
                raise MemoryError()
        return twin

    cdef int check_index(self, Py_ssize_t index) except -1:
        if not 0 <= index < self.count:
            raise IndexError("no such game in the block")
        return 0

    cdef Text game_text(self, Py_ssize_t index) noexcept nogil:
        cdef const char* data = bytes_of(<void*>self.data)
        return Text(data + self.spans[index].start, data + self.spans[index].end)

    cdef Entry entry(self, Py_ssize_t index) noexcept nogil:
        cdef Entry entry
        entry.text, entry.field_count = self.game_text(index), self.width
        entry.fields = <const Field*>bytes_of(<void*>self.fields) + index * self.width
        entry.is_row, entry.is_strict = self.refusals is not None, self.is_strict
        entry.is_refused = self.spans[index].is_refused
        return entry

    cdef str place(self, Py_ssize_t index, const char* at):
        if self.refusals is not None:
            return place_of_row(self, index)
        cdef const char* data = self.data
        cdef const char* known = data + self.known_offset
        self.known_line += count_newlines(known, at) - count_newlines(at, known)
        line, self.known_offset = self.known_line, at - data
        if not self.knows_place:
            return f"line {line} of the game"
        return f"{self.source}, game {self.games_before + index + 1}, line {line}"

    cdef str decode(self, Py_ssize_t index, Text text):
        """For text that is part of the block."""
        try:
            if self.replaces_bad_text:
                return PyUnicode_DecodeUTF8(text.start, length_of(text), "replace")
            if not self.knows_place:  # it came from a str
                return PyUnicode_DecodeUTF8(text.start, length_of(text), "surrogatepass")
            return PyUnicode_DecodeUTF8(text.start, length_of(text), NULL)
        except UnicodeDecodeError as error:
            place = self.place(index, text.start + <Py_ssize_t>error.start)
            raise wrong_encoding(place, None) from None


cdef class Choice:
    """Some of a Block's games, for a loop without the GIL."""

    def __cinit__(self, Block block not None, chosen):
        cdef tuple indices = tuple(chosen)
        self.block = block
        self.indices = <Py_ssize_t*>PyMem_RawMalloc((len(indices) + 1) * sizeof(Py_ssize_t))
        if not self.indices:
            raise MemoryError()
        for index in indices:
            self.indices[self.count] = index
            block.check_index(self.indices[self.count])
            self.count += 1

    def __dealloc__(self):
        PyMem_RawFree(self.indices)

    cdef Entry entry(self, Py_ssize_t number) noexcept nogil:
        return self.block.entry(self.indices[number])


cdef inline Span span_of(const Framer* framer, Py_ssize_t offset) noexcept nogil:
    cdef bint has_result = framer.stage == FINISHED or framer.may_be_over
    return Span(offset + framer.start, offset + framer.end, has_result, False)


cdef bint add_span(Block block, Span span) noexcept nogil:
    cdef Span* spans = block.spans
    if not block.count & (block.count - 1):  # at each power of two
        spans = <Span*>PyMem_RawRealloc(spans, (2 * block.count + 1) * sizeof(Span))
        if not spans:
            return False
        block.spans = spans
    spans[block.count] = span
    block.count += 1
    return True


cdef Py_ssize_t unify_line_ends(char* text, Py_ssize_t length) noexcept nogil:
    """Turns CRLF and CR into LF in place, and returns the new length."""
    cdef char* end = text + length
    cdef char* out = <char*>memchr(text, c"\r", length)
    cdef char* start = out
    cdef char* stop
    if not out:
        return length
    while start < end:  # at a CR
        if start + 1 == end or start[1] != c"\n":
            out[0] = c"\n"
            out += 1
        start += 1
        stop = <char*>memchr(start, c"\r", end - start)
        stop = stop if stop else end
        memmove(out, start, stop - start)
        out += stop - start
        start = stop
    return out - text


cdef bint add_games(Block block, Text* rest, bint is_last, Py_ssize_t margin) noexcept nogil:
    """Leaves `rest` at what may belong to a game that is not whole. False if memory runs out."""
    cdef const char* data = bytes_of(<void*>block.data)
    cdef Py_ssize_t offset
    cdef Framer framer
    reset_framer(&framer)
    while find_game(&framer, rest[0], is_last) and framer.at + margin <= length_of(rest[0]):
        offset = rest.start - data
        if not add_span(block, span_of(&framer, offset)):
            return False
        rest.start += framer.at
        reset_framer(&framer)
    if framer.start < 0 and not margin:
        rest.start += framer.at
    return True


cdef class Splitter:
    """Takes a file's bytes in pieces of any size, and gives back its games in Blocks."""

    cdef str source
    cdef bytes pending  # the start of a game that has not ended yet
    cdef bint after_return  # if the next piece starts with a line feed, the two are one line end
    cdef Py_ssize_t lines_before
    cdef Py_ssize_t games_before

    def __cinit__(self, str source not None):
        self.source, self.pending = source, b""

    def feed(self, bytes piece not None, bint is_last=False):
        """The games that this piece completes."""
        cdef Py_ssize_t kept = len(self.pending), size = len(piece)
        cdef bint skipped = self.after_return and piece.startswith(b"\n"), has_memory
        cdef Block block = Block()
        block.data = PyBytes_FromStringAndSize(NULL, kept + size)
        block.source, block.games_before, block.knows_place = self.source, self.games_before, True
        block.known_line += self.lines_before
        self.after_return = piece.endswith(b"\r") if piece else self.after_return

        cdef char* data = block.data
        memcpy(data, <const char*>self.pending, kept)
        memcpy(data + kept, <const char*>piece + skipped, size - skipped)
        cdef const char* end = data + kept + unify_line_ends(data + kept, size - skipped)
        cdef Text rest = Text(data, end)
        cdef Py_ssize_t margin = 0
        with nogil:
            while not is_last and length_of(rest) and rest.end[-1] != c"\n":
                rest.end -= 1
            if end - rest.end > LONG_LINE:
                rest.end, margin = end, LONG_LINE
            has_memory = add_games(block, &rest, is_last, margin)
            self.lines_before += count_newlines(data, rest.start)
        if not has_memory:
            raise MemoryError()
        if end - rest.start > MAX_GAME_BYTES:
            raise ValueError(f"{self.source}, line {self.lines_before + 1}: {TOO_LONG}")
        block.used = (end if is_last else rest.start) - data
        self.pending = rest.start[:end - rest.start]
        self.games_before += block.count
        if not block.count:  # threads draw blocks ahead, and each would hold a long game's start
            block.data = block.data[:block.used]
        return block

    def salvage(self):
        """For a file that was cut short: what is left, without a last game that has no result."""
        cdef Block block = self.feed(b"", True)
        block.count -= block.count and not block.spans[block.count - 1].has_result
        return block


# Without a blank line after its result, a game is only seen to end once some of the next has been
# read. That text waits here, with the handle's position, so that a seek discards it.
cdef object READ_AHEAD = weakref.WeakKeyDictionary()
cdef bint has_read_ahead = False


cdef object position_of(object handle):
    try:
        return handle.tell()
    except (AttributeError, OSError):
        return None


cdef Py_ssize_t append_line(bytearray text, Py_ssize_t kept, line) except -1:
    """Writes after the first `kept` bytes, and returns how many are then in use."""
    cdef Py_ssize_t size
    if not isinstance(line, str):
        raise TypeError("read_game needs a file opened in text mode; see also read_games")
    cdef const char* start
    if PyUnicode_IS_ASCII(line):
        start = ascii_of(line, &size)
    else:
        line = (<str>line).encode("utf-8", "surrogatepass")
        start, size = line, len(line)
    if kept + size > len(text):
        PyByteArray_Resize(text, kept + size + USUAL_GAME)
    memcpy(<char*>text + kept, start, size)
    return kept + unify_line_ends(<char*>text + kept, size)


def next_game(handle):
    """A Block of the next game in a text stream, or None. Reads line by line, so `tell` works."""
    global has_read_ahead
    cdef bytearray text = bytearray()
    cdef bint is_last = False
    cdef Framer framer
    if has_read_ahead and handle in READ_AHEAD:
        waiting, position = READ_AHEAD.pop(handle)
        text = waiting if position == position_of(handle) else text
    cdef Py_ssize_t used = len(text)
    read_line = handle.readline
    reset_framer(&framer)
    while not find_game(&framer, Text(<char*>text, <char*>text + used), is_last):
        if is_last:
            return None
        if framer.start < 0:
            used -= framer.at
            memmove(<char*>text, <char*>text + framer.at, used)
            reset_framer(&framer)
        if used > MAX_GAME_BYTES:
            raise ValueError(TOO_LONG)
        line = read_line()
        is_last = not line
        if line:
            used = append_line(text, used, line)
    if framer.end - framer.start > MAX_GAME_BYTES:
        raise ValueError(TOO_LONG)

    cdef Block block = Block()
    block.data = (<char*>text)[framer.start:framer.end]
    if not add_span(block, span_of(&framer, -framer.start)):
        raise MemoryError()
    if framer.at < used:
        READ_AHEAD[handle], has_read_ahead = (text[framer.at:used], position_of(handle)), True
    return block
