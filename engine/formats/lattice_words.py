"""Changing the words of lattices, once for each distinct word."""

import re
from collections.abc import Callable

import numpy as np

from ..ragged import Ragged, offsets_of
from ..strings import StringTable
from .lattice_graphs import Graphs
from .lattices import EMPTY, EMPTY_SPELLING

_EMPTY_LINE = re.compile(b"(?m)^%s$" % re.escape(EMPTY_SPELLING.encode()))


def without_empty_spelling(block: bytes) -> bytes:
    return _EMPTY_LINE.sub(b"", block)


def respelled(graphs: Graphs, step: Callable[[bytes], bytes]) -> Graphs:
    """Pass the words through a function from block to block, a word on each line.

    An arc whose word becomes several tokens is split, and its scores stay on the first part.
    An arc whose word vanishes becomes empty.
    """
    vocabulary = StringTable.of([""])
    tokens = vocabulary.add_tokens(step(graphs.vocabulary.lines()))
    numbers = np.insert(tokens.values, tokens.offsets[:-1][tokens.lengths == 0], EMPTY)
    parts = Ragged.from_lengths(numbers, np.maximum(tokens.lengths, 1)).take(graphs.words)
    if len(parts.values) == parts.rows:
        return graphs._replace(words=parts.values, vocabulary=vocabulary)
    return _split_arcs(graphs, parts)._replace(vocabulary=vocabulary)


def _split_arcs(graphs: Graphs, parts: Ragged) -> Graphs:
    """Make a chain of each arc's `parts`. Its new nodes follow its source, and share out its time evenly."""
    added = offsets_of(parts.lengths - 1)
    numbers = np.arange(graphs.nodes + 1) + added[graphs.leaving]
    arcs = parts.owners
    steps = np.arange(len(arcs)) - parts.offsets[arcs]
    old_sources, old_targets = graphs.sources[arcs], graphs.targets[arcs]
    inner = old_sources + added[arcs] + steps
    sources = np.where(steps == 0, numbers[old_sources], inner)
    targets = np.where(steps == parts.lengths[arcs] - 1, numbers[old_targets], inner + 1)

    times = np.empty(numbers[-1])
    durations = graphs.times[old_targets] - graphs.times[old_sources]
    times[sources] = graphs.times[old_sources] + durations * steps / parts.lengths[arcs]
    times[numbers[:-1]] = graphs.times
    scores = np.where(steps[:, None] == 0, graphs.scores[arcs], 0.0)
    return Graphs(
        numbers[graphs.offsets], times, sources, targets, parts.values, scores, graphs.vocabulary
    ).in_order()
