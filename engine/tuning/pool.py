"""The n-best lists of all rounds of tuning, merged."""

from typing import Protocol

import numpy as np

from ..errors import InputError
from ..jit import inline, kernel, lean_kernel
from ..ragged import Ragged
from ..strings import lines_in
from .objective import Objective
from .tokens import copy, span


class Lists(Protocol):
    """N-best lists. Sentence `i` has the entries from `offsets[i]` to `offsets[i + 1]`, at least one."""

    @property
    def block(self) -> bytes:
        """A line of text for each entry."""

    @property
    def features(self) -> np.ndarray:
        """[entries, columns]"""

    @property
    def fixed(self) -> np.ndarray:
        """[entries]: the part of the model's score that has no tuned weight."""

    @property
    def offsets(self) -> np.ndarray: ...


class Pool:
    """Distinct entries, grouped by sentence and oldest first. Their text is not kept.

    features: float32 [columns, entries], so that a line search reads each column in one run.
    fixed: float32 [entries].
    statistics: float32 [entries, the objective's width].
    offsets: int64 [sentences + 1].
    """

    def __init__(self, objective: Objective):
        self.objective = objective
        self.features = np.zeros((0, 0), np.float32)
        self.fixed = np.zeros(0, np.float32)
        self.statistics = np.zeros((0, 0), np.float32)
        self.offsets = np.zeros(objective.sentences + 1, np.int64)
        self._fingerprints = np.zeros(0, np.uint64)  # sorted

    def __len__(self) -> int:
        return len(self.fixed)

    def add(self, lists: Lists, threads: int | None = None) -> int:
        """Take in the entries whose text or features are new to their sentence. Returns their number."""
        lines, offsets = lines_in(lists.block), np.asarray(lists.offsets, np.int64)
        features, fixed = np.asarray(lists.features, np.float32), np.asarray(lists.fixed, np.float32)
        self._check(lines.rows, offsets, features, fixed)
        values = np.column_stack([features, fixed]) + np.float32(0)  # Adding zero turns -0 into 0.
        prints, firsts = np.unique(_fingerprints(lines, values.view(np.uint32), offsets), return_index=True)
        places = np.searchsorted(self._fingerprints, prints)
        unseen = places == np.searchsorted(self._fingerprints, prints, side="right")
        new = np.sort(firsts[unseen])
        shares = np.searchsorted(new, offsets)
        statistics = self.objective.statistics(lines.take(new).values.tobytes(), shares, threads)
        self._merge(features[new], fixed[new], statistics, shares)
        self._fingerprints = np.insert(self._fingerprints, places[unseen], prints[unseen])
        return len(new)

    def _check(self, entries: int, offsets: np.ndarray, features: np.ndarray, fixed: np.ndarray) -> None:
        self.objective.check(offsets, entries)
        if not np.diff(offsets).all():
            raise InputError(
                "a sentence has no entry; give an empty one", line=int(np.diff(offsets).argmin()) + 1
            )
        shape = (entries, len(self.features) or features.shape[-1])
        if features.shape != shape or fixed.shape != shape[:1]:
            shapes = f"{features.shape} and {fixed.shape}, not {shape} and {shape[:1]}"
            raise InputError(f"the features and the fixed scores have the shapes {shapes}")
        if not (np.isfinite(features).all() and np.isfinite(fixed).all()):
            raise InputError("a feature is infinite or not a number; floor log probabilities")

    def _merge(
        self, features: np.ndarray, fixed: np.ndarray, statistics: np.ndarray, shares: np.ndarray
    ) -> None:
        """Put each sentence's share of the new entries after its old ones."""
        size, (columns, width) = len(self) + len(fixed), (features.shape[1], statistics.shape[1])
        merged = [np.empty(shape, np.float32) for shape in ((columns, size), size, (size, width))]
        old_columns, new_columns = self.features.reshape(columns, len(self)), features.T.copy()
        for old, new, both in zip(old_columns, new_columns, merged[0], strict=True):
            _interleave(Ragged(old, self.offsets), Ragged(new, shares), both)
        _interleave(Ragged(self.fixed, self.offsets), Ragged(fixed, shares), merged[1])
        old_rows = Ragged(self.statistics.ravel(), self.offsets * width)
        _interleave(old_rows, Ragged(statistics.ravel(), shares * width), merged[2].ravel())
        self.features, self.fixed, self.statistics = merged
        self.offsets = self.offsets + shares


@inline
def _mix(code: np.uint64, value: int) -> np.uint64:
    code = (code ^ np.uint64(value)) * np.uint64(0x9E3779B97F4A7C15)
    return code ^ code >> np.uint64(32)


@kernel
def _fingerprints(lines: Ragged, bits: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """64 bits for each entry, from its sentence, its features and its text."""
    prints = np.empty(len(bits), np.uint64)
    for sentence in range(len(offsets) - 1):
        for entry in range(offsets[sentence], offsets[sentence + 1]):
            code = _mix(np.uint64(1 << 63), sentence)
            for value in bits[entry]:
                code = _mix(code, value)
            for index in range(lines.offsets[entry], lines.offsets[entry + 1]):
                code = _mix(code, lines.values[index])
            prints[entry] = code
    return prints


@lean_kernel
def _interleave(old: Ragged, new: Ragged, both: np.ndarray) -> None:
    for index in range(len(old.offsets) - 1):
        copy(old.values[span(old, index)], both[old.offsets[index] + new.offsets[index] :])
        copy(new.values[span(new, index)], both[old.offsets[index + 1] + new.offsets[index] :])
