"""Training one network, in rounds. Each ends with a look at the dev text and a checkpoint."""

import logging
import math
import pickle
from dataclasses import asdict, dataclass, field
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import torch

from ...errors import InputError
from ...files import open_output
from ...kernels.devices import open_network
from ...kernels.networks import Queries
from ...model.cslm import Network
from ..stages import Share
from .examples import Examples
from .learner import BATCH, Learner, Shape
from .lexicon import Lexicon
from .settings import CslmSettings

ROUNDS = 8
PATIENCE = 3
"""Training stops after so many rounds in a row that do not lower the dev perplexity."""
WARM_UP = 0.02
LEAST_STEPS = 100
"""A corpus too small for so many batches gets smaller ones."""
BETAS = (0.9, 0.99)
LAYER_PACE = 0.2
"""The layers learn at this share of the word vectors' rate."""

log = logging.getLogger(__name__)


class Task(NamedTuple):
    """What all networks of a CSLM are trained on. `dev` has windows, like a batch."""

    lexicon: Lexicon
    examples: Examples
    dev: np.ndarray
    settings: CslmSettings
    device: str
    threads: int


@dataclass
class _Course:
    """How far training has come. `done` is the share of the budget that is spent."""

    steps: int = 0
    examples: int = 0
    seconds: float = 0.0
    done: float = 0.0
    dev_losses: list[float] = field(default_factory=list)

    @property
    def rounds_since_best(self) -> int:
        return len(self.dev_losses) - 1 - int(np.argmin(self.dev_losses)) if self.dev_losses else 0


def fit_network(
    task: Task, size: int, seed: tuple[int, int], checkpoint: Path | None, share: Share
) -> tuple[Network, dict[str, Any]]:
    """The network of the round that did best on the dev text, and facts for the report."""
    threads = torch.get_num_threads()
    torch.set_num_threads(task.threads)
    try:
        return _Fit(task, size, seed).run(checkpoint, share)
    finally:
        torch.set_num_threads(threads)


class _Fit:
    def __init__(self, task: Task, size: int, seed: tuple[int, int]):
        settings = task.settings
        self._task, self._seed, self._course = task, seed, _Course()
        dropout = _usual_dropout(task.examples) if settings.dropout is None else settings.dropout
        shape, random = Shape(settings.order - 1, size, settings.hidden), np.random.default_rng(seed)
        self._learner = learner = Learner(task.lexicon, shape, dropout, random, task.device)
        self._best = self._learner.network()
        groups = [
            {"params": [learner.piece_vectors], "pace": 1.0},
            {"params": [learner.hidden, learner.output], "pace": LAYER_PACE},
            {"params": [learner.hidden_bias, learner.word_bias], "pace": LAYER_PACE, "weight_decay": 0.0},
        ]
        self._budget = min(settings.examples, settings.epochs * task.examples.per_epoch)
        self._batch = min(BATCH, math.ceil(self._budget / LEAST_STEPS))
        epoch = max(min(task.examples.per_epoch, self._budget) / self._batch, LEAST_STEPS)
        decay = settings.weight_decay / (settings.learning_rate * epoch)
        self._optimizer = torch.optim.AdamW(groups, betas=BETAS, weight_decay=decay, fused=True)
        self._seconds = 60 * (settings.minutes or math.inf) / len(settings.projections)

    def run(self, checkpoint: Path | None, share: Share) -> tuple[Network, dict[str, Any]]:
        if checkpoint and checkpoint.exists():
            self._resume(checkpoint)
        course = self._course
        batches = self._task.examples.batches(self._batch, (*self._seed, 1), course.steps)
        started = perf_counter() - course.seconds
        while course.done < 1 and course.rounds_since_best < PATIENCE:
            goal = (math.floor(course.done * ROUNDS) + 1) / ROUNDS
            while course.done < goal:
                self._step(next(batches))
                course.seconds = perf_counter() - started
                course.done = min(max(course.examples / self._budget, course.seconds / self._seconds), 1)
                if share:
                    share(course.done)
            self._end_round()
            if checkpoint:
                self._save(checkpoint)
        if min(course.dev_losses) > 2 * math.log(len(self._best.word_bias)) + 1:
            raise self._diverged()
        facts = {"examples": course.examples, "seconds": round(course.seconds, 1)}
        return self._best, facts | {"short_list_perplexities": _perplexities(course.dev_losses)}

    def _step(self, windows: np.ndarray) -> None:
        course = self._course
        rate = min((course.done + len(windows) / self._budget) / WARM_UP, 1) * (1 - course.done)
        for group in self._optimizer.param_groups:
            group["lr"] = self._task.settings.learning_rate * rate * group["pace"]
        self._learner.sampled_loss(windows, np.random.default_rng([*self._seed, 2, course.steps])).backward()
        self._optimizer.step()
        self._optimizer.zero_grad()
        course.steps += 1
        course.examples += len(windows)

    def _end_round(self) -> None:
        course, network, dev = self._course, self._learner.network(), self._task.dev
        backend = open_network(network, self._task.device)
        queries = Queries(dev[:, :-1].copy(), np.arange(len(dev), dtype=np.int32), dev[:, -1].copy())
        with np.errstate(all="ignore"):
            scores = np.concatenate([backend.score(part) for part in queries.split(backend.batch_contexts)])
            course.dev_losses.append(-float(scores.mean(dtype=np.float64)))
        if not math.isfinite(course.dev_losses[-1]):
            raise self._diverged()
        if course.rounds_since_best == 0:
            self._best = network
        perplexity = _perplexities(course.dev_losses)[-1]
        log.info(f"After {course.examples:,} examples, dev perplexity within the short-list is {perplexity}.")

    def _diverged(self) -> InputError:
        rate = self._task.settings.learning_rate
        return InputError(f"training the CSLM diverged; give a learning rate well below {rate}")

    def _save(self, path: Path) -> None:
        state = {
            "course": asdict(self._course),
            "learner": self._learner.state_dict(),
            "optimizer": self._optimizer.state_dict(),
            "best": [torch.from_numpy(tensor) for tensor in self._best],
        }
        with open_output(path) as file:
            torch.save(state, file)

    def _resume(self, path: Path) -> None:
        try:
            state = torch.load(path, map_location="cpu", weights_only=True)
        except (RuntimeError, EOFError, OSError, pickle.UnpicklingError):
            raise InputError("this checkpoint is damaged; delete it to train afresh", path) from None
        self._learner.load_state_dict(state["learner"])
        self._optimizer.load_state_dict(state["optimizer"])
        self._course = _Course(**state["course"])
        self._best = Network(*(tensor.numpy() for tensor in state["best"]))
        log.info(f"Going on from a checkpoint, after {self._course.examples:,} examples.")


def _usual_dropout(examples: Examples) -> float:
    return min(150 / math.sqrt(examples.per_epoch), 0.2)


def _perplexities(losses: list[float]) -> list[float]:
    with np.errstate(over="ignore"):
        return np.exp(losses).round(2).tolist()
