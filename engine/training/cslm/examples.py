"""Text as examples for a network: a word of the short-list, after its context."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from ...model.cslm_windows import padded_text
from ...ragged import Ragged
from .lexicon import Lexicon


class Examples(NamedTuple):
    """text: the int32 rows of all corpora, with `context` times `<s>` before each sentence.
    places: for each corpus, where its words of the short-list stand in the text.
    draws: how many of them an epoch has.
    """

    text: np.ndarray
    context: int
    places: list[np.ndarray]
    draws: list[int]

    @property
    def per_epoch(self) -> int:
        return sum(self.draws)

    def windows(self, places: np.ndarray) -> np.ndarray:
        """[places, context + 1]: each context, then the word to predict."""
        return self.text[places[:, None] + np.arange(-self.context, 1)]

    def batches(self, size: int, seed: Sequence[int], skip: int = 0) -> Iterator[np.ndarray]:
        """The windows of epoch after epoch, each newly drawn and shuffled, from batch `skip` on."""
        parts = self.batches_per_epoch(size)
        for epoch in count(skip // parts):
            random = np.random.default_rng([*seed, epoch])
            drawn = np.concatenate(
                [
                    random.choice(places, draws, replace=False, shuffle=False)
                    for places, draws in zip(self.places, self.draws, strict=True)
                ]
            )
            random.shuffle(drawn)
            yield from map(self.windows, np.array_split(drawn, parts)[max(skip - epoch * parts, 0) :])

    def batches_per_epoch(self, size: int) -> int:
        return -(-self.per_epoch // size)


def examples_of(
    corpora: Sequence[Ragged], shares: Sequence[float], lexicon: Lexicon, context: int
) -> Examples:
    texts, places, start = [], [], 0
    for sentences in corpora:
        words, predicted = padded_text(sentences, context)
        texts.append(lexicon.rows[words])
        places.append(start + predicted[texts[-1][predicted] < len(lexicon.frequencies)])
        start += len(words)
    draws = [int(np.ceil(share * len(part))) for part, share in zip(places, shares, strict=True)]
    return Examples(np.concatenate(texts), context, places, draws)
