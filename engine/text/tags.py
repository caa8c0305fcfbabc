"""How a model's text gets its tags."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import get_args

from ..errors import InputError
from .pretagged import read_fully_tagged
from .settings import ANY_LANGUAGE, Enriched, TextSettings
from .spacy_tagger import spacy_tagger, tagger_name
from .steps import Step, chained
from .units import SEPARATOR, enrich, protect, unprotect, words_of


def tag_settings(
    text: TextSettings | None,
    *,
    enriched: Enriched | None = None,
    source_tagger: str | Path | None = None,
    target_tagger: str | Path | None = None,
    pretagged: bool = False,
) -> TextSettings | None:
    """`text` with these options of training, checked before any long work."""
    if not (enriched or source_tagger or target_tagger or pretagged):
        return text
    if enriched not in (None, *get_args(Enriched)):
        raise InputError(
            f"the enriched side must be one of {', '.join(get_args(Enriched))}, not {enriched!r}"
        )
    if text and (text.unit == "char" or text.restorer):
        raise InputError("only words have tags; leave the tags out, or use words as the unit")
    if pretagged:
        if source_tagger or target_tagger:
            raise InputError("pre-tagged text has its tags already; leave the tagger out")
        if text and (text.spoken_source or text.digits):
            raise InputError("spoken forms and digits need raw text; give that, and a tagger")
        languages = (text.source_lang, text.target_lang) if text else (ANY_LANGUAGE, ANY_LANGUAGE)
        return TextSettings(*languages, normalize=False, enriched=enriched, pretagged=True)
    if not text:
        raise InputError("a tagger needs raw text and its languages; or else give pre-tagged tokens")
    text = replace(text, enriched=enriched)
    for side, tagger in (("source", source_tagger), ("target", target_tagger)):
        if text.enriches(side) and not tagger:
            raise InputError(f"an enriched {side} needs tags; give a {side} tagger, or pre-tagged files")
    if source_tagger and not text.enriches("source"):
        raise InputError("a source tagger serves only an enriched source; enrich it, or leave the tagger out")
    source, target = (tagger_name(tagger) if tagger else None for tagger in (source_tagger, target_tagger))
    return replace(text, source_tagger=source, target_tagger=target)


def unit_maker(text: TextSettings, side: str) -> Step:
    """The last step in preparing one side's training text. For pre-tagged text it is the only one."""
    if text.pretagged:
        return read_fully_tagged if text.enriches(side) else chained(read_fully_tagged, words_of)
    if text.enriches(side):
        return partial(enrich, tagger=spacy_tagger(str(text.tagger(side))))
    return protect if text.enriched else bytes


def pretagger(name: str | Path) -> Step:
    """From tokens to the word|TAG tokens of a pre-tagged file."""
    tagger = spacy_tagger(tagger_name(name))
    return lambda block: unprotect(enrich(block, tagger).replace(SEPARATOR.encode(), b"|"))
