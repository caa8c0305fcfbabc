"""Counting equal instances, and choosing each pair's most frequent alignment."""

from typing import NamedTuple

import numpy as np

from ...jit import inline, kernel
from .instances import Instances, fetch_partner, fetch_phrase
from .sides import Side, link_count, link_range

_FREE = -1
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Groups(NamedTuple):
    """Equal instances, numbered as they first appear, and so by phrase. All arrays are int32.

    numbers: each instance's group.
    firsts, counts: each group's first instance, and its size.
    """

    numbers: np.ndarray
    firsts: np.ndarray
    counts: np.ndarray


def group_pairs(side: Side, other: Side, instances: Instances) -> Groups:
    """Group by phrase pair."""
    phrases = np.ascontiguousarray(instances.spans["phrase"])
    return _split(side, other, instances, phrases, False)


def choose_examples(source: Side, target: Side, instances: Instances, pairs: Groups) -> np.ndarray:
    """int32 [pairs, 2]: an instance with the most frequent links, to explain the source and the target.

    The two differ only in a tie, which goes to the greatest list of links for each explained word.
    """
    return _choose(source, target, instances, pairs, _split(source, target, instances, pairs.numbers, True))


@kernel
def _split(side: Side, other: Side, instances: Instances, owners: np.ndarray, by_links: bool) -> Groups:
    """Split each owner's instances by their links, or else by their words on the other side."""
    spans, size, bits = instances.spans, 0, 1
    while 1 << bits < 3 * len(spans):
        bits += 1
    slots, owned = np.full(1 << bits, _FREE, np.int32), np.zeros(len(spans), np.int32)
    for owner in owners:
        owned[owner] += 1
    numbers, firsts = np.empty(len(spans), np.int32), np.empty(len(spans), np.int32)
    counts = np.zeros(len(spans), np.int32)
    for index in range(len(spans)):
        if by_links:
            fetch_phrase(side, instances, index)
        else:
            fetch_partner(other, spans, index)
        span, number = spans[index], size
        if owned[owners[index]] > 1:  # Most instances are alone, and need no hashing.
            code = _hash_links(side, span, instances.length) if by_links else _hash_words(other, span)
            slot = np.int64(_mix(code, owners[index]) >> np.uint64(64 - bits))
            while slots[slot] != _FREE:
                first = firsts[slots[slot]]
                if owners[first] == owners[index] and (
                    _compare_links(side, span, spans[first], instances.length) == 0
                    if by_links
                    else _same_words(other, span, spans[first])
                ):
                    number = slots[slot]
                    break
                slot = (slot + 1) & (len(slots) - 1)
            slots[slot] = number
        firsts[size], numbers[index] = index, number
        counts[number] += 1
        size += number == size
    return Groups(numbers, firsts[:size], counts[:size])


@kernel
def _choose(source: Side, target: Side, instances: Instances, pairs: Groups, variants: Groups) -> np.ndarray:
    examples, best_counts = np.empty((len(pairs.counts), 2), np.int32), np.zeros(len(pairs.counts), np.int32)
    spans = instances.spans
    for variant in range(len(variants.counts)):
        index, count = variants.firsts[variant], variants.counts[variant]
        pair = pairs.numbers[index]
        if count > best_counts[pair]:
            examples[pair, 0], examples[pair, 1], best_counts[pair] = index, index, count
        elif count == best_counts[pair]:
            if _compare_links(source, spans[index], spans[examples[pair, 0]], instances.length) > 0:
                examples[pair, 0] = index
            if _compare_other_links(target, spans[index], spans[examples[pair, 1]]) > 0:
                examples[pair, 1] = index
    return examples


@inline
def _mix(code: np.uint64, value: int) -> np.uint64:
    return (code ^ code >> np.uint64(29) ^ np.uint64(value)) * _MIXER


@inline
def _hash_words(other: Side, span: np.record) -> np.uint64:
    code = _MIXER
    for position in range(span.other_start, span.other_end):
        code = _mix(code, other.tokens[position].word)
    return code


@inline
def _hash_links(side: Side, span: np.record, length: int) -> np.uint64:
    code = _MIXER
    first, last = link_range(side, span.start, span.start + length)
    for link in range(first, last):
        code = _mix(code, side.links[link] - span.other_start)
    for position in range(span.start + 1, span.start + length):
        code = _mix(code, side.tokens[position].first_link - first)
    return code


@inline
def _same_words(other: Side, one: np.record, two: np.record) -> bool:
    length = one.other_end - one.other_start
    if length != two.other_end - two.other_start:
        return False
    difference = 0
    for offset in range(length):
        difference |= (
            other.tokens[one.other_start + offset].word ^ other.tokens[two.other_start + offset].word
        )
    return difference == 0


@inline
def _compare_links(side: Side, one: np.record, two: np.record, length: int) -> int:
    return _compare(side, one.start, two.start, length, one.other_start - two.other_start)


@inline
def _compare_other_links(other: Side, one: np.record, two: np.record) -> int:
    length = one.other_end - one.other_start
    return _compare(other, one.other_start, two.other_start, length, one.start - two.start)


@inline
def _compare(side: Side, one: int, two: int, length: int, shift: int) -> int:
    """Order two occurrences by their words' lists of links. Their partners start `shift` tokens apart."""
    for offset in range(length):
        first_one, first_two = side.tokens[one + offset].first_link, side.tokens[two + offset].first_link
        count_one = link_count(side, one + offset, one + offset + 1)
        count_two = link_count(side, two + offset, two + offset + 1)
        for link in range(min(count_one, count_two)):
            difference = side.links[first_one + link] - side.links[first_two + link] - shift
            if difference:
                return difference
        if count_one != count_two:
            return count_one - count_two
    return 0
