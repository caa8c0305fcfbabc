"""What a model needs to know about its text."""

from dataclasses import dataclass
from typing import Literal

Spoken = Literal["verbatim", "recognizer"]
SpokenSide = Literal["source", "both"]
Unit = Literal["word", "char"]
Enriched = Literal["source", "target", "both"]

ANY_LANGUAGE = "any"
"""Stands for a language that is not stated, where no rule depends on it."""


@dataclass(frozen=True)
class TextSettings:
    source_lang: str
    target_lang: str
    normalize: bool = True
    """Apply Moses's punctuation normaliser."""
    escape: bool = True
    """The model spells `& | < > ' " [ ]` as XML entities."""
    lowercase: bool = False
    """The model knows only lower-case source words."""
    split_hyphens: bool = False
    """A hyphenated word without a translation is split if all its parts have one."""
    truecase: bytes | None = None
    """The source truecaser, as the text of a Moses truecase model."""
    spoken_source: Spoken | None = None
    """The spoken form that input is given."""
    spoken_target: Spoken | None = None
    """The spoken form that the target side was given in training, and that references need."""
    digits: bool = False
    """Spelled numbers in the output become digits."""
    restorer: bool = False
    """The model restores case and punctuation. It has its own tokens, and only `digits` applies to it."""
    unit: Unit = "word"
    """With "char" each character is a token, and no other setting applies."""
    enriched: Enriched | None = None
    """Where the model's tokens are words with their tags."""
    source_tagger: str | None = None
    """The spaCy pipeline that tags an enriched source side."""
    target_tagger: str | None = None
    """The one that tags target text."""
    pretagged: bool = False
    """Text comes as `word|TAG` tokens, and the output is tokens too."""

    def enriches(self, side: str) -> bool:
        return self.enriched in (side, "both")

    def tagger(self, side: str) -> str | None:
        return self.source_tagger if side == "source" else self.target_tagger


def character_settings(source_lang: str | None = None, target_lang: str | None = None) -> TextSettings:
    return TextSettings(
        source_lang or ANY_LANGUAGE, target_lang or ANY_LANGUAGE, normalize=False, unit="char"
    )
