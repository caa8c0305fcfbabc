"""Scores to report, with signatures, and the paired bootstrap between systems."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..files import block_of, path_list
from ..formats.sgml import matched, read_segments
from ..stamps import own_version
from .objective import Objective, References, metric_named, reference_sets
from .standard import standard_scores

DEFAULT_METRICS = ("bleu", "chrf")
RESAMPLES = 1000
SEED = 12345  # sacreBLEU's, so that both draw the same samples
MAX_LENGTHS = {"ter": 1_000, "wer": 200_000, "cer": 200_000}  # of a segment: time grows with its square

Paths = str | Path | Sequence[str | Path]


class Score(NamedTuple):
    """One metric's verdict on one system.

    margin: in a comparison, half the width of the 95% confidence interval.
    p_value: in a comparison, for all systems but the first, the chance of so large a difference from the
        first if the two were equally good.
    """

    name: str
    score: float
    signature: str
    margin: float | None = None
    p_value: float | None = None

    def __str__(self) -> str:
        digits = 4 if self.name == "NIST" else 2
        margin = "" if self.margin is None else f" ± {self.margin:.{digits}f}"
        p_value = "" if self.p_value is None else f"  p = {self.p_value:.3f}"
        return f"{self.name:<5} {self.score:6.{digits}f}{margin}{p_value}  {self.signature}"


def score(
    hypotheses: Sequence[str],
    references: References,
    metrics: str | Sequence[str] = DEFAULT_METRICS,
    lowercase: bool | None = None,
) -> dict[str, Score]:
    """One system's score by each metric. `references` has a string a sentence, or is a list of such lists.

    Case counts, except in TER, unless `lowercase` says otherwise.
    """
    return compare([hypotheses], references, metrics, lowercase)[0]


def compare(
    systems: Sequence[Sequence[str]],
    references: References,
    metrics: str | Sequence[str] = DEFAULT_METRICS,
    lowercase: bool | None = None,
    seed: int = SEED,
) -> list[dict[str, Score]]:
    """`score` for each system and, if there are several, a paired bootstrap against the first."""
    sets = reference_sets(references)
    for lines in systems:
        if isinstance(lines, str | PathLike):
            raise InputError("give a list with a string for each sentence, or use `score_files` for files")
        if len(lines) != len(sets[0]):
            counts = f"there are {len(lines)} translations but the references have {len(sets[0])} lines"
            raise InputError(f"{counts}; they must match line by line")
    names = _metric_names(metrics)
    for lines in [*systems, *sets]:
        _check_lengths(lines, names)
    results: list[dict[str, Score]] = [{} for _ in systems]
    for name in names:
        lower = metric_named(name).lowercase if lowercase is None else lowercase
        scores = _scores(name, systems, sets, lower)
        if len(systems) > 1:
            scores = _with_bootstrap(scores, systems, Objective(sets, name, lower), seed)
        for result, one in zip(results, scores, strict=True):
            result[name] = one
    return results


def score_files(
    systems: Paths,
    references: Paths,
    metrics: str | Sequence[str] = DEFAULT_METRICS,
    lowercase: bool | None = None,
    seed: int = SEED,
) -> list[tuple[str, dict[str, Score]]]:
    """`compare` for plain or NIST files, with the name of each system. "-" is standard input."""
    names = _metric_names(metrics)
    wanted = [one for path in path_list(references) for one in read_segments(path)]
    given = [one for path in path_list(systems) for one in read_segments(path)]
    if not (wanted and given):
        raise InputError("give at least one file of translations and one of references")
    lines = matched([*wanted, *given])
    for one in [*wanted, *given]:
        _check_lengths(one.lines, names, one.name)
    results = compare(lines[len(wanted) :], lines[: len(wanted)], names, lowercase, seed)
    return [(one.name, result) for one, result in zip(given, results, strict=True)]


def _metric_names(metrics: str | Sequence[str]) -> list[str]:
    names = [name.strip().lower() for name in (metrics.split(",") if isinstance(metrics, str) else metrics)]
    for name in names:
        metric_named(name)
    return list(dict.fromkeys(names))


def _check_lengths(lines: Sequence[str], metrics: list[str], path: str | None = None) -> None:
    for name in filter(MAX_LENGTHS.__contains__, metrics):
        most, units = MAX_LENGTHS[name], "characters" if name == "cer" else "words"
        for number, line in enumerate(lines, 1):
            if len(line if name == "cer" else line.split()) > most:
                limit = f"segment {number} has more than the {most:,} {units} that {name.upper()} takes"
                raise InputError(f"{limit}; put one sentence on each line, or choose other metrics", path)


def _scores(
    name: str, systems: Sequence[Sequence[str]], sets: list[Sequence[str]], lowercase: bool
) -> list[Score]:
    if name in ("bleu", "chrf", "ter"):
        title, signature, values = standard_scores(name, systems, sets, lowercase)
        return [Score(title, value, signature) for value in values]
    objective = Objective(sets, name, lowercase)
    case, tokens = "lc" if lowercase else "mixed", "char" if metric_named(name).spaces_count else "13a"
    signature = f"nrefs:{len(sets)}|case:{case}|tok:{tokens}|phrasebeam:{own_version()}"
    values = [objective.score(objective.statistics(block_of(lines))) for lines in systems]
    return [Score(name.upper(), value, signature) for value in values]


def _with_bootstrap(
    scores: list[Score], systems: Sequence[Sequence[str]], objective: Objective, seed: int
) -> list[Score]:
    """Resample the sentences, the same for every system (Koehn 2004), and test as sacreBLEU does."""
    statistics = np.stack([objective.statistics(block_of(lines)) for lines in systems]).astype(np.float64)
    random, size = np.random.default_rng(seed), objective.sentences
    draws = (np.bincount(random.choice(size, size), minlength=size) for _ in range(RESAMPLES))
    samples = np.array([objective.scores(counts @ statistics) for counts in draws]).T
    result = []
    for index, (one, sample) in enumerate(zip(scores, samples, strict=True)):
        low, high = np.sort(sample)[[RESAMPLES // 40, -1 - RESAMPLES // 40]]
        gaps = np.abs(sample - samples[0])
        # Ties count, or a system would differ significantly from itself.
        as_large = np.count_nonzero(gaps - gaps.mean() >= abs(one.score - scores[0].score))
        p_value = float(as_large + 1) / (RESAMPLES + 1) if index else None
        signature = f"{one.signature}|bs:{RESAMPLES}|seed:{seed}"
        result.append(Score(one.name, one.score, signature, float(high - low) / 2, p_value))
    return result
