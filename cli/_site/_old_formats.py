"""Games that the page stored in formats 1 and 2: a list of moves, and the PGN that it began as."""

from chesscore import STARTING_FEN
from chesscore.cli._site._fields import Json, field
from chesscore.cli._site._results import declare
from chesscore.cli._site._starts import read_position
from chesscore.cli._site._tree import read_game
from chesscore.pgn import Game, GameNode
from chesscore.pgn._door import RESULTS, natural_end, resignation


def from_old_record(body: Json) -> Game:
    """Where the moves have left their source, its continuation becomes a variation."""
    record = field(body, "record", dict, {})
    start, chess960 = field(record, "start", str, ""), field(record, "chess960", bool, False)
    board = read_position(start or STARTING_FEN, chess960)
    source = field(record, "source", str, "")
    game = read_game(source) if source else Game.from_board(board)
    node: GameNode = game
    for move in map(board.push_uci, map(str, field(record, "moves", list, []))):
        if not node.has_variation(move):
            node.add_variation(move)
        node.promote_to_main(move)
        node = node.variations[0]
    node.variations = []
    natural = natural_end(board)
    game.headers["Result"] = natural.result if natural else "*"
    if (resigned := record.get("resigned")) in ("white", "black"):
        declare(game, resignation(resigned == "white"))
    elif (recorded := record.get("recorded")) in RESULTS:
        game.headers["Result"] = recorded
    return game
