"""Phrase extraction from files to Moses's text tables."""

from pathlib import Path
from typing import Any

from ...files import require_apart
from ...formats.pharaoh import check_alignments, read_alignments
from ...model.export import open_tables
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
    require_apart([source, target, alignments], [phrase_table, *filter(None, [reordering_table])])
    with open_tables(phrase_table, reordering_table) as streams:
        corpus, links = Corpus.read(source, target), read_alignments(alignments)
        check_alignments(links, corpus.source, corpus.target, alignments)
        table = extract_phrases(corpus, links, reordering=reordering_table is not None, **settings)
        write_tables(table, corpus.words, *streams)
