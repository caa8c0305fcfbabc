"""Features as Moses's tuning scripts see them: their order, which are tuned, and other weights for them."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..formats.moses_ini import SWITCH_VALUES, FeatureLine, MosesIni
from ..model.features import Kind
from ..model.moses import MosesModel
from ..model.moses_features import UNKNOWN_WORD_PENALTY
from ..model.toml_table import MAX_WEIGHT
from .parameters import Parameters

_STATEFUL = (Kind.LM, Kind.DISTORTION, Kind.REORDERING)
_NEGLIGIBLE = 1e-12


class ListedFeature(NamedTuple):
    """`columns` are the model's; the unknown-word penalty has the one after them all.

    tuned: a switch for each column, or none at all for a feature with `tuneable=false`.
    """

    name: str
    columns: range
    tuned: list[bool]

    @property
    def tuned_columns(self) -> list[int]:
        return [column for column, tuned in zip(self.columns, self.tuned, strict=False) if tuned]


def listed_features(ini: MosesIni, model: MosesModel) -> list[ListedFeature]:
    """In Moses's order: those that look across phrases come first."""
    columns, used = {}, 0
    for name, _, size in (part.feature for part in model.parts):
        columns[name], used = range(used, used + size), used + size
    stateful = {part.feature.name for part in model.parts if part.feature.kind in _STATEFUL}
    features = []
    for line in sorted(ini.features(), key=lambda line: line.name not in stateful):
        own = columns.get(line.name, range(used, used + 1))
        features.append(ListedFeature(line.name, own, _tuned(ini, line, len(own))))
    return features


def weights_of(parameters: Parameters, model: MosesModel, features: list[ListedFeature]) -> np.ndarray:
    """For all `columns`: those of moses.ini, unless they are overwritten. An `x` keeps one."""
    weights = np.append(model.fields["weights"], model.fields["unknown_weight"])
    columns = {feature.name: feature.columns for feature in features}
    for name, values in _overwritten(parameters).items():
        if name not in columns:
            raise parameters.error("weight-overwrite", f"{name} is none of {', '.join(columns)}")
        if len(values) != len(columns[name]):
            raise parameters.error(
                "weight-overwrite", f"{name} needs {len(columns[name])} weight(s), not {len(values)}"
            )
        for column, text in zip(columns[name], values, strict=True):
            weights[column] = weights[column] if text == "x" else _weight(parameters, text)
    return weights


def weight_fields(weights: np.ndarray) -> dict[str, Any]:
    """Of `Model`. Lists count the copied words from their cost, so that is never quite 0."""
    return {"weights": weights[:-1], "unknown_weight": float(weights[-1]) or _NEGLIGIBLE}


def show_weights(features: list[ListedFeature], weights: np.ndarray) -> str:
    lines = []
    for name, columns, tuned in features:
        pairs = zip(weights[columns], tuned, strict=False)
        values = " ".join(f"{weight:f}" if on else "UNTUNEABLECOMPONENT" for weight, on in pairs)
        lines.append(f"{name}= {values}\n" if tuned else f"{name} UNTUNEABLE\n")
    return "".join(lines)


def _tuned(ini: MosesIni, line: FeatureLine, size: int) -> list[bool]:
    def switches(key: str, default: bool, count: int) -> list[bool]:
        if key not in line.arguments:
            return [default] * count
        texts = line.arguments[key].lower().split(",")
        if len(texts) != count or not SWITCH_VALUES.keys() >= set(texts):
            raise ini.error(f"{key}= of {line.name} needs {count} of true or false", line.number)
        return [SWITCH_VALUES[text] for text in texts]

    (tuneable,) = switches("tuneable", line.type != UNKNOWN_WORD_PENALTY, 1)
    return switches("tuneable-components", True, size) if tuneable else []


def _overwritten(parameters: Parameters) -> dict[str, list[str]]:
    given: dict[str, list[str]] = {}
    values = None
    for word in " ".join(parameters.values("weight-overwrite")).replace("=", "= ").split():
        if word.endswith("="):
            values = given[word[:-1]] = []
        elif values is None:
            raise parameters.error(
                "weight-overwrite", "give names and weights, as in 'LM0= 0.5 TM0= 0.2 0.3'"
            )
        else:
            values.append(word)
    return given


def _weight(parameters: Parameters, text: str) -> float:
    try:
        weight = float(text)
    except ValueError:
        weight = math.nan
    if not abs(weight) <= MAX_WEIGHT:
        raise parameters.error("weight-overwrite", f"{text!r} is not a number within ±{MAX_WEIGHT:,.0f}")
    return weight
