"""Training and tuning a system from raw text, stage by stage, and its test BLEU.

The stages' times are those of the model's own report. A full run adds Europarl, at 200k and 1.2M pairs.
"""

from collections.abc import Iterator

import phrasebeam
from phrasebeam.model.report import read_report

from ..data import DEMO, Dataset, count_words, read_lines
from ..meter import Input, Run
from ..rows import CLI, Cost, Row
from ..suite import Suite, Trial

TINY_PAIRS, TINY_DEV = 20, 5


def run(suite: Suite) -> Iterator[Row]:
    yield suite.meter.cli("demo").row("demo, with start-up", DEMO.name, None)
    corpus, dev = inputs(suite.small)
    run = suite.meter.api(phrasebeam.train, "model", corpus, dev, **suite.small.languages, **suite.hardware)
    yield whole(run, suite.small)
    for data in suite.corpora(slow=True) + ([suite.work.large_europarl()] if suite.full else []):
        corpus, dev = inputs(data)
        hardware = "--threads", suite.threads, "--device", suite.device
        run = suite.meter.cli(
            "train", "model", "--corpus", *corpus, "--dev", *dev, *data.language_options, *hardware
        )
        yield whole(run, data)
        yield from stages(run, data.name)


def stages(run: Run, name: str) -> Iterator[Row]:
    for stage, facts in read_report(run.folder / "model").items():
        if "cpu_seconds" in facts:
            yield Row(f"train: {stage}", name, CLI, cost=Cost(facts["seconds"], facts["cpu_seconds"]))


def inputs(data: Dataset) -> tuple[list[Input], list[Input]]:
    return [Input(path, TINY_PAIRS) for path in data.files("train")], [
        Input(path, TINY_DEV) for path in data.files("dev")
    ]


def whole(run: Run, data: Dataset) -> Row:
    trial = Trial.of(data, run.folder / "model")
    translations = phrasebeam.Translator(trial.model).translate(read_lines(trial.source))
    return run.row("train", data.name, count_words(data.files("train")[0]), **trial.quality(translations))
