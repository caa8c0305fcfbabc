"""From lists of n-grams to the automaton."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..formats.ngrams import Ngrams, Section
from ..formats.tensors import ALIGNMENT
from ..intrinsics import prefetch
from ..jit import inline, lean_kernel
from ..strings import StringTable
from .ngram import (
    BUCKET_KEYS,
    NO_KEY,
    ROOT,
    UNKNOWN,
    Automaton,
    NgramLM,
    home_bucket,
    lm_step,
    state_of,
    weight_of,
)
from .ngram_contexts import AHEAD, find_contexts

LN_10 = math.log(10)
LOG10_UNKNOWN = -100.0
"""KenLM's probability for `<unk>` in an LM that lacks it."""
LOG10_ZERO = -99.0
"""How ARPA files spell a probability of zero; it takes the place of -inf."""
MAX_LOG10 = 1000.0
MAX_NGRAMS = 1 << 30


class _Links(NamedTuple):
    """For each n-gram of a section: its context's state, and its own or ROOT if it is none. Both int32."""

    contexts: np.ndarray
    states: np.ndarray


class NgramTree(NamedTuple):
    """N-grams that know their contexts. Unigram `w` is word `w`.

    sections: of each n-gram's words, only the last is needed.
    contexts: for each section but the first, by its index, the int32 rows of the contexts in the one before.
    """

    words: StringTable
    sections: list[Section]
    contexts: dict[int, np.ndarray]

    def spelt_out(self) -> Ngrams:
        """The same n-grams with all their words."""
        sections = self.sections[:1]
        for order, section in enumerate(self.sections[1:], 1):
            columns = sections[-1].words.take(self.contexts[order], axis=0), section.words[:, -1]
            sections.append(section._replace(words=np.column_stack(columns)))
        return Ngrams(self.words, tuple(sections))


def build_lm(ngrams: Ngrams) -> NgramLM:
    """The LM with KenLM's scores. Of repeated n-grams the first counts; positive log probabilities are 0.

    A context that is not listed is added, with the probability that backing off gives it.
    """
    _check_size(ngrams.sections)
    words, sections = ngrams.words, [_dense_unigrams(ngrams), *ngrams.sections[1:]]
    del (
        ngrams
    )  # Unless the caller keeps them, all but their last words are freed before the buckets are made.
    contexts = _complete_contexts(sections)
    sections = [section._replace(words=section.words[:, -1:].copy()) for section in sections]
    return build_from_tree(NgramTree(words, sections, contexts))


