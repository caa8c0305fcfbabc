"""From files to files. The batches of all files form one stream, so no worker idles between two files."""

import logging
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import accumulate, chain
from pathlib import Path

from ..inputs import Text
from .document import Document, Piece, Progress
from .folders import FinishedFiles, sources_by_name
from .packs import translated
from .runner import Runner

FILES_IN_FLIGHT = 16
"""So many finished files may wait for the disk together, which takes little longer than for one."""

log = logging.getLogger(__name__)


class FileTranslation:
    """For the arguments, see `Translator.translate_file`."""

    def __init__(self, runner: Runner, format: str, nbest: int | None, restart: bool, progress: Progress):
        self._runner, self._restart, self._progress = runner, restart, progress
        self._work, self._n = runner.passes.writer(format, nbest), 1 if nbest is None else nbest
        self._plain = format == "text" and nbest is None
        marks = runner.marks
        self._marks = marks and marks | {"--nbest": nbest, "--format": format}

    def one(self, source: str | Path | None, target: str | Path | None) -> None:
        document = self._document(source, target)
        with closing(self._results([(document, self._progress)])) as results:
            document.write(results)()

    def many(self, inputs: Iterable[str | Path], folder: Path) -> None:
        sources, finished = sources_by_name(inputs, folder), FinishedFiles(folder, self._marks)
        documents = {
            name: self._document(source, folder / name)
            for name, source in sources.items()
            if self._restart or not finished.has(name, source)
        }
        if passed := len(sources) - len(documents):
            log.info(f"Passing over {passed:,} of {len(sources):,} files, which an earlier run has finished.")
        for parent in {(folder / name).parent for name in documents}:
            parent.mkdir(parents=True, exist_ok=True)

        def finish(name: str, rest: Callable[[], None]) -> None:
            rest()
            finished.add(name, documents[name].checksum)

        bars = _shares(self._progress, [os.path.getsize(sources[name]) for name in documents])
        results, finishing = self._results(list(zip(documents.values(), bars, strict=True))), deque[Future]()
        with closing(results), ThreadPoolExecutor(FILES_IN_FLIGHT) as pool:
            for name, document in documents.items():
                finished.forget(name)
                finishing.append(pool.submit(finish, name, document.write(results)))
                if len(finishing) > FILES_IN_FLIGHT:
                    finishing.popleft().result()
            for future in finishing:
                future.result()

    def _document(self, source: str | Path | None, target: str | Path | None) -> Document:
        text = self._runner.passes.decoder.model.text
        language = text.target_lang if text else "any"
        return Document(source, target, self._marks, language if self._plain else None, self._restart)

    def _results(
        self, documents: list[tuple[Document, Progress]]
    ) -> Generator[tuple[Piece, bytes], None, None]:
        input = self._runner.passes.input
        with self._runner.mapper(self._work, self._n) as mapper:
            pieces = chain.from_iterable(
                document.pieces(input, mapper.size, bar) for document, bar in documents
            )
            yield from translated(
                pieces, mapper, self._plain and isinstance(input, Text) and len(documents) > 1
            )


def _shares(progress: Progress, sizes: list[int]) -> Iterator[Progress]:
    """For each file, a function that turns the share of it that is read into the share of all."""
    total = sum(sizes) or 1

    def report(before: int, size: int, share: float) -> None:
        if progress:
            progress((before + share * size) / total)

    return (partial(report, *span) for span in zip(accumulate(sizes, initial=0), sizes, strict=False))
