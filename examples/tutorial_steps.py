"""Writes each step of docs/engine-tutorial.md as a file: python tutorial_steps.py FOLDER"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

TUTORIAL = Path(__file__).parents[1] / "docs" / "engine-tutorial.md"


def changed(program: str, diff: str) -> str:
    for hunk in diff.split("@@\n"):
        lines = hunk.splitlines()
        old, new = ("".join(f"{x[1:]}\n" for x in lines if x[:1] != sign) for sign in "+-")
        if program.count(old) != 1:
            raise ValueError(f"these lines should occur once in the step before:\n{old}")
        program = program.replace(old, new)
    return program


def programs(tutorial: str) -> Iterator[str]:
    """The first listing, and then the program after each change."""
    program = re.findall(r"(?ms)^```python\n(.*?)^```", tutorial)[0]
    yield program
    for diff in re.findall(r"(?ms)^```diff\n(.*?)^```", tutorial):
        yield (program := changed(program, diff))


def write_steps(folder: Path) -> list[Path]:
    """Raises FileExistsError rather than replace a file, which you may have worked on."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for number, program in enumerate(programs(TUTORIAL.read_text("utf-8")), 1):
        paths.append(folder / f"step_{number:02}.py")
        with paths[-1].open("x", encoding="utf-8") as file:
            file.write(program)
    return paths


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        print(*write_steps(Path(sys.argv[1])), sep="\n")
    except OSError as error:
        sys.exit(str(error))
