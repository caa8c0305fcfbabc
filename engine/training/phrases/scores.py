"""The four translation scores of each pair, and its words and links."""

import math

import numpy as np

from ...formats.phrase_pairs import LOG_FLOOR
from ...intrinsics import prefetch
from ...jit import inline, kernel
from ...ragged import Ragged
from .instances import Instances, fetch_partner, fetch_phrase
from .marginals import TargetMarginals
from .pairs import Groups
from .sides import Side, link_count, link_range
from .smoothing import Smoothing, probability

INVERSE, INVERSE_LEXICAL, DIRECT, DIRECT_LEXICAL = range(4)
SCORES = 4
_AHEAD = 16


@kernel
def translation_scores(
    source: Side,
    target: Side,
    instances: Instances,
    pairs: Groups,
    examples: np.ndarray,
    source_counts: np.ndarray,
    targets: TargetMarginals,
    smoothing: Smoothing,
) -> np.ndarray:
    """float32 [pairs, 4], natural logs. "Inverse" is of the source given the target."""
    rows, spans = np.empty(len(examples), np.int32), instances.spans
    for pair in range(len(rows)):  # In a loop this short, the cache misses overlap.
        span = spans[pairs.firsts[pair]]
        rows[pair] = targets.rows[span.other_start, span.other_end - span.other_start - 1]
    scores = np.empty((len(rows), SCORES), np.float32)
    for pair in range(len(rows)):
        prefetch(targets.counts, rows[min(pair + _AHEAD, len(rows) - 1)])
        fetch_phrase(source, instances, pairs.firsts[pair])
        fetch_partner(target, spans, pairs.firsts[pair])
        inverse, direct = spans[examples[pair, 0]], spans[examples[pair, 1]]
        count, of_source, of_target = (
            pairs.counts[pair],
            source_counts[direct.phrase],
            targets.counts[rows[pair]],
        )
        scores[pair, INVERSE] = math.log(probability(smoothing, count, of_target, of_source))
        scores[pair, DIRECT] = math.log(probability(smoothing, count, of_source, of_target))
        scores[pair, INVERSE_LEXICAL] = _lexical(source, inverse.start, inverse.start + instances.length)
        scores[pair, DIRECT_LEXICAL] = _lexical(target, direct.other_start, direct.other_end)
    return scores


@inline
def _lexical(side: Side, start: int, end: int) -> float:
    total = 0.0
    for position in range(start, end):
        total += side.tokens[position].weight
    return max(total, LOG_FLOOR)


@kernel
def spell_targets(target: Side, spans: np.ndarray) -> tuple[Ragged, Ragged]:
    """The target words of these instances, and their links in Moses's order: by target, then by source."""
    word_offsets, link_offsets = np.zeros(len(spans) + 1, np.int64), np.zeros(len(spans) + 1, np.int64)
    for row in range(len(spans)):
        fetch_partner(target, spans, row)
        span = spans[row]
        prefetch(target.links, target.tokens[span.other_start].first_link)
        word_offsets[row + 1] = word_offsets[row] + span.other_end - span.other_start
        link_offsets[row + 1] = link_offsets[row] + link_count(target, span.other_start, span.other_end)
    words, links = np.empty(word_offsets[-1], np.int32), np.empty((link_offsets[-1], 2), np.uint8)
    for row in range(len(spans)):
        span, used = spans[row], link_offsets[row]
        for offset in range(span.other_end - span.other_start):
            position = span.other_start + offset
            words[word_offsets[row] + offset] = target.tokens[position].word
            first, last = link_range(target, position, position + 1)
            for link in range(first, last):
                links[used, 0], links[used, 1] = target.links[link] - span.start, offset
                used += 1
    return Ragged(words, word_offsets), Ragged(links, link_offsets)
