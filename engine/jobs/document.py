"""One input and its output: reading from where an earlier run stopped, and writing what comes back."""

import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError, errors_in, input_name
from ..files import open_output, read_blocks
from ..formats.sgml import Segments, format_translations, open_source
from ..inputs import Input
from ..outputs import is_stream
from .origin import Marks
from .partial import CHANGED_INPUT, PartialOutput
from .position import Position

Progress = Callable[[float], None] | None


class Piece(NamedTuple):
    """A batch, and where it ends. A document's `last` piece is empty."""

    document: "Document"
    batch: Any
    position: Position
    last: bool = False


class Document:
    """Only a run from a file to a file, and with known `marks`, can be resumed.

    language: with one, a NIST set gives a NIST set in it.
    """

    def __init__(
        self,
        source: str | Path | None,
        target: str | Path | None,
        marks: Marks | None,
        language: str | None,
        restart: bool,
    ):
        self.source, self.target, self._language = source, target, language
        self.checksum = 0
        """Of the text that has been read."""
        self._test_set: Segments | None = None
        self._partial = None
        if marks and source and target and not (is_stream(source) or is_stream(target)):
            self._partial = PartialOutput(target, marks, os.path.getsize(source))
            if not restart:
                self._partial.recall()

    def pieces(self, input: Input, size: int, progress: Progress) -> Iterator[Piece]:
        with errors_in(self.source):
            blocks, position = self._open(size, progress), Position()
            if self._partial:
                if rest := self._partial.start.position.rest_of(blocks):
                    blocks, position = rest, self._partial.start.position
                else:
                    self._partial.disown([CHANGED_INPUT])
                    blocks = self._open(size, progress)
            for batch in input.batches(blocks, size, position.lines, position.sentences):
                position = position.after(batch)
                yield Piece(self, batch, position)
        yield Piece(self, input.batch([], 0), position, last=True)

    def write(self, results: Iterator[tuple[Piece, bytes]]) -> Callable[[], None]:
        """Take this document's results. Returns what is left to do, which only waits for the disk."""
        if not (self._partial and self._partial.open()):
            with open_output(self.target) as stream:
                for text, _ in self._texts(results):
                    stream.write(text)
                    stream.flush()
            return lambda: None
        try:
            for text, position in self._texts(results):
                self._partial.write(text, position)
        except BaseException as error:
            in_source = isinstance(error, InputError) and error.path == input_name(self.source)
            self._partial.keep(mendable=in_source or isinstance(error, MemoryError))
            raise
        return self._partial.finish

    def _open(self, size: int, progress: Progress) -> Iterator[bytes]:
        self.checksum = 0
        self._test_set, blocks = open_source(
            self._summed(read_blocks(self.source, size, progress)), self.source
        )
        return blocks

    def _summed(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        for block in blocks:
            self.checksum = zlib.crc32(block, self.checksum)
            yield block

    def _texts(self, results: Iterator[tuple[Piece, bytes]]) -> Iterator[tuple[bytes, Position | None]]:
        """A NIST set is translated whole."""
        held = []
        for piece, text in results:
            if self._test_set:
                held.append(text)
            else:
                yield text, piece.position
            if piece.last:
                break
        if self._test_set:
            whole = b"".join(held)
            yield (
                format_translations(self._test_set, whole, self._language) if self._language else whole,
                None,
            )
