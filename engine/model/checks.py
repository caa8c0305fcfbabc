"""What the kernels take on trust: indices in range, chains that end, room in hash tables, finite floats.

Shapes and dtypes are checked where a file is read. The checks here read all of its data.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from ..formats.tensors import TensorFile
from ..strings import CR, LF, MISSING, SPACE, TAB, StringTable
from ..user_cache import user_cache
from .ngram import BUCKET_KEYS, MARKERS, NO_KEY, ROOT, NgramLM
from .phrases import PhraseTable

REMEMBERED_BYTES = 32 << 20
"""Checking a smaller file takes too little time to be worth a note."""
MAX_FLOAT = 1e6
MAX_TABLE_SCORE = 1000.0
"""More than the log of any float64, and little enough for the search's int32 scores."""
_SPARE_LENGTH = 64  # Training states the longest phrase that it looked for, even if it found none.


def check_file(file: TensorFile, check: Callable[..., None] | None = None, *contents: Any) -> None:
    """Check the checksum, the floats, and `check(file, *contents)`, which may depend on this file alone.

    A large file that has passed is not read again while it stays the same file, unwritten.
    """
    note = _note_of(file) if file.status.st_size >= REMEMBERED_BYTES else None
    if note and os.path.exists(note):
        return
    file.verify_checksum()
    limit = MAX_TABLE_SCORE if check is check_table else MAX_FLOAT
    for name, tensor in file.tensors.items():
        if tensor.dtype == np.float32:
            _check_range(file, name, tensor, -limit, limit)
    if check:
        check(file, *contents)
    if note:
        with suppress(OSError):
            note.parent.mkdir(parents=True, exist_ok=True)
            note.touch()


def _note_of(file: TensorFile) -> Path:
    """Any write changes the ctime, and no program can set it back."""
    status = file.status
    return user_cache() / "checked" / f"{status.st_ino}-{status.st_size}-{status.st_ctime_ns}"


def check_words(file: TensorFile, words: StringTable) -> None:
    """Each word must be one token of UTF-8; only the first may be empty."""
    text, offsets = words.strings
    _check_rising(file, "words.offsets", offsets)
    file.require(words.strings.lengths[1:].all(), "words.offsets")
    check_text(file, "words.values")
    inside_a_character = text[offsets[1:-1]] >> 6 == 0b10
    blanks = [blank for blank in (LF, SPACE, TAB, CR) if blank in text]
    file.require(not (inside_a_character.any() or blanks), "words.values")
    file.require(words.slots.min() == MISSING and words.slots.max() < len(words), "words.slots")


def check_text(file: TensorFile, name: str) -> None:
    try:
        file.get(name, np.uint8, None).tobytes().decode()
    except UnicodeDecodeError:
        file.require(False, name)


def check_lm_words(file: TensorFile, lm_words: np.ndarray, lms: tuple[NgramLM, ...]) -> None:
    for numbers, lm in zip(lm_words, lms, strict=True):
        _check_range(file, "lm_words", numbers, 0, len(lm.words) - 1)


def check_table(file: TensorFile, table: PhraseTable) -> None:
    _check_trie(file, table)
    file.require(table.options[0] == 0, "options")
    _check_rising(file, "options", table.options)
    _check_rising(file, "targets.offsets", table.targets.offsets)
    _check_range(file, "targets.values", table.targets.values, 1, table.children[0] - 1)
    _check_rising(file, "alignments.offsets", table.alignments.offsets)
    for run in file.runs(table.targets.offsets[1:]):
        links = table.alignments.slice(run.start, run.stop)
        lengths = np.diff(table.targets.offsets[run.start : run.stop + 1]).astype(np.int32)
        inside = links.values[:, 1] < np.repeat(lengths, links.lengths)
        file.require(inside.all() and links.values[:, 0].max(initial=0) < table.longest, "alignments.values")
    for run in file.runs(table.origins[1:]):
        falls = np.flatnonzero(table.origins[run] > table.origins[1:][run]).astype(np.int32) + run.start + 1
        file.require((table.options[np.searchsorted(table.options, falls)] == falls).all(), "origins")


def _check_trie(file: TensorFile, table: PhraseTable) -> None:
    _check_range(file, "words", table.words, 0, table.children[0] - 1)
    _check_rising(file, "children", table.children)
    for run in file.runs(table.words):
        file.require((table.children[run] > np.arange(run.start, run.stop, dtype=np.int32)).all(), "children")
    depth, level_end = 1, table.children[0]
    while level_end < len(table.words) and depth <= table.longest:
        depth, level_end = depth + 1, table.children[level_end]
    file.require(depth <= table.longest <= max(depth, _SPARE_LENGTH), "longest")


def check_lm(file: TensorFile, lm: NgramLM) -> None:
    check_words(file, lm.words)
    buckets, unigrams, backoffs = lm.automaton
    file.require(len(lm.words) >= len(MARKERS), "words.offsets")
    file.require(_are_entries(unigrams, len(backoffs)), "unigrams")
    for run in file.runs(backoffs):
        # Backing off leads to a lower number, so every chain ends at ROOT.
        shorter = np.maximum(np.arange(run.start, run.stop), ROOT + 1)
        file.require(_are_entries(backoffs[run], shorter), "backoffs")
    has_room = False
    for run in file.runs(buckets):
        keys, entries = buckets[run, :BUCKET_KEYS].ravel(), buckets[run, BUCKET_KEYS:].ravel()
        has_room = has_room or NO_KEY in buckets[run, BUCKET_KEYS - 1]
        used = np.flatnonzero(keys != NO_KEY)
        words, states = keys[used].view(np.uint32).reshape(-1, 2).T
        known = words.max(initial=0) < len(lm.words) and states.max(initial=0) < len(backoffs)
        file.require(known and _are_entries(entries[used], len(backoffs)), "buckets")
        file.require(not _has_twins(keys.reshape(-1, BUCKET_KEYS)), "buckets")
    file.require(has_room, "buckets")


def _has_twins(keys: np.ndarray) -> bool:
    """`find_entry` adds up the places in a bucket that match."""
    return any(((one == other) & (one != NO_KEY)).any() for one, other in combinations(keys.T, 2))


def _are_entries(entries: np.ndarray, states: int | np.ndarray) -> np.bool_:
    """Whether the weights are finite, and the states below `states`."""
    weights = entries.view(np.float32)[1::2]
    return (entries.view(np.uint32)[::2] < states).all() and np.abs(weights).max(initial=0) <= MAX_FLOAT


def _check_range(file: TensorFile, name: str, values: np.ndarray, least: float, most: float) -> None:
    """NaN is in no range."""
    values = values.ravel()
    for run in file.runs(values):
        file.require(least <= values[run].min() and values[run].max() <= most, name)


def _check_rising(file: TensorFile, name: str, offsets: np.ndarray) -> None:
    for run in file.runs(offsets[1:]):
        file.require((offsets[run] <= offsets[1:][run]).all(), name)
