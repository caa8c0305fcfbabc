"""Reading streams of lattices: cutting them into batches, which threads can then parse."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import numpy as np

from ..errors import InputError, after_lines, check_choice, errors_in
from ..files import CR_ENDINGS, block_of, read_blocks
from ..ragged import offsets_of
from .cn import network_ends, parse_cn
from .lattice_graphs import Graphs
from .lattices import Lattices
from .plf import parse_plf
from .slf import parse_slf
from .slf_fields import LatticeEnds, holds_lattice
from .slf_scores import Scales

Format = Literal["plf", "cn", "slf"]
FORMATS: tuple[Format, ...] = get_args(Format)

MAX_LATTICE_BYTES = 64 << 20
BATCH_BYTES = 1 << 20


class LatticeBatch(NamedTuple):
    """Lattice `i` is the text `block[offsets[i]:offsets[i + 1]]`."""

    block: bytes
    offsets: np.ndarray
    lines_before: int = 0
    lattices_before: int = 0

    @property
    def count(self) -> int:  # type: ignore[override]
        return len(self.offsets) - 1

    def line_of(self, lattice: int) -> int:
        """The line of the stream on which a lattice of this batch starts."""
        return self.lines_before + self.block.count(b"\n", 0, self.offsets[lattice]) + 1


def read_lattices(
    path: str | Path | None, format: Format, *, log_weights: bool = False, score_count: int | None = None
) -> Lattices:
    """All the lattices of a file, as `parse_lattices` gives them."""
    parts = [parse_lattices(batch_of([], format), format, score_count=score_count)]
    with errors_in(path):
        for batch in lattice_batches(read_blocks(path), format, BATCH_BYTES):
            parts.append(parse_lattices(batch, format, log_weights=log_weights, score_count=score_count))
            if len(parts[-1].scores):
                score_count = parts[-1].scores.shape[1]
    return Lattices.concatenate(parts)


def lattice_batches(
    blocks: Iterable[bytes], format: Format, size: int, lines: int = 0, lattices: int = 0
) -> Iterator[LatticeBatch]:
    """Batches of whole lattices, of about `size` bytes. None waits for a block that it does not need.

    So many `lines` and `lattices` came before.
    """
    find_ends = _end_finder(format)
    pending = bytearray()

    def cut(offsets: list[int]) -> LatticeBatch:
        nonlocal lines, lattices
        batch = LatticeBatch(bytes(pending[: offsets[-1]]), np.array(offsets), lines, lattices)
        del pending[: offsets[-1]]
        lines, lattices = lines + batch.block.count(b"\n"), lattices + batch.count
        return batch

    for block in blocks:
        pending += block
        offsets = [0]
        for end in find_ends(block):
            offsets.append(len(pending) - len(block) + end)
            if offsets[-1] >= size:
                yield cut(offsets)
                offsets = [0]
        if len(offsets) > 1:
            yield cut(offsets)
        if len(pending) > MAX_LATTICE_BYTES:
            limit = f"{MAX_LATTICE_BYTES >> 20} MiB"
            raise InputError(
                f"the lattice is larger than {limit}; make one for each utterance", line=lines + 1
            )
    if pending and (format != "slf" or holds_lattice(bytes(pending))):
        yield cut([0, len(pending)])


def batch_of(texts: Iterable[str], format: Format) -> LatticeBatch:
    """The batch with a lattice for each string."""
    blocks = [block_of([text] if format == "plf" else text.removesuffix("\n").split("\n")) for text in texts]
    return LatticeBatch(b"".join(blocks), offsets_of([len(block) for block in blocks]))


def parse_lattices(
    batch: LatticeBatch, format: Format, *, log_weights: bool = False, score_count: int | None = None
) -> Lattices:
    """The lattices as they are written, less any nodes that cannot be reached.

    Weights are probabilities, or natural logs with `log_weights`. Every arc must have `score_count` of them:
    by default one in a confusion network, and in PLF as many as the batch's first arc.
    SLF gives one score, made by the header's scales, such that a path's product is its probability.
    """
    return parse_graphs(batch, format, log_weights=log_weights, score_count=score_count).lattices()


def parse_graphs(
    batch: LatticeBatch,
    format: Format,
    *,
    log_weights: bool = False,
    score_count: int | None = None,
    scales: Scales | None = None,
) -> Graphs:
    """`parse_lattices`, with the times that SLF gives."""
    check_choice("lattice format", format, FORMATS)
    _refuse_cr_endings(batch, format)
    if format == "slf":
        if (score_count or 1) != 1:
            raise InputError(f"SLF gives one score for each arc, not {score_count}; use PLF")
        return _parse_each_slf(batch, scales or Scales())
    with after_lines(batch.lines_before):
        if format == "cn":
            return parse_cn(batch.block, batch.offsets, log_weights, score_count or 1)
        return parse_plf(batch.block, log_weights, score_count)


def _refuse_cr_endings(batch: LatticeBatch, format: Format) -> None:
    next_line = rb"\r\(\(\(" if format == "plf" else rb"\r[ \t]*\S"
    if stray := re.search(next_line, batch.block):
        line = batch.lines_before + batch.block.count(b"\n", 0, stray.start()) + 1
        raise InputError(CR_ENDINGS, line=line)


def _parse_each_slf(batch: LatticeBatch, scales: Scales) -> Graphs:
    parts = [Graphs.without_arcs(0)]
    for index, (start, end) in enumerate(pairwise(batch.offsets)):
        try:
            parts.append(parse_slf(batch.block[start:end], scales))
        except InputError as error:
            raise InputError(error.message, line=batch.line_of(index) + (error.line or 1) - 1) from None
    return Graphs.concatenate(parts)


def _end_finder(format: Format) -> Callable[[bytes], Iterator[int]]:
    """A function that gives the places in each next block at which lattices end."""
    if format == "cn":
        return network_ends
    if format == "slf":
        return LatticeEnds()
    return lambda block: (line.end() for line in re.finditer(b"\n", block))
