"""Cutting a stream of text into batches."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .files import block_of
from .threads import ReadAhead


class Batch(NamedTuple):
    block: bytes
    lines_before: int


def batches_of(blocks: Iterable[bytes], size: int) -> Iterator[Batch]:
    """Cut each block at the first line end after every `size` bytes."""
    lines = 0
    for block in blocks:
        start = 0
        while start < len(block):
            end = block.find(b"\n", start + size) + 1 or len(block)
            yield Batch(block[start:end], lines)
            start, lines = end, lines + block.count(b"\n", start, end)


def blocks_as_they_come(lines: Iterable[str], size: int) -> Iterator[bytes]:
    """Blocks of about `size` characters, or fewer when the next line keeps us waiting."""
    with ReadAhead(lines, max(size // 64, 1)) as arrivals:
        gathered, characters = [], 0
        for line in arrivals:
            gathered.append(line)
            characters += len(line) + 1
            if characters >= size or not arrivals.waiting:
                yield block_of(gathered)
                gathered, characters = [], 0
