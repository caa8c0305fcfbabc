"""Verbatim text as a recogniser would write it. No rule looks past its chunk, so lattice words fare alike."""

from collections.abc import Callable

import regex

from ..casing import Recaser
from ..chunks import ChunkRewriter, each_chunk
from ..protected import UNSPOKEN
from ..rules import escape_text
from ..truecase import usual_spellings
from .languages import Language

_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c\u200d]*+"
# Recognisers often give clitics and elided words on their own. Any other outer apostrophe is a quote.
_LOOSE = {
    "en": r"(?i:'(?:s|d|m|re|ve|ll))(?![\p{L}\p{N}\p{M}'])",
    "fr": r"(?i:[cdjlmnst]|(?:jus|lors|pres|puis|quel|quoi)?qu|aujourd)'(?![\p{L}\p{N}])",
}
_PART = regex.compile("[^ ']+")
_UNSPOKEN = regex.compile(UNSPOKEN)
_CLITICS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will"}
_IRREGULAR = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "shan't": "shall not",
    "ain't": "ain't",
    "gonna": "going to",
    "wanna": "want to",
    "gotta": "got to",
}
_FULL_FORMS = _CLITICS | _IRREGULAR
_CONTRACTED = regex.compile(
    f"(?:^(?:{'|'.join(_IRREGULAR)})|{'|'.join(_CLITICS)})(?=$|'|n't)", regex.IGNORECASE
)


def word_picker(language: Language, *, tokens: bool, escape: bool = False) -> ChunkRewriter:
    """Leaves only words, addresses and tags, with their case. As `tokens`, they are cut at apostrophes."""
    word = regex.compile(rf"{_LOOSE.get(language.code, '(?!)')}|{_LETTERS}(?:'{_LETTERS})*+")
    full_forms = {
        short: full for short, full in (language.titles | language.abbreviations).items() if short.isalpha()
    } | {"ok": "okay"}
    cut = {"en": " '", "fr": "' "}.get(language.code, "'") if tokens else "'"

    def words_in(text: str) -> list[str]:
        words = word.findall(text)
        if language.code == "en":
            words = word.findall(" ".join(map(_uncontracted, words)))
        spelled = _PART.sub(lambda part: full_forms.get(part[0].lower(), part[0]), " ".join(words))
        spelled = spelled.replace("'", cut)
        return (escape_text(spelled) if escape else spelled).split()

    def pick(chunk: str) -> str:
        picked, start = [], 0
        for span in () if chunk.isalpha() else _UNSPOKEN.finditer(chunk):
            picked += words_in(chunk[start : span.start()])
            picked.append(escape_text(span[0]) if tokens else span[0])
            start = span.end()
        return " ".join(picked + words_in(chunk[start:]))

    return each_chunk(pick)


def name_caser(truecase: bytes | None, is_word: Callable[[str], bool] = lambda token: True) -> Recaser:
    """Gives each word its usual spelling whatever its own, so that only names have capitals.

    A token whose lower case is no word will be copied, so it keeps its case.
    """
    usual = usual_spellings(truecase or b"")

    def spell(token: str) -> tuple[str, str]:
        lower = token.lower()
        return (usual.get(lower) or (lower if not token.isalpha() or is_word(lower) else token),) * 2

    return Recaser(spell)


def _uncontracted(word: str) -> str:
    """English `'s` and `'d` stay, as each stands for several words."""
    return _CONTRACTED.sub(lambda short: f" {_FULL_FORMS.get(short[0].lower(), short[0])} ", word)
