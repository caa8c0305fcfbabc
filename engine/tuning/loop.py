"""Decode, merge the lists, optimise, and repeat."""

import logging
import os
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError, check_choice, check_seed
from ..files import block_of
from ..model.features import USUAL_WEIGHTS
from ..model.folder import save_second_weights, save_weights
from ..model.model import Model
from ..model.report import update_report
from ..translator import Translator
from .condor import condor
from .devset import read_dev
from .line_search import pool_score
from .mert import mert
from .objective import References, metric_named, objective_for
from .pool import Pool

NBEST = 100
MAX_ITERATIONS = 20
PATIENCE = 3
"""Tuning ends after so many iterations without a gain of `LEAST_GAIN` points."""
LEAST_GAIN = 0.02
SETBACK = 0.5
"""An iteration that loses more does not count: its lists teach the pool what to avoid."""

OPTIMIZERS: dict[str, Callable[..., np.ndarray]] = {"mert": mert, "condor": condor}
PASSES = ("first", "second", "all")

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
    optimizer: str = "mert",
    metric: str | None = None,
    nbest: int = NBEST,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
) -> Tuning:
    """Search from the first pass's weights for those whose translations score best. Nothing is stored."""
    _check_settings(optimizer, seed)
    translator, metric = translator.without_rescoring(), metric or _usual_metric(translator.model)
    objective = objective_for(translator.text, references, metric)
    pool, threads = Pool(objective), translator.threads
    iterations: list[Iteration] = []
    started, record, stale = time.perf_counter(), -np.inf, 0
    untried = _other_starts(translator.model)
    while True:
        statistics = objective.statistics(block_of(translator.translate(sources)), threads=threads)
        score, seconds = objective.score(statistics), round(time.perf_counter() - started, 1)
        iterations.append(Iteration(translator.model.weights.tolist(), score, len(pool), seconds))
        best = max(iterations, key=lambda iteration: objective.sign * iteration.score)
        log.info(f"Iteration {len(iterations) - 1}: dev {metric.upper()} {score:.2f}")
        if (gain := objective.sign * score - record) > LEAST_GAIN:
            record, stale = objective.sign * score, 0
        elif gain > -SETBACK:
            stale += 1
        if progress:
            progress(len(iterations) / (len(iterations) + PATIENCE - stale))
        started = time.perf_counter()
        if stale == PATIENCE or len(iterations) > MAX_ITERATIONS:
            break
        if not pool.add(translator.nbest(sources, nbest), threads) and len(iterations) > 2:
            break
        search = partial(OPTIMIZERS[optimizer], seed=seed * 1000 + len(iterations), threads=threads)
        translator = translator.with_weights(untried.pop() if untried else search(pool, best.weights))
    log.info(f"Keeping iteration {iterations.index(best)}, with dev {metric.upper()} {best.score:.2f}.")
    return Tuning(metric, len(sources), best, iterations)


def _other_starts(model: Model) -> list[np.ndarray]:
    """Lists made with very bad weights all share the fault, and so cannot show the way out."""
    kinds = [kind for _, kind, size in model.features for _ in range(size)]
    usual = np.array([USUAL_WEIGHTS.get(kind, own) for kind, own in zip(kinds, model.weights, strict=True)])
    return [] if np.array_equal(usual, model.weights) else [usual]


def tune_second_pass(
    translator: Translator,
    sources: Sequence[str],
    references: References,
    *,
    optimizer: str = "condor",
    metric: str | None = None,
    seed: int = 0,
) -> Tuning:
    """Like `tune_weights`, for the second pass. Its weights do not change its lists, so it decodes once."""
    _check_settings(optimizer, seed)
    metric = metric or _usual_metric(translator.model)
    pool, started = Pool(objective_for(translator.text, references, metric)), time.perf_counter()
    log.info("Decoding and rescoring the dev set...")
    lists = translator.candidates(sources)
    pool.add(lists, translator.threads)

    def iteration(weights: np.ndarray, since: float) -> Iteration:
        seconds = round(time.perf_counter() - since, 1)
        return Iteration(weights.tolist(), pool_score(pool, weights), len(pool), seconds)

    before, started = iteration(lists.weights, started), time.perf_counter()
    after = iteration(
        OPTIMIZERS[optimizer](pool, lists.weights, seed=seed, threads=translator.threads), started
    )
    log.info(f"Second pass: dev {metric.upper()} {before.score:.2f} before tuning, {after.score:.2f} after.")
    best = max(after, before, key=lambda one: pool.objective.sign * one.score)
    return Tuning(metric, len(sources), best, [before, after])


def tune(
    model: str | Path,
    dev: Sequence[str | Path],
    *,
    passes: str = "all",
    optimizer: str | None = None,
    metric: str | None = None,
    nbest: int = NBEST,
    tokenized: bool = False,
    input_format: str = "text",
    log_weights: bool = False,
    seed: int = 0,
    device: str = "auto",
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[float], None] | None = None,
) -> Tuning:
    """Tune a model folder on `dev`, a source file and its references. Its report keeps the old weights.

    Returns the tuning of the last pass that was tuned.

    Args:
        passes: first, second, or all that the model has.
        optimizer: mert or condor; by default MERT for the first pass and Condor for the second.
        metric: by default bleu, and cer for a model of characters.
        nbest: the size of the first pass's lists in each iteration.
        scheduler: the address of a Dask scheduler, whose workers then decode the dev set.
        input_format, log_weights: of the dev source; see `Translator`.
    """
    if metric is not None:
        metric_named(metric)
    check_choice("pass", passes, PASSES)
    translator = Translator(
        model,
        device=device,
        threads=threads,
        scheduler=scheduler,
        tokenized=tokenized,
        input_format=input_format,
        log_weights=log_weights,
    )
    if passes == "second" and not translator.model.second_pass:
        raise InputError("this model has no second pass; add one with `phrasebeam cslm train`", model)
    dev_set = read_dev(dev, input_format)
    if input_format != "text":
        # Reading the file itself lets an error name its line.
        translator.without_rescoring().translate_file(dev[0], os.devnull)
    update_report(model, {})  # A folder that cannot be written to should fail before the work.
    options: dict[str, Any] = {"metric": metric, "seed": seed} | (
        {"optimizer": optimizer} if optimizer else {}
    )
    if passes != "second":
        tuning = tune_weights(translator, *dev_set, nbest=nbest, progress=progress, **options)
        translator = translator.with_weights(tuning.best.weights)
        update_report(model, {"tune": tuning.facts()})
    save_weights(model, translator.model)
    if passes != "first" and translator.model.second_pass:
        tuning = tune_second_pass(translator, *dev_set, **options)
        update_report(model, {"tune_second_pass": tuning.facts()})
        save_second_weights(model, translator.model.with_second_weights(np.array(tuning.best.weights)))
    return tuning


def _usual_metric(model: Model) -> str:
    """A list of single words has no 4-grams, so its BLEU is always 0."""
    return "cer" if model.text and model.text.unit == "char" else "bleu"


def _check_settings(optimizer: str, seed: int) -> None:
    check_choice("optimizer", optimizer, OPTIMIZERS)
    check_seed(seed)
