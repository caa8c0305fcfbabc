"""The weights of a linear mixture of language models."""

import numpy as np

MAX_ITERATIONS = 1000
TOLERANCE = 1e-6


def mixture_weights(components: np.ndarray) -> np.ndarray:
    """The float32 weights under which the tokens are likeliest, by EM. `components` is [models, tokens]."""
    probabilities = np.exp(components - components.max(axis=0))
    weights = np.full(len(components), 1 / len(components))
    for _ in range(MAX_ITERATIONS):
        previous, weights = weights, weights * (probabilities / (weights @ probabilities)).mean(axis=1)
        if np.abs(weights - previous).max() < TOLERANCE:
            break
    return weights.astype(np.float32)
