"""Condor against MERT, on the dev set's 1,000-best lists with a CSLM among the features.

Each starts from the untuned second pass, with three seeds. The time is that of all three.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from phrasebeam import Translator, load_model
from phrasebeam.tuning.condor import condor
from phrasebeam.tuning.line_search import pool_score
from phrasebeam.tuning.mert import mert
from phrasebeam.tuning.objective import Objective
from phrasebeam.tuning.pool import Pool

from ..data import read_lines
from ..meter import Input
from ..rows import Row
from ..suite import Suite

LIST_SIZE, SEEDS, TINY_LINES = 1000, 3, 5


def run(suite: Suite) -> Iterator[Row]:
    data = suite.corpora()[-1]
    model, dev = suite.work.with_cslm(data), [Input(path, TINY_LINES) for path in data.files("dev")]
    for optimizer in condor, mert:
        run = suite.meter.api(scores, optimizer, model, *dev, suite.threads)
        facts = {"Lowest dev BLEU": min(run.result), "Highest": max(run.result)}
        yield run.row("optimise", data.name, None, optimizer.__name__, **facts)


def scores(
    optimizer: Callable, folder: Path, source: Path, reference: Path, threads: int
) -> Callable[[], list[float]]:
    model = load_model(folder)
    untuned = replace(model, second_pass=replace(model.second_pass, weights=None))
    lists, pool = (
        Translator(untuned).candidates(read_lines(source), LIST_SIZE),
        Pool(Objective(read_lines(reference))),
    )
    pool.add(lists)
    return lambda: [
        pool_score(pool, optimizer(pool, lists.weights, seed=seed, threads=threads)) for seed in range(SEEDS)
    ]
