# Keeps dead boards whole for reuse, which saves most of the cost of `copy`. Cython's own free
# lists do not serve a class that extends another. Part of board.pyx.

ctypedef object (*Maker)(void* kind, void* arguments, void* named)
ctypedef void (*Destroyer)(PyObject* instance) noexcept

cdef extern from "Python.h":
    ctypedef struct Lifetime "PyTypeObject":
        void* tp_new
        void* tp_dealloc
        void* tp_finalize
        Py_ssize_t tp_weaklistoffset

    object PyObject_Init(PyObject* memory, Lifetime* kind)
    Py_ssize_t Py_REFCNT(PyObject* instance)
    bint PyDict_CheckExact(PyObject* instance)
    void PyObject_GC_Track(void* instance)
    void PyObject_GC_UnTrack(void* instance)
    int PyObject_CallFinalizerFromDealloc(PyObject* instance)

cdef enum:
    POOL_SIZE = 32

cdef PyObject* POOL[POOL_SIZE]
cdef int pooled = 0
cdef Maker make_afresh
cdef Destroyer destroy


cdef inline Board board_to_overwrite():
    """It has no history or attributes, but may have any position."""
    global pooled
    if not pooled:
        return Board.__new__(Board)
    pooled -= 1
    board = PyObject_Init(POOL[pooled], <Lifetime*>Board)
    PyObject_GC_Track(<void*>board)
    return <Board>board


cdef object make_board(void* kind, void* arguments, void* named):
    if not pooled or kind != <void*>Board:
        return make_afresh(kind, arguments, named)
    cdef Board board = board_to_overwrite()
    clear_position(position_of(board))
    board.setup.promoted = board.setup.castling_rights = 0
    board.is_chess960 = board.contradictory = False
    return board


cdef inline bint is_unadorned(PyObject* board) noexcept:
    cdef PyObject* attributes = <PyObject*>(<Board>board).attributes
    cdef void** weak_references = <void**>(<char*>board + (<Lifetime*>Board).tp_weaklistoffset)
    return (<Board>board).listed_moves is None and not weak_references[0] and (
        attributes == NULL
        or PyDict_CheckExact(attributes) and Py_REFCNT(attributes) == 1
        and not PyDict_GET_SIZE(attributes)
    )


cdef void retire_board(PyObject* board) noexcept:
    global pooled
    cdef History* history = &(<Board>board).history
    if <void*>board.ob_type != <void*>Board:
        destroy(board)
    elif (<Lifetime*>Board).tp_finalize:  # a program has given Board a `__del__`
        if PyObject_CallFinalizerFromDealloc(board) == 0:
            destroy(board)
    elif pooled == POOL_SIZE or not is_unadorned(board):
        destroy(board)
    else:
        PyObject_GC_UnTrack(board)
        if history.capacity > 1:
            PyMem_Free(history.records)
        history.records, history.length, history.capacity = NULL, 0, 0
        POOL[pooled] = board
        pooled += 1
        Py_DECREF(Board)  # as for any dead instance; `PyObject_Init` takes it again


cdef int recycle_boards() except -1:
    global make_afresh, destroy
    cdef Lifetime* kind = <Lifetime*>Board
    check_field_order(Board.__new__(Board))
    if not FREE_THREADED:
        make_afresh, destroy = <Maker>kind.tp_new, <Destroyer>kind.tp_dealloc
        kind.tp_new, kind.tp_dealloc = <void*>make_board, <void*>retire_board
    return 0
