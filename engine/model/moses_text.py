"""What an imported model expects of its text, which moses.ini does not say."""

import logging
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..files import read_block
from ..strings import MISSING
from ..text.hyphens import HYPHEN
from ..text.settings import TextSettings
from ..text.truecase import read_truecase_model
from .model import Model
from .text_toml import read_text_settings

TEXT_SETTINGS, TRUECASE_MODEL = "phrasebeam-text.toml", "truecase-model"

_ENTITY = re.compile(r"&(?:amp|lt|gt|apos|quot|#124|#91|#93);")
_BARE = re.compile(r"""[&|<>'"\[\]]""")

log = logging.getLogger(__name__)


def stated_text(
    source_lang: str | None, target_lang: str | None, truecase_model: str | Path | None, normalize: bool
) -> TextSettings | None:
    """The settings that the user gives, checked before any long work."""
    if source_lang and target_lang:
        truecase = None if truecase_model is None else read_truecase_model(truecase_model)
        return TextSettings(source_lang, target_lang, normalize=normalize, truecase=truecase)
    if source_lang is not None or target_lang is not None:
        raise InputError("give both --source-lang and --target-lang, or neither")
    if truecase_model is not None:
        raise InputError("a truecase model needs --source-lang and --target-lang")
    return None


def exported_text(folder: Path, stated: TextSettings | None) -> TextSettings | None:
    """The settings that `export` left in this folder, if any. What the user states comes first."""
    if not (folder / TEXT_SETTINGS).exists():
        return None
    text, truecased = read_text_settings(folder / TEXT_SETTINGS)
    if stated:
        text = replace(text, source_lang=stated.source_lang, target_lang=stated.target_lang)
        text = replace(text, normalize=text.normalize and stated.normalize, truecase=stated.truecase)
    if truecased and text.truecase is None:
        return replace(text, truecase=read_block(folder / TRUECASE_MODEL))
    return text


def detect_text(text: TextSettings, model: Model) -> TextSettings:
    """Add what the phrase table's words show."""
    table = model.table
    source = np.zeros(len(model.vocabulary), bool)
    source[table.words[len(source) :]] = True
    for ranges in (table.options, table.children):
        source |= np.diff(ranges[: len(source) + 1]) > 0
    either = source.copy()
    either[table.targets.values] = True

    without_entities, entities = _ENTITY.subn("", _spelt(model, either))
    escape = entities >= len(_BARE.findall(without_entities))
    source_words = _spelt(model, source)
    lowercase = text.truecase is None and source_words.islower()
    if lowercase:
        log.info("The table's source words are all lower case, so input will be lowercased.")
    elif text.truecase is None and source_words != source_words.lower():
        log.info("Input will keep its case. If the model was truecased, import it with --truecase-model.")
    hyphen = model.vocabulary.number_of(HYPHEN)
    return replace(
        text, escape=escape, lowercase=lowercase, split_hyphens=bool(hyphen != MISSING and source[hyphen])
    )


def _spelt(model: Model, chosen: np.ndarray) -> str:
    return model.vocabulary.lines(np.flatnonzero(chosen)).decode()
