"""What a translator was made from, so that another process can make it again, or tell that it differs."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..model.manifest import read_manifest
from ..model.model import Model
from ..passes import Passes
from ..search.effort import DEFAULT_BEAM
from ..stamps import digest

Marks = dict[str, Any]
"""What decides the output, under the names that messages use: options' values, and digests of the rest."""

_RESTORERS = {"restore_before": "the input's restorer", "restore_after": "the output's restorer"}


class Settings(NamedTuple):
    """The arguments of `Translator` that change its output."""

    beam: int = DEFAULT_BEAM
    tokenized: bool = False
    rescore: bool = True
    input_format: str = "text"
    log_weights: bool = False
    restore_before: str | Path | None = None
    restore_after: str | Path | None = None
    markup: str | None = None
    glossary: Any = None
    drop_unknown: bool = False
    monotone_at_punctuation: bool = False


class Origin(NamedTuple):
    """The `marks` leave out the weights, which tuning changes."""

    folder: str
    settings: Settings
    marks: Marks


def origin_of(folder: str | Path, passes: Passes, given: Settings) -> Origin:
    """Of the `passes` that were just made from `folder`. A glossary is `given` by its terms."""
    settings, marks = given._asdict(), {"the model": _model_digest(folder, passes.decoder.model)}
    for name, title in _RESTORERS.items():
        restorer = getattr(passes, name) and getattr(passes, name).decoder.model
        settings[name] = restorer and os.path.abspath(settings[name])
        marks[title] = restorer and digest(_model_digest(settings[name], restorer), weights_of(restorer))
    marks["the glossary"] = digest([term[:2] for term in settings["glossary"] or []])
    options = {
        f"--{name.replace('_', '-')}": settings[name] for name in settings.keys() - {*_RESTORERS, "glossary"}
    }
    return Origin(os.path.abspath(folder), Settings(**settings), marks | dict(sorted(options.items())))


def weights_of(model: Model) -> tuple[list[float], list[float] | None]:
    """Of the first pass, and of the second if it has its own."""
    second = model.second_pass.weights if model.second_pass else None
    return model.weights.tolist(), None if second is None else second.tolist()


def changes(old: Marks, new: Marks) -> list[str]:
    """A clause for each difference."""
    return [
        f"{name} was {_shown(old.get(name))} and is now {_shown(value)}"
        if name.startswith("--")
        else f"{name} changed"
        for name, value in new.items()
        if old.get(name) != value
    ]


def _model_digest(folder: str | Path, model: Model) -> str:
    """The checksums that label the tensor files stand for their contents, so no tensor is read."""
    stored = read_manifest(Path(folder))
    return digest(
        sorted(stored.checksums.items()),
        stored.second_checksums,
        stored.text,
        stored.truecase,
        stored.second_pass and replace(stored.second_pass, weights=None),
        model.features,
        [getattr(model, name) for name in stored.settings if name != "weights"],
    )


def _shown(value: object) -> str:
    return "on" if value is True else "off" if value is None or value is False else str(value)
