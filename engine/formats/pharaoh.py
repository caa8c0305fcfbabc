"""Word alignments in Pharaoh format: a line per sentence pair, such as `0-0 1-2 2-1`.

In memory, *alignments* are a Ragged with a row per pair. Its values are int16 [links, 2], a source and a
target position counted from 0. Each row is sorted and holds no link twice.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..files import open_output, read_blocks
from ..jit import inline, kernel
from ..ragged import Ragged
from ..strings import LF, SPACE, Tokens, split

MAX_POSITION = 32_767
_ZERO, _HYPHEN = b"0-"
_LINES_PER_BLOCK = 10_000


def alignments_of(pairs: np.ndarray, links: np.ndarray, pair_count: int) -> Ragged:
    """The alignments in which `links[k]` belongs to pair `pairs[k]`. Order and repeats do not matter."""
    keys = np.sort(pairs.astype(np.int64) << 32 | links[:, 0].astype(np.int64) << 16 | links[:, 1])
    keys = keys[np.diff(keys, prepend=-1) > 0]
    values = np.stack([(keys >> 16).astype(np.int16), keys.astype(np.int16)], axis=1)
    return Ragged.from_lengths(values, np.bincount(keys >> 32, minlength=pair_count))


def read_alignments(path: str | Path) -> Ragged:
    parts = [Ragged.from_lengths(np.zeros((0, 2), np.int16), [])]
    lines_read = 0
    for tokens in map(split, read_blocks(path)):
        lines = np.repeat(np.arange(len(tokens.lines) - 1), np.diff(tokens.lines))
        links = np.empty((len(lines), 2), np.int16)
        parsed = _parse(tokens, links)
        if parsed < len(links):
            token = tokens.text[tokens.starts[parsed] : tokens.ends[parsed]].tobytes().decode()
            raise InputError(
                f"{token[:40]!r} is not a link. Write links like `0-0 1-2`: a source and a target position, "
                f"from 0 to {MAX_POSITION:,}, with spaces between links.",
                path,
                lines_read + int(lines[parsed]) + 1,
            )
        parts.append(alignments_of(lines, links, len(tokens.lines) - 1))
        lines_read += parts[-1].rows
    return Ragged.concatenate(parts)


def format_alignments(alignments: Ragged) -> Iterator[bytes]:
    for start in range(0, alignments.rows, _LINES_PER_BLOCK):
        yield _format(alignments.slice(start, start + _LINES_PER_BLOCK)).tobytes()


def write_alignments(alignments: Ragged, path: str | Path | None) -> None:
    with open_output(path) as output:
        output.writelines(format_alignments(alignments))


def check_alignments(
    alignments: Ragged, source: Ragged, target: Ragged, path: str | Path | None = None
) -> None:
    """Raise InputError unless the alignments, read from `path`, fit these sentences."""
    if alignments.rows != source.rows:
        raise InputError(
            f"there are {alignments.rows:,} lines of links for {source.rows:,} sentence pairs. "
            "Give one line per pair, empty where a pair has no links.",
            path,
        )
    pair, link = _first_misfit(alignments, source.lengths, target.lengths)
    if pair < 0:
        return
    if _first_misfit(alignments, target.lengths, source.lengths)[0] < 0:
        remedy = "The links fit with their sides swapped: put the source position first."
    elif alignments.values.min() > 0:
        remedy = "No link has position 0, so they seem to count from 1: count from 0."
    else:
        remedy = "Give the text with the same lines and tokens as when it was aligned."
    source_position, target_position = alignments.values[link]
    raise InputError(
        f"link {source_position}-{target_position} lies outside a pair of {source.lengths[pair]} source "
        f"and {target.lengths[pair]} target words. {remedy}",
        path,
        pair + 1,
    )


@kernel
def _first_misfit(
    alignments: Ragged, source_lengths: np.ndarray, target_lengths: np.ndarray
) -> tuple[int, int]:
    """The pair and the index of the first link outside its sentences, or -1 for both."""
    links = alignments.values
    for pair in range(len(source_lengths)):
        for link in range(alignments.offsets[pair], alignments.offsets[pair + 1]):
            if links[link, 0] >= source_lengths[pair] or links[link, 1] >= target_lengths[pair]:
                return pair, link
    return -1, -1


@inline
def _read_position(text: np.ndarray, start: int) -> tuple[int, int]:
    """The number at `start`, or -1 if there is none in range, and where it ends."""
    position, end = 0, start
    while _ZERO <= text[end] <= _ZERO + 9 and position <= MAX_POSITION:
        position = 10 * position + text[end] - _ZERO
        end += 1
    return (position if end > start and position <= MAX_POSITION else -1), end


@kernel
def _parse(tokens: Tokens, links: np.ndarray) -> int:
    """Fill `links` up to the first token that is not one, and return how many were filled."""
    for index in range(len(links)):
        source, middle = _read_position(tokens.text, tokens.starts[index])
        if source < 0 or tokens.text[middle] != _HYPHEN:
            return index
        target, end = _read_position(tokens.text, middle + 1)
        if target < 0 or end != tokens.ends[index]:
            return index
        links[index, 0], links[index, 1] = source, target
    return len(links)


@inline
def _write_position(text: np.ndarray, used: int, position: int, separator: int) -> int:
    unit = 1
    while 10 * unit <= position:
        unit *= 10
    while unit:
        text[used] = _ZERO + position // unit % 10
        used += 1
        unit //= 10
    text[used] = separator
    return used + 1


@kernel
def _format(alignments: Ragged) -> np.ndarray:
    links, offsets = alignments
    text = np.empty(12 * len(links) + len(offsets), np.uint8)
    used = 0
    for pair in range(len(offsets) - 1):
        for link in range(offsets[pair], offsets[pair + 1]):
            used = _write_position(text, used, links[link, 0], _HYPHEN)
            used = _write_position(text, used, links[link, 1], SPACE)
        used += offsets[pair] == offsets[pair + 1]
        text[used - 1] = LF
    return text[:used]
