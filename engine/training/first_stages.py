"""The stages from parallel text and an LM to a tuned first pass. Each reads the files of earlier ones."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..formats.tensors import write_tensors
from ..model.assemble import assemble_model
from ..model.features import Feature, Kind
from ..model.folder import load_model, write_model
from ..model.model import Model
from ..model.moses_text import detect_text
from ..model.ngram import NgramLM
from ..ragged import Ragged
from ..stamps import digest, fingerprint
from ..text.settings import TextSettings
from ..translator import Translator
from ..tuning.devset import DevSet
from ..tuning.loop import tune_weights
from .align import align
from .corpus import Corpus
from .phrases.extract import extract_phrases
from .prepared import TENSORS, link_tensors, read_links
from .stages import Facts, Lazy, Share, Stages

LARGE_WORDS = 15_000_000
LARGE_SINGLETONS = 4
"""In a larger corpus, a pair seen once is dropped if its source is longer. That halves the table."""


class Shape(NamedTuple):
    """A kind of system: its features, with the weight that each one's columns start from, and its limits."""

    weights: dict[Feature, float]
    distortion_limit: int = 6
    max_length: int = 7


@dataclass(frozen=True)
class FirstStages:
    stages: Stages
    tokenized: bool
    seed: int
    device: str
    threads: int

    def align(self, corpus: Lazy[Corpus]) -> Lazy[Ragged]:
        def work(folder: Path, share: Share) -> Facts:
            links = align(corpus.load(), threads=self.threads, progress=share)
            write_tensors(link_tensors(links), folder / TENSORS)
            return {"links": len(links.values)}

        stage = self.stages.run("align", "Aligning words", corpus.key, work)
        return Lazy(stage.name, lambda: read_links(stage / TENSORS))

    def extract(
        self, corpus: Lazy[Corpus], links: Lazy[Ragged], shape: Shape, weights: np.ndarray
    ) -> Lazy[Model]:
        """The result is a model that has the table and nothing else, so that any LM can join it.

        Each pair counts as often as its weight says.
        """
        features = [
            feature for feature in shape.weights if feature.kind in (Kind.PHRASE_TABLE, Kind.REORDERING)
        ]

        def work(folder: Path, share: Share) -> Facts:
            rows = np.repeat(np.arange(len(weights)), weights)
            pairs = corpus.load().take(rows)
            singletons = LARGE_SINGLETONS if len(pairs.source.values) > LARGE_WORDS else None
            table = extract_phrases(
                pairs,
                links.load().take(rows),
                max_length=shape.max_length,
                max_singleton_length=singletons,
                reordering=any(feature.kind == Kind.REORDERING for feature in features),
                threads=self.threads,
                progress=share,
            )
            unset = np.zeros(sum(feature.size for feature in features))
            write_model(assemble_model(pairs.words, table, [], features, unset), folder)
            return {"phrase_pairs": len(table.scores), "max_singleton_length": singletons}

        inputs = corpus.key, links.key, features, shape.max_length, fingerprint([weights.tobytes()])
        stage = self.stages.run("phrases", "Extracting phrases", inputs, work)
        return Lazy(stage.name, lambda: load_model(stage))

    def assemble(
        self, table: Lazy[Model], lm: Lazy[NgramLM], shape: Shape, text: TextSettings | None
    ) -> Lazy[Model]:
        def load() -> Model:
            bare = table.load()
            weights = [weight for feature, weight in shape.weights.items() for _ in range(feature.size)]
            model = assemble_model(bare.vocabulary, bare.table, [lm.load()], [*shape.weights], weights)
            own = detect_text(text, model) if text and self.tokenized else text
            return replace(model, distortion_limit=shape.distortion_limit, text=own)

        return Lazy((table.key, lm.key, shape, digest(text), self.tokenized), load)

    def tune(
        self, system: Lazy[Model], dev: DevSet, metric: str = "bleu", optimizer: str = "mert"
    ) -> Lazy[Model]:
        def work(folder: Path, share: Share) -> Facts:
            translator = self.translator(system.load())
            return tune_weights(
                translator, *dev, optimizer=optimizer, metric=metric, seed=self.seed, progress=share
            ).facts()

        stage = self.stages.run("tune", "Tuning", (system.key, dev, metric, optimizer, self.seed), work)
        weights = np.array(self.stages.facts["tune"]["weights"])
        return Lazy(stage.name, lambda: system.load().with_weights(weights))

    def translator(self, model: Model | Path) -> Translator:
        return Translator(model, device=self.device, threads=self.threads, tokenized=self.tokenized)
