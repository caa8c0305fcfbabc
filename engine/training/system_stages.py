"""A recipe's systems, stage by stage."""

import logging
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..errors import InputError
from ..model.features import USUAL_WEIGHTS, Feature, Kind
from ..model.model import Model
from ..model.ngram import NgramLM
from ..tuning.devset import DevSet
from ..tuning.objective import metric_named
from .corpus_stages import CorpusStages, Rows
from .extras import with_list_size, with_lm
from .first_stages import FirstStages, Shape
from .lm_stages import LmStages, Text, choose_vocabulary, joined
from .recipe import FeatureRecipe, Names, Recipe
from .second_stages import SecondStages
from .stages import Facts, Lazy

_FEATURES = [
    Feature("TranslationModel0", Kind.PHRASE_TABLE, 4),
    Feature("LexicalReordering0", Kind.REORDERING, 6),
    Feature("LM0", Kind.LM, 1),
    Feature("Distortion0", Kind.DISTORTION, 1),
    Feature("WordPenalty0", Kind.WORD_PENALTY, 1),
    Feature("PhrasePenalty0", Kind.PHRASE_PENALTY, 1),
]

log = logging.getLogger(__name__)


def shape_of(features: FeatureRecipe) -> Shape:
    """A monotone system has no distortion to weigh."""
    wanted = {Kind.REORDERING: features.reordering, Kind.DISTORTION: features.distortion_limit > 0}
    weights = {
        feature: USUAL_WEIGHTS[feature.kind] for feature in _FEATURES if wanted.get(feature.kind, True)
    }
    return Shape(weights, features.distortion_limit, features.phrase_length)


