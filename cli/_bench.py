"""``chesscore bench``"""

import dataclasses

import click

from chesscore.cli import _options
from chesscore.cli._device import device_option, prepare
from chesscore.cli._output import print_json, print_table, rate
from chesscore.perft._door import Figure, card_number, measure
from chesscore.search._door import bench


@click.command("bench")
@device_option
@_options.json_option
def command(device: str, as_json: bool) -> None:
    """Measure positions a second on this processor, or on a card."""
    kernel, counted_by = prepare(device)
    figures = measure(device)
    result: dict[str, object] = {"kernel": kernel, "device": device}
    summary = f"Perft: the six standard positions, no hash table, {counted_by}."
    if card_number(device) is None:
        searched = Figure(
            "search nodes",
            f"moves made by the search, to depth {bench.DEPTH} in {len(bench.POSITIONS)} positions",
            *bench.run(),
        )
        figures.append(searched)
        result |= {"threads": 1, "signature": searched.counted}
        summary = f"One thread. {summary}\nSearch signature: {searched.counted} nodes."
    if as_json:
        rows = [{**dataclasses.asdict(one), "per_second": one.per_second} for one in figures]
        print_json({**result, "figures": rows})
        return
    print_table(
        ["Figure", ">A second", "What it counts"],
        [(one.name, rate(one.counted, one.seconds), one.meaning) for one in figures],
    )
    click.echo(f"\n{summary}")
