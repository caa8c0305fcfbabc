"""Moses's rules as sacremoses has them, set up to run on many lines or chunks at once."""

import re

import regex
from sacremoses import MosesDetokenizer, MosesPunctNormalizer, MosesTokenizer, NonbreakingPrefixes

LOWER_CASE = frozenset(MosesTokenizer.IsLower)

_CODES = NonbreakingPrefixes().available_langs  # from names, such as "french"
_CODES |= {"ces": "cs", "deu": "de", "eng": "en", "fra": "fr", "ita": "it", "por": "pt", "spa": "es"}

_BLOCK_PATTERNS = {
    r" +": r"  +",  # the same effect, without a match at every word
    r'(\.+)"(\s*[^<])': r'(\.{1,20})"([^\S\n]*[^<\n])',  # within one line, and linear on a row of dots
}


def language_code(name: str) -> str:
    """The code that the rules go by: "fr" for "FR", "fr-CA", "fr_FR.UTF-8" or "French"."""
    language = re.split(r"[-_]", name.strip().lower())[0]
    return _CODES.get(language, language)


def escape_text(text: str) -> str:
    return _ESCAPER.escape_xml(text)


def unescape_text(text: str) -> str:
    return _UNESCAPER.unescape_xml(text) if "&" in text else text


def escape(block: bytes) -> bytes:
    """Spell `& | < > ' " [ ]` as XML entities."""
    return escape_text(block.decode()).encode()


def unescape(block: bytes) -> bytes:
    """Undo `escape`."""
    return unescape_text(block.decode()).encode()


class Normalizer:
    """Moses's punctuation normaliser."""

    def __init__(self, lang: str):
        self._rules = [
            (re.compile(_BLOCK_PATTERNS.get(pattern, pattern)), replacement)
            for pattern, replacement in MosesPunctNormalizer(language_code(lang)).substitutions
        ]

    def __call__(self, block: bytes) -> bytes:
        return "\n".join(self.lines(block.decode())).encode()

    def lines(self, text: str) -> list[str]:
        for pattern, replacement in self._rules:
            text = pattern.sub(replacement, text)
        return list(map(str.strip, text.split("\n")))


class TokenRules(MosesTokenizer):
    """The tokeniser, with sets where sacremoses searches lists, and with the letters of every script."""

    def __init__(self, lang: str):
        super().__init__(language_code(lang))
        self.NONBREAKING_PREFIXES = frozenset(self.NONBREAKING_PREFIXES)  # type: ignore[has-type]
        self.NUMERIC_ONLY_PREFIXES = frozenset(self.NUMERIC_ONLY_PREFIXES)  # type: ignore[has-type]
        self.abbreviations = self.NONBREAKING_PREFIXES | self.NUMERIC_ONLY_PREFIXES
        # Marks and zero-width joiners belong to their word too.
        self.PAD_NOT_ISALNUM = regex.compile(r"([^\p{Alphabetic}\p{Nd}\p{M}\u200c\u200d\s.'`,-])"), r" \1 "

    def islower(self, text: str) -> bool:
        return LOWER_CASE.issuperset(text)

    def isanyalpha(self, text: str) -> bool:
        return any(map(str.isalpha, text))


_ESCAPER, _UNESCAPER = MosesTokenizer(), MosesDetokenizer()
