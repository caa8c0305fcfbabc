"""The two spoken forms, from raw text to raw text."""

from collections.abc import Callable

from ..settings import Spoken
from ..steps import Step, chained
from .abbreviations import abbreviation_expander
from .languages import language_named
from .readings import NumberReader
from .recognizer import name_caser, word_picker


def verbatim(lang: str) -> Step:
    """Numbers and abbreviations as words, with case and punctuation kept."""
    language = language_named(lang)
    return chained(abbreviation_expander(language), NumberReader(language))


def recognizer_like(lang: str, truecase: bytes | None = None) -> Step:
    """Also without punctuation, and in lower case but for the names that a `truecase` model knows."""
    return chained(verbatim(lang), word_picker(language_named(lang), tokens=False), name_caser(truecase))


def spoken_form(form: Spoken | None, lang: str, truecase: bytes | None = None) -> Step:
    if form == "recognizer":
        return recognizer_like(lang, truecase)
    return verbatim(lang) if form else chained()


def recognizer_tokens(
    lang: str,
    truecase: bytes | None,
    escape: bool = True,
    is_word: Callable[[str], bool] = lambda token: True,
) -> Step:
    """Verbatim text as the tokens of its recogniser-like form."""
    words = word_picker(language_named(lang), tokens=True, escape=escape)
    return chained(words, name_caser(truecase, is_word))
