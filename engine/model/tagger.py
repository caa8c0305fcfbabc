"""A tagger learnt from the user's pre-tagged text: a greedy perceptron with hashed features."""

from dataclasses import dataclass
from zlib import crc32

import numpy as np

from ..formats.tensors import TensorFile
from ..jit import inline, kernel
from ..ragged import Ragged
from .checks import check_file, check_text

_TRAITS, _LOWER, _SUFFIX3, _SHAPE = 7, 1, 4, 6  # their number, and places in what `_traits` gives
_TEMPLATES = (
    *((0, trait) for trait in range(_TRAITS)),
    *((distance, _LOWER) for distance in (-2, -1, 1, 2)),
    *((distance, _SUFFIX3) for distance in (-1, 1)),
    (1, _SHAPE),
)
"""Features of the words: how far from the one to tag, and which trait."""
FEATURES = len(_TEMPLATES) + 3


@dataclass(frozen=True, eq=False)
class LearntTagger:
    """A `Tagger`. Each feature is hashed to the start of a run of `weights` (float32), one for each tag."""

    tags: list[str]
    weights: np.ndarray

    def __call__(self, words: list[str], sentences: Ragged) -> tuple[list[str], np.ndarray]:
        weights = self.weights.view()
        weights.flags.writeable = False  # as a stored one is, which saves compiling twice
        return self.tags, _tag(sentences, traits_of(words), weights, len(self.tags))


def tagger_tensors(tagger: LearntTagger) -> dict[str, np.ndarray]:
    return {"tags": np.frombuffer(" ".join(tagger.tags).encode(), np.uint8), "weights": tagger.weights}


def read_tagger(file: TensorFile) -> LearntTagger:
    check_file(file, check_text, "tags")
    tags = file.get("tags", np.uint8, None).tobytes().decode().split(" ")
    file.require(all(len(tag.encode().split()) == 1 for tag in tags), "tags")
    weights = file.get("weights", np.float32, None)
    file.require(len(weights) > len(tags), "weights")
    return LearntTagger(tags, weights)


def traits_of(words: list[str]) -> np.ndarray:
    """int64 [words, traits], as hashes. Stored taggers rely on them."""
    hashes = [crc32(trait.encode()) for word in words for trait in _traits(word)]
    return np.array(hashes, np.int64).reshape(-1, _TRAITS)


def _traits(word: str) -> tuple[str, ...]:
    lower = word.lower()
    shape = word[0].isupper(), word.isupper(), word.isalpha(), word[0].isdigit(), "-" in word
    return word, lower, lower[-1:], lower[-2:], lower[-3:], lower[-4:], "".join("01"[flag] for flag in shape)


@inline
def _place(feature: int, value: int, room: int) -> int:
    code = np.uint64(value * FEATURES + feature) * np.uint64(0x9E3779B97F4A7C15)
    return int((code >> np.uint64(32)) * np.uint64(room) >> np.uint64(32))


@inline
def place_features(
    words: np.ndarray, tags: np.ndarray, index: int, traits: np.ndarray, room: int, places: np.ndarray
) -> None:
    """Where the weights for word `index` of a sentence start, given the `tags` before it."""
    for feature in range(len(_TEMPLATES)):
        distance, trait = _TEMPLATES[feature]
        inside = 0 <= index + distance < len(words)
        places[feature] = _place(feature, traits[words[index + distance], trait] if inside else 0, room)
    last = tags[index - 1] + 1 if index > 0 else 0
    before = tags[index - 2] + 1 if index > 1 else 0
    places[FEATURES - 3] = _place(FEATURES - 3, last, room)
    places[FEATURES - 2] = _place(FEATURES - 2, before << 16 | last, room)
    places[FEATURES - 1] = _place(FEATURES - 1, traits[words[index], _LOWER] << 16 | last, room)


@inline
def best_tag(places: np.ndarray, weights: np.ndarray, scores: np.ndarray) -> int:
    for tag in range(len(scores)):
        scores[tag] = 0
    for place in places:
        row = weights[place : place + len(scores)]
        for tag in range(len(scores)):
            scores[tag] += row[tag]
    best = 0
    for tag in range(len(scores)):
        best = tag if scores[tag] > scores[best] else best
    return best


@kernel
def _tag(sentences: Ragged, traits: np.ndarray, weights: np.ndarray, tag_count: int) -> np.ndarray:
    tags = np.empty(len(sentences.values), np.int32)
    places, scores = np.empty(FEATURES, np.int64), np.empty(tag_count, np.float32)
    for sentence in range(len(sentences.offsets) - 1):
        start, end = sentences.offsets[sentence], sentences.offsets[sentence + 1]
        words, own = sentences.values[start:end], tags[start:end]
        for index in range(end - start):
            place_features(words, own, index, traits, len(weights) - tag_count, places)
            own[index] = best_tag(places, weights, scores)
    return tags
