"""Word translation probabilities, as each token's factor in the lexical weights."""

import numpy as np

_DECIMALS = 7
"""Moses passes the probabilities through a text file that has this many."""


def token_weights(source: np.ndarray, target: np.ndarray, links: np.ndarray) -> list[np.ndarray]:
    """For the tokens of each side, the log of their mean probability given the words that they link to.

    `links` is [2, links]: places in `source`, then in `target`. A token without links is explained by NULL.
    A phrase pair holds all links of its tokens, so its lexical weight is the sum of these over one side.
    """
    keys = source[links[0]].astype(np.int64) << 32 | target[links[1]]
    _, word_pairs, counts = np.unique(keys, return_inverse=True, return_counts=True)
    counts = counts[word_pairs]
    del keys, word_pairs
    return [
        _weights(source, links[0], counts / _totals(target, links[1])),
        _weights(target, links[1], counts / _totals(source, links[0])),
    ]


def _totals(words: np.ndarray, linked: np.ndarray) -> np.ndarray:
    """For each link, how many links its word has in the corpus, with those to NULL."""
    return np.bincount(words, np.maximum(np.bincount(linked, minlength=len(words)), 1))[words[linked]]


def _weights(words: np.ndarray, linked: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    fertility = np.bincount(linked, minlength=len(words))
    means = np.bincount(linked, _rounded(probabilities), len(words)) / np.maximum(fertility, 1)
    unlinked = words[fertility == 0]
    means[fertility == 0] = _rounded(np.bincount(unlinked)[unlinked] / len(unlinked))
    return np.log(means).astype(np.float32)


def _rounded(probabilities: np.ndarray) -> np.ndarray:
    # In a huge corpus, rounding alone would make a rare link impossible.
    return np.maximum(probabilities.round(_DECIMALS), 10.0**-_DECIMALS)
