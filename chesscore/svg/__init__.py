"""Boards and pieces as SVG images, which Jupyter displays by itself."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Literal

import chesscore
from chesscore import BaseBoard, IntoSquareSet, Move, Piece, Square, SquareSet
from chesscore._values.arrow import Arrow, as_arrow
from chesscore.svg._piece_art import PIECES

__all__ = [
    "CHECK_GRADIENT",
    "COORDS",
    "DEFAULT_COLORS",
    "MARGIN",
    "PIECES",
    "SQUARE_SIZE",
    "XX",
    "Arrow",
    "SvgWrapper",
    "board",
    "piece",
]

SQUARE_SIZE = 45
MARGIN = 15

DEFAULT_COLORS = {
    "square light": "#ece3cf",
    "square dark": "#8fa37a",
    "square light lastmove": "#eee08a",
    "square dark lastmove": "#b9bd55",
    "margin": "#2e3430",
    "inner border": "#1b1b1f",
    "outer border": "#1b1b1f",
    "coord": "#e8e4d8",
    "arrow green": "#1d7a3499",
    "arrow red": "#b3282899",
    "arrow yellow": "#e8a317b3",
    "arrow blue": "#1f4fa899",
}

CHECK_GRADIENT = (
    '<radialGradient id="check_gradient"><stop offset="30%" stop-color="#e02020"/>'
    '<stop offset="100%" stop-color="#e02020" stop-opacity="0"/></radialGradient>'
)
XX = (
    '<g id="xx" fill="none" stroke-linecap="round"><path d="M12 12l21 21m0-21l-21 21" '
    'stroke="#fff" stroke-width="6"/><path d="M12 12l21 21m0-21l-21 21" stroke="#1b1b1f" '
    'stroke-width="3.5"/></g>'
)
# For programs that draw their own coordinates: each character as an element.
COORDS = {
    name: f'<text x="10" y="14" font-family="sans-serif" font-size="14">{name}</text>'
    for name in chesscore.RANK_NAMES + chesscore.FILE_NAMES
}


class SvgWrapper(str):
    """SVG text that displays itself in Jupyter."""

    def _repr_svg_(self) -> str:
        return self


def _attribute(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else escape(str(value))


def _element(name: str, content: str = "", **attributes: object) -> str:
    """`content` is markup; attribute values are escaped. Underscores in names become dashes."""
    listed = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_attribute(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{listed}>{content}</{name}>" if content else f"<{name}{listed} />"


def _paint(part: str, color: str) -> dict[str, object]:
    """Splits off a hex colour's alpha, which many SVG renderers do not understand."""
    digits = {5: 1, 9: 2}.get(len(color), 0) if color.startswith("#") else 0
    alpha = color[len(color) - digits :]
    if not digits or not set(alpha.lower()) <= set("0123456789abcdef"):
        return {part: color}
    return {part: color[:-digits], "opacity": round(int(alpha, 16) / (16**digits - 1), 3)}


def _image(content: str, side: int, size: int | None) -> SvgWrapper:
    namespaces = {
        "xmlns": "http://www.w3.org/2000/svg",
        "xmlns:xlink": "http://www.w3.org/1999/xlink",
    }
    box = f"0 0 {side} {side}"
    return SvgWrapper(_element("svg", content, **namespaces, viewBox=box, width=size, height=size))


def piece(piece: Piece, size: int | None = None) -> str:
    """One piece, `size` pixels square."""
    return _image(PIECES[piece.symbol()], SQUARE_SIZE, size)


