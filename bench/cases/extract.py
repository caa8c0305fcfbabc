"""Extracting and scoring phrase pairs, with reordering.

The command writes Moses's text tables, and the API gives the decoder's own table.
"""

from collections.abc import Iterator
from pathlib import Path

from phrasebeam.formats.pharaoh import read_alignments
from phrasebeam.training.align_files import align_files
from phrasebeam.training.corpus import Corpus
from phrasebeam.training.phrases.extract import extract_phrases

from ..data import Dataset, count_words
from ..meter import Input
from ..rows import Row
from ..suite import Suite


def run(suite: Suite) -> Iterator[Row]:
    for data in suite.corpora(slow=True):
        paths = aligned(suite, data)
        files, words = [*map(Input, paths)], count_words(paths[0])
        options = "-o", "phrases", "--reordering-table", "reordering", "--threads", suite.threads
        yield suite.meter.cli("extract", *files, *options).row("extract to text", data.name, words)
        run = suite.meter.api(count_pairs, *files, suite.threads)
        yield run.row("extract", data.name, words, **{"Phrase pairs": run.result})


def aligned(suite: Suite, data: Dataset) -> list[Path]:
    corpus = suite.work.tokens(data, "train")
    return [*corpus, suite.work.kept(f"{data.key}-train.links", lambda links: align_files(*corpus, links))]


def count_pairs(source: Path, target: Path, links: Path, threads: int) -> int:
    return len(extract_phrases(Corpus.read(source, target), read_alignments(links), threads=threads).scores)
