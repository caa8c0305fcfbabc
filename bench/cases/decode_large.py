"""Model score against speed with the 1.2M-pair model on news, beside Moses2.

As in `decode`, but our table is whole, and far larger than any cache. Only Moses2's is filtered to the input.
Both have the whole LM.
"""

from collections.abc import Iterator

from .. import curves, moses
from ..rows import Row
from ..suite import Suite


def run(suite: Suite) -> Iterator[Row]:
    yield from curves.compared(suite, moses.as_tokens(suite, suite.part(suite.large_trial(), 1000)))
