"""Step one: the most promising candidates for a stack, in order of span, hypothesis and option."""

import numpy as np
from numba import int64, uint64
from numba.cpython.unsafe.numbers import trailing_zeros

from ...intrinsics import LANES, lanes_at_least, prefetch
from ...jit import inline
from ...model.phrases import ORIENTATIONS
from ..interface import NEED_BITS, Beam
from ..scoring import LIMIT, UNREACHABLE, Scoring
from .coverage import cover, covers, distance, distortion_of, orientation_of
from .future import future_change, future_jumps
from .options import Options
from .selection import LOWEST, best_of, clamp, cutoff, list_lanes, passing
from .spans import Spans
from .workspace import Candidates, Edges, Stacks, Workspace


@inline
def open_stack(stacks: Stacks, limit: int, beam: Beam, stack: int) -> None:
    """Note which spans each of a new stack's hypotheses may take, so that one vector compare finds them."""
    furthest = stacks.furthest[stack & stacks.ring]
    reach = (len(furthest) + 1) // 2
    for row in range(len(furthest)):
        for index in range(furthest.shape[1]):
            furthest[row, index] = 0
    for index in range(stacks.sizes[stack & stacks.ring]):
        source = uint64((stack & stacks.ring) * beam.hypotheses + index)
        first_gap, window = stacks.first_gaps[source], stacks.windows[source]
        row = first_gap - stack + reach - 1
        furthest[uint64(row), index] = first_gap + trailing_zeros(window) if window else LIMIT
        stops = window | 1 << reach
        for offset in range(1, reach):
            end = first_gap + offset + trailing_zeros(stops >> offset)
            near = abs(first_gap + offset - stacks.last_ends[source]) <= limit
            furthest[uint64(row + offset), index] = end * near


@inline
def _takers(work: Workspace, beam: Beam, covered: int, start: int, end: int) -> int:
    """List in `edges.open` the hypotheses of stack `covered` that may take a span, and count them."""
    stacks, reach, count = work.stacks, work.future.shape[1] - 1, 0
    if covered >= 0 and abs(start - covered) < reach:
        origin = covered & stacks.ring
        furthest = stacks.furthest[origin, start - covered + reach - 1]
        for tile in range(0, stacks.sizes[origin], LANES):
            lanes = lanes_at_least(furthest, tile, end)
            count = list_lanes(lanes, origin * beam.hypotheses + tile, work.edges.open, count)
    return count


@inline
def _on_the_path(work: Workspace, distances: np.ndarray, limit: int, count: int, start: int, end: int) -> int:
    """In a lattice, drop the takers that cover another path, or are too many arcs away. Count the rest."""
    stacks, kept = work.stacks, 0
    for source in work.edges.open[:count]:
        first_gap, window = int64(stacks.first_gaps[source]), stacks.windows[source]
        jump = (
            max(distance(distances, stacks.last_ends[source], start), distance(distances, first_gap, end))
            if start != first_gap
            else 0
        )
        work.edges.open[kept] = source
        kept += jump <= limit and future_change(work.future, first_gap, window, start, end) > UNREACHABLE // 2
    return kept


@inline
def _in_order(work: Workspace, spans: Spans, span: int, count: int) -> int:
    """Drop the takers that would break through a wall or leave a zone unfinished. Count the rest."""
    stacks, kept = work.stacks, 0
    start, end = spans.starts[span], spans.ends[span]
    for source in work.edges.open[:count]:
        first_gap, window = int64(stacks.first_gaps[source]), stacks.windows[source]
        allowed = spans.needs[span] >> NEED_BITS - (start - first_gap) & ~window == 0
        last_word = stacks.last_ends[source] - 1
        for column in range(0, spans.zones.shape[1] if last_word >= 0 else 0, 2):
            left, right = spans.zones[last_word, column], spans.zones[last_word, column + 1]
            allowed &= (start < right and end > left) or covers(first_gap, window, left, right)
        work.edges.open[kept] = source
        kept += allowed
    return kept