class _Canvas:
    def __init__(self, orientation: bool, offset: int, colors: Mapping[str, str]) -> None:
        self.orientation, self.offset = orientation, offset
        self.colors = {**DEFAULT_COLORS, **colors}
        self.parts: list[str] = []

    def add(self, name: str, content: str = "", **attributes: object) -> None:
        self.parts.append(_element(name, content, **attributes))

    def corner(self, square: Square) -> tuple[int, int]:
        row, column = divmod(range(64)[square] ^ (56 if self.orientation else 7), 8)
        return self.offset + SQUARE_SIZE * column, self.offset + SQUARE_SIZE * row

    def cover(self, square: Square, color: str, classes: str | None = None) -> None:
        x, y = self.corner(square)
        size = {"width": SQUARE_SIZE, "height": SQUARE_SIZE}
        self.add("rect", "", x=x, y=y, **size, class_=classes, **_paint("fill", color))

    def stamp(self, square: Square, shape: str) -> None:
        links = {"href": f"#{shape}", "xlink:href": f"#{shape}"}
        self.add("use", "", **links, transform="translate({}, {})".format(*self.corner(square)))

    def frame(self, inset: int, width: int, color: str) -> None:
        start, side = inset + width / 2, 8 * SQUARE_SIZE + 2 * (self.offset - inset) - width
        box = {"x": start, "y": start, "width": side, "height": side}
        paint = _paint("stroke", self.colors[color])
        self.add("rect", "", **box, fill="none", stroke_width=width, **paint)

    def label(self, text: str, x: float, y: float, color: str, size: int) -> None:
        font = {"font_family": "sans-serif", "font_size": size, "text_anchor": "middle"}
        self.add("text", text, x=x, y=y + 0.35 * size, **font, **_paint("fill", self.colors[color]))

    def coordinates_outside(self) -> None:
        near, far = self.offset / 2, 1.5 * self.offset + 8 * SQUARE_SIZE
        for index in range(8):
            x, y = (start + SQUARE_SIZE / 2 for start in self.corner(9 * index))
            for edge in (near, far):
                self.label(chesscore.FILE_NAMES[index], x, edge, "coord", 11)
                self.label(chesscore.RANK_NAMES[index], edge, y, "coord", 11)

    def coordinates_inside(self) -> None:
        for index in range(8):
            on_bottom = index if self.orientation else 56 + index
            on_left = 8 * index if self.orientation else 8 * index + 7
            x, y = self.corner(on_bottom)
            self.label(
                chesscore.FILE_NAMES[index], x + 40, y + 39, f"square {_shade(on_bottom ^ 1)}", 9
            )
            x, y = self.corner(on_left)
            self.label(
                chesscore.RANK_NAMES[index], x + 4, y + 6, f"square {_shade(on_left ^ 1)}", 9
            )

    def arrow(self, arrow: Arrow) -> None:
        color = self.colors.get(f"arrow {arrow.color}", arrow.color)
        tail, head = (
            complex(*self.corner(end)) + SQUARE_SIZE * (0.5 + 0.5j)
            for end in (arrow.tail, arrow.head)
        )
        if tail == head:
            ring = {"cx": head.real, "cy": head.imag, "r": 20, "stroke_width": 4, "fill": "none"}
            self.add("circle", "", **ring, **_paint("stroke", color), class_="circle")
            return
        forward = (head - tail) / abs(head - tail)
        neck, side = head - 22 * forward, 1j * forward
        shaft = {"x1": tail.real, "y1": tail.imag, "x2": neck.real, "y2": neck.imag}
        self.add("line", "", **shaft, stroke_width=8, **_paint("stroke", color), class_="arrow")
        points = " ".join(
            f"{p.real:g},{p.imag:g}" for p in (head, neck + 12 * side, neck - 12 * side)
        )
        self.add("polygon", "", points=points, **_paint("fill", color), class_="arrow")


def _shade(square: Square) -> str:
    return "light" if chesscore.BB_LIGHT_SQUARES >> square & 1 else "dark"


def board(
    board: BaseBoard | None = None,
    *,
    orientation: bool = True,
    lastmove: Move | None = None,
    check: Square | None = None,
    arrows: Iterable[Arrow | tuple[Square, Square]] = (),
    fill: Mapping[Square, str] | None = None,
    squares: IntoSquareSet | None = None,
    size: int | None = None,
    coordinates: bool | Literal["inside", "outside"] = True,
    colors: Mapping[str, str] | None = None,
    flipped: bool = False,
    borders: bool = False,
    style: str | None = None,
) -> str:
    """A board, `size` pixels square, with the side `orientation` at the bottom unless `flipped`.

    `lastmove` and `check` highlight squares, `fill` colours them, and `squares` crosses them.
    An arrow from a square to itself is a circle. `colors` overrides `DEFAULT_COLORS`, and `style`
    is a CSS stylesheet.
    """
    if coordinates not in (True, False, "inside", "outside"):
        raise ValueError(f"coordinates must be a bool, 'inside' or 'outside', not {coordinates!r}")
    margin = MARGIN if coordinates and coordinates != "inside" else 0
    offset = margin + (2 if margin else 1) * borders
    canvas = _Canvas(bool(orientation) != flipped, offset, colors or {})
    pieces = board.piece_map() if board else {}
    crossed = SquareSet(0 if squares is None else squares)
    if style:
        canvas.add("style", escape(style))
    if board:
        canvas.add("desc", _element("pre", escape(str(board))))
    shapes = [PIECES[symbol] for symbol in sorted({one.symbol() for one in pieces.values()})]
    canvas.add("defs", "".join([*shapes, XX * bool(crossed), CHECK_GRADIENT * (check is not None)]))
    if margin:
        canvas.frame(0, offset, "margin")
    if borders:
        canvas.frame(0, 1, "outer border")
        canvas.frame(offset - 1, 1, "inner border" if margin else "outer border")

    moved = (lastmove.from_square, lastmove.to_square) if lastmove else ()
    for square in chesscore.SQUARES:
        kind = f"square {_shade(square)}" + " lastmove" * (square in moved)
        canvas.cover(square, canvas.colors[kind], f"{kind} {chesscore.square_name(square)}")
    for square, color in (fill or {}).items():
        canvas.cover(square, color)
    if check is not None:
        canvas.cover(check, "url(#check_gradient)", "check")
    if coordinates:
        (canvas.coordinates_outside if margin else canvas.coordinates_inside)()
    for square, one in pieces.items():
        side = chesscore.COLOR_NAMES[one.color]
        canvas.stamp(square, f"{side}-{chesscore.piece_name(one.piece_type)}")
    for square in crossed:
        canvas.stamp(square, "xx")
    for arrow in arrows:
        canvas.arrow(as_arrow(arrow))
    return _image("".join(canvas.parts), 8 * SQUARE_SIZE + 2 * offset, size)
