"""One score for each link of an SLF lattice."""

import math
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from .phrase_pairs import LOG_FLOOR
from .slf_fields import Fields

_LOWEST = -1e9  # Far below real acoustic scores, yet sums with it keep their precision.


@dataclass(frozen=True)
class Scales:
    """What replaces the header's `acscale`, `lmscale` and `wdpenalty`, the last as a natural log."""

    acoustic_scale: float | None = None
    lm_weight: float | None = None
    insertion_penalty: float | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            lowest = -1000 if name == "insertion_penalty" else 0
            if value is not None and not lowest <= value <= 1000:
                raise InputError(f"the {name.replace('_', ' ')} must be from {lowest} to 1000, not {value}")


def link_scores(fields: Fields, sources: np.ndarray, has_word: np.ndarray, scales: Scales) -> np.ndarray:
    """Natural logs. Along a path they add up to the log of its probability, but for a constant."""
    posteriors = fields.numbers("p", fields.links)
    has_lm = np.nan_to_num(fields.numbers("l", fields.links)).any()
    # Such posteriors are the only trace of the recogniser's language model.
    if not (has_lm or np.isnan(posteriors).any()) and scales.acoustic_scale is None:
        return _shares(fields, posteriors, sources) + has_word * (scales.insertion_penalty or 0)

    base = fields.setting("base", math.e)
    if base < 0 or base == 1:
        raise fields.header_error("base", "base= is the base of the logs, such as 10, or 0 for no logs")
    acoustic_scale, lm_weight, penalty = scales.acoustic_scale, scales.lm_weight, scales.insertion_penalty
    if acoustic_scale is None:
        acoustic_scale = fields.setting("acscale", 1)
    if lm_weight is None:
        lm_weight = fields.setting("lmscale", 1)
    if penalty is None:
        penalty = fields.setting("wdpenalty", 0) * math.log(base or math.e)
    scores = has_word * penalty
    for name, scale in ("a", acoustic_scale), ("l", lm_weight), ("r", fields.setting("prscale", 1)):
        numbers = fields.numbers(name, fields.links)
        logs = numbers * math.log(base) if base else _logs(fields, name, numbers)
        scores = scores + scale * np.nan_to_num(logs).clip(_LOWEST, -_LOWEST)
    if not np.isfinite(scores).all():
        raise fields.header_error("lmscale", "the header's scales must be finite numbers")
    # Recognisers raise the LM's weight where they mean to lower that of the acoustics.
    return scores / lm_weight if lm_weight > 0 else scores


def _shares(fields: Fields, posteriors: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """The log of each link's share in the posterior of its source."""
    logs = np.maximum(_logs(fields, "p", posteriors), LOG_FLOOR)
    return logs - np.log(np.bincount(sources, np.exp(logs))[sources])


def _logs(fields: Fields, name: str, probabilities: np.ndarray) -> np.ndarray:
    if (negative := fields.links[probabilities < 0]).size:
        raise InputError(f"{name}= must be a probability here, not a log", line=int(negative[0]) + 1)
    with np.errstate(divide="ignore"):
        return np.log(probabilities)
