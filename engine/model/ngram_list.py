"""From the automaton back to lists of n-grams."""

import numpy as np

from ..formats.ngrams import Ngrams, Section
from ..strings import MISSING
from .ngram import BUCKET_KEYS, NO_KEY, ROOT, NgramLM
from .ngram_build import LN_10


def list_ngrams(lm: NgramLM) -> Ngrams:
    """The n-grams of each order, sorted by their word ids. `build_lm` gives them the same scores again."""
    buckets, unigrams, backoffs = lm.automaton
    entries = buckets[:, BUCKET_KEYS:][buckets[:, :BUCKET_KEYS] != NO_KEY]
    contexts, last_words = list_keys(lm)

    sections: list[Section] = []
    met = np.arange(len(backoffs)) == ROOT
    words, listed = np.arange(len(unigrams), dtype=np.int32).reshape(-1, 1), unigrams
    while True:
        # An entry leads to its own n-gram or else to a shorter one, which an earlier order has met.
        states = _halves(listed)[1]
        own = ~met[states]
        met[states] = True
        sections.append(Section(words, _log10(listed), _log10(np.where(own, backoffs[states], 0))))
        if len(sections) == lm.order:
            return Ngrams(lm.words, tuple(sections))
        rows = np.full(len(backoffs), MISSING, np.int64)
        rows[states[own]] = np.flatnonzero(own)
        longer = np.flatnonzero(rows[contexts] != MISSING)
        longer = longer[np.argsort(rows[contexts[longer]] << 32 | last_words[longer])]
        words, listed = np.column_stack([words[rows[contexts[longer]]], last_words[longer]]), entries[longer]


def list_keys(lm: NgramLM) -> tuple[np.ndarray, np.ndarray]:
    """The int32 context state and last word of every n-gram but the unigrams, as the buckets hold them."""
    keys = lm.automaton.buckets[:, :BUCKET_KEYS]
    return _halves(keys[keys != NO_KEY])


def _halves(packed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return (packed >> 32).astype(np.int32), packed.astype(np.int32)


def _log10(entries: np.ndarray) -> np.ndarray:
    return (_halves(entries)[0].view(np.float32).astype(np.float64) / LN_10).astype(np.float32)
