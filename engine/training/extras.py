"""A model in memory with further LMs in its second pass, which is then not tuned.

`over` says what an LM reads. It is None for the model's own tokens: see `checked_view`.
"""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import count
from typing import get_args

from ..errors import InputError
from ..model.cslm import Cslm
from ..model.model import Model
from ..model.ngram import NgramLM
from ..model.second_pass import SPACY_NBEST, Extra, Over, SecondPass
from ..model.tagger import LearntTagger
from ..model.target_text import target_preparer
from ..search.views import FROM_UNITS, own_view, to_units
from ..text.steps import chained

_NAME_PREFIXES = {None: "", "words": "Word", "tags": "Tag", "units": "Unit"}

log = logging.getLogger(__name__)


def checked_view(model: Model, over: Over | None) -> Over | None:
    if over not in (None, *get_args(Over)):
        raise InputError(f"an LM cannot be over {over!r}; choose from {', '.join(get_args(Over))}")
    if over and model.text and (model.text.unit == "char" or model.text.restorer):
        raise InputError("this model's tokens are not words that have tags; leave out --over")
    return None if over == own_view(model) else over


def usual_order(over: Over | None) -> int:
    return 7 if over == "tags" else 4


def lacks_tagger(model: Model, over: Over | None) -> bool:
    return bool(over) and own_view(model) == "words" and not _second(model).tagger


def with_tagger(model: Model, tagger: str | LearntTagger) -> Model:
    second = replace(_second(model), tagger=tagger)
    if isinstance(tagger, str) and second.nbest > SPACY_NBEST:
        log.info(f"spaCy is slow, so the second pass takes lists of {SPACY_NBEST} unless told otherwise.")
        second = replace(second, nbest=SPACY_NBEST)
    return replace(model, second_pass=second)


def with_list_size(model: Model, nbest: int | None) -> Model:
    return replace(model, second_pass=replace(_second(model), nbest=nbest)) if nbest else model


def with_added_lm(model: Model, lm: NgramLM, over: Over | None = None, replaces: str | None = None) -> Model:
    name = _new_name(model, f"{_NAME_PREFIXES[over]}LM", 0 if over else len(model.lms))
    return _with_extras(model, {**_extras(model), Extra(name, replaces, None, over): lm})


def with_lm(model: Model, lm: NgramLM, replacing: bool = False, over: Over | None = None) -> Model:
    """This back-off LM takes the place of all those in the second pass that read the same."""
    model = _with_extras(model, {extra: old for extra, old in _extras(model).items() if extra.over != over})
    return with_added_lm(model, lm, over, main_lm(model) if replacing and model.lms and not over else None)


def with_cslm(
    model: Model, cslm: Cslm, replacing: bool = False, nbest: int | None = None, over: Over | None = None
) -> Model:
    """This CSLM comes last, and takes the place of any that reads the same."""
    backoff = main_lm(model, over)
    if cslm.lm is not model.backoff_lms[backoff]:
        raise InputError(f"this CSLM builds on another back-off LM; train it for the model's {backoff}")
    kept = {extra: lm for extra, lm in _extras(model).items() if not extra.backoff or extra.over != over}
    name = _new_name(_with_extras(model, kept), f"{_NAME_PREFIXES[over]}CSLM", 0)
    kept[Extra(name, backoff if replacing else None, backoff, over)] = cslm
    return with_list_size(_with_extras(model, kept), nbest)


def has_lm(model: Model, over: Over | None) -> bool:
    return bool(_second_lms(model, over) or (model.lms and not over))


def main_lm(model: Model, over: Over | None = None) -> str:
    """The name of the second pass's last back-off LM, or else of the first pass's with the most weight."""
    if names := _second_lms(model, over):
        return names[-1]
    return max(list(model.backoff_lms)[: len(model.lms)], key=model.weighted.by_name().__getitem__)


def view_of(model: Model, name: str) -> Over | None:
    """What the LM with this name reads."""
    return next((extra.over for extra in _extras(model) if extra.name == name), None)


def preparer_of(model: Model, tokenized: bool, over: Over | None = None) -> Callable[[bytes], bytes]:
    """From target text to the tokens that the search writes, or to what an LM `over` them reads."""
    view = chained(to_units(model), FROM_UNITS[over]) if over else bytes
    if tokenized or not model.text:
        return view
    if not has_lm(model, None):
        raise InputError(
            "a model without an LM cannot tell how to prepare raw text; give tokens, and --tokenized"
        )
    guide = replace(model, second_pass=None) if model.lms else model
    text = replace(model.text, enriched="source") if over == "words" else model.text  # No need to tag.
    return chained(target_preparer(text, guide.backoff_lms[main_lm(guide)]), view)


def _second(model: Model) -> SecondPass:
    return model.second_pass or SecondPass((), ())


def _extras(model: Model) -> dict[Extra, NgramLM | Cslm]:
    second = _second(model)
    return dict(zip(second.extras, second.lms, strict=True))


def _second_lms(model: Model, over: Over | None) -> list[str]:
    return [extra.name for extra in _extras(model) if extra.over == over and not extra.backoff]


def _with_extras(model: Model, extras: Mapping[Extra, NgramLM | Cslm]) -> Model:
    second = replace(_second(model), extras=(*extras,), lms=(*extras.values(),), weights=None)
    return replace(model, second_pass=second)


def _new_name(model: Model, stem: str, start: int) -> str:
    taken = {feature.name for feature in model.features} | {extra.name for extra in _extras(model)}
    return next(name for number in count(start) if (name := f"{stem}{number}") not in taken)
