# What a program has changed about a board, by a subclass or by a patch. Part of board.pyx.
#
# Python gives a class a new version tag whenever it or one of its bases is changed, so an answer
# is kept under that tag. Up to Python 3.13, a board's own attributes have such a version too.

cdef extern from *:
    """
    #if PY_VERSION_HEX < 0x030E0000 && !defined(Py_GIL_DISABLED)
    #pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    #define dict_version(attributes) ((PyDictObject*)(attributes))->ma_version_tag
    #else
    #define dict_version(attributes) 0
    #endif
    """
    uint64_t dict_version(PyObject* attributes)  # 0 if there is none
    Py_ssize_t PyDict_GET_SIZE(PyObject* attributes)

cdef enum:
    ANYTHING = 1
    VARIANT = 2
    BUILT_IN = 4  # one of the variants' own classes
    ENDINGS = 8  # a hook of any kind
    MOVES = 16  # a hook that decides which moves there are, such as these three:
    OFFERS = 32
    INTO_CHECK = 64
    RIGHTS = 128
    OWN_CASTLING = 256  # a variant whose rights are not those of the board's Position

    OTHER_ENDINGS = ENDINGS | VARIANT
    OTHER_MOVES = MOVES | VARIANT
    OTHER_RIGHTS = RIGHTS | OWN_CASTLING
    CACHED_CLASSES = 64

# The methods that others rest on, and what overriding each one changes.
cdef dict HOOKS = {
    **dict.fromkeys("""
        uci_variant is_variant_end is_variant_win is_variant_loss is_variant_draw
        generate_legal_moves generate_legal_ep is_legal is_pseudo_legal
    """.split(), ENDINGS | MOVES),
    **dict.fromkeys("""
        generate_pseudo_legal_moves generate_castling_moves generate_pseudo_legal_ep
    """.split(), ENDINGS | MOVES | OFFERS),
    "is_into_check": ENDINGS | MOVES | INTO_CHECK,
    "clean_castling_rights": ENDINGS | MOVES | RIGHTS,
    **dict.fromkeys("""
        is_check is_checkmate is_stalemate has_insufficient_material is_insufficient_material
        is_fifty_moves is_seventyfive_moves is_repetition is_fivefold_repetition outcome
        can_claim_fifty_moves can_claim_threefold_repetition can_claim_draw
    """.split(), ENDINGS),
}
cdef dict ORIGINAL = {}  # Board's own attributes, before any patch
cdef uint64_t CHANGES[CACHED_CLASSES]  # a tag and its changes, in one word for threads' sake
cdef unsigned int plain_tag = -1
cdef uint64_t plain_version = -1  # of the last attributes that were found to hold no hook


cdef list overridden_by_class(Board board):
    """Every variant has a name of its own, which is no sign of further rules."""
    return [
        name for name in HOOKS
        if getattr(type(board), name, None) is not ORIGINAL[name]
        and not (board.rules != NULL and name == "uci_variant")
    ]


cdef int look_through_class(Board board) except -1:
    global plain_tag
    kind = type(board)
    cdef unsigned int tag = version_tag(kind)
    cdef int changes = 0
    if board.rules:
        changes = VARIANT | (BUILT_IN if "__rules__" in vars(kind) else 0)
        changes |= OWN_CASTLING if has_own_castling(rules_named(kind.__rules__)) else 0
    for name in overridden_by_class(board):
        changes |= <int>HOOKS[name]
    if kind is not Board or changes or not ORIGINAL.items() <= vars(kind).items():
        changes |= ANYTHING
    # A class that had no tag has got one by being looked into, and is remembered next time.
    store_relaxed(&CHANGES[tag % CACHED_CLASSES], <uint64_t>tag << 32 | changes)
    if tag and not changes:
        plain_tag = tag
    return changes


cdef inline bint may_hold_hooks(Board board) noexcept:
    cdef PyObject* attributes = <PyObject*>board.attributes
    return (
        attributes != NULL and PyDict_GET_SIZE(attributes) != 0
        and dict_version(attributes) != plain_version
    )


cdef int look_through_attributes(Board board) except -1:
    """Only what can be called can stand for a method."""
    global plain_version
    cdef Py_ssize_t place = 0
    cdef PyObject* name
    cdef PyObject* value
    cdef int changes = 0
    with cython.critical_section(board):
        attributes = board.attributes
    with cython.critical_section(attributes):
        while PyDict_Next(attributes, &place, &name, &value):
            if value.ob_type.tp_call and type(<object>name) is str and <object>name in ORIGINAL:
                changes |= ANYTHING | <int>HOOKS.get(<object>name, 0)
    if not changes and dict_version(<PyObject*>attributes):
        plain_version = dict_version(<PyObject*>attributes)
    return changes


cdef int look_for_changes(Board board) except -1:
    cdef unsigned int tag = version_tag(type(board))
    cdef uint64_t known = load_relaxed(&CHANGES[tag % CACHED_CLASSES])
    cdef int changes = <int>known if tag and known >> 32 == tag else look_through_class(board)
    return changes | look_through_attributes(board) if may_hold_hooks(board) else changes


cdef inline int changes_of(Board board) except -1:
    cdef unsigned int tag = version_tag(type(board))
    cdef uint64_t known = load_relaxed(&CHANGES[tag % CACHED_CLASSES])
    if rarely(known >> 32 != tag or not tag or may_hold_hooks(board)):
        return look_for_changes(board)
    return known & 0xFFFF


cdef inline int changes_if_any(Board board) except -1:
    """`changes_of`, for a board that is most likely a plain one."""
    if rarely(version_tag(type(board)) != plain_tag or may_hold_hooks(board)):
        return look_for_changes(board)
    return 0


cdef inline bint has_changed(Board board, int what) except -1:
    return changes_if_any(board) & what != 0


cdef inline bint is_subclassed(Board board) except -1:
    return has_changed(board, ANYTHING)


cdef bint is_plain(Board board) except -1:
    return not is_subclassed(board)


cdef int refuse_changed_rules(Board board) except -1:
    if has_changed(board, MOVES):
        changed = {*overridden_by_class(board), *vars(board)}
        hooks = ", ".join([name for name in HOOKS if name in changed and HOOKS[name] & MOVES])
        whose = f" of {board.__rules__}" if board.rules else ""
        raise ValueError(
            f"{type(board).__name__} changes the rules{whose}, through {hooks}, and native code "
            "follows only the built-in ones"
        )
    return 0


cdef int require_standard_rules(Board board) except -1:
    if rarely(board.rules != NULL):
        raise ValueError(
            f"this works only with standard chess and Chess960, not with {type(board).__name__}"
            f" ({board.uci_variant})"
        )
    return refuse_changed_rules(board)


cdef int remember_originals() except -1:
    # Pickling and `publish` write to the others.
    ORIGINAL.update({
        name: value for name, value in vars(Board).items() if name[0] != "_" or name == "__init__"
    })
    return 0
