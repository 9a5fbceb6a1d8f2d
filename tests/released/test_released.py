"""Programs keep working, and their pickles keep loading."""

import json
import pickle

import pytest
from specimens import contents, specimens
from support import SAMPLES, run_python
from surface import public_classes, surface

SURFACE = SAMPLES / "surface-0.1.json"
# With how many objects each holds. The first is from before classes had their public names.
PICKLES = {"objects-0.1.pickle": 74, "objects-0.1.0.pickle": 96}
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
# These are abstract, or hold a process, a lock or native memory.
NOT_PICKLED = """
    BaseVisitor Boards ByColor GameBuilder InfoDict MemoryMappedReader Score Searcher
    SimpleAnalysisResult SimpleEngine ZobristHasher AnalysisResult BaseCommand CommandState
    MockTransport Protocol UciProtocol XBoardProtocol TimeControlType Turn Loader
    ChessEnv SingleChessEnv Player Tree
""".split()
# CHANGELOG.md gives the upgrade step.
NEW_DEFAULTS = {
    "chesscore.batch.Loader": ["relative has another default"],
    "chesscore.search.mcts.Player": ["relative has another default"],
    "chesscore.search.mcts.search": ["relative has another default"],
    "chesscore.search.training.train": ["rate has another default", "decay has another default"],
}


def breaks(old, new):
    """How a call that fitted the old parameters could fail with the new, or change meaning."""
    now = {name: (place, kind, default) for place, (name, kind, *default) in enumerate(new)}
    for place, (name, kind, *default) in enumerate(old):
        if kind.startswith("VAR_"):
            continue  # named parameters may take over from these
        new_place, new_kind, new_default = now.pop(name, (None, None, None))
        if new_kind not in (kind, "POSITIONAL_OR_KEYWORD"):
            yield f"{name} is gone, or is passed differently"
        elif kind in POSITIONAL and new_place != place:
            yield f"{name} has moved"
        elif default and default != new_default:
            yield f"{name} has another default"
    if not any(kind.startswith("VAR_") for _, kind, *_ in old):
        for name, (_, kind, default) in now.items():
            if not default and not kind.startswith("VAR_"):
                yield f"{name} is new and required"


def test_everything_released_is_still_offered():
    released, offered = json.loads(SURFACE.read_text()), surface()
    assert sorted(released.keys() - offered.keys()) == []
    broken = {
        name: reasons
        for name, old in released.items()
        if old is not None and (reasons := list(breaks(old, offered[name] or [])))
    }
    assert broken == NEW_DEFAULTS


@pytest.mark.parametrize(
    "new",
    [
        [["a", POSITIONAL[1]]],
        [["b", POSITIONAL[1], "1"], ["a", POSITIONAL[1]]],
        [["a", POSITIONAL[1]], ["b", POSITIONAL[1], "2"]],
        [["a", POSITIONAL[1]], ["b", "KEYWORD_ONLY", "1"]],
        [["a", POSITIONAL[1]], ["b", POSITIONAL[1], "1"], ["c", "KEYWORD_ONLY"]],
    ],
)
def test_a_changed_signature_is_noticed(new):
    assert list(breaks([["a", POSITIONAL[1]], ["b", POSITIONAL[1], "1"]], new))


@pytest.mark.parametrize(("name", "count"), PICKLES.items())
def test_released_pickles_load_whole(name, count):
    stored = pickle.loads((SAMPLES / name).read_bytes())["objects"]
    for loaded, expected in zip(stored, specimens()[:count], strict=True):
        assert (type(loaded), contents(loaded)) == (type(expected), contents(expected))


@pytest.mark.parametrize("name", PICKLES)
def test_released_pickles_load_in_a_process_that_has_imported_nothing(name):
    done = run_python(f"import pickle; pickle.load(open({str(SAMPLES / name)!r}, 'rb'))")
    assert (done.returncode, done.stderr) == (0, "")


def test_no_public_class_names_a_private_module():
    assert [name for name, kind in public_classes().items() if "._" in kind.__module__] == []


def test_every_class_has_a_specimen_that_can_be_pickled():
    objects = specimens()
    lacking = {
        kind.__name__
        for kind in public_classes().values()
        if not any(kind in type(one).__mro__ for one in objects)
    }
    assert lacking <= set(NOT_PICKLED)
    for one in objects:
        assert contents(pickle.loads(pickle.dumps(one))) == contents(one)
