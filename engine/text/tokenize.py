"""Raw text to tokens, one distinct whitespace-separated *chunk* at a time.

A chunk's tokens depend only on whether it starts the line and on the kind of chunk that follows. So it
is tokenised between dummy neighbours, once for each context that can matter to it.
"""

import re
import unicodedata

import numpy as np

from ..jit import kernel
from ..ragged import Ragged
from ..strings import join
from .cache import Description, WordCache, Words, form_of, pieces
from .protected import STAND_IN, mask, unmask
from .rules import LOWER_CASE, Normalizer, TokenRules
from .spaces import plain_spaces

# A context is what follows the chunk, plus LINE_START if it is first. A chunk's flags say which kind it is.
OTHER, LOWER, DIGIT, LINE_END = range(4)
LINE_START = 4

_GAP = "\x80"  # A token of the OTHER kind that `plain_spaces` has removed from the text.
_FOLLOWERS = {OTHER: f" {_GAP}", LOWER: f" a {_GAP}", DIGIT: f" 0 {_GAP}", LINE_END: ""}
_APOSTROPHES = "'`´‚"
_QUOTES = _APOSTROPHES + '"„“”«»'
# Most new chunks are like this one, `l'eau),`, and share a few shapes.
_PUNCTUATED_WORD = re.compile(r"""([("«]?(?:[A-Za-z]{1,2}')?)(\w+(?:-\w+)*)([,.;:!?)"»]*)""")
_SOFT_HYPHEN_IN_WORD = re.compile(r"\xad(?<=[^\W\d]\xad)(?=[^\W\d])")


class Tokenizer:
    """Moses's tokeniser, after its normaliser if `normalize`, as a function from block to block.

    With `protect`, addresses, emoji and markup stay whole. Those tokens are escaped even without
    `escape`, so that `<s>` is never a sentence marker, nor `|||` a column separator.
    """

    def __init__(self, lang: str, *, normalize: bool = False, escape: bool = True, protect: bool = True):
        self._rules = TokenRules(lang)
        self._normalizer = Normalizer(lang) if normalize else None
        self._escape = escape
        self._protect = protect
        self._cache = WordCache(self._describe)

    def __call__(self, block: bytes) -> bytes:
        return b"".join(map(self._tokenize, pieces(block)))

    def _tokenize(self, block: bytes) -> bytes:
        chunks, lines = self._cache.look_up(plain_spaces(block))
        return join(chunks.forms, Ragged(_choose_forms(chunks, lines), lines.offsets))

    def _describe(self, raw: list[str]) -> list[Description]:
        chunks = _plain_letters("\n".join(raw)).split("\n")
        shaped = [self._shape(chunk) for chunk in chunks if not chunk.isalpha()]
        forms = self._forms_of({shape for shape, _, _ in shaped})
        ruled = iter([(kind, _filled(forms[shape], hidden)) for shape, kind, hidden in shaped])
        return [(_kind(chunk), (chunk,)) if chunk.isalpha() else next(ruled) for chunk in chunks]

    def _shape(self, chunk: str) -> tuple[str, int, str | list[str]]:
        """The chunk with STAND_IN for what the rules need not or must not see, its kind, and those parts."""
        if common := _PUNCTUATED_WORD.fullmatch(chunk):
            before, word, after = common.groups()
            if word.replace("-", "").isalpha() and word not in self._rules.abbreviations:
                return before + STAND_IN + after, _kind(chunk), word
        shape, spans = mask(chunk) if self._protect else (chunk, [])
        return shape, _kind(shape), spans

    def _forms_of(self, shapes: set[str]) -> dict[str, list[str]]:
        cases = [(shape, context) for shape in shapes for context in set(_contexts(shape))]
        tokens = dict(zip(cases, self._apply_rules(cases), strict=True))
        return {shape: [tokens[shape, context] for context in _contexts(shape)] for shape in shapes}

    def _apply_rules(self, cases: list[tuple[str, int]]) -> list[str]:
        """The tokens of each chunk in its context."""
        lines = [
            f"{'' if context & LINE_START else _GAP} {text}{_FOLLOWERS[context % LINE_START]}"
            for text, context in cases
        ]
        if self._normalizer and lines:
            lines = self._normalizer.lines("\n".join(lines))
        # One call serves all chunks that are not at an edge of the line.
        inner = [line[1:] for line, (_, context) in zip(lines, cases, strict=True) if context < LINE_END]
        shared = iter(self._split(_GAP + "".join(inner)).split(_GAP)[1:])
        forms = []
        for line, (_, context) in zip(lines, cases, strict=True):
            form = (next(shared) if context < LINE_END else self._split(line).replace(_GAP, "")).strip()
            forms.append(form[:-2] if context % LINE_START in (LOWER, DIGIT) else form)
        return forms

    def _split(self, text: str) -> str:
        return self._rules.tokenize(text, return_str=True, escape=self._escape)


def _plain_letters(text: str) -> str:
    text = unicodedata.normalize("NFC", _SOFT_HYPHEN_IN_WORD.sub("", text))
    return text.replace("’", "'").replace("‘", "'")


def _kind(chunk: str) -> int:
    return LOWER if chunk[0] in LOWER_CASE else DIGIT if "0" <= chunk[0] <= "9" else OTHER


def _contexts(chunk: str) -> tuple[int, ...]:
    """For each context that the chunk tells apart, the simplest one that gives the same tokens."""
    if chunk[0] == "," or chunk[0] in _APOSTROPHES:
        return tuple(range(2 * LINE_START))
    if chunk[-1] in _QUOTES:
        return OTHER, OTHER, OTHER, LINE_END
    return (OTHER, LOWER, DIGIT, OTHER) if chunk[-1] == "." else (OTHER,)


def _filled(forms: list[str], hidden: str | list[str]) -> list[str]:
    """Put back what STAND_IN stood for: one plain word, or protected spans."""
    if isinstance(hidden, str):
        return [form.replace(STAND_IN, hidden) for form in forms]
    return [unmask(form, hidden) for form in forms] if hidden else forms


@kernel
def _choose_forms(chunks: Words, lines: Ragged) -> np.ndarray:
    forms = np.empty(len(lines.values), np.int32)
    for line in range(len(lines.offsets) - 1):
        start, end = lines.offsets[line], lines.offsets[line + 1]
        for index in range(start, end):
            follower = chunks.flags[lines.values[index + 1]] if index + 1 < end else LINE_END
            forms[index] = form_of(chunks, lines.values[index], follower + LINE_START * (index == start))
    return forms
