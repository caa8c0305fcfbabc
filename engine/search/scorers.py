"""Language models as functions from sentences to their natural-log probabilities."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..files import lines_of
from ..formats.arpa import KENLM_BINARY, read_arpa
from ..kernels.devices import choose_device
from ..model.cslm import Cslm
from ..model.ngram import NgramLM
from ..model.ngram_build import LN_10, build_lm
from ..model.ngram_score import score_sentences
from ..model.vocabulary import Encoded
from .cslm_score import CslmScorer

LanguageModel = Cslm | NgramLM | str | Path
"""A file is an ARPA file or a KenLM binary."""
Scorer = Callable[[Encoded], np.ndarray]
"""Gives a float64 for each sentence. Threads may share one."""

_MARKER = re.compile(rb"(?<![^ \n])</?s>(?![^ \n])")


def open_scorer(lm: LanguageModel, device: str = "auto") -> Scorer:
    """Only a CSLM uses the device."""
    if isinstance(lm, Cslm):
        network = CslmScorer(lm, choose_device(device))
        return lambda words: network.score_sentences(words.in_lm(lm.lm.words))
    if isinstance(lm, NgramLM):
        return lambda words: score_sentences(lm, words.in_lm(lm.words))
    if os.path.isfile(lm):  # Looking at a pipe would use up its start.
        with open(lm, "rb") as file:
            if file.read(len(KENLM_BINARY)) == KENLM_BINARY:
                return partial(_by_kenlm, _open_kenlm(lm))
    return open_scorer(build_lm(read_arpa(lm)))


def _open_kenlm(path: str | Path) -> Callable[[str], float]:
    try:
        import kenlm
    except ImportError:
        remedy = "install it with `pip install 'phrasebeam[kenlm]'`, or give the ARPA file"
        raise InputError(f"a KenLM binary needs the kenlm package; {remedy}", path) from None
    try:
        return kenlm.Model(str(path)).score
    except OSError as error:
        raise InputError(f"KenLM cannot load it; build or copy it again. It says: {error}", path) from None


def _by_kenlm(score: Callable[[str], float], words: Encoded) -> np.ndarray:
    lines = lines_of(_MARKER.sub(b"<unk>", words.decode(words.sentences)))
    return LN_10 * np.fromiter(map(score, lines), np.float64, len(lines))
