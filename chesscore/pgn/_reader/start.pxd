from chesscore._notation.fen cimport FenFault
from chesscore._position cimport Setup
from chesscore.pgn._reader.lexer cimport Text

cdef enum VariantKind:
    UNSUPPORTED
    STANDARD
    CHESS960
    WILD  # the chess servers' shuffled set-ups

cdef struct Start:
    Setup setup
    bint chess960
    FenFault fault

cdef VariantKind variant_kind(Text name) noexcept nogil
# A tag that the game lacks starts at NULL. Returns False if the game cannot be set up.
cdef bint read_start(Text variant, Text fen, Start* start) noexcept nogil
