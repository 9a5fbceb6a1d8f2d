# All that relies on the order of fields. A new field in the wrong place would corrupt memory, so
# the order is checked at import.

from chesscore._bitboard cimport Position
from chesscore._bits cimport Bitboard
from chesscore._board.baseboard cimport BaseBoard, Layout


cdef inline Layout* layout_of(Position* position) noexcept:
    """A Position begins with a Layout's fields, which are also read as one array."""
    return <Layout*>position


cdef inline int check_field_order(BaseBoard board) except -1:
    cdef Position* position = &board.setup.position
    cdef Layout* layout = layout_of(position)
    if not (
        &layout.pieces[0] == &position.pieces[0]
        and &layout.colors[0] == &position.colors[0] == <Bitboard*>layout + 7
        and sizeof(Layout) == 9 * sizeof(Bitboard)
    ):
        raise ImportError("the fields of a board are not in the order that field_order.pxd needs")
    return 0
