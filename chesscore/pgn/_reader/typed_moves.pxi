# Moves as people type them, where only one reading is possible. Part of lexer.pyx.

from chesscore._bitboard cimport Position, piece_on
from chesscore._bits cimport NO_MOVE, PAWN, MoveCode, origin_of
from chesscore._notation.san cimport AMBIGUOUS_SAN, MALFORMED_SAN, is_san_fault, read_san


cdef inline int without_suffix(const char* letters, int length) noexcept nogil:
    """Leaves out checks, glyphs, a capture's colon and "ep"."""
    while length > 2:
        if is_a(letters[length - 1], MARK) and not starts_with(
            letters + length - 2, letters + length, b"--"
        ) or letters[length - 1] == c":":
            length -= 1
        elif length > 4 and is_named(Text(letters + length - 2, letters + length), b"ep"):
            length -= 2
        else:
            break
    return length


cdef inline int castling_rings(const char* letters, int length) noexcept nogil:
    """How many of O, o or 0 the word has, if it has nothing else but a dash between each two."""
    cdef int index, step = 2 if length > 1 and letters[1] == c"-" else 1
    for index in range(length):
        if letters[index] != c"-" if index % step else letters[index] not in b"Oo0":
            return 0
    return (length + step - 1) // step


cdef MoveCode read_typed_move(const Position* position, Text word, bint chess960) noexcept nogil:
    """Like `read_san`, but for any dash, figurines, and letters in either case."""
    cdef char letters[MAX_MOVE_LENGTH]
    cdef int length = without_suffix(letters, spell(word, letters)), index
    cdef int rings = castling_rings(letters, length)
    cdef MoveCode as_piece = MALFORMED_SAN, as_pawn = MALFORMED_SAN
    cdef bint is_upper_case = True
    if rings == 2 or rings == 3:
        return read_san(position, b"O-O-O", 2 * rings - 1, chess960)
    if length < 2 or not is_a(letters[0], LETTER) or letters[0] == c"Z":
        return read_san(position, letters, length, chess960)
    for index in range(1, length):
        is_upper_case &= not c"a" <= letters[index] <= c"h"
        if is_a(letters[index], LETTER):
            letters[index] |= 32
        elif letters[index] in b":/":
            letters[index] = c"x" if letters[index] == c":" else c"="
    cdef char first = letters[0]
    if first in b"Pp":
        as_pawn = read_san(position, letters + 1, length - 1, chess960)
        if as_pawn < MALFORMED_SAN and piece_on(position, origin_of(as_pawn)) != PAWN:
            return NO_MOVE
        return as_pawn
    # A capital before a square may be a piece in another language: Dd4 is no pawn's move.
    if first >= c"a" or is_upper_case and (letters[1] == c"x" or is_a(letters[1], DIGIT)):
        letters[0] = first | 32
        as_pawn = read_san(position, letters, length, chess960)
    if first | 32 in b"nbrqk" and not (first == c"b" and is_a(letters[1], DIGIT)):
        letters[0] = first & ~32
        as_piece = read_san(position, letters, length, chess960)
    if is_san_fault(as_pawn):
        return as_pawn if as_piece == MALFORMED_SAN else as_piece
    if first == c"B" and as_piece != NO_MOVE and as_piece != MALFORMED_SAN:
        return AMBIGUOUS_SAN
    return as_pawn
