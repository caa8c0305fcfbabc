"""How fast `corpus filter` is, and what percentage of misaligned pairs it catches.

5% of the target side is shifted by one line, in runs of 20, and 5% is swapped at random. The rest counts as
good, though the corpus has faults of its own.
"""

from collections.abc import Iterator

import numpy as np

from phrasebeam.training.select.files import filter_files

from ..data import count_words, read_lines
from ..meter import Input
from ..rows import Row
from ..suite import Suite

SHARE, RUN = 0.05, 20


def run(suite: Suite) -> Iterator[Row]:
    for data in suite.corpora(slow=True):
        source, target = map(read_lines, data.files("train"))
        partners, kinds = misaligned(len(source) - 1)
        noisy = suite.meter.file_of(source[:-1]), suite.meter.file_of([target[line] for line in partners])
        corpus, kept, threads = [*map(Input, noisy)], ("kept.source", "kept.target"), suite.threads
        for run in (
            suite.meter.cli(
                "corpus",
                "filter",
                *corpus,
                "-o",
                *kept,
                "--scores=scores",
                *data.language_options,
                "--threads",
                threads,
            ),
            suite.meter.api(filter_files, corpus, kept, scores="scores", **data.languages, threads=threads),
        ):
            dropped = np.loadtxt(run.folder / "scores", usecols=0) == 0
            shares = {name: 100 * float(dropped[kind].mean()) for name, kind in kinds.items()}
            yield run.row("filter", data.name, count_words(noisy[0]), **shares)


def misaligned(pairs: int) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Each source line's target line, and which lines are of each kind."""
    random, lines = np.random.default_rng(0), np.arange(pairs)
    shifted = (random.random(pairs) < SHARE)[lines // RUN]
    swapped = ~shifted & (random.random(pairs) < SHARE / (1 - SHARE))
    partners = lines + shifted
    partners[swapped] = random.permutation(lines[swapped])
    return partners, {"Shifted caught": shifted, "Swapped caught": swapped, "Good lost": ~shifted & ~swapped}
