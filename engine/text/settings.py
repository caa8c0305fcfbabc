"""What a model needs to know about its text."""

from dataclasses import dataclass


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
