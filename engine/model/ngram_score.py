"""An LM's scores for whole sentences."""

import numpy as np

from ..jit import lean_kernel
from ..ragged import Ragged
from .ngram import BEGIN, END, NO_KEY, Automaton, NgramLM, home_bucket, lm_step, state_of

REMEMBERED_STEPS = 1 << 11
"""The entries of an n-best list take the same few steps over and over."""
_STEP = np.dtype([("key", "i8"), ("score", "f8"), ("state", "i8")])


def score_words(lm: NgramLM, sentences: Ragged) -> Ragged:
    """The float64 natural-log probability of each word, then of `</s>`. Words are the LM's own ids."""
    offsets = sentences.offsets + np.arange(len(sentences.offsets))
    scores = Ragged(np.empty(offsets[-1]), offsets)
    memory = np.empty(REMEMBERED_STEPS, _STEP)
    memory["key"] = NO_KEY
    _score_words(lm.automaton, sentences, memory, scores.values)
    return scores


def score_sentences(lm: NgramLM, sentences: Ragged) -> np.ndarray:
    """The float64 natural-log probability of each sentence, between `<s>` and `</s>`."""
    scores = score_words(lm, sentences)
    return np.add.reduceat(scores.values, scores.offsets[:-1])


@lean_kernel
def _score_words(lm: Automaton, sentences: Ragged, memory: np.ndarray, scores: np.ndarray) -> None:
    for sentence in range(len(sentences.offsets) - 1):
        state, end = state_of(lm.unigrams[BEGIN]), sentences.offsets[sentence + 1]
        for index in range(sentences.offsets[sentence], end + 1):
            word = sentences.values[index] if index < end else END
            key = state << 32 | word
            step = memory[home_bucket(key, REMEMBERED_STEPS)]
            if step["key"] != key:
                step["key"] = key
                step["score"], step["state"] = lm_step(lm, state, word)
            scores[index + sentence], state = step["score"], step["state"]
