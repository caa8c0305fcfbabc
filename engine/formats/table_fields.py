"""The fields of a Moses table: `source ||| target ||| scores ||| links ||| ...`."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from xopen import xopen

from ..errors import InputError
from ..files import CR_ENDINGS, read_blocks
from ..jit import inline, kernel
from ..ragged import Ragged
from ..strings import Tokens, split
from .decimals import MINUS, parse_floats, read_digits, spelling
from .phrase_pairs import LOG_FLOOR

SOURCE, TARGET, SCORES, LINKS, FIELDS = range(5)
BAR = ord("|")
MAX_POSITION = 255
CUT_SHORT = "the file seems to be cut short; copy it again or, if it is whole, end it with a line break"


class Rows(NamedTuple):
    """The entries in one block of a table.

    bounds: int64 [rows, FIELDS + 1]; a field has the tokens between two neighbours, both left out.
    lines: the line number of each row.
    """

    tokens: Tokens
    bounds: np.ndarray
    lines: np.ndarray
    path: str | Path

    def error(self, message: str, row: int | np.integer) -> InputError:
        return InputError(message, self.path, int(self.lines[row]))

    def field(self, field: int) -> Ragged:
        """The numbers of the field's tokens."""
        return Ragged(*_field_tokens(self.bounds, field))

    def words(self, field: int, number: Callable[..., np.ndarray]) -> Ragged:
        """The field's words, as a StringTable's `add` or `find` numbers them."""
        places, offsets = self.field(field)
        return Ragged(number(self.tokens.text, self.tokens.starts[places], self.tokens.ends[places]), offsets)

    def scores(self, count: int) -> np.ndarray:
        """float32 [rows, count], the floored natural logs of the probabilities."""
        places = self.field(SCORES)
        if (wrong := places.lengths != count).any():
            found = f"expected {count} scores but found {places.lengths[wrong.argmax()]}"
            remedy = "check num-features in moses.ini, and that the file is not cut short"
            raise self.error(f"{found}; {remedy}", wrong.argmax())
        values = parse_floats(self.tokens, places.values)
        if not (valid := (values >= 0) & (values < np.inf)).all():
            found = spelling(self.tokens, places.values[valid.argmin()])
            raise self.error(f"expected a probability such as 0.25, not {found}", valid.argmin() // count)
        with np.errstate(divide="ignore"):
            return np.maximum(np.log(values), LOG_FLOOR).astype(np.float32).reshape(-1, count)

    def links(self) -> Ragged:
        places = self.field(LINKS)
        links = np.empty((len(places.values), 2), np.uint8)
        row, place = _parse_links(self.tokens, self.bounds, links)
        if row >= 0:
            expected = f"expected a link such as 0-1, inside the pair and at most {MAX_POSITION}"
            raise self.error(f"{expected}, not {spelling(self.tokens, place)}", row)
        return Ragged(links, places.offsets)


def read_rows(path: str | Path) -> Iterator[Rows]:
    """The table, block by block. Like Moses, this passes over entries without a source phrase."""
    first_line, last_lines = 1, [b""]
    for block in read_blocks(path):
        if first_line == 1:
            refuse_cr_endings(block, path, first_line)
        tokens = split(block)
        bounds = field_bounds(tokens)
        ends = tokens.lines[1:]
        if (short := (bounds[:, SCORES] == ends) & (ends > tokens.lines[:-1])).any():
            message = "expected `source ||| target ||| scores`; if the file is cut short, copy it again"
            raise InputError(message, path, first_line + int(short.argmax()))
        lines = np.flatnonzero(bounds[:, TARGET] > bounds[:, SOURCE] + 1)
        yield Rows(tokens, bounds[lines], first_line + lines, path)
        first_line += len(ends)
        last_lines = (last_lines + block.rsplit(b"\n", 3)[:-1])[-2:]
    if 0 < last_lines[-1].count(b"|||") < last_lines[0].count(b"|||") and ends_inside_line(path):
        raise InputError(CUT_SHORT, path, first_line - 1)


def refuse_cr_endings(block: bytes, path: str | Path, line: int) -> None:
    """With CR for a line end, all entries but the first would pass for optional columns."""
    if b"|||" in block.partition(b"\n")[0].partition(b"\r")[2]:
        raise InputError(CR_ENDINGS, path, line)


def ends_inside_line(path: str | Path) -> bool:
    """Whether a plain file lacks its last line break. A compressed one shows a cut by itself."""
    with open(path, "rb") as file, xopen(file, "rb", threads=0) as stream:
        if stream is not file:
            return False
        file.seek(-1, os.SEEK_END)
        return file.read() != b"\n"


@inline
def _is_separator(tokens: Tokens, index: int) -> bool:
    text, start = tokens.text, tokens.starts[index]
    return (
        text[start] == BAR and tokens.ends[index] == start + 3 and text[start + 1] == text[start + 2] == BAR
    )


@kernel
def field_bounds(tokens: Tokens) -> np.ndarray:
    bounds = np.empty((len(tokens.lines) - 1, FIELDS + 1), np.int64)
    for line in range(len(bounds)):
        index, end = tokens.lines[line] - 1, tokens.lines[line + 1]
        bounds[line, 0] = index
        for field in range(FIELDS):
            index = min(index + 1, end)
            while index < end and not _is_separator(tokens, index):
                index += 1
            bounds[line, field + 1] = index
    return bounds


@inline
def _length(bounds: np.ndarray, row: int, field: int) -> int:
    return max(bounds[row, field + 1] - bounds[row, field] - 1, 0)


@kernel
def _field_tokens(bounds: np.ndarray, field: int) -> tuple[np.ndarray, np.ndarray]:
    offsets = np.zeros(len(bounds) + 1, np.int64)
    for row in range(len(bounds)):
        offsets[row + 1] = offsets[row] + _length(bounds, row, field)
    places = np.empty(offsets[-1], np.int64)
    for row in range(len(bounds)):
        for index in range(offsets[row], offsets[row + 1]):
            places[index] = bounds[row, field] + 1 + index - offsets[row]
    return places, offsets


@kernel
def _parse_links(tokens: Tokens, bounds: np.ndarray, links: np.ndarray) -> tuple[int, int]:
    """Fill `links`. Returns the row and token of the first bad link, or -1."""
    count = 0
    for row in range(len(bounds)):
        for place in range(bounds[row, LINKS] + 1, bounds[row, LINKS + 1]):
            start, end = tokens.starts[place], tokens.ends[place]
            source, dash = read_digits(tokens.text, start, end, 0.0)
            target, after = read_digits(tokens.text, dash + 1, end, 0.0)
            well_formed = start < dash < end - 1 and tokens.text[dash] == MINUS and after == end
            inside = source < _length(bounds, row, SOURCE) and target < _length(bounds, row, TARGET)
            if not (well_formed and inside and max(source, target) <= MAX_POSITION):
                return row, place
            links[count, 0], links[count, 1] = int(source), int(target)
            count += 1
    return -1, -1
