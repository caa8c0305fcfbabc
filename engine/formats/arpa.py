"""Language models as ARPA text."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..files import open_output, read_blocks
from ..strings import MISSING, StringTable, Tokens, split
from .arpa_lines import section_blocks
from .decimals import parse_floats, spelling
from .ngrams import MARKERS, Ngrams, Section

__all__ = ["Ngrams", "Section", "read_arpa", "write_arpa"]

KENLM_BINARY = b"mmap lm "
"""How such a file starts."""

_FROM_IRSTLM = "convert it with IRSTLM's `compile-lm --text=yes`"
_OTHER_FORMATS = {
    KENLM_BINARY: "a KenLM binary; supply the ARPA file that it was built from",
    b"SRILM_BINARY": "an SRILM binary; convert it with SRILM's `ngram -write-lm`",
    b"blmt": f"an IRSTLM binary; {_FROM_IRSTLM}",
    b"Qblmt": f"an IRSTLM binary; {_FROM_IRSTLM}",
    b"iARPA": f"in IRSTLM's intermediate format; {_FROM_IRSTLM}",
    b"qARPA": "quantised by IRSTLM; supply the ARPA file that it was made from",
}
_UPPER_UNKNOWN = re.compile(rb"(?<!\S)<UNK>(?!\S)")
_BLOCK_BYTES = 1 << 18
"""Small enough for a block's arrays to stay in the cache."""
_TRUSTED_ROWS = 1 << 24
"""Room for up to this many n-grams is set aside on the header's word."""
_COUNT = re.compile(r"ngram (\d+) ?= ?(\d{1,18})")


def read_arpa(path: str | Path) -> Ngrams:
    """Read an LM of any order, as KenLM, SRILM or IRSTLM write it. `<UNK>` is `<unk>`."""
    with open(path, "rb") as file:
        _refuse_other_formats(file.peek(), path)
    runs = _runs(path)
    if not any(run.heading == "\\data\\" for run in runs):
        raise InputError("not an ARPA file: it has no \\data\\ line", path)
    try:
        return _read_data(runs)
    except EOFError:
        raise InputError("the file is cut short: it has no \\end\\ line; copy it again", path) from None


def write_arpa(ngrams: Ngrams, path: str | Path | None) -> None:
    """Write the n-grams in their order, compressed as the suffix says. All weights must be finite."""
    with open_output(path) as file:
        file.write(b"\\data\\\n")
        for order, section in enumerate(ngrams.sections, 1):
            file.write(b"ngram %d=%d\n" % (order, len(section.words)))
        for order, section in enumerate(ngrams.sections, 1):
            file.write(b"\n\\%d-grams:\n" % order)
            for block in section_blocks(section, ngrams.words.strings, order < len(ngrams.sections)):
                file.write(block)
        file.write(b"\n\\end\\\n")


class _Run(NamedTuple):
    """Either one heading, or the lines of a block between headings. `lines` leaves out blank ones."""

    tokens: Tokens
    lines: np.ndarray
    heading: str | None
    path: str | Path
    first_line: int

    def error(self, message: str, row: int | np.integer = 0) -> InputError:
        return InputError(message, self.path, self.first_line + int(self.lines[row]))

    def expect(self, heading: str) -> None:
        if self.heading != heading:
            raise self.error(f"expected {heading} here, as the header's counts say")


def _refuse_other_formats(start: bytes, path: str | Path) -> None:
    for magic, what in _OTHER_FORMATS.items():
        if start.lstrip().startswith(magic):
            raise InputError(f"this LM is {what}", path)


def _runs(path: str | Path) -> Iterator[_Run]:
    first_line = 1
    for block in read_blocks(path, _BLOCK_BYTES):
        if first_line == 1:
            _refuse_other_formats(block, path)
        tokens = split(_UPPER_UNKNOWN.sub(b"<unk>", block) if b"<UNK>" in block else block)
        lines = np.flatnonzero(np.diff(tokens.lines))
        headings = np.flatnonzero(tokens.text[tokens.starts[tokens.lines[lines]]] == ord("\\"))
        for before, after in zip([-1, *headings], [*headings, len(lines)], strict=True):
            if before + 1 < after:
                yield _Run(tokens, lines[before + 1 : after], None, path, first_line)
            if after < len(lines):
                yield _Run(tokens, lines[after:], _text_of(tokens, lines[after]), path, first_line)
        first_line += len(tokens.lines) - 1


