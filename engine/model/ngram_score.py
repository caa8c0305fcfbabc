"""An LM's scores for whole sentences."""

import numpy as np

from ..jit import lean_kernel
from ..ragged import Ragged
from .ngram import BEGIN, END, Automaton, NgramLM, lm_step, state_of


def score_words(lm: NgramLM, sentences: Ragged) -> Ragged:
    """The float64 natural-log probability of each word, then of `</s>`. Words are the LM's own ids."""
    offsets = sentences.offsets + np.arange(len(sentences.offsets))
    scores = Ragged(np.empty(offsets[-1]), offsets)
    _score_words(lm.automaton, sentences, scores.values)
    return scores


def score_sentences(lm: NgramLM, sentences: Ragged) -> np.ndarray:
    """The float64 natural-log probability of each sentence, between `<s>` and `</s>`."""
    scores = score_words(lm, sentences)
    return np.add.reduceat(scores.values, scores.offsets[:-1])


@lean_kernel
def _score_words(lm: Automaton, sentences: Ragged, scores: np.ndarray) -> None:
    for sentence in range(len(sentences.offsets) - 1):
        state, end = state_of(lm.unigrams[BEGIN]), sentences.offsets[sentence + 1]
        for index in range(sentences.offsets[sentence], end + 1):
            scores[index + sentence], state = lm_step(
                lm, state, sentences.values[index] if index < end else END
            )