def build_from_tree(tree: NgramTree) -> NgramLM:
    words, sections, contexts = tree
    _check_size(sections)
    states, state_count = number_states(sections, contexts)
    keys = sum(len(section.words) for section in sections[1:])
    lm = Automaton(
        _empty_buckets(2 * keys // BUCKET_KEYS + 1),
        np.zeros(len(words), np.int64),
        np.zeros(state_count, np.int64),
    )
    _add_unigrams(lm, sections[0], states[0])
    counts = [len(words)]
    for order in range(1, len(sections)):
        links = _Links(states[order - 1][contexts[order]], states[order])
        counts.append(_add_ngrams(lm, sections[order], links))
    return NgramLM(lm, words, tuple(counts))


def _check_size(sections: Sequence[Section]) -> None:
    if sum(len(section.words) for section in sections) > MAX_NGRAMS:
        raise InputError(f"an LM may have up to {MAX_NGRAMS:,} n-grams; prune this one")


def _dense_unigrams(ngrams: Ngrams) -> Section:
    """Row `w` is word `w`. A word without a unigram gets the probability of `<unk>`."""
    listed, size = ngrams.sections[0], len(ngrams.words)
    words, rows = np.unique(listed.words, return_index=True)
    probabilities, backoffs = np.full(size, LOG10_UNKNOWN, np.float32), np.zeros(size, np.float32)
    if len(unknown := np.flatnonzero(listed.words == UNKNOWN)):
        rows[0] = unknown[-1]  # Of `<unk>` and `<UNK>`, KenLM keeps the later.
        probabilities[:] = listed.probabilities[rows[0]]
    probabilities[words], backoffs[words] = listed.probabilities[rows], listed.backoffs[rows]
    return Section(np.arange(size, dtype=np.int32).reshape(-1, 1), probabilities, backoffs)


def _complete_contexts(sections: list[Section]) -> dict[int, np.ndarray]:
    """Add missing contexts, with NaN for a probability. Returns each context's row in the section before."""
    contexts = {}
    for order in range(len(sections) - 1, 1, -1):
        contexts[order], missing = find_contexts(sections[order - 1].words, sections[order].words)
        if len(missing):
            added = missing, np.full(len(missing), np.nan, np.float32), np.zeros(len(missing), np.float32)
            sections[order - 1] = Section(*map(np.concatenate, zip(sections[order - 1], added, strict=True)))
    if len(sections) > 1:
        contexts[1] = sections[1].words[:, 0].copy()
    return contexts


def number_states(sections: list[Section], contexts: dict[int, np.ndarray]) -> tuple[list[np.ndarray], int]:
    """Each n-gram's own state or ROOT, and the number of states. Shorter contexts come first."""
    states, count = [], 1
    for order, section in enumerate(sections):
        states.append(np.full(len(section.words), ROOT, np.int32))
        if order + 1 < len(sections):
            matters = section.backoffs != 0
            matters[contexts[order + 1]] = True
            new = int(np.count_nonzero(matters))
            states[-1][matters] = np.arange(count, count + new, dtype=np.int32)
            count += new
    return states, count


def _empty_buckets(count: int) -> np.ndarray:
    size = 2 * BUCKET_KEYS * count
    memory = np.full(size + 2 * BUCKET_KEYS, NO_KEY, np.int64)
    start = -memory.ctypes.data % ALIGNMENT // memory.itemsize
    return memory[start : start + size].reshape(count, -1)


@inline
def _natural(log10: float) -> float:
    return LN_10 * (LOG10_ZERO if log10 == -np.inf else min(max(log10, -MAX_LOG10), MAX_LOG10))


@inline
def entry_of(weight: float, state: int) -> int:
    return np.int64(np.float32(weight).view(np.int32)) << 32 | state  # type: ignore[return-value]


@inline
def _insert(buckets: np.ndarray, key: int, entry: int) -> bool:
    """Whether the key is new."""
    bucket = home_bucket(key, len(buckets))
    while True:
        taken, present = 0, False
        for slot in range(BUCKET_KEYS):
            taken += buckets[bucket, slot] != NO_KEY
            present |= buckets[bucket, slot] == key
        if present:
            return False
        if taken < BUCKET_KEYS:
            buckets[bucket, taken], buckets[bucket, BUCKET_KEYS + taken] = key, entry
            return True
        bucket = bucket + 1 if bucket + 1 < len(buckets) else 0


@inline
def _key(state: int, word: int) -> int:
    return np.int64(state) << 32 | word  # type: ignore[return-value]


@inline
def prefetch_bucket(lm: Automaton, state: int, word: int) -> None:
    # ROOT has no keys, so it asks for a bucket that stays cached.
    prefetch(lm.buckets, (state != ROOT) * home_bucket(_key(state, word), len(lm.buckets)))


@lean_kernel
def _add_unigrams(lm: Automaton, section: Section, states: np.ndarray) -> None:
    for word in range(len(states)):
        lm.unigrams[word] = entry_of(min(_natural(section.probabilities[word]), 0.0), states[word])
        if states[word] != ROOT:
            lm.backoffs[states[word]] = entry_of(_natural(section.backoffs[word]), ROOT)


@lean_kernel
def _add_ngrams(lm: Automaton, section: Section, links: _Links) -> int:
    """Add one order to an automaton that has all lower ones. Returns the number of distinct n-grams."""
    count, last = 0, len(section.words) - 1
    for row in range(len(section.words)):
        prefetch(lm.backoffs, links.contexts[min(row + 2 * AHEAD, last)])
        context, word = links.contexts[min(row + AHEAD, last)], section.words[min(row + AHEAD, last), -1]
        prefetch_bucket(lm, context, word)
        prefetch_bucket(lm, state_of(lm.backoffs[context]), word)

        context, word, state = links.contexts[row], section.words[row, -1], links.states[row]
        # The step from the next shorter context ends in the n-gram's longest proper suffix that is a state.
        backed_off, suffix = lm_step(lm, state_of(lm.backoffs[context]), word)
        if np.isnan(section.probabilities[row]):
            probability = float(weight_of(lm.backoffs[context])) + backed_off
        else:
            probability = min(_natural(section.probabilities[row]), 0.0)
        count += _insert(lm.buckets, _key(context, word), entry_of(probability, state or suffix))
        if state != ROOT:
            lm.backoffs[state] = entry_of(_natural(section.backoffs[row]), suffix)
    return count
