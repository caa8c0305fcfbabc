"""A model's second pass, applied to lists."""

from dataclasses import dataclass

from ..model.features import Kind
from ..model.model import Model
from ..model.second_pass import second_weights
from .candidates import Candidates
from .scorers import Scorer, open_scorer


@dataclass(frozen=True)
class Rescorer:
    """Threads may share one."""

    model: Model
    scorers: tuple[Scorer, ...]
    nbest: int

    @staticmethod
    def of(model: Model, device: str) -> "Rescorer":
        """`device` is cpu or cuda:N."""
        assert model.second_pass
        scorers = tuple(open_scorer(lm, device) for lm in model.second_pass.lms)
        return Rescorer(model, scorers, model.second_pass.nbest)

    def __call__(self, lists: Candidates) -> Candidates:
        """From the first pass's features and weights to the second's."""
        second = self.model.second_pass
        assert second
        for extra, scorer in zip(second.extras, self.scorers, strict=True):
            lists = lists.with_values(extra.name, Kind.LM, lists.measure(scorer), extra.replaces)
        return lists.with_weights(second_weights(self.model.weighted, second).weights)
