"""The asyncio client with real engines, and with ones that misbehave."""

import asyncio
import subprocess
import sys

import chess
import chess.engine
import pytest
from support import KIWIPETE, is_running, program, wait_until

import chesscore
from chesscore import Board, IllegalMoveError, engine
from chesscore.engine import Limit, SimpleEngine

pytestmark = pytest.mark.unsanitized

MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
BADLY = """
import os, sys, time
for line in sys.stdin:
    if line.startswith("go"):
        exec(sys.argv[1])
    answers = {"uci": "option name Text type string default\\nuciok", "isready": "readyok"}
    print(answers.get(line.strip(), ""), flush=True)
"""


def badly(action):
    return [sys.executable, "-c", BADLY, action]


async def use(library, protocol, command):
    transport, running = await getattr(library.engine, f"popen_{protocol}")(command)
    board, limit = library.Board(MATE_IN_ONE), library.engine.Limit(depth=4)
    if protocol == "xboard":  # not all of them take a depth
        limit = library.engine.Limit(white_clock=9, black_clock=9)
    played = await running.play(board, limit)
    # python-chess keeps only the first word of an XBoard option's name.
    names = sorted(name.split()[0] for name in running.options)
    answers = [dict(running.id), names, played.move.uci()]
    if protocol == "uci":
        lines = await running.analyse(library.Board(KIWIPETE), limit, multipv=2, game=2)
        answers += [repr([line[key] for key in ("pv", "score", "nodes")]) for line in lines]
    await running.ping()
    await running.quit()
    transport.close()
    return answers


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    ("protocol", "name"), [("uci", "stockfish"), ("xboard", "hoichess"), ("xboard", "phalanx")]
)
def test_real_engines_give_both_libraries_the_same(protocol, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ours, theirs = (asyncio.run(use(lib, protocol, program(name))) for lib in (chesscore, chess))
    assert ours == theirs
    assert ours[2] == "a1a8"


def test_a_cancelled_call_leaves_the_engine_usable():
    async def main():
        _, running = await engine.popen_uci(program("stockfish"))
        for wait in (0, 0.001, 0.05):
            for call in (running.play, running.analyse):
                with pytest.raises(TimeoutError):
                    await asyncio.wait_for(call(Board(), Limit(time=99)), wait)
                assert (await running.play(Board(MATE_IN_ONE), Limit(depth=2))).move.uci() == "a1a8"
        with await running.analysis(Board()) as analysis:
            async for info in analysis:
                if info.get("depth") == 5:
                    break
        assert (await analysis.wait()).move in Board().legal_moves
        await running.quit()
        assert await running.returncode == 0

    asyncio.run(main())


@pytest.mark.parametrize(
    ("action", "error"),
    [
        ("os._exit(3)", engine.EngineTerminatedError),
        ("time.sleep(99)", TimeoutError),
        ("while True: print('info nodes 1', 'x' * 999)", TimeoutError),
        ("while True: print('x' * 9999, end='')", TimeoutError),
    ],
)
def test_a_dead_hung_or_flooding_engine_raises_and_is_gone(action, error):
    async def main():
        transport, running = await engine.popen_uci(badly(action))
        running.timeout = 0.3 if error is TimeoutError else 10
        with pytest.raises(error):
            await running.play(Board(), Limit(time=0.01))
        assert not is_running(transport.get_pid())

    asyncio.run(main())


def test_an_illegal_move_is_in_the_arguments_of_the_error():
    with SimpleEngine.popen_uci(badly("print('bestmove e2e5')")) as running:
        with pytest.raises(engine.EngineError) as caught:
            running.play(Board(), Limit(depth=1))
        running.ping()
    assert isinstance(caught.value.args[0], IllegalMoveError)


def test_the_timeout_covers_writing():
    with SimpleEngine.popen_uci(
        badly("print('bestmove e2e4', flush=True); time.sleep(99)")
    ) as deaf:
        deaf.play(Board(), Limit(depth=1))
        deaf.timeout = 0.3
        with pytest.raises(TimeoutError):
            deaf.play(Board(), Limit(time=0.01), options={"Text": "x" * 500_000})


def test_a_command_of_your_own():
    class Perft(engine.BaseCommand):
        def start(self):
            self._engine.send_line("go perft 2")

        def line_received(self, line):
            if line.startswith("Nodes searched"):
                self.result.set_result(int(line.split()[-1]))
                self.set_finished()

    with SimpleEngine.popen_uci(program("stockfish")) as running:
        assert running.communicate(Perft) == 400
        running.quit()
        assert running.returncode.result() == running.transport.get_returncode() == 0


@pytest.mark.parametrize("ending", [subprocess.Popen.terminate, subprocess.Popen.kill])
def test_an_engine_behind_a_wrapper_does_not_outlive_its_owner(ending):
    hang = "print('info string', os.getpid(), flush=True); time.sleep(99)"
    wrapped = [sys.executable, "-c", f"import subprocess; subprocess.call({badly(hang)!r})"]
    owner = f"""
import time, chesscore as chess
running = chess.engine.SimpleEngine.popen_uci({wrapped!r})
print(running.analysis(chess.Board()).get()["string"], flush=True)
time.sleep(99)
"""
    with subprocess.Popen([sys.executable, "-Pc", owner], stdout=subprocess.PIPE) as process:
        pid = int(process.stdout.readline())
        assert is_running(pid)
        ending(process)
    wait_until(lambda: not is_running(pid), 10)


def test_pondering_is_told_the_clocks_as_they_now_stand():
    async def main():
        running = engine.UciProtocol()
        mock = engine.MockTransport(running)
        mock.expect("uci", ["uciok"])
        await running.initialize()
        sent = []
        mock.expect("ucinewgame")
        mock.expect("isready", ["readyok"])
        mock.expect("position startpos")
        mock.expect("go wtime 9000 btime 5000 winc 1000 binc 2000", ["bestmove e2e4 ponder e7e5"])
        send = running.send_line
        running.send_line = lambda line: send(line) if mock.expectations else sent.append(line)
        limit = Limit(white_clock=9, black_clock=5, white_inc=1, black_inc=2)
        await running.play(Board(), limit, ponder=True)
        return sent[-1].split()

    words = asyncio.run(main())
    assert words[:3] == ["go", "ponder", "wtime"]
    assert 9000 < int(words[3]) <= 10000 and words[4:6] == ["btime", "7000"]


@pytest.mark.parametrize("model", [*chess.engine.WdlModel.__args__])
def test_each_model_has_its_own_curve(model):
    for stage in range(0, 260, 9):
        for centipawns in range(-900, 900, 37):
            ours, theirs = (
                library.engine.Cp(centipawns).wdl(model=model, ply=stage, material=stage).wins
                for library in (chesscore, chess)
            )
            assert ours == theirs


def test_a_search_that_another_call_cuts_short_gives_no_result():
    async def main():
        _, running = await engine.popen_uci(program("stockfish"))
        for call in (running.play, running.analyse):
            calls = [call(Board(), Limit(depth=depth)) for depth in (99, 99, 2)]
            *cut, last = await asyncio.gather(*calls, return_exceptions=True)
            assert [type(one) for one in cut] == [asyncio.CancelledError] * 2
            assert not isinstance(last, BaseException)
        stopped = await running.analysis(Board(), Limit(depth=99))
        stopped.stop()
        await running.ping()
        assert (await stopped.wait()).move in Board().legal_moves
        await running.quit()

    asyncio.run(main())
