import doctest
import re

import pytest
from support import ROOT, data_file, needs

PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def marked(page):
    compiles = ">>> from numba" in page.read_text("utf-8")
    return pytest.param(page, marks=[pytest.mark.slow, pytest.mark.unsanitized] * compiles)


@pytest.mark.parametrize(
    "page", [marked(p) for p in PAGES if ">>>" in p.read_text("utf-8")], ids=str
)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if page.stem == "arrays":
        needs("pyarrow")
    if page.stem == "extending":
        needs("numba")
    given = {"folder": data_file("syzygy")} if page.stem == "endgames" else {}
    if page.stem in ("tables", "positions", "openings"):
        for package in "pyarrow", "duckdb", "pandas":
            needs(package)
        given = {"path": data_file("pgn/lichess-2025-05.pgn")}
        given["names"] = data_file("openings/lichess-openings.tsv")
    result = doctest.testfile(
        str(page), False, globs=given, optionflags=doctest.ELLIPSIS, encoding="utf-8"
    )
    assert result.attempted
    assert not result.failed


def test_the_table_of_commands_has_each_one(chesscore_command):
    offered = re.findall(r"(?m)^  (\w+)  ", chesscore_command("--help").out.split("Commands:")[1])
    table = (ROOT / "docs" / "commands.md").read_text("utf-8")
    assert sorted(re.findall(r"(?m)^\| \[`(\w+)`\]", table)) == sorted(offered)
