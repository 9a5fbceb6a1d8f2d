"""A game's starting position, from its Variant and FEN tags."""

from libc.string cimport memcmp, memset

from chesscore._board.baseboard cimport STARTING_SETUP
from chesscore._board.board cimport Board
from chesscore._notation.fen cimport FEN_EXTRA_FIELD, FEN_OK, MAX_FEN_LENGTH, fen_error, read_fen
from chesscore._position cimport settle_as_either
from chesscore.pgn._reader.lexer cimport equals, length_of, text_of, trimmed

cdef enum:
    MAX_NAME_LENGTH = 24
    MAX_NAMES = 40

cdef struct VariantName:
    char letters[MAX_NAME_LENGTH]
    VariantKind kind

cdef VariantName NAMES[MAX_NAMES]


cdef bint spell_plainly(Text name, char* letters) noexcept nogil:
    """Keeps letters and digits, in lower case. Returns False if there are too many."""
    cdef Py_ssize_t index, length = 0
    cdef char character
    memset(letters, 0, MAX_NAME_LENGTH)
    for index in range(length_of(name)):
        character = name.start[index]
        if c"0" <= character <= c"9" or c"a" <= character | 32 <= c"z":
            if length == MAX_NAME_LENGTH:
                return False
            letters[length] = character | 32
            length += 1
    return length != 0 or not length_of(trimmed(name)) or equals(name, b"?") or equals(name, b"-")


cdef int learn_names() except -1:
    cdef int index
    chess960 = ["Chess960", "960", "FRC", "DFRC", "Freestyle Chess", "wild/fr"]
    chess960 += ["Fischerandom", "Fischer Random", "Fischer Random Chess"]
    standard = ["", "Standard Chess", "Regular", "Orthodox", "Rapid", "Blitz", "Bullet"]
    wild = [f"wild/{number}" for number in [*range(9), "8a"]]
    kinds = dict.fromkeys([*standard, *Board.aliases], STANDARD)
    kinds |= dict.fromkeys(chess960, CHESS960) | dict.fromkeys(wild, WILD)
    assert len(kinds) <= MAX_NAMES
    for index, (name, kind) in enumerate(kinds.items()):
        encoded = name.encode()
        spell_plainly(text_of(encoded), NAMES[index].letters)
        NAMES[index].kind = kind
    return 0


learn_names()


cdef VariantKind variant_kind(Text name) noexcept nogil:
    cdef char letters[MAX_NAME_LENGTH]
    cdef int index
    for index in range(MAX_NAMES if spell_plainly(name, letters) else 0):
        if not memcmp(letters, NAMES[index].letters, MAX_NAME_LENGTH):
            return NAMES[index].kind
    return UNSUPPORTED


cdef bint read_start(Text variant, Text fen, Start* start) noexcept nogil:
    cdef VariantKind kind = variant_kind(variant) if variant.start else STANDARD
    cdef char plain[MAX_FEN_LENGTH]
    cdef Py_ssize_t length = 0
    start.setup, start.chess960, start.fault = STARTING_SETUP, kind == CHESS960, FEN_OK
    if fen.start:
        fen = trimmed(fen)
        while fen.start < fen.end and length < MAX_FEN_LENGTH:  # one space for any run of them
            plain[length] = c" " if trimmed(fen).start != fen.start else fen.start[0]
            fen.start = max(trimmed(fen).start, fen.start + 1)
            length += 1
        start.fault = read_fen(plain, length, False, &start.setup)
        start.fault = start.fault if fen.start == fen.end else FEN_EXTRA_FIELD
        if not start.fault:
            start.chess960 = settle_as_either(&start.setup, start.chess960)
    return kind != UNSUPPORTED and not start.fault


def classify_variant(str name not None):
    """``"standard"``, ``"chess960"``, ``"wild"``, or None for a variant that is not supported."""
    encoded = name.encode(errors="replace")
    return (None, "standard", "chess960", "wild")[<int>variant_kind(text_of(encoded))]


def starting_board(str variant not None, str fen):
    """None for a variant that is not supported. Raises ValueError for a malformed FEN."""
    cdef bytes name = variant.encode(errors="replace"), text = (fen or "").encode(errors="replace")
    cdef Start start
    cdef Board board
    if read_start(text_of(name), Text(NULL, NULL) if fen is None else text_of(text), &start):
        board = Board.__new__(Board)
        board.setup, board.is_chess960 = start.setup, start.chess960
        return board
    if start.fault and classify_variant(variant):
        raise fen_error(start.fault, fen)
    return None
