"""Every command writes a file whole, or says that it has not."""

import errno
import gzip
import os
import signal
from pathlib import Path

import numpy as np
import pytest
from support import IS_WINDOWS, posix_only, run_command

from chesscore import Board, batch, pgn, polyglot, search
from chesscore._io.writing import creating
from chesscore.search import training

GAMES = '[White "Réti"]\n\n1. Nf3 d5 2. c4 e6 3. g3 Nf6 4. Bg2 Be7 1-0\n\n' * 40
MATCH = "match easy random --games 4"
SELFPLAY = "selfplay out --games 40 --nodes 20"


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    path = tmp_path_factory.mktemp("samples") / "data"
    assert run_command(*SELFPLAY.replace("out", str(path)).split()).returncode == 0
    return path.read_bytes()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, samples):
    monkeypatch.chdir(tmp_path)
    Path("games.pgn").write_text(GAMES, "utf-8")
    Path("data").write_bytes(samples)


def with_room_for(size, command, **options):
    resource = pytest.importorskip("resource", reason="Windows has no limit on a file's size")

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    return run_command(*command.split(), preexec_fn=limit, env=environment, **options)


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "pgn games.pgn --games out",
        "pgn games.pgn --games out.gz",
        "pgn games.pgn --fens out",
        "pgn games.pgn --arrays out",
        "book games.pgn -o out",
        "suite out --count 3 --depth 1",
        "tune data -o out --iterations 1",
        "train data -o out --width 32 --epochs 1",
        "play --player random --pgn out",
        "perft 4 --journal out",
        f"{MATCH} --pgn out",
        f"{MATCH} --journal out",
        SELFPLAY,
    ],
)
def test_a_full_disk_is_an_error_that_names_the_file(command):
    done = with_room_for(40, command, input="e4\nquit\n")
    assert done.returncode == 2, done.stderr
    assert done.stderr.splitlines()[-1].startswith("chesscore: out")
    assert os.strerror(errno.EFBIG) in done.stderr
    assert "saved" not in done.stdout.lower()
    assert list(Path().rglob("*.part")) == []


def test_self_play_resumes_after_a_full_disk(samples):
    assert with_room_for(len(samples) * 3 // 4, SELFPLAY).returncode == 2
    assert run_command(*SELFPLAY.split()).returncode == 0
    assert Path("out").read_bytes() == samples


def test_a_failed_save_keeps_the_old_file():
    Path("out").write_text("old")
    assert with_room_for(40, "pgn games.pgn --games out --force").returncode == 2
    assert Path("out").read_text() == "old"


@pytest.mark.parametrize(
    "command",
    [
        "pgn games.pgn --fens link",
        "pgn games.pgn --games games.pgn",
        "book games.pgn -o ./games.pgn",
        f"{MATCH} --openings games.pgn --pgn link",
        "train data -o data",
        "tune data -o data",
    ],
)
def test_an_output_never_replaces_an_input(command, chesscore_command, samples):
    Path("link").hardlink_to("games.pgn")
    done = chesscore_command(*command.split(), "--force")
    assert (done.status, "is also an input" in done.err) == (2, True)
    assert (Path("games.pgn").read_text("utf-8"), Path("data").read_bytes()) == (GAMES, samples)


def test_a_file_that_appears_meanwhile_is_kept():
    with pytest.raises(FileExistsError), creating("out", overwrite=False):
        Path("out").write_text("theirs")
    assert Path("out").read_text() == "theirs"


@posix_only("modes, and its symbolic links need privileges")
def test_symbolic_links_and_modes_are_kept(chesscore_command):
    Path("real").touch(0o600)
    Path("out").symlink_to("real")
    assert chesscore_command("pgn", "games.pgn", "--games", "out", "--force").status == 0
    assert "Réti" in Path("real").read_text("utf-8")
    assert Path("out").samefile("real") and Path("real").stat().st_mode & 0o777 == 0o600


def test_a_replaced_file_is_never_changed_in_place(chesscore_command):
    Path("backup").write_text("old")
    Path("out").hardlink_to("backup")
    assert chesscore_command("pgn", "games.pgn", "--games", "out", "--force").status == 0
    assert "Réti" in Path("out").read_text("utf-8") and Path("backup").read_text() == "old"


def test_a_killed_run_s_draft_is_swept_and_a_live_one_is_not():
    Path(".out.0123abcd.part").touch()
    with creating("out", overwrite=True), creating("out", overwrite=True):
        drafts = [path.name for path in Path().glob(".*.part")]
    assert len(drafts) == 2 and ".out.0123abcd.part" not in drafts


def test_text_is_decoded_as_told_and_written_as_utf8(chesscore_command):
    Path("old.pgn").write_text(GAMES, "cp1252")
    refused = chesscore_command("pgn", "old.pgn", "--games", "out.pgn.gz")
    assert (refused.status, "line 1" in refused.err) == (2, True)
    chesscore_command("pgn", "old.pgn", "--games", "out.pgn.gz", "--encoding", "cp1252")
    assert gzip.decompress(Path("out.pgn.gz").read_bytes()).decode().count("Réti") == 40
    assert chesscore_command("book", "old.pgn", "-o", "book").status == 0
    assert chesscore_command(*MATCH.split(), "--openings", "old.pgn").status == 0


def test_a_dash_is_standard_input_or_output():
    done = run_command("pgn", "-", "--games", "-", input="1. e4 e5 *")
    assert done.stdout.strip().endswith("1. e4 e5 *")


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_a_cut_archive_is_an_error(suffix, chesscore_command):
    path = Path(f"out.pgn.{suffix}")
    chesscore_command("pgn", "games.pgn", "--games", path)
    assert len(batch.read_moves(path)) == 40
    path.write_bytes(path.read_bytes()[:-9])
    done = chesscore_command("pgn", path)
    assert (done.status, str(path) in done.err) == (2, True)


def test_a_book_may_be_rewritten_under_its_reader():
    polyglot.write_book("book.bin", pgn.read_games("games.pgn"))
    book = search.Book("book.bin")
    Path("book.bin").write_bytes(b"")
    with pytest.raises((OSError, ValueError), match="book"):
        book.choices(Board())


def test_starting_again_does_not_shrink_mapped_data(chesscore_command):
    chesscore_command(*SELFPLAY.split())
    mapped = np.memmap("out", training.RECORD, "r", offset=32)
    before = mapped.tobytes()
    again = chesscore_command("selfplay", "out", "--games", 1, "--nodes", 20, "--force")
    assert again.status == (2 if IS_WINDOWS else 0)  # which cannot replace a mapped file
    assert mapped.tobytes() == before
