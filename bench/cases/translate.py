"""Raw text: a whole file, long lines, and one sentence at a time.

Words are those that spaces part. A long line joins 100 sentences. One at a time, the command gets a line
through a pipe only when it has answered the last. Start-up runs to the end of a job of one sentence.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .. import jobs
from ..data import count_words, read_lines
from ..meter import HERE, PHRASEBEAM, Input
from ..rows import CLI, Row
from ..suite import Suite, Trial
from ..translating import api_settings, arguments, both_ways

JOINED = 100


def run(suite: Suite) -> Iterator[Row]:
    for trial in suite.trials():
        yield from both_ways(suite, "translate", trial)
        yield from both_ways(suite, "long lines", with_long_lines(suite, trial))
        yield from one_at_a_time(suite, suite.first(trial, 1000))


def with_long_lines(suite: Suite, trial: Trial) -> Trial:
    def joined(path: Path) -> Path:
        # The first line stays short, since start-up is measured on it.
        first, *lines = read_lines(path)
        return suite.meter.file_of(
            [first, *(" ".join(lines[at : at + JOINED]) for at in range(0, len(lines), JOINED))]
        )

    return replace(trial, source=joined(trial.source), references=[*map(joined, trial.references)])


def one_at_a_time(suite: Suite, trial: Trial) -> Iterator[Row]:
    source = Input(trial.source)
    for run in (
        suite.meter.command(
            CLI, sys.executable, "-IS", HERE / "converse.py", source, *PHRASEBEAM, *arguments(suite, trial)
        ),
        suite.meter.api(jobs.one_by_one, trial.model, source, **api_settings(suite)),
    ):
        lines = run.lines()
        facts = trial.quality(lines) | {"ms a sentence": 1000 * run.cost.seconds / len(lines)}
        yield run.row("one sentence at a time", trial.name, count_words(trial.source), **facts)
