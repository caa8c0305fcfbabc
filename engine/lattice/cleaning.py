"""The steps that make a recogniser's lattices small and fit for translation."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ..errors import InputError
from ..formats.lattice_graphs import Graphs
from ..formats.lattice_words import respelled
from .defaults import FILLERS, PRUNE, ROUNDS
from .empty_arcs import without_empty_arcs
from .merging import merged
from .posteriors import pruned

_WORD = re.compile(r"[^ \t\r\n]+")
_PRONUNCIATION = re.compile(r"(?<=.)\(\d+\)$")


@dataclass(frozen=True)
class Cleaning:
    """How to clean lattices.

    prune: the lowest posterior that an arc may have in the last round. Earlier rounds take a tenth of it.
    rounds: how often to merge and prune.
    fillers: a regular expression for the whole words that stand for no speech.
    preprocess: a model's text step, from block to block.
    """

    prune: float = PRUNE
    rounds: int = ROUNDS
    fillers: str = FILLERS
    preprocess: Callable[[bytes], bytes] | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.prune <= 1:
            raise InputError(f"the pruning threshold is a probability from 0 to 1, not {self.prune}")
        if not 0 <= self.rounds <= 100:
            raise InputError(f"the number of rounds must be from 0 to 100, not {self.rounds}")
        try:
            re.compile(self.fillers)
        except re.error as error:
            raise InputError(f"the fillers must be a regular expression, such as 'uh|um': {error}") from None

    def spell(self, block: bytes) -> bytes:
        """Text without fillers and pronunciation marks, as the model's tokens."""
        fillers = re.compile(self.fillers)

        def plain(match: re.Match[str]) -> str:
            word = _PRONUNCIATION.sub("", match[0])
            return "" if fillers.fullmatch(word) else word

        block = _WORD.sub(plain, block.decode()).encode()
        return self.preprocess(block) if self.preprocess else block

    def spelled(self, graphs: Graphs) -> Graphs:
        """The same paths, normalized and with their words passed through `spell`."""
        return respelled(graphs.normalized(), self.spell)

    def reduced(self, spelled: Graphs) -> Graphs:
        """Empty arcs go after the first round. That copies words, which the next round merges again."""
        thresholds = [self.prune / 10] * (self.rounds - 1) + [self.prune]
        graphs = without_empty_arcs(pruned(merged(spelled), thresholds[0]) if self.rounds else spelled)
        for threshold in thresholds[1:]:
            graphs = pruned(merged(graphs), threshold)
        return graphs

    def __call__(self, graphs: Graphs) -> Graphs:
        return self.reduced(self.spelled(graphs))
