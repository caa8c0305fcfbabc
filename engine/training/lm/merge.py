"""A linear mixture of LMs as one list of n-grams.

Every n-gram of any part gets exactly the mixture's probability. The orders are made in turn, and each part
remembers the state in which it ends after each n-gram, so that an n-gram costs one step of each automaton.
"""

from collections.abc import Sequence

import numpy as np

from ...formats.ngrams import Section
from ...model.ngram import BEGIN, ROOT, UNKNOWN
from ...model.ngram_build import LOG10_ZERO, NgramTree
from ...model.ngram_list import list_keys
from ...model.ngram_normalize import context_sums
from ...model.ngram_steps import step_words
from ...strings import MISSING, StringTable
from .parts import Part


class _Walk:
    """One part's way through the mixture's n-grams. The *rows* are those of the last order that it read."""

    def __init__(self, part: Part, weight: float, keep_unknown: bool):
        self._part, self._weight = part, weight
        contexts, words = list_keys(part.lm)
        wanted = slice(None) if keep_unknown else words != UNKNOWN
        self._key_states, self._key_words = contexts[wanted], part.mixed_words[words[wanted]]
        self._has_word = part.own_words != UNKNOWN
        self._has_word[UNKNOWN] = keep_unknown
        self._met = np.arange(len(part.lm.automaton.backoffs)) == ROOT
        self._states = np.full(1, ROOT, np.int32)
        self._has_all_words = np.ones(1, bool)

    def read(self, contexts: np.ndarray, words: np.ndarray) -> np.ndarray:
        """Move on to these n-grams, whose contexts are rows. Returns their weighted probabilities."""
        lm, _, own_words, shares = self._part
        self._met[self._states[self._has_all_words]] = True
        probabilities, self._states = step_words(lm.automaton, self._states[contexts], own_words[words])
        self._has_all_words = self._has_all_words[contexts] & self._has_word[words]
        probabilities *= (self._weight * shares)[words]
        return probabilities

    def unknown_mass(self) -> np.ndarray:
        """The weighted probability, after each row, of the words that the whole mixture lacks."""
        unknown = np.full(len(self._states), UNKNOWN, np.int32)
        probabilities, _ = step_words(self._part.lm.automaton, self._states, unknown)
        return probabilities * (self._weight * self._part.shares[UNKNOWN])

    def longer_ngrams(self) -> np.ndarray:
        """The part's n-grams that extend a row, as `row << 32 | word`."""
        # A row ends in its own state, or else in a shorter one, which an earlier order has met.
        own = np.flatnonzero(self._has_all_words & ~self._met[self._states])
        row_of_state = np.full(len(self._met), MISSING, np.int32)
        row_of_state[self._states[own]] = own
        rows = row_of_state[self._key_states]
        found = rows != MISSING
        ngrams = rows[found].astype(np.int64) << 32 | self._key_words[found]
        self._key_states, self._key_words = self._key_states[~found], self._key_words[~found]
        return ngrams


def merge_ngrams(
    words: StringTable, parts: Sequence[Part], weights: Sequence[float], keep_unknown: bool
) -> NgramTree:
    """The union of the parts' n-grams, with back-off weights of 0.

    Unless `keep_unknown`, `<unk>` is left with only its unigram, which is no likelier than any other. What it
    loses after a context goes to the other words, in proportion.
    """
    walks = [_Walk(part, weight, keep_unknown) for part, weight in zip(parts, weights, strict=True)]
    tree = NgramTree(words, [], {})
    contexts, last_words = np.zeros(len(words), np.int32), np.arange(len(words), dtype=np.int32)
    for order in range(max(part.lm.order for part in parts)):
        if order:
            contexts, last_words = _union([walk.longer_ngrams() for walk in walks])
            tree.contexts[order] = contexts
        scales = None if keep_unknown or not order else _scales_without_unknown(walks, tree)
        probabilities = np.zeros(len(last_words))
        for walk in walks:
            probabilities += walk.read(contexts, last_words)
        if scales is not None:
            probabilities *= scales[contexts]
        if not (keep_unknown or order):
            probabilities[UNKNOWN] = _rare_unknown(parts, weights, probabilities)
        tree.sections.append(_section(contexts, last_words, probabilities, unigrams=not order))
    return tree


def _union(parts: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The contexts and last words of the distinct n-grams, sorted."""
    ngrams = np.concatenate(parts)
    ngrams.sort()
    ngrams = ngrams[np.diff(ngrams, prepend=MISSING) != 0]
    return (ngrams >> 32).astype(np.int32), ngrams.astype(np.int32)


def _rare_unknown(parts: Sequence[Part], weights: Sequence[float], unigrams: np.ndarray) -> float:
    """The parts' whole `<unk>` probability, as in an LM of all their text, but at most the rarest word's."""
    root, unknown = np.full(1, ROOT, np.int32), np.full(1, UNKNOWN, np.int32)
    whole = np.dot(weights, [step_words(part.lm.automaton, root, unknown)[0][0] for part in parts])
    return min(whole, unigrams[BEGIN + 1 :].min())


def _scales_without_unknown(walks: list[_Walk], tree: NgramTree) -> np.ndarray:
    """For each context, the factor that hands to the known words all that `<unk>` has beyond its unigram."""
    unknown = np.sum([walk.unknown_mass() for walk in walks], axis=0)
    kept = np.minimum(unknown, 10.0 ** tree.sections[0].probabilities[UNKNOWN])
    return (1 - kept) / np.maximum(1 - unknown, np.finfo(np.float32).eps)


def _section(contexts: np.ndarray, words: np.ndarray, probabilities: np.ndarray, unigrams: bool) -> Section:
    """Unigrams must sum to 1. Other n-grams must not exceed it, even if a part is not normalised."""
    sums = context_sums(contexts, words, probabilities, 1)
    probabilities /= (sums if unigrams else np.maximum(sums, 1))[contexts]
    if unigrams:
        probabilities[BEGIN] = 1
    logs = np.log10(probabilities.clip(10.0**LOG10_ZERO, 1, out=probabilities)).astype(np.float32)
    return Section(words.reshape(-1, 1), logs, np.zeros_like(logs))
