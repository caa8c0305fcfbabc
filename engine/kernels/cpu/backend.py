"""The search on a CPU. A call uses one core and releases the GIL, so threads run calls side by side."""

import numpy as np

from ...jit import inline, lean_kernel
from ...model.model import Model
from ...model.ngram import BEGIN, Automaton, state_of
from ...model.phrases import ORIENTATIONS
from ...ragged import Ragged
from ..interface import ARC_FIELDS, SOURCE, TARGET, Beam, Graphs, Matches, most_spans
from ..scoring import LIMIT, Scoring, searched_lms
from .coverage import NO_START
from .future import fill_future
from .options import OptionCache, Options, Tensors
from .propose import link, open_stack, propose
from .prune import prune, recombine, record_arcs
from .score import end_sentence, score
from .spans import Spans, match, spans_of
from .workspace import Stacks, Workspace, allocate


class CpuBackend:
    def __init__(self, model: Model):
        self._tensors = Tensors(model.table, *searched_lms(model))
        self._cache: OptionCache | None = None

    def batch_bytes(self, n: int) -> int:
        return min(1 << 13, (1 << 22) // n)

    def search(self, sentences: Ragged | Matches, scoring: Scoring, beam: Beam, keep_losers: bool) -> Graphs:
        cache = self._cache
        if cache is None or cache.scoring is not scoring:
            cache = self._cache = OptionCache(self._tensors, scoring)
        if isinstance(sentences, Matches):
            spans, supplied = spans_of(sentences), sentences.supplied
            reach = sentences.reach or scoring.distortion_limit
        else:
            spans, supplied, reach = match(self._tensors.table, sentences), None, scoring.distortion_limit
        pool, phrases = cache.look_up(spans.phrases, supplied)
        spans = spans._replace(phrases=phrases)
        return _search_spans(
            sentences.offsets, spans, reach, pool, self._tensors.lms, scoring, beam, keep_losers
        )


def _search_spans(
    offsets: np.ndarray,
    spans: Spans,
    reach: int,
    pool: Options,
    lms: tuple[Automaton, ...],
    scoring: Scoring,
    beam: Beam,
    keep_losers: bool,
) -> Graphs:
    """The search proper. It sees no words, only spans, whose `phrases` are positions in the pool."""
    longest = int(np.diff(offsets).max(initial=0))
    reach = max(min(reach, longest), 1)
    longest_span = int((spans.ends - spans.starts).max(initial=0))
    work = allocate(beam, longest, longest_span, most_spans(spans.by_end, reach), reach, len(lms))
    room = offsets[-1] * beam.candidates if keep_losers else offsets[-1] + longest * beam.hypotheses
    arcs = Ragged(np.empty((room + 1, ARC_FIELDS), np.int32), np.zeros(len(offsets), np.int64))
    pruned = np.zeros(len(offsets) - 1, np.bool_)
    live = np.empty((longest + 1) * beam.hypotheses, np.bool_)
    _search(offsets, spans, pool, lms, scoring, beam, keep_losers, work, live, Graphs(arcs, pruned))
    return Graphs(arcs._replace(values=arcs.values[: arcs.offsets[-1]]), pruned)


@inline
def _start(stacks: Stacks, lms: tuple[Automaton, ...]) -> None:
    stacks.sizes[0], stacks.levels[0] = 1, 0
    stacks.first_gaps[0], stacks.windows[0], stacks.last_starts[0], stacks.last_ends[0] = 0, 0, NO_START, 0
    for orientation in range(ORIENTATIONS):
        stacks.scores[0, orientation] = 0
    for lm in range(len(lms)):
        stacks.lm_states[0, lm] = state_of(lms[lm].unigrams[BEGIN])


@inline
def _trace_back(arcs: np.ndarray, live: np.ndarray, final: int) -> int:
    """Move the arcs that lead to hypothesis `final` to the front, and return their number."""
    for node in range(final + 1):
        live[node] = node == final
    for arc in range(len(arcs) - 1, -1, -1):
        if live[arcs[arc, TARGET]]:
            live[arcs[arc, SOURCE]] = True
    count = 0
    for arc in range(len(arcs)):
        if live[arcs[arc, TARGET]]:
            for field in range(ARC_FIELDS):
                arcs[count, field] = arcs[arc, field]
            count += 1
    return count


@lean_kernel
def _search(
    offsets: np.ndarray,
    batch: Spans,
    pool: Options,
    lms: tuple[Automaton, ...],
    scoring: Scoring,
    beam: Beam,
    keep_losers: bool,
    work: Workspace,
    live: np.ndarray,
    graphs: Graphs,
) -> None:
    reorders = len(scoring.reordering) > 0
    jump_limit = LIMIT if batch.distances.shape[1] else scoring.distortion_limit  # in positions
    for sentence in range(len(offsets) - 1):
        offset, words = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        by_end, distances = batch.by_end[offset : offset + words + 1], batch.distances[offset:]
        zones = batch.zones[offset:]
        spans = Spans(
            batch.starts, batch.ends, batch.phrases, batch.biases, by_end, distances, batch.needs, zones
        )
        arcs, written = graphs.arcs.values[graphs.arcs.offsets[sentence] :], 0
        fill_future(work.future, spans, pool.phrases)
        _start(work.stacks, lms)
        for stack in range(1, words + 1):
            open_stack(work.stacks, jump_limit, beam, stack - 1)
            edges, options = link(work, spans, pool, scoring, beam, stack)
            count = propose(work, edges, spans, pool, beam.candidates)
            for lm in range(len(lms)):
                score(work, count, pool, lms[lm], lm, scoring.lms[lm])
                if stack == words:
                    end_sentence(work.candidates, count, lms[lm], lm, scoring.lms[lm])
            distinct = recombine(work, count, spans, pool, reorders, stack == words)
            prune(work, count, distinct, spans, pool, reorders, beam, stack)
            written += record_arcs(work, count, spans, pool, beam, stack, keep_losers, arcs[written:])
            graphs.pruned[sentence] |= options > count or distinct > beam.hypotheses
        kept = _trace_back(arcs[:written], live, words * beam.hypotheses)
        graphs.arcs.offsets[sentence + 1] = graphs.arcs.offsets[sentence] + kept
