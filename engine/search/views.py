"""A model's target tokens as words, as tags or as enriched units, for the LMs of its second pass."""

from collections.abc import Callable

from ..errors import InputError
from ..model.model import Model
from ..model.second_pass import Over
from ..text.steps import Step
from ..text.units import Tagger, enrich, tags_of, words_of

FROM_UNITS: dict[Over, Callable[[bytes], bytes]] = {"words": words_of, "tags": tags_of, "units": bytes}


def own_view(model: Model) -> Over:
    """What the search writes."""
    return "units" if model.text and model.text.enriches("target") else "words"


def to_units(model: Model) -> Step:
    """From what the search writes to enriched units. A plain target needs the second pass's tagger."""
    if own_view(model) == "units":
        return bytes
    from ..text.spacy_tagger import spacy_tagger  # sacremoses is slow to import.

    stored = model.second_pass and model.second_pass.tagger
    if not stored:
        raise InputError("an LM reads tags, but [second_pass] in model.toml has no tagger; put it back")
    tagger: Tagger = spacy_tagger(stored) if isinstance(stored, str) else stored
    # A word copied from an enriched source may still have that side's tag.
    return lambda block: enrich(words_of(block), tagger)
