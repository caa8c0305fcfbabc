"""Word alignment by two HMMs, one for each direction, that are trained to agree.

Training is incremental EM. The corpus is dealt into batches. Each batch in turn has its old links taken out
of the counts, is aligned by what the other batches say, and has its new links put in. So a pair is never
evidence for itself, and a rare word cannot collect the words around it.
"""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from ..formats.pharaoh import alignments_of
from ..ragged import Ragged
from ..threads import thread_count
from .align_counts import LinkCounts
from .align_hmm import JUMPS_SHAPE, estimate_jumps
from .align_pairs import NO_PARTNER, Model, Partners, align_pairs
from .align_words import sides_of
from .corpus import Corpus
from .symmetrize import Method, check_method, symmetrize

MAX_WORDS = 1000
"""A pair with a longer side gets no links."""

PASSES = 3
BATCHES = 32
_PAIRS_PER_TASK = 128  # Fixed, so that sums are grouped alike for any number of threads.

log = logging.getLogger(__name__)


def align(
    corpus: Corpus,
    *,
    method: Method = "grow-diag-final-and",
    threads: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> Ragged:
    """The corpus's alignments. Nothing is random, and `threads` does not change the result.

    `progress` gets the share of the work that is done.
    """
    check_method(method)
    return symmetrize(*align_both_ways(corpus, threads=threads, progress=progress), method)


def align_both_ways(
    corpus: Corpus, *, threads: int | None = None, progress: Callable[[float], None] | None = None
) -> tuple[Ragged, Ragged]:
    """The forward alignments (at most one link per target word) and the reverse ones (per source word)."""
    with ThreadPoolExecutor(thread_count(threads)) as workers:
        partners = _train(corpus, _usable_pairs(corpus), workers, progress)
    return _links(partners.of_target, corpus.target, side=1), _links(
        partners.of_source, corpus.source, side=0
    )


def _usable_pairs(corpus: Corpus) -> np.ndarray:
    lengths = np.stack([corpus.source.lengths, corpus.target.lengths])
    too_long = lengths.max(axis=0) > MAX_WORDS
    if too_long.any():
        log.warning(
            f"Pairs with over {MAX_WORDS:,} words on a side get no links: {too_long.sum():,} of them, "
            f"the first on line {too_long.argmax() + 1}. Split them into sentences to align them."
        )
    return np.flatnonzero(~too_long & (lengths.min(axis=0) > 0))


def _train(
    corpus: Corpus, pairs: np.ndarray, workers: ThreadPoolExecutor, progress: Callable[[float], None] | None
) -> Partners:
    """The partners that the last pass chose."""
    source, target = sides_of(corpus)
    partners = Partners(
        *(np.full(len(side.sentences.values), NO_PARTNER, np.int16) for side in (source, target))
    )
    counts = LinkCounts(source.forms)
    batch_links: list[list[np.ndarray]] = [[] for _ in range(BATCHES)]
    batch_jumps = np.zeros((BATCHES, 2, *JUMPS_SHAPE))
    for turn in range(PASSES * BATCHES):
        batch = turn % BATCHES
        while batch_links[batch]:
            counts.remove(batch_links[batch].pop())
        batch_jumps[batch] = 0
        model = Model(source, target, counts.table, estimate_jumps(batch_jumps.sum(axis=0)))
        members = pairs[batch::BATCHES].copy()
        tasks = np.split(members, range(_PAIRS_PER_TASK, len(members), _PAIRS_PER_TASK))
        # All tasks end before the counts that they read are changed.
        for links, jump_counts in list(workers.map(partial(_run_task, model, partners), tasks)):
            counts.add(links)
            batch_links[batch].append(links)
            batch_jumps[batch] += jump_counts
        if progress:
            progress((turn + 1) / (PASSES * BATCHES))
    return partners


def _run_task(model: Model, partners: Partners, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    jump_counts = np.zeros_like(model.jumps)
    # The copy frees the kernel's buffer, which is sized for the worst case.
    return align_pairs(model, pairs, partners, jump_counts).copy(), jump_counts


def _links(partners: np.ndarray, sentences: Ragged, side: int) -> Ragged:
    """The alignments that link each token of `sentences`, the source (0) or target (1), to its partner."""
    tokens = np.flatnonzero(partners != NO_PARTNER)
    pairs = np.repeat(np.arange(sentences.rows, dtype=np.int32), sentences.lengths)[tokens]
    links = np.empty((len(tokens), 2), np.int16)
    links[:, side], links[:, 1 - side] = tokens - sentences.offsets[pairs], partners[tokens]
    return alignments_of(pairs, links, sentences.rows)
