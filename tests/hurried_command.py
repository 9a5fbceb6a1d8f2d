"""The ``chesscore`` command for the manual's examples: it reads all its options, and does less.

A search or a job is cut down to a moment, on this machine's processor. Outputs are replaced, as
two examples may name the same one. A command that would not end, or that would change the
installation, stops once its options have been read.
"""

import sys

import click

from chesscore import cli

CEILINGS = {"depth": 3, "time": 0.01, "nodes": 20, "hash_mb": 16, "iterations": 2, "epochs": 1}
REPLACEMENTS = {"scheduler": None, "device": "cpu", "force": True, "max_nodes": 10_000}
GAMES = {"match": 2, "spsa": 2, "selfplay": 40}
ONLY_READ = {"web", "enable", "disable", "bench"}
invoke = click.Command.invoke


def invoke_in_a_hurry(command, context):
    name, options = context.info_name, context.params
    if name in ONLY_READ:
        return 0
    for option in options.keys() & CEILINGS:
        options[option] = options[option] and min(options[option], CEILINGS[option])
    for option in options.keys() & REPLACEMENTS:
        options[option] = REPLACEMENTS[option]
    if options.get("tc"):
        options["tc"] = "1+0.01"
    if name in GAMES:
        options["games"] = GAMES[name]
    if "nodes" in options and not options.get("time"):
        options["nodes"] = CEILINGS["nodes"]
    status = invoke(command, context)
    return 0 if name == "debug" and status == 1 else status  # it is shown a faulty generator


click.Command.invoke = invoke_in_a_hurry
cli.main(sys.argv[1:])
