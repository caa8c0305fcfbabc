"""Moses's text phrase and reordering tables."""

import logging
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..jit import kernel
from ..ragged import Ragged
from ..strings import MISSING, StringTable, join
from .columns import paste, probability_column
from .growing import GrowingArray, GrowingRagged
from .phrase_pairs import REORDERING_SCORES, PhrasePairs
from .table_fields import CUT_SHORT, SOURCE, TARGET, ends_inside_line, read_rows

__all__ = ["PhrasePairs", "phrase_lines", "read_phrase_table", "read_reordering_table", "reordering_lines"]

_SEPARATOR = b" ||| "
_BATCH = 1 << 16

log = logging.getLogger(__name__)


def read_phrase_table(path: str | Path, vocabulary: StringTable, score_count: int) -> PhrasePairs:
    """The pairs in file order, without reordering scores. Their words are added to `vocabulary`."""
    sources, targets = GrowingRagged(np.int32), GrowingRagged(np.int32)
    scores, alignments = GrowingArray(np.float32, score_count), GrowingRagged(np.uint8, 2)
    for rows in read_rows(path):
        scores.extend(rows.scores(score_count))
        # One pass numbers the words in reading order, wherever the blocks happen to end.
        places = np.sort(np.concatenate([rows.field(SOURCE).values, rows.field(TARGET).values]))
        vocabulary.add(rows.tokens.text, rows.tokens.starts[places], rows.tokens.ends[places])
        sources.extend(rows.words(SOURCE, vocabulary.find))
        targets.extend(rows.words(TARGET, vocabulary.find))
        alignments.extend(rows.links())
    if not scores.rows:
        raise InputError("the phrase table is empty; copy or make it again", path)
    no_reordering = np.zeros((scores.rows, 0), np.float32)
    return PhrasePairs(
        sources.finish(), targets.finish(), scores.finish(), no_reordering, alignments.finish()
    )


def read_reordering_table(path: str | Path, vocabulary: StringTable, pairs: PhrasePairs) -> np.ndarray:
    """The msd-bidirectional-fe scores of each of `pairs`; zeros for those that the file lacks."""
    scores = np.full((pairs.sources.rows, REORDERING_SCORES), np.nan, np.float32)
    index, done = None, 0
    for rows in read_rows(path):
        sources, targets = rows.words(SOURCE, vocabulary.find), rows.words(TARGET, vocabulary.find)
        found = rows.scores(REORDERING_SCORES)
        # Moses writes both tables in one order, and then no index is needed.
        if index is None and _agree(pairs.sources, done, sources) and _agree(pairs.targets, done, targets):
            if done + len(found) > len(scores):
                log.warning("%s goes on after the phrase table's last pair. Is that table cut short?", path)
                scores[done:] = found[: len(scores) - done]
                return scores
            scores[done : done + len(found)] = found
            done += len(found)
        else:
            index = index or _PairIndex(pairs)
            wanted = index.find(sources, targets)
            scores[wanted[wanted != MISSING]] = found[wanted != MISSING]
    if done < len(scores):
        if done and index is None and ends_inside_line(path):
            raise InputError(CUT_SHORT, path)
        (index or _PairIndex(pairs)).copy_to_repeats(scores)
        _zero_missing(scores, path)
    return scores


def phrase_lines(pairs: PhrasePairs, words: Ragged) -> bytes:
    """The pairs as a block of a phrase table. `words` spells the vocabulary."""
    codes, numbers = np.unique(pairs.alignments.values.view("<u2").ravel(), return_inverse=True)
    spellings = StringTable.of(f"{code & 0xFF}-{code >> 8}" for code in codes.tolist())
    links = join(spellings.strings, Ragged(numbers.astype(np.int32), pairs.alignments.offsets))
    return paste([*_sides(pairs, words), probability_column(pairs.scores), links], _SEPARATOR)


def reordering_lines(pairs: PhrasePairs, words: Ragged) -> bytes:
    """The pairs as a block of a reordering table."""
    return paste([*_sides(pairs, words), probability_column(pairs.reordering)], _SEPARATOR)


def _sides(pairs: PhrasePairs, words: Ragged) -> tuple[bytes, bytes]:
    return join(words, pairs.sources), join(words, pairs.targets)


def _agree(whole: Ragged, start: int, part: Ragged) -> bool:
    """Whether `part` equals the rows of `whole` from `start` on, as far as both go."""
    count = min(part.rows, whole.rows - start)
    return all(map(np.array_equal, whole.slice(start, start + count), part.slice(0, count)))


def _zero_missing(scores: np.ndarray, path: str | Path) -> None:
    missing = np.isnan(scores[:, 0])
    if missing.all():
        raise InputError("none of the phrase table's pairs is here; supply its own reordering table", path)
    if missing.any():
        share = f"{missing.sum():,} of {len(missing):,}"
        log.warning("%s lacks %s phrase pairs. As in Moses, their reordering scores are 0.", path, share)
        scores[missing] = 0


class _PairIndex:
    """Finds the first row that holds a pair."""

    def __init__(self, pairs: PhrasePairs):
        self._keys = StringTable()
        self._numbers = np.empty(pairs.sources.rows, np.int32)
        for start in range(0, len(self._numbers), _BATCH):
            sides = pairs.sources.slice(start, start + _BATCH), pairs.targets.slice(start, start + _BATCH)
            self._numbers[start : start + _BATCH] = self._keys.add(*_keys(*sides))
        self._firsts = np.unique(self._numbers, return_index=True)[1]

    def find(self, sources: Ragged, targets: Ragged) -> np.ndarray:
        numbers = self._keys.find(*_keys(sources, targets))
        return np.where(numbers == MISSING, MISSING, self._firsts[numbers])

    def copy_to_repeats(self, scores: np.ndarray) -> None:
        missing = np.flatnonzero(np.isnan(scores[:, 0]))
        scores[missing] = scores[self._firsts[self._numbers[missing]]]


def _keys(sources: Ragged, targets: Ragged) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A byte string for each pair: their text, starts and ends."""
    words = _joined(sources, targets)
    offsets = (sources.offsets + targets.offsets + np.arange(sources.rows + 1)) * words.itemsize
    return words.view(np.uint8), offsets[:-1], offsets[1:]


@kernel
def _joined(sources: Ragged, targets: Ragged) -> np.ndarray:
    """For each pair: the source's length, the source and the target."""
    words = np.empty(len(sources.offsets) - 1 + len(sources.values) + len(targets.values), np.int32)
    used = 0
    for row in range(len(sources.offsets) - 1):
        words[used] = sources.offsets[row + 1] - sources.offsets[row]
        used += 1
        for side in (sources, targets):
            for index in range(side.offsets[row], side.offsets[row + 1]):
                words[used] = side.values[index]
                used += 1
    return words
