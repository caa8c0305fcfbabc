"""A back-off n-gram language model as an automaton.

A state names a context that can still change a later score: one that some n-gram extends, or whose
back-off weight is not zero. Every prefix of a state is a state. State 0 is the empty context.

An *entry* packs a natural-log weight and a state into an int64: the float32's bits, then the state.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..formats.ngrams import MARKERS
from ..jit import inline
from ..strings import StringTable

ROOT = 0
UNKNOWN, BEGIN, END = range(len(MARKERS))

BUCKET_KEYS = 4
NO_KEY = -1
HASH_FACTOR = 0x1E3779B97F4A7C15


class Automaton(NamedTuple):
    """The tensors of one LM.

    buckets: int64 [buckets, 8], a cache line each: four keys `state << 32 | word`, then their entries
        (log probability, next state). Keys fill a bucket from the left; the rest are NO_KEY. A key that
        finds its home bucket full goes to the next with room, wrapping round. ROOT has no keys here.
    unigrams: int64 [words], the entry of each word after ROOT.
    backoffs: int64 [states], the entry (back-off weight, longest proper suffix that is a state).
    """

    buckets: np.ndarray
    unigrams: np.ndarray
    backoffs: np.ndarray


@dataclass(frozen=True)
class NgramLM:
    """An automaton and its own vocabulary, which starts with the MARKERS."""

    automaton: Automaton
    words: StringTable
    counts: tuple[int, ...]
    """The number of n-grams of each order."""

    @property
    def order(self) -> int:
        return len(self.counts)


@inline
def home_bucket(key: int, buckets: int) -> int:
    return (((key * HASH_FACTOR) >> 32) & 0xFFFFFFFF) * buckets >> 32


@inline
def weight_of(entry: int) -> np.float32:
    return np.int32(entry >> 32).view(np.float32)


@inline
def state_of(entry: int) -> int:
    return entry & 0xFFFFFFFF


@inline
def find_entry(buckets: np.ndarray, key: int, bucket: int) -> tuple[bool, int]:
    """Whether `key`, whose home is `bucket`, is there; and if so, its entry."""
    while True:
        # Comparing all four keys without branches is faster than stopping at the match.
        second, third, fourth = (
            buckets[bucket, 1] == key,
            buckets[bucket, 2] == key,
            buckets[bucket, 3] == key,
        )
        found = (buckets[bucket, 0] == key) | second | third | fourth
        if found | (buckets[bucket, 3] == NO_KEY):
            return found, buckets[bucket, BUCKET_KEYS + second + 2 * third + 3 * fourth]
        bucket = bucket + 1 if bucket + 1 < len(buckets) else 0


@inline
def lm_step(lm: Automaton, state: int, word: int) -> tuple[float, int]:
    """The log probability of `word` in `state`, and the next state."""
    total = 0.0
    while state != ROOT:
        key = state << 32 | word
        found, entry = find_entry(lm.buckets, key, home_bucket(key, len(lm.buckets)))
        if found:
            return total + float(weight_of(entry)), state_of(entry)
        total += float(weight_of(lm.backoffs[state]))
        state = state_of(lm.backoffs[state])
    return total + float(weight_of(lm.unigrams[word])), state_of(lm.unigrams[word])
