"""Raw text in a model's target language, as the tokens that its LMs know."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..files import block_of, lines_of
from ..ragged import Ragged
from ..strings import MISSING, StringTable
from ..text.settings import TextSettings
from ..text.steps import chained
from ..text.units import numbered, words_of
from .ngram import MARKERS, NgramLM
from .ngram_score import score_words


def target_preparer(settings: TextSettings | None, lm: NgramLM) -> Callable[[bytes], bytes]:
    """A function from block to block. Without `settings`, the text is tokens already."""
    if not settings:
        return bytes
    from ..text.pipeline import Pipeline  # sacremoses is slow to import.
    from ..text.pretagged import read_pretagged
    from ..text.tags import unit_maker

    if settings.pretagged:
        return read_pretagged if settings.enriches("target") else chained(read_pretagged, words_of)

    if settings.restorer:
        from ..text.marks import marked_words
        from ..text.truecase import truecaser

        return chained(marked_words(), truecaser(_truecase_model(lm)))
    recased = settings.lowercase or settings.truecase is not None
    truecase = _truecase_model(lm) if recased else None
    target = replace(
        settings,
        source_lang=settings.target_lang,
        spoken_source=settings.spoken_target,
        lowercase=False,
        truecase=truecase,
        enriched=None,
    )
    known = _words(lm)
    tokens = Pipeline(target, lambda token: int(known.number_of(token) != MISSING)).preprocess
    return chained(tokens, unit_maker(settings, "target"))


def _words(lm: NgramLM) -> StringTable:
    """Without their tags, if the LM is over enriched units."""
    return numbered(words_of(lm.words.lines()))[0]


def _truecase_model(lm: NgramLM) -> bytes:
    """A model keeps no truecaser for its target side, but its LM knows which spellings start sentences."""
    words = np.arange(len(MARKERS), len(lm.words), dtype=np.int32)
    as_first_word = score_words(lm, Ragged(words, np.arange(len(words) + 1))).values[::2]
    spellings, order = defaultdict(list), words[np.argsort(-as_first_word, kind="stable")]
    tokens = lines_of(words_of(lm.words.lines(order)))
    for spelling in dict.fromkeys(tokens):
        if spelling.split() == [spelling]:
            spellings[spelling.lower()].append(f"{spelling} (1)")
    return block_of(map(" ".join, spellings.values()))
