"""The XBoard client against the protocol's text, and against real engines."""

import asyncio

import pytest
from support import program

from chesscore import BB_CORNERS, STARTING_FEN, Board, Move, Piece, engine, parse_square, variant
from chesscore.engine import Cp, EngineError, Limit, Mate, SimpleEngine
from chesscore.engine._xboard_text import read_thinking

pytestmark = pytest.mark.unsanitized

E4 = Move.from_uci("e2e4")
USUAL = "ping=1 setboard=1"
MATE_IN_TWO = "r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq - 1 1"
CLOCKS = Limit(white_clock=60, black_clock=30, white_inc=1.5, clock_id=1)


class Pretender(engine.MockTransport):
    """Answers by a command's first word, and keeps all that it is told."""

    def __init__(self, protocol, features, answers):
        super().__init__(protocol)
        self.heard = []
        self.answers = {"go": "move e2e4", "analyze": "5 10 1 100 e2e4", **answers}
        self.answers["protover"] = f"feature {features} done=1"

    def _answers(self, line):
        self.heard.append(line)
        word = line.split()[0]
        return [line.replace("ping", "pong") if word == "ping" else self.answers.get(word, "")]


def talk(*calls, features=USUAL, **answers):
    """For each call, its result or error and the lines that it sent. The handshake comes first."""

    async def main():
        running = engine.XBoardProtocol()
        pretender, outcomes = Pretender(running, features, answers), []
        for call in [lambda it: it.initialize(), *calls]:
            [result] = await asyncio.gather(call(running), return_exceptions=True)
            outcomes.append((result, [one for one in pretender.heard if "ping " not in one]))
            pretender.heard.clear()
        return outcomes

    return asyncio.run(asyncio.wait_for(main(), 20))


def play(limit, board=None, **more):
    return lambda running: running.play(board or Board(), limit, **more)


def analyse(limit, board=None):
    return lambda running: running.analyse(board or Board(), limit)


def timing(lines):
    return [one for one in lines if one.split()[0] in "new level st sd depth nps time otim".split()]


def test_each_feature_gets_a_reply():
    [(_, sent)] = talk(features='ping=1 san=1 sigint=0 odd=1 option="nonsense" option="A -check 1"')
    assert sent[2:] == [
        *("accepted ping", "rejected san", "accepted sigint", "rejected odd"),
        *("rejected option nonsense", "accepted option", "accepted done"),
    ]


def test_no_limit_outlasts_its_search():
    limits = [Limit(nodes=500), Limit(time=0.5), Limit(depth=3), CLOCKS, CLOCKS]
    limits += [Limit(time=2), CLOCKS]
    clocks = ["time 6000", "otim 3000"]
    assert [timing(sent) for _, sent in talk(*map(play, limits), features=f"{USUAL} nps=1")][
        1:
    ] == [
        ["new", "nps 1", "st 500"],
        ["new", "st 1", "time 50"],
        ["st 10000", "sd 3"],
        ["sd 99", "level 0 1:00 1", *clocks],
        clocks,
        ["st 2"],
        ["level 0 1:00 1", *clocks],
    ]


def test_what_an_engine_lacks_is_not_sent():
    _, (played, sent), (refusal, _) = talk(
        play(CLOCKS), analyse(Limit(depth=1)), features="time=0 analyze=0"
    )
    assert (played.move, timing(sent)) == (E4, ["new", "level 0 1:00 1"])
    assert "analyze feature" in str(refusal)


@pytest.mark.parametrize("limit", [Limit(time=0.01), Limit(nodes=90)])
def test_we_watch_a_limit_that_the_engine_cannot_be_given(limit):
    _, (played, sent) = talk(play(limit), go="5 10 1 100 e2e4", **{"?": "move e2e4"})
    assert (played.move, sent[-1]) == (E4, "?")
    assert not any(line.startswith("nps") for line in sent)


@pytest.mark.parametrize("form", ["Error (unknown command): {}", "Illegal move: {} 1"])
def test_an_error_matters_only_if_its_command_does(form):
    optional = {word: form.format(word) for word in "post easy time otim computer name".split()}
    opponent = engine.Opponent("A", None, None, True)
    call = play(CLOCKS, opponent=opponent, info=engine.INFO_ALL)
    assert talk(call, **optional)[1][0].move == E4
    for word in ("level", "new", "go"):
        refusal = talk(call, **{word: form.format(word)})[1][0]
        assert isinstance(refusal, EngineError) and word in str(refusal)
    refusal, sent = talk(analyse(Limit(depth=9)), analyze=form.format("analyze"))[1]
    assert isinstance(refusal, EngineError) and "exit" not in sent


@pytest.mark.parametrize(
    "complaint", ["tellusererror Illegal position", "illegal move", "Illegal move (no move)e2e4"]
)
def test_the_move_of_a_refused_search_is_not_the_next_ones(complaint):
    calls = play(Limit(time=1), Board(MATE_IN_TWO)), play(Limit(time=1))
    _, (refusal, _), (played, sent) = talk(*calls, setboard=f"{complaint}\nmove d2d4")
    assert (type(refusal), played.move, sent[0]) == (EngineError, E4, "new")


