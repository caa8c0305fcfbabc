"""Everything that turns raw text into raw text."""

from dataclasses import dataclass

import numpy as np

from ..strings import StringTable
from ..text.settings import TextSettings
from .features import Feature
from .ngram import NgramLM
from .phrases import PhraseTable

MAX_DISTORTION = 63
"""The search keeps coverage in a 64-bit window, so no phrase may jump further."""


@dataclass(frozen=True)
class Model:
    """A model in memory. Its arrays are never written to; `dataclasses.replace` makes variants."""

    vocabulary: StringTable
    """The words of both languages and of every LM. Word 0 is the empty string: it stands for all others."""
    table: PhraseTable
    lms: tuple[NgramLM, ...]
    """In the order of their features."""
    lm_words: np.ndarray
    """int32 [LMs, words]: each word's number in each LM. Words spelt like LM markers are unknown there."""
    features: tuple[Feature, ...]
    """One phrase table, any number of LMs, and at most one of each other kind."""
    weights: np.ndarray
    """float64, one for each column of the features."""
    unknown_weight: float = 1.0
    """The weight of the -100 that a copied word costs. It is not tuned, and has no column."""
    table_limit: int = 20
    """How many options of a source phrase the search sees; 0 is all."""
    distortion_limit: int = 6
    early_distortion: bool = False
    text: TextSettings | None = None
    """How raw text becomes tokens and back. Without it, the model takes and gives tokens."""
