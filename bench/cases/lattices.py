"""Translating and cleaning Fisher Spanish-English lattices, beside Moses at stack size 200.

Words are those of the best paths. Our own system has 15,000 training lines; each p is from a paired bootstrap
against translating the recogniser's best path. Cleaning takes the corpus's oracle paths for a transcript.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import mean

import phrasebeam
from phrasebeam.lattice.convert import convert_lattices
from phrasebeam.tuning.scoring import compare

from .. import jobs, moses
from ..curves import SCORE
from ..data import FISHER, SHARED, count_words, read_lines
from ..meter import Input
from ..rows import Row
from ..suite import Suite, Trial
from ..translating import api_settings, arguments

LATTICES = {"input_format": "plf", "log_weights": True}
PLF = FISHER.folder / "test.plf.xz"


def run(suite: Suite) -> Iterator[Row]:
    yield from with_moses_model(suite)
    best_path = Trial.of(FISHER, suite.work.trained(FISHER))
    yield from with_own_model(suite, best_path)
    yield from cleaning(suite, count_words(best_path.source))


def with_moses_model(suite: Suite) -> Iterator[Row]:
    model, plf = suite.work.imported("fisher"), SHARED / "moses/fisher/input.plf"
    trial = suite.part(Trial("moses/fisher", model, plf, []), 100)
    best_paths = suite.meter.new_folder() / "best"
    convert_lattices(trial.source, best_paths, input_format="plf", output_format="best")
    lists = phrasebeam.Translator(model, input_format="plf").nbest(read_lines(trial.source), 1)
    run = suite.meter.api(jobs.on_file, model, Input(trial.source), **api_settings(suite, input_format="plf"))
    yield run.row("lattices", trial.name, count_words(best_paths), **{SCORE: float(lists.scores.mean())})
    if "moses" in suite.peers:
        options = "-inputtype", 2, "-stack", 200, "-output-hypo-score", 1
        run = moses.decode(suite, "moses", moses.ini_for(suite, "moses", model), trial.source, *options)
        score = mean(float(line.split()[0]) for line in run.lines())
        yield run.row("lattices", trial.name, count_words(best_paths), **{SCORE: score})


def with_own_model(suite: Suite, best_path: Trial) -> Iterator[Row]:
    def tune(model: Path) -> None:
        phrasebeam.tune(model, [FISHER.folder / "dev.plf.xz", *FISHER.files("dev")[1:]], **LATTICES)

    trial = replace(best_path, model=suite.work.changed(best_path.model, "lattices", tune), source=PLF)
    words, source = count_words(best_path.source), Input(PLF)
    plain = suite.meter.cli(*arguments(suite, best_path), "-i", Input(best_path.source))
    yield plain.row("best path", trial.name, words, **trial.quality(plain.lines()))
    for run in (
        suite.meter.cli(*arguments(suite, trial, **LATTICES), "-i", source),
        suite.meter.api(jobs.on_lines, "translate", trial.model, source, **api_settings(suite, **LATTICES)),
    ):
        bleu = compare([plain.lines(), run.lines()], [*map(read_lines, trial.references)], "bleu")[1]["bleu"]
        yield run.row("lattices", trial.name, words, BLEU=bleu.score, p=bleu.p_value)


def cleaning(suite: Suite, words: int) -> Iterator[Row]:
    source, transcript = Input(PLF), Input(FISHER.folder / "test.oracle.es")
    options = "--input-format=plf", "--log-weights", "--threads", suite.threads
    yield suite.meter.cli("lattice", source, "--transcript", transcript, *options).row(
        "clean lattices", FISHER.name, words
    )
    for form, task in ("plf", "clean lattices"), ("cn", "confusion networks"):
        run = suite.meter.api(clean, source, transcript, output_format=form, threads=suite.threads)
        densities = {"Arcs a word": run.result.before.density, "After": run.result.after.density}
        yield run.row(task, FISHER.name, words, **densities)


def clean(source: Path, transcript: Path, **options: object) -> object:
    return convert_lattices(source, "cleaned", transcript=transcript, **LATTICES, **options)
