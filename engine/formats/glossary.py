"""Glossaries: a term and its translation in each row, as TSV or as the CSV that spreadsheets save."""

import csv
import io
import logging
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..files import read_block

_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_HEADING = re.compile(
    r"(?:(?:source|src|target|tgt|trg|term|translation|original|from|to|text|language|phrase)s?[ _-]*)+",
    re.IGNORECASE,
)

log = logging.getLogger(__name__)


class Term(NamedTuple):
    source: str
    target: str
    line: int | None


def read_glossary(path: str | Path, side_of: Callable[[str], str | None] = lambda cell: None) -> list[Term]:
    """`side_of` says whether a heading names the "source" or the "target" language."""
    text = re.sub(r"\r", "\n", read_block(path).decode())
    text = re.sub(r'\A"?sep=.?"?(?=\n)', "", text)
    terms = _terms(text, "\t", path) if re.search(r"\S *\t\s*?[^\s]", text) else _csv_terms(text, path)
    if terms:
        first = terms[0][:2]
        sides = list(map(side_of, first))
        if all(side or _HEADING.fullmatch(cell) for cell, side in zip(first, sides, strict=True)):
            log.info("Taking line %d of %s for the columns' headings.", terms.pop(0).line, path)
            sides = [side or cell[:6].lower() for cell, side in zip(first, sides, strict=True)]
            if sides == ["target", "source"]:
                terms = [Term(target, source, line) for source, target, line in terms]
    if not terms:
        raise InputError(
            "the glossary has no terms; put a term, a tab and its translation on each line", path
        )
    return terms


def _csv_terms(text: str, path: str | Path) -> list[Term]:
    """The separator is the one that gives two columns throughout."""
    readings, errors = [], []
    for separator in ",;":
        try:
            readings.append(_terms(text, separator, path))
        except InputError as error:
            errors.append(error)
    if not readings:
        raise max(errors, key=lambda error: error.line or 0)
    if readings[0] != readings[-1]:
        message = "the columns could be separated by commas or by semicolons; use tabs, or quote the terms"
        raise InputError(message, path, (readings[0] or readings[-1])[0].line)
    return readings[0]


def _terms(text: str, separator: str, path: str | Path) -> list[Term]:
    terms = []
    for line, row in _rows(text, separator, path):
        cells = [cell for cell in map(str.strip, row) if cell]
        if len(cells) == 2:
            terms.append(Term(cells[0], cells[1], line))
        elif len(cells) > 2:
            remedy = "keep only the term and its translation, and quote one that holds the separator"
            raise InputError(f"the row has {len(cells)} columns; {remedy}", path, line)
        elif cells and not cells[0].startswith("#"):
            remedy = "put a tab, comma or semicolon between a term and its translation, or remove the row"
            raise InputError(f"the row has only {cells[0][:40]!r}; {remedy}", path, line)
    return terms


def _rows(text: str, separator: str, path: str | Path) -> Iterator[tuple[int, list[str]]]:
    """Each row, with the line on which it starts."""
    if separator == "\t":  # People who type TSV leave their quotes as they are.
        for line, row in enumerate(text.split("\n"), 1):
            yield line, list(map(_unquoted, row.split("\t")))
        return
    reader, line = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        remedy = "put the whole cell in quotes and double those inside it, or use tabs"
        raise InputError(f"not valid CSV ({error}); {remedy}", path, line) from None


def _unquoted(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell
