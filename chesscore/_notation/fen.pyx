"""FEN, Shredder-FEN and X-FEN, read and written without the GIL."""

from libc.stdint cimport uint64_t, uint8_t

from chesscore._bitboard cimport (
    diagonal_sliders,
    ep_capturers,
    occupancy,
    pieces_of,
    straight_sliders,
)
from chesscore._bits cimport (
    BISHOP,
    BLACK,
    FILE_A,
    FILE_H,
    KING,
    KNIGHT,
    NO_SQUARE,
    PAWN,
    ROOK,
    WHITE,
    bit,
    contains,
    flip_ranks,
    highest,
    lowest,
    pop_highest,
    pop_lowest,
    popcount,
    rarely,
    relative_rank,
)
from chesscore._position cimport ZOBRIST, clear_position, settle
from chesscore._values.arguments cimport PyUnicode_IS_ASCII, ascii_of
from chesscore._values.move cimport read_square, write_square
from chesscore._values.piece cimport piece_letter

cdef extern from *:
    """
    #if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
    #error "chesscore needs a little-endian processor"
    #endif
    """

cdef dict EXPLANATIONS = {
    FEN_EMPTY: "it is empty",
    FEN_CHARACTER: "the placement may only hold PNBRQK, pnbrqk, 1 to 8 and /",
    FEN_RANK_COUNT: "the placement must have 8 ranks",
    FEN_RANK_LENGTH: "each rank of the placement must cover 8 files",
    FEN_DOUBLE_DIGIT: "the placement has two digits in a row",
    FEN_STRAY_TILDE: "a '~' in the placement must follow a piece",
    FEN_TURN: "the side to move must be 'w' or 'b'",
    FEN_CASTLING: "the castling field must be '-' or like 'KQkq' or 'HAha'",
    FEN_EN_PASSANT: "the en passant field must be '-' or a square",
    FEN_HALFMOVE_CLOCK: "the half-move clock must be a whole number from 0 to 10^18",
    FEN_FULLMOVE_NUMBER: "the move number must be a whole number from 0 to 10^18",
    FEN_EXTRA_FIELD: "it has more than six fields",
}

# The placement is read into rows of 16 bytes, so that a slash can only be right on column 8.
# Each character's meaning is looked up, so that reading takes no unpredictable branch.
cdef struct Symbol:
    uint8_t advance  # 0 for a character that does not belong
    uint8_t piece  # 8 * colour + type, or 0
    uint8_t column_mask  # 15 for a slash
    uint8_t is_digit

cdef Symbol SYMBOLS[256]
cdef uint64_t BITS_AS_BYTES[256]

cdef struct Field:
    const char* text
    Py_ssize_t length


cdef void fill_tables() noexcept:
    cdef int color, piece, value, index
    for color in range(2):
        for piece in range(PAWN, KING + 1):
            SYMBOLS[<int>piece_letter(color, piece)] = Symbol(1, 8 * color + piece, 0, False)
    for value in range(1, 9):
        SYMBOLS[c"0" + value] = Symbol(value, 0, 0, True)
    SYMBOLS[<int>c"/"] = Symbol(8, 0, 15, False)
    for value in range(256):
        for index in range(8):
            (<uint8_t*>&BITS_AS_BYTES[value])[index] = value >> index & 1


fill_tables()


cdef inline bint is_space(char character) noexcept nogil:
    return character == c" " or c"\t" <= character <= c"\r" or 0x1C <= character <= 0x1F


cdef inline const char* skip_spaces(const char* text, const char* end) noexcept nogil:
    while text < end and is_space(text[0]):
        text += 1
    return text


cdef inline bint next_field(Field* field, const char* end) noexcept nogil:
    cdef const char* text = skip_spaces(field.text + field.length, end)
    field.text = text
    while text < end and not is_space(text[0]):
        text += 1
    field.length = text - field.text
    return field.length != 0


