"""How well an n-gram LM predicts a text."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...files import block_of, read_sentences
from ...formats.arpa import read_arpa
from ...model.features import Kind
from ...model.folder import load_model
from ...model.ngram import MARKERS, UNKNOWN, NgramLM
from ...model.ngram_build import LN_10, build_lm
from ...model.ngram_score import score_words
from ...ragged import Ragged
from ...text.settings import TextSettings
from .sentences import Blocks, number_sentences


class Perplexity(NamedTuple):
    """Both perplexities count the end of each sentence as a token, as KenLM's do."""

    with_unknown: float
    without_unknown: float
    log10_probability: float
    sentences: int
    words: int
    unknown_words: int

    def __str__(self) -> str:
        return (
            f"Perplexity with unknown words: {self.with_unknown:.4f}\n"
            f"Perplexity without unknown words: {self.without_unknown:.4f}\n"
            f"Log10 probability: {self.log10_probability:.4f}\n"
            f"Sentences: {self.sentences}\n"
            f"Words: {self.words}\n"
            f"Unknown words: {self.unknown_words} ({self.unknown_words / self.words:.2%})"
        )


def perplexity(lm: NgramLM, blocks: Blocks) -> Perplexity:
    """Of tokenised text. Empty lines are left out, as in training."""
    total, of_unknown, sentence_count, words, unknown_words = 0.0, 0.0, 0, 0, 0
    for sentences in number_sentences(blocks, lm.words, add=False):
        scores = score_words(lm, sentences)
        unknown = sentences.values == UNKNOWN
        total += float(scores.values.sum())
        of_unknown += float(np.delete(scores.values, scores.offsets[1:] - 1)[unknown].sum())
        sentence_count += sentences.rows
        words += len(unknown)
        unknown_words += int(np.count_nonzero(unknown))
    if not words:
        raise InputError("there is no text to measure perplexity on; give one sentence on each line")
    tokens = words + sentence_count
    with np.errstate(over="ignore"):
        both = np.exp([-total / tokens, (of_unknown - total) / (tokens - unknown_words)]).tolist()
    return Perplexity(both[0], both[1], total / LN_10, sentence_count, words, unknown_words)


def file_perplexity(
    lm: str | Path, text: str | Path | None, *, tokenized: bool = False
) -> dict[str, Perplexity]:
    """The perplexity of an ARPA file, or of each LM in a model folder, by name.

    A model that translates raw text takes raw text here too, in its target language, unless `tokenized`.
    """
    blocks = list(read_sentences(text))
    if not Path(lm).is_dir():
        return {str(lm): perplexity(build_lm(read_arpa(lm)), blocks)}
    model = load_model(lm)
    if not model.lms:
        raise InputError("this model has no LM; name another model, or an ARPA file", lm)
    names = [feature.name for feature in model.features if feature.kind == Kind.LM]
    return {
        name: perplexity(
            one, map(_preparer(model.text, one), blocks) if model.text and not tokenized else blocks
        )
        for name, one in zip(names, model.lms, strict=True)
    }


def _preparer(settings: TextSettings, lm: NgramLM) -> Callable[[bytes], bytes]:
    """From raw target text to the LM's tokens."""
    from ...text.pipeline import Pipeline  # sacremoses is slow to import.

    recased = settings.lowercase or settings.truecase is not None
    truecase = _truecase_model(lm) if recased else None
    target = replace(settings, source_lang=settings.target_lang, lowercase=False, truecase=truecase)
    return Pipeline(target).preprocess


def _truecase_model(lm: NgramLM) -> bytes:
    """A model keeps no truecaser for its target side, but its LM knows which spellings start sentences."""
    words = np.arange(len(MARKERS), len(lm.words), dtype=np.int32)
    as_first_word = score_words(lm, Ragged(words, np.arange(len(words) + 1))).values[::2]
    spellings = defaultdict(list)
    for word in words[np.argsort(-as_first_word, kind="stable")]:
        spelling = lm.words[word]
        if spelling.split() == [spelling]:
            spellings[spelling.lower()].append(f"{spelling} (1)")
    return block_of(map(" ".join, spellings.values()))
