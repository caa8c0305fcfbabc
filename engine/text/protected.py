"""Spans that Moses's rules would break: each stays one token, and keeps its case."""

import regex

from .rules import escape_text

JOINER = "￭"
"""At the edge of a markup token, it says that the text had no space there."""

_IN_URL = rf"""[^\s<>"«»“”(){JOINER}]"""
_URL_END = rf"(?:{_IN_URL}|\({_IN_URL}*\))+(?<![.,;:!?'\]}}…])"
# The bounds keep a search through one huge chunk linear.
_HOST = r"[A-Za-z0-9][A-Za-z0-9.-]{1,63}"
_ADDRESSES = [
    rf"(?:[A-Za-z]{{2,16}}://|(?i:www)\.){_URL_END}",
    r"(?:mailto:)?\w[\w.%+-]{0,63}@[\w-]+(?:\.[\w-]+)+",
    rf"{_HOST}\.(?:[a-z]{{2,6}}/(?:{_URL_END})?|(?:com|org|net|edu|gov)\b)",
]
# R&D, C++, O'Brien and N'Diaye, but not the elision in L'Europe
_NAMES = [
    r"\w++(?:&\w++(?!;))+",
    r"[A-Z](?:\+\+|#)(?![\w+#])",
    r"(?:O'\p{Lu}|[A-Z]'[BCDFGJ-NP-TV-XZ])\p{Ll}+",
]
_WORDS = [*_ADDRESSES, *_NAMES]
TAG = r"</?[A-Za-z][\w:.-]*/?>"
_ENTITY = r"&#?\w+;"
_MARKUP = [TAG, _ENTITY, r"\|+", rf"(?:(?!{TAG})<)+", r">+", r"(?<=\w)\[", r"\](?=\w)"]
_EMOJI = [
    r"\p{Regional_Indicator}{2}",
    r"[\p{So}\p{Emoji}](?:[\ufe0e\ufe0f\u20e3\p{Emoji_Modifier}\U000e0020-\U000e007f]|\u200d\p{Emoji})+",
]

PROTECTED = regex.compile(
    rf"\b(?P<word>{'|'.join(_WORDS)})|(?P<markup>{'|'.join(_MARKUP)})|(?P<emoji>{'|'.join(_EMOJI)})"
)
UNSPOKEN = rf"\b(?:{'|'.join(_ADDRESSES)})|{TAG}|{_ENTITY}"
"""What spoken forms leave as it is."""

# NFC turns the ohm sign into omega, so clean text never holds it; and the rules take it for a capital.
STAND_IN = "\u2126"


def mask(chunk: str) -> tuple[str, list[str]]:
    """The chunk with STAND_IN for each protected span, and the text to put back for each."""
    spans = []

    def stand_in(match: regex.Match) -> str:
        if match.lastgroup == "word":
            spans.append(match[0])
            return STAND_IN
        start, end = match.span()
        joiner = JOINER if match.lastgroup == "markup" else ""
        spans.append(f" {joiner * (start > 0)}{match[0]}{joiner * (end < len(chunk))} ")
        # An elided article, as in l'<i>Iliade</i>, must still see a letter after it.
        return f"{STAND_IN} " if chunk.endswith("'", 0, start) else f" {STAND_IN} "

    return PROTECTED.sub(stand_in, chunk), spans


def unmask(tokens: str, spans: list[str]) -> str:
    """Put the spans back, escaped, among the tokens of a masked chunk."""
    first, *rest = tokens.split(STAND_IN)
    restored = first + "".join(escape_text(span) + after for span, after in zip(spans, rest, strict=True))
    return " ".join(restored.split())
