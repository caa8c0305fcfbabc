"""Putting a model together from its parts, whether imported or trained."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..formats.phrase_pairs import PhrasePairs
from ..strings import StringTable
from .features import Feature
from .model import Model
from .ngram import MARKERS, UNKNOWN, NgramLM
from .phrases import PhraseTable
from .phrases_build import build_table, widen_table


def assemble_model(
    vocabulary: StringTable,
    pairs: PhrasePairs | PhraseTable,
    lms: Sequence[NgramLM],
    features: Sequence[Feature],
    weights: Sequence[float] | np.ndarray,
    **settings: Any,
) -> Model:
    """`vocabulary` starts with the empty string and numbers the words of `pairs`; it gains the LMs' words.

    `settings` are further fields of `Model`.
    """
    numbers = [vocabulary.add_rows(lm.words.strings.slice(len(MARKERS), len(lm.words))) for lm in lms]
    lm_words = np.full((len(lms), len(vocabulary)), UNKNOWN, np.int32)
    for row, words in zip(lm_words, numbers, strict=True):
        row[words] = len(MARKERS) + np.arange(len(words))
    if isinstance(pairs, PhraseTable):
        table = widen_table(pairs, len(vocabulary))
    else:
        table = build_table(pairs, len(vocabulary))
    return Model(
        vocabulary, table, tuple(lms), lm_words, tuple(features), np.array(weights, np.float64), **settings
    )
