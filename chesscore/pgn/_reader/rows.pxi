# A table's rows as a Block, with one game in each. Part of splitting.pyx.
#
# Nothing looks for where a game ends, so no cell can run into the next.

from chesscore._io.texts cimport Cell, Texts
from chesscore.pgn._reader.lexer cimport (
    BLANK_LINE,
    BRACE,
    COMMENT,
    TAG,
    is_named,
    next_tag,
    read_comment,
    text_of,
)

cdef enum Refusal:
    ACCEPTED
    EMPTY_CELL
    NO_GAME
    LONG_CELL
    OWN_START

cdef list REFUSALS = [
    None,
    "the cell for the moves is empty",
    "the cell for the moves has only a comment or stray marks",
    f"the cell for the moves is longer than the limit of {MAX_GAME_BYTES >> 20} MB",
    "with strict, a cell may not choose its own start by a FEN tag; name a column with fen=",
]


cdef bint is_spaces(Text cell) noexcept nogil:
    while cell.start < cell.end and cell.start[0] in b" \t\n":
        cell.start += 1
    return cell.start == cell.end


cdef Refusal judge_cell(Text cell, bint may_have_fen) noexcept nogil:
    cdef Lexer lexer
    cdef Kind kind = BLANK_LINE
    begin_lexing(&lexer, cell)
    while kind == BLANK_LINE or kind == COMMENT:
        kind = next_token(&lexer)
        if kind == BRACE:
            kind = read_comment(&lexer)
    if kind == END:
        return EMPTY_CELL if is_spaces(cell) else NO_GAME
    begin_lexing(&lexer, cell)
    while kind != END and not may_have_fen:
        kind = next_tag(&lexer)
        if kind == TAG and is_named(lexer.name, b"FEN"):
            return OWN_START
    return ACCEPTED


cdef bytes fields_of(list names, list columns, Py_ssize_t count):
    """A Field for each column of each row. They point into the names and the columns."""
    cdef Py_ssize_t width = len(names), place, row
    cdef bytes memory = PyBytes_FromStringAndSize(NULL, count * width * sizeof(Field))
    cdef Field* fields = <Field*><char*>memory
    cdef Texts column
    cdef Text name
    cdef Cell cell
    for place in range(width):
        name, column = text_of(names[place]), <Texts?>columns[place]
        if column.count != count:
            raise ValueError("the columns differ in length")
        for row in range(count):
            cell = column.cell(row)
            fields[row * width + place].name = name
            fields[row * width + place].value = Text(cell.start, cell.end)
    return memory


cdef str place_of_row(Block block, Py_ssize_t index):
    """Rows count from 0, as a table's `game` column does."""
    row = block.games_before + index
    game = f" (game {block.games_in_other_files + row})" if block.games_in_other_files else ""
    return f"{block.source}, row {row}{game}"


def block_of_rows(
    str source not None,
    Py_ssize_t rows_before,
    Texts cells not None,
    dict tags not None,
    dict refusals not None,
    bint is_strict,
):
    """`tags` has Texts by their names, and `refusals` the reasons, by row, for reading no moves."""
    cdef Block block = Block()
    cdef Py_ssize_t row, size = 0, start = 0
    cdef Texts fens = tags.get("FEN")
    cdef Refusal refusal
    cdef bint is_refused
    cdef Cell cell
    names, columns = [name.encode() for name in tags], list(tags.values())
    block.source, block.games_before, block.knows_place = source, rows_before, True
    block.fields, block.width = fields_of(names, columns, cells.count), len(names)
    block.owners, block.refusals, block.is_strict = (names, columns), dict(refusals), is_strict
    for row in range(cells.count):
        cell = cells.cell(row)
        size += 1 + (cell.end - cell.start) * (cell.end - cell.start <= MAX_GAME_BYTES)
    block.data = bytes(size)
    cdef char* data = block.data
    for row in range(cells.count):
        cell = cells.cell(row)
        size, refusal = cell.end - cell.start, LONG_CELL
        if size <= MAX_GAME_BYTES:
            if size:
                memcpy(data + start, cell.start, size)
            size = unify_line_ends(data + start, size)
            refusal = judge_cell(
                Text(data + start, data + start + size),
                not is_strict or fens is not None and fens.cell(row).start != NULL,
            )
        if refusal:
            block.refusals.setdefault(row, REFUSALS[<int>refusal])
        is_refused = refusal != ACCEPTED or len(refusals) != 0 and row in refusals
        size *= not is_refused
        if not add_span(block, Span(start, start + size, False, is_refused)):
            raise MemoryError()
        data[start + size] = c"\n"
        start += size + 1
    return block
