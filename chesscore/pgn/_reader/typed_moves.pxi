# Moves as people type them: the strict SAN that a word can stand for. Part of lexer.pyx.

from libc.string cimport memcpy

from chesscore._bitboard cimport Position, pieces_of
from chesscore._bits cimport KING, NO_MOVE, PAWN, MoveCode, contains
from chesscore._board.board cimport Board
from chesscore._notation.san cimport (
    AMBIGUOUS_SAN,
    MALFORMED_SAN,
    TO_SQUARE,
    San,
    is_san_fault,
    read_san,
    split_san,
)

cdef struct Spelling:
    char letters[MAX_MOVE_LENGTH]
    int length  # 0 for none

# Only b is both a file and a piece, so only a word that starts with it can have both.
cdef struct Spellings:
    Spelling plain  # with no piece's letter: a pawn's move, two squares, or castling
    Spelling by_piece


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


cdef inline void keep(Spelling* spelling, const char* letters, int length) noexcept nogil:
    memcpy(spelling.letters, letters, length)
    spelling.length = length


cdef bint needs_rank(const Position* position, const char* letters, int length) noexcept nogil:
    """Whether it takes the rank in a word like B1d2 to tell two bishops apart."""
    cdef char shorter[MAX_MOVE_LENGTH]
    memcpy(shorter, letters + 1, length - 1)
    shorter[0] = c"B"
    return read_san(position, shorter, length - 1, False) == AMBIGUOUS_SAN


cdef int steps_to_castle(const Position* position, const char* letters, int length) noexcept nogil:
    """The rings of the castling that a word like Kg1 stands for in standard chess, or 0."""
    cdef int home = 4 if position.turn else 60
    cdef San san
    if split_san(letters, length, &san) != TO_SQUARE or san.piece != KING or san.promotion:
        return 0
    if not contains(san.origins & pieces_of(position, KING, position.turn), home):
        return 0
    return 2 if san.target == home + 2 else 3 if san.target == home - 2 else 0


cdef void respell(
    const Position* position, Text word, bint chess960, Spellings* found
) noexcept nogil:
    """Takes any dash, figurines, and letters in either case."""
    cdef char letters[MAX_MOVE_LENGTH]
    cdef int length = without_suffix(letters, spell(word, letters)), index
    cdef int rings = castling_rings(letters, length)
    cdef bint is_upper_case = True, may_be_plain, may_be_piece
    cdef San san
    found.plain.length = found.by_piece.length = 0
    if rings == 2 or rings == 3:
        keep(&found.plain, b"O-O-O", 2 * rings - 1)
        return
    if length < 2 or not is_a(letters[0], LETTER) or letters[0] == c"Z":
        keep(&found.plain, letters, length)
        return
    for index in range(1, length):
        is_upper_case &= not c"a" <= letters[index] <= c"h"
        if is_a(letters[index], LETTER):
            letters[index] |= 32
        elif letters[index] in b":/":
            letters[index] = c"x" if letters[index] == c":" else c"="
    cdef char first = letters[0]
    if first in b"Pp":
        if split_san(letters + 1, length - 1, &san) != TO_SQUARE or san.piece == PAWN or (
            not san.piece and san.origins & position.pieces[<int>PAWN]
        ):
            keep(&found.plain, letters + 1, length - 1)
        return
    # A capital before a square may be a piece in another language: Dd4 is no pawn's move.
    may_be_plain = first >= c"a" or is_upper_case and (
        letters[1] == c"x" or is_a(letters[1], DIGIT)
    )
    may_be_piece = first | 32 in b"nbrqk"
    if first == c"b" and is_a(letters[1], DIGIT):
        may_be_piece = False
    elif first == c"B" and is_a(letters[1], DIGIT):  # B1d2 starts from b1, unless it cannot
        may_be_piece = needs_rank(position, letters, length)
        may_be_plain = is_upper_case or not may_be_piece
    elif first | 32 == letters[1 + (length > 2 and letters[1] in b"x-")] or may_be_piece and (
        first | 32 != c"b"
    ):
        may_be_plain = False  # strict SAN lets bb4 pass for the pawn's b4
    if may_be_plain:
        letters[0] = first | 32
        keep(&found.plain, letters, length)
    if may_be_piece:
        letters[0] = first & ~32
        rings = 0 if chess960 else steps_to_castle(position, letters, length)
        if rings:
            keep(&found.plain, b"O-O-O", 2 * rings - 1)
        else:
            keep(&found.by_piece, letters, length)


cdef MoveCode read_typed_move(const Position* position, Text word, bint chess960) noexcept nogil:
    """Like `read_san`. Where a small b fits both, this is the pawn's move: the caller must ask."""
    cdef Spellings found
    respell(position, word, chess960, &found)
    cdef MoveCode plain = read_san(position, found.plain.letters, found.plain.length, chess960)
    cdef MoveCode by_piece = read_san(
        position, found.by_piece.letters, found.by_piece.length, chess960
    )
    if is_san_fault(plain):
        return plain if by_piece == MALFORMED_SAN else by_piece
    if word.start[0] == c"B" and by_piece != NO_MOVE and by_piece != MALFORMED_SAN:
        return AMBIGUOUS_SAN
    return plain


cdef const char* after_remark(const char* at, const char* end) noexcept nogil:
    """The end of the comment, NAG or "e.p" that starts here, or NULL."""
    if at[0] == c"{":
        at = find(at, end, c"}")
        return at + (at < end)
    if at[0] != c"$":
        return after_en_passant(at, end)
    at += 1
    while at < end and is_a(at[0], DIGIT):
        at += 1
    return at


cdef int claims_of(const Lexer* lexer) noexcept nogil:
    """For the WORD just read, with any marks that trail it. The + of +- or =+ is no check."""
    cdef const char* at = lexer.text.start
    cdef const char* beyond
    cdef char previous = 0, character
    cdef int claims = 0
    while at < lexer.end:
        beyond = after_remark(at, lexer.end) if at >= lexer.at else NULL
        if beyond:
            at, previous = beyond, 0
            continue
        character = take(&at, lexer.end)
        if at > lexer.at and not is_a(character, SPACE | MARK):
            if not (character in b"!?.," or INVISIBLE <= character <= GLYPH):
                break
        if character in b"xX:":
            claims |= CLAIMS_CAPTURE
        elif character == c"#":
            claims |= CLAIMS_MATE
        elif character == c"+" and previous not in b"-=/" and peek(at, lexer.end) not in b"-=/":
            claims |= CLAIMS_CHECK
        previous = character
    return claims


def spellings(Board board not None, str word not None):
    """What `parse_san` should be given for a word: up to two texts, the one with a piece last."""
    cdef bytes data = word.encode(errors="replace")
    cdef Spellings found
    respell(&board.setup.position, text_of(data), board.is_chess960, &found)
    plain = found.plain.letters[: found.plain.length].decode()
    by_piece = found.by_piece.letters[: found.by_piece.length].decode()
    return [one for one in (plain, by_piece) if one]
