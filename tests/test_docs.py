import doctest
import re

import pytest
from support import ROOT, data_file, needs

PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", [p for p in PAGES if ">>>" in p.read_text("utf-8")], ids=str)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    given = {"folder": data_file("syzygy")} if page.stem == "endgames" else {}
    if page.stem == "tables":
        needs("pyarrow")
        needs("duckdb")
        given = {"path": data_file("pgn/lichess-2025-05.pgn")}
    result = doctest.testfile(
        str(page), False, globs=given, optionflags=doctest.ELLIPSIS, encoding="utf-8"
    )
    assert result.attempted
    assert not result.failed


def test_links_lead_to_files():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
