"""A model's weights in the fixed point of the search.

A term is one float32 product, truncated; terms are added as integers. No order of evaluation and no
hardware can change such a sum, which is why all back ends agree.
"""

from typing import NamedTuple

import numpy as np

from ..model.features import Kind
from ..model.model import Model
from ..model.ngram import BUCKET_KEYS, MARKERS, NO_KEY, Automaton

COPY_SCORE = -100.0

UNIT = 1 << 18
"""A score of 1, once the weights are scaled so that their absolute values add up to 1."""
LIMIT = 1 << 29
"""Scores stored as int32 are clamped to this size, so that three of them add up without overflow."""
UNREACHABLE = -(1 << 60)
MIX = 0x2545F4914F6CDD1D
"""The signature of a search state is a polynomial in MIX."""


class Scoring(NamedTuple):
    """float32 weights for the columns of the tensors; integer scores of one word, phrase, jump and copy.

    table_limit: the most options that a phrase keeps.
    table_limits: int32 [tables]: the most that it keeps of each of the phrase table's `origins`.
    """

    table: np.ndarray
    reordering: np.ndarray
    lms: np.ndarray
    inputs: np.ndarray
    word: int
    phrase: int
    jump: int
    copy: int
    table_limit: int
    distortion_limit: int
    early_distortion: bool
    table_limits: np.ndarray = np.zeros(0, np.int32)


def scoring_of(model: Model) -> Scoring:
    scale = UNIT / (np.abs(model.weights).sum() or 1.0)
    kinds = np.array([kind for _, kind, size in model.features for _ in range(size)])
    weights = {kind: (scale * model.weights[kinds == kind]).astype(np.float32) for kind in Kind}
    limits = [min(limit or LIMIT, LIMIT) for limit in model.table_limits]
    return Scoring(
        table=weights[Kind.PHRASE_TABLE],
        reordering=weights[Kind.REORDERING],
        lms=weights[Kind.LM] if model.lms else np.zeros(1, np.float32),
        inputs=weights[Kind.INPUT],
        word=-round(weights[Kind.WORD_PENALTY].sum()),
        phrase=round(weights[Kind.PHRASE_PENALTY].sum()),
        jump=-round(weights[Kind.DISTORTION].sum()),
        copy=round(np.clip(scale * COPY_SCORE * model.unknown_weight, -LIMIT / 2, LIMIT / 2)),
        table_limit=min(sum(limits), LIMIT),
        distortion_limit=int(model.distortion_limit),
        early_distortion=bool(model.early_distortion),
        table_limits=np.array(limits, np.int32),
    )


def searched_lms(model: Model) -> tuple[tuple[Automaton, ...], np.ndarray]:
    """The automata and their word numbers. A model without an LM gets one that scores everything 0."""
    if model.lms:
        return tuple(lm.automaton for lm in model.lms), model.lm_words
    buckets = np.full((1, 2 * BUCKET_KEYS), NO_KEY, np.int64)
    neutral = Automaton(buckets, np.zeros(len(MARKERS), np.int64), np.zeros(1, np.int64))
    return (neutral,), np.zeros((1, len(model.vocabulary)), np.int32)