cdef inline Bitboard bit_plane(const uint64_t* rows, int plane) noexcept nogil:
    """One bit of every square's byte. The multiplication gathers a rank's into the top byte."""
    cdef Bitboard squares = 0, gather = 0x0102040810204080ULL
    cdef int rank
    for rank in range(8):
        squares |= (rows[14 - 2 * rank] >> plane & FILE_A) * gather >> 56 << 8 * rank
    return squares


cdef inline void read_mailbox(const uint64_t* mailbox, Position* position) noexcept nogil:
    cdef Bitboard ones = bit_plane(mailbox, 0), twos = bit_plane(mailbox, 1)
    cdef Bitboard fours = bit_plane(mailbox, 2)
    cdef int piece
    position.pieces[0] = ones | twos | fours
    for piece in range(PAWN, KING + 1):
        position.pieces[piece] = (
            (ones if piece & 1 else ~ones)
            & (twos if piece & 2 else ~twos)
            & (fours if piece & 4 else ~fours)
        )
    position.colors[1] = bit_plane(mailbox, 3)
    position.colors[0] = position.pieces[0] ^ position.colors[1]


cdef inline int square_at(size_t cursor) noexcept nogil:
    return (cursor & 7 | cursor >> 1 & 56) ^ 56


cdef inline uint64_t mailbox_key(const uint8_t* rows, Bitboard squares) noexcept nogil:
    cdef uint64_t key = 0
    cdef int square, piece
    while squares:
        square = pop_lowest(&squares)
        piece = rows[(square ^ 56) + (~square & 56)]
        key ^= ZOBRIST.piece[piece >> 3][piece & 7][square]
    return key


cdef inline FenFault read_placement(Field* field, const char* end, Setup* setup) noexcept nogil:
    """Reads from the start of `field` and sets its length. Leaves the pieces' key in `key`."""
    cdef uint64_t rows[16]
    cdef const char* text = field.text
    cdef size_t cursor = 0, slashes = 0, misfit = 0, digit_pairs = 0, after_digit = 0
    cdef const Symbol* symbol
    cdef int rank
    for rank in range(8):
        rows[2 * rank] = 0
    while text < end:
        symbol = &SYMBOLS[<uint8_t>text[0]]
        if rarely(not symbol.advance):
            if text[0] != c"~":
                break
            if text == field.text or not SYMBOLS[<uint8_t>text[-1]].piece:
                return FEN_STRAY_TILDE
            setup.promoted |= bit(square_at(cursor - 1))
        (<uint8_t*>rows)[cursor & 127] = symbol.piece
        misfit |= (cursor ^ 8) & symbol.column_mask
        slashes += symbol.column_mask
        cursor += symbol.advance
        digit_pairs |= after_digit & symbol.is_digit
        after_digit = symbol.is_digit
        text += 1
    field.length = text - field.text
    if text < end and not is_space(text[0]):
        return FEN_CHARACTER
    if slashes != 7 * 15:
        return FEN_RANK_COUNT
    if digit_pairs:
        return FEN_DOUBLE_DIGIT
    if misfit or cursor != 7 * 16 + 8:
        return FEN_RANK_LENGTH
    read_mailbox(rows, &setup.position)
    setup.position.key = mailbox_key(<uint8_t*>rows, occupancy(&setup.position))
    return FEN_OK


cdef inline Bitboard rook_for_letter(
    const Position* position, int color, char letter
) noexcept nogil:
    """K and Q name the outermost rook on that side of the king, or else the corner."""
    cdef Bitboard home = relative_rank(color, 0), king = pieces_of(position, KING, color)
    cdef Bitboard rooks = pieces_of(position, ROOK, color) & home
    if letter <= c"h":
        return home & FILE_A << (letter - c"a")
    if popcount(king) != 1:
        rooks = 0
    if letter == c"q":
        return bit(lowest(rooks)) if rooks & (king - 1) else home & FILE_A
    return bit(highest(rooks)) if rooks > king else home & FILE_H


