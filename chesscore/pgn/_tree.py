"""The game tree."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, Self, TypeAlias, TypeVar

from chesscore import STARTING_FEN, Board, Move, Square
from chesscore._board.intake import board_from_fen
from chesscore._values.arrow import Arrow
from chesscore._values.score import Mate, PovScore
from chesscore.pgn import _annotations as commands
from chesscore.pgn import _flattening
from chesscore.pgn._export import StringExporter, export_quickly
from chesscore.pgn._headers import Headers, Tags
from chesscore.pgn._nodes import MainlineIterator, Node
from chesscore.pgn._reader.parser import TreeBuilder
from chesscore.pgn._stored_castling import keep_castling
from chesscore.pgn._time_control import TimeControl
from chesscore.pgn._traversal import visit_annotations, visit_moves, visit_node
from chesscore.pgn._visitor import LOGGER, SKIP, BaseVisitor, ResultT

Comments: TypeAlias = str | list[str]
Choice: TypeAlias = "int | Move | GameNode"
Item = TypeVar("Item")


def _listed(comments: Any) -> list[str]:
    """python-chess 1 lets a program keep any object as a comment, such as a dict, until export."""
    if isinstance(comments, list | tuple) and all(isinstance(one, str) for one in comments):
        return list(filter(None, comments))
    return [] if comments is None or (isinstance(comments, str) and not comments) else [comments]


def _as_one(comments: list[str]) -> str:
    return comments[0] if len(comments) == 1 else " ".join(comments)


class GameNode(Node):
    """A position in a game: the :class:`Game` itself, or a :class:`ChildNode` after a move.

    Wherever a child is chosen, its index, its move or the node itself will do.
    """

    def __init__(self, *, comment: Comments = "", nags: Iterable[int] = ()) -> None:
        self.comments = _listed(comment)
        self.nags = set(nags)

    @property
    def comment(self) -> str:
        """`comments` as one string, as in python-chess 1."""
        return _as_one(self.comments)

    @comment.setter
    def comment(self, text: str | None) -> None:
        self.comments = _listed(text)

    @property
    def starting_comment(self) -> str:
        """`starting_comments` as one string, as in python-chess 1."""
        return _as_one(self.starting_comments)

    @starting_comment.setter
    def starting_comment(self, text: str | None) -> None:
        self.starting_comments = _listed(text)

    def game(self) -> Game:
        """The game that this node belongs to."""
        root = self.root()
        assert isinstance(root, Game), "the tree does not start with a Game"
        return root

    def is_main_variation(self) -> bool:
        """Whether this is its parent's first choice, or the root."""
        return self.parent is None or self.parent.next() in (self, None)

    def starts_variation(self) -> bool:
        """Whether this is the first move of an alternative line."""
        return not self.is_main_variation()

    def is_mainline(self) -> bool:
        """Whether every move that leads here is the first choice."""
        node = self
        while node.parent is not None and node.parent.next() is node:
            node = node.parent
        return node.parent is None

    def __getitem__(self, move: Choice) -> ChildNode:
        if hasattr(move, "__index__"):
            return self.variations[move]
        for child in self.variations:
            if child is move or child.move == move:
                return child
        raise KeyError(move)

    def __contains__(self, move: Choice) -> bool:
        try:
            self[move]
        except LookupError:
            return False
        return True

    def variation(self, move: Choice) -> ChildNode:
        """A child. Raises IndexError or KeyError if there is none."""
        return self[move]

    def has_variation(self, move: Choice) -> bool:
        """Whether there is such a child."""
        return move in self

    def _shift(self, move: Choice, places: int) -> None:
        index = self.variations.index(self[move])
        self.variations.insert(max(0, index + places), self.variations.pop(index))

    def promote_to_main(self, move: Choice) -> None:
        """Makes a child the first choice."""
        self._shift(move, -len(self.variations))

    def promote(self, move: Choice) -> None:
        """Moves a child one place up."""
        self._shift(move, -1)

    def demote(self, move: Choice) -> None:
        """Moves a child one place down."""
        self._shift(move, 1)

    def remove_variation(self, move: Choice) -> None:
        """Removes a child and all that follows it."""
        self.variations.remove(self[move])

    def add_variation(
        self,
        move: Move,
        *,
        comment: Comments = "",
        starting_comment: Comments = "",
        nags: Iterable[int] = (),
        starting_nags: Iterable[int] = (),
    ) -> ChildNode:
        """Adds a child as the last choice."""
        return ChildNode(
            self,
            move,
            comment=comment,
            starting_comment=starting_comment,
            nags=nags,
            starting_nags=starting_nags,
        )

    def add_main_variation(
        self, move: Move, *, comment: Comments = "", nags: Iterable[int] = ()
    ) -> ChildNode:
        """Adds a child as the first choice."""
        child = self.add_variation(move, comment=comment, nags=nags)
        self.promote_to_main(child)
        return child

    def add_line(
        self,
        moves: Iterable[Move],
        *,
        comment: Comments = "",
        starting_comment: Comments = "",
        nags: Iterable[int] = (),
        starting_nags: Iterable[int] = (),
    ) -> GameNode:
        """Adds a node for each move and returns the last, which gets `comment` and `nags`."""
        node = self
        for move in moves:
            is_first = node is self
            node = node.add_variation(move)
            if is_first:
                node.starting_comments = _listed(starting_comment)
                node.starting_nags = set(starting_nags)
        node.comments += _listed(comment)
        node.nags.update(nags)
        return node

    def mainline(self) -> Mainline[ChildNode]:
        """The nodes of the main continuation."""
        return Mainline(self, _itself)

    def mainline_moves(self) -> Mainline[Move]:
        """The moves of the main continuation."""
        return Mainline(self, _its_move)

    def set_eval(self, score: PovScore | None, depth: int | None = None) -> None:
        """Sets the ``[%eval]``, or removes it for None."""
        if score and score.relative.mate() == 0 and score != PovScore(Mate(0), self.turn()):
            score = None  # PGN can only say that the side to move is mated
        command = commands.write_score(score, depth)
        self.comments = commands.replaced(self.comments, commands.EVAL, command)

    def arrows(self) -> list[Arrow]:
        """The arrows and circles of every ``[%cal]`` and ``[%csl]``."""
        return commands.read_arrows(self.comments)

    def set_arrows(self, arrows: Iterable[Arrow | tuple[Square, Square]]) -> None:
        """Replaces all arrows and circles."""
        others = commands.replaced(self.comments, commands.ARROWS, "")
        self.comments = _listed("".join(commands.write_arrows(arrows))) + others

    def set_clock(self, seconds: float | None) -> None:
        """Sets the ``[%clk]``, or removes it for None."""
        command = commands.write_seconds("clk", seconds)
        self.comments = commands.replaced(self.comments, commands.CLOCK, command)

    def set_emt(self, seconds: float | None) -> None:
        """Sets the ``[%emt]``, or removes it for None."""
        command = commands.write_seconds("emt", seconds)
        self.comments = commands.replaced(self.comments, commands.EMT, command)

    def accept(self, visitor: BaseVisitor[ResultT]) -> ResultT:
        """Shows the visitor this node and all that follows it, and returns its result."""
        raise NotImplementedError

    def accept_subgame(self, visitor: BaseVisitor[ResultT]) -> ResultT:
        """Like `accept`, for a game that starts from this position."""
        subgame = Game(self.game().headers)
        subgame.setup(self.board())
        subgame.variations = self.variations
        return subgame._accept(visitor, self)

    def __str__(self) -> str:
        return self.accept(StringExporter(columns=None))

    def __reduce__(self) -> tuple[Any, ...]:
        return _flattening.reduce(self, GameNode)

    def __setstate__(self, state: Any) -> None:
        _flattening.fill(self, state)
        keep_castling(self)

    # Pickles name these two, so they must stay.
    @staticmethod
    def _grow(version: int, shape: list[Any]) -> Any:
        return _flattening.grow(version, shape)

    @staticmethod
    def _follow(node: GameNode, path: list[int]) -> GameNode:
        for place in path:
            node = node.variations[place]
        return node


