"""Raw text to tokens, one distinct whitespace-separated *chunk* at a time.

A chunk's tokens depend only on whether it starts the line and on the kind of chunk that follows. So it
is tokenised between dummy neighbours, once for each context that can matter to it.
"""

import re

from .cache import Description
from .chunks import DIGIT, LINE_END, LINE_START, LOWER, OTHER, ChunkRewriter, kind_of
from .protected import STAND_IN, mask, unmask
from .rules import Normalizer, TokenRules

_GAP = "\x80"  # A token of the OTHER kind that `plain_spaces` has removed from the text.
_FOLLOWERS = {OTHER: f" {_GAP}", LOWER: f" a {_GAP}", DIGIT: f" 0 {_GAP}", LINE_END: ""}
_APOSTROPHES = "'`´‚"
_QUOTES = _APOSTROPHES + '"„“”«»'
# Most new chunks are like this one, `l'eau),`, and share a few shapes.
_PUNCTUATED_WORD = re.compile(r"""([("«]?(?:(?![A-Z]'[A-Z])[A-Za-z]{1,2}')?)(\w+(?:-\w+)*)([,.;:!?)"»]*)""")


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
        self._rewrite = ChunkRewriter(self._describe)

    def __call__(self, block: bytes) -> bytes:
        return self._rewrite(block)

    def _describe(self, chunks: list[str]) -> list[Description]:
        shaped = [self._shape(chunk) for chunk in chunks if not chunk.isalpha()]
        forms = self._forms_of({shape for shape, _, _ in shaped})
        ruled = iter([(kind, _filled(forms[shape], hidden)) for shape, kind, hidden in shaped])
        return [(kind_of(chunk), (chunk,)) if chunk.isalpha() else next(ruled) for chunk in chunks]

    def _shape(self, chunk: str) -> tuple[str, int, str | list[str]]:
        """The chunk with STAND_IN for what the rules need not or must not see, its kind, and those parts."""
        if common := _PUNCTUATED_WORD.fullmatch(chunk):
            before, word, after = common.groups()
            if word.replace("-", "").isalpha() and word not in self._rules.abbreviations:
                return before + STAND_IN + after, kind_of(chunk), word
        shape, spans = mask(chunk) if self._protect else (chunk, [])
        return shape, kind_of(shape), spans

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
