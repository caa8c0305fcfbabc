"""The sentences to tune on."""

import logging
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..files import read_blocks
from ..formats.lattice_files import BATCH_BYTES, lattice_batches
from ..formats.sgml import Segments, matched, read_segments

log = logging.getLogger(__name__)


class DevSet(NamedTuple):
    """Each of the `references` has a line for each of the `sources`."""

    sources: list[str]
    references: list[list[str]]


def read_dev(files: Sequence[str | Path], input_format: str = "text") -> DevSet:
    """From a source file and one or more reference files, plain or NIST. Empty lines are left out."""
    if isinstance(files, str | Path) or len(files) < 2:
        raise InputError("a dev set needs a source file and at least one file of references")
    source, *others = (
        read_segments(files[0]) if input_format == "text" else [_lattices(files[0], input_format)]
    )
    if others:
        raise InputError(f"it holds {len(others) + 1} versions of the text; give one source set", files[0])
    versions = [source, *(version for path in files[1:] for version in read_segments(path))]
    sides = matched(versions)
    rows = []
    for line, *references in zip(*sides, strict=True):
        # Translations have composed accents, so no other kind could ever match.
        given = [unicodedata.normalize("NFC", reference) for reference in references if reference.strip()]
        if line.strip() and given:
            # An empty reference would let any short output escape the brevity penalty.
            rows.append([line, *given, *given[:1] * (len(references) - len(given))])
    if not rows:
        raise InputError("the dev set has no sentence with a reference; give one on each line", files[0])
    if len(rows) < len(sides[0]):
        log.info(f"Left out {len(sides[0]) - len(rows):,} empty line(s) of the dev set.")
    sources, *references = map(list, zip(*rows, strict=True))
    return DevSet(sources, references)


def _lattices(path: str | Path, format: Any) -> Segments:
    """The text of each lattice."""
    batches = lattice_batches(read_blocks(path), format, BATCH_BYTES)
    texts = [batch.block[start:end].decode() for batch in batches for start, end in pairwise(batch.offsets)]
    return Segments(str(path), texts, None, {}, {})
