"""The stages that choose among a prepared corpus's lines, and that tag them."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from ..files import block_of
from ..formats.tensors import TensorFile, write_tensors
from ..model.stored import ragged_tensors, read_ragged, read_words, word_tensors
from ..ragged import Ragged
from ..stamps import fingerprint
from ..strings import MISSING, StringTable
from ..text.pipeline import Pipeline
from ..text.pretagged import read_fully_tagged, read_pretagged
from ..text.settings import TextSettings
from ..text.spacy_tagger import tagger_stamp
from ..text.tags import unit_maker
from ..text.units import words_of
from ..tuning.devset import DevSet
from .corpus import Corpus, number_words
from .lm_stages import Text
from .prepared import SIDES, TENSORS, PreparedCorpora, Sentences, Side
from .recipe import Recipe, SelectRecipe
from .select.domain import cross_entropy_differences
from .select.lexical import lexical_costs
from .select.pairs import default_cost
from .stages import Facts, Lazy, Share, Stages
from .texts import CorpusText

Rows = dict[str, np.ndarray]
"""Some lines of each of some corpora."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CorpusStages:
    """A stage covers all of a corpus and keeps scores, so that another choice of lines costs nothing.

    pretagged: the corpora as their files have them, if they come with tags.
    """

    stages: Stages
    recipe: Recipe
    data: PreparedCorpora
    text: TextSettings | None
    pretagged: dict[str, CorpusText]
    threads: int

    def settings(self) -> TextSettings | None:
        """The stated ones, with what preparing has learnt."""
        if not (self.text and (learnt := self.data.text("source"))):
            return self.text
        return replace(self.text, truecase=learnt.truecase, split_hyphens=learnt.split_hyphens)

    def pairs(self, name: str) -> np.ndarray:
        """The rows that give phrases."""
        corpus, fit = self.recipe.corpora[name], self.data.pairs(name)
        chosen = np.ones(len(fit), bool)
        if corpus.filter:
            costs = self._scores(f"filter:{name}", f"Filtering {name}", name, lambda: self._costs(name, fit))
            limit = default_cost(costs) if corpus.filter.max_cost is None else corpus.filter.max_cost
            chosen = _best(costs, corpus.filter.keep, limit)
        if corpus.select:
            parallel = self.recipe.corpora[self.recipe.in_domain(corpus.select)].source
            sides = SIDES if parallel else SIDES[1:]
            differences = sum(self._differences(name, corpus.select, side)[fit] for side in sides)
            chosen &= _best(np.where(chosen, differences, np.inf), corpus.select.keep, 0)
        if corpus.filter or corpus.select:
            log.info(f"Phrases come from {chosen.sum():,} of the {len(fit):,} pairs of {name}.")
        return fit[chosen]

    def fluent(self, name: str) -> np.ndarray:
        """The rows that give LM text."""
        select, fit = self.recipe.corpora[name].select, self.data.fluent(name)
        if not select or (keep := select.lm_keep or select.keep) == 1:
            return fit
        chosen = _best(self._differences(name, select, "target")[fit], keep, 0)
        log.info(f"LM text comes from {chosen.sum():,} of the {len(fit):,} lines of {name}.")
        return fit[chosen]

    def words(self, rows: Rows) -> Lazy[Corpus]:
        """These pairs without any tags."""

        def load() -> Corpus:
            sides = (
                [self.data.sentences(name, side).lines.take(rows[name]) for name in rows] for side in SIDES
            )
            return Corpus(self.data.words(), *map(Ragged.concatenate, sides))

        return Lazy((self.data.key, _key(rows)), load)

    def tokens(self, rows: Rows) -> Lazy[Corpus]:
        """These pairs as the model has them."""
        if not (self.text and self.text.enriched):
            return self.words(rows)
        sides = [[self.lines(name, side, rows[name]) for name in rows] for side in SIDES]

        def load() -> Corpus:
            words = StringTable.of([""])
            blocks = (chain.from_iterable(part.load() for part in side) for side in sides)
            return Corpus(words, *(number_words(side, words) for side in blocks))

        return Lazy([[part.key for part in side] for side in sides], load)

    def links(self, rows: Rows) -> Lazy[Ragged]:
        """The user's own, for these pairs."""
        key = self.data.key, _key(rows)
        return Lazy(
            key, lambda: Ragged.concatenate([self.data.links(name).take(rows[name]) for name in rows])
        )

    def lines(self, name: str, side: Side, rows: np.ndarray, tagged: bool = False) -> Text:
        """These lines as the model's own tokens, or `tagged` even if those are not."""
        text = self.text and (replace(self.text, enriched="both") if tagged else self.text)
        if text and text.enriched:
            whole = self._units(name, side, text)
        else:
            whole = Lazy((self.data.key, side), lambda: self.data.sentences(name, side))
        return Lazy((whole.key, _key({name: rows})), lambda: whole.load().take(rows).blocks())

    def references(self, dev: DevSet) -> Text:
        """As the model's own target tokens."""

        def load() -> Iterable[bytes]:
            block, words = block_of(chain.from_iterable(dev.references)), self.data.words()
            if target := self.data.text("target"):
                block = Pipeline(target, lambda word: int(words.number_of(word) != MISSING)).preprocess(block)
            if self.text and self.text.pretagged:  # References need no tags, unless the target has them.
                return [
                    read_fully_tagged(block)
                    if self.text.enriches("target")
                    else words_of(read_pretagged(block))
                ]
            return [unit_maker(self.text, "target")(block) if self.text else block]

        return Lazy((self.data.key, dev.references, self.text and _tagging(self.text, "target")), load)

    def _costs(self, name: str, rows: np.ndarray) -> np.ndarray:
        return lexical_costs(self.words({name: rows}).load(), threads=self.threads)

    def _differences(self, name: str, select: SelectRecipe, side: Side) -> np.ndarray:
        like = self.recipe.in_domain(select)

        def score() -> np.ndarray:
            rows = self.data.fluent(like) if side == "target" else self.data.pairs(like)
            in_domain = self.data.sentences(like, side).take(rows).blocks()
            return cross_entropy_differences(in_domain, self.data.sentences(name, side).blocks())

        title = f"Comparing the {side} of {name} with {like}"
        return self._scores(f"select:{name}:{side}", title, (name, side, like), score)

    def _scores(self, name: str, title: str, inputs: object, score: Callable[[], np.ndarray]) -> np.ndarray:
        def work(folder: Path, share: Share) -> Facts:
            write_tensors({"scores": (scores := score().astype(np.float32))}, folder / TENSORS)
            return {"lines": len(scores)}

        stage = self.stages.run(name, title, (self.data.key, inputs), work)
        return TensorFile(stage / TENSORS).get("scores", np.float32, None)

    def _units(self, name: str, side: Side, text: TextSettings) -> Lazy[Sentences]:
        def work(folder: Path, share: Share) -> Facts:
            given = self.pretagged.get(name)
            blocks = getattr(given, side) if given else self.data.sentences(name, side).blocks()
            words = StringTable.of([""])
            lines = number_words(map(unit_maker(text, side), blocks), words)
            write_tensors(word_tensors(words) | ragged_tensors("lines", lines), folder / TENSORS)
            return {"tokens": len(lines.values), "units": len(words) - 1}

        inputs = self.data.key, name, side, _tagging(text, side)
        stage = self.stages.run(f"units:{name}:{side}", f"Making the {side} units of {name}", inputs, work)

        def load() -> Sentences:
            file = TensorFile(stage / TENSORS)
            return Sentences(read_words(file), read_ragged(file, "lines", None, np.int32))

        return Lazy(stage.name, load)


def _best(scores: np.ndarray, keep: float | None, limit: float) -> np.ndarray:
    """Which scores are among the share to `keep` of the lowest, or without that, within the limit."""
    if keep is None:
        return scores <= limit
    chosen = np.zeros(len(scores), bool)
    chosen[np.argsort(scores, kind="stable")[: max(round(keep * len(scores)), 1)]] = True
    return chosen


def _key(rows: Rows) -> Sequence[tuple[str, str]]:
    return [(name, fingerprint([chosen.tobytes()])) for name, chosen in rows.items()]


def _tagging(text: TextSettings, side: Side) -> tuple[bool, str | None]:
    """All that a side's units depend on, beyond its files."""
    tagger = text.tagger(side) if text.enriches(side) else None
    return text.enriches(side), tagger and tagger_stamp(tagger)
