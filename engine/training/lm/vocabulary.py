"""Choosing one vocabulary for several corpora."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...files import block_of, lines_of, open_output, path_list
from ...model.ngram import MARKERS, UNKNOWN
from ...strings import StringTable
from .mixture_weights import mixture_weights
from .sentences import Blocks, dev_sentences, number_sentences, read_text
from .train import check_paths

_ROUND_SIZES = [digit * 10**power for power in range(3, 9) for digit in (1, 2, 5)]


class Ranking(NamedTuple):
    """The corpora's words, most probable first.

    weights: of each corpus's unigram model in the mixture that ranks them.
    covered: `covered[n]` is the share of the dev words that are among the first `n`.
    """

    words: list[str]
    weights: list[float]
    covered: np.ndarray

    def top(self, size: int | None) -> list[str]:
        _check_size(size)
        return self.words[:size]

    def unknown_rates(self, size: int | None = None) -> dict[int, float]:
        """The share of the dev words outside the vocabulary: for round sizes, `size`, and all words."""
        sizes = {min(one, len(self.words)) for one in (*_ROUND_SIZES, size or len(self.words))}
        return {one: 1 - float(self.covered[one]) for one in sorted(sizes)}

    def report(self, names: Iterable[object], size: int | None) -> str:
        """Two tables, with a name for each corpus."""
        chosen = len(self.top(size))
        weights = [f"{weight:.4f}  {name}" for weight, name in zip(self.weights, names, strict=True)]
        rates = [
            f"{one:11,}{rate:16.2%}{'  chosen' * (one == chosen)}"
            for one, rate in self.unknown_rates(size).items()
        ]
        return "\n".join(["Weight  Text", *weights, "", "      Words  Unknown in dev", *rates])


def rank_words(texts: Sequence[Blocks], dev: Blocks) -> Ranking:
    """By the mixture of the tokenised texts' unigram models under which `dev` is likeliest.

    Equally probable words stay in the order of the texts. Words that only `dev` has are left out.
    """
    words = StringTable.of(MARKERS)
    counts = [_count_words(text, words) for text in texts]
    if not (counts and all(map(np.any, counts))):
        raise InputError("there is no text to choose words from; give one tokenised sentence on each line")
    unigrams = np.stack([np.pad(one, (0, len(words) - len(one))) / one.sum() for one in counts])
    tokens = dev_sentences(dev, words).values
    with np.errstate(divide="ignore"):
        weights = mixture_weights(np.log(unigrams[:, tokens[tokens != UNKNOWN]]))
    # A corpus that is of no use to the dev text still ranks its own words by their counts.
    probabilities = np.maximum(weights, np.finfo(np.float32).tiny) @ unigrams
    ranked = len(MARKERS) + np.argsort(-probabilities[len(MARKERS) :], kind="stable")
    covered = np.append(0, np.bincount(tokens, minlength=len(words))[ranked].cumsum()) / len(tokens)
    return Ranking(lines_of(words.lines(ranked)), weights.tolist(), covered)


def select_vocabulary(
    texts: Iterable[str | Path] | str | Path,
    output: str | Path | None,
    *,
    dev: str | Path,
    size: int | None = None,
) -> Ranking:
    """Write the `size` most probable words of tokenised files, one on each line. By default, all words."""
    texts = path_list(texts)
    _check_size(size)
    check_paths([*texts, dev], output)
    ranking = rank_words(dev=read_text(dev), texts=[read_text(text) for text in texts])
    with open_output(output) as stream:
        stream.write(block_of(ranking.top(size)))
    return ranking


def _count_words(text: Blocks, words: StringTable) -> np.ndarray:
    counts = np.zeros(0, np.int64)
    for sentences in number_sentences(text, words, add=True):
        earlier, counts = counts, np.bincount(sentences.values, minlength=len(words))
        counts[: len(earlier)] += earlier
    return counts


def _check_size(size: int | None) -> None:
    if size is not None and size < 1:
        raise InputError(f"the vocabulary's size must be 1 or more, not {size}")
