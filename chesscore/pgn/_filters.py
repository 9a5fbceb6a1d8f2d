"""Choosing games by their tags and positions, and leaving out duplicates."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

from chesscore._io.files import NOTES
from chesscore._machine.threads import Spread
from chesscore.pgn._filter_tests import Check, Wanted, advice_on, from_mapping
from chesscore.pgn._filter_text import parse_filters
from chesscore.pgn._headers import Headers, trusted_headers
from chesscore.pgn._opening_index import OpeningIndex
from chesscore.pgn._reader.parser import read_tags
from chesscore.pgn._reader.splitting import Block
from chesscore.pgn._sieve import IDENTIFYING_TAGS, SeenGames, Sieve, fingerprints

Filter: TypeAlias = str | Sequence[str] | Callable[[Headers], object] | Mapping[str, Wanted] | None
Chosen: TypeAlias = tuple[Block, Sequence[int]]  # with the indices of some of its games
_MOST_NOTES = 10


def note_missing_tags(tags: Iterable[str]) -> None:
    """A tag that no game had is probably misspelt."""
    for tag in sorted(tags):
        NOTES.warning("no game has a %s tag; check its spelling and letter case", tag)


class Selection:
    """A filter at work on some Blocks. `duplicates` counts the games that `unique` left out."""

    def __init__(
        self, where: Filter = None, unique: bool = False, openings: OpeningIndex | None = None
    ) -> None:
        self._function, steps = None, []
        where = [where] if isinstance(where, str) else where
        if isinstance(where, Mapping):
            steps = from_mapping(where)
        elif where is None or callable(where):
            self._function = where
        elif isinstance(where, list | tuple) and all(isinstance(text, str) for text in where):
            steps = parse_filters(where)
        else:
            raise TypeError(f"where must be text, a dict of tags or a function, not {where!r}")
        steps = steps if openings else [test._replace(column="") for test in steps]
        self._sieve = Sieve(steps, openings) if steps else None
        self._steps = steps
        self._unseen = self.tags_tested()
        self._seen_games = SeenGames() if unique else None
        self._games = self.duplicates = 0

    def tags_read(self) -> set[str] | None:
        """Those that a table's rows should bring, or None for all."""
        tags = {test.tag for test in self._steps if test.tag and not test.column}
        return None if self._function else tags.union(IDENTIFYING_TAGS if self._seen_games else [])

    def tags_tested(self) -> set[str]:
        """Those without which the filter makes no sense."""
        tests = (test for test in self._steps if test.tag and not test.column)
        return {test.tag for test in tests if test.check != Check.USUAL_CHESS}

    def _by_function(self, block: Block) -> Chosen:
        """On the caller's thread."""
        indices = range(len(block))
        self._games += len(block)
        if function := self._function:
            return block, [i for i in indices if function(trusted_headers(read_tags(block, i)))]
        return block, indices

    def _natively(
        self, block: Block, chosen: Sequence[int]
    ) -> tuple[Block, Sequence[int], set[str], bytes]:
        chosen, tags = self._sieve.among(block) if self._sieve else (chosen, set())
        return block, chosen, tags, fingerprints(block, chosen) if self._seen_games else b""

    def sift(self, blocks: Iterable[Block], spread: Spread) -> Iterator[Chosen]:
        """Each Block, with the games in it that pass."""
        # Not `map`, which would take a function's StopIteration for the end of the file.
        candidates = (self._by_function(block) for block in blocks)
        if not self._sieve and not self._seen_games:
            yield from candidates
            return
        for block, chosen, tags, prints in spread(self._natively, candidates):
            self._unseen -= tags
            new = self._seen_games.first_sightings(prints, chosen) if self._seen_games else chosen
            self.duplicates += len(chosen) - len(new)
            yield block, new

    def finish(self) -> None:
        """Notes whatever may have kept the filter from finding what was meant."""
        if not (self._sieve and self._games):
            return
        for tag in sorted(self._unseen):
            NOTES.warning("no game has a %s tag%s", tag, advice_on(tag))
        for doubt in self._sieve.doubts.values():
            NOTES.warning("%s; other games may have the same fault", doubt)
        explained = self._unseen | self._sieve.doubts.keys()
        notes = dict.fromkeys(test.note for test in self._steps if test.tag not in explained)
        met = {test.note for test in itertools.compress(self._steps, self._sieve.matches)}
        for note in [note for note in notes if note and note not in met][:_MOST_NOTES]:
            NOTES.warning("%s", note)
