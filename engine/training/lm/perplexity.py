"""How well an n-gram LM predicts a text."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...files import read_sentences
from ...formats.arpa import read_arpa
from ...model.folder import load_model
from ...model.ngram import UNKNOWN, NgramLM
from ...model.ngram_build import LN_10, build_lm
from ...model.ngram_score import score_words
from ...model.target_text import target_preparer
from ..extras import preparer_of, view_of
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
    if not model.backoff_lms:
        raise InputError("this model has no LM; name another model, or an ARPA file", lm)
    results = {}
    for name, one in model.backoff_lms.items():
        if over := view_of(model, name):
            prepare = preparer_of(model, tokenized, over)
        else:
            prepare = target_preparer(None if tokenized else model.text, one)
        results[name] = perplexity(one, map(prepare, blocks))
    return results
