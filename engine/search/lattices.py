"""Lattices as the search takes them: the spans that match, and the distances between nodes."""

from dataclasses import dataclass

import numpy as np

from ..formats.lattices import EMPTY, Lattices
from ..jit import lean_kernel
from ..kernels.cpu.lattice_spans import NONE, Incoming, match_lattices
from ..kernels.interface import FAR, Matches
from ..kernels.scoring import LIMIT, Scoring
from ..model.model import MAX_DISTORTION, Model
from ..ragged import Ragged

REACHES = (1, 8, 16, 32, MAX_DISTORTION)
"""A GPU compiles its kernels for each reach, so there are few."""


@dataclass(frozen=True)
class MatchedLattices:
    """It can be measured, cut and reordered like a `Ragged` of sentences.

    copies: for each span of each lattice, the word that it copies, if any.
    inputs: for each span, its values of the input features.
    silences: [lattices, input features]: those of the best path without words, or NaN if there is none.
    """

    matches: Matches
    copies: Ragged
    inputs: Ragged
    silences: np.ndarray

    @property
    def rows(self) -> int:
        return self.matches.rows

    @property
    def lengths(self) -> np.ndarray:
        return self.matches.lengths

    def take(self, rows: np.ndarray) -> "MatchedLattices":
        return MatchedLattices(
            self.matches.take(rows), self.copies.take(rows), self.inputs.take(rows), self.silences[rows]
        )

    def slice(self, start: int, stop: int) -> "MatchedLattices":
        return self.take(np.arange(start, stop))

    @property
    def impassable(self) -> np.ndarray:
        """The lattices that have nodes, but neither a span that ends at the last nor a path without words."""
        return np.flatnonzero((self.lengths > 0) & ~self.matches.complete & np.isnan(self.silences[:, 0]))


def match(model: Model, scoring: Scoring, lattices: Lattices, ids: np.ndarray, width: int) -> MatchedLattices:
    """`ids` has the model's id for each word of the lattices' vocabulary. A node keeps `width` phrases."""
    offsets, leaving = lattices.offsets, lattices.words
    values = _input_values(model, lattices)
    scores = (values * scoring.inputs).astype(np.int64).sum(axis=1)
    positions = np.arange(leaving.rows) - np.repeat(offsets[:-1], np.diff(offsets))
    sources = leaving.owners
    before_targets = sources + lattices.jumps - 1
    # Of two words that are copied at equal cost, the likelier comes first, and so wins.
    arcs = Ragged.from_lengths(
        np.lexsort((-scores, before_targets)), np.bincount(before_targets, minlength=leaving.rows)
    )
    incoming = Incoming(offsets, arcs, positions[sources], ids[leaving.values], scores)

    items, by_node = match_lattices(model.table, incoming, width)
    chosen, by_lattice = items[by_node.values], by_node.offsets[offsets]
    copies = np.maximum(-chosen["phrase"], 0)
    phrases = np.where(copies < len(model.vocabulary), np.abs(chosen["phrase"]), 0)
    columns = (
        chosen["start"],
        np.repeat(positions + 1, by_node.lengths),
        phrases,
        chosen["score"].clip(-LIMIT, LIMIT),
    )
    inputs, silences = (
        np.zeros((len(chosen), values.shape[1])),
        np.empty((leaving.rows + 1, values.shape[1] + 1)),
    )
    _add_up_arcs(items, by_node.values, values, inputs)
    silent = np.empty((len(offsets) - 1, values.shape[1]))
    _find_silences(incoming, values, silences, silent)
    spans = Ragged(np.column_stack(columns).astype(np.int32), by_lattice)
    matches = Matches(spans, Ragged(_distances(lattices, model.distortion_limit), offsets))
    return MatchedLattices(matches, Ragged(copies, by_lattice), Ragged(inputs, by_lattice), silent)


def _input_values(model: Model, lattices: Lattices) -> np.ndarray:
    """float32 [arcs, input features]. As in Moses, a real word counts -1."""
    counts = [np.where(lattices.words.values == EMPTY, 0, -1)] * model.real_word_count
    scores = lattices.scores.reshape(len(lattices.jumps), model.input_scores)
    return np.column_stack([scores, *counts]).astype(np.float32)


def _distances(lattices: Lattices, limit: int) -> np.ndarray:
    """See `Matches`."""
    table = np.full((lattices.words.rows, 2 * MAX_DISTORTION + 1), FAR, np.uint8)
    _shortest_paths(lattices.offsets, Ragged(lattices.jumps, lattices.words.offsets), table)
    needed = np.flatnonzero((table[:, : MAX_DISTORTION + 1] <= limit).any(axis=0)).max(initial=0)
    reach = next(reach for reach in REACHES if reach >= needed)
    return np.ascontiguousarray(table[:, : 2 * reach + 1])


@lean_kernel
def _shortest_paths(offsets: np.ndarray, jumps: Ragged, table: np.ndarray) -> None:
    for lattice in range(len(offsets) - 1):
        last = offsets[lattice + 1]
        for node in range(last - 1, offsets[lattice] - 1, -1):
            table[node, 0] = 0
            for jump in jumps.values[jumps.offsets[node] : jumps.offsets[node + 1]]:
                if jump < table.shape[1]:
                    table[node, jump] = 1
                for further in range(1, min(table.shape[1] - jump, last - node - jump + 1)):
                    table[node, jump + further] = min(
                        table[node, jump + further], table[node + jump, further] + 1
                    )


@lean_kernel
def _add_up_arcs(items: np.ndarray, spans: np.ndarray, values: np.ndarray, totals: np.ndarray) -> None:
    for span in range(len(spans)):
        item = spans[span]
        while item != NONE:
            if items[item]["arc"] != NONE:
                for column in range(values.shape[1]):
                    totals[span, column] += values[items[item]["arc"], column]
            item = items[item]["parent"]


@lean_kernel
def _find_silences(incoming: Incoming, values: np.ndarray, paths: np.ndarray, silences: np.ndarray) -> None:
    """`paths[node]` gets the features of the best path to it over empty arcs, and last that path's score."""
    columns = values.shape[1]
    for lattice in range(len(silences)):
        offset, nodes = incoming.offsets[lattice], incoming.offsets[lattice + 1] - incoming.offsets[lattice]
        for node in range(nodes + 1):
            for column in range(columns + 1):
                paths[node, column] = np.nan if node else 0
        for node in range(1, nodes + 1):
            for arc in incoming.arcs.values[
                incoming.arcs.offsets[offset + node - 1] : incoming.arcs.offsets[offset + node]
            ]:
                before = paths[incoming.sources[arc]]
                score = before[columns] + incoming.scores[arc]
                if incoming.words[arc] == EMPTY and not (np.isnan(score) or score <= paths[node, columns]):
                    paths[node, columns] = score
                    for column in range(columns):
                        paths[node, column] = before[column] + values[arc, column]
        for column in range(columns):
            silences[lattice, column] = paths[nodes, column]
