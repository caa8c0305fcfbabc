"""Changing the case of tokens, which may depend on whether they start a sentence."""

from collections.abc import Callable

import numpy as np
import regex
from sacremoses import MosesDetruecaser

from ..jit import kernel
from ..ragged import Ragged
from ..strings import join
from .cache import Description, WordCache, Words, form_of, pieces
from .protected import JOINER, PROTECTED, TAG
from .rules import escape_text, unescape_text

ORDINARY, ENDS_SENTENCE, DELAYS_START = range(3)

_MOSES = MosesDetruecaser()
_ROLES = dict.fromkeys(_MOSES.SENT_END, ENDS_SENTENCE) | dict.fromkeys(
    _MOSES.DELAYED_SENT_START, DELAYS_START
)
_TAG = regex.compile(TAG)


def role_of(token: str) -> int:
    """What the token means for the start of a sentence. A tag, like an opening quote, only puts it off."""
    if token.isalpha():
        return ORDINARY
    if token in _ROLES:
        return _ROLES[token]
    return DELAYS_START if _TAG.fullmatch(unescape_text(token).strip(JOINER)) else ORDINARY


class Recaser:
    """A function from block to block that respells each token, other than protected ones.

    `spell` gets a token without escapes, and gives its forms inside a sentence and at the start of one.
    """

    def __init__(self, spell: Callable[[str], tuple[str, str]]):
        self._spell = spell
        self._cache = WordCache(lambda tokens: list(map(self._describe, tokens)))

    def __call__(self, block: bytes) -> bytes:
        return b"".join(map(self._recase, pieces(block)))

    def _recase(self, block: bytes) -> bytes:
        words, lines = self._cache.look_up(block)
        return join(words.forms, Ragged(_choose_forms(words, lines), lines.offsets))

    def _describe(self, token: str) -> Description:
        if token.isalpha():
            return ORDINARY, self._spell(token)
        plain = unescape_text(token)
        forms = self._spell(plain)
        if forms == (plain, plain) or PROTECTED.search(plain):
            return role_of(token), (token,)
        return ORDINARY, forms if plain == token else [escape_text(form) for form in forms]


def lowercaser(is_word: Callable[[str], bool]) -> Recaser:
    """A token whose lower case is no word will be copied, so it keeps its case."""
    return Recaser(lambda token: (token.lower() if is_word(token.lower()) else token,) * 2)


def detruecaser() -> Recaser:
    """Gives each sentence a capital, unless it starts with a name such as iPhone."""
    return Recaser(lambda token: (token, capitalized(token)))


def starts_plain(text: str) -> bool:
    """Whether it takes a capital at the start of a sentence. A name such as iPhone does not."""
    head = text.partition(" ")[0].partition("-")[0]
    return head == head.lower()


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:] if starts_plain(text) else text


@kernel
def _choose_forms(words: Words, lines: Ragged) -> np.ndarray:
    forms = np.empty(len(lines.values), np.int32)
    for line in range(len(lines.offsets) - 1):
        starts_sentence = 1
        for index in range(lines.offsets[line], lines.offsets[line + 1]):
            word = lines.values[index]
            forms[index] = form_of(words, word, starts_sentence)
            if words.flags[word] != DELAYS_START:
                starts_sentence = 1 if words.flags[word] == ENDS_SENTENCE else 0
    return forms
