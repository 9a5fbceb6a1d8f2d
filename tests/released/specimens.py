"""An object of every public class that can be pickled. Run it to store a release's pickles."""

import io
import pickle
import sys
from collections.abc import Mapping

import numpy as np
from support import SAMPLES

import chesscore as chess
from chesscore import batch, engine, perft, pgn, polyglot, search, svg, syzygy, tables
from chesscore.search import matches, mcts, training

GAME = '[White "W"]\n\n1. e4 { [%clk 0:03:00] } e5 $1 (1... c5 2. Nf3) 2. Nf3 1-0'


def _core():
    board = chess.Board()
    move = board.push_san("e4")
    ending = chess.Termination.CHECKMATE
    yield from (board, move, board.legal_moves, board.pseudo_legal_moves, chess.BaseBoard())
    yield from (chess.Piece(2, True), chess.SquareSet(129), ending, chess.Outcome(ending, True))
    yield from (chess.Status(6), polyglot.Entry(1, 796, 3, 0, move), svg.SvgWrapper("<svg/>"))
    for error in (chess.InvalidMoveError, chess.IllegalMoveError, chess.AmbiguousMoveError):
        yield error("why")


def _games():
    game = pgn.read_game(io.StringIO(GAME))
    yield from (game, game.next(), pgn.GameNode(comment="alone"), game.headers, pgn.SKIP)
    yield from (game.mainline(), game.mainline_moves(), pgn.Arrow(1, 2, color="red"))
    yield from (pgn.Comment("text", clock=1.5), pgn.TimeControl.from_pgn("40/60:30+1"))
    yield from (pgn.TimeControlPart(40, 60), pgn.StringExporter(columns=7), pgn.SkipVisitor())
    yield from (pgn.StringExporterMixin(), pgn.FileExporter(io.StringIO()), pgn.BoardBuilder())
    yield from (pgn.HeadersBuilder(), batch.read_moves(io.StringIO(GAME)))
    yield batch.Boards.start(2).step([2421, -1])


def _engines():
    move, wdl = chess.Move(12, 28), engine.Wdl(1, 2, 3)
    score = engine.PovScore(engine.Cp(5), True)
    yield from (engine.Cp(5), engine.Mate(-2), engine.MateGiven, score, wdl)
    yield from (engine.PovWdl(wdl, False), engine.Limit(time=1, depth=2), engine.INFO_PV)
    yield from (engine.BestMove(move, None), engine.Opponent("N", "GM", 2500, False))
    yield engine.PlayResult(move, None, {"score": score}, resigned=True)
    yield from (engine.Option("Hash", "spin", 1, 1, 9, []), engine.UciOptionMap(Hash=1))
    for error in (engine.EngineError, engine.EngineTerminatedError, engine.AnalysisComplete):
        yield error("why")


def _perft():
    case = perft.Case(1, "start", chess.STARTING_FEN, False, {1: 20})
    wrong = perft.WrongMove("e2e5", "extra", "pawn move", "why")
    fault = perft.Fault("generator", case.fen, [], case.fen, False, 1, [wrong], "cause")
    mismatch = perft.Mismatch(case.fen, 1, 20, 21)
    yield from (case, perft.Check(case, 1, 20, 20, 0.5), wrong, fault, mismatch)
    yield from (perft.Report("mine", [1], 20, mismatch, fault, fault), perft.SubjectError("why"))
    yield perft.stats(chess.Board(), 1)[0]


