"""Lists of distinct translations, beside Moses2 at pop limit 400.

The command writes Moses's format, and the API gives arrays. Moses2 makes lists of 1,000 only in a full run,
as they take it minutes and 5 GB.
"""

from collections.abc import Iterator

from .. import jobs, moses
from ..data import count_words, read_lines
from ..meter import Input, Run
from ..rows import Row
from ..suite import Suite, Trial
from ..translating import api_settings, arguments


def run(suite: Suite) -> Iterator[Row]:
    for trial in suite.trials():
        yield from ours(suite, suite.part(trial, 1000), 100)
    whole = moses.standard_trial(suite)
    trial = suite.first(whole, 200 if suite.full else 100)
    for size in 100, 1000:
        yield from ours(suite, trial, size, tokenized=True)
        if "moses2" in suite.peers and (size == 100 or suite.full):
            ini = moses.ini_for(suite, "moses2", whole.model, whole.source)
            options = *moses.cube_pruning(400), "-n-best-list", "lists", size, "distinct"
            run = moses.decode(suite, "moses2", ini, trial.source, *options)
            yield row(run, trial, size, len(read_lines(run.folder / "lists")))


def ours(suite: Suite, trial: Trial, size: int, **settings: bool) -> Iterator[Row]:
    source = Input(trial.source)
    run = suite.meter.cli(*arguments(suite, trial, **settings), "--nbest", size, "-i", source)
    yield row(run, trial, size, len(run.lines()))
    run = suite.meter.api(
        jobs.on_lines, "nbest", trial.model, source, size, **api_settings(suite, **settings)
    )
    yield row(run, trial, size, len(run.result.scores))


def row(run: Run, trial: Trial, size: int, entries: int) -> Row:
    found = {"Entries a sentence": round(entries / len(read_lines(trial.source)))}
    return run.row(f"{size:,}-best", trial.name, count_words(trial.source), **found)
