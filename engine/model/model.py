"""Everything that turns raw text into raw text."""

from dataclasses import dataclass, replace

import numpy as np

from ..strings import StringTable
from ..text.settings import TextSettings
from .features import Feature, Kind
from .ngram import NgramLM
from .phrases import PhraseTable
from .second_pass import SecondPass, Weighted

DEFAULT_TABLE_LIMIT = 20
MAX_DISTORTION = 63
"""The search keeps coverage in a 64-bit window, so no phrase may jump further."""
INPUT_WEIGHT = 0.15
"""The untuned weight of a lattice's log probabilities, as a share of all the other weights."""


@dataclass(frozen=True)
class Model:
    """A model in memory. Its arrays are never written to; `dataclasses.replace` makes variants."""

    vocabulary: StringTable
    """The words of both languages and of every LM. Word 0 is the empty string: it stands for all others."""
    table: PhraseTable
    lms: tuple[NgramLM, ...]
    """In the order of their features."""
    lm_words: np.ndarray
    """int32 [LMs, words]: each word's number in each LM. Words spelt like LM markers are unknown there."""
    features: tuple[Feature, ...]
    """One or more phrase tables, any number of LMs, and at most one of each other kind."""
    weights: np.ndarray
    """float64, one for each column of the features."""
    unknown_weight: float = 1.0
    """The weight of the -100 that a copied word costs. It is not tuned, and has no column."""
    table_limit: int | tuple[int, ...] = DEFAULT_TABLE_LIMIT
    """How many options of a source phrase the search sees from each table; 0 is all."""
    distortion_limit: int = 6
    early_distortion: bool = False
    real_word_count: bool = False
    """The input feature's last column is minus the number of source words on the path."""
    text: TextSettings | None = None
    """How raw text becomes tokens and back. Without it, the model takes and gives tokens."""
    second_pass: SecondPass | None = None

    @property
    def weighted(self) -> Weighted:
        """The first pass's features and weights."""
        return Weighted(self.features, self.weights)

    @property
    def tables(self) -> list[Feature]:
        return [feature for feature in self.features if feature.kind == Kind.PHRASE_TABLE]

    @property
    def table_limits(self) -> tuple[int, ...]:
        limit = self.table_limit
        return limit if isinstance(limit, tuple) else (limit,) * len(self.tables)

    @property
    def backoff_lms(self) -> dict[str, NgramLM]:
        """Those of both passes, by name."""
        names = [feature.name for feature in self.features if feature.kind == Kind.LM]
        lms = dict(zip(names, self.lms, strict=True))
        if second := self.second_pass:
            pairs = zip(second.extras, second.lms, strict=True)
            lms |= {extra.name: lm for extra, lm in pairs if isinstance(lm, NgramLM)}
        return lms

    @property
    def input_scores(self) -> int:
        """How many scores each arc of a lattice must have."""
        return sum(size for _, kind, size in self.features if kind == Kind.INPUT) - self.real_word_count

    def with_input_features(self) -> "Model":
        """Ready for lattices. A model that has no weights for their scores gets some that usually serve."""
        if self.input_scores:
            return self
        added = [INPUT_WEIGHT * (np.abs(self.weights).sum() or 1.0), 0.0]
        second = self.second_pass
        if second and second.weights is not None:
            replaced = {extra.replaces for extra in second.extras}
            place = sum(size for name, _, size in self.features if name not in replaced)
            scale = np.abs(second.weights).sum() / (np.abs(self.weights).sum() or 1.0)
            second = replace(second, weights=np.insert(second.weights, place, scale * np.array(added)))
        features, weights = (
            (*self.features, Feature("InputFeature0", Kind.INPUT, 2)),
            np.append(self.weights, added),
        )
        return replace(self, features=features, weights=weights, real_word_count=True, second_pass=second)

    def with_weights(self, weights: np.ndarray) -> "Model":
        """With other first-pass weights. The second pass follows them, as its own would undo the change."""
        second = self.second_pass and replace(self.second_pass, weights=None)
        return replace(self, weights=weights, second_pass=second)

    def with_second_weights(self, weights: np.ndarray) -> "Model":
        return replace(self, second_pass=self.second_pass and replace(self.second_pass, weights=weights))
