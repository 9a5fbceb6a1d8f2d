"""The storage of a game tree, and the walks over it that have to be fast."""

cimport cython
from cpython.object cimport PyObject, PyObject_GenericSetAttr, PyTypeObject
from cpython.unicode cimport PyUnicode_DATA

from chesscore._bits cimport NO_MOVE, MoveCode
from chesscore._board.board cimport Board, is_plain, replay
from chesscore._values.move cimport fields_of
from chesscore.pgn._commands cimport Evaluation, read_evaluation, read_time
from chesscore.pgn._reader.lexer cimport Text

from collections.abc import Mapping

from chesscore._machine.locking import lock_methods
from chesscore._values.score import Cp, Mate, PovScore

cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(str text)

cdef enum:
    USUAL_PLIES = 512  # longer lines are pushed one move at a time


cdef inline list as_comments(object value):
    if type(value) is list:
        return value
    if value is None or isinstance(value, str):
        return [value] if value else []
    if isinstance(value, Mapping):
        raise TypeError("comments are a list of texts, not a dict")
    return list(value)


cdef inline str in_ascii(str comment):
    """Keeps the meaning of every digit and space."""
    if PyUnicode_IS_ASCII(comment):
        return comment
    return "".join([
        each if each < "\x80" else str(int(each)) if each.isdecimal() else "? "[each.isspace()]
        for each in comment
    ])


cdef inline Text letters_of(str ascii):
    cdef const char* start = <const char*>PyUnicode_DATA(ascii)
    return Text(start, start + len(ascii))


cdef object last_time(comments, const char* name):
    cdef double seconds = 0
    for comment in (comments,) if isinstance(comments, str) else reversed(comments or ()):
        comment = in_ascii(<str?>comment)
        if read_time(letters_of(comment), name, &seconds):
            return seconds
    return None


cdef bint find_evaluation(comments, Evaluation* found) except -1:
    for comment in (comments,) if isinstance(comments, str) else reversed(comments or ()):
        comment = in_ascii(<str?>comment)
        if read_evaluation(letters_of(comment), found):
            return True
    return False


cdef inline object frozen(object kind, str name, value):
    """An instance of a frozen dataclass, without the Python calls of its constructor."""
    cdef tuple no_arguments = ()
    instance = (<PyTypeObject*>kind).tp_new(<type>kind, <PyObject*>no_arguments, NULL)
    PyObject_GenericSetAttr(instance, name, value)
    return instance


cdef inline Node parent_of(Node node):
    parent = node.parent
    return <Node>parent if type(parent) is type(node) else <Node?>parent


cdef int build_line(Node root) except -1:
    """Makes the nodes of a listed line, and puts each in its move's place, for iterators."""
    cdef list line = root.only_child, built = line[:]
    cdef Node node = root, child
    cdef Py_ssize_t index
    for index in range(1, len(built)):
        item = built[index]
        if type(item) is str:
            add_comment_to(node, <str>item)
            continue
        built[index] = child = blank_node(<type>built[0])
        child.parent, child.move = node, item
        if node is not root:
            node.only_child = child
        node = child
    if root.only_child is line:  # allocating may have let another thread build it first
        line[:], root.only_child = built, built[1]
    return 0


