"""``chesscore play``"""

import contextlib
import random
import sys
from pathlib import Path

import click

from chesscore import search
from chesscore._explain.moves import side_name
from chesscore._io.names import check_name
from chesscore._io.writing import creating_text
from chesscore.cli import _options
from chesscore.cli._drawing import draw
from chesscore.cli._output import rate, score_text
from chesscore.pgn._door import PlayedGame, resignation
from chesscore.search._door import Limits, Request
from chesscore.search._players.book import opening_name
from chesscore.search._players.players import ask

_HELP = "Type a move (Nf3 or g1f3), or: undo, hint, moves, flip, fen, resign, save FILE, quit."
_HINT_SECONDS = 0.5


class _Sitting:
    def __init__(
        self, game: PlayedGame, rival: search.Player, color: bool, seconds: float, depth: int | None
    ) -> None:
        self.game, self.board, self.rival, self.color = game, game.board, rival, color
        self.seconds, self.depth = seconds, depth
        self.orientation, self.first_ply = color, len(game.board.move_stack)
        self.file: Path | None = None

    def save_to(self, path: Path, overwrite: bool) -> None:
        check_name(path, "pgn")
        with creating_text(path, overwrite or path == self.file) as file:
            file.write(self.game.pgn().encode())
        self.file = path

    def keep_saved(self) -> None:
        try:
            if self.file:
                self.save_to(self.file, overwrite=True)
        except OSError as error:
            click.echo(f"Cannot save to {self.file}: {error.strerror}. Try save with another name.")

    def show(self) -> None:
        click.echo()
        draw(self.board, self.orientation)
        if self.game.ending:
            click.echo(f"\n{self.game.ending}. You can still undo, save FILE or quit.")

    def think(self, player: search.Player, limits: Limits) -> search.Result:
        self.game.check_not_over()
        return ask(player, Request(self.board, limits).start_clock())

    def let_rival_move(self) -> None:
        result = self.think(self.rival, Limits(depth=self.depth, time=self.seconds))
        assert result.move
        san = self.board.variation_san([result.move])
        self.board.push(result.move)
        facts = f" (book: {opening_name(self.board) or 'not named yet'})" if result.opening else ""
        if result.depth:
            facts = (
                f" (score {score_text(result.score.white())}, depth {result.depth}, "
                f"{result.nodes:,} positions, {rate(result.nodes, result.time)} a second)"
            )
        click.echo(f"{self.rival.name} plays {san}{facts}")

    def on_undo(self) -> None:
        plies = 1 + (self.board.turn == self.color)
        if self.game.declared:
            self.game.declared = None
        elif len(self.board.move_stack) - plies < self.first_ply:
            raise ValueError("you have no move to take back")
        else:
            for _ in range(plies):
                self.board.pop()
        self.show()

    def on_hint(self) -> None:
        result = self.think(search.player("best"), Limits(time=_HINT_SECONDS))
        click.echo(f"Try {self.board.san(result.pv[0])} ({score_text(result.score.white())}).")

    def on_moves(self) -> None:
        click.echo(" ".join(sorted(map(self.board.san, self.board.legal_moves))))

    def on_flip(self) -> None:
        self.orientation = not self.orientation
        self.show()

    def on_fen(self) -> None:
        click.echo(self.board.fen())

    def on_resign(self) -> None:
        self.game.declared = self.game.ending or resignation(self.color)
        click.echo(f"{self.game.ending}. You can still undo, save FILE or quit.")

    def on_help(self) -> None:
        click.echo(_HELP)

    def obey(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        if word.lower() == "save":
            path = Path(rest.strip()).expanduser() if rest.strip() else self.file
            if not path:
                raise ValueError("say where, as in: save game.pgn")
            if path.exists() and path != self.file:
                raise ValueError(f"{path} exists; choose another name")
            try:
                self.save_to(path, overwrite=False)
            except OSError as error:
                raise ValueError(f"cannot save to {path}: {error.strerror or error}") from None
            click.echo(f"Saved to {path}, and kept up to date from now on.")
        elif handler := getattr(self, f"on_{line.lower()}", None):
            handler()
        elif line:
            self.game.play(line)
            if self.game.ending:
                self.show()

    def run(self) -> None:
        click.echo(f"You are {side_name(self.color)}. {_HELP}")
        if self.board.turn == self.color or self.game.ending:
            self.show()
        while True:
            self.keep_saved()
            try:
                if self.board.turn != self.color and not self.game.ending:
                    self.let_rival_move()
                    self.show()
                    continue
                line = input("\n> ").strip()
                if line.lower() in ("quit", "exit"):
                    return
                self.obey(line)
            except ValueError as error:
                click.echo(f"No: {error}{'' if str(error).endswith('?') else '.'}")


@click.command("play", cls=_options.CommandWithMoves, context_settings={"show_default": True})
@click.option(
    "--color", "--colour", type=click.Choice(["white", "black", "random"]), default="white"
)
@click.option("--player", "name", type=click.Choice(search.PLAYERS), default="best")
@click.option("--level", type=int, metavar="1-10", help="How strongly best plays.")
@click.option("--time", default=2.0, metavar="SECONDS", help="The most for a move.")
@click.option("--depth", type=int, metavar="PLIES", help="How deep to search.")
@click.option("--book/--no-book", default=True, help="Use the opening book.")
@click.option("--seed", type=int, metavar="N", help="For a game that can be repeated.")
@_options.fen_option
@_options.moves_option
@_options.chess960_option
@click.option("--pgn", metavar="FILE", help="Save the game here after every move.")
@_options.force_option
def command(
    color: str,
    name: str,
    level: int | None,
    time: float,
    depth: int | None,
    book: bool,
    seed: int | None,
    fen: str,
    moves: tuple[str, ...],
    chess960: bool,
    pgn: str | None,
    force: bool,
) -> None:
    """Play a game in the terminal. Scores are for White."""
    rival = search.player(name, seed, level=level, book=book, time=time, depth=depth)
    is_white = random.Random(seed).random() < 0.5 if color == "random" else color == "white"
    names = ["You", f"chesscore {name}" + (f" level {level}" if level else "")]
    tags = dict(zip(["White", "Black"], names if is_white else names[::-1], strict=True))
    game = PlayedGame(_options.set_up_board(fen, moves, chess960), tags)
    sitting = _Sitting(game, rival, is_white, time, depth)
    if pgn is not None:
        sitting.save_to(Path(pgn), force)
    if sys.stdin.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401 (gives `input` line editing)
    try:
        sitting.run()
    except EOFError:
        click.echo()
    finally:
        if sitting.file:
            sitting.save_to(sitting.file, overwrite=True)
            click.echo(f"The game is in {sitting.file}.")
