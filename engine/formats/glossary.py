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


Row = tuple[int, list[str]]
"""The line on which it starts, and its cells."""
SideOf = Callable[[str], str | None]
"""Says whether a heading names the "source" or the "target" language."""


def read_glossary(path: str | Path, side_of: SideOf = lambda heading: None) -> list[Term]:
    """Without tabs, the separator is the one that gives two columns throughout."""
    text = re.sub(r'\A"?sep=.?"?(?=\n)', "", read_block(path).decode().replace("\r", "\n"))
    readings, errors = [], []
    for separator in "\t" if re.search(r"\S *+\t[ \t]*+\S", text) else ",;":
        try:
            readings.append(_terms(list(_rows(text, separator, path)), side_of, path))
        except InputError as error:
            errors.append(error)
    if not readings:
        raise max(errors, key=lambda error: error.line or 0)
    if readings[0] != readings[-1]:
        message = "the columns could be separated by commas or by semicolons; use tabs, or quote the terms"
        raise InputError(message, path, (readings[0] or readings[-1])[0].line)
    if not readings[0]:
        raise InputError(
            "the glossary has no terms; put a term, a tab and its translation on each line", path
        )
    return readings[0]


def _terms(rows: list[Row], side_of: SideOf, path: str | Path) -> list[Term]:
    """Under a row of headings there may be further columns, and above it a title."""
    first = next((index for index, (_, row) in enumerate(rows) if len(list(filter(None, row))) > 1), None)
    if first is not None and (columns := _named_columns(rows[first][1], side_of)):
        (line, headings), *rows = rows[first:]
        log.info("Taking line %d of %s for the columns' headings.", line, path)
        rows = [
            (line, [*(row[own] for own in columns if own < len(row)), *row[len(headings) :]])
            for line, row in rows
        ]
    terms = []
    for line, row in rows:
        cells = list(filter(None, row))
        if len(cells) == 2:
            terms.append(Term(cells[0], cells[1], line))
        elif len(cells) > 2:
            remedy = "quote a term that holds the separator, or head the two that count `source` and `target`"
            raise InputError(f"the row has {len(cells)} columns; {remedy}", path, line)
        elif cells and not cells[0].startswith("#"):
            remedy = "put a tab, comma or semicolon between a term and its translation, or remove the row"
            raise InputError(f"the row has only {cells[0][:40]!r}; {remedy}", path, line)
    return terms


def _named_columns(row: list[str], side_of: SideOf) -> list[int]:
    """Those of the terms and of their translations, if the row holds headings."""
    named = [index for index, cell in enumerate(row) if _HEADING.fullmatch(cell) or (cell and side_of(cell))]
    if len(named) != 2 or row[named[0]] == row[named[1]]:
        return []
    sides = [side_of(row[index]) or row[index][:6].lower() for index in named]
    return named[::-1] if sides[0] in ("target", "transl") or sides[1] == "source" else named


def _rows(text: str, separator: str, path: str | Path) -> Iterator[Row]:
    if separator == "\t":  # People who type TSV leave their quotes as they are.
        for line, row in enumerate(text.split("\n"), 1):
            yield line, list(map(_unquoted, row.split("\t")))
        return
    reader, line = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            yield line, list(map(str.strip, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        remedy = "put the whole cell in quotes and double those inside it, or use tabs"
        raise InputError(f"not valid CSV ({error}); {remedy}", path, line) from None


def _unquoted(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell.strip())
    return (quoted[1].replace('""', '"') if quoted else cell).strip()
