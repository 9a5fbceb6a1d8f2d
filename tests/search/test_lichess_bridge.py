"""What lichess-bot sends, through the client that it uses, with the manual's configuration."""

import logging
import re
import sys

import chess
import chess.engine
import pytest
import yaml
from support import ROOT, installed_script

import chesscore

MANUAL = (ROOT / "docs" / "lichess.md").read_text("utf-8")
OURS, OWN = (
    yaml.safe_load(text)["engine"] for text in re.findall(r"(?s)```yaml\n(.*?)```", MANUAL)
)
COMMANDS = {
    "ours": [installed_script(OURS["name"])],
    "own": [sys.executable, str(ROOT / "examples" / OWN["name"])],
}

pytestmark = pytest.mark.unsanitized


def sound_move_other_than(expected, board):
    ours = chesscore.Board(board.fen(), chess960=board.chess960)
    others = [move for move in ours.legal_moves if move != expected] or None
    found = chesscore.search.Searcher().search(ours, depth=6, root_moves=others)
    return board.parse_uci(found.move.uci())


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
@pytest.mark.parametrize(
    "start", [chess.Board(), chess.Board.from_chess960_pos(2)], ids=["standard", "960"]
)
def test_a_game_as_the_bridge_plays_it(command, start, caplog):
    caplog.set_level(logging.DEBUG, "chess.engine")
    board = start.copy()
    with chess.engine.SimpleEngine.popen_uci(command, timeout=20) as engine:
        assert engine.id["name"]
        engine.configure(OURS["uci_options"])
        limit = chess.engine.Limit(time=0.3)  # the bridge gives the first move ten seconds
        for turn, clock in enumerate([1, 0.5, 0.5, 0.001, 0.5, 0.001]):
            played = engine.play(board, limit, info=chess.engine.INFO_ALL, ponder=OURS["ponder"])
            assert played.move in board.legal_moves
            assert turn or "score" in played.info
            board.push(played.move)
            is_hit = played.ponder and turn % 2 == 0
            board.push(played.ponder if is_hit else sound_move_other_than(played.ponder, board))
            limit = chess.engine.Limit(
                white_clock=clock, black_clock=clock, white_inc=0, black_inc=0
            )
        engine.ping()
        engine.quit()
    for sent in ("go movetime", "go ponder", "<< ponderhit", "<< stop", "wtime 1 "):
        assert sent in caplog.text
    assert ("UCI_Chess960 value true" in caplog.text) == start.chess960
    assert not [record for record in caplog.records if record.levelno > logging.DEBUG]


def test_a_bot_takes_the_one_option_that_the_manual_keeps():
    bot = "from chesscore import search; search.serve_uci(lambda board, turn: turn.root_moves[0])"
    with chess.engine.SimpleEngine.popen_uci([sys.executable, "-P", "-c", bot]) as engine:
        engine.configure({"Move Overhead": OURS["uci_options"]["Move Overhead"]})
        only = chess.Move.from_uci("a2a3")
        limit = chess.engine.Limit(white_clock=1, black_clock=1)
        assert engine.play(chess.Board(), limit, ponder=True, root_moves=[only]).move == only


def test_the_bridges_default_options_need_no_edit():
    options = {"Move Overhead": 100, "Threads": 4, "Hash": 512}
    with chess.engine.SimpleEngine.popen_uci(COMMANDS["ours"]) as engine:
        engine.configure({**options, "SyzygyPath": "./syzygy/", "UCI_ShowWDL": True})
        assert (
            engine.analyse(chess.Board(), chess.engine.Limit(depth=3))["wdl"].white().total()
            == 1000
        )
