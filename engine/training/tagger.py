"""Learning a tagger from enriched units, as an averaged perceptron (Collins 2002)."""

from collections.abc import Iterable

import numpy as np

from ..errors import InputError
from ..jit import kernel
from ..model.tagger import FEATURES, LearntTagger, best_tag, place_features, traits_of
from ..ragged import Ragged
from ..strings import StringTable
from ..text.units import tags_of, words_of
from .corpus import number_words

EPOCHS = 5
MAX_TAGS = 5_000
MAX_WEIGHTS = 1 << 22
MAX_TOKENS = 3_000_000
"""It learns from a sample of about so many, as more would add little."""


def train_tagger(units: Iterable[bytes]) -> LearntTagger:
    blocks, words, tags = list(units), StringTable(), StringTable()
    sentences, wanted = number_words(map(words_of, blocks), words), number_words(map(tags_of, blocks), tags)
    if not len(words):
        raise InputError(
            "there is no text to learn tags from; give a sentence of word|TAG tokens on each line"
        )
    if len(tags) > MAX_TAGS:
        cause = f"the text has {len(tags):,} different tags, and the limit is {MAX_TAGS:,}"
        raise InputError(f"{cause}; write each token as word|TAG, without further factors")
    random = np.random.default_rng(0)
    sample = random.permutation(sentences.rows)
    sample = sample[: 1 + np.cumsum(sentences.lengths[sample]).searchsorted(MAX_TOKENS)]
    order = np.concatenate([random.permutation(sample) for _ in range(EPOCHS)])
    size = min(MAX_WEIGHTS, 8 * FEATURES * len(words) * len(tags))
    weights, lags = np.zeros(size, np.float32), np.zeros(size)
    steps = _learn(sentences, wanted.values, order, traits_of(words.tolist()), weights, lags, len(tags))
    return LearntTagger(tags.tolist(), (weights - lags / steps).astype(np.float32))


@kernel
def _learn(
    sentences: Ragged,
    wanted: np.ndarray,
    order: np.ndarray,
    traits: np.ndarray,
    weights: np.ndarray,
    lags: np.ndarray,
    tag_count: int,
) -> int:
    """Returns the number of steps. `lags` sums each change times its step, which gives the mean weights."""
    tags, step = np.empty(len(wanted), np.int32), 0
    places, scores = np.empty(FEATURES, np.int64), np.empty(tag_count, np.float32)
    for sentence in order:
        start, end = sentences.offsets[sentence], sentences.offsets[sentence + 1]
        words, own = sentences.values[start:end], tags[start:end]
        for index in range(end - start):
            place_features(words, own, index, traits, len(weights) - tag_count, places)
            own[index] = best_tag(places, weights, scores)
            if own[index] != wanted[start + index]:
                for place in places:
                    for tag, change in ((wanted[start + index], 1), (own[index], -1)):
                        weights[place + tag] += change
                        lags[place + tag] += change * step
            step += 1
    return step