cdef FenFault read_castling(
    const char* text, Py_ssize_t length, const Position* position, Bitboard* rights
) noexcept nogil:
    cdef int white_letters = 0, black_letters = 0
    cdef Py_ssize_t index
    cdef char letter
    cdef bint white
    rights[0] = 0
    if length == 1 and text[0] == c"-":
        return FEN_OK
    for index in range(length):
        letter = text[index] | 32
        white = letter != text[index]
        white_letters += white
        black_letters += not white
        if not (c"a" <= letter <= c"h" or letter == c"k" or letter == c"q"):
            return FEN_CASTLING
        if white_letters > 2 or black_letters > 2 or white and black_letters:
            return FEN_CASTLING
        rights[0] |= rook_for_letter(position, white, letter)
    return FEN_OK


cdef inline int64_t read_counter(Field field) noexcept nogil:
    """The number, or -1."""
    cdef uint64_t value = 0
    cdef Py_ssize_t index
    for index in range(field.length > 1 and field.text[0] == c"+", field.length):
        if not c"0" <= field.text[index] <= c"9":
            return -1
        value = 10 * value + (field.text[index] - c"0")
        if value > <uint64_t>MAX_COUNTER:
            return -1
    return value


cdef inline FenFault read_state(Field field, const char* end, Setup* setup) noexcept nogil:
    """Reads the fields after the placement. Those left out keep their defaults."""
    cdef Position* position = &setup.position
    if not next_field(&field, end):
        return FEN_OK
    if field.length != 1 or field.text[0] != c"w" and field.text[0] != c"b":
        return FEN_TURN
    position.turn = field.text[0] == c"w"
    if next_field(&field, end):
        if read_castling(field.text, field.length, position, &setup.castling_rights):
            return FEN_CASTLING
    if next_field(&field, end) and not (field.length == 1 and field.text[0] == c"-"):
        if field.length != 2 or read_square(field.text) < 0:
            return FEN_EN_PASSANT
        position.ep_square = read_square(field.text)
    if next_field(&field, end):
        position.halfmove_clock = read_counter(field)
        if position.halfmove_clock < 0:
            return FEN_HALFMOVE_CLOCK
    if next_field(&field, end):
        position.fullmove_number = read_counter(field)
        if position.fullmove_number < 0:
            return FEN_FULLMOVE_NUMBER
        position.fullmove_number += position.fullmove_number == 0
    return FEN_EXTRA_FIELD if next_field(&field, end) else FEN_OK


cdef FenFault read_fen(
    const char* text, Py_ssize_t length, bint chess960, Setup* setup
) noexcept nogil:
    cdef const char* end = text + length
    cdef Field field = Field(skip_spaces(text, end), 0)
    cdef FenFault fault
    if field.text == end:
        return FEN_EMPTY
    clear_position(&setup.position)
    setup.promoted = setup.castling_rights = 0
    fault = read_placement(&field, end, setup)
    if not fault:
        fault = read_state(field, end, setup)
    if not fault:
        settle(&setup.position, setup.position.key, setup.castling_rights, chess960)
    return fault


cdef object fen_error(FenFault fault, object fen):
    shown = fen if len(fen) <= MAX_FEN_LENGTH else fen[:MAX_FEN_LENGTH] + "..."
    return ValueError(f"invalid fen: {EXPLANATIONS[fault]}: {shown!r}")


cdef int parse_fen(object fen, bint chess960, Setup* setup) except -1:
    cdef Py_ssize_t length
    readable = fen
    if isinstance(fen, str) and not PyUnicode_IS_ASCII(fen):
        # FENs pasted from web pages bring no-break spaces.
        readable = " ".join(fen.split()).encode("ascii", "replace").decode()
    cdef const char* text = ascii_of(readable, &length)
    cdef FenFault fault = read_fen(text, length, chess960, setup)
    if fault:
        raise fen_error(fault, fen)
    return 0


