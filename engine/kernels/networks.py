"""What a back end does for one network of a CSLM. Back ends agree to a tolerance; see docs/cslm.md."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np


class Queries(NamedTuple):
    """Words to score, by their rows. All arrays are int32.

    contexts: [contexts, context words], oldest first.
    owners: for each query, its context. They ascend.
    words: for each query, a word of the short-list.
    """

    contexts: np.ndarray
    owners: np.ndarray
    words: np.ndarray

    def split(self, size: int) -> Iterator["Queries"]:
        """Into parts of so many contexts."""
        for first in range(0, len(self.contexts), size):
            start, stop = np.searchsorted(self.owners, np.array([first, first + size], np.int32))
            contexts = self.contexts[first : first + size]
            yield Queries(contexts, self.owners[start:stop] - first, self.words[start:stop])


class NetworkBackend(Protocol):
    batch_contexts: int
    """The most contexts to give it at once."""

    def score(self, queries: Queries) -> np.ndarray:
        """The float32 log-softmax over the short-list, at each query's word. Threads may call it at once."""
