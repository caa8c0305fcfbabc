"""Loading a restorer of case and punctuation to run beside another model."""

from pathlib import Path

from ..errors import InputError
from ..text.settings import TextSettings
from .folder import load_model
from .manifest import MANIFEST
from .model import Model

OWN_RESTORER = "restore-before"
"""A restorer in this subfolder of a model runs before it."""


def own_restorer(model: str | Path) -> Path | None:
    return Path(model, OWN_RESTORER) if Path(model, OWN_RESTORER, MANIFEST).is_file() else None


def load_restorer(folder: str | Path, beside: TextSettings | None, side: str) -> Model:
    """It must speak the language that the other model has on its source or its target `side`."""
    from ..text.rules import language_code  # sacremoses is slow to import.

    if beside is None:
        raise InputError(
            "a restorer works on raw text, so it needs a model with languages, and no --tokenized"
        )
    model = load_model(folder)
    if not (model.text and model.text.restorer):
        raise InputError("this model is no restorer; `phrasebeam train-restorer` makes one", folder)
    own, wanted = model.text.source_lang, beside.source_lang if side == "source" else beside.target_lang
    if language_code(own) != language_code(wanted):
        raise InputError(f"it restores {own}, but the {side} language is {wanted}; give one for that", folder)
    return model
