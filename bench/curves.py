"""Model score against speed, for our beams and Moses2's pop limits; and their ratio at equal score."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from phrasebeam import Translator

from . import jobs, moses
from .data import count_words, read_lines
from .meter import Input, Run
from .rows import Row
from .suite import Suite, Trial

TASK, SCORE = "decode", "Model score"
BEAMS = (4, 8, 16, 32, 64, 128)
POP_LIMITS = (20, 100, 400, 1000)
SCORED_LINES = 10_000
"""Every mean score is that of so many first lines."""
EQUAL_SCORES = 0.002


def compared(suite: Suite, trial: Trial) -> Iterator[Row]:
    """Both decoders on one core, and on a trial of tokens."""
    ours = list(our_rows(suite, trial, "phrasebeam, 1 core", BEAMS, threads=1, device="cpu"))
    yield from ours
    if "moses2" in suite.peers:
        ini = moses.ini_for(suite, "moses2", trial.model, trial.source)
        theirs = [peer_row(suite, trial, "moses2", ini, limit) for limit in POP_LIMITS]
        yield from theirs
        yield from ratios(ours, theirs)


def our_rows(
    suite: Suite, trial: Trial, program: str, beams: tuple[int, ...], *, threads: int, device: str
) -> Iterator[Row]:
    """File to file, with no options cached. The median of three runs, since they are short."""
    lines, words = read_lines(trial.source, SCORED_LINES), count_words(trial.source)
    for beam in beams:
        settings = {"beam": beam, "tokenized": True, "rescore": False, "device": device}
        runs = [
            suite.meter.call(
                program, jobs.on_file, trial.model, Input(trial.source), threads=threads, **settings
            )
            for _ in range(3)
        ]
        median = sorted(runs, key=lambda run: run.cost.cpu_seconds)[len(runs) // 2]
        score = Translator(trial.model, **settings).nbest(lines, 1).scores.mean()
        yield median.row(TASK, trial.name, words, f"beam {beam}", **{SCORE: float(score)})


def peer_row(suite: Suite, trial: Trial, peer: str, ini: Path, pop_limit: int) -> Row:
    run = moses.decode(
        suite, peer, ini, trial.source, *moses.cube_pruning(pop_limit), "-output-hypo-score", 1
    )
    return run.row(
        TASK, trial.name, count_words(trial.source), f"pop limit {pop_limit:,}", **_agreement(run, trial)
    )


def ratios(ours: list[Row], theirs: list[Row]) -> Iterator[Row]:
    """At each point of either curve that the other spans. Log speed is taken as linear between points."""
    for row in sorted(ours + theirs, key=lambda row: row.facts[SCORE]):
        score = row.facts[SCORE]
        ratio = _speed_at(ours, score) / _speed_at(theirs, score)
        if not np.isnan(ratio):
            facts = {SCORE: score, "Times Moses2": ratio}
            yield replace(
                row, task="at equal score", program="phrasebeam", words=None, cost=None, facts=facts
            )


def _speed_at(curve: list[Row], score: float) -> float:
    scores, speeds = zip(*sorted((row.facts[SCORE], row.cpu_speed) for row in curve), strict=True)
    return float(np.exp(np.interp(score, scores, np.log(speeds), left=np.nan, right=np.nan)))


def _agreement(run: Run, trial: Trial) -> dict[str, float]:
    """A peer's mean score, and how many of its translations our default beam gives too."""
    fields = [line.split() for line in run.lines()]
    scores = np.array([float(line[0]) for line in fields])
    ours = Translator(trial.model, tokenized=True, rescore=False).nbest(read_lines(trial.source), 1)
    same = np.array([line[1:] == text.split() for line, text in zip(fields, ours.texts, strict=True)])
    return {
        SCORE: float(scores[:SCORED_LINES].mean()),
        "Same text": int(same.sum()),
        "Same score too": int((same & (abs(scores - ours.scores) <= EQUAL_SCORES)).sum()),
    }
