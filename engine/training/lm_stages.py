"""The stages from the corpora's target text to one LM."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from ..files import block_of, lines_of
from ..formats.tensors import TensorFile, write_tensors
from ..model.ngram import NgramLM
from ..model.stored import lm_tensors, read_lm
from .lm.interpolate import interpolate
from .lm.train import train_lm
from .lm.vocabulary import rank_words
from .prepared import TENSORS
from .stages import Facts, Lazy, Share, Stages

Text = Lazy[Iterable[bytes]]

_WORDS = "words.txt"

log = logging.getLogger(__name__)


def joined(texts: Iterable[Text]) -> Text:
    parts = list(texts)
    return Lazy([part.key for part in parts], lambda: chain.from_iterable(part.load() for part in parts))


def choose_vocabulary(stages: Stages, texts: dict[str, Text], dev: Text, size: int) -> Lazy[list[str]]:
    def work(folder: Path, share: Share) -> Facts:
        ranking = rank_words([text.load() for text in texts.values()], dev.load())
        log.info(ranking.report(texts, size))
        (folder / _WORDS).write_bytes(block_of(ranking.top(size)))
        return {
            "weights": dict(zip(texts, ranking.weights, strict=True)),
            "unknown": ranking.unknown_rates(size),
        }

    stage = stages.run(
        "vocabulary", "Choosing the vocabulary", (joined(texts.values()).key, dev.key, size), work
    )
    return Lazy(stage.name, lambda: lines_of((stage / _WORDS).read_bytes()))


@dataclass(frozen=True)
class LmStages:
    """`name` and `called` are what the report and the log call the LM."""

    stages: Stages
    vocabulary: Lazy[list[str]] | None = None
    name: str = "lm"
    called: str = "the LM"

    def estimate(self, texts: dict[str, Text], order: int) -> Lazy[NgramLM]:
        """One LM of all the texts together."""
        if not self.vocabulary:
            return self._train(joined(texts.values()), order, None)
        part = self._train(joined(texts.values()), order, " + ".join(texts))
        # A mixture, even of one, makes <unk> rare. As a class of words it would draw the search to them.
        return self._stage(
            self.name, f"Finishing {self.called}", part.key, lambda: (interpolate([part.load()]).lm, {})
        )

    def mix(self, texts: dict[str, Text], order: int, dev: Text) -> Lazy[NgramLM]:
        """An LM of each text, merged with the weights that suit `dev`."""
        parts = [self._train(joined([text]), order, name) for name, text in texts.items()]

        def make() -> tuple[NgramLM, Facts]:
            mixture = interpolate([part.load() for part in parts], dev.load())
            log.info(mixture.report(texts))
            perplexities = mixture.perplexities and mixture.perplexities._asdict()
            return mixture.lm, {
                "weights": dict(zip(texts, mixture.weights, strict=True)),
                "dev_perplexity": perplexities,
            }

        return self._stage(self.name, f"Mixing {self.called}", ([part.key for part in parts], dev.key), make)

    def _train(self, text: Text, order: int, corpus: str | None) -> Lazy[NgramLM]:
        def make() -> tuple[NgramLM, Facts]:
            return train_lm(
                text.load(), order=order, vocabulary=self.vocabulary and self.vocabulary.load()
            ), {}

        name, called = (
            (f"{self.name}:{corpus}", f"{self.called} of {corpus}") if corpus else (self.name, self.called)
        )
        return self._stage(
            name, f"Training {called}", (text.key, order, self.vocabulary and self.vocabulary.key), make
        )

    def _stage(
        self, name: str, title: str, inputs: object, make: Callable[[], tuple[NgramLM, Facts]]
    ) -> Lazy[NgramLM]:
        def work(folder: Path, share: Share) -> Facts:
            lm, facts = make()
            write_tensors(lm_tensors(lm), folder / TENSORS)
            return {"ngrams": lm.counts} | facts

        stage = self.stages.run(name, title, inputs, work)
        return Lazy(stage.name, lambda: read_lm(TensorFile(stage / TENSORS)))
