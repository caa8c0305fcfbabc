"""One score for each link of an SLF lattice."""

import math
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from .phrase_pairs import LOG_FLOOR
from .slf_fields import Fields

_LOWEST = -1e9  # Far below real acoustic scores, yet sums with it keep their precision.
# PocketSphinx's defaults give the acoustics half as much say in its posteriors as in its choice of words.
_SPHINX_POSTERIOR_SCALE, _SPHINX_LM_WEIGHT = 1 / 20, 9.5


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
    base = fields.setting("base", math.e)
    if base < 0 or base == 1:
        raise fields.header_error("base", "base= is the base of the logs, such as 10, or 0 for no logs")
    acoustic, lm, pronunciation = (_natural_logs(fields, name, base) for name in "alr")
    usual_lm_weight = 1.0
    posteriors = fields.numbers("p", fields.links)
    # Posteriors may be the only trace of the recogniser's language model.
    if not (lm.any() or np.isnan(posteriors).any()):
        shares = _shares(fields, posteriors, sources)
        if fields.by_pocketsphinx:
            lm = shares - _SPHINX_POSTERIOR_SCALE * acoustic * (posteriors > 0)
            usual_lm_weight = _SPHINX_LM_WEIGHT
        elif scales.acoustic_scale is None:
            return shares + has_word * (scales.insertion_penalty or 0)

    acoustic_scale, lm_weight, penalty = scales.acoustic_scale, scales.lm_weight, scales.insertion_penalty
    if acoustic_scale is None:
        acoustic_scale = fields.setting("acscale", 1)
    if lm_weight is None:
        lm_weight = fields.setting("lmscale", usual_lm_weight)
    if penalty is None:
        penalty = fields.setting("wdpenalty", 0) * math.log(base or math.e)
    scores = acoustic_scale * acoustic + lm_weight * lm + fields.setting("prscale", 1) * pronunciation
    scores += has_word * penalty
    # Recognisers raise the LM's weight where they mean to lower that of the acoustics.
    scores /= lm_weight if lm_weight > 0 else 1
    if not (np.abs(scores) < _LOWEST**2).all():
        raise fields.header_error("lmscale", "the header's scales must be finite numbers, and not extreme")
    return scores


def _natural_logs(fields: Fields, name: str, base: float) -> np.ndarray:
    """One of the scores of each link, or 0 where it is left out."""
    numbers = fields.numbers(name, fields.links)
    logs = numbers * math.log(base) if base else _logs(fields, name, numbers)
    return np.nan_to_num(logs).clip(_LOWEST, -_LOWEST)


def _shares(fields: Fields, posteriors: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """The log of each link's share in the posterior of its source."""
    logs = _logs(fields, "p", posteriors).clip(LOG_FLOOR, -LOG_FLOOR)
    return logs - np.log(np.bincount(sources, np.exp(logs))[sources])


def _logs(fields: Fields, name: str, probabilities: np.ndarray) -> np.ndarray:
    if (negative := fields.links[probabilities < 0]).size:
        raise InputError(f"{name}= must be a probability here, not a log", line=int(negative[0]) + 1)
    with np.errstate(divide="ignore"):
        return np.log(probabilities)
