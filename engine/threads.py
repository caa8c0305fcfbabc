"""Work on all cores, and streams that keep their order."""

import contextlib
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from queue import Empty, Queue
from typing import Generic, TypeVar

from numba import config

from .errors import InputError

T = TypeVar("T")
R = TypeVar("R")


def thread_count(threads: int | None) -> int:
    """By default, the cores that this process may use, which on a cluster are not all that there are."""
    if threads is not None and threads < 1:
        raise InputError(f"the number of threads must be 1 or more, not {threads}")
    return threads or config.NUMBA_DEFAULT_NUM_THREADS


def ordered_map(function: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    """Like `map`, on several threads. A result is yielded when it is ready, even if no more input comes."""
    workers = ThreadPoolExecutor(threads)
    try:
        with ReadAhead((workers.submit(function, item) for item in items), 2 * threads) as futures:
            for future in futures:
                yield future.result()
    finally:
        workers.shutdown(wait=False, cancel_futures=True)


class ReadAhead(Generic[T]):
    """Runs an iterator in a thread of its own, up to `size` items ahead of the reader."""

    def __init__(self, items: Iterable[T], size: int):
        self._queue: Queue[T | _End] = Queue(size)
        self._closed = False
        threading.Thread(target=self._fill, args=(items,), daemon=True).start()

    def __enter__(self) -> "ReadAhead[T]":
        return self

    def __exit__(self, *exception: object) -> None:
        self._closed = True
        with contextlib.suppress(Empty):
            self._queue.get_nowait()  # The thread may be waiting for room.

    def __iter__(self) -> Iterator[T]:
        while not isinstance(item := self._queue.get(), _End):
            yield item
        if item.error:
            raise item.error

    @property
    def waiting(self) -> bool:
        """Whether an item can be had at once."""
        return self._queue.qsize() > 0 and not isinstance(self._queue.queue[0], _End)

    def _fill(self, items: Iterable[T]) -> None:
        end = _End()
        try:
            for item in items:
                self._queue.put(item)
                if self._closed:
                    return
        except BaseException as error:
            end.error = error
        self._queue.put(end)


class _End:
    error: BaseException | None = None