cdef class Node:
    """What GameNode is built on."""

    cdef Node first_child(self):
        if type(self.only_child) is list:
            build_line(self)
        if self.children is None:
            return <Node>self.only_child
        return <Node?>self.children[0] if self.children else None

    cdef int adopt(self, Node child) except -1:
        child.parent = self
        if self.children is None and self.only_child is None:
            self.only_child = child
        else:
            self.variations.append(child)
        return 0

    @property
    def variations(self):
        """The child nodes: the main continuation first, and then its alternatives."""
        if type(self.only_child) is list:
            build_line(self)
        if self.children is None:
            self.children = [] if self.only_child is None else [self.only_child]
            self.only_child = None
        return self.children

    @variations.setter
    def variations(self, nodes):
        self.first_child()  # an iterator may be part of the way along a listed line
        self.children, self.only_child = nodes if type(nodes) is list else list(nodes), None

    @property
    def comments(self):
        """The comments that follow the move, as a list."""
        if type(self.comment_list) is not list:
            self.comment_list = as_comments(self.comment_list or [])
        return self.comment_list

    @comments.setter
    def comments(self, value):
        self.comment_list = as_comments(value)

    @property
    def starting_comments(self):
        """The comments before the move that starts a variation, as a list."""
        if self.starting_comment_list is None:
            self.starting_comment_list = []
        return self.starting_comment_list

    @starting_comments.setter
    def starting_comments(self, value):
        self.starting_comment_list = as_comments(value)

    @property
    def nags(self):
        """The numeric annotation glyphs that follow the move, as a set."""
        if self.nag_set is None:
            self.nag_set = set()
        return self.nag_set

    @nags.setter
    def nags(self, value):
        self.nag_set = value if type(value) is set else set(value)

    @property
    def starting_nags(self):
        """The glyphs before the move that starts a variation, as a set."""
        if self.starting_nag_set is None:
            self.starting_nag_set = set()
        return self.starting_nag_set

    @starting_nags.setter
    def starting_nags(self, value):
        self.starting_nag_set = value if type(value) is set else set(value)

    def next(self):
        """The first node of the main continuation, or None."""
        return self.first_child()

    def is_end(self):
        """Whether no move follows."""
        return self.first_child() is None

    def end(self):
        """The last node of the main continuation."""
        last = self
        for node in MainlineIterator(self, False):
            last = node
        return last

    cdef Node climb(self, Py_ssize_t* plies):
        """The root, and how far up it is."""
        cdef Node node = self, marker = self
        cdef Py_ssize_t steps = 0
        while node.parent is not None:
            node = parent_of(node)
            steps += 1
            if node is marker:
                raise ValueError("the node is its own ancestor")
            if not steps & (steps - 1):
                marker = node
        plies[0] = steps
        return node

    def root(self):
        """The node at the top of the tree."""
        cdef Py_ssize_t plies
        return self.climb(&plies)

    def ply(self):
        """As :meth:`Board.ply` for this position."""
        cdef Py_ssize_t plies
        return self.climb(&plies).board().ply() + plies

    def turn(self):
        """The side to move."""
        return not self.ply() & 1

    def board(self):
        """A new board in this node's position, with the moves that lead here on its stack."""
        cdef MoveCode line[USUAL_PLIES]
        cdef Py_ssize_t plies = 0
        cdef Node node = self
        if self.parent is None:
            return self.headers.board()
        while node.parent is not None and plies < USUAL_PLIES:
            plies += 1
            line[USUAL_PLIES - plies] = NO_MOVE if node.move is None else fields_of(node.move)
            node = parent_of(node)
        board = self.climb(&plies).board() if node.parent is not None else node.board()
        if node.parent is None and isinstance(board, Board) and is_plain(board):
            if replay(board, &line[USUAL_PLIES - plies], plies):
                return board
        moves, node = [], self
        for _ in range(plies):
            moves.append(node.move)
            node = parent_of(node)
        for move in reversed(moves):
            board.push(move)
        return board

    def clock(self):
        """The mover's remaining seconds, from the last ``[%clk]``, or None."""
        return last_time(self.comment_list, b"clk")

    def emt(self):
        """The seconds spent on the move, from the last ``[%emt]``, or None."""
        return last_time(self.comment_list, b"emt")

    def eval(self):
        """The last ``[%eval]`` in the comments, as a `PovScore`, or None."""
        cdef Evaluation found
        if not find_evaluation(self.comment_list, &found):
            return None
        turn = self.turn()
        value = found.value if turn else -found.value  # so ``#0`` says that the mover is mated
        score = frozen(Mate, "moves", value) if found.is_mate else frozen(Cp, "cp", value)
        score = frozen(PovScore, "relative", score)
        PyObject_GenericSetAttr(score, "turn", turn)
        return score

    def eval_depth(self):
        """The depth given with `eval`, or None."""
        cdef Evaluation found
        if find_evaluation(self.comment_list, &found) and found.depth >= 0:
            return found.depth
        return None


@cython.final
cdef class MainlineIterator:
    """The nodes after a node along the main continuation, or their moves."""

    cdef Node node
    cdef bint gives_moves
    cdef Node marker  # moved up at each power of two, so that a loop comes back to it
    cdef Py_ssize_t steps
    cdef list line  # while the moves come from a line that has no nodes yet
    cdef Py_ssize_t place  # of the last move taken from it

    def __cinit__(self, Node start not None, bint gives_moves):
        self.node, self.gives_moves = start, gives_moves
        if gives_moves and type(start.only_child) is list:
            self.line = <list>start.only_child

    def __iter__(self):
        return self

    def __next__(self):
        cdef Py_ssize_t place
        if self.line is not None and self.node.only_child is self.line:
            for place in range(self.place + 1, len(self.line)):
                if type(self.line[place]) is not str:
                    self.place = place
                    return self.line[place]
            self.node = None
        elif self.line is not None and self.place:
            self.node = self.line[self.place]
        self.line = None
        if self.node is not None:
            self.node = self.node.first_child()
        if self.node is None:
            raise StopIteration
        if self.node is self.marker:
            raise ValueError("the node is its own descendant")
        if not self.steps & (self.steps - 1):
            self.marker = self.node
        self.steps += 1
        return self.node.move if self.gives_moves else self.node


lock_methods(Node)
