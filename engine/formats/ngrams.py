"""A back-off LM as lists of n-grams: what an ARPA file holds, and what an estimator makes."""

from typing import NamedTuple

import numpy as np

from ..strings import StringTable

MARKERS = ("<unk>", "<s>", "</s>")


class Section(NamedTuple):
    """The n-grams of one order, in any sequence.

    words: int32 [n-grams, order], the predicted word last.
    probabilities, backoffs: float32 [n-grams], log10. Back-offs of the top order mean nothing.
    """

    words: np.ndarray
    probabilities: np.ndarray
    backoffs: np.ndarray


class Ngrams(NamedTuple):
    """`words` starts with the MARKERS; `sections[0]` holds the unigrams."""

    words: StringTable
    sections: tuple[Section, ...]
