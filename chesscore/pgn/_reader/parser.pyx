"""Reads one game of a Block into a tree, or through a visitor."""

from cpython.exc cimport PyErr_CheckSignals
from libc.string cimport memcmp

from chesscore._bitboard cimport Position, pieces_of
from chesscore._bits cimport ROOK
from chesscore._board.baseboard cimport position_of
from chesscore._board.board cimport Board, board_at
from chesscore._machine.cpython cimport FREE_THREADED
from chesscore._notation.san cimport san_error
from chesscore._values.arguments cimport PyUnicode_DATA, ascii_string
from chesscore._values.move cimport shared_move
from chesscore.pgn._nodes cimport Node, add_comment_to, blank_node
from chesscore.pgn._reader.lexer cimport (
    CLOSE,
    COMMENT,
    DOUBLE_FORFEIT,
    END,
    MAX_MOVE_LENGTH,
    MAX_TOKEN_LENGTH,
    NAG,
    OPEN,
    RESULT,
    TAG,
    WORD,
    Entry,
    Kind,
    Lexer,
    Result,
    Text,
    begin_lexing,
    is_named,
    length_of,
    next_tag,
    next_token,
    result_in,
    spell,
)
from chesscore.pgn._reader.splitting cimport Block
from chesscore.pgn._reader.tag_values cimport (
    field_value,
    needs_rewriting,
    result_text,
    rewrite_value,
)
from chesscore.pgn._reader.walker cimport (
    AGAINST_BOARD,
    AGAINST_TAG,
    BAD_MOVE,
    BAD_NUMBER,
    FALSE_CAPTURE,
    FALSE_CHECK,
    FALSE_MATE,
    LATE_START,
    MAX_NESTING,
    MOVES_AFTER_RESULT,
    NO_MOVES,
    NOTHING_TO_VARY,
    PASSING,
    SECOND_RESULT,
    STRAY_BRACKET,
    STRAY_TAG,
    TOO_DEEP,
    UNCLOSED_COMMENT,
    UNCLOSED_VARIATION,
    Walker,
    begin_moves,
    follow_word,
    next_step,
    pass_over_word,
    play_word,
    position_now,
    read_heading,
    release_walker,
    result_of,
    skip_variation,
)

import re

from chesscore.pgn._piece_letters import advice
from chesscore.pgn._reader import tag_values
from chesscore.pgn._visitor import SKIP, BaseVisitor

cdef list RESULTS = [word_of(result_text(<Result><int>n)) for n in range(DOUBLE_FORFEIT + 1)]
cdef dict USUAL_NAMES = tag_values.USUAL_NAMES
cdef list RECENT_NAMES = [""] * 128  # games share their tags' names, each hashed once
# What a person may have written between two steps of a walker. Tags match only to be passed over.
cdef object REMARK = re.compile(
    r'(?m)\[ *+\w++ *+"(?:\\"|.)*?(?:" *+\]|$)'
    r"|(?:;|^[ \t]*+%)(.*)"
    r"|(<[^<>\n]*+>|[=/]{0,2}[±∓⩲⩱∞⯹→↑⇆⇄□⨀⊙⊕⟳Δ∆⌓≤∇]++[=/]?)"
)
cdef dict WORDING = {
    BAD_NUMBER: "the number {} does not belong here",
    LATE_START: "the game starts at move {}, but has no FEN tag",
    MOVES_AFTER_RESULT: "moves from {} on follow the result",
    SECOND_RESULT: "{} contradicts the result before it",
    AGAINST_TAG: "{} after the moves contradicts the Result tag, {result}",
    AGAINST_BOARD: "the result {result} gives the game to the side that is mated",
    STRAY_TAG: "{} stands among the moves",
    STRAY_BRACKET: "{} closes no variation",
    NOTHING_TO_VARY: "this variation had no move to be an alternative to",
    TOO_DEEP: f"variations are nested more than {MAX_NESTING} deep",
    UNCLOSED_COMMENT: "a comment is never closed",
    UNCLOSED_VARIATION: "a variation is never closed",
    PASSING: "{} is a null move, which strict does not allow",
    FALSE_CAPTURE: "{} is marked as a capture, but takes nothing",
    FALSE_CHECK: "{} is marked as a check, but gives none",
    FALSE_MATE: "{} is marked as mate, but does not give mate",
    NO_MOVES: "the cell has no move, which strict does not allow",
}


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
        else:
            add_comment_to(node, comment)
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


