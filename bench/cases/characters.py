"""Character-level input: historical German words to their modern spelling, one on each line."""

from collections.abc import Iterator

from ..data import SPELLING
from ..rows import Row
from ..suite import Suite, Trial
from ..translating import both_ways


def run(suite: Suite) -> Iterator[Row]:
    trial = Trial.of(SPELLING, suite.work.trained(SPELLING, unit="char"))
    yield from both_ways(suite, "characters", trial, metrics="accuracy,cer")
