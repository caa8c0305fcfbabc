"""The second pass: further LMs that score the first pass's n-best lists, and weights of its own."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ..errors import InputError
from .cslm import Cslm
from .features import Feature, Kind
from .ngram import NgramLM
from .tagger import LearntTagger

Over = Literal["words", "tags", "units"]

DEFAULT_NBEST = 1000
SPACY_NBEST = 100
"""The default for lists that spaCy must tag, which takes far longer than making them."""
MAX_LIST_SIZE = 100_000


def check_list_size(size: int) -> None:
    if not 1 <= size <= MAX_LIST_SIZE:
        raise InputError(f"an n-best list must have from 1 to {MAX_LIST_SIZE:,} entries, not {size}")


class Extra(NamedTuple):
    """A feature of the second pass. It joins those before it, unless it `replaces` one of them.

    backoff: for a CSLM, the name of the back-off LM that it builds on.
    over: what its LM reads, where that is not the model's own tokens.
    """

    name: str
    replaces: str | None = None
    backoff: str | None = None
    over: Over | None = None


@dataclass(frozen=True)
class SecondPass:
    extras: tuple[Extra, ...]
    lms: tuple[NgramLM | Cslm, ...]
    """One for each of the extras."""
    nbest: int = DEFAULT_NBEST
    weights: np.ndarray | None = None
    """float64, one for each column. Until it is tuned there are none, and they follow the first pass's."""
    tagger: str | LearntTagger | None = None
    """Tags the lists of a model with a plain target: a spaCy pipeline, or one that is stored with it."""


class Weighted(NamedTuple):
    """Features, and a weight for each of their columns."""

    layout: tuple[Feature, ...]
    weights: np.ndarray

    def columns(self, name: str) -> np.ndarray:
        """Which columns belong to the feature with this name."""
        return np.array([feature.name == name for feature in self.layout for _ in range(feature.size)])

    def by_name(self) -> dict[str, list[float]]:
        return {name: self.weights[self.columns(name)].astype(float).tolist() for name, _, _ in self.layout}

    def extended(
        self, feature: Feature, replaces: str | None = None, shares: str | None = None
    ) -> "Weighted":
        """With one more feature at the end.

        It takes the weights of the one that it `replaces`, or half of those of the one that it `shares`
        them with, or else zeros, under which it changes nothing.
        """
        names = [old.name for old in self.layout]
        if replaces is not None and replaces not in names:
            raise InputError(f"there is no feature {replaces!r} to replace; choose from {', '.join(names)}")
        name = feature.name
        if name.split() != [name] or "=" in name or "|" in name or (name in names and name != replaces):
            raise InputError(f"a feature's name must be one new word without `=` or `|`, not {name!r}")
        kept, donor = ~self.columns(replaces or ""), self.columns(replaces or shares or "")
        if replaces and donor.sum() != feature.size:
            raise InputError(f"{replaces} has {donor.sum()} column(s), so {name} must have as many")
        weights = np.where(donor & kept, self.weights / 2, self.weights)
        own = weights[donor] if donor.any() else np.zeros(feature.size)
        layout = (*(old for old in self.layout if old.name != replaces), feature)
        return Weighted(layout, np.append(weights[kept], own))


def second_weights(first: Weighted, second: SecondPass) -> Weighted:
    """The second pass's features, with its tuned weights or else its starting ones."""
    for extra in second.extras:
        first = first.extended(Feature(extra.name, Kind.LM, 1), extra.replaces, shares=extra.backoff)
    return first if second.weights is None else first._replace(weights=second.weights)
