"""A trained system's like, with a phrase table that was extracted in another way."""

from pathlib import Path
from typing import Any

import numpy as np

from phrasebeam import load_model
from phrasebeam.model.assemble import assemble_model
from phrasebeam.model.folder import save_model
from phrasebeam.text.settings import TextSettings
from phrasebeam.training.align import align
from phrasebeam.training.corpus import read_parallel, spell_out
from phrasebeam.training.lm.train import train_lm
from phrasebeam.training.phrases.extract import extract_phrases
from phrasebeam.training.prepare import prepare

from .data import Dataset


def save_retabled(system: Path, data: Dataset, folder: Path, **extraction: Any) -> None:
    """`system` was trained on `data`, and gives its weights. `extraction` goes to `extract_phrases`."""
    like, prepared = (
        load_model(system),
        prepare(*read_parallel(*data.files("train")), TextSettings(**data.languages)),
    )
    corpus = prepared.corpus.take(prepared.kept)
    lm = train_lm(spell_out(corpus.words, prepared.corpus.target.take(np.flatnonzero(prepared.fluent))))
    table = extract_phrases(corpus, align(corpus), **extraction)
    save_model(
        assemble_model(corpus.words, table, [lm], like.features, like.weights, text=prepared.text), folder
    )
