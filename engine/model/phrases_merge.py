"""Several phrase tables as one trie, and one of them on its own again."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..formats.phrase_pairs import PhrasePairs
from ..ragged import Ragged, offsets_of
from .model import Model
from .phrases import ONE_TABLE, PhraseTable
from .phrases_build import source_nodes

log = logging.getLogger(__name__)


class DecodingPath(NamedTuple):
    """With a `backoff`, the table serves only phrases of up to so many words that no earlier path has."""

    table: int
    backoff: int = 0


def merge_pairs(
    tables: Sequence[PhrasePairs], paths: Sequence[DecodingPath], words: int
) -> tuple[PhrasePairs, np.ndarray]:
    """The pairs that the paths use, table after table with their scores side by side, and their origins."""
    if len(tables) == 1:
        return tables[0], ONE_TABLE
    rows, columns = (
        offsets_of(sizes) for sizes in zip(*(table.scores.shape for table in tables), strict=True)
    )
    scores = np.zeros((rows[-1], columns[-1]), np.float32)
    for index, table in enumerate(tables):
        scores[rows[index] : rows[index + 1], columns[index] : columns[index + 1]] = table.scores
    sources, targets, _, reordering, alignments = zip(*tables, strict=True)
    pairs = PhrasePairs(
        Ragged.concatenate(sources),
        Ragged.concatenate(targets),
        scores,
        np.concatenate(reordering),
        Ragged.concatenate(alignments),
    )
    origins = np.repeat(np.arange(len(tables), dtype=np.uint8), np.diff(rows))
    if not any(path.backoff for path in paths[1:]):
        return pairs, origins
    used = np.flatnonzero(_used(pairs.sources, origins, paths, words))
    return pairs.take(used), origins[used]


def single_tables(model: Model) -> list[PhraseTable]:
    """Each of the model's tables, with only its own options and columns."""
    table = model.table
    if not len(table.origins):
        return [table]
    tables, columns = [], offsets_of([feature.size for feature in model.tables])
    for index in range(len(model.tables)):
        rows = np.flatnonzero(table.origins == index)
        tables.append(
            table._replace(
                options=np.searchsorted(rows, table.options).astype(np.int32),
                targets=table.targets.take(rows),
                scores=table.scores[rows, columns[index] : columns[index + 1]],
                reordering=table.reordering[rows],
                alignments=table.alignments.take(rows),
                origins=ONE_TABLE,
            )
        )
    return tables


def _used(sources: Ragged, origins: np.ndarray, paths: Sequence[DecodingPath], words: int) -> np.ndarray:
    nodes, _ = source_nodes(sources, words)
    used, served = np.zeros(len(nodes), np.bool_), np.zeros(nodes.max() + 1, np.bool_)
    for number, (table, backoff) in enumerate(paths):
        own = origins == table
        if number and backoff:
            own &= (sources.lengths <= backoff) & ~served[nodes]
            log.info("As a back-off, phrase table %d adds %s pairs.", table, f"{own.sum():,}")
        used |= own
        served[nodes[own]] = True
    return used
