"""The stages that give a newly trained system the LMs of its second pass, and tune that pass."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..files import block_of, open_output, read_blocks
from ..formats.tensors import TensorFile, write_tensors
from ..model.cslm import cslm_tensors, read_cslm
from ..model.model import Model
from ..model.second_pass import Over
from ..model.stored import lm_tensors, read_lm
from ..model.tagger import read_tagger, tagger_tensors
from ..search.views import FROM_UNITS, own_view, to_units
from ..text.spacy_tagger import tagger_stamp
from ..translator import Translator
from ..tuning.devset import DevSet
from ..tuning.loop import tune_second_pass
from .cslm.settings import CslmSettings
from .cslm.train import train_cslm
from .extras import (
    checked_view,
    has_lm,
    lacks_tagger,
    main_lm,
    preparer_of,
    usual_order,
    with_added_lm,
    with_cslm,
    with_tagger,
)
from .lm.train import train_lm
from .prepared import TENSORS
from .second_pass import CHECKPOINTS, cslm_stage
from .stages import Facts, Share, Stages
from .tagger import train_tagger
from .target_files import in_view

Text = Callable[[], Iterable[bytes]]
"""Gives the model's own target tokens; for a pre-tagged model, enriched units even if its target is plain."""

_UNITS = "units.txt"


@dataclass(frozen=True)
class SecondStages:
    """Each takes a model and the `inputs` that stand for it, and gives the model with its own result."""

    stages: Stages
    dev: DevSet
    tokenized: bool
    seed: int
    device: str
    threads: int

    def add_lm(
        self, model: Model, inputs: object, text: Text, order: int | None = None, over: Over | None = None
    ) -> Model:
        over = checked_view(model, over)
        model, inputs, text = self._viewed(model, inputs, text, over)
        lm_order, view = order or usual_order(over), over or own_view(model)

        def work(folder: Path, share: Share) -> Facts:
            lm = train_lm(text(), order=lm_order)
            write_tensors(lm_tensors(lm), folder / TENSORS)
            return {"ngrams": lm.counts}

        folder = self.stages.run(f"{view}_lm", f"Training the LM over {view}", (inputs, lm_order), work)
        return with_added_lm(model, read_lm(TensorFile(folder / TENSORS)), over)

    def add_cslm(
        self, model: Model, inputs: object, text: Text, settings: CslmSettings, over: Over | None = None
    ) -> Model:
        """It builds on the last back-off LM over the same tokens, which is trained first if there is none."""
        over = checked_view(model, over)
        if not has_lm(model, over):
            model = self.add_lm(model, inputs, text, over=over)
        model, inputs, text = self._viewed(model, inputs, text, over)
        lm = model.backoff_lms[main_lm(model, over)]

        def work(folder: Path, share: Share) -> Facts:
            cslm, facts = train_cslm(
                lm,
                [(text(), 1.0)],
                preparer_of(model, self.tokenized, over)(block_of(chain.from_iterable(self.dev.references))),
                settings,
                device=self.device,
                threads=self.threads,
                seed=self.seed,
                checkpoints=folder.with_name(CHECKPOINTS),  # The stage's own folder goes if it fails.
                progress=lambda title: nullcontext(share),
            )
            write_tensors(cslm_tensors(cslm), folder / TENSORS)
            return facts

        title = f"Training the CSLM over {over}" if over else "Training the CSLM"
        folder = self.stages.run(
            cslm_stage(over), title, (inputs, lm.counts, self.dev, settings, self.seed), work
        )
        return with_cslm(model, read_cslm(TensorFile(folder / TENSORS), lm), over=over)

    def tune(self, model: Model, inputs: object, metric: str, optimizer: str = "condor") -> Model:
        def work(folder: Path, share: Share) -> Facts:
            translator = Translator(model, device=self.device, threads=self.threads, tokenized=self.tokenized)
            tuning = tune_second_pass(
                translator, *self.dev, optimizer=optimizer, metric=metric, seed=self.seed
            )
            return tuning.facts()

        second = model.second_pass
        assert second
        name, shape = "tune_second_pass", (second.extras, second.nbest, _stamp(model))
        self.stages.run(
            name, "Tuning the second pass", (inputs, shape, self.dev, metric, optimizer, self.seed), work
        )
        return model.with_second_weights(np.array(self.stages.facts[name]["weights"]))

    def _viewed(
        self, model: Model, inputs: object, text: Text, over: Over | None
    ) -> tuple[Model, object, Text]:
        """The model with a tagger if it needs one, and the text as an LM `over` it reads it."""
        if not over or own_view(model) == "units":
            pretagged = model.text and model.text.pretagged
            view = partial(in_view, model, over=over) if over or pretagged else bytes
            return model, inputs, lambda: map(view, text())
        if lacks_tagger(model, over):
            model = self._with_tagger(model, inputs, text)

        def work(folder: Path, share: Share) -> Facts:
            with open_output(folder / _UNITS) as file:
                file.writelines(map(to_units(model), text()))
            return {}

        tagged = self.stages.run("target_tags", "Tagging the target text", (inputs, _stamp(model)), work)
        return model, tagged.name, lambda: map(FROM_UNITS[over], read_blocks(tagged / _UNITS))

    def _with_tagger(self, model: Model, inputs: object, text: Text) -> Model:
        if model.text and model.text.target_tagger:
            return with_tagger(model, model.text.target_tagger)
        if not (model.text and model.text.pretagged):
            raise InputError("an LM over tags or units needs tags; give a target tagger, or pre-tagged files")

        def work(folder: Path, share: Share) -> Facts:
            tagger = train_tagger(text())
            write_tensors(tagger_tensors(tagger), folder / TENSORS)
            return {"tags": len(tagger.tags)}

        folder = self.stages.run("tagger", "Learning to tag", inputs, work)
        return with_tagger(model, read_tagger(TensorFile(folder / TENSORS)))


def _stamp(model: Model) -> str | None:
    """Stands for the spaCy pipeline that tags the lists."""
    tagger = model.second_pass and model.second_pass.tagger
    return tagger_stamp(tagger) if isinstance(tagger, str) else None
