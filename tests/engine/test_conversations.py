"""Both libraries must tell an engine the same, and make the same of its answers."""

import re
import sys

import chess
import chess.engine
import conversations
import pytest
import scripted_engine

import chesscore
import chesscore.engine

# Here we follow XBoard's text and python-chess does not: see test_xboard.py.
OUR_OWN = re.compile(r"accepted|rejected|ping|\.$|st (0.5|1|10000)$|time 50$|sd 99|include all")


def hold(conversation, library, protocol, record):
    start = getattr(library.engine.SimpleEngine, f"popen_{protocol}")
    with start([sys.executable, scripted_engine.__file__, str(record)]) as engine:
        answers = [repr(answer) for answer in conversation(library, engine)]
        engine.quit()
    return answers, [line for line in record.read_text().splitlines() if not OUR_OWN.match(line)]


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::ResourceWarning")
@pytest.mark.parametrize("protocol", ["uci", "xboard"])
@pytest.mark.parametrize("conversation", conversations.ALL)
def test_the_same_is_said_and_understood(conversation, protocol, tmp_path):
    ours, theirs = (hold(conversation, lib, protocol, tmp_path / "r") for lib in (chesscore, chess))
    assert ours[1] == theirs[1]
    assert ours[0] == theirs[0]
