"""Reads one game of a Block into a tree, or through a visitor."""

from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.object cimport PyObject, PyTypeObject
from libc.string cimport memchr

from chesscore._bitboard cimport Position
from chesscore._bits cimport MoveCode
from chesscore._board.baseboard cimport position_of
from chesscore._board.board cimport Board
from chesscore._notation.fen cimport EP_IF_LEGAL, MAX_FEN_LENGTH, write_counters, write_epd
from chesscore._notation.san cimport is_san_fault, read_san, san_error
from chesscore._position cimport make_move_or_pass
from chesscore._values.arguments cimport ascii_string
from chesscore._values.move cimport shared_move
from chesscore.pgn._lexer cimport (
    CLOSE,
    COMMENT,
    END,
    MAX_NESTING,
    MAX_TOKEN_LENGTH,
    NAG,
    OPEN,
    OPEN_COMMENT,
    RESULT,
    WORD,
    Text,
    Token,
    length_of,
    next_tag,
    next_token,
)
from chesscore.pgn._nodes cimport Node
from chesscore.pgn._splitting cimport Block

import re

from chesscore.pgn._visitor import SKIP

cdef object ESCAPE = re.compile(r'\\([\\"])')


cdef class TreeBuilder:
    """What GameBuilder is built on: it hangs moves, comments and glyphs on a tree."""

    cdef public list variation_stack  # the last node of each open variation
    cdef public list starting_comments
    cdef public set starting_nags
    cdef public bint in_variation  # whether a move has come since the last "("

    def __cinit__(self):
        self.variation_stack, self.starting_comments, self.starting_nags = [], [], set()

    cdef inline Node current(self):
        return <Node?>self.variation_stack[-1]

    cdef inline bint annotates_a_node(self) except -1:
        """Whether what comes now follows a move or starts the game, or else precedes a move."""
        return self.in_variation or (
            self.current().parent is None and self.current().first_child() is None
        )

    cdef int append(self, Node child) except -1:
        if self.starting_comments:
            child.starting_comment_list, self.starting_comments = self.starting_comments, []
        if self.starting_nags:
            child.starting_nag_set, self.starting_nags = self.starting_nags, set()
        self.variation_stack[-1] = child
        self.in_variation = True
        return 0

    cdef int add_comment(self, str comment) except -1:
        cdef Node node = self.current()
        if not comment:
            return 0
        if not self.annotates_a_node():
            self.starting_comments.append(comment)
        elif node.comment_list is None:
            node.comment_list = comment
        else:
            node.comments.append(comment)
        return 0

    def visit_move(self, board, move):
        """Adds a node."""
        self.append(<Node?>self.variation_stack[-1].add_variation(move))

    def visit_comment(self, comment):
        """Adds a comment, or a list of them."""
        for text in [comment] if isinstance(comment, str) else comment:
            self.add_comment(text)

    def visit_nag(self, nag):
        """Adds a glyph."""
        (self.current().nags if self.annotates_a_node() else self.starting_nags).add(nag)

    def begin_variation(self):
        """Starts an alternative to the last move."""
        self.variation_stack.append(self.current().parent)
        self.in_variation = False

    def end_variation(self):
        """Returns to the line that the variation left."""
        self.variation_stack.pop()
        self.in_variation = True
        # A variation with no move leaves its annotations to the move that it follows.
        if self.starting_comments or self.starting_nags:
            self.current().comments += self.starting_comments
            self.current().nags |= self.starting_nags
            self.starting_comments, self.starting_nags = [], set()


def read_tags(Block block not None, Py_ssize_t index):
    """One game's tags, unescaped, as a dict."""
    block.check_index(index)
    cdef Text rest = block.game_text(index), name, value
    cdef dict tags = {}
    while next_tag(&rest, &name, &value):
        tags[ascii_string(name.start, name.end)] = tag_value(block, index, value)
    return tags


cdef inline str tag_value(Block block, Py_ssize_t index, Text value):
    cdef str text = block.decode(index, value)
    return ESCAPE.sub(r"\1", text) if memchr(value.start, c"\\", length_of(value)) else text


cdef inline Node blank_node(type kind):
    """`kind.__new__(kind)`, without the Python call."""
    cdef tuple no_arguments = ()
    return <Node>(<PyTypeObject*>kind).tp_new(kind, <PyObject*>no_arguments, NULL)


cdef struct Variation:
    Position now
    Position before  # the last move, from which a variation branches
    bint has_move
    int stray_brackets  # opened before any move, so they can start no variation


