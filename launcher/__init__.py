"""Where the ``chesscore`` command starts.

It is a package of its own so that ``chesscore run`` can hand over to a program without first
importing chesscore, or anything else.
"""

import os
import sys

STAND_IN = os.path.join(os.path.dirname(os.path.abspath(__file__)), "stand-in")


def hand_down() -> None:
    """The environment is the only thing that spawned workers inherit."""
    others = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    os.environ["PYTHONPATH"] = os.pathsep.join(dict.fromkeys(filter(None, [STAND_IN, *others])))


def become(command: list[str]) -> None:
    """Replaces this process with a program in which ``chess`` is chesscore."""
    hand_down()
    if sys.platform != "win32":
        os.execv(command[0], command)
    else:  # which has no exec
        import signal
        import subprocess

        signal.signal(signal.SIGINT, lambda *_: None)  # the program gets its own Ctrl-C
        sys.exit((subprocess.call(command) + 2**31) % 2**32 - 2**31)  # as a signed number


def main() -> None:
    match sys.argv[1:]:
        case ["run", script, *_] if os.path.isfile(script) and not script.startswith("-"):
            become([sys.executable, *sys.argv[2:]])
        case ["run", "-m" | "-c", target, *_] if not target.startswith("-"):
            become([sys.executable, *sys.argv[2:]])
        case _:
            from chesscore import cli

            cli.main()
