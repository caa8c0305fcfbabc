"""A metric bound to its references: text to sufficient statistics, and their sums to scores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from ..errors import InputError, check_choice
from ..files import block_of, lines_of
from ..ragged import Ragged
from ..strings import MISSING, lines_in
from ..text.settings import TextSettings
from ..threads import thread_count
from . import bleu, chrf, error_rates, nist, ter
from .tokens import Batch, Numbering, characters, characters_with_spaces, words_13a

BATCH_BYTES = 1 << 19  # Small enough for a batch's arrays to stay in the cache.

References = Sequence[str] | Sequence[Sequence[str]]


class Metric(NamedTuple):
    """`sign` is 1 if higher scores are better, else -1. `lowercase` is the metric's custom.

    `cut` sees chunks between spaces; where `spaces_count`, each character is made such a chunk first.
    """

    cut: Callable[[str], list[str]]
    statistics: Callable[..., np.ndarray]
    scores: Callable[[np.ndarray], np.ndarray]
    sign: int = 1
    lowercase: bool = False
    spaces_count: bool = False


def _error_rate(count_errors: Callable[[Batch], np.ndarray]) -> Metric:
    statistics = partial(error_rates.statistics, count_errors=count_errors)
    return Metric(words_13a, statistics, error_rates.scores, sign=-1)


METRICS = {
    "bleu": Metric(words_13a, bleu.statistics, bleu.scores),
    "chrf": Metric(characters, chrf.statistics, chrf.scores),
    "ter": _error_rate(ter.edits)._replace(cut=str.split, lowercase=True),
    "nist": Metric(words_13a, nist.statistics, nist.scores),
    "wer": _error_rate(error_rates.word_errors),
    "per": _error_rate(error_rates.unordered_errors),
    "cer": _error_rate(error_rates.word_errors)._replace(cut=str.split, spaces_count=True),
    "accuracy": Metric(str.split, error_rates.exact_matches, error_rates.scores, spaces_count=True),
}


def metric_named(name: str) -> Metric:
    check_choice("metric", name, METRICS)
    return METRICS[name]


def reference_sets(references: References) -> list[Sequence[str]]:
    """Whole reference translations of equal length, given a list of them or just one."""
    if isinstance(references, str):
        raise InputError("the references are one string; give a list with a string for each sentence")
    sets: list = [references] if all(isinstance(line, str) for line in references) else list(references)
    for number, lines in enumerate(sets, 1):
        if len(lines) != len(sets[0]):
            counts = f"reference {number} has {len(lines)} lines but reference 1 has {len(sets[0])}"
            raise InputError(f"{counts}; each must translate every sentence")
    if not len(sets[0]):
        raise InputError("the references are empty; there is nothing to score")
    return sets


class Objective:
    """Scores translations of one set of sentences.

    `references` has a string for each sentence, or is a list of such lists. Case counts, except in TER,
    unless `lowercase` says otherwise. `sign` is 1 if higher scores are better, else -1.
    """

    def __init__(self, references: References, metric: str = "bleu", lowercase: bool | None = None):
        self._metric = metric_named(metric)
        self.name, self.sign = metric, self._metric.sign
        self.lowercase = self._metric.lowercase if lowercase is None else lowercase
        sets = reference_sets(references)
        self.sentences, self.reference_count = len(sets[0]), len(sets)
        self._numbering = Numbering(self._cut)
        self._references = self._number(block_of(chain.from_iterable(zip(*sets, strict=True))))
        if metric == "nist":
            self._bits = nist.information(self._references, self._numbering.numbers.get("0", MISSING))

    def statistics(
        self, block: bytes, offsets: np.ndarray | None = None, threads: int | None = None
    ) -> np.ndarray:
        """A float32 row for each line. Sentence `i` has the lines from `offsets[i]` to `offsets[i + 1]`.

        Without `offsets`, each sentence has one line.
        """
        lines = lines_in(block)
        offsets = np.arange(lines.rows + 1) if offsets is None else np.asarray(offsets, np.int64)
        self.check(offsets, lines.rows)
        with ThreadPoolExecutor(thread_count(threads)) as workers:
            return np.concatenate(list(workers.map(self._measure, self._batches(lines, offsets))))

    def score(self, statistics: np.ndarray) -> float:
        """The corpus score of the translations that have these rows of statistics."""
        return float(self.scores(statistics.sum(0, np.float64, keepdims=True))[0])

    def scores(self, totals: np.ndarray) -> np.ndarray:
        """The corpus score for each row of summed statistics."""
        return self._metric.scores(np.ascontiguousarray(totals, np.float64))

    def check(self, offsets: np.ndarray, lines: int) -> None:
        """Refuse offsets that do not share out this many lines among the sentences."""
        if len(offsets) - 1 != self.sentences:
            counts = f"{len(offsets) - 1} sentences are translated but the references have {self.sentences}"
            raise InputError(f"{counts}; they must match line by line")
        if offsets[0] != 0 or offsets[-1] != lines or (np.diff(offsets) < 0).any():
            raise InputError(f"the offsets must rise from 0 to the number of lines, {lines}")

    def _number(self, block: bytes) -> Ragged:
        spaced = self._metric.spaces_count
        return self._numbering(characters_with_spaces(block, self.lowercase) if spaced else block)

    def _cut(self, chunk: str) -> list[str]:
        if self.lowercase and self.name == "nist":
            return nist.lowercase_words(chunk)
        return self._metric.cut(chunk.lower() if self.lowercase else chunk)

    def _batches(self, lines: Ragged, offsets: np.ndarray) -> Iterator[tuple[int, Batch]]:
        """Runs of whole sentences, each with the position of its references among all."""
        _, firsts = np.unique(lines.offsets[offsets[:-1]] // BATCH_BYTES, return_index=True)
        count = self.reference_count
        for first, end in pairwise([*firsts, self.sentences]):
            entries = self._number(lines.slice(offsets[first], offsets[end]).values.tobytes())
            references = self._references.slice(first * count, end * count)
            shares = offsets[first : end + 1] - offsets[first]
            batch = Batch(entries, shares, references, count, len(self._numbering.numbers))
            yield self._references.offsets[first * count], batch

    def _measure(self, job: tuple[int, Batch]) -> np.ndarray:
        position, batch = job
        weights = [self._bits[position:]] if self.name == "nist" else []
        return self._metric.statistics(batch, *weights).astype(np.float32)


def objective_for(text: TextSettings | None, references: References, metric: str) -> Objective:
    """Where the output of a model with these settings has a form of its own, the references get it too."""
    if not text or not (text.spoken_target or text.restorer or text.pretagged):
        return Objective(references, metric)
    from ..text.pipeline import like_output

    convert = like_output(text)
    sets = [lines_of(convert(block_of(lines))) for lines in reference_sets(references)]
    return Objective(sets, metric, lowercase=text.spoken_target == "recognizer" or None)
