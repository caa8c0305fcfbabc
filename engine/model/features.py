"""The features of the log-linear model, and their weights."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    PHRASE_TABLE = "phrase-table"
    REORDERING = "reordering"
    LM = "lm"
    DISTORTION = "distortion"
    WORD_PENALTY = "word-penalty"
    PHRASE_PENALTY = "phrase-penalty"
    INPUT = "input"


REPEATED_KINDS = (Kind.PHRASE_TABLE, Kind.LM)
"""A model may have several features of these kinds, and at most one of any other."""


class Feature(NamedTuple):
    """`size` adjacent columns of the feature matrix, under the name that n-best lists give them."""

    name: str
    kind: Kind
    size: int


USUAL_WEIGHTS = {
    Kind.PHRASE_TABLE: 0.06,
    Kind.REORDERING: 0.06,
    Kind.LM: 0.12,
    Kind.DISTORTION: 0.05,
    Kind.WORD_PENALTY: -0.2,
    Kind.PHRASE_PENALTY: 0.03,
}
"""For each column. Most systems translate tolerably with these before any tuning."""
