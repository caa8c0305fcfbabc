"""A model's second pass, applied to lists."""

from dataclasses import dataclass

import numpy as np

from ..model.features import Kind
from ..model.model import Model
from ..model.second_pass import second_weights
from ..model.vocabulary import Encoded, encode
from ..text.steps import Step
from .candidates import Candidates
from .scorers import Scorer, open_scorer
from .views import FROM_UNITS, to_units


@dataclass(frozen=True)
class Rescorer:
    """Threads may share one."""

    model: Model
    scorers: tuple[Scorer, ...]
    nbest: int
    to_units: Step
    """Run once on each list, however many LMs read the result."""

    @staticmethod
    def of(model: Model, device: str) -> "Rescorer":
        """`device` is cpu or cuda:N."""
        assert model.second_pass
        scorers = tuple(open_scorer(lm, device) for lm in model.second_pass.lms)
        viewed = any(extra.over for extra in model.second_pass.extras)
        return Rescorer(model, scorers, model.second_pass.nbest, to_units(model) if viewed else bytes)

    def __call__(self, lists: Candidates) -> Candidates:
        """From the first pass's features and weights to the second's."""
        second = self.model.second_pass
        assert second
        for extra, values in zip(second.extras, lists.measure(self._scores).T, strict=True):
            lists = lists.with_values(extra.name, Kind.LM, values, extra.replaces)
        return lists.with_weights(second_weights(self.model.weighted, second).weights)

    def _scores(self, words: Encoded) -> np.ndarray:
        """[entries, LMs]"""
        assert self.model.second_pass
        extras = self.model.second_pass.extras
        wanted = {extra.over for extra in extras if extra.over}
        units = self.to_units(words.decode(words.sentences)) if wanted else b""
        views = {over: encode(words.vocabulary, FROM_UNITS[over](units)) for over in wanted}
        scores = np.empty((words.sentences.rows, len(extras)))
        for column, (extra, scorer) in enumerate(zip(extras, self.scorers, strict=True)):
            scores[:, column] = scorer(views[extra.over] if extra.over else words)
        return scores
