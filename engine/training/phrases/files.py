"""Phrase extraction from files to Moses's text tables."""

import os
from itertools import product
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...formats.pharaoh import check_alignments, read_alignments
from ...model.export import open_tables, write_tables
from ..corpus import Corpus
from .extract import extract_phrases


def extract_files(
    source: str | Path,
    target: str | Path,
    alignments: str | Path,
    phrase_table: str | Path | None,
    reordering_table: str | Path | None = None,
    **settings: Any,
) -> None:
    """Write the tables of two tokenised files and their links. `settings` go to `extract_phrases`."""
    _check_outputs([source, target, alignments], phrase_table, reordering_table)
    with open_tables(phrase_table, reordering_table) as streams:
        corpus, links = Corpus.read(source, target), read_alignments(alignments)
        check_alignments(links, corpus.source, corpus.target, alignments)
        table = extract_phrases(corpus, links, reordering=reordering_table is not None, **settings)
        write_tables(table, corpus.words, *streams)


def _check_outputs(
    inputs: list[str | Path], phrase_table: str | Path | None, reordering_table: str | Path | None
) -> None:
    outputs = [phrase_table or "-", *filter(None, [reordering_table])]
    if len(set(map(os.path.realpath, outputs))) < len(outputs):
        raise InputError("both tables would go here; give each a file of its own", reordering_table)
    for output, path in product(filter(os.path.isfile, outputs), filter(os.path.exists, inputs)):
        if os.path.samefile(output, path):
            raise InputError("this is one of the inputs; write the table to another file", output)
