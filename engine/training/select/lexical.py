"""How badly the two sides of each pair explain each other."""

import numpy as np

from ...ragged import Ragged
from ...threads import ordered_map, thread_count
from ..align import MAX_WORDS
from ..align_words import stems_of
from ..corpus import Corpus
from .ibm1 import held_out_ratios


def lexical_costs(corpus: Corpus, *, threads: int | None = None) -> np.ndarray:
    """For each pair, the IBM-1 cost per word of its worse direction, less the cost by word frequencies alone.

    In natural logs. Below 0, each side makes the other likelier than chance. A pair with a side that is empty
    or has over MAX_WORDS costs infinity. `threads` does not change the result, and more than 2 do not help.
    """
    lengths = np.stack([corpus.source.lengths, corpus.target.lengths])
    usable = np.flatnonzero((lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= MAX_WORDS))
    costs = np.full(corpus.pairs, np.inf)
    if not len(usable):
        return costs
    stems = stems_of(corpus.words)
    source, target = (side._replace(values=stems[side.values]).take(usable) for side in corpus[1:])

    def direction(sides: tuple[Ragged, Ragged]) -> np.ndarray:
        given, emitted = sides
        ratios = held_out_ratios(given, emitted, int(stems.max()) + 1)
        return -np.add.reduceat(np.log(ratios, out=ratios), emitted.offsets[:-1]) / emitted.lengths

    both = ordered_map(direction, [(source, target), (target, source)], thread_count(threads))
    costs[usable] = np.maximum(*both)
    return costs.round(4)  # A pair without evidence then costs 0, on neither side of a limit by accident.
