"""Where a translator's batches run: on this process's threads, or on the workers of a cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from ..errors import InputError
from ..passes import Passes, Work
from ..stamps import digest, own_version
from ..threads import ordered_map
from .origin import Marks, Origin, weights_of


class Mapper(NamedTuple):
    """`map` gives the result of each batch, in order. A batch should have about `size` bytes."""

    size: int
    map: Callable[[Iterable[Any]], Iterator[Any]]


@dataclass(frozen=True)
class Runner:
    """A model in memory has no `origin`. With a `scheduler`, the `device` is that of the workers."""

    passes: Passes
    origin: Origin | None
    threads: int
    device: str
    scheduler: str | None

    def __post_init__(self) -> None:
        if self.scheduler is not None and not self.origin:
            raise InputError("workers load the model themselves; give its folder, not a model in memory")

    @property
    def marks(self) -> Marks | None:
        """All that decides the translations, if that is known."""
        if not self.origin:
            return None
        return self.origin.marks | {
            "--rescore": bool(self.passes.rescorer),
            "the model's weights": digest(weights_of(self.passes.decoder.model)),
            "phrasebeam's version": own_version(),
        }

    @contextmanager
    def mapper(self, work: Work, n: int) -> Iterator[Mapper]:
        """For work that gives `n` translations of each sentence."""
        size = self.passes.batch_bytes(n)
        if self.scheduler is None:
            yield Mapper(size, partial(ordered_map, partial(work, self.passes), threads=self.threads))
            return
        from .cluster import connect

        assert self.origin
        with connect(self.scheduler, self.passes, self.origin, self.device) as cluster:
            size = cluster.batch_bytes(n)
            yield Mapper(size, partial(cluster.map, work, size=size))
