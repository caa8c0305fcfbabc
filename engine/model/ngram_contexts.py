"""Finding each n-gram's context among the n-grams one word shorter."""

import numpy as np

from ..intrinsics import prefetch
from ..jit import inline, lean_kernel
from ..strings import MISSING
from .ngram import HASH_FACTOR

AHEAD = 16
"""How many rows lie between a prefetch and its use."""


def find_contexts(shorter: np.ndarray, longer: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The int32 row of each context of `longer`, and the contexts that `shorter` lacks.

    Both are int32 [n-grams, order]. The missing contexts are numbered as if they followed `shorter`.
    """
    slots = np.full(1 << (2 * len(shorter)).bit_length(), MISSING, np.int32)
    _first_rows(shorter, slots, shorter, np.empty(len(shorter), np.int32), True)
    contexts = np.empty(len(longer), np.int32)
    _first_rows(shorter, slots, longer, contexts, False)
    orphans = np.flatnonzero(contexts == MISSING)
    missing, numbers = np.unique(longer[orphans, :-1], axis=0, return_inverse=True)
    contexts[orphans] = len(shorter) + numbers.ravel()
    return contexts, missing


@inline
def _home(ngrams: np.ndarray, row: int, width: int, slots: np.ndarray) -> int:
    code = 0
    for column in range(width):
        code = (code + ngrams[row, column] + 1) * HASH_FACTOR
        code ^= code >> 32
    return code & (len(slots) - 1)


@inline
def _starts_with(queries: np.ndarray, query: int, ngrams: np.ndarray, row: int) -> bool:
    difference = 0
    for column in range(ngrams.shape[1]):
        difference |= queries[query, column] ^ ngrams[row, column]
    return difference == 0


@lean_kernel
def _first_rows(
    ngrams: np.ndarray, slots: np.ndarray, queries: np.ndarray, rows: np.ndarray, insert: bool
) -> None:
    """Look up the start of each query. With `insert`, the queries are `ngrams` and fill the slots."""
    for query in range(len(queries)):
        rows[query] = _home(queries, query, ngrams.shape[1], slots)
    last = len(queries) - 1
    for query in range(len(queries)):
        prefetch(slots, rows[min(query + 2 * AHEAD, last)])
        prefetch(ngrams, slots[rows[min(query + AHEAD, last)]])
        slot = rows[query]
        while slots[slot] != MISSING and not _starts_with(queries, query, ngrams, slots[slot]):
            slot = (slot + 1) & (len(slots) - 1)
        if insert and slots[slot] == MISSING:
            slots[slot] = query
        rows[query] = slots[slot]
