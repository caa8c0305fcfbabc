"""The back-off weights under which the words after every context sum to 1."""

import numpy as np

from ..jit import lean_kernel
from .ngram import BEGIN, ROOT, NgramLM, state_of
from .ngram_build import LN_10, NgramTree, build_from_tree, entry_of, number_states
from .ngram_steps import step_words

LEAST_MASS = 1e-6
"""Any less that is left of a sum of float32 probabilities may be rounding error."""


def build_normalized(tree: NgramTree) -> NgramLM:
    """The LM of a tree whose back-off weights are all 0. The right ones are written into the tree too."""
    lm = build_from_tree(tree)
    states, _ = number_states(tree.sections, tree.contexts)
    # An order's weights depend on those of all lower orders.
    for order, contexts in sorted(tree.contexts.items()):
        section, own_states = tree.sections[order], states[order - 1]
        words = section.words[:, -1].copy()
        shorter_states = lm.automaton.backoffs[own_states].astype(np.int32)  # An entry's low half.
        backed_off, _ = step_words(lm.automaton, shorter_states[contexts], words)
        listed = np.power(10, section.probabilities, dtype=np.float64)
        left, left_below = (
            np.maximum(1 - context_sums(contexts, words, probabilities, len(own_states)), LEAST_MASS)
            for probabilities in (listed, backed_off)
        )
        weights = tree.sections[order - 1].backoffs
        weights[:] = np.log10(left / left_below)
        _set_backoffs(lm.automaton.backoffs, own_states, weights)
    return lm


def context_sums(contexts: np.ndarray, words: np.ndarray, probabilities: np.ndarray, size: int) -> np.ndarray:
    """For each of `size` contexts, the mass of its n-grams. `<s>` is never predicted, whatever is listed."""
    return np.bincount(contexts, np.where(words == BEGIN, 0, probabilities), size)


@lean_kernel
def _set_backoffs(backoffs: np.ndarray, states: np.ndarray, log10_weights: np.ndarray) -> None:
    for row in range(len(states)):
        if states[row] != ROOT:
            backoffs[states[row]] = entry_of(LN_10 * log10_weights[row], state_of(backoffs[states[row]]))
