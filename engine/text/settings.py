"""What a model needs to know about its text."""

from dataclasses import dataclass
from typing import Literal

Spoken = Literal["verbatim", "recognizer"]
SpokenSide = Literal["source", "both"]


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