cdef class Movetext:
    """Walks a game's movetext once, telling a visitor what it finds.

    With `node_type`, the visitor must be a plain TreeBuilder, whose nodes are then made directly.
    """

    cdef Block block
    cdef Py_ssize_t index
    cdef object visitor
    cdef object node_type
    cdef bint chess960
    cdef Variation* lines  # one for each open variation
    cdef int depth
    cdef list boards  # the same positions, for a visitor to see

    def __cinit__(
        self, Block block not None, Py_ssize_t index, visitor, Board board not None, node_type
    ):
        block.check_index(index)
        self.block, self.index, self.visitor = block, index, visitor
        self.chess960 = board.is_chess960
        self.depth, self.node_type = -1, node_type
        self.open_line(position_of(board)[0])
        if node_type is None:
            self.boards = [board]
        elif not isinstance(visitor, TreeBuilder) or not issubclass(node_type, Node):
            raise TypeError("only a TreeBuilder's nodes can be made directly")

    def __dealloc__(self):
        PyMem_Free(self.lines)

    cdef int open_line(self, Position start) except -1:
        cdef size_t size = (self.depth + 2) * sizeof(Variation)
        cdef Variation* lines = <Variation*>PyMem_Realloc(self.lines, size)
        if not lines:
            raise MemoryError()
        self.lines, self.depth = lines, self.depth + 1
        lines[self.depth].now = start
        lines[self.depth].has_move = lines[self.depth].stray_brackets = 0
        return 0

    cdef int report(self, Token token, error) except -1:
        self.visitor.handle_error(
            type(error)(f"{self.block.place(self.index, token.text.start)}: {error}")
        )
        return 0

    cdef int report_move(self, Token token, MoveCode fault) except -1:
        cdef char fen[MAX_FEN_LENGTH]
        cdef const Position* position = &self.lines[self.depth].now
        cdef char* end = write_counters(write_epd(fen, position, 0, False, EP_IF_LEGAL), position)
        return self.report(token, san_error(fault, word_of(token), ascii_string(fen, end)))

    cdef bint play(self, Token token) except -1:
        """Returns False for a bad move."""
        cdef Node child
        if self.boards is not None:
            if self.visitor.begin_parse_san(self.boards[-1], word_of(token)) is SKIP:
                self.visitor.visit_board(self.boards[-1])
                return True
        cdef Variation* line = &self.lines[self.depth]
        cdef MoveCode code = read_san(
            &line.now, token.text.start, length_of(token.text), self.chess960
        )
        if is_san_fault(code):
            self.report_move(token, code)
        else:
            line.before, line.has_move = line.now, True
            make_move_or_pass(&line.before, &line.now, code)
            move = shared_move(code, self.chess960)
            if self.boards is None:
                child = blank_node(self.node_type)
                child.move = move
                (<TreeBuilder>self.visitor).current().adopt(child)
                (<TreeBuilder>self.visitor).append(child)
            else:
                self.visitor.visit_move(self.boards[-1], move)
                self.boards[-1].push(move)
        if self.boards is not None:
            self.visitor.visit_board(self.boards[-1])
        return not is_san_fault(code)

    cdef int comment(self, Token token) except -1:
        cdef str text = self.block.decode(self.index, token.text)
        if self.boards is None:
            (<TreeBuilder>self.visitor).add_comment(text)
        else:
            self.visitor.visit_comment(text)
        if token.kind == OPEN_COMMENT:
            self.report(token, ValueError("a comment is never closed"))
        return 0

    cdef int skip_line(self, Text* rest) except -1:
        """Skips to just after the end of the open variation, or of the game."""
        cdef Token token
        cdef Py_ssize_t nesting = 1
        token.kind = WORD
        while nesting and token.kind != END:
            token = next_token(rest)
            nesting += (token.kind == OPEN) - (token.kind == CLOSE)
        return 0

    cdef int open_variation(self, Token token, Text* rest) except -1:
        if self.depth == MAX_NESTING:
            self.report(token, ValueError(f"variations are nested more than {MAX_NESTING} deep"))
            return self.skip_line(rest)
        if self.visitor.begin_variation() is SKIP:
            self.skip_line(rest)
            self.visitor.end_variation()
            return 0
        self.open_line(self.lines[self.depth].before)
        if self.boards is not None:
            self.boards.append(self.boards[-1].copy())
            self.boards[-1].pop()
        return 0

    cdef int close_variation(self) except -1:
        self.depth -= 1
        if self.boards is not None:
            self.boards.pop()
        self.visitor.end_variation()
        return 0

    cdef inline bint take(self, Token token, Text* rest) except -1:
        """Returns False if the line cannot go on."""
        cdef Variation* line = &self.lines[self.depth]
        if token.kind == WORD:
            return self.play(token)
        if token.kind == COMMENT or token.kind == OPEN_COMMENT:
            self.comment(token)
        elif token.kind == NAG:
            self.visitor.visit_nag(token.nag)
        elif token.kind == OPEN:
            if line.has_move:
                self.open_variation(token, rest)
            else:
                line.stray_brackets += 1
        elif line.stray_brackets:
            line.stray_brackets -= 1
            if line.has_move:
                self.report(token, ValueError("this variation had no move to be an alternative to"))
                return False
        elif self.depth:
            self.close_variation()
        return True

    def walk(self):
        """After a bad move, the rest of its line is skipped: later moves are never spliced in."""
        cdef Text rest = self.block.game_text(self.index), name, value
        cdef Token token
        cdef bint broken = False
        while next_tag(&rest, &name, &value):
            pass
        while True:
            token = next_token(&rest)
            if token.kind == END:
                break
            if token.kind == RESULT:
                if not self.depth:
                    self.visitor.visit_result(word_of(token))
            elif broken:
                if token.kind == OPEN:
                    self.skip_line(&rest)
            elif not self.take(token, &rest):
                broken = not self.depth
                if self.depth:
                    self.skip_line(&rest)
                    self.close_variation()
        if self.depth:
            self.report(token, ValueError("a variation is never closed"))
        while self.depth:
            self.close_variation()


cdef str word_of(Token token):
    cdef Py_ssize_t length = min(length_of(token.text), <Py_ssize_t>MAX_TOKEN_LENGTH)
    return token.text.start[:length].decode("utf-8", "replace")


def locate(Block block not None, Py_ssize_t index):
    """Where a game starts, in words."""
    block.check_index(index)
    return block.place(index, block.game_text(index).start)
