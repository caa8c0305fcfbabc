"""BLEU, chrF and TER exactly as sacreBLEU reports them, but with long texts counted by our kernels."""

import logging
from collections.abc import Sequence

import numpy as np
from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.metrics.base import Metric

from ..files import block_of
from . import bleu
from .objective import Objective

log = logging.getLogger(__name__)

KERNELS_FROM = {"bleu": 100_000, "chrf": 40_000, "ter": 2_000}
"""For fewer characters of translations, sacreBLEU is done before the kernels are loaded."""
LONGEST_SEGMENT = 100_000
"""In characters. The kernels count in float32, and set aside up to 1 KiB for each character."""
_SUSPICIOUS_ENDINGS = 100
_TITLES = {"bleu": "BLEU", "chrf": "chrF2", "ter": "TER"}

Texts = Sequence[Sequence[str]]


def standard_scores(name: str, systems: Texts, sets: Texts, lowercase: bool) -> tuple[str, str, list[float]]:
    """The metric's title and signature, and each system's score."""
    size = sum(len(line) for lines in systems for line in lines)
    if size < KERNELS_FROM[name] or not all(map(_suits_kernels, [*systems, *sets])):
        metric = _metric(name, sets, lowercase)
        values = [metric.corpus_score(list(lines), None).score for lines in systems]
        return _TITLES[name], str(metric.get_signature()), values
    if name == "bleu" and any(map(_looks_tokenized, systems)):
        log.warning("Many translations end with ' .'; if they are tokenised, detokenise them for BLEU.")
    objective = Objective(sets, name, lowercase)
    values = [_total(objective, objective.statistics(block_of(lines))) for lines in systems]
    empty = _metric(name, [[""]] * len(sets), lowercase)
    return _TITLES[name], str(empty.get_signature()), values


def _metric(name: str, sets: Texts, lowercase: bool) -> Metric:
    if name == "ter":
        return TER(references=sets, case_sensitive=not lowercase)
    return (BLEU if name == "bleu" else CHRF)(references=sets, lowercase=lowercase)


def _suits_kernels(lines: Sequence[str]) -> bool:
    """sacreBLEU also takes None for a missing reference, and strings that are no line of UTF-8."""
    if not all(isinstance(line, str) and len(line) <= LONGEST_SEGMENT for line in lines):
        return False
    text = "".join(lines)
    return "-\n" not in text and text.encode(errors="ignore").decode() == text


def _looks_tokenized(lines: Sequence[str]) -> bool:
    return sum(line.endswith(" .") for line in lines) >= _SUSPICIOUS_ENDINGS


def _total(objective: Objective, statistics: np.ndarray) -> float:
    """`objective.score`, rounded at each step as sacreBLEU's is, so that the last digit agrees too."""
    if objective.name == "bleu":
        reference_length, *totals = statistics.sum(0, np.float64).astype(int).tolist()
        counts, matches = totals[: bleu.ORDER], totals[bleu.ORDER :]
        return BLEU.compute_bleu(matches, counts, counts[0], reference_length, smooth_method="exp").score
    if objective.name == "ter":
        edits, length = np.cumsum(statistics.astype(np.float64) / objective.reference_count, axis=0)[-1]
        return 100 * float(edits / length if length else edits > 0)
    return objective.score(statistics)
