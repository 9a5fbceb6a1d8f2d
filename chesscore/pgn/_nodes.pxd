from cpython.object cimport PyObject, PyTypeObject


cdef class Node:
    cdef public object parent
    cdef public object move
    # Most nodes have one child and no annotation, so these lists and sets are made on first use.
    # A game that was just read may hold its whole line here, as a list: the class of its nodes, and
    # then each move, followed by its comments. Nodes cost more than all the rest of reading, and
    # many programs ask only for the tags or the moves.
    cdef object only_child
    cdef list children
    cdef object comment_list  # or, until it is asked for, a single comment
    cdef list starting_comment_list
    cdef set nag_set
    cdef set starting_nag_set

    cdef Node first_child(self)
    cdef Node climb(self, Py_ssize_t* plies)
    cdef int adopt(self, Node child) except -1


cdef inline Node blank_node(type kind):
    """`kind.__new__(kind)`, without the Python call."""
    cdef tuple no_arguments = ()
    return <Node>(<PyTypeObject*>kind).tp_new(kind, <PyObject*>no_arguments, NULL)


cdef inline int add_comment_to(Node node, str comment) except -1:
    if node.comment_list is None:
        node.comment_list = comment
    else:
        node.comments.append(comment)
    return 0
