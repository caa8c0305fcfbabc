"""Density, WER and oracle WER."""

from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..formats.lattice_graphs import Graphs
from ..formats.lattices import EMPTY
from ..jit import lean_kernel
from ..ragged import Ragged
from ..strings import StringTable, split
from .posteriors import best_paths

MAX_CELLS = 1 << 28
"""Of a lattice's nodes times the words of its transcript."""


class Quality(NamedTuple):
    """Sums over lattices. `words` are those of the transcript or, without one, of the best paths."""

    lattices: int = 0
    arcs: int = 0
    words: int = 0
    errors: int = 0
    oracle_errors: int = 0

    def plus(self, other: "Quality") -> "Quality":
        return Quality(*map(sum, zip(self, other, strict=True)))

    @property
    def density(self) -> float:
        return self.arcs / max(self.words, 1)

    @property
    def wer(self) -> float:
        return self._rate(self.errors)

    @property
    def oracle_wer(self) -> float:
        return self._rate(self.oracle_errors)

    def _rate(self, errors: int) -> float:
        return 100.0 * (errors / self.words if self.words else errors > 0)


def quality_of(graphs: Graphs, transcript: bytes | None = None) -> Quality:
    """For normalized graphs, and a block with a line for each. Empty arcs do not count."""
    best = best_paths(graphs)
    arcs = int(np.count_nonzero(graphs.words))
    if transcript is None:
        return Quality(graphs.count, arcs, int(np.count_nonzero(best.words)))
    errors, oracle_errors = (int(fewest_errors(one, transcript).sum()) for one in (best, graphs))
    return Quality(graphs.count, arcs, len(split(transcript).starts), errors, oracle_errors)


def fewest_errors(graphs: Graphs, transcript: bytes) -> np.ndarray:
    """The edits that the closest path of each graph needs to become its line. Case does not count."""
    table = StringTable.of([""])
    spellings, lines = (
        table.add_tokens(block.decode().lower().encode()) for block in (graphs.vocabulary.lines(), transcript)
    )
    if lines.rows != graphs.count:
        raise InputError(f"there are {graphs.count} lattices but the transcript has {lines.rows} lines")
    sizes = np.diff(graphs.offsets) * (lines.lengths + 1)
    if (cells := int(sizes.max(initial=0))) > MAX_CELLS:
        message = "the lattice is too long to compare with its transcript; make one for each utterance"
        raise InputError(message, line=int(sizes.argmax()) + 1)
    words = np.append(np.int32(EMPTY), spellings.values)[graphs.words]
    errors = np.empty(graphs.count, np.int64)
    _align(
        graphs.offsets,
        Ragged(words, graphs.leaving),
        graphs.targets,
        lines,
        np.empty(cells, np.int32),
        errors,
    )
    return errors


@lean_kernel
def _align(
    offsets: np.ndarray,
    words: Ragged,
    targets: np.ndarray,
    lines: Ragged,
    costs: np.ndarray,
    errors: np.ndarray,
) -> None:
    """`costs` has a row for each node: the fewest edits from a path to it to each prefix of the line."""
    for graph in range(len(errors)):
        line = lines.values[lines.offsets[graph] : lines.offsets[graph + 1]]
        first, width = offsets[graph], len(line) + 1
        size = (offsets[graph + 1] - first) * width
        for cell in range(size):
            costs[cell] = cell if cell < width else size
        for node in range(first, offsets[graph + 1]):
            here = costs[(node - first) * width :]
            for prefix in range(1, width):
                here[prefix] = min(here[prefix], here[prefix - 1] + 1)
            for arc in range(words.offsets[node], words.offsets[node + 1]):
                word, there = words.values[arc], costs[(targets[arc] - first) * width :]
                for prefix in range(width):
                    there[prefix] = min(there[prefix], here[prefix] + (word != EMPTY))
                for prefix in range(1, width):
                    there[prefix] = min(there[prefix], here[prefix - 1] + (word != line[prefix - 1]))
        errors[graph] = costs[size - 1]