@inline
def link(
    work: Workspace, spans: Spans, pool: Options, scoring: Scoring, beam: Beam, stack: int
) -> tuple[int, int]:
    """List the edges into a stack. Returns their number, and that of all their options."""
    stacks, edges, distances = work.stacks, work.edges, spans.distances
    words, reach = len(spans.by_end) - 1, work.future.shape[1] - 1
    # Early distortion has charged the way back already, and a complete hypothesis has nowhere to go.
    early = scoring.early_distortion
    detour_jump = 0 if early or stack == words else scoring.jump
    count = options = 0
    for span in range(spans.by_end[max(stack - reach, 0)], spans.by_end[min(stack + reach - 1, words)]):
        start, end = int64(spans.starts[span]), int64(spans.ends[span])
        takers = _takers(work, beam, stack - (end - start), start, end)
        if distances.shape[1]:
            takers = _on_the_path(work, distances, scoring.distortion_limit, takers, start, end)
        if len(spans.needs):
            takers = _in_order(work, spans, span, takers)
        if not takers:
            continue
        phrase = pool.phrases[spans.phrases[span]]
        first, size = phrase["first"], phrase["count"]
        for line in range(4):
            prefetch(pool.regrets, ORIENTATIONS * first + 16 * line)
        shift = stacks.levels[stack - (end - start) & stacks.ring] - stacks.levels[stack - 1 & stacks.ring]
        shift += spans.biases[span]
        for index in range(takers):
            source, edge = edges.open[index], edges.records[uint64(count + index)]
            first_gap, window = int64(stacks.first_gaps[source]), stacks.windows[source]
            last_end = int64(stacks.last_ends[source])
            orientation = orientation_of(stacks.last_starts[source], last_end, start, end)
            bound = shift + stacks.scores[source, orientation] + phrase["bounds"][orientation]
            bound += future_change(work.future, first_gap, window, start, end)
            bound += scoring.jump * distortion_of(distances, first_gap, last_end, start, end, early)
            first_gap, window = cover(first_gap, window, start, end)
            detour = detour_jump * future_jumps(distances, first_gap, window, end)
            edges.bounds[uint64(count + index)] = clamp(bound + detour)
            edge["window"], edge["first_gap"], edge["detour"] = window, first_gap, detour
            edge["span"], edge["source"], edge["count"] = span, source, size
            edge["regrets"] = ORIENTATIONS * first + orientation * size
        count += takers
        options += takers * size
    return count, options


@inline
def _shrink(candidates: Candidates, count: int, wanted: int) -> int:
    count = best_of(candidates.merits, count, wanted, candidates.chosen)
    for index in range(count):
        old = candidates.chosen[index]
        candidates.edges[index], candidates.options[index] = candidates.edges[old], candidates.options[old]
        candidates.merits[index] = candidates.merits[old]
    return count


@inline
def _gather(
    edges: Edges, size: int, regrets: np.ndarray, floor: int, candidates: Candidates, wanted: int
) -> int:
    """Collect the best `wanted` of the candidates whose estimates reach `floor`. Options are ranks so far."""
    usable = count = 0
    for start in range(0, size, LANES):
        usable = list_lanes(passing(edges.bounds, start, size, floor), start, edges.open, usable)
    for edge in edges.open[:usable]:
        bound, first = edges.bounds[edge], int64(edges.records[edge]["regrets"])
        last = first + edges.records[edge]["count"]
        for start in range(first, last, LANES):
            if count >= 4 * wanted:
                count = _shrink(candidates, count, wanted)
                floor = candidates.merits[0]
                for index in range(count):
                    floor = min(floor, candidates.merits[index])
            lanes = passing(regrets, start, last, floor - bound)
            while lanes:
                option, place = start + trailing_zeros(lanes), uint64(count)
                candidates.edges[place], candidates.options[place] = edge, option - first
                candidates.merits[place] = bound + regrets[uint64(option)]
                count += 1
                lanes &= lanes - 1
    return _shrink(candidates, count, wanted)


@inline
def propose(work: Workspace, edges: int, spans: Spans, pool: Options, wanted: int) -> int:
    """Fill the candidates with the best `wanted` by estimate, and return their number."""
    candidates = work.candidates
    # The best candidates nearly always come from far fewer edges. If so, the second try is not needed.
    for best_edges in (wanted // 2 + 1, wanted):
        floor, _ = cutoff(work.edges.bounds, edges, best_edges)
        count = _gather(work.edges, edges, pool.regrets, floor, candidates, wanted)
        if count == wanted or floor < LOWEST:
            break
    for index in range(count):
        span = work.edges.records[candidates.edges[index]]["span"]
        candidates.options[index] += pool.phrases[spans.phrases[span]]["first"]
        prefetch(pool.options, candidates.options[index])
    return count
