"""Reading Moses's n-best format, a few whole lists at a time."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import InputError, input_name
from ..files import read_blocks
from ..ragged import Ragged
from ..strings import LF, StringTable, split
from .decimals import parse_floats, spelling
from .table_fields import Rows, field_bounds, refuse_cr_endings

ID, TEXT, FEATURES, SCORE = range(4)
MAX_LIST_BYTES = 256 << 20
MAX_GAP = 10_000_000
"""How many sentences in a row may lack a list."""
MAX_VALUE = 1e30

_FORM = "`id ||| text ||| Name= values ... ||| score`"


class Lists(NamedTuple):
    """List `i` is that of sentence `ids[i]`, and has the entries from `offsets[i]` to `offsets[i + 1]`.

    texts: a line for each entry.
    features: float64 [entries, columns] for each name.
    tails: a line for each entry with what follows its score, such as ` ||| 0-0 1-1`.
    skipped: for each list, how many sentences just before it have none.
    """

    ids: np.ndarray
    offsets: np.ndarray
    texts: bytes
    features: dict[str, np.ndarray]
    scores: np.ndarray
    tails: bytes
    skipped: np.ndarray
    first_line: int


def read_nbest(
    path: str | Path | None, size: int = 1 << 22, progress: Callable[[float], None] | None = None
) -> Iterator[Lists]:
    """The lists in about `size` bytes at a time. None or "-" is standard input."""
    name = input_name(path)
    line, last_id = 1, -1
    for block in _whole_lists(read_blocks(path, size, progress), name):
        tokens = split(block)
        filled = np.flatnonzero(np.diff(tokens.lines))
        if len(filled):
            refuse_cr_endings(block, name, line)
            rows = Rows(tokens, field_bounds(tokens)[filled], line + filled, name)
            yield (lists := _parse(rows, tokens.lines[filled + 1], last_id))
            last_id = lists.ids[-1]
        line += len(tokens.lines) - 1


def _whole_lists(blocks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """The same lines, cut only where the first word of the line changes."""
    held, held_id, line = bytearray(), b"", 1
    for block in blocks:
        last_id = (block.rstrip().rpartition(b"\n")[2].split(maxsplit=1) or [held_id])[0][:64]
        if last_id != held_id:
            start = re.search(rb"(?m)^[^\S\n]*" + re.escape(last_id) + rb"\s", block)
            cut = start.start() if start else len(block)
            yield bytes(held) + block[:cut]
            line += held.count(b"\n") + block.count(b"\n", 0, cut)
            held, held_id, block = bytearray(), last_id, block[cut:]
        held += block
        if len(held) > MAX_LIST_BYTES:
            found = (
                f"the list of sentence {held_id.decode(errors='replace')} has over {MAX_LIST_BYTES >> 20} MiB"
            )
            raise InputError(f"{found}; make shorter lists", name, line)
    yield bytes(held)


def _parse(rows: Rows, line_ends: np.ndarray, last_id: int) -> Lists:
    bounds, tokens = rows.bounds, rows.tokens
    sizes = np.diff(bounds) - 1
    if (wrong := (sizes[:, ID] != 1) | (sizes[:, SCORE] != 1) | (sizes[:, FEATURES] < 2)).any():
        raise rows.error(f"expected {_FORM}; if the file is cut short, copy it again", wrong.argmax())
    ids = _ids(rows, last_id)
    firsts = np.flatnonzero(np.diff(ids, prepend=-1))
    score_ends = tokens.ends[bounds[:, SCORE] + 1]
    text_starts = tokens.starts[bounds[:, TEXT] + 1]
    text_ends = np.maximum(tokens.ends[bounds[:, FEATURES] - 1], text_starts)
    return Lists(
        ids[firsts],
        np.append(firsts, len(ids)),
        _as_lines(tokens.text, text_starts, text_ends),
        _features(rows),
        _numbers(rows, bounds[:, SCORE, None] + 1)[:, 0],
        _as_lines(tokens.text, score_ends, tokens.ends[line_ends - 1]),
        np.diff(ids[firsts], prepend=last_id) - 1,
        int(rows.lines[0]),
    )


def _ids(rows: Rows, last_id: int) -> np.ndarray:
    places = rows.bounds[:, ID] + 1
    ids = parse_floats(rows.tokens, places)
    if (wrong := ~((ids >= 0) & (ids < 1 << 53) & (ids == np.floor(ids)))).any():
        found = spelling(rows.tokens, places[wrong.argmax()])
        raise rows.error(f"expected a sentence number, counted from 0, not {found}", wrong.argmax())
    steps = np.diff(ids, prepend=last_id)
    steps[0] -= steps[0] == 0  # A block never goes on with the last one's list.
    if (wrong := (steps < 0) | (steps > MAX_GAP)).any():
        row = wrong.argmax()
        found = f"sentence {ids[row]:.0f} is out of place"
        raise rows.error(f"{found}; number the lists in rising order, or give each file on its own", row)
    return ids.astype(np.int64)


def _features(rows: Rows) -> dict[str, np.ndarray]:
    """The first row says what all must hold."""
    tokens, places = rows.tokens, rows.field(FEATURES)
    if (wrong := places.lengths != places.lengths[0]).any():
        raise _unlike_the_first(rows, wrong.argmax())
    grid = places.values.reshape(places.rows, -1)
    labels = np.flatnonzero(tokens.text[tokens.ends[grid[0]] - 1] == ord("="))
    if not len(labels) or labels[0] != 0:
        found = spelling(tokens, grid[0, 0])
        raise rows.error(f"expected a feature's name, such as LM0=, not {found}; write labelled lists", 0)
    names, named = StringTable(), grid[:, labels].ravel()
    numbers = names.add(tokens.text, tokens.starts[named], tokens.ends[named]).reshape(len(grid), -1)
    if len(set(numbers[0].tolist())) < len(labels):
        raise rows.error("a feature is listed twice; give each a name of its own", 0)
    if (wrong := (numbers != numbers[0]).any(axis=1)).any():
        raise _unlike_the_first(rows, wrong.argmax())
    spans = zip(labels + 1, [*labels[1:], grid.shape[1]], strict=True)
    return {names[index][:-1]: _numbers(rows, grid[:, start:end]) for index, (start, end) in enumerate(spans)}


def _unlike_the_first(rows: Rows, row: np.integer) -> InputError:
    found = f"the features differ from those of line {rows.lines[0]}"
    return rows.error(f"{found}; every line must have the same names and number of values", row)


def _numbers(rows: Rows, places: np.ndarray) -> np.ndarray:
    values = parse_floats(rows.tokens, places)
    if (wrong := ~(np.abs(values) < MAX_VALUE)).any():
        row, column = np.argwhere(wrong)[0]
        found = spelling(rows.tokens, places[row, column])
        raise rows.error(f"expected a finite number such as -1.5, not {found}; mend the line", row)
    return values


def _as_lines(text: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> bytes:
    lines = Ragged(text, np.column_stack([starts, ends + 1]).ravel()).take(2 * np.arange(len(starts)))
    lines.values[lines.offsets[1:] - 1] = LF
    return lines.values.tobytes()
