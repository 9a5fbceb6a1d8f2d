import pytest

from chesscore import STARTING_FEN, perft

EPD = STARTING_FEN.removesuffix(" 0 1")


@pytest.mark.parametrize(
    "text",
    [
        f"{STARTING_FEN} ;D1 20 ;D3 8902\n",
        f"\ufeff{STARTING_FEN}; D1 20; D3 8902;\r\n\r\n",
        f"# a comment\n\n  {EPD}  0  1 ; d1\t20 ; d3 8,902\0\n",
        f'{EPD} D1 20; id "a; D2 7"; D3 8902',
    ],
)
def test_spellings(tmp_path, text):
    path = tmp_path / "suite.epd"
    path.write_bytes(text.encode())
    [case] = perft.read_suite(path)
    assert case.board().fen() == STARTING_FEN
    assert case.counts == {1: 20, 3: 8902}


@pytest.mark.parametrize(
    ("line", "named"),
    [
        (STARTING_FEN, "no counts"),
        (f"{STARTING_FEN}; D1 20; D2 4OO", "D2 4OO"),
        (f"{STARTING_FEN}; D1 20; 400", "400"),
        (f"{STARTING_FEN}; D1 20; D1 21", "twice"),
        (f"{STARTING_FEN}; D99 20", "depth"),
        ("8/8 w - -; D1 20", "8 ranks"),
        ("x" * 100_000, "longer"),
    ],
    ids=range(7),
)
def test_a_bad_line_is_named(tmp_path, line, named):
    path = tmp_path / "suite.epd"
    path.write_text(f"{STARTING_FEN}; D1 20\n{line}\n")
    with pytest.raises(ValueError, match=f"line 2: .*{named}"):
        perft.read_suite(path)


@pytest.mark.parametrize(
    "text",
    [
        f"{EPD},20,400,8902",
        f'"{STARTING_FEN}", 20, 400, "8,902",,\r\n,,,\r\n',
        f"{STARTING_FEN};20;400;8902",
        f"{EPD}\t20\t400\t8902",
        f"\ufeffFEN,D1,Depth 2,perft(3),D4\n{EPD},20,400,8902,",
        f"id;fen;3;2;1\nStart;{EPD};8902;400;20",
        f"fen,depth,nodes\n{EPD},1,20\n{EPD},2,400\n{EPD},3,8902",
    ],
)
def test_tables(tmp_path, text):
    (path := tmp_path / "suite.txt").write_bytes(text.encode())
    cases = perft.read_suite(path)
    assert {case.fen for case in cases} == {STARTING_FEN}
    assert sorted(one for case in cases for one in case.counts.items()) == [
        (1, 20),
        (2, 400),
        (3, 8902),
    ]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (f"{EPD},twenty", "line 1: expected a whole number, not 'twenty'"),
        (f"{EPD},3,8902", "line 1: 3 may be a depth or a count"),
        (f"{EPD},20,400\n{EPD},20,4OO", "line 2: .*4OO"),
        (f"{EPD},20\n{EPD}", "line 2: no count"),
        (f"fen,d1\n{EPD},20,400", "line 2: each cell needs a heading"),
        (f"fen,d1,d1\n{EPD},20,21", "line 2: each cell needs a heading"),
        (f"fen,depth,nodes\n{EPD},3", "line 2: expected a whole number"),
        (f"fen,d1,captures\n{EPD},20,0", "line 1: .*captures"),
    ],
)
def test_a_bad_row_is_named(tmp_path, text, named):
    (path := tmp_path / "suite.csv").write_text(text)
    with pytest.raises(ValueError, match=named):
        perft.read_suite(path)
