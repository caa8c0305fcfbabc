"""Tokens to raw text. sacremoses's patterns classify each distinct token; a kernel places the spaces."""

import unicodedata

import numpy as np
from sacremoses import MosesDetokenizer
from sacremoses.util import is_cjk

from ..jit import inline, kernel
from ..ragged import Ragged
from ..strings import LF, SPACE
from .cache import Description, WordCache, Words, pieces
from .hyphens import HYPHEN
from .protected import JOINER
from .rules import language_code, unescape_text

# A token's flags. The first three say what it does to the spaces beside it; the rest need a neighbour.
JOINS_LEFT, JOINS_RIGHT, WANTS_SPACE = 1, 2, 4
CONTRACTION, ELISION, POSSESSIVE, STARTS_ALPHA, ENDS_S, STARTS_CJK, ENDS_CJK = (8 << bit for bit in range(7))
MARKED_RIGHT, OPENS, CLOSES = (1024 << bit for bit in range(3))
# Each kind of quote has a bit, and opens and closes in turn.
_QUOTE_BITS = {quote: 1 << bit for bit, quote in enumerate(['"', "'", "`", "``", "''", "other"], 16)}
QUOTES = sum(_QUOTE_BITS.values())


class Detokenizer:
    """Moses's detokeniser, which also unescapes, as a function from block to block."""

    def __init__(self, lang: str):
        self._lang = language_code(lang)
        self._cache = WordCache(self._describe)

    def __call__(self, block: bytes) -> bytes:
        return b"".join(_detokenize(*self._cache.look_up(piece)).tobytes() for piece in pieces(block))

    def _describe(self, tokens: list[str]) -> list[Description]:
        return list(map(self._describe_token, unescape_text(" ".join(tokens)).split(" ")))

    def _describe_token(self, token: str) -> Description:
        if token == HYPHEN:
            return JOINS_LEFT | JOINS_RIGHT, ("-",)
        if JOINER in token and (bare := token.strip(JOINER)):
            return JOINS_LEFT * (token[0] == JOINER) | MARKED_RIGHT * (token[-1] == JOINER), (bare,)
        flags = STARTS_ALPHA * token[0].isalpha() | ENDS_S * (token[-1] == "s")
        if not token.isascii():
            flags |= STARTS_CJK * (_is_unspaced(token[0]) and self._lang != "ko")
            flags |= ENDS_CJK * _is_unspaced(token[-1])
        return flags if token.isalpha() or flags & STARTS_CJK else flags | self._punctuation(token), (token,)

    def _punctuation(self, token: str) -> int:
        rules, lang = MosesDetokenizer, self._lang
        if rules.IS_CURRENCY_SYMBOL.search(token):
            return JOINS_RIGHT
        if rules.IS_PUNCT.search(token):
            return WANTS_SPACE if lang == "fr" and token in tuple("?!:;\\%") else JOINS_LEFT
        # These serve all languages, since a copied name such as O'Brien was cut by the source's rules.
        if rules.IS_ENGLISH_CONTRACTION.search(token):
            return CONTRACTION
        if rules.IS_FRENCH_CONRTACTION.search(token[-2:]):
            return ELISION
        if not rules.IS_OPEN_QUOTE.search(token):
            return 0
        quote = _QUOTE_BITS.get(token if token.strip("„“") else '"', _QUOTE_BITS["other"])
        return quote | {("en", "'"): POSSESSIVE, ("cs", "„"): OPENS, ("cs", "“"): CLOSES}.get(
            (lang, token), 0
        )


def _is_unspaced(character: str) -> bool:
    """Moses counts Hangul too, but Korean has spaces, which copied words must keep."""
    return is_cjk(character) and "HANGUL" not in unicodedata.name(character, "")


@inline
def _in_context(flags: int, before: int, after: int, open_quotes: int) -> tuple[int, int]:
    """The token's flags with the joins that its neighbours bring about, and the quotes open after it."""
    if flags & CONTRACTION or (flags & STARTS_CJK and before & ENDS_CJK):
        return flags | JOINS_LEFT, open_quotes
    if flags & ELISION and after & STARTS_ALPHA:
        return flags | JOINS_RIGHT, open_quotes
    quote = flags & QUOTES
    if not quote:
        return flags, open_quotes
    if flags & CLOSES or (open_quotes & quote and not flags & OPENS):
        return flags | JOINS_LEFT, open_quotes & ~quote
    if flags & POSSESSIVE and before & ENDS_S:
        return flags | JOINS_LEFT, open_quotes
    return flags | JOINS_RIGHT, open_quotes | quote


@inline
def _spaced(before: int, flags: int) -> bool:
    if before & MARKED_RIGHT or flags & JOINS_LEFT:
        return False
    return flags & WANTS_SPACE != 0 or before & JOINS_RIGHT == 0


@kernel
def _detokenize(words: Words, lines: Ragged) -> np.ndarray:
    # Every word has one form, so it has the word's own number.
    spelling, bounds = words.forms
    size = len(lines.values) + len(lines.offsets)
    for word in lines.values:
        size += bounds[word + 1] - bounds[word]
    text = np.empty(size, np.uint8)
    used = 0
    for line in range(len(lines.offsets) - 1):
        before, open_quotes, end = MARKED_RIGHT, 0, lines.offsets[line + 1]
        for index in range(lines.offsets[line], end):
            word = lines.values[index]
            after = words.flags[lines.values[index + 1]] if index + 1 < end else 0
            flags, open_quotes = _in_context(words.flags[word], before, after, open_quotes)
            text[used] = SPACE
            used += _spaced(before, flags)
            for position in range(bounds[word], bounds[word + 1]):
                text[used] = spelling[position]
                used += 1
            before = flags
        text[used] = LF
        used += 1
    return text[:used]
