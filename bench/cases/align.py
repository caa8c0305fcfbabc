"""Word alignment in both directions, beside eflomal.

The alignment error rate is that of the 447 Hansard pairs that start the corpus, with grow-diag-final-and. Our
settings were chosen on the first 100 of them. eflomal makes more passes over a smaller corpus, so only a full
run, where it gets the whole, shows its usual speed.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from phrasebeam.formats.pharaoh import read_alignments
from phrasebeam.ragged import Ragged
from phrasebeam.training.align_files import align_files
from phrasebeam.training.symmetrize import symmetrize

from ..data import SHARED, count_words, present, read_lines
from ..meter import Input
from ..rows import Row
from ..suite import Suite

HANSARDS = SHARED / "data/hansards-alignments"
PARTS = {"AER": range(447), "AER of the last 347": range(100, 447)}
PEER_PAIRS = 2000


def run(suite: Suite) -> Iterator[Row]:
    whole, part = (
        [suite.head(present(HANSARDS / f"corpus.{lang}.xz"), pairs) for lang in ("en", "fr")]
        for pairs in (None, PEER_PAIRS)
    )
    for name, corpus in (f"Hansards, {PEER_PAIRS:,} pairs", part), ("Hansards, 50k pairs", whole):
        sides, words = [*map(Input, corpus)], count_words(corpus[0])
        for run in (
            suite.meter.cli("align", *sides, "-o", "links", "--threads", suite.threads),
            suite.meter.api(align_files, *sides, "links", threads=suite.threads),
        ):
            yield run.row("align", name, words, **error_rates(read_alignments(run.folder / "links")))
        if "eflomal-align" in suite.peers and corpus is (whole if suite.full else part):
            yield eflomal(suite, name, corpus)


def eflomal(suite: Suite, name: str, corpus: list[Path]) -> Row:
    options = "-s", Input(corpus[0]), "-t", Input(corpus[1]), "-f", "forward", "-r", "reverse"
    run = suite.meter.command("eflomal", suite.peers["eflomal-align"], *options)
    links = symmetrize(*(read_alignments(run.folder / direction) for direction in ("forward", "reverse")))
    return run.row("align", name, count_words(corpus[0]), **error_rates(links))


def error_rates(alignments: Ragged) -> dict[str, float]:
    gold = read_lines(HANSARDS / "gold")
    return {name: error_rate(alignments, gold, pairs) for name, pairs in PARTS.items()}


def error_rate(alignments: Ragged, gold: list[str], pairs: range) -> float:
    """Och and Ney's measure. A gold link counts from 1, and is `1-1` if sure or `1p1` if possible."""
    found = {(pair, *link) for pair in pairs for link in alignments.row(pair).tolist()}
    sure, possible = (
        {
            (pair, int(one) - 1, int(other) - 1)
            for pair in pairs
            for one, other in re.findall(link, gold[pair])
        }
        for link in (r"(\d+)-(\d+)", r"(\d+)[-p](\d+)")
    )
    return 100 * (1 - (len(found & sure) + len(found & possible)) / (len(found) + len(sure)))
