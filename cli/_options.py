"""Options that several commands share."""

import functools
import logging
import re
from collections.abc import Callable
from typing import Any, TypeVar

import click

import chesscore
from chesscore import Board, IllegalMoveError
from chesscore._board.intake import board_from_fen
from chesscore._io.extras import import_extra
from chesscore._io.files import NOTES
from chesscore._io.names import check_name

F = TypeVar("F", bound=Callable[..., Any])

_BETWEEN_MOVES = re.compile(r"(?<!\S)(?:\d+[.…]+|\.+|e\.?p\.?(?!\S))")


def _quieten_dask(context: click.Context, _: click.Parameter, address: str | None) -> str | None:
    """It logs tracebacks when it loses its scheduler, which the job reports in one line."""
    if address is not None:
        import_extra("distributed", "cluster")
        for name in list(logging.root.manager.loggerDict):
            if name.startswith(("distributed", "tornado", "asyncio")):
                logger = logging.getLogger(name)
                context.call_on_close(functools.partial(logger.setLevel, logger.level))
                logger.setLevel(logging.CRITICAL)
    return address


def holding(content: str) -> Callable[[click.Context, click.Parameter, str | None], str | None]:
    """An output's `callback`, which refuses a name that promises another format."""

    def check(context: click.Context, _: click.Parameter, path: str | None) -> str | None:
        check_name(path or "", content)
        return path

    return check


def file_option(*names: str, content: str, help: str, required: bool = False) -> Callable[[F], F]:
    """For a file to write."""
    check = holding(content)
    return click.option(*names, metavar="FILE", callback=check, help=help, required=required)


def output_option(content: str, help: str) -> Callable[[F], F]:
    return file_option("-o", "--output", content=content, help=help, required=True)


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")
threads_option = click.option(
    "--threads", default=1, show_default=True, metavar="N", help="Threads to use."
)
search_hash_option = click.option(
    "--hash", "hash_mb", default=16, show_default=True, metavar="MB", help="Hash table size."
)
journal_option = click.option(
    "--journal", metavar="FILE", help="Record finished work here, and resume from it."
)
scheduler_option = click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Run on the Dask cluster with this scheduler.",
    callback=_quieten_dask,
)
protocol_option = click.option(
    "--protocol",
    type=click.Choice(["uci", "perftree", "python"]),
    help="How to talk to the engine.  [default: python for module:function, else uci]",
)
evaluate_option = click.option(
    "--evaluate", metavar="WHICH", help="network, classical, or a file from train or tune."
)
engine_option = click.option(
    "--engine", metavar="COMMAND", help="Another engine, as in stockfish,Hash=64 or bots.py:Mine."
)
syzygy_option = click.option("--syzygy", metavar="FOLDER", help="Syzygy tablebases to use.")
seed_option = click.option(
    "--seed", default=0, show_default=True, metavar="N", help="Seed for what is random."
)
encoding_option = click.option("--encoding", metavar="NAME", help="If the text is not UTF-8.")
pieces_option = click.option(
    "--pieces", metavar="LETTERS", help="The games' letters for KQRBN, such as KDTLS for German."
)
force_option = click.option("--force", is_flag=True, help="Replace files that exist.")
where_option = click.option(
    "--where",
    multiple=True,
    metavar="TEST",
    help="Keep games that pass: Tag=text, Tag!=text, Tag~part, Tag>=number, Tag=low..high, "
    "player~name, plies>=20, position=FEN, pattern='Nd5 pd6' or material=KRPvKR, joined by and, "
    "or, not and brackets.",
)
fen_option = click.option(
    "--fen", default="startpos", metavar="FEN", help="The position.  [default: the start]"
)
moves_option = click.option(
    "--moves", multiple=True, metavar="MOVE...", help="Moves to make first, in UCI or SAN."
)
chess960_option = click.option(
    "--chess960", is_flag=True, help="Chess960 castling; implied by rights that need it."
)
variant_option = click.option(
    "--variant", metavar="NAME", help="Other rules, such as atomic or crazyhouse."
)


class CommandWithMoves(click.Command):
    """Lets ``--moves`` take several words, and a negative number reach its argument's check."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        valued = {
            name
            for option in self.params
            if isinstance(option, click.Option) and not option.is_flag
            for name in option.opts
        }
        options: list[str] = []
        numbers: list[str] = []
        for word in args:
            if options and options[-1] in valued and not word.startswith("--"):
                options.append(word)
            elif re.fullmatch(r"-?\d+", word) and word != "0000":
                numbers.append(word)
            elif options[-2:-1] == ["--moves"] and not word.startswith("-"):
                options[-1] += f" {word}"
            elif word != "--":
                options.append(word)
        return super().parse_args(ctx, [*options, "--", *numbers] if numbers else options)


def take_searcher(given: dict[str, Any]) -> "chesscore.search.Searcher":
    """Removes the options that it is made of."""
    names = ("hash_mb", "threads", "evaluate", "syzygy")
    return chesscore.search.Searcher(**{name: given.pop(name) for name in names})


def set_up_board(
    fen: str, moves: tuple[str, ...], chess960: bool, variant: str | None = None
) -> Board:
    kind = chesscore.variant.find_variant(variant) if variant else Board
    board = board_from_fen(kind.starting_fen if fen == "startpos" else fen, chess960, kind)
    if board.chess960 and not chess960 and set(fen.split()[2]) <= set("KQkq"):
        NOTES.warning("only Chess960 has these castling rights, so --chess960 is implied")
    words = _BETWEEN_MOVES.sub(" ", " ".join(moves)).replace(",", " ").split()
    for number, word in enumerate(words, 1):
        from chesscore.pgn._door import read_typed  # most commands need no PGN otherwise

        try:
            board.push(read_typed(board, word))
        except ValueError as error:
            verdict = "illegal: " * isinstance(error, IllegalMoveError)
            reason = verdict + str(error).removeprefix("illegal san: ")
            raise ValueError(f"--moves, move {number}: {reason}") from None
    return board
