"""Sharing GPUs among threads."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Generic, Protocol, TypeVar

import torch
from triton import knobs

from ...errors import InputError
from ...jit import announce_compiling


class Held(Protocol):
    @property
    def tensors(self) -> tuple: ...


T = TypeVar("T", bound=Held)

STREAMS = 4
"""So many threads may work at one GPU, so that copies and the ends of batches leave it no idle time."""
LAUNCHING = threading.Lock()
"""Held while kernels are queued, because Triton's first launch of one is not safe among threads."""


class Turns(Generic[T]):
    """A copy of something on each of the `devices`, which commas separate. In the interpreter they are "cpu".

    `make` gets a device, and must work on "meta" too. It is `what` in messages.
    """

    def __init__(self, make: Callable[[str], T], devices: str, what: str):
        knobs.compilation.listener = knobs.compilation.listener or _note_compilation
        copies = [_made(make, device, what) for device in devices.split(",")]
        self._free: SimpleQueue[tuple[T, torch.cuda.Stream | None]] = SimpleQueue()
        for _ in range(STREAMS):
            for copy, device in zip(copies, devices.split(","), strict=True):
                self._free.put((copy, None if device == "cpu" else torch.cuda.Stream(device)))

    @contextmanager
    def take(self) -> Iterator[T]:
        """Wait for a free copy. Its device, and a stream of this thread's own, are current meanwhile."""
        copy, stream = turn = self._free.get()
        try:
            with _current(stream):
                yield copy
        finally:
            self._free.put(turn)


def free_bytes(device: str) -> int:
    """With what torch holds for later use."""
    held = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
    return torch.cuda.mem_get_info(device)[0] + held


@contextmanager
def _current(stream: torch.cuda.Stream | None) -> Iterator[None]:
    if stream is None:
        yield
    else:
        with torch.cuda.device(stream.device), torch.cuda.stream(stream):
            yield


def _made(make: Callable[[str], T], device: str, what: str) -> T:
    try:
        copy = make(device)
    except torch.OutOfMemoryError:
        pass  # Out of the handler, the part that was made is free again.
    else:
        if device != "cpu":
            torch.cuda.synchronize(device)
        return copy
    needed, free = _bytes_of(make("meta").tensors) / 2**30, free_bytes(device) / 2**30
    raise InputError(
        f"{what} needs {needed:.2f} GiB on {device}, which has {free:.2f} GiB free; "
        "free some, choose another GPU, or choose the device cpu"
    )


def _bytes_of(item: object) -> int:
    return sum(map(_bytes_of, item)) if isinstance(item, tuple) else getattr(item, "nbytes", 0)


def _note_compilation(*, cache_hit: bool, **details: object) -> None:
    if not cache_hit:
        announce_compiling()