cdef inline void fill_mailbox(const Position* position, uint64_t* ranks) noexcept nogil:
    """One byte a square in FEN order, 8 * colour + type, assembled a rank at a time."""
    cdef const Bitboard* by_type = &position.pieces[0]
    cdef Bitboard ones = by_type[<int>PAWN] | diagonal_sliders(position)
    cdef Bitboard twos = by_type[<int>KNIGHT] | by_type[<int>BISHOP] | by_type[<int>KING]
    cdef Bitboard fours = straight_sliders(position) | by_type[<int>KING]
    cdef int rank
    for rank in range(8):
        ranks[7 - rank] = (
            BITS_AS_BYTES[ones >> 8 * rank & 255]
            + 2 * BITS_AS_BYTES[twos >> 8 * rank & 255]
            + 4 * BITS_AS_BYTES[fours >> 8 * rank & 255]
            + 8 * BITS_AS_BYTES[position.colors[1] >> 8 * rank & 255]
        )


cdef char* write_placement(char* out, const Position* position, Bitboard promoted) noexcept nogil:
    cdef uint64_t ranks[8]
    cdef Bitboard stops = flip_ranks(occupancy(position)) | FILE_H
    cdef int index, piece, gap, previous = -1
    fill_mailbox(position, ranks)
    promoted = flip_ranks(promoted & occupancy(position))
    # Each character is written and then kept or not, which is cheaper than branching on it.
    while stops:
        index = pop_lowest(&stops)
        piece = (<uint8_t*>ranks)[index]
        gap = index - previous - (piece != 0)
        previous = index
        out[0] = <char>(c"0" + gap)
        out += gap != 0
        out[0] = piece_letter(0, piece)
        out += piece != 0
        if rarely(promoted != 0) and contains(promoted, index):
            out[0] = c"~"
            out += 1
        out[0] = c"/"
        out += index & 7 == 7
    return out - 1


cdef char* write_castling(char* out, const Position* position, bint shredder) noexcept nogil:
    cdef Bitboard rights, rooks
    cdef int color, rook
    cdef char letter
    if not position.castling:
        out[0] = c"-"
        return out + 1
    for color in range(WHITE, BLACK - 1, -1):
        rights = position.castling & relative_rank(color, 0)
        rooks = pieces_of(position, ROOK, color) & relative_rank(color, 0)
        while rights:
            rook = pop_highest(&rights)
            # X-FEN names the file only when K or Q would mean another rook.
            if bit(rook) > pieces_of(position, KING, color):
                letter = c"k" if rook == highest(rooks) else 0
            else:
                letter = c"q" if rook == lowest(rooks) else 0
            if shredder or not letter:
                letter = <char>(c"a" + (rook & 7))
            out[0] = letter - 32 * color
            out += 1
    return out


cdef int shown_ep_square(const Position* position, EnPassantStyle style) noexcept nogil:
    if style == EP_ALWAYS or position.ep_legal:
        return position.ep_square
    if style == EP_IF_PSEUDO_LEGAL and ep_capturers(position):
        return position.ep_square
    return NO_SQUARE


cdef char* write_epd(
    char* out, const Position* position, Bitboard promoted, bint shredder, EnPassantStyle style
) noexcept nogil:
    cdef int ep_square = shown_ep_square(position, style)
    out = write_placement(out, position, promoted)
    out[0] = out[2] = c" "
    out[1] = c"w" if position.turn else c"b"
    out = write_castling(out + 3, position, shredder)
    out[0] = c" "
    if ep_square != NO_SQUARE:
        return write_square(out + 1, ep_square)
    out[1] = c"-"
    return out + 2


cdef inline char* write_number(char* out, int64_t number) noexcept nogil:
    cdef int64_t rest
    cdef char* end
    if rarely(number < 0):
        out[0] = c"-"
        out += 1
        number = -number
    if number < 100:
        out[0] = <char>(c"0" + number // 10)
        out += number >= 10
        out[0] = <char>(c"0" + number % 10)
        return out + 1
    end, rest = out, number
    while rest:
        end += 1
        rest //= 10
    out = end
    while number:
        out -= 1
        out[0] = <char>(c"0" + number % 10)
        number //= 10
    return end


cdef char* write_counters(char* out, const Position* position) noexcept nogil:
    out[0] = c" "
    out = write_number(out + 1, position.halfmove_clock)
    out[0] = c" "
    return write_number(out + 1, position.fullmove_number)
