"""All that a model does to text before and after the search."""

from .casing import detruecaser, lowercaser
from .detokenize import Detokenizer
from .settings import TextSettings
from .tokenize import Tokenizer
from .truecase import truecaser


class Pipeline:
    """Maps blocks to blocks, line for line. Threads may share one."""

    def __init__(self, settings: TextSettings):
        self._tokenize = Tokenizer(settings.source_lang, normalize=settings.normalize, escape=settings.escape)
        self._recase = None
        if settings.lowercase:
            self._recase = lowercaser()
        elif settings.truecase is not None:
            self._recase = truecaser(settings.truecase)
        self._detruecase = detruecaser() if self._recase else None
        self._detokenize = Detokenizer(settings.target_lang)

    def preprocess(self, block: bytes) -> bytes:
        """Raw source text to the model's tokens, with spaces between."""
        tokens = self._tokenize(block)
        return self._recase(tokens) if self._recase else tokens

    def postprocess(self, block: bytes) -> bytes:
        """The model's target tokens to raw text."""
        return self._detokenize(self._detruecase(block) if self._detruecase else block)