def _search():
    line = search.Line(engine.PovScore(engine.Cp(5), True), [chess.Move(12, 28)], 3)
    weights, network = search.Weights(), search.Network.load(SAMPLES / "toy-format-1.net")
    book = search.Book(SAMPLES / "book.txt")
    yield from (line, search.Result([line], 9, 0.5), weights, network, book)
    yield search.player("drunk", seed=1, book=book)
    score, control = matches.Score().with_pair(1, 0.5), matches.Control(5, 0.05)
    game = matches.Game("a", "b", "1-0", "normal", "checkmate", GAME)
    yield from (score, control, game, matches.Adjudication(), matches.Sprt(0, 3))
    yield matches.Side("best", {"level": 3}, "a", control)
    yield matches.Standings({("a", "b"): score}, 2, [game])
    lesson = training.Round(10, 1.0, 0.5, 0.6)
    yield from (lesson, training.Training(network, [lesson]), training.Tuning(weights, 9, 0.2, 0.1))


def _reviewed():
    """As the first release left them. A search today would give other scores and comments."""
    game = pgn.read_game(io.StringIO(GAME))
    game.headers.update(Annotator="any version", WhiteAccuracy="100.0", BlackAccuracy="100.0")
    moves = []
    findings = (-25, "g1f3"), (9, "g8f6"), (-20, "g1f3")
    for node, (lead, best) in zip(game.mainline(), findings, strict=True):
        node.set_eval(score := engine.PovScore(engine.Cp(lead), node.turn()))
        line = [chess.Move.from_uci(best)]
        moves.append(search.Judgement(node.move, not node.turn(), score, 0.0, line))
    return game, search.Review(engine.PovScore(engine.Cp(4), True), moves)


def _later():
    yield from (syzygy.Tablebase(), syzygy.MissingTableError("why"))
    yield syzygy.RankedMove(chess.Move(1, 2), 2, 5)
    yield from (kind() for kind in chess.variant.VARIANTS[1:])
    yield chess.variant.CrazyhousePocket("qp")
    yield from (matches.Rating(10.0, 2.0), batch.Batch(*np.eye(4)))
    yield from (matches.Knob("Skill", 1, 0, 9), matches.Spsa({"Skill": 1.5}, 10, [], []))
    game, review = _reviewed()
    yield from (review, review.moves[0], search.Annotated(game, review, None))
    yield from (tables.Counts(2, 1, 40, errors=["why"]), mcts.Result(*np.eye(3)))


def _newest():
    board, order, opening = chess.Board(), search.MoveOrder(), pgn.Opening("A00", "Any")
    order.cutoff(board, chess.Move(8, 16), 3)
    yield from (perft.DeviceError("why"), order, opening, pgn.Openings([(board, opening)]))


def specimens():
    """New ones go at the end, since a stored list is compared with the start of this one."""
    return [*_core(), *_games(), *_engines(), *_perft(), *_search(), *_later(), *_newest()]


def contents(value):
    """What an object holds, as plain values that can be compared."""
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, Mapping):
        return {str(key): contents(item) for key, item in value.items()}
    if isinstance(value, list | tuple | chess.LegalMoveGenerator | chess.PseudoLegalMoveGenerator):
        return list(map(contents, value))
    if isinstance(value, pgn.ChildNode | pgn.Game | pgn.Mainline | BaseException):
        return str(value)
    if isinstance(value, chess.variant.CrazyhousePocket):
        return str(value)
    if isinstance(value, syzygy.Tablebase):
        return value.__reduce__()
    if isinstance(value, search.MoveOrder):
        return value.moves(chess.Board())
    if isinstance(value, search.Player):
        return value.name, [value.choose(chess.Board()) for _ in range(5)]
    if isinstance(value, search.Network | search.Weights):
        return search.evaluate(chess.Board("4k3/pp6/8/8/8/8/P7/R3K3 w"), value)
    if isinstance(value, pgn.GameNode):
        return value.comments
    if isinstance(value, training.Training | training.Tuning):
        return contents(vars(value))
    if type(value).__eq__ is object.__eq__ or isinstance(value, batch.Games):
        return value if callable(value) else contents(getattr(value, "__dict__", {}))
    return value


if __name__ == "__main__":
    sys.stdout.buffer.write(pickle.dumps({"objects": specimens()}, protocol=4))
