"""The probability that a back-off LM gives a short-list, in each of its states."""

import math

import numpy as np

from ..jit import lean_kernel
from .ngram import BUCKET_KEYS, NO_KEY, ROOT, Automaton, NgramLM, lm_step, state_of, weight_of

_LEAST_MASS = 1e-99
"""Rounding may leave nothing of a mass that is all but zero."""


def short_list_masses(lm: NgramLM, listed: np.ndarray) -> np.ndarray:
    """The float32 natural log of each state's mass. `listed` is bool [words].

    A state's mass is that of its shorter state times the back-off weight, corrected for each listed word
    that has an n-gram of its own there. So one pass over the n-grams serves all states.
    """
    masses = np.zeros(len(lm.automaton.backoffs))
    _add_corrections(lm.automaton, listed, masses)
    _add_backed_off(lm.automaton, listed, masses)
    return np.log(np.maximum(masses, _LEAST_MASS)).astype(np.float32)


@lean_kernel
def _add_corrections(lm: Automaton, listed: np.ndarray, masses: np.ndarray) -> None:
    for bucket in range(len(lm.buckets)):
        for slot in range(BUCKET_KEYS):
            key = lm.buckets[bucket, slot]
            state, word = key >> 32, key & 0xFFFFFFFF
            if key != NO_KEY and listed[word]:
                backoff = lm.backoffs[state]
                backed_off = float(weight_of(backoff)) + lm_step(lm, state_of(backoff), word)[0]
                own = np.float64(weight_of(lm.buckets[bucket, BUCKET_KEYS + slot]))
                masses[state] += math.exp(own) - math.exp(backed_off)


@lean_kernel
def _add_backed_off(lm: Automaton, listed: np.ndarray, masses: np.ndarray) -> None:
    for word in range(len(listed)):
        if listed[word]:
            masses[ROOT] += math.exp(np.float64(weight_of(lm.unigrams[word])))
    for state in range(ROOT + 1, len(masses)):  # Shorter contexts have lower numbers.
        backoff = lm.backoffs[state]
        masses[state] += math.exp(np.float64(weight_of(backoff))) * masses[state_of(backoff)]
