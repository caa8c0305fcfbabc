"""Which features of moses.ini are supported, and with which arguments."""

import re
from pathlib import Path
from typing import NamedTuple

from ..formats.moses_ini import FeatureLine, MosesIni
from .features import REPEATED_KINDS, Feature, Kind
from .manifest import FIXED_SIZES
from .toml_table import MAX_WEIGHT

UNKNOWN_WORD_PENALTY = "UnknownWordPenalty"
MOSES_TYPES = {
    Kind.PHRASE_TABLE: "PhraseDictionaryMemory",
    Kind.REORDERING: "LexicalReordering",
    Kind.LM: "KENLM",
    Kind.DISTORTION: "Distortion",
    Kind.WORD_PENALTY: "WordPenalty",
    Kind.PHRASE_PENALTY: "PhrasePenalty",
    Kind.INPUT: "InputFeature",
}
_KINDS = {name: kind for kind, name in MOSES_TYPES.items()} | {"SRILM": Kind.LM, "IRSTLM": Kind.LM}
_BINARISED = {"PhraseDictionaryCompact", "PhraseDictionaryBinary", "PhraseDictionaryOnDisk", "ProbingPT"}

_ANY = (".*", "")
_COUNT = (r"\d{1,9}", "expected a whole number")
_POSITIVE = (r"[1-9]\d{0,8}", "expected a whole number above 0")
_FACTOR = ("0", "factored models are not supported; supply one trained on plain words")
_OFF = ("0|false|no", "this is not supported; remove it and its weight, then tune the model again")
# For each argument, the values that we can follow, and what to say about others.
_SHARED_ARGUMENTS = {
    "num-features": _POSITIVE,
    **dict.fromkeys(("tuneable", "tuneable-components", "verbosity", "filterable"), _ANY),
}
_TABLE_ARGUMENTS = {"path": _ANY, "input-factor": _FACTOR, "output-factor": _FACTOR}
_ARGUMENTS: dict[Kind | None, dict[str, tuple[str, str]]] = {
    Kind.PHRASE_TABLE: {**_TABLE_ARGUMENTS, "table-limit": _COUNT, "cache-size": _ANY},
    Kind.REORDERING: {
        **_TABLE_ARGUMENTS,
        "type": (
            "((wbe|phrase)-)?msd-bidirectional-fe(-allff)?",
            "only wbe-msd-bidirectional-fe is supported; supply such a table, or remove the feature",
        ),
        "default-scores": ("1(,1){5}", "missing pairs always score 0; remove it, or add them to the table"),
        "property-index": ("", "supply the text reordering table with path= instead"),
    },
    Kind.LM: {
        "path": _ANY,
        "factor": _FACTOR,
        "order": _POSITIVE,
        "lazyken": _ANY,
        "load": _ANY,
        "oov-feature": _OFF,
    },
    Kind.INPUT: {"num-input-features": _POSITIVE, "real-word-count": ("[01]", "it must be 0 or 1")},
}


class MosesFeature(NamedTuple):
    """A checked line of [feature], with its weights and its file, if it has one."""

    feature: Feature
    line: FeatureLine
    weights: list[float]
    file: Path | None


def read_features(ini: MosesIni) -> tuple[list[MosesFeature], float]:
    """The features that have columns, in order, and the weight of the unknown-word penalty."""
    lines = ini.features()
    for index, line in enumerate(lines):
        _check_line(ini, line, lines[:index])
    if not any(_KINDS.get(line.type) == Kind.PHRASE_TABLE for line in lines):
        raise ini.error("[feature] has no phrase table; add a PhraseDictionaryMemory line")
    weights = _weights(ini, lines)
    features: list[MosesFeature] = []
    unknown_weight = 1.0
    for line in lines:
        if line.type == UNKNOWN_WORD_PENALTY:
            (unknown_weight,) = weights[line.name]
        else:
            feature = Feature(line.name, _KINDS[line.type], len(weights[line.name]))
            features.append(MosesFeature(feature, line, weights[line.name], _file(ini, line, features)))
    return features, unknown_weight


def counts_real_words(line: FeatureLine) -> bool:
    return line.arguments.get("real-word-count") == "1"


def _check_line(ini: MosesIni, line: FeatureLine, earlier: list[FeatureLine]) -> None:
    if line.type in _BINARISED:
        remedy = "name the text table that it was made from, as PhraseDictionaryMemory"
        raise ini.error(f"{line.type} is a binarised table; {remedy}", line.number)
    kind = _KINDS.get(line.type)
    if kind is None and line.type != UNKNOWN_WORD_PENALTY:
        remedy = "remove it and its weights, then tune the model again"
        raise ini.error(f"the feature {line.type} is not supported; {remedy}", line.number)
    for other in earlier:
        if other.name == line.name:
            raise ini.error(f"two features are named {line.name}; rename one", line.number)
        if other.type == line.type and kind not in REPEATED_KINDS:
            raise ini.error(f"only one {line.type} is supported; merge them, or remove one", line.number)
    if kind == Kind.REORDERING and "type" not in line.arguments:
        raise ini.error(f"{line.name} needs a type, such as type=wbe-msd-bidirectional-fe", line.number)
    rules = _SHARED_ARGUMENTS | _ARGUMENTS.get(kind, {})
    for key, value in line.arguments.items():
        allowed, why = rules.get(key, ("", "this is not supported; remove it to import the model without it"))
        if not re.fullmatch(allowed, value):
            raise ini.error(f"{line.name} has {key}={value}: {why}", line.number)


def _weights(ini: MosesIni, lines: list[FeatureLine]) -> dict[str, list[float]]:
    given, weights = ini.weights(), {}
    for line in lines:
        if line.name not in given and line.type != UNKNOWN_WORD_PENALTY:
            raise ini.error(f"{line.name} has no weights; add `{line.name}= ...` to [weight]", line.number)
        weights[line.name], number = given.pop(line.name, ([1.0], line.number))
        if max(map(abs, weights[line.name])) > MAX_WEIGHT:
            raise ini.error(f"weights must lie within ±{MAX_WEIGHT:,.0f}; scale them all down", number)
        count, kind = len(weights[line.name]), _KINDS.get(line.type)
        stated = [
            int(line.arguments[key]) + (key == "num-input-features" and counts_real_words(line))
            for key in ("num-features", "num-input-features")
            if key in line.arguments
        ]
        for size in [FIXED_SIZES.get(kind, count) if kind else 1, *stated]:
            if size != count:
                found = f"{line.name} has {size} score(s) but {count} weight(s)"
                raise ini.error(f"{found}; mend this line or its num-features", number)
    for name, (_, number) in given.items():
        raise ini.error(f"{name} names no feature; mend its spelling, or remove the line", number)
    return weights


def _file(ini: MosesIni, line: FeatureLine, earlier: list[MosesFeature]) -> Path | None:
    if "path" not in _ARGUMENTS.get(_KINDS[line.type], {}):
        return None
    file = ini.find_file(line)
    for other in earlier:
        if other.file == file and Path(other.line.arguments["path"]) != Path(line.arguments["path"]):
            raise ini.error(
                f"{other.line.name} and {line.name} would both be {file}; mend their paths", line.number
            )
    return file
