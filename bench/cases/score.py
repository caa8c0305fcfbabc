"""Scoring a test set's translations, beside sacreBLEU."""

from collections.abc import Iterator
from pathlib import Path

import phrasebeam

from ..data import count_words, read_lines
from ..meter import Input
from ..rows import Row
from ..suite import Suite, Trial

SACREBLEU = {"bleu": "BLEU", "chrf": "CHRF", "ter": "TER"}


def run(suite: Suite) -> Iterator[Row]:
    trial = Trial.of(suite.small, suite.work.trained(suite.small))
    output = suite.meter.file_of(phrasebeam.Translator(trial.model).translate(read_lines(trial.source)))
    files, words = (Input(output), Input(trial.references[0])), count_words(output)
    yield suite.meter.cli("score", "-i", *files).row("score: bleu, chrf", trial.name, words)
    for metric in SACREBLEU:
        for run in (
            suite.meter.api(ours, metric, *files),
            suite.meter.call("sacreBLEU", theirs, metric, *files),
        ):
            yield run.row(f"score: {metric}", trial.name, words, Score=run.result)


def ours(metric: str, output: Path, reference: Path) -> float:
    return phrasebeam.score(read_lines(output), read_lines(reference), metric)[metric].score


def theirs(metric: str, output: Path, reference: Path) -> float:
    import sacrebleu

    return (
        getattr(sacrebleu, SACREBLEU[metric])()
        .corpus_score(read_lines(output), [read_lines(reference)])
        .score
    )
