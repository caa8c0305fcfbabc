"""Setting pairs aside to tune on, when there is no dev set."""

import logging

import numpy as np

from ..files import lines_of
from ..strings import StringTable, lines_in, pick_lines
from ..tuning.devset import DevSet
from .corpus import spell_out
from .prepare import Prepared
from .prepared import Span

MOST_PAIRS = 2000
FEWEST_PAIRS = 30
SHARE = 0.1

log = logging.getLogger(__name__)


def hold_out(prepared: Prepared, span: Span, seed: int) -> np.ndarray:
    """The ascending numbers of some kept pairs in the span; none if it cannot spare enough."""
    outside = (prepared.kept < span.start) | (prepared.kept >= span.stop)
    count = min(int(SHARE * np.sum(~outside)), MOST_PAIRS)
    if count < FEWEST_PAIRS:
        log.info("There is no dev set, and the corpus is too small to spare one: the weights stay untuned.")
        return np.zeros(0, np.int64)
    log.info(f"There is no dev set, so {count:,} pairs are held out of training to tune on.")
    words, source, _ = prepared.corpus.take(prepared.kept)
    sentences = StringTable().add_rows(lines_in(b"".join(spell_out(words, source))))
    # A sentence that also stays in training would be translated from memory, and mislead the tuning.
    repeated = np.bincount(sentences)[sentences] > 1
    order = np.lexsort((np.random.default_rng(seed).random(source.rows), repeated, outside))
    return np.sort(prepared.kept[order[:count]])


def held_out_set(source: list[bytes], target: list[bytes], pairs: np.ndarray) -> DevSet:
    """Those pairs, as they stand in the corpus's blocks."""
    sources, references = (lines_of(pick_lines(b"".join(side), pairs)) for side in (source, target))
    return DevSet(sources, [references])
