"""Between the page's JSON and the library's objects."""

import collections
import io
import re
from typing import Any, TypeVar

from chesscore import (
    COLOR_NAMES,
    COLORS,
    STARTING_FEN,
    WHITE,
    Board,
    Move,
    SquareSet,
    parse_square,
    pgn,
    search,
    square_name,
)
from chesscore._explain.overlays import overlays
from chesscore._position_files import split_epd
from chesscore.cli._output import score_text
from chesscore.pgn._door import (
    RESULTS,
    GameEnd,
    PlayedGame,
    captured_pieces,
    read_blocks,
    read_source,
    read_tags,
    resignation,
)
from chesscore.search._players.book import opening_name
from chesscore.search._review.accuracy import expected_points
from chesscore.search._review.judging import Review

T = TypeVar("T")
Json = dict[str, Any]

MAX_PLIES = 20_000  # more than any legal game has
MAX_GAMES = 10_000
_LINE_PLIES = 16
_COMMAND = re.compile(r"\[%[^][]*\]")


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
    if source := field(record, "source", str, ""):
        game.source = read_source(source)
    for move in moves:
        board.push_uci(str(move))
    if (resigned := record.get("resigned")) in ("white", "black"):
        game.declared = resignation(resigned == "white")
    elif (recorded := record.get("recorded")) in RESULTS:
        game.declared = GameEnd(recorded, "as recorded")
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


def _history(tree: pgn.Game, replay: Board) -> list[Json]:
    entries = []
    for node in tree.mainline():
        entry = {"number": replay.fullmove_number, "color": COLOR_NAMES[replay.turn]}
        comment = " ".join(_COMMAND.sub(" ", node.comment).split())
        entries.append({**entry, "san": replay.san_and_push(node.move), "comment": comment})
    return entries


def game_view(game: PlayedGame, board: Board) -> Json:
    """The first few fields are the game's, and the rest are of the position shown."""
    ending, king, tree = game.ending, board.king(board.turn), game.tree()
    is_over = ending and len(board.move_stack) == len(game.board.move_stack)
    return {
        "game": record_of(game),
        "history": _history(tree, game.board.root()),
        "toMove": COLOR_NAMES[game.board.turn],
        "ending": ending and str(ending),
        "pgn": f"{tree}\n",
        "ply": len(board.move_stack),
        "fen": board.fen(),
        "turn": COLOR_NAMES[board.turn],
        "castling": board.castling_xfen(),
        "castlingRooks": list(map(square_name, SquareSet(board.clean_castling_rights()))),
        "pieces": {square_name(s): piece.symbol() for s, piece in board.piece_map().items()},
        "legal": [] if is_over else list(map(_move, board.legal_moves)),
        "last": _move(board.peek()) if board.move_stack and board.peek() else None,
        "check": square_name(king) if king is not None and board.is_check() else None,
        "captured": {
            COLOR_NAMES[color]: [piece.symbol() for piece in pieces]
            for color, pieces in captured_pieces(board).items()
        },
        "opening": opening_name(board),
    }


def result_view(board: Board, result: search.Result) -> Json:
    lines = [
        {
            "score": score_text(line.score.white()),
            "line": board.variation_san(line.pv[:_LINE_PLIES]),
        }
        for line in result.lines
    ]
    is_scored = result.depth or not result.move
    return {
        "depth": result.depth,
        "score": lines[0]["score"] if is_scored else None,
        "whiteShare": expected_points(result.score, WHITE) if is_scored else None,
        "line": lines[0]["line"],
        "lines": lines,
        "nodes": result.nodes,
        "nps": result.nps,
        "opening": result.opening,
    }


def review_view(board: Board, review: Review) -> Json:
    replay, moves = board.root(), []
    for one in review.moves:
        assert one.score
        better = replay.variation_san(one.best) if one.mark else None
        moves.append({"mark": one.mark, "better": better, "score": score_text(one.score.white())})
        replay.push(one.move)
    return {
        "moves": moves,
        "shares": [expected_points(score, WHITE) for score in review.scores if score],
        "accuracy": {COLOR_NAMES[color]: review.accuracy(color) for color in COLORS},
    }


def games_view(body: Json) -> Json:
    """Each game of a text, to choose from."""
    games: list[Json] = []
    for block in read_blocks(io.StringIO(field(body, "text", str, "")), name="the PGN"):
        if len(games) + len(block) > MAX_GAMES:
            raise ValueError(f"that is over {MAX_GAMES:,} games; choose some with chesscore pgn")
        for index in range(len(block)):
            tags = collections.defaultdict(str, read_tags(block, index))
            facts = [tags[name] for name in ("Result", "Event", "Date") if tags[name].strip("?.*")]
            label = ", ".join([f"{tags['White'] or '?'} - {tags['Black'] or '?'}", *facts])
            games.append({"label": label[:200], "text": block.text(index)})
    return {"games": games}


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
