"""Uses of an engine, written once for both libraries. Each yields what it was given back."""


def game(chess, engine):
    Limit, board = chess.engine.Limit, chess.Board()
    yield dict(engine.id), {name: vars(option) for name, option in engine.options.items()}
    for limit in [
        Limit(depth=3),
        Limit(time=0.5, depth=2),
        Limit(white_clock=65, black_clock=30.5, white_inc=1, black_inc=2, remaining_moves=7),
        Limit(white_clock=60, black_clock=30, clock_id=1),
        Limit(white_clock=50, black_clock=20, clock_id=1),
    ]:
        result = engine.play(board, limit, info=chess.engine.INFO_ALL)
        yield vars(result)
        board.push(result.move)
        board.push(list(board.legal_moves)[-1])
    for _ in range(5):
        board.pop()
    yield vars(engine.play(board, Limit(depth=1), draw_offered=True))
    yield vars(engine.play(board, Limit(nodes=900)))
    yield vars(engine.play(board, Limit(depth=1), game="another", info=chess.engine.INFO_SCORE))
    engine.ping()


def positions(chess, engine):
    Limit = chess.engine.Limit
    passed = chess.Board("4k3/8/8/8/8/8/4P3/4K2R w K - 0 9")
    for move in ("e2e4", "0000", "e1g1"):
        passed.push_uci(move)
    boards = [chess.Board.from_chess960_pos(7), passed.root(), chess.Board()]
    for board in boards + [passed] * ("Hash" in engine.options):
        yield engine.play(board, Limit(depth=1)).move


def options(chess, engine):
    Limit, board = chess.engine.Limit, chess.Board()
    is_uci = "Hash" in engine.options
    if is_uci:
        engine.configure({"Hash": 32, "Style": "Very Wild", "Clear Hash": None, "Book File": "x y"})
    else:
        engine.configure({"memory": 32, "cores": 2, "egtpath syzygy": "a", "Contempt": -2})
        engine.configure({"Learn": False, "Style": "Solid", "Go": None, "random": True})
    engine.play(board, Limit(depth=1), options={"Hash": 8} if is_uci else {})
    engine.play(board, Limit(depth=1))
    for bad in ({"Nothing": 1}, {"Style": "Odd"}, {"MultiPV": 2}):
        try:
            engine.configure(bad)
        except chess.engine.EngineError:
            yield "refused"


def analysis(chess, engine):
    Limit, board = chess.engine.Limit, chess.Board()
    yield engine.analyse(board, Limit(depth=3))
    yield engine.analyse(board, Limit(depth=2), root_moves=list(board.legal_moves)[:2])
    with engine.analysis(board) as running:
        yield running.get()
    yield vars(running.wait()), running.multipv
    yield engine.play(board, Limit(depth=1)).move


def depth_limits(chess, engine):
    Limit, board = chess.engine.Limit, chess.Board()
    for game, limit in enumerate([Limit(time=1), Limit(white_clock=9, black_clock=9)]):
        engine.play(board, Limit(depth=1), game=game)
        yield engine.play(board, limit, game=game).move
        yield engine.play(board, limit, game=game).move
    engine.play(board, Limit(depth=1))
    yield engine.analyse(board, Limit(depth=3))
    yield engine.play(board, Limit(time=1)).move
    engine.play(board, Limit(depth=1))
    yield engine.play(board, Limit(time=1), game="another").move


def pondering(chess, engine):
    board = chess.Board()
    for is_hit in (True, False, True):
        result = engine.play(board, chess.engine.Limit(depth=2), ponder=True)
        yield vars(result)
        board.push(result.move)
        board.push(result.ponder if is_hit else list(board.legal_moves)[-1])
    yield vars(engine.play(board, chess.engine.Limit(depth=2)))


def opponents(chess, engine):
    Limit, Opponent, board = chess.engine.Limit, chess.engine.Opponent, chess.Board()
    engine.send_opponent_information(opponent=Opponent("A B", "GM", 2500, True), engine_rating=99)
    engine.play(board, Limit(depth=1))
    engine.play(board, Limit(depth=1), opponent=Opponent("C", None, None, False))
    engine.play(board, Limit(depth=1), opponent=Opponent("C", None, None, False))
    engine.play(board, Limit(depth=1))
    engine.send_game_result(board, chess.BLACK, "White resigns")
    engine.send_game_result(board, chess.WHITE)
    engine.send_game_result(board, None, None, False)
    engine.send_game_result(board)
    for san in ("f3", "e5", "g4", "Qh4"):
        board.push_san(san)
    engine.send_game_result(board)
    engine.send_game_result(chess.Board("7k/5Q2/6K1/8/8/8/8/8 b"))
    yield engine.play(chess.Board(), Limit(depth=1)).move


ALL = [game, positions, options, analysis, depth_limits, pondering, opponents]
