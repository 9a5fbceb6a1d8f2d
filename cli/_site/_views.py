"""Between the page's JSON and the library's objects."""

from typing import Any, TypeVar

from chesscore import (
    BB_A1,
    BB_A8,
    BB_H1,
    BB_H8,
    COLOR_NAMES,
    STARTING_FEN,
    Board,
    Move,
    Piece,
    SquareSet,
    parse_square,
    search,
    square_name,
)
from chesscore._explain.overlays import overlays
from chesscore._explain.positions import impossibilities
from chesscore._io.position_files import split_epd
from chesscore.cli._output import score_text
from chesscore.search._players.played_game import (
    RESULTS,
    Ending,
    PlayedGame,
    captured_pieces,
    opening_name,
    resignation,
)

T = TypeVar("T")
Json = dict[str, Any]

MAX_PLIES = 20_000  # more than any legal game has
_CORNERS = {"K": BB_H1, "Q": BB_A1, "k": BB_H8, "q": BB_A8}
_LINE_PLIES = 16


def field(body: Json, name: str, kind: type[T], default: T) -> T:
    value = body.get(name)
    if value is not None and type(value) is not kind:
        raise ValueError(f"{name} must be of type {kind.__name__}")
    return default if value is None else value


def check_length(moves: list[Any]) -> None:
    if len(moves) > MAX_PLIES:
        raise ValueError(f"a game may have at most {MAX_PLIES:,} plies")


def read_game(body: Json) -> PlayedGame:
    record = field(body, "game", dict, {})
    board = split_epd(field(record, "start", str, STARTING_FEN).strip())[0]
    board.chess960 |= field(record, "chess960", bool, False)
    tags = {name: str(value) for name, value in field(record, "tags", dict, {}).items()}
    game, moves = PlayedGame(board, tags), field(record, "moves", list, [])
    check_length(moves)
    for move in moves:
        board.push_uci(str(move))
    if (resigned := record.get("resigned")) in ("white", "black"):
        game.declared = resignation(resigned == "white")
    elif (recorded := record.get("recorded")) in RESULTS:
        game.declared = Ending(recorded, "as recorded")
    return game


def record_of(game: PlayedGame) -> Json:
    return {
        "start": game.board.root().fen(),
        "chess960": game.board.chess960,
        "moves": [move.uci() for move in game.board.move_stack],
    }


def board_at(game: PlayedGame, body: Json) -> Board:
    """The position that the page is showing."""
    board = game.board.copy()
    ply = max(0, field(body, "ply", int, MAX_PLIES))
    for _ in range(len(board.move_stack) - ply):
        board.pop()
    return board


def _move(move: Move) -> Json:
    squares = {"from": square_name(move.from_square), "to": square_name(move.to_square)}
    return {"uci": move.uci(), **squares, "promotion": move.promotion and move.uci()[4]}


def _history(board: Board) -> list[Json]:
    replay, entries = board.root(), []
    for move in board.move_stack:
        entry = {"number": replay.fullmove_number, "color": COLOR_NAMES[replay.turn]}
        entries.append({**entry, "san": replay.san_and_push(move)})
    return entries


def game_view(game: PlayedGame, board: Board) -> Json:
    ending, king = game.ending, board.king(board.turn)
    is_live = not ending and len(board.move_stack) == len(game.board.move_stack)
    return {
        "game": record_of(game),
        "history": _history(game.board),
        "toMove": COLOR_NAMES[game.board.turn],
        "ending": ending and str(ending),
        "pgn": game.pgn(),
        "ply": len(board.move_stack),
        "fen": board.fen(),
        "turn": COLOR_NAMES[board.turn],
        "castling": board.castling_xfen(),
        "pieces": {square_name(s): piece.symbol() for s, piece in board.piece_map().items()},
        "legal": list(map(_move, board.legal_moves)) if is_live else [],
        "last": _move(board.peek()) if board.move_stack and board.peek() else None,
        "check": square_name(king) if king is not None and board.is_check() else None,
        "captured": {
            COLOR_NAMES[color]: [piece.symbol() for piece in pieces]
            for color, pieces in captured_pieces(board).items()
        },
        "opening": opening_name(board),
    }


def result_view(board: Board, result: search.Result) -> Json:
    score = result.score.white()
    return {
        "depth": result.depth,
        "score": score_text(score) if result.depth else None,
        "whiteShare": score.wdl(model="lichess").expectation() if result.depth else None,
        "line": board.variation_san(result.pv[:_LINE_PLIES]),
        "nodes": result.nodes,
        "nps": result.nps,
        "opening": result.opening,
    }


def setup_view(body: Json) -> Json:
    board = Board(None)
    for square, symbol in field(body, "pieces", dict, {}).items():
        board.set_piece_at(parse_square(square), Piece.from_symbol(str(symbol)))
    board.turn = body.get("turn") != "black"
    rights = field(body, "castling", str, "")
    board.castling_rights = sum(corner for letter, corner in _CORNERS.items() if letter in rights)
    return {"fen": board.fen(), "problems": impossibilities(board)}


def bitboards_view(board: Board, square: str) -> Json:
    """Values are text, because JavaScript's numbers have only 53 bits."""
    masks = {**overlays(board), "one piece's attacks": board.attacks_mask(parse_square(square))}
    return {
        name: {
            "hex": f"{mask:#018x}",
            "decimal": str(mask),
            "squares": list(map(square_name, SquareSet(mask))),
        }
        for name, mask in masks.items()
    }
