"""Decode, merge the lists, optimise, and repeat."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..files import block_of
from ..model.folder import save_weights
from ..model.report import update_report
from ..translator import Translator
from .devset import read_dev
from .mert import mert
from .objective import Objective, References, metric_named
from .pool import Pool

NBEST = 100
MAX_ITERATIONS = 20
PATIENCE = 3
"""Tuning ends after so many iterations without a gain of `LEAST_GAIN` points."""
LEAST_GAIN = 0.02
SETBACK = 0.5
"""An iteration that loses more does not count: its lists teach the pool what to avoid."""

log = logging.getLogger(__name__)


class Iteration(NamedTuple):
    """Some weights, the score of the dev set decoded with them, and the size of the pool that gave them."""

    weights: list[float]
    score: float
    entries: int
    seconds: float


class Tuning(NamedTuple):
    """The first of the `iterations` has the weights that tuning started from."""

    metric: str
    sentences: int
    best: Iteration
    iterations: list[Iteration]

    def facts(self) -> dict[str, Any]:
        summary = {"metric": self.metric, "sentences": self.sentences, "score": self.best.score}
        return summary | {
            "weights": self.best.weights,
            "iterations": [one._asdict() for one in self.iterations],
        }


def tune_weights(
    translator: Translator,
    sources: Sequence[str],
    references: References,
    *,
    metric: str = "bleu",
    nbest: int = NBEST,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
) -> Tuning:
    """Search from the translator's weights for those whose translations score best. Nothing is stored."""
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}")
    objective = Objective(references, metric)
    pool, threads = Pool(objective), translator.threads
    iterations: list[Iteration] = []
    started, record, stale = time.perf_counter(), -np.inf, 0
    while True:
        weights = translator.model.weights
        score = objective.score(
            objective.statistics(block_of(translator.translate(sources)), threads=threads)
        )
        iterations.append(
            Iteration(weights.tolist(), score, len(pool), round(time.perf_counter() - started, 1))
        )
        log.info(f"Iteration {len(iterations) - 1}: dev {metric.upper()} {score:.2f}")
        if (gain := objective.sign * score - record) > LEAST_GAIN:
            record, stale = objective.sign * score, 0
        elif gain > -SETBACK:
            stale += 1
        if progress:
            progress(len(iterations) / (len(iterations) + PATIENCE - stale))
        started = time.perf_counter()
        if (
            stale == PATIENCE
            or len(iterations) > MAX_ITERATIONS
            or not pool.add(translator.nbest(sources, nbest), threads)
        ):
            break
        translator = translator.with_weights(
            mert(pool, weights, seed=seed * 1000 + len(iterations), threads=threads)
        )
    best = max(iterations, key=lambda iteration: objective.sign * iteration.score)
    log.info(f"Keeping iteration {iterations.index(best)}, with dev {metric.upper()} {best.score:.2f}.")
    return Tuning(metric, len(sources), best, iterations)


def tune(
    model: str | Path,
    dev: Sequence[str | Path],
    *,
    metric: str = "bleu",
    nbest: int = NBEST,
    tokenized: bool = False,
    seed: int = 0,
    device: str = "auto",
    threads: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> Tuning:
    """Tune a model folder on `dev`, a source file and its references. Its report keeps the old weights."""
    metric_named(metric)
    translator = Translator(model, device=device, threads=threads, tokenized=tokenized)
    dev_set = read_dev(dev)
    update_report(model, {})  # A folder that cannot be written to should fail before the work.
    tuning = tune_weights(translator, *dev_set, metric=metric, nbest=nbest, seed=seed, progress=progress)
    update_report(model, {"tune": tuning.facts()})
    save_weights(model, replace(translator.model, weights=np.array(tuning.best.weights)))
    return tuning
