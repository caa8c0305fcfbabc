"""How far a run has come in its input."""

import zlib
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from ..formats.lattice_files import LatticeBatch


class Position(NamedTuple):
    """The size and CRC-32 of the text so far, as `read_blocks` gives it; and what it holds."""

    size: int = 0
    checksum: int = 0
    lines: int = 0
    sentences: int = 0

    def after(self, batch: Any) -> "Position":
        block, lines = batch.block, batch.block.count(b"\n")
        sentences = batch.count if isinstance(batch, LatticeBatch) else lines
        checksum = zlib.crc32(block, self.checksum)
        return Position(self.size + len(block), checksum, self.lines + lines, self.sentences + sentences)

    def rest_of(self, blocks: Iterator[bytes]) -> Iterator[bytes] | None:
        """The text from here on, or None if other text came before."""
        left, checksum, rest = self.size, 0, b""
        while left and (block := next(blocks, b"")):
            done, rest = block[:left], block[left:]
            left, checksum = left - len(done), zlib.crc32(done, checksum)
        return None if left or checksum != self.checksum else chain([rest] if rest else [], blocks)
