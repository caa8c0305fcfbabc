"""The host's share of the GPU path, with the search's results replayed. This is no GPU figure.

Raw text that never repeats goes from file to file, in the GPU's batches and with no words cached. All that
the GPU back end does before it uploads and after it downloads is counted; copies and launches are not.
"""

import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from phrasebeam import Translator
from phrasebeam.kernels.cpu.backend import CpuBackend
from phrasebeam.kernels.interface import Graphs
from phrasebeam.model.model import Model
from phrasebeam.ragged import Ragged
from phrasebeam.threads import thread_count

from ..data import EUROPARL, count_words, read_lines
from ..meter import Input
from ..rows import Row
from ..suite import Suite

LINES, LIST_LINES = 200_000, 1000


class Replayed:
    """Takes the place of a model on a GPU. The CPU searches each group once."""

    def __init__(self, graphs: dict[Any, Graphs], model: Model, device: str):
        self._graphs, self._cpu = graphs, CpuBackend(model)

    def search(
        self, sentences: Ragged, shape: Any, scoring: Any, beam: Any, losers: bool, rooms: int
    ) -> Graphs:
        key = zlib.crc32(sentences.values), beam
        if key not in self._graphs:
            self._graphs[key] = self._cpu.search(sentences, scoring, beam, losers)
        return self._graphs[key]


def replayed(model: Path, source: Path, nbest: int | None, threads: int) -> Callable[[], None]:
    from phrasebeam.kernels.gpu import backend

    def translate(threads: int) -> Callable[[], Any]:
        # The best path is as long with a narrow beam, which records it sooner.
        translator = Translator(model, device="cpu", threads=threads, rescore=False, beam=32 if nbest else 1)
        if nbest:
            return partial(translator.nbest, read_lines(source), nbest)
        return partial(translator.translate_file, source, "translations")

    with (
        patch.object(backend, "Replica", partial(Replayed, {})),
        patch("phrasebeam.jobs.loading.open_backend", backend.GpuBackend),
    ):
        translate(thread_count(None))()
        work = translate(threads)
    return lambda: work() and None


def run(suite: Suite) -> Iterator[Row]:
    model = suite.work.trained(EUROPARL)
    for task, lines, nbest in ("translate", LINES, None), ("1,000 distinct, as arrays", LIST_LINES, 1000):
        source = suite.head(EUROPARL.files("more")[0], lines)
        for threads in sorted({1, thread_count(None)}):
            measured = suite.meter.api(replayed, model, Input(source), nbest, threads)
            yield measured.row(
                f"{task}, host only", "Europarl, more", count_words(source), f"threads: {threads}"
            )
