"""The sentences to tune on."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..formats.sgml import matched, read_segments

log = logging.getLogger(__name__)


class DevSet(NamedTuple):
    """Each of the `references` has a line for each of the `sources`."""

    sources: list[str]
    references: list[list[str]]


def read_dev(files: Sequence[str | Path]) -> DevSet:
    """From a source file and one or more reference files, plain or NIST. Empty lines are left out."""
    if isinstance(files, str | Path) or len(files) < 2:
        raise InputError("a dev set needs a source file and at least one file of references")
    source, *others = read_segments(files[0])
    if others:
        raise InputError(f"it holds {len(others) + 1} versions of the text; give one source set", files[0])
    sides = matched([source, *(version for path in files[1:] for version in read_segments(path))])
    rows = []
    for line, *references in zip(*sides, strict=True):
        given = [reference for reference in references if reference.strip()]
        if line.strip() and given:
            # An empty reference would let any short output escape the brevity penalty.
            rows.append([line, *given, *given[:1] * (len(references) - len(given))])
    if not rows:
        raise InputError("the dev set has no sentence with a reference; give one on each line", files[0])
    if len(rows) < len(sides[0]):
        log.info(f"Left out {len(sides[0]) - len(rows):,} empty line(s) of the dev set.")
    sources, *references = map(list, zip(*rows, strict=True))
    return DevSet(sources, references)