def test_another_word_for_a_depth():
    calls = play(Limit(depth=3)), play(Limit(depth=4))
    _, (_, first), (_, second) = talk(*calls, sd="Illegal move: sd 3")
    assert (timing(first)[-2:], timing(second)[-1:]) == (["sd 3", "depth 3"], ["depth 4"])
    refusal = talk(calls[0], sd="Illegal move: sd 3", depth="Illegal move: depth 3")[1][0]
    assert isinstance(refusal, EngineError)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("1. ... e2e4\nMy move is : e2e4", (E4, False, False)),
        ("1. d2d4\n1 ... e4", (E4, False, False)),
        ("I offer a draw\nmove e4", (E4, False, True)),
        ("tellall I never offer a draw\nmove e4", (E4, False, False)),
        ("White resigns", (None, True, False)),
        ("computer resigns", (None, True, False)),
        ("game is a draw by the 50 move rule", (None, False, True)),
    ],
)
def test_older_ways_to_answer(answer, expected):
    played = talk(play(Limit(time=1)), go=answer)[1][0]
    assert (played.move, played.resigned, played.draw_offered) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("5. 10 3 100 e2e4", {"time": 3, "depth": 5}),
        ("5 10 3 100 7 900 2\te4", {"time": 0.03, "seldepth": 7, "nps": 900, "tbhits": 2}),
        ("5 10 3 100 2\t1. e4", {"tbhits": 2, "seldepth": None, "pv": [E4]}),
        ("5 10 3 100 e4 !", {"lowerbound": True, "pv": [E4]}),
        ("5 10 3 100 (-) 1. e4", {"upperbound": True, "pv": [E4]}),
        *((f"5 {n} 3 9 e4", {"score": Mate(2)}) for n in (100002, 999996, 99997, 29997, 9997)),
        *((f"5 {n} 3 9 e4", {"score": Mate(-1)}) for n in (-100001, -999997, -29998)),
        ("5 5000 3 9 e4", {"score": Cp(5000)}),
    ],
)
def test_thinking(line, expected):
    info = read_thinking(line, Board(), engine.INFO_ALL)
    info["score"] = info["score"].white()
    assert {name: info.get(name) for name in expected} == expected


@pytest.mark.parametrize(
    "fen",
    [
        MATE_IN_TWO,
        "4k3/8/8/8/3Pp3/8/8/4K2R b - d3",
        "r3k2r/8/8/8/8/8/8/R3K2R w - -",
        "r3k2r/8/8/8/8/8/8/R3K2R b Kq -",
    ],
)
def test_positions_without_setboard(fen):
    sent = talk(analyse(Limit(depth=1), Board(fen)), features="ping=1")[1][1]
    board, color = Board(None), True
    board.turn = "a2a3" not in sent[: sent.index("edit")]
    for line in sent[sent.index("#") + 1 : sent.index(".")]:
        if line == "c":
            color = False
        else:
            piece = Piece.from_symbol(line[0] if color else line[0].lower())
            board.set_piece_at(parse_square(line[1:]), piece)
    board.castling_rights = BB_CORNERS
    board.castling_rights = board.clean_castling_rights()
    for uci in sent[sent.index(".") + 1 : sent.index("post")]:
        board.push_uci(uci)
    assert board.epd() == Board(fen).epd()


def test_rights_that_no_move_can_lose_are_refused():
    call = play(Limit(time=1), Board(STARTING_FEN.replace("KQkq", "kq")))
    assert "castling rights" in str(talk(call, features="ping=1")[1][0])


@pytest.mark.parametrize(
    ("declared", "plays"), [("", True), ('variants="normal, atomic"', True), ("variants=x", False)]
)
def test_variants(declared, plays):
    call = play(Limit(time=1), variant.AtomicBoard())
    outcome, sent = talk(call, features=f"{USUAL} {declared}")[1]
    assert ("variant atomic" in sent, isinstance(outcome, EngineError)) == (plays, not plays)


def test_a_finished_game_needs_no_answer():
    mated = Board("R6k/8/6K1/8/8/8/8/8 b")
    calls = play(Limit(depth=1), mated), analyse(Limit(depth=9), mated)
    _, (played, _), (info, _) = talk(*calls, go="", analyze="")
    assert (played.move, info["score"].black()) == (None, Mate(0))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hoichess", "phalanx", "sjeng", "gnuchess", "fairymax"])
def test_real_engines_play_and_analyse(name, tmp_path):
    with SimpleEngine.popen_xboard(program(name), cwd=tmp_path, timeout=30) as running:
        board = Board()
        info = running.analyse(board, Limit(depth=4))
        assert info["depth"] >= 4 and info["pv"][0] in board.legal_moves
        with running.analysis(board):
            pass
        board.set_fen(MATE_IN_TWO)
        assert running.analyse(board, Limit(depth=6))["score"].white() == Mate(2)
        board.push_san("Nf6+")
        assert running.analyse(board, Limit(time=0.3))["score"].black() == Mate(-1)
        board.pop()
        for san in ("Nf6+", "gxf6", "Bxf7#"):
            assert board.san_and_push(running.play(board, Limit(depth=5)).move) == san
        board = Board("8/8/8/2k5/3Pp3/8/7P/3K4 b - d3")
        board.push_san("exd3")
        assert running.play(board, Limit(time=0.1)).move in board.legal_moves
        board.reset()
        limits = [Limit(depth=3), Limit(white_clock=2, black_clock=2), Limit(depth=2)]
        while board.ply() < 24 and not board.is_game_over(claim_draw=True):
            board.push(running.play(board, limits[board.ply() % 3]).move)
            if board.ply() % 10 == 0:
                assert running.analyse(board, Limit(depth=3))["pv"][0] in board.legal_moves
        running.quit()
