"""What an exporter would write for a game's moves, without a Python call for each."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals

from chesscore._bitboard cimport Position
from chesscore._bits cimport NO_MOVE, MoveCode
from chesscore._board.baseboard cimport position_of
from chesscore._board.board cimport Board, board_at, is_plain, playable
from chesscore._notation.san cimport MAX_SAN_LENGTH, write_san
from chesscore._position cimport make_move_or_pass
from chesscore._values.arguments cimport ascii_string
from chesscore._values.move cimport fields_of
from chesscore.pgn._nodes cimport Node


cpdef str comment_token(comments):
    """Nothing in a comment may end it, or look like the start of a game."""
    cdef list parts = []
    cdef str text
    for comment in [comments] if isinstance(comments, str) else comments:
        if not isinstance(comment, str):
            raise TypeError(f"to be exported, a comment must be text, not {comment!r:.100}")
        text = comment.replace("{", "").replace("}", "")
        if "\r" in text or "\n" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\n[Event", "\n [Event")
        parts.append(f"{{ {text} }} ")
    return "".join(parts)


cpdef str nag_token(nag):
    return f"${nag:d} "


cpdef str number_token(long long number, bint is_white, bint is_forced):
    """Black's move has a number only where something has come between it and White's."""
    return f"{number}. " if is_white else f"{number}... " if is_forced else ""


@cython.final
@cython.internal
cdef class Tokens:
    cdef list written
    cdef bint has_comments
    cdef bint needs_number

    cdef int add_comments(self, comments) except -1:
        if comments and self.has_comments:
            self.written.append(comment_token(comments))
            self.needs_number = True
        return 0

    cdef int add_nags(self, set nags) except -1:
        if nags and self.has_comments:
            self.written += [nag_token(nag) for nag in sorted(nags)]
        return 0

    cdef int add_move(self, Node node, const Position* position, MoveCode move) except -1:
        cdef char text[MAX_SAN_LENGTH + 2]
        cdef char* end = write_san(text, position, move, False)
        end[0] = c" "
        self.add_comments(node.starting_comment_list)
        self.add_nags(node.starting_nag_set)
        if number := number_token(position.fullmove_number, position.turn, self.needs_number):
            self.written.append(number)
        self.written.append(ascii_string(text, end + 1))
        self.needs_number = False
        self.add_nags(node.nag_set)
        return self.add_comments(node.comment_list)


def tokens_after(Node start not None, board, node_type, bint comments, bint variations):
    """The tokens of all that follows a node, whose position is on the board.

    None if the board or a node is of a class of the user's, or if a move cannot be played.
    """
    if not isinstance(board, Board) or not is_plain(board):
        return None
    cdef Tokens tokens = Tokens.__new__(Tokens)
    cdef list pending = [(start.first_child(), start.children, board)], choices
    cdef Position position
    cdef MoveCode move
    cdef Node node
    tokens.written, tokens.has_comments, tokens.needs_number = [], comments, True
    while pending:
        task = pending.pop()
        if isinstance(task, str):
            tokens.written.append(task)
            tokens.needs_number = True
            continue
        node, choices, board = task
        position = position_of(board)[0]
        while node is not None:
            PyErr_CheckSignals()
            move = playable(&position, fields_of(node.move))
            if move == NO_MOVE or type(node) is not node_type:
                return None
            tokens.add_move(node, &position, move)
            if variations and choices is not None and len(choices) > 1:
                before = board_at(&position, False)
                make_move_or_pass(&position, &position, move)
                pending.append((node.first_child(), node.children, board_at(&position, False)))
                for alternative in reversed(choices[1:]):
                    pending += [") ", (alternative, None, before), "( "]
                break
            make_move_or_pass(&position, &position, move)
            choices, node = node.children, node.first_child()
    return tokens.written
