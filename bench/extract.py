"""CPU seconds, memory and table size of phrase extraction.

    python bench/extract.py SOURCE TARGET ALIGNMENTS [--max-singleton-length N] [--threads N]

The files are tokenised text and Pharaoh links. The time runs from the corpus in memory to the finished
table, and leaves out compiling. Peak memory is that of the whole process.
"""

import argparse
import os
import platform
import resource
import time
from pathlib import Path

import numpy as np

from phrasebeam.formats.pharaoh import read_alignments
from phrasebeam.model.phrases import PhraseTable
from phrasebeam.training.corpus import Corpus
from phrasebeam.training.phrases.extract import extract_phrases


def table_bytes(table: PhraseTable) -> int:
    fields = (*table, *table.targets, *table.alignments)
    return sum(field.nbytes for field in fields if isinstance(field, np.ndarray))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", type=Path, nargs=3)
    for option in ("--max-singleton-length", "--threads"):
        parser.add_argument(option, type=int, default=argparse.SUPPRESS)
    settings = vars(parser.parse_args())
    source, target, links = settings.pop("files")
    corpus, alignments = Corpus.read(source, target), read_alignments(links)

    extract_phrases(corpus.take(np.arange(min(corpus.pairs, 100))), alignments.slice(0, 100))
    print(f"{platform.platform()}, {os.cpu_count()} cores; {settings or 'default settings'}")
    cpu, wall = time.process_time(), time.perf_counter()
    table = extract_phrases(corpus, alignments, **settings)
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    size = table_bytes(table) / 2**30
    print(f"{corpus.pairs:,} sentence pairs: {len(table.scores):,} phrase pairs, {size:.2f} GiB")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{cpu:.1f} CPU s, {wall:.1f} s in all, peak memory {peak:.2f} GiB")


if __name__ == "__main__":
    main()
