"""One translation with all that is known about it."""

from dataclasses import dataclass
from typing import NamedTuple


class Phrase(NamedTuple):
    """`source_tokens[source_start:source_end]` became `tokens[target_start:target_end]`."""

    source_start: int
    source_end: int
    target_start: int
    target_end: int


@dataclass(frozen=True)
class Translation:
    text: str
    score: float
    features: dict[str, list[float]]
    source_tokens: list[str]
    """For a lattice, the words of the path that was taken."""
    tokens: list[str]
    phrases: list[Phrase]
    """In the order of the translation."""
    alignment: list[tuple[int, int]]
    """Pairs of a place in `source_tokens` and one in `tokens`."""
    unknown: list[str]
    """The source tokens that had no translation, in their order."""
