"""Cutting a stream of text into batches."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from .strings import cut_block
from .threads import ReadAhead


class Batch(NamedTuple):
    block: bytes
    lines_before: int


def batches_of(blocks: Iterable[bytes], size: int, lines: int = 0) -> Iterator[Batch]:
    """Cut each block at the first line end after every `size` bytes. So many `lines` came before."""
    for block in blocks:
        for piece in cut_block(block, size):
            yield Batch(piece, lines)
            lines += piece.count(b"\n")


def groups_of(
    sentences: Iterable[str], size: int, more_soon: Callable[[], bool] = lambda: True
) -> Iterator[tuple[list[str], int]]:
    """Lists of about `size` characters, or fewer unless there is `more_soon`; and how many came before."""
    group: list[str] = []
    characters = before = 0
    for sentence in sentences:
        group.append(sentence)
        characters += len(sentence) + 1
        if characters >= size or not more_soon():
            yield group, before
            group, characters, before = [], 0, before + len(group)
    if group:
        yield group, before


def groups_as_they_come(sentences: Iterable[str], size: int) -> Iterator[tuple[list[str], int]]:
    """Like `groups_of`, but no group waits for a sentence that keeps us waiting."""
    with ReadAhead(sentences, max(size // 64, 1)) as arrivals:
        yield from groups_of(arrivals, size, lambda: arrivals.waiting)
