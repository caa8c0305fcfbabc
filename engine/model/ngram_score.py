"""An LM's scores for whole sentences."""

import numpy as np

from ..intrinsics import prefetch
from ..jit import inline, lean_kernel
from ..ragged import Ragged
from .ngram import BEGIN, END, NO_KEY, ROOT, Automaton, NgramLM, find_entry, home_bucket, state_of, weight_of

REMEMBERED_STEPS = 1 << 13
"""The entries of an n-best list take the same few steps over and over."""
WALKERS = 8
"""Each scores its own run of sentences. They take turns, so that their cache misses overlap."""

_STEP = np.dtype([("key", "i8"), ("score", "f8"), ("state", "i8")])
_WALKER = np.dtype(
    [
        ("sentence", "i8"),
        ("stop", "i8"),  # the first sentence of the next walker
        ("index", "i8"),  # of its word among all; the sentence's end for `</s>`
        ("step", "i8"),  # the key of the step that it is taking
        ("key", "i8"),  # the key to try next: the same word, after the context to which it has backed off
        ("score", "f8"),  # the back-off weights so far
    ]
)


def score_words(lm: NgramLM, sentences: Ragged) -> Ragged:
    """The float64 natural-log probability of each word, then of `</s>`. Words are the LM's own ids."""
    offsets = sentences.offsets + np.arange(len(sentences.offsets))
    scores = Ragged(np.empty(offsets[-1]), offsets)
    memory = np.empty(REMEMBERED_STEPS, _STEP)
    memory["key"] = NO_KEY
    _score_words(lm.automaton, sentences, np.empty(WALKERS, _WALKER), memory, scores.values)
    return scores


def score_sentences(lm: NgramLM, sentences: Ragged) -> np.ndarray:
    """The float64 natural-log probability of each sentence, between `<s>` and `</s>`."""
    scores = score_words(lm, sentences)
    return np.add.reduceat(scores.values, scores.offsets[:-1])


@inline
def _aim(lm: Automaton, walker: np.void, state: int, word: int) -> None:
    """Start to load what the walker's next turn needs."""
    key = state << 32 | word
    walker["key"] = key
    prefetch(lm.buckets, home_bucket(key, len(lm.buckets)))
    prefetch(lm.backoffs, state)


@inline
def _try_key(lm: Automaton, walker: np.void, memory: np.ndarray) -> bool:
    """One round of `lm_step`. Returns whether that ends the step, which is then in `memory`."""
    key = walker["key"]
    state, word = key >> 32, key & 0xFFFFFFFF
    found, entry = find_entry(lm.buckets, key, home_bucket(key, len(lm.buckets)))
    if not found:
        walker["score"] += float(weight_of(lm.backoffs[state]))
        state = state_of(lm.backoffs[state])
        if state != ROOT:
            _aim(lm, walker, state, word)
            return False
        entry = lm.unigrams[word]
    step = memory[home_bucket(walker["step"], REMEMBERED_STEPS)]
    step["key"], step["state"] = walker["step"], state_of(entry)
    step["score"] = walker["score"] + float(weight_of(entry))
    return True


@inline
def _advance(
    lm: Automaton, sentences: Ragged, walker: np.void, state: int, memory: np.ndarray, scores: np.ndarray
) -> None:
    """Go on from `state` for as long as the steps are in `memory`."""
    index = walker["index"]
    for sentence in range(walker["sentence"], walker["stop"]):
        end = sentences.offsets[sentence + 1]
        for place in range(index, end + 1):
            word = sentences.values[place] if place < end else END
            key = state << 32 | word
            step = memory[home_bucket(key, REMEMBERED_STEPS)]
            if step["key"] != key:
                walker["sentence"], walker["index"] = sentence, place
                walker["step"], walker["score"] = key, 0.0
                _aim(lm, walker, state, word)
                return
            scores[place + sentence], state = step["score"], step["state"]
        index, state = end, state_of(lm.unigrams[BEGIN])
    walker["sentence"] = walker["stop"]


@lean_kernel
def _score_words(
    lm: Automaton, sentences: Ragged, walkers: np.ndarray, memory: np.ndarray, scores: np.ndarray
) -> None:
    count = len(sentences.offsets) - 1
    for number in range(WALKERS):
        walker = walkers[number]
        walker["sentence"], walker["stop"] = count * number // WALKERS, count * (number + 1) // WALKERS
        walker["index"] = sentences.offsets[walker["sentence"]]
        _advance(lm, sentences, walker, state_of(lm.unigrams[BEGIN]), memory, scores)
    busy = True
    while busy:
        busy = False
        for number in range(WALKERS):
            walker = walkers[number]
            if walker["sentence"] < walker["stop"]:
                busy = True
                if _try_key(lm, walker, memory):
                    _advance(lm, sentences, walker, walker["step"] >> 32, memory, scores)
