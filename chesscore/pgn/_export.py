"""Writing games as PGN."""

from typing import Any, TextIO

from chesscore import Board, Move
from chesscore.pgn._headers import check_tag
from chesscore.pgn._movetext import comment_token, nag_token, number_token, tokens_after
from chesscore.pgn._nodes import Node
from chesscore.pgn._visitor import SKIP, BaseVisitor, SkipType

_RESULTS = ("1-0", "0-1", "1/2-1/2", "*")


class StringExporterMixin:
    """Lays a game out in lines of up to `columns` characters; tags and comments are not broken."""

    def __init__(
        self,
        *,
        columns: int | None = 80,
        headers: bool = True,
        comments: bool = True,
        variations: bool = True,
    ) -> None:
        self.columns = columns
        self.headers, self.comments, self.variations = headers, comments, variations
        self.found_headers = False
        self.force_movenumber = True
        self.lines: list[str] = []
        self.current_line = ""
        self.variation_depth = 0

    @property
    def current_line(self) -> str:
        """The line being written."""
        return "".join(self._tokens)

    @current_line.setter
    def current_line(self, text: str) -> None:
        self._tokens, self._width = [text], len(text)

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():  # a pickle may hold `current_line` itself
            setattr(self, name, value)

    def _emit(self, line: str) -> None:
        self.lines.append(line)

    def _is_writing(self) -> bool:
        return self.variations or not self.variation_depth

    def flush_current_line(self) -> None:
        """Ends the line being written, if there is one."""
        if self._width:
            self._emit(self.current_line.rstrip())
        self.current_line = ""

    def write_token(self, token: str) -> None:
        """Adds text that must not be broken, on a new line if it does not fit."""
        if self.columns is not None and self._width + len(token) > self.columns:
            self.flush_current_line()
        self._tokens.append(token)
        self._width += len(token)

    def write_line(self, line: str = "") -> None:
        """Adds a line of its own."""
        self.flush_current_line()
        self._emit(line.rstrip())

    def end_game(self) -> None:
        """Ends the last line."""
        self.write_line()
        self.force_movenumber, self.found_headers = True, False

    def begin_headers(self) -> None:
        """Starts the tag section."""
        self.found_headers = False

    def visit_header(self, tagname: str, tagvalue: str) -> None:
        """Writes a tag, escaping its value."""
        if self.headers:
            check_tag(tagname, tagvalue)
            self.found_headers = True
            escaped = tagvalue.replace("\\", "\\\\").replace('"', '\\"')
            self.write_line(f'[{tagname} "{escaped}"]')

    def end_headers(self) -> None:
        """Leaves a blank line after the tags."""
        if self.found_headers:
            self.write_line()

    def begin_variation(self) -> SkipType | None:
        """Opens a variation, or skips it if variations are off."""
        self.variation_depth += 1
        if not self.variations:
            return SKIP
        self.write_token("( ")
        self.force_movenumber = True
        return None

    def end_variation(self) -> None:
        """Closes a variation."""
        self.variation_depth -= 1
        if self.variations:
            self.write_token(") ")
            self.force_movenumber = True

    def visit_comment(self, comment: str | list[str]) -> None:
        """Writes comments, without any braces that they hold."""
        if self.comments and self._is_writing():
            self.write_token(comment_token(comment))
            self.force_movenumber = True

    def visit_nag(self, nag: int) -> None:
        """Writes an annotation glyph as its number."""
        if self.comments and self._is_writing():
            self.write_token(nag_token(nag))

    def visit_move(self, board: Board, move: Move) -> None:
        """Writes a move in SAN, with its number where one is due."""
        if self._is_writing():
            if number := number_token(board.fullmove_number, board.turn, self.force_movenumber):
                self.write_token(number)
            self.write_token(f"{board.san(move)} ")
            self.force_movenumber = False

    def visit_result(self, result: str) -> None:
        """Writes the result, or `*` for one that PGN does not know."""
        self.write_token(f"{result if result in _RESULTS else '*'} ")


class StringExporter(StringExporterMixin, BaseVisitor[str]):
    """Gives PGN as a string, with no newline at the end."""

    def result(self) -> str:
        return "\n".join([*self.lines, self.current_line]).rstrip()

    def __str__(self) -> str:
        return self.result()


class FileExporter(StringExporterMixin, BaseVisitor[int]):
    """Writes PGN to a text file, with a blank line after each game. Gives the length written."""

    def __init__(
        self,
        handle: TextIO,
        *,
        columns: int | None = 80,
        headers: bool = True,
        comments: bool = True,
        variations: bool = True,
    ) -> None:
        super().__init__(columns=columns, headers=headers, comments=comments, variations=variations)
        self.handle = handle
        self.written = 0

    def begin_game(self) -> None:
        self.written = 0

    def _emit(self, line: str) -> None:
        self.handle.write(f"{line}\n")
        self.written += len(line) + 1

    def result(self) -> int:
        return self.written


_AS_THEY_CAME = {
    name: getattr(StringExporter, name)
    for name in dir(StringExporter)
    if name.startswith("visit_") or name.endswith("_variation")
}


def export_quickly(game: Node, board: Board, visitor: Any, node_type: type) -> bool:
    """Writes a game's moves in one go, if the visitor is one of our exporters as it came."""
    if type(visitor) not in (StringExporter, FileExporter) or visitor.variation_depth:
        return False
    if any(getattr(type(visitor), name) is not method for name, method in _AS_THEY_CAME.items()):
        return False
    if not _AS_THEY_CAME.keys().isdisjoint(vars(visitor)):
        return False
    tokens = tokens_after(game, board, node_type, visitor.comments, visitor.variations)
    if tokens is None:
        return False
    for token in ["".join(tokens)] if visitor.columns is None else tokens:
        visitor.write_token(token)
    return True
