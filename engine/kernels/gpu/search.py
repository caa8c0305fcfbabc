"""The launches that search a chart. The host waits for the device only when all are queued."""

import numpy as np
import torch
from triton import cdiv

from ...ragged import Ragged, offsets_of
from ..interface import ARC_FIELDS, Graphs
from ..scoring import Scoring
from .constants import NONE
from .propose import expand, link
from .prune import advance, trace_back
from .score import recombine, score
from .selection import choose
from .tensors import LM, Chart, Pool
from .workspace import Workspace

LANES = 128
WIDE = 512


def search_chart(
    chart: Chart,
    lengths: np.ndarray,
    pool: Pool,
    lms: tuple[LM, ...],
    scoring: Scoring,
    work: Workspace,
    keep_losers: bool,
) -> Graphs:
    """The sentences' `lengths` descend, so that the unfinished ones are always the first."""
    words, reach, reorders = len(chart.future), chart.future.shape[1] - 1, len(scoring.reordering) > 0
    hypotheses, candidates, device = work.stacks.hypotheses, work.proposals.wanted, chart.future.device
    width = candidates if keep_losers else hypotheses
    arcs = torch.full((words, width, ARC_FIELDS), NONE.value, dtype=torch.int32, device=device)
    pruned = torch.zeros(len(lengths), dtype=torch.int8, device=device)
    steps = list(enumerate(np.searchsorted(-lengths, -np.arange(lengths[0])).tolist(), 1))
    for stack, active in steps:
        link[cdiv(work.edges.width, WIDE), active](chart, pool, scoring, work, stack, reach, WIDE)
        choose[active,](work.edges, pruned, WIDE)
        expand[cdiv(work.proposals.width, WIDE), active](chart, pool, work, stack, reach, WIDE)
        choose[active,](work.proposals, pruned, WIDE)
        work.states.table[:active].zero_()
        grid = cdiv(candidates, LANES), active
        # Without a stated register budget, the assembler may spill to get under 32.
        score[grid](chart, pool, lms, scoring.lms, work, stack, reach, reorders, LANES, maxnreg=128)
        recombine[grid](chart, work, LANES)
        choose[active,](work.survivors, pruned, LANES, num_warps=1)
        advance[grid](chart, pool, scoring, work, arcs, stack, reach, len(lms), reorders, keep_losers, LANES)

    live = torch.zeros((words, hypotheses), dtype=torch.int8, device=device)
    useful = torch.zeros((words, width), dtype=torch.int8, device=device)
    for stack, active in reversed(steps):
        trace_back[cdiv(width, LANES), active](chart, arcs, live, useful, stack, width, hypotheses, LANES)
    offsets = offsets_of(useful.sum(1).cpu().numpy())[offsets_of(lengths)]
    return Graphs(Ragged(arcs[useful.bool()].cpu().numpy(), offsets), pruned.bool().cpu().numpy())