def read_tags(Block block not None, Py_ssize_t index, report=None, wanted=None, dict tags=None):
    """One game's tags, unescaped, as a dict: all, or those with the `wanted` names.

    `report` gets an error for each tag that cannot be read. Given `tags`, it fills that dict.
    """
    block.check_index(index)
    tags = {} if tags is None else tags
    cdef Lexer lexer
    cdef Kind kind
    begin_lexing(&lexer, block.game_text(index))
    while True:
        kind = next_tag(&lexer)
        if kind == END:
            if block.refusals is not None:
                add_fields(block, index, report, wanted, tags)
            return tags
        if kind == TAG:
            name = tag_name(lexer.name)
            if wanted is None or name in wanted:
                tags[name] = tag_value(block, index, &lexer)
        elif report is not None:
            report(ValueError(
                f"{block.place(index, lexer.text.start)}: the tag {word_of(lexer.text)!r} "
                'is not of the form [Name "value"]'
            ))


cdef int add_fields(Block block, Py_ssize_t index, report, wanted, dict tags) except -1:
    """For a table's row."""
    cdef Entry row = block.entry(index)
    cdef Py_ssize_t place
    for place in range(row.field_count):
        name = block.decode(index, row.fields[place].name)
        if row.fields[place].value.start and (wanted is None or name in wanted):
            tags[name] = block.decode(index, field_value(&row.fields[place]))
    if row.is_refused and report is not None:
        report(ValueError(f"{block.place(index, row.text.start)}: {block.refusals[index]}"))
    return 0


cdef inline str tag_name(Text text):
    if FREE_THREADED:
        return usual_spelling(text)
    cdef Py_ssize_t length = length_of(text)
    cdef Py_ssize_t slot = (text.start[0] + 5 * text.end[-1] + 11 * length) & 127
    cdef str name = RECENT_NAMES[slot]
    if len(name) != length or memcmp(PyUnicode_DATA(name), text.start, length):
        name = usual_spelling(text)
        if length <= MAX_TOKEN_LENGTH:
            RECENT_NAMES[slot] = name
    return name


cdef str usual_spelling(Text text):
    cdef str name = ascii_string(text.start, text.end)
    if 2 < length_of(text) < 8 and not (text.start[0] < c"a" <= min(text.start[1], text.end[-1])):
        return USUAL_NAMES.get(name.lower(), name)
    return "FEN" if is_named(text, b"FEN") else name


cdef inline str tag_value(Block block, Py_ssize_t index, const Lexer* lexer):
    cdef Text value = lexer.content
    if is_named(lexer.name, b"Result") and result_in(value):
        return RESULTS[<int>result_in(value)]
    cdef str text = block.decode(index, value)
    if not needs_rewriting(lexer):
        return text
    cdef bytearray room = bytearray(length_of(value))
    value = rewrite_value(lexer, room)
    errors = "replace" if block.replaces_bad_text else "surrogatepass"
    return bytes(value.start[:length_of(value)]).decode(errors=errors)


