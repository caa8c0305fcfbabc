"""Finding the phrase pairs that agree with the links. Either side may play the part of `side`."""

from typing import NamedTuple

import numpy as np

from ...intrinsics import prefetch
from ...jit import inline, kernel
from .sides import BORDER, Side, link_count, link_range
from .suffixes import Shard, Suffixes

_SPAN = np.dtype([(name, np.int32) for name in ("phrase", "start", "other_start", "other_end")])
_AHEAD = 8


class Instances(NamedTuple):
    """Each occurrence of a phrase pair in a shard. Its phrases are numbered from 0, if they have any.

    spans: by phrase: its number, the position where it starts, and the span on the other side.
    ranks: int32, the first rank of each phrase.
    length: the number of words in each phrase.
    """

    spans: np.ndarray
    ranks: np.ndarray
    length: int


@kernel
def find_instances(side: Side, other: Side, suffixes: Suffixes, shard: Shard) -> Instances:
    cores, ranks = np.empty(shard.stop - shard.start, _SPAN), np.empty(shard.stop - shard.start, np.int32)
    core_count, phrase_count = _find_cores(side, other, suffixes, shard, cores, ranks)
    count = _widen(other, cores[:core_count], suffixes.longest, cores[:0])
    spans = np.empty(count, _SPAN)
    _widen(other, cores[:core_count], suffixes.longest, spans)
    return Instances(spans, ranks[:phrase_count], shard.length)


@inline
def _find_cores(
    side: Side, other: Side, suffixes: Suffixes, shard: Shard, cores: np.ndarray, ranks: np.ndarray
) -> tuple[int, int]:
    """Give each occurrence its narrowest partner, if any. Returns the numbers of cores and of phrases."""
    count, phrases, first_rank = 0, 0, shard.start
    for rank in range(shard.start, shard.stop):
        _fetch_ahead(side, other, suffixes.positions, rank, shard.length)
        if suffixes.shared[rank] < shard.length:
            first_rank = rank
        start = suffixes.positions[rank]
        other_start, other_end = _partner(side, other, start, start + shard.length, suffixes.longest)
        if other_start < other_end:
            if phrases == 0 or ranks[phrases - 1] != first_rank:
                ranks[phrases] = first_rank
                phrases += 1
            _put(cores[count], phrases - 1, start, other_start, other_end)
            count += 1
    return count, phrases


@inline
def _fetch_ahead(side: Side, other: Side, positions: np.ndarray, rank: int, length: int) -> None:
    """Tokens lead to links, and these to the other side: three cache misses, each started in its turn."""
    if rank + 3 * _AHEAD < len(positions):
        prefetch(side.tokens, positions[rank + 3 * _AHEAD] - 1)
        prefetch(side.tokens, positions[rank + 3 * _AHEAD] + length)
        prefetch(side.links, side.tokens[positions[rank + 2 * _AHEAD]].first_link)
        partner = side.links[side.tokens[positions[rank + _AHEAD]].first_link]
        prefetch(other.tokens, partner - 1)
        prefetch(other.tokens, partner + length)


@inline
def fetch_phrase(side: Side, instances: Instances, index: int) -> None:
    """For a loop over the instances: start loading the tokens and links of those that follow `index`."""
    spans = instances.spans
    if index + 2 * _AHEAD < len(spans):
        prefetch(side.tokens, spans[index + 2 * _AHEAD].start - 1)
        prefetch(side.tokens, spans[index + 2 * _AHEAD].start + instances.length + 1)
        prefetch(side.links, side.tokens[spans[index + _AHEAD].start - 1].first_link)
        prefetch(side.links, side.tokens[spans[index + _AHEAD].start + instances.length].first_link)


@inline
def fetch_partner(other: Side, spans: np.ndarray, index: int) -> None:
    """Like `fetch_phrase`, for the tokens on the other side."""
    if index + 2 * _AHEAD < len(spans):
        prefetch(other.tokens, spans[index + 2 * _AHEAD].other_start)
        prefetch(other.tokens, spans[index + 2 * _AHEAD].other_end)


@inline
def _partner(side: Side, other: Side, start: int, end: int, longest: int) -> tuple[int, int]:
    """The span that the phrase's links cover, or an empty one if the two make no pair."""
    for position in range(start, end):
        if side.tokens[position].word == BORDER:
            return 0, 0
    first, last = link_range(side, start, end)
    low, high = len(other.tokens), 0
    for link in range(first, last):
        low, high = min(low, side.links[link]), max(high, side.links[link] + 1)
    # The span has all links of the phrase, so any more lead out of the pair.
    if 0 < high - low <= longest and link_count(other, low, high) == last - first:
        return low, high
    return 0, 0


@inline
def _widen(other: Side, cores: np.ndarray, longest: int, spans: np.ndarray) -> int:
    """Add unlinked neighbours in every way. Fills `spans` while there is room, and returns the full count."""
    count = 0
    for index in range(len(cores)):
        core = cores[index]
        for start in range(core.other_start, core.other_end - longest - 1, -1):
            for end in range(core.other_end, start + longest + 1):
                if count < len(spans):
                    _put(spans[count], core.phrase, core.start, start, end)
                count += 1
                if link_count(other, end, end + 1):
                    break
            if link_count(other, start - 1, start):
                break
    return count


@inline
def _put(span: np.record, phrase: int, start: int, other_start: int, other_end: int) -> None:
    span.phrase, span.start, span.other_start, span.other_end = phrase, start, other_start, other_end
