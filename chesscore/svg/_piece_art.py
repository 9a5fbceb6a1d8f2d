"""The piece set: outlines and details on a 45 by 45 square."""

_BASE = "M11 39.5v-2.2q0-2.3 2.5-2.3h18q2.5 0 2.5 2.3v2.2z"


def _ball(x: float, y: float, radius: float) -> str:
    arc = f"a{radius} {radius} 0 1 0"
    return f"M{x - radius:g} {y}{arc} {2 * radius:g} 0{arc} {-2 * radius:g} 0z"


# For each letter: the shapes, from back to front, and the lines drawn on top of them.
_DRAWINGS = {
    "p": (
        [
            "M15 35q4.6-4.2 5-12h5q.4 7.8 5 12z",
            _ball(22.5, 15, 5.3),
            "M18.2 20.2h8.6a1.6 1.6 0 0 1 0 3.2h-8.6a1.6 1.6 0 0 1 0-3.2z",
            "M12.5 39.5v-2.2q0-2.3 2.5-2.3h15q2.5 0 2.5 2.3v2.2z",
        ],
        "",
    ),
    "n": (
        [
            "M14 35c0-6 6.6-8 7.5-14.2c-2 2.4-4.6 2.3-6.5 3.7l-2.2 2.3"
            "c-1.8 1-5.3-1-4.5-3.7c1.5-3.4 3.7-5.7 4.7-8.6c.6-1.7 2-3 3.5-3.7"
            "l.3-4.8l3.7 3.4c9.5.2 14.5 9.6 11.5 25.6z",
            _BASE,
        ],
        "M16.7 15.2l-.9 1.1M11 23.3l.2-.3M24 13c4.3 2.5 6 8 5.3 17.5",
    ),
    "b": (
        [
            "M16 35q3.3-3 3.5-7h6q.2 4 3.5 7z",
            "M22.5 9.5c5 3.8 7.7 7.5 7.7 11q0 3.3-3.2 5.5h-9q-3.2-2.2-3.2-5.5"
            "c0-3.5 2.7-7.2 7.7-11z",
            _ball(22.5, 7.5, 2.1),
            "M17 25.8h11a1.5 1.5 0 0 1 0 3h-11a1.5 1.5 0 0 1 0-3z",
            _BASE,
        ],
        "M25.7 15l-3.7 5.5",
    ),
    "r": (
        [
            "M14.5 35l1.7-17h12.6l1.7 17z",
            "M12.5 8.5h4.5v3.5h3.2v-3.5h4.6v3.5h3.2v-3.5h4.5v7l-3.5 3h-13l-3.5-3z",
            _BASE,
        ],
        "M16.5 15.3h12M17.5 31.5h10",
    ),
    "q": (
        [
            "M14.5 35l-.7-5l-5.8-15.5l7.5 9l-.5-13l5 11.5l2.5-13.5l2.5 13.5l5-11.5l-.5 13"
            "l7.5-9l-5.8 15.5l-.7 5z",
            *(
                _ball(x, y, 1.9)
                for x, y in [(7.5, 13), (14.9, 9.2), (22.5, 7.2), (30.1, 9.2), (37.5, 13)]
            ),
            _BASE,
        ],
        "M16 30q6.5-2.4 13 0",
    ),
    "k": (
        [
            "M21.2 3.8h2.6v2.7h2.7v2.6h-2.7v5h-2.6v-5h-2.7v-2.6h2.7z",
            "M22.5 13q4 .6 4 5l-4 7l-4-7q0-4.4 4-5z",
            "M14.5 35l-.5-5c-4-3-6.5-5.6-6.5-8.7c0-6.3 11.5-7.3 15 2.2"
            "c3.5-9.5 15-8.5 15-2.2c0 3.1-2.5 5.7-6.5 8.7l-.5 5z",
            _BASE,
        ],
        "M16 30.5q6.5-2.4 13 0M22.5 24.5v4.5",
    ),
}
_INK = "#1b1b1f"


def _group(symbol: str, name: str) -> str:
    shapes, details = _DRAWINGS[symbol.lower()]
    color, fill, contrast = (
        ("white", "#fbfaf5", _INK) if symbol.isupper() else ("black", "#3a3a42", "#dddad0")
    )
    paths = "".join(f'<path d="{shape}"/>' for shape in shapes)
    lines = f'<path d="{details}" fill="none" stroke="{contrast}"/>' if details else ""
    return (
        f'<g id="{color}-{name}" class="{color} {name}" fill="{fill}" stroke="{_INK}" '
        f'stroke-width="1.4" stroke-linecap="round" stroke-linejoin="round">{paths}{lines}</g>'
    )


PIECES = {
    symbol: _group(symbol, name)
    for letter, name in zip("pnbrqk", "pawn knight bishop rook queen king".split(), strict=True)
    for symbol in (letter, letter.upper())
}
