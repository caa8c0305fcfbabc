"""All that a model does to text before and after the search."""

from collections.abc import Callable

from .casing import detruecaser, lowercaser
from .detokenize import Detokenizer
from .hyphens import hyphen_splitter
from .settings import TextSettings
from .tokenize import Tokenizer
from .truecase import truecaser


class Pipeline:
    """Maps blocks to blocks, line for line. Threads may share one.

    `translations` says how many a token has in the model, or None if the model has never seen it.
    """

    def __init__(self, settings: TextSettings, translations: Callable[[str], int | None] = lambda token: 1):
        def translatable(token: str) -> bool:
            return bool(translations(token))

        tokenize = Tokenizer(settings.source_lang, normalize=settings.normalize, escape=settings.escape)
        self._inward: list[Callable[[bytes], bytes]] = [tokenize]
        self._outward: list[Callable[[bytes], bytes]] = [Detokenizer(settings.target_lang)]
        if settings.lowercase:
            self._inward.append(
                lowercaser(lambda token: not token.isalpha() or translations(token) is not None)
            )
        elif settings.truecase is not None:
            self._inward.append(truecaser(settings.truecase))
        if settings.lowercase or settings.truecase is not None:
            self._outward.insert(0, detruecaser())
        if settings.split_hyphens:
            self._inward.append(hyphen_splitter(translatable, translatable))

    def preprocess(self, block: bytes) -> bytes:
        """Raw source text to the model's tokens, with spaces between."""
        for step in self._inward:
            block = step(block)
        return block

    def postprocess(self, block: bytes) -> bytes:
        """The model's target tokens to raw text."""
        for step in self._outward:
            block = step(block)
        return block
