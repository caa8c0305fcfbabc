"""How the phrases that users supply become the model's tokens, and come out again as they were typed."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import InputError
from ..files import block_of, lines_of
from ..text.casing import starts_plain
from ..text.pipeline import Pipeline
from ..text.settings import TextSettings
from ..text.steps import Step
from ..text.tokenize import Tokenizer
from ..text.units import words_of
from .verbatim import hidden

TOKEN = re.compile(r"[^ \t\r]+")
_BLANKS = re.compile(r"[ \t\r\n]+")
_WORDLIKE = re.compile(r"\w")


class Targets(NamedTuple):
    """Two blocks with a line for each translation: the tokens to score, and those for the output."""

    scored: bytes
    shown: bytes


class Wording:
    """Without a `pipeline`, all text is tokens already."""

    def __init__(self, text: TextSettings | None, pipeline: Pipeline | None):
        self.text = text if pipeline else None
        self.preprocess: Step = pipeline.preprocess if pipeline else bytes
        self.words: Step = words_of if self.text and self.text.enriches("source") else bytes
        """From the source's tokens to its words, which do not depend on a tagger's view of the context."""
        self.recases = bool(self.text and (self.text.lowercase or self.text.truecase is not None))
        """Whether the pipeline gives each sentence of the output its capital."""
        if self.text:
            if self.text.unit != "word" or self.text.pretagged or self.text.restorer:
                kinds = "character models, pre-tagged models and restorers"
                raise InputError(f"{kinds} take markup and glossaries only in tokens; add --tokenized")
            self._tokenize = Tokenizer(
                self.text.target_lang, normalize=self.text.normalize, escape=self.text.escape
            )

    def targets(self, translations: Sequence[str], *, may_get_capital: bool) -> Targets:
        typed = [_BLANKS.sub(" ", translation).strip() for translation in translations]
        if not self.text:
            return Targets(block_of(typed), block_of(typed))
        typed = [unicodedata.normalize("NFC", text) for text in typed]
        tokens = lines_of(self._tokenize(block_of(typed)))
        # Mere punctuation is better left to the detokeniser, which knows the spaces that it needs.
        shown = [
            hidden(text, may_get_capital and starts_plain(text)) if _WORDLIKE.search(text) else own
            for text, own in zip(typed, tokens, strict=True)
        ]
        return Targets(block_of(map(str.lower, tokens) if self.text.lowercase else tokens), block_of(shown))