@dataclass(frozen=True)
class SystemStages:
    recipe: Recipe
    corpora: CorpusStages
    first: FirstStages
    dev: DevSet | None

    def best_system(self) -> tuple[Model, Facts]:
        """Of the combinations, the one that scores best on the dev set gets the second pass."""
        recipe, systems = self.recipe, self.recipe.systems
        self._check_dev()
        # What all combinations share comes first, so that each one's facts hold it.
        _ = self._pairs, self._lm_texts, self._vocabulary
        firsts = [replace(self.first, stages=self.first.stages.branch()) for _ in systems]
        trained = list(map(self._first_pass, firsts, systems))
        best = 0
        choice: Facts = {}
        if recipe.combinations and self.dev:
            scores = [first.stages.facts["tune"]["score"] for first in firsts]
            best = int(np.argmax(metric_named(recipe.tuning.metric).sign * np.array(scores)))
            tried = [{"corpora": names, "score": score} for names, score in zip(systems, scores, strict=True)]
            choice = {"combinations": {"metric": recipe.tuning.metric, "tried": tried, "kept": systems[best]}}
        model = self._second_pass(firsts[best], *trained[best], systems[best])
        facts = self.first.stages.facts | firsts[best].stages.facts | choice
        facts["prepare"]["used"] = {
            name: {"pairs": len(self._pairs.get(name, ())), "lm_lines": len(self._fluent.get(name, ()))}
            for name in systems[best]
        }
        return model, facts

    @cached_property
    def _pairs(self) -> Rows:
        names = [name for name, corpus in self.recipe.corpora.items() if corpus.gives_phrases]
        return {name: _some(self.corpora.pairs(name), name, "pair") for name in names}

    @cached_property
    def _fluent(self) -> Rows:
        rows = {name: self.corpora.fluent(name) for name, corpus in self.recipe.corpora.items() if corpus.lm}
        return {name: _some(own, name, "line") for name, own in rows.items()} if self.recipe.lm.mix else rows

    @cached_property
    def _lm_texts(self) -> dict[str, Text]:
        return {name: self.corpora.lines(name, "target", rows) for name, rows in self._fluent.items()}

    @cached_property
    def _vocabulary(self) -> Lazy[list[str]] | None:
        """One for all combinations, which can thus share their corpora's LMs."""
        if not (self.dev and (size := self.recipe.lm.vocabulary)):
            return None
        dev = self.corpora.references(self.dev)
        return choose_vocabulary(self.first.stages, self._lm_texts, dev, size)

    def _first_pass(self, first: FirstStages, names: list[str]) -> tuple[Lazy[Model], Lazy[NgramLM]]:
        recipe, corpora, shape = self.recipe, self.corpora, shape_of(self.recipe.features)
        if recipe.combinations:
            log.info(f"== {' + '.join(names)} ==")
        rows = {name: self._pairs[name] for name in names if name in self._pairs}
        own_links = recipe.corpora[next(iter(rows))].alignments
        links = corpora.links(rows) if own_links else first.align(corpora.words(rows))
        lm = self._lm(LmStages(first.stages, self._vocabulary), names, recipe.lm.order)
        weights = np.repeat([recipe.corpora[name].weight for name in rows], list(map(len, rows.values())))
        table = first.extract(corpora.tokens(rows), links, shape, weights)
        system = first.assemble(table, lm, shape, corpora.settings())
        if self.dev:
            system = first.tune(system, self.dev, recipe.tuning.metric, recipe.tuning.optimizer)
        return system, lm

    def _lm(self, stages: LmStages, names: list[str], order: int) -> Lazy[NgramLM]:
        texts = {name: text for name, text in self._lm_texts.items() if name in names}
        if self.recipe.lm.mix and len(texts) > 1 and self.dev:
            return stages.mix(texts, order, self.corpora.references(self.dev))
        return stages.estimate(texts, order)

    def _second_pass(
        self, first: FirstStages, system: Lazy[Model], lm: Lazy[NgramLM], names: list[str]
    ) -> Model:
        """Its LMs depend on neither phrases nor weights, so only its tuning has `system` as an input."""
        wanted, model, inputs = self.recipe.second_pass, system.load(), [lm.key]
        if not (wanted.wanted and self.dev):
            return model
        second = SecondStages(
            first.stages, self.dev, first.tokenized, first.seed, first.device, first.threads
        )
        if wanted.order:
            stages = LmStages(first.stages, self._vocabulary, "second_lm", "the second pass's LM")
            lm = self._lm(stages, names, wanted.order)
            model, inputs = with_lm(model, lm.load(), replacing=True), [*inputs, lm.key]
        if wanted.cslm:
            text = self._second_text(wanted.corpora, names, tagged=False)
            inputs = [*inputs, text.key, wanted.cslm]
            model = second.add_cslm(model, inputs, text.load, wanted.cslm)
        for over, view in wanted.views.items():
            text = self._second_text(view.corpora or wanted.corpora, names, self.recipe.text.pretagged)
            model = second.add_lm(model, text.key, text.load, view.order, over)
            if view.cslm:
                model = second.add_cslm(model, (inputs, text.key, view.order), text.load, view.cslm, over)
            inputs = [*inputs, text.key, over, view]
        model = with_list_size(model, wanted.nbest)
        return second.tune(model, (system.key, inputs), self.recipe.tuning.metric, wanted.optimizer)

    def _second_text(self, listed: Names, system: list[str], tagged: bool) -> Text:
        """Of the listed corpora, or else of those that the system's LM has."""
        names = listed or [name for name in system if name in self._fluent]
        rows = {
            name: self._fluent[name] if name in self._fluent else self.corpora.fluent(name) for name in names
        }
        return joined(self.corpora.lines(name, "target", own, tagged) for name, own in rows.items())

    def _check_dev(self) -> None:
        recipe = self.recipe
        needs = {
            "a second pass": recipe.second_pass.wanted,
            "choosing corpora": len(recipe.systems) > 1,
            "choosing a vocabulary": recipe.lm.vocabulary,
            "mixing LMs": recipe.lm.mix and sum(corpus.lm for corpus in recipe.corpora.values()) > 1,
        }
        for step, wanted in needs.items():
            if wanted and not self.dev:
                raise InputError(
                    f"{step} needs a dev set, and the corpus is too small to spare one; give --dev"
                )


def _some(rows: np.ndarray, name: str, what: str) -> np.ndarray:
    if not len(rows):
        raise InputError(f"no {what} of the corpus {name} is left; keep more of it, or leave it out")
    return rows