def _text_of(tokens: Tokens, line: int) -> str:
    start, end = tokens.starts[tokens.lines[line]], tokens.ends[tokens.lines[line + 1] - 1]
    return " ".join(tokens.text[start:end].tobytes().decode().split())


def _read_data(runs: Iterator[_Run]) -> Ngrams:
    counts, run = _read_counts(runs)
    words, sections = StringTable.of(MARKERS), []
    for order, count in enumerate(counts, 1):
        run.expect(f"\\{order}-grams:")
        section, run = _read_section(runs, order, count, words)
        if len(section.words) != count:
            found = f"there are {len(section.words):,} {order}-grams, but the header says {count:,}"
            raise run.error(f"{found}; copy the file again, or mend the header")
        sections.append(section)
    run.expect("\\end\\")
    return Ngrams(words, tuple(sections))


def _read_counts(runs: Iterator[_Run]) -> tuple[list[int], _Run]:
    """The header's count for each order, and the heading that follows."""
    counts: list[int] = []
    for run in runs:
        if run.heading and counts:
            return counts, run
        for row, line in enumerate(run.lines):
            match = _COUNT.fullmatch(_text_of(run.tokens, line))
            if not match or match[1] != str(len(counts) + 1):
                raise run.error(f"expected `ngram {len(counts) + 1}=COUNT` here", row)
            counts.append(int(match[2]))
    raise EOFError


def _read_section(runs: Iterator[_Run], order: int, count: int, words: StringTable) -> tuple[Section, _Run]:
    """The n-grams up to the next heading, and that heading."""
    # Growing from nothing would leave holes in the heap that take twice as much memory as the n-grams.
    room, used = min(count, _TRUSTED_ROWS), 0
    section = Section(np.empty((room, order), np.int32), *(np.empty(room, np.float32) for _ in range(2)))
    for run in runs:
        if run.heading:
            return Section(*(column[:used] for column in section)), run
        end = used + len(run.lines)
        for column, rows in zip(section, _parse(run, order, words), strict=True):
            if end > len(column):
                column.resize((end, *column.shape[1:]), refcheck=False)
            column[used:end] = rows
        used = end
    raise EOFError


def _parse(run: _Run, order: int, words: StringTable) -> Section:
    tokens = run.tokens
    firsts = tokens.lines[run.lines]
    extra = tokens.lines[run.lines + 1] - firsts - order - 1
    if (wrong := (extra < 0) | (extra > 1)).any():
        expected = f"expected a log probability, {order} word(s) and perhaps a back-off weight"
        raise run.error(f"{expected}; if the file is cut short, copy it again", wrong.argmax())

    places = (firsts[:, None] + np.arange(1, order + 1)).ravel()
    number = words.add if order == 1 else words.find
    ids = number(tokens.text, tokens.starts[places], tokens.ends[places])
    if ids[worst := ids.argmin()] == MISSING:
        raise run.error(f"{spelling(tokens, places[worst])} is not among the 1-grams; add it", worst // order)

    backoffs = np.zeros(len(firsts), np.float32)
    backoffs[extra == 1] = _weights(run, firsts + order + 1, np.flatnonzero(extra))
    return Section(ids.reshape(-1, order), _weights(run, firsts, np.arange(len(firsts))), backoffs)


def _weights(run: _Run, places: np.ndarray, rows: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        weights = parse_floats(run.tokens, places[rows]).astype(np.float32)
    if not (valid := weights < np.inf).all():
        row = rows[valid.argmin()]
        raise run.error(f"expected a log10 weight such as -1.5, not {spelling(run.tokens, places[row])}", row)
    return weights
