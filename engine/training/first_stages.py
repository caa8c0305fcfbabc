"""The stages of a first pass. Each reads the files of earlier ones, so that its memory is free again."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError, check_seed
from ..formats.tensors import TensorFile, write_tensors
from ..model.assemble import assemble_model
from ..model.features import Feature, Kind
from ..model.folder import (
    lm_tensors,
    ragged_tensors,
    read_lm,
    read_ragged,
    read_words,
    save_weights,
    word_tensors,
    write_model,
)
from ..model.model import Model
from ..model.moses_text import detect_text
from ..model.ngram import NgramLM
from ..ragged import Ragged
from ..text.settings import TextSettings
from ..translator import Translator
from ..tuning.devset import DevSet
from ..tuning.loop import tune_weights
from .align import align
from .corpus import Corpus, spell_out
from .lm.train import MAX_ORDER, train_lm
from .phrases.extract import extract_phrases
from .prepare import Prepared
from .stages import Share, Stages

Facts = dict[str, Any]

LARGE_WORDS = 15_000_000
LARGE_SINGLETONS = 4
"""In a larger corpus, a pair seen once is dropped if its source is longer. That halves the table."""

_TENSORS, _TEXT, _DEV = "tensors.safetensors", "text.json", "dev.json"


class Shape(NamedTuple):
    """A kind of system: its features, with the weight that each one's columns start from, and its limits."""

    weights: dict[Feature, float]
    distortion_limit: int = 6
    max_length: int = 7


@dataclass(frozen=True)
class FirstStages:
    """`data` is a folder that `store_prepared` has filled. Each stage gives the folder of its result."""

    stages: Stages
    data: Path
    tokenized: bool
    device: str
    threads: int

    def align(self) -> Path:
        def work(folder: Path, share: Share) -> Facts:
            links = align(self._corpus(), threads=self.threads, progress=share)
            write_tensors(_link_tensors(links), folder / _TENSORS)
            return {"links": len(links.values)}

        return self.stages.run("align", "Aligning words", self.data.name, work)

    def train_lm(self, order: int, name: str = "lm", title: str = "Training the LM") -> Path:
        def work(folder: Path, share: Share) -> Facts:
            lm = train_lm(self.lm_text(), order=order)
            write_tensors(lm_tensors(lm), folder / _TENSORS)
            return {"ngrams": lm.counts}

        return self.stages.run(name, title, (self.data.name, order), work)

    def extract(self, aligned: Path, lm: Path, shape: Shape) -> Path:
        """The result is a whole model folder, untuned."""

        def work(folder: Path, share: Share) -> Facts:
            corpus = self._corpus()
            links = read_ragged(TensorFile(aligned / _TENSORS), "links", None, np.int32, 2)
            singletons = LARGE_SINGLETONS if len(corpus.source.values) > LARGE_WORDS else None
            table = extract_phrases(
                corpus,
                links._replace(values=links.values.astype(np.int16)),
                max_length=shape.max_length,
                max_singleton_length=singletons,
                reordering=any(feature.kind == Kind.REORDERING for feature in shape.weights),
                threads=self.threads,
                progress=share,
            )
            weights = [weight for feature, weight in shape.weights.items() for _ in range(feature.size)]
            model = assemble_model(corpus.words, table, [stored_lm(lm)], [*shape.weights], weights)
            write_model(
                replace(model, distortion_limit=shape.distortion_limit, text=self._text(model)), folder
            )
            return {"phrase_pairs": len(table.scores), "max_singleton_length": singletons}

        return self.stages.run("phrases", "Extracting phrases", (aligned.name, lm.name), work)

    def tune(self, system: Path, model: Model, dev: DevSet, metric: str, seed: int) -> tuple[Path, Model]:
        """`model` is the one in the folder `system`. Both get the new weights."""

        def work(folder: Path, share: Share) -> Facts:
            translator = Translator(model, device=self.device, threads=self.threads, tokenized=self.tokenized)
            return tune_weights(translator, *dev, metric=metric, seed=seed, progress=share).facts()

        stage = self.stages.run("tune", "Tuning", (system.name, dev, metric, seed), work)
        tuned = model.with_weights(np.array(self.stages.facts["tune"]["weights"]))
        save_weights(system, tuned)
        return stage, tuned

    def lm_text(self) -> Iterable[bytes]:
        file = TensorFile(self.data / _TENSORS)
        return spell_out(read_words(file), read_ragged(file, "lm", None, np.int32))

    def _corpus(self) -> Corpus:
        file = TensorFile(self.data / _TENSORS)
        return Corpus(
            read_words(file), *(read_ragged(file, name, None, np.int32) for name in ("source", "target"))
        )

    def _text(self, model: Model) -> TextSettings | None:
        if not (self.data / _TEXT).exists():
            return None
        fields = json.loads((self.data / _TEXT).read_text())
        text = TextSettings(
            **fields | {"truecase": None if fields["truecase"] is None else fields["truecase"].encode()}
        )
        return detect_text(text, model) if self.tokenized else text


def check_training(lm_orders: list[int | None], seed: int) -> None:
    for order in lm_orders:
        if order is not None and not 1 <= order <= MAX_ORDER:
            raise InputError(f"the LM's order must be from 1 to {MAX_ORDER}, not {order}")
    check_seed(seed)


def store_prepared(
    prepared: Prepared, held: np.ndarray, dev: DevSet | None, links: Ragged | None, folder: Path
) -> Facts:
    """The pairs that are `held` out make up `dev`. `links`, if they are known, has a row for every pair."""
    if dev:
        (folder / _DEV).write_text(json.dumps(dev))
    pairs = np.setdiff1d(prepared.kept, held)
    words, source, target = prepared.corpus.take(pairs)
    fluent = prepared.corpus.target.take(np.setdiff1d(np.flatnonzero(prepared.fluent), held))
    parts = {"source": source, "target": target, "lm": Ragged.concatenate([fluent, prepared.monolingual])}
    tensors = word_tensors(words)
    for name, sentences in parts.items():
        tensors |= ragged_tensors(name, sentences)
    if links:
        tensors |= _link_tensors(links.take(pairs))
    write_tensors(tensors, folder / _TENSORS)
    if prepared.text:
        (folder / _TEXT).write_text(json.dumps(asdict(prepared.text), default=bytes.decode))
    counts = {"pairs_read": prepared.corpus.pairs, "dropped": prepared.dropped, "held_out": len(held)}
    return (
        counts | {"pairs": len(pairs)} | {f"{name}_words": len(part.values) for name, part in parts.items()}
    )


def stored_dev(data: Path) -> DevSet | None:
    return DevSet(*json.loads((data / _DEV).read_text())) if (data / _DEV).exists() else None


def stored_lm(stage: Path) -> NgramLM:
    return read_lm(TensorFile(stage / _TENSORS))


def _link_tensors(links: Ragged) -> dict[str, np.ndarray]:
    return ragged_tensors("links", links._replace(values=links.values.astype(np.int32)))
