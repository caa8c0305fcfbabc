"""Batches that have been read, and wait to be made into a cluster's tasks."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from ..threads import ReadAhead


class Backlog:
    """Reads up to `size` batches ahead."""

    def __init__(self, batches: Iterable[Any], size: int):
        self._read, self._taken, self._ended = 0, 0, False
        self._arrivals = ReadAhead(self._counted(batches), size)
        self._stream = iter(self._arrivals)

    def __enter__(self) -> "Backlog":
        return self

    def __exit__(self, *exception: object) -> None:
        self._arrivals.__exit__(*exception)

    @property
    def waiting(self) -> bool:
        return self._arrivals.waiting

    def take(self, wanted: int, threads: int) -> list[Any]:
        """Waits only for the first batch. The last tasks are smaller, so that all `threads` end together."""
        if self._ended:
            wanted = min(wanted, (self._read - self._taken) // max(2 * threads, 1))
        batches = list(islice(self._stream, 1))
        while len(batches) < wanted and self.waiting:
            batches.append(next(self._stream))
        self._taken += len(batches)
        return batches

    def _counted(self, batches: Iterable[Any]) -> Iterator[Any]:
        for batch in batches:
            self._read += 1
            yield batch
        self._ended = True
