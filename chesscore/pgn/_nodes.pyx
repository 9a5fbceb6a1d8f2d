"""The storage of a game tree, and the walks over it that have to be fast."""

cimport cython

from chesscore._board.board cimport Board, is_plain, play_all

from chesscore._machine.locking import lock_methods


cdef inline list as_comments(object value):
    if type(value) is list:
        return value
    if value is None or isinstance(value, str):
        return [value] if value else []
    return list(value)


cdef class Node:
    """What GameNode is built on."""

    cdef Node first_child(self):
        if self.children is None:
            return self.only_child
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
        if self.children is None:
            self.children = [] if self.only_child is None else [self.only_child]
            self.only_child = None
        return self.children

    @variations.setter
    def variations(self, nodes):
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

    cdef Py_ssize_t depth(self) except -1:
        cdef Node node = self, marker = self
        cdef Py_ssize_t plies = 0
        while node.parent is not None:
            node = <Node?>node.parent
            plies += 1
            if node is marker:
                raise ValueError("the node is its own ancestor")
            if not plies & (plies - 1):
                marker = node
        return plies

    cdef Node ancestor(self, Py_ssize_t plies, list moves):
        """Writes the moves that lead from there to this node, if given a list of that length."""
        cdef Node node = self
        while plies and node.parent is not None:
            plies -= 1
            if moves is not None:
                moves[plies] = node.move
            node = <Node?>node.parent
        return node

    def root(self):
        """The node at the top of the tree."""
        return self.ancestor(self.depth(), None)

    def ply(self):
        """As :meth:`Board.ply` for this position."""
        cdef Py_ssize_t plies = self.depth()
        return self.ancestor(plies, None).board().ply() + plies

    def turn(self):
        """The side to move."""
        return self.ply() % 2 == 0

    def board(self):
        """A new board in this node's position, with the moves that lead here on its stack."""
        cdef list moves = [None] * self.depth()
        root = self.ancestor(len(moves), moves)
        board = root.headers.board() if root is self else root.board()
        if isinstance(board, Board) and is_plain(board):
            play_all(board, moves)
        else:
            for move in moves:
                board.push(move)
        return board

    def _last_command(self, str opening, pattern):
        """The last match in the comments of a pattern that begins with `opening`, or None."""
        cdef Py_ssize_t place
        comments = self.comment_list or ()
        for comment in (comments,) if isinstance(comments, str) else reversed(comments):
            place = len(comment)
            while (place := str.rfind(comment, opening, 0, place)) >= 0:
                if match := pattern.match(comment, place):
                    return match
        return None


@cython.final
cdef class MainlineIterator:
    """The nodes after a node along the main continuation, or their moves."""

    cdef Node node
    cdef bint gives_moves
    cdef Node marker  # moved up at each power of two, so that a loop comes back to it
    cdef Py_ssize_t steps

    def __cinit__(self, Node start not None, bint gives_moves):
        self.node, self.gives_moves = start, gives_moves

    def __iter__(self):
        return self

    def __next__(self):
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
