"""The stages that give a newly trained system its CSLM, and tune its second pass."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ..files import block_of
from ..formats.tensors import TensorFile, write_tensors
from ..model.cslm import cslm_tensors, read_cslm
from ..model.model import Model
from ..translator import Translator
from ..tuning.devset import DevSet
from ..tuning.loop import tune_second_pass
from .cslm.settings import CslmSettings
from .cslm.train import train_cslm
from .second_pass import CHECKPOINTS, main_lm, preparer_of, with_cslm
from .stages import Share, Stages

_TENSORS = "cslm.safetensors"


@dataclass(frozen=True)
class SecondStages:
    """Each takes a model and the `inputs` that stand for it, and gives the model with its own result."""

    stages: Stages
    dev: DevSet
    tokenized: bool
    seed: int
    device: str
    threads: int

    def add_cslm(
        self, model: Model, inputs: object, text: Callable[[], Iterable[bytes]], settings: CslmSettings
    ) -> Model:
        lm = model.backoff_lms[main_lm(model)]

        def work(folder: Path, share: Share) -> dict[str, Any]:
            cslm, facts = train_cslm(
                lm,
                [(text(), 1.0)],
                preparer_of(model, self.tokenized)(block_of(chain.from_iterable(self.dev.references))),
                settings,
                device=self.device,
                threads=self.threads,
                seed=self.seed,
                checkpoints=folder.with_name(CHECKPOINTS),  # The stage's own folder goes if it fails.
                progress=lambda title: nullcontext(share),
            )
            write_tensors(cslm_tensors(cslm), folder / _TENSORS)
            return facts

        folder = self.stages.run("cslm", "Training the CSLM", (inputs, self.dev, settings, self.seed), work)
        return with_cslm(model, read_cslm(TensorFile(folder / _TENSORS), lm))

    def tune(self, model: Model, inputs: object, metric: str) -> Model:
        def work(folder: Path, share: Share) -> dict[str, Any]:
            translator = Translator(model, device=self.device, threads=self.threads, tokenized=self.tokenized)
            return tune_second_pass(translator, *self.dev, metric=metric, seed=self.seed).facts()

        name = "tune_second_pass"
        self.stages.run(name, "Tuning the second pass", (inputs, self.dev, metric, self.seed), work)
        return model.with_second_weights(np.array(self.stages.facts[name]["weights"]))