class ChildNode(GameNode):
    """The position after `move`. Creating one adds it to its parent."""

    parent: GameNode
    move: Move

    def __init__(
        self,
        parent: GameNode,
        move: Move,
        *,
        comment: Comments = "",
        starting_comment: Comments = "",
        nags: Iterable[int] = (),
        starting_nags: Iterable[int] = (),
    ) -> None:
        super().__init__(comment=comment, nags=nags)
        self.parent, self.move = parent, move
        self.starting_comments = _listed(starting_comment)
        self.starting_nags = set(starting_nags)
        parent.variations.append(self)

    def san(self) -> str:
        """The move in standard algebraic notation."""
        return self.parent.board().san(self.move)

    def uci(self, *, chess960: bool | None = None) -> str:
        """The move in UCI notation; see :meth:`Board.uci`."""
        return self.parent.board().uci(self.move, chess960=chess960)

    def accept(self, visitor: BaseVisitor[ResultT]) -> ResultT:
        visit_moves([self], self.parent.board(), visitor)
        return visitor.result()

    def __repr__(self) -> str:
        try:
            board = self.parent.board()
            move = (
                f"{board.fullmove_number}{'.' if board.turn else '...'} {board.san(self.move)} ..."
            )
        except ValueError:
            move = f"dangling: {self.move}"
        return f"<{type(self).__name__} at {id(self):#x} ({move})>"


