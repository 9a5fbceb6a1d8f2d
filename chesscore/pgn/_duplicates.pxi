# Knowing a game when it comes again, by a fingerprint of 128 bits. Part of _sieve.pyx.

cimport cython
from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree
from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memcpy, memset

from chesscore._machine.intrinsics cimport scaled, split_mix
from chesscore.pgn._reader.lexer cimport (
    BRACE,
    CLOSE,
    END,
    FAULT,
    OPEN,
    WORD,
    Entry,
    Kind,
    Text,
    next_token,
    read_comment,
)
from chesscore.pgn._reader.splitting cimport Block, Choice
from chesscore.pgn._reader.start cimport Start, read_start
from chesscore.pgn._reader.tag_values cimport TagReader
from chesscore.pgn._reader.walker cimport (
    Walker,
    begin_moves,
    next_step,
    play_word,
    read_heading,
    release_walker,
)

cdef enum:
    SHARDS = 256  # each grows by itself, so that growing needs little memory

cdef struct Fingerprint:
    uint64_t first
    uint64_t second  # odd, so that an empty slot differs from every game

cdef struct Shard:
    Fingerprint* slots
    Py_ssize_t size
    Py_ssize_t used

# The same few moves are often played by other people, or on another occasion.
IDENTIFYING_TAGS = "White Black Date Round UTCTime Result".split()


cdef inline void absorb(Fingerprint* mark, uint64_t value) noexcept nogil:
    cdef uint64_t state = mark.first ^ value
    mark.first, mark.second = split_mix(&state) + mark.second, mark.first


cdef void absorb_text(Fingerprint* mark, Text text) noexcept nogil:
    """Spaces and letter case make no difference."""
    while text.start < text.end:
        if <uint8_t>text.start[0] > c" ":
            absorb(mark, text.start[0] | 32)
        text.start += 1
    absorb(mark, 0)


cdef bint absorb_moves(Fingerprint* mark, Walker* walker, Entry game) noexcept nogil:
    """False if they cannot be read."""
    cdef Start start
    cdef Kind kind
    read_heading(walker, game)
    if not read_start(walker.heading.variant, walker.heading.fen, &start):
        return False
    begin_moves(walker, &start.setup.position, start.chess960)
    absorb(mark, start.setup.position.key ^ start.chess960)
    while True:
        kind = next_step(walker)
        if kind == END or kind == FAULT or kind == WORD and not play_word(walker):
            return kind == END and not walker.heading.has_broken_tag
        if kind == WORD and not walker.depth:
            absorb(mark, walker.move)


cdef void absorb_words(Fingerprint* mark, Walker* walker, Entry game) noexcept nogil:
    """The main line as it is spelt, for a variant or a game with a fault."""
    cdef Py_ssize_t depth = 0
    cdef Kind kind = WORD
    read_heading(walker, game)
    absorb_text(mark, walker.heading.variant)
    absorb_text(mark, walker.heading.fen)
    absorb(mark, walker.heading.has_broken_tag)
    while kind != END:
        kind = next_token(&walker.lexer)
        depth += (kind == OPEN) - (kind == CLOSE and depth > 0)
        if kind == BRACE:
            read_comment(&walker.lexer)
        elif kind == WORD and not depth:
            absorb_text(mark, walker.lexer.text)


def fingerprints(Block block not None, chosen):
    """Sixteen bytes for each game."""
    cdef TagReader reader = TagReader(IDENTIFYING_TAGS)
    cdef Choice games = Choice(block, chosen)
    cdef bytearray marks = bytearray(games.count * sizeof(Fingerprint))
    cdef char* out = marks
    cdef Py_ssize_t number, tag, tags = len(IDENTIFYING_TAGS)
    cdef Fingerprint mark
    cdef Walker walker
    memset(&walker, 0, sizeof(walker))
    try:
        with nogil:
            for number in range(games.count):
                mark = Fingerprint(0, 0)
                reader.read(games.entry(number))
                for tag in range(tags):
                    absorb_text(&mark, reader.tags[tag].value)
                if not absorb_moves(&mark, &walker, games.entry(number)):
                    absorb_words(&mark, &walker, games.entry(number))
                absorb(&mark, 0)
                mark.second |= 1
                memcpy(out + number * sizeof(mark), &mark, sizeof(mark))
    finally:
        release_walker(&walker)
    return bytes(marks)


cdef inline Fingerprint* slot_for(const Shard* shard, Fingerprint mark) noexcept:
    cdef Fingerprint* slot = &shard.slots[scaled(mark.first, shard.size)]
    while slot.second and (slot.second != mark.second or slot.first != mark.first):
        slot = slot + 1 if slot + 1 < shard.slots + shard.size else shard.slots
    return slot


cdef int grow(Shard* shard) except -1:
    """From four fifths full to over half, so that a game takes 20 to 30 bytes."""
    cdef Shard larger = Shard(NULL, shard.size * 3 // 2 + 4, shard.used)
    cdef Py_ssize_t index
    larger.slots = <Fingerprint*>PyMem_RawCalloc(larger.size, sizeof(Fingerprint))
    if not larger.slots:
        raise MemoryError("no memory to remember more games")
    for index in range(shard.size):
        if shard.slots[index].second:
            slot_for(&larger, shard.slots[index])[0] = shard.slots[index]
    PyMem_RawFree(shard.slots)
    shard[0] = larger
    return 0


@cython.final
cdef class SeenGames:
    """For one thread at a time."""

    cdef Shard shards[SHARDS]

    def __dealloc__(self):
        for index in range(SHARDS):
            PyMem_RawFree(self.shards[index].slots)

    cdef bint add(self, Fingerprint mark) except -1:
        cdef Shard* shard = &self.shards[mark.second >> 56]
        if 5 * (shard.used + 1) > 4 * shard.size:
            grow(shard)
        cdef Fingerprint* slot = slot_for(shard, mark)
        cdef bint is_new = not slot.second
        slot[0] = mark
        shard.used += is_new
        return is_new

    def first_sightings(self, bytes prints not None, chosen):
        """Those of the chosen games whose `fingerprints` have not been seen before."""
        cdef Fingerprint mark
        cdef Py_ssize_t offset
        new = []
        for offset, index in zip(range(0, len(prints) - 15, 16), chosen, strict=True):
            memcpy(&mark, <const char*>prints + offset, sizeof(mark))
            if self.add(mark):
                new.append(index)
        return new
