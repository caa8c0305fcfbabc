"""The same translation through the command line and through the API."""

from collections.abc import Iterator
from typing import Any

from . import jobs
from .data import count_words
from .meter import Input
from .rows import Row
from .suite import Suite, Trial


def arguments(suite: Suite, trial: Trial, **settings: Any) -> list[Any]:
    """The command for these keyword arguments of `Translator`. It leaves out the second pass unless told."""
    words: list[Any] = ["translate", trial.model]
    for name, value in api_settings(suite, **settings).items():
        option = name.replace("_", "-")
        words.append(
            f"--{option}" if value is True else f"--no-{option}" if value is False else f"--{option}={value}"
        )
    return words


def api_settings(suite: Suite, **settings: Any) -> dict[str, Any]:
    return suite.hardware | {"rescore": False} | settings


def both_ways(
    suite: Suite, task: str, trial: Trial, *, words: int | None = None, metrics: str = "bleu", **settings: Any
) -> Iterator[Row]:
    source = Input(trial.source)
    for run in (
        suite.meter.cli(*arguments(suite, trial, **settings), "-i", source),
        suite.meter.api(jobs.on_lines, "translate", trial.model, source, **api_settings(suite, **settings)),
    ):
        quality = trial.quality(run.lines(), metrics)
        yield run.row(task, trial.name, words or count_words(trial.source), **quality)