class Game(GameNode):
    """The root of a tree. `headers` has the tags, and `errors` whatever could not be read."""

    def __init__(self, headers: Tags | None = None) -> None:
        self.headers = Headers(headers)
        self.errors: list[Exception] = []

    def setup(self, board: Board | str) -> None:
        """Sets the starting position from a board or a FEN, in the FEN, SetUp and Variant tags."""
        if isinstance(board, str):
            board = board_from_fen(board)
        for name in ("FEN", "SetUp", "Variant"):
            self.headers.pop(name, None)
        if board.fen() != STARTING_FEN:
            self.headers.update(FEN=board.fen(), SetUp="1")
        if board.chess960:
            self.headers["Variant"] = "Chess960"
        if type(board).aliases[0] != "Standard":
            self.headers.update(Variant=type(board).aliases[0], FEN=board.fen())

    def time_control(self) -> TimeControl | None:
        """The TimeControl tag, or None if it is unknown. Raises ValueError if it is malformed."""
        text = self.headers.get("TimeControl", "")
        return None if text in ("", "?") else TimeControl.from_pgn(text)

    def set_time_control(self, time_control: TimeControl | None) -> None:
        """Sets the TimeControl tag; None is unknown."""
        self.headers["TimeControl"] = "?" if time_control is None else time_control.pgn()

    def accept(self, visitor: BaseVisitor[ResultT]) -> ResultT:
        return self._accept(visitor, self)

    def _accept(self, visitor: BaseVisitor[ResultT], start: GameNode) -> ResultT:
        if visitor.begin_game() is not SKIP:
            visitor.begin_headers()
            for name, value in self.headers.items():
                visitor.visit_header(name, value)
            if visitor.end_headers() is not SKIP:
                board = start.board()
                visitor.visit_board(board)
                visit_annotations(self, visitor)
                if not export_quickly(self, board, visitor, ChildNode):
                    visit_moves(self.variations, board, visitor)
                visitor.visit_result(self.headers.get("Result", "*"))
        visitor.end_game()
        return visitor.result()

    @classmethod
    def from_board(cls, board: Board) -> Self:
        """The game on a board's move stack."""
        game = cls()
        game.setup(board.root())
        game.add_line(board.move_stack)
        game.headers["Result"] = board.result()
        return game

    @classmethod
    def without_tag_roster(cls) -> Self:
        """A game with no tags at all."""
        return cls(headers={})

    @classmethod
    def builder(cls) -> GameBuilder[Self]:
        """A visitor that makes games of this class."""
        return GameBuilder(Game=cls)

    def __repr__(self) -> str:
        white, black, site = (self.headers.get(name, "?") for name in ("White", "Black", "Site"))
        date = self.headers.get("Date", "????.??.??")
        errors = f", {len(self.errors)} errors" if self.errors else ""
        about = f"{white!r} vs. {black!r}, {date!r} at {site!r}{errors}"
        return f"<{type(self).__name__} at {id(self):#x} ({about})>"


GameT = TypeVar("GameT", bound=Game)


class GameBuilder(TreeBuilder, BaseVisitor[GameT]):
    """Gives the game tree. Errors are logged, and kept in the game's `errors`."""

    def __init__(self, *, Game: Callable[[], GameT] = Game) -> None:  # type: ignore[assignment]
        self.Game = Game

    def begin_game(self) -> None:
        self.game = self.Game()
        self.variation_stack = [self.game]
        self.starting_comments, self.starting_nags, self.in_variation = [], set(), False

    def begin_headers(self) -> Headers:
        return self.game.headers

    def visit_header(self, tagname: str, tagvalue: str) -> None:
        self.game.headers[tagname] = tagvalue

    def visit_result(self, result: str) -> None:
        if self.game.headers.get("Result", "*") == "*":
            self.game.headers["Result"] = result

    def handle_error(self, error: Exception) -> None:
        LOGGER.error("%s while parsing %r", error, self.game)
        self.game.errors.append(error)

    def result(self) -> GameT:
        return self.game


def _itself(node: ChildNode) -> ChildNode:
    return node


def _its_move(node: ChildNode) -> Move:
    return node.move


class Mainline(Generic[Item]):
    """A live view of the main continuation after a node, with `f` applied to each node."""

    def __init__(self, start: GameNode, f: Callable[[ChildNode], Item]) -> None:
        self.start, self.f = start, f

    def __bool__(self) -> bool:
        return not self.start.is_end()

    def __iter__(self) -> Iterator[Item]:
        items = MainlineIterator(self.start, self.f is _its_move)
        if self.f is _its_move or self.f is _itself:
            return items
        return (self.f(item) for item in items)  # `map` would end at a StopIteration from `f`

    def __reversed__(self) -> Iterator[Item]:
        return reversed(list(self))

    def accept(self, visitor: BaseVisitor[ResultT]) -> ResultT:
        """Shows the visitor these moves, without their variations."""
        board = self.start.board()
        for node in self.start.mainline():
            visit_node(node, board, visitor)
            board.push(node.move)
        return visitor.result()

    def __str__(self) -> str:
        return self.accept(StringExporter(columns=None))

    def __repr__(self) -> str:
        moves = self.accept(StringExporter(columns=None, comments=False))
        return f"<Mainline at {id(self):#x} ({moves})>"