cdef class Movetext:
    """Tells a visitor what a Walker finds in one game.

    With `node_type`, the visitor must be a plain TreeBuilder, whose nodes are then made directly.
    """

    cdef Block block
    cdef Py_ssize_t index
    cdef object visitor
    cdef object node_type
    cdef list line  # what `Node.only_child` describes, until a glyph or a variation needs nodes
    cdef Walker walker
    # A visitor sees one board, which steps back into each variation and out again.
    cdef object board
    cdef Py_ssize_t plies
    cdef bint parses_itself
    cdef list branches  # for each open variation: the plies before it, and the move it replaces

    def __cinit__(
        self, Block block not None, Py_ssize_t index, visitor, Board board not None, node_type
    ):
        block.check_index(index)
        self.block, self.index, self.visitor, self.node_type = block, index, visitor, node_type
        read_heading(&self.walker, block.entry(index))
        begin_moves(&self.walker, position_of(board), board.is_chess960)
        if node_type is None:
            self.board, self.branches = board, []
            usual = BaseVisitor.parse_san
            self.parses_itself = getattr(type(visitor), "parse_san", usual) is not usual
            self.walker.is_variant = board.uci_variant != "chess"
        elif not isinstance(visitor, TreeBuilder) or not issubclass(node_type, Node):
            raise TypeError("only a TreeBuilder's nodes can be made directly")
        # Without a GIL, threads that only read a game must not change it.
        elif not FREE_THREADED and (<TreeBuilder>visitor).current().children is None:
            self.line = [node_type]

    def __dealloc__(self):
        release_walker(&self.walker)

    cdef int report(self) except -1:
        cdef const Position* position = position_now(&self.walker)
        cdef Text text = self.walker.lexer.text
        if self.walker.fault == BAD_MOVE:
            fen = board_at(position, self.walker.chess960).fen()
            error = self.explained(san_error(self.walker.move, word_of(text), fen))
        else:
            wording, result = WORDING[self.walker.fault], RESULTS[<int>result_of(&self.walker)]
            error = ValueError(wording.format(repr(word_of(text)), result=result))
        self.visitor.handle_error(self.placed(error))
        return 0

    cdef object explained(self, error):
        """An error about a move, with its word as it was written, and advice on piece letters."""
        cdef const Position* position = position_now(&self.walker)
        cdef Block as_written = self.block.as_written
        cdef Lexer lexer
        word = written = word_of(self.walker.lexer.text)
        if as_written is not None:
            begin_lexing(&lexer, as_written.game_text(self.index))
            lexer.at += self.walker.lexer.text.start - self.walker.lexer.begin
            next_token(&lexer)
            written = word_of(lexer.text)
        has_rook = pieces_of(position, ROOK, position.turn) != 0
        text = str(error).replace(repr(word), repr(written))
        return type(error)(text + advice(word, as_written is not None, has_rook))

    cdef object placed(self, error):
        place = self.block.place(self.index, self.walker.lexer.text.start)
        return type(error)(f"{place}: {error} (move {position_now(&self.walker).fullmove_number})")

    cdef inline int add_node(self) except -1:
        if not play_word(&self.walker):
            return self.report()
        cdef TreeBuilder builder = <TreeBuilder>self.visitor
        move = shared_move(self.walker.move, self.walker.chess960)
        if self.line is not None:
            self.line.append(move)
            if len(self.line) == 2:
                builder.current().only_child, builder.in_variation = self.line, True
            return 0
        cdef Node child = blank_node(self.node_type)
        child.move = move
        builder.current().adopt(child)
        return builder.append(child)

    cdef inline bint has_built_line(self) except -1:
        """A logging handler, for one, can ask for the nodes of a game that is still being read."""
        return len(self.line) > 1 and type(self.line[1]) is self.node_type

    cdef inline int add_comment(self, str comment) except -1:
        if self.line is None or len(self.line) == 1:
            (<TreeBuilder>self.visitor).add_comment(comment)
        elif comment:
            self.line.append(comment)
        return 0

    cdef object move_as_parsed(self):
        """The move that the visitor reads in the word, or None."""
        word = (word_of if self.parses_itself else plain_word_of)(self.walker.lexer.text)
        try:
            move = self.visitor.parse_san(self.board, word)
            return self.board.parse_san(self.board.san(move))
        except ValueError as error:
            skip_variation(&self.walker)
            self.visitor.handle_error(
                error if self.parses_itself else self.placed(self.explained(error))
            )
            return None

    cdef int show_move(self) except -1:
        cdef bint is_followed = self.parses_itself or self.walker.is_variant  # by the board
        move = None
        if self.visitor.begin_parse_san(self.board, word_of(self.walker.lexer.text)) is SKIP:
            pass_over_word(&self.walker)
        elif is_followed:
            move = self.move_as_parsed()
        elif play_word(&self.walker) or self.report():
            move = shared_move(self.walker.move, self.walker.chess960)
        if move is not None:
            self.visitor.visit_move(self.board, move)
            self.board.push(move)
            self.plies += 1
            if is_followed:
                follow_word(&self.walker)[0] = position_of(<Board>self.board)[0]
        self.visitor.visit_board(self.board)
        return 0

    cdef int open_variation(self) except -1:
        if self.visitor.begin_variation() is SKIP:
            skip_variation(&self.walker)
        if self.board is not None:
            self.plies -= 1
            self.branches.append((self.plies, self.board.pop()))
        return 0

    cdef int close_variation(self) except -1:
        if self.board is not None:
            before, move = self.branches.pop()
            for _ in range(self.plies - before):
                self.board.pop()
            self.board.push(move)
            self.plies = before + 1
        self.visitor.end_variation()
        return 0

    cdef int add_remarks(self, Text skipped) except -1:
        if length_of(skipped) > 1:
            for groups in REMARK.findall(self.block.decode(self.index, skipped)):
                remark = "".join(groups).strip()
                if self.board is None:
                    self.add_comment(remark)
                elif remark:
                    self.visitor.visit_comment(remark)
        return 0

    cdef inline Kind advance(self, const char* start, bint semicolons) except? END:
        cdef Kind kind = next_step(&self.walker)
        if semicolons:
            self.add_remarks(Text(start, self.walker.lexer.text.start))
        return kind

    def walk(self, bint semicolons=False):
        """With `semicolons`, text after one is a comment, like other notes that readers skip."""
        cdef Lexer* lexer = &self.walker.lexer
        cdef bint is_direct = self.board is None
        cdef Kind kind = self.advance(lexer.begin, semicolons)
        while kind != END:
            if self.line is not None and (kind == NAG or kind == OPEN or self.has_built_line()):
                self.line, stack = None, self.visitor.variation_stack
                stack[-1] = stack[-1].end()
            if kind == WORD:
                self.add_node() if is_direct else self.show_move()
            elif kind == COMMENT and is_direct:
                self.add_comment(self.block.decode(self.index, lexer.text))
            elif kind == COMMENT:
                self.visitor.visit_comment(self.block.decode(self.index, lexer.text))
            elif kind == NAG:
                self.visitor.visit_nag(lexer.value)
            elif kind == OPEN:
                self.open_variation()
            elif kind == CLOSE:
                self.close_variation()
            elif kind == RESULT:
                self.visitor.visit_result(RESULTS[lexer.value])
            else:
                self.report()
            if not is_direct:  # making nodes is quick, but a visitor's boards need not be
                PyErr_CheckSignals()
            kind = self.advance(lexer.at, semicolons)


cdef str word_of(Text text):
    cdef Py_ssize_t length = min(length_of(text), <Py_ssize_t>MAX_TOKEN_LENGTH)
    return text.start[:length].decode("utf-8", "backslashreplace")


cdef str plain_word_of(Text text):
    """With ASCII for its dashes and figurines."""
    cdef char letters[MAX_MOVE_LENGTH]
    word = letters[:spell(text, letters)].decode("ascii")
    return word if word and word.isprintable() else word_of(text)


def locate(Block block not None, Py_ssize_t index):
    """Where a game starts, in words."""
    block.check_index(index)
    return block.place(index, block.game_text(index).start)
