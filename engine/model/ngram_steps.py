"""Many unrelated steps of an LM at once."""

import numpy as np

from ..intrinsics import prefetch
from ..jit import lean_kernel
from .ngram import Automaton, lm_step, state_of
from .ngram_build import prefetch_bucket
from .ngram_contexts import AHEAD


def step_words(lm: Automaton, states: np.ndarray, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The float64 probability (no log) of each word in its state, and the next states. Numbers are int32."""
    scores, next_states = np.empty(len(words)), np.empty(len(words), np.int32)
    _step_words(lm, states, words, scores, next_states)
    return np.exp(scores, out=scores), next_states


@lean_kernel
def _step_words(
    lm: Automaton, states: np.ndarray, words: np.ndarray, scores: np.ndarray, next_states: np.ndarray
) -> None:
    last = len(words) - 1
    for row in range(len(words)):
        prefetch(lm.backoffs, states[min(row + 2 * AHEAD, last)])
        state, word = states[min(row + AHEAD, last)], words[min(row + AHEAD, last)]
        prefetch_bucket(lm, state, word)
        prefetch_bucket(lm, state_of(lm.backoffs[state]), word)
        scores[row], next_states[row] = lm_step(lm, int(states[row]), words[row])
