"""Mixing the LMs of several corpora into one."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...files import path_list
from ...formats.arpa import read_arpa, write_arpa
from ...model.ngram import UNKNOWN, NgramLM
from ...model.ngram_build import NgramTree, build_lm
from ...model.ngram_normalize import build_normalized
from ...model.ngram_score import score_words
from ...ragged import Ragged
from ...strings import StringTable
from .merge import merge_ngrams
from .mixture_weights import mixture_weights
from .parts import Part, all_words
from .sentences import Blocks, dev_sentences, each_block, number_tokens, read_text
from .train import Vocabulary, check_paths, listed_words, pruning_thresholds, train_lm


class Perplexities(NamedTuple):
    """Of the same dev tokens: the ends of sentences, and the words that any part knows."""

    parts: list[float]
    linear: float
    """Of the weighted sum of the parts, which the merged LM approximates."""
    merged: float
    unknown_rate: float
    """The share of the dev words that no part knows."""


class Mixture(NamedTuple):
    lm: NgramLM
    tree: NgramTree
    """The n-grams of `lm`."""
    weights: list[float]
    perplexities: Perplexities | None

    def report(self, names: Iterable[object]) -> str:
        """A table, with a name for each part."""
        rows: list[tuple[float, object]] = list(zip(self.weights, names, strict=True))
        if not self.perplexities:
            return "\n".join(["Weight  LM", *(f"{weight:.4f}  {name}" for weight, name in rows)])
        parts, linear, merged, unknown_rate = self.perplexities
        return "\n".join(
            [
                "Weight  Dev perplexity  LM",
                *(
                    f"{weight:.4f}{one:16.2f}  {name}"
                    for (weight, name), one in zip(rows, parts, strict=True)
                ),
                f"{linear:22.2f}  their weighted sum",
                f"{merged:22.2f}  the merged LM",
                f"Left out: the {unknown_rate:.2%} of the dev words that no LM knows.",
            ]
        )


def interpolate(
    lms: Sequence[NgramLM],
    dev: Blocks | None = None,
    *,
    weights: Sequence[float] | None = None,
    keep_unknown: bool = False,
) -> Mixture:
    """One normalised back-off LM with the n-grams of all. Orders and vocabularies may differ.

    weights: one for each LM, in any scale. By default, those under which the tokenised `dev` is likeliest.
    keep_unknown: leave `<unk>` a class of words, with n-grams. By default it becomes the rarest word, so that
        a search gains nothing by words that the LM lacks.
    """
    _check_weights(len(lms), weights, dev is not None)
    words = all_words(lms)
    parts = [Part.of(lm, words) for lm in lms]
    shares = np.ones(len(lms)) if weights is None else np.array(weights, np.float64)
    if dev is not None:
        sentences = dev_sentences(dev, words)
        known = np.insert(sentences.values != UNKNOWN, sentences.offsets[1:], True)
        scores = np.stack([part.score(sentences)[known] for part in parts])
        if weights is None:
            shares = mixture_weights(scores).astype(np.float64)
    shares /= shares.sum()
    tree = merge_ngrams(words, parts, shares.tolist(), keep_unknown)
    lm = build_normalized(tree)
    perplexities = None if dev is None else _perplexities(lm, shares, sentences, known, scores)
    return Mixture(lm, tree, shares.tolist(), perplexities)


def train_parts(
    texts: Sequence[Blocks],
    *,
    order: int = 4,
    prune: Sequence[int] = (),
    vocabulary: Vocabulary | None = None,
) -> list[NgramLM]:
    """An LM of each text, all on one vocabulary: by default, the words of all the texts."""
    if vocabulary is None:
        texts = [list(each_block(text)) for text in texts]
        vocabulary = _with_words_of(texts, all_words([]))
    words = listed_words(vocabulary)
    return [train_lm(text, order=order, prune=prune, vocabulary=words) for text in texts]


def interpolate_files(
    lms: Iterable[str | Path] | str | Path,
    output: str | Path | None,
    *,
    texts: Iterable[str | Path] | str | Path = (),
    dev: str | Path | None = None,
    weights: Sequence[float] | None = None,
    order: int | None = None,
    prune: Sequence[int] = (),
    vocabulary: str | Path | None = None,
    keep_unknown: bool = False,
) -> Mixture:
    """Mix ARPA files, and after them an LM of each tokenised text, into an ARPA file.

    `order` (by default 4), `prune` and `vocabulary` are for the LMs of the texts.
    """
    lms, texts = path_list(lms), path_list(texts)
    _check_weights(len(lms) + len(texts), weights, dev is not None)
    if not texts and (order is not None or any(prune) or vocabulary):
        raise InputError("--order, --prune and --vocabulary work only on --text; train the LMs with them")
    order = 4 if order is None else order
    pruning_thresholds(order, prune)
    check_paths([*lms, *texts, *filter(None, [dev, vocabulary])], output)
    dev_blocks = None if dev is None else read_text(dev)
    blocks = [read_text(text) for text in texts]
    parts = [build_lm(read_arpa(lm)) for lm in lms]
    if texts:
        words = vocabulary or _with_words_of(blocks, all_words(parts))
        parts += train_parts(blocks, order=order, prune=prune, vocabulary=words)
    del blocks
    mixture = interpolate(parts, dev_blocks, weights=weights, keep_unknown=keep_unknown)
    del parts
    write_arpa(mixture.tree.spelt_out(), output)
    return mixture


def _with_words_of(texts: Iterable[Blocks], words: StringTable) -> StringTable:
    for text in texts:
        for block in each_block(text):
            number_tokens(block, words.add)
    return words


def _check_weights(parts: int, weights: Sequence[float] | None, has_dev: bool) -> None:
    if not parts:
        raise InputError("there is nothing to mix; give ARPA files, or tokenised texts with --text")
    if weights is None:
        if parts > 1 and not has_dev:
            raise InputError("give --dev, a tokenised text to fit the weights on, or else --weights")
    elif len(weights) != parts:
        raise InputError(
            f"there are {len(weights)} weight(s) for {parts} LM(s); give one each, as in 0.7,0.3"
        )
    elif not (min(weights) >= 0 and 0 < sum(weights) < np.inf):
        raise InputError("the weights must be 0 or more and not all 0, as in 0.7,0.3")


def _perplexities(
    lm: NgramLM, weights: np.ndarray, dev: Ragged, known: np.ndarray, scores: np.ndarray
) -> Perplexities:
    """`scores` is [parts, known tokens]."""
    rows = np.vstack([scores, np.log(weights @ np.exp(scores)), score_words(lm, dev).values[known]])
    *parts, linear, merged = np.exp(-rows.mean(axis=1)).tolist()
    return Perplexities(parts, linear, merged, float(np.mean(dev.values == UNKNOWN)))
