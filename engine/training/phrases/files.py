"""Phrase extraction from files to Moses's text tables."""

from pathlib import Path
from typing import Any

from ...files import open_outputs, require_apart
from ...formats.pharaoh import check_alignments, read_alignments
from ...model.export_tables import write_tables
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
    outputs = [phrase_table, *filter(None, [reordering_table])]
    require_apart([source, target, alignments], outputs)
    with open_outputs(outputs) as streams:
        corpus, links = Corpus.read(source, target), read_alignments(alignments)
        check_alignments(links, corpus.source, corpus.target, alignments)
        table = extract_phrases(corpus, links, reordering=len(outputs) > 1, **settings)
        write_tables(table, corpus.words, *streams)
