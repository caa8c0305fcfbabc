"""How much more each sentence is like its own corpus than like in-domain text (Moore-Lewis)."""

import numpy as np

from ...errors import InputError
from ...model.ngram import MARKERS, UNKNOWN, NgramLM
from ...model.ngram_build import build_from_tree
from ...model.ngram_score import score_sentences
from ...ragged import Ragged
from ...strings import StringTable
from ..corpus import Corpus, spell_out
from ..lm.sentences import Blocks, all_sentences, each_block, number_tokens
from ..lm.train import estimate_numbered

ORDER = 2
"""Longer n-grams select no better."""


def domain_differences(corpus: Corpus, source: Blocks | None, target: Blocks | None) -> np.ndarray:
    """For each pair, the sum of `cross_entropy_differences` over the sides that have in-domain text."""
    differences = np.zeros(corpus.pairs)
    for in_domain, sentences in (source, corpus.source), (target, corpus.target):
        if in_domain is not None:
            differences += cross_entropy_differences(in_domain, spell_out(corpus.words, sentences))
    return differences


def cross_entropy_differences(in_domain: Blocks, text: Blocks) -> np.ndarray:
    """For each line of `text`: its cost per token by an in-domain LM, less that by an LM of `text` itself.

    Both are tokenised. In natural logs; below 0, the line is more like `in_domain`. Infinite if it is empty.
    """
    words = StringTable.of(MARKERS)
    inside = all_sentences(in_domain, words, add=True)
    if not inside.rows:
        raise InputError("the in-domain text is empty; give one sentence on each line")
    lines = Ragged.concatenate(
        [Ragged.from_lists([]), *(number_tokens(block, words.find) for block in each_block(text))]
    )
    # Words seen once count as unknown, which teaches the in-domain LM how often its domain has new words.
    vocabulary = np.where(np.bincount(inside.values) > 1, np.arange(len(words), dtype=np.int32), UNKNOWN)
    for sentences in inside, lines:
        sentences.values[:] = vocabulary[sentences.values]

    inside_lm, differences = _lm(words, inside), np.where(lines.lengths > 0, 0, np.inf)
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(lines.lengths))
    if len(shuffled) < 2:
        return differences
    # An LM favours its own training text, so each half of the lines is scored by an LM of the other.
    halves = np.array_split(shuffled, 2)
    for scored, others in halves, halves[::-1]:
        # A sample as large as the in-domain text keeps the two LMs equally good.
        size = np.searchsorted(lines.lengths[others].cumsum(), len(inside.values)) + 1
        general_lm, sentences = _lm(words, lines.take(others[:size])), lines.take(scored)
        gains = score_sentences(general_lm, sentences) - score_sentences(inside_lm, sentences)
        differences[scored] = gains / (sentences.lengths + 1)
    return differences


def _lm(words: StringTable, sentences: Ragged) -> NgramLM:
    return build_from_tree(estimate_numbered(words, [sentences], [0] * ORDER))
