"""The perplexities of a CSLM's mixture and of its components."""

from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...model.cslm import Cslm
from ...model.ngram import UNKNOWN, NgramLM
from ...ragged import Ragged
from ...search.cslm_score import CslmScorer, mix
from ...threads import thread_count
from ..lm.sentences import Blocks, all_sentences


class CslmPerplexities(NamedTuple):
    """Of the same tokens: each word and `</s>`. Unknown words count, except in `known_only`."""

    backoff: float
    networks: list[float]
    """Each alone shares out the short-list's mass."""
    mixture: float
    known_only: tuple[float, float]
    """Of the back-off LM and of the mixture."""
    tokens: int
    short_list_share: float

    def __str__(self) -> str:
        backoff, mixture = self.known_only
        return "\n".join(
            [
                f"Perplexity of the back-off LM: {self.backoff:.2f} ({backoff:.2f} without unknown words)",
                *(f"Perplexity of network {index}: {one:.2f}" for index, one in enumerate(self.networks)),
                f"Perplexity of the mixture: {self.mixture:.2f} ({mixture:.2f} without unknown words)",
                f"Tokens: {self.tokens} ({self.short_list_share:.2%} in the short-list)",
            ]
        )


def cslm_perplexities(
    cslm: Cslm, blocks: Blocks, *, device: str = "cpu", threads: int | None = None
) -> CslmPerplexities:
    """Of tokenised text, on a device from `choose_device`. Empty lines are left out, as in training."""
    sentences = numbered_text(cslm.lm, blocks, "to measure perplexity on")
    components = CslmScorer(cslm, device, thread_count(threads)).score_components(sentences)
    return perplexities_of(cslm, sentences, components)


def perplexities_of(cslm: Cslm, sentences: Ragged, components: np.ndarray) -> CslmPerplexities:
    scores = np.vstack([components, mix(components, cslm.weights)])
    known = np.insert(sentences.values != UNKNOWN, sentences.offsets[1:], True)
    with np.errstate(over="ignore"):
        *networks, backoff, mixture = np.exp(-scores.mean(axis=1)).tolist()
        known_only = tuple(np.exp(-scores[-2:, known].mean(axis=1)).tolist())
    listed = sentences.rows + int(np.count_nonzero(cslm.rows[sentences.values] < cslm.short_list_size))
    return CslmPerplexities(backoff, networks, mixture, known_only, len(known), listed / len(known))


def numbered_text(lm: NgramLM, blocks: Blocks, purpose: str) -> Ragged:
    sentences = all_sentences(blocks, lm.words, add=False)
    if not sentences.rows:
        raise InputError(f"there is no text {purpose}; give one sentence on each line")
    return sentences
