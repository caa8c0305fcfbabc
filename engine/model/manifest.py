"""model.toml: all that a model folder holds besides tensors. People edit it, so every value is checked."""

import tomllib
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tomli_w

from ..errors import InputError
from ..files import open_output, read_block
from ..text.settings import TextSettings
from .features import Feature, Kind
from .model import MAX_DISTORTION, Model
from .phrases import ORIENTATIONS

FORMAT = 1
MANIFEST = "model.toml"
MAX_WEIGHT = 1e6
FIXED_SIZES = {
    Kind.REORDERING: 2 * ORIENTATIONS,
    **dict.fromkeys((Kind.LM, Kind.DISTORTION, Kind.WORD_PENALTY, Kind.PHRASE_PENALTY), 1),
}
"""The number of columns of each kind of feature that has no choice."""

_TEXT_FIELDS = {
    **dict.fromkeys(("source_lang", "target_lang"), str),
    **dict.fromkeys(("normalize", "escape", "lowercase", "split_hyphens"), bool),
}
_EXPECTED = {
    str: "text in quotes",
    bool: "true or false",
    int: "a whole number",
    list: "a list",
    dict: "a table",
}


class Manifest(NamedTuple):
    """`settings` are fields of `Model`. `text` lacks the truecaser itself; `truecase` tells of one."""

    features: tuple[Feature, ...]
    settings: dict[str, Any]
    text: TextSettings | None
    truecase: bool
    checksums: dict[str, str]


def write_manifest(model: Model, checksums: dict[str, str], folder: Path) -> None:
    document: dict[str, Any] = {"format": FORMAT}
    if model.text:
        document["text"] = {name: getattr(model.text, name) for name in _TEXT_FIELDS}
        document["text"]["truecase"] = model.text.truecase is not None
    document["search"] = {
        "table_limit": int(model.table_limit),
        "distortion_limit": int(model.distortion_limit),
        "early_distortion": bool(model.early_distortion),
    }
    document["first_pass"] = _first_pass(model)
    document["features"] = [
        {"name": name, "kind": kind.value, "size": size} for name, kind, size in model.features
    ]
    document["checksums"] = checksums
    _write(document, folder / MANIFEST)


def write_weights(model: Model, folder: Path) -> None:
    if read_manifest(folder).features != model.features:
        raise InputError("this model has other features, so the weights do not fit it", folder / MANIFEST)
    _write(_read(folder / MANIFEST) | {"first_pass": _first_pass(model)}, folder / MANIFEST)


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        found = (
            f"this is not a model folder: it has no {MANIFEST}" if folder.exists() else "no such model folder"
        )
        raise InputError(f"{found}; `phrasebeam import` makes one from a moses.ini", folder)
    return _checked(_read(path), path)


def weights_by_feature(model: Model) -> dict[str, list[float]]:
    ends = np.cumsum([feature.size for feature in model.features])
    parts = np.split(np.asarray(model.weights, np.float64), ends[:-1])
    return {feature.name: part.tolist() for feature, part in zip(model.features, parts, strict=True)}


def _first_pass(model: Model) -> dict[str, Any]:
    weights = {
        name: values if len(values) > 1 else values[0] for name, values in weights_by_feature(model).items()
    }
    return {"unknown_weight": float(model.unknown_weight), "weights": weights}


def _write(document: dict[str, Any], path: Path) -> None:
    _checked(document, path)  # Never store a model that would not load.
    with open_output(path) as file:
        tomli_w.dump(document, file)


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_block(path).decode())
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not valid TOML: {error}; mend it, or copy the file again", path) from None


class _Table:
    """A TOML table whose values are taken out one by one, so that a misspelt key is left over."""

    def __init__(self, values: dict[str, Any], path: Path, prefix: str = ""):
        self.values, self.path, self.prefix = dict(values), path, prefix

    def error(self, key: str, problem: str) -> InputError:
        return InputError(f"{self.prefix}{key} {problem}", self.path)

    def take(self, key: str, kind: type = object) -> Any:
        if key not in self.values:
            raise self.error(key, "is missing; put it back, or copy the file again")
        value = self.values.pop(key)
        if kind is not object and type(value) is not kind:
            raise self.error(key, f"must be {_EXPECTED[kind]}, not {value!r}")
        return value

    def table(self, key: str) -> "_Table":
        return _Table(self.take(key, dict), self.path, f"{self.prefix}{key}.")

    def integer(self, key: str, least: int, most: int = (1 << 31) - 1) -> int:
        if not least <= (value := self.take(key, int)) <= most:
            raise self.error(key, f"must be from {least} to {most}, not {value}")
        return value

    def weights(self, key: str, count: int) -> list[float]:
        given = self.take(key)
        values = given if isinstance(given, list) else [given]
        if len(values) != count or not all(type(v) in (int, float) and abs(v) <= MAX_WEIGHT for v in values):
            expected = "a number" if count == 1 else f"a list of {count} numbers"
            raise self.error(key, f"must be {expected} within ±{MAX_WEIGHT:,.0f}, not {given!r}")
        return [float(value) for value in values]

    def finish(self) -> None:
        for key in self.values:
            raise self.error(key, "is not known; mend its spelling, or remove it")


def _checked(document: dict[str, Any], path: Path) -> Manifest:
    root = _Table(document, path)
    if (version := root.integer("format", 1)) > FORMAT:
        raise InputError(
            f"the model has format {version}, but this phrasebeam reads up to {FORMAT}; upgrade it", path
        )
    features = _features(root)
    settings = _search(root.table("search")) | _weights(root.table("first_pass"), features)
    text, truecase = _text(root.table("text")) if "text" in document else (None, False)
    checksums = root.take("checksums", dict)
    root.finish()
    return Manifest(features, settings, text, truecase, checksums)


def _features(root: _Table) -> tuple[Feature, ...]:
    features: list[Feature] = []
    for entry in root.take("features", list):
        table = _Table({"features": entry}, root.path).table("features")
        name, kind = table.take("name", str), table.take("kind", str)
        if kind not in list(Kind):
            raise table.error("kind", f"must be one of {', '.join(Kind)}, not {kind!r}")
        if name.split() != [name] or "=" in name or name in [feature.name for feature in features]:
            raise table.error("name", f"must be one word, used once and without `=`, not {name!r}")
        fixed = FIXED_SIZES.get(kind)
        size = table.integer("size", fixed, fixed) if fixed else table.integer("size", 1)
        features.append(Feature(name, Kind(kind), size))
        table.finish()
    counts = Counter(feature.kind for feature in features if feature.kind != Kind.LM)
    if Kind.PHRASE_TABLE not in counts or max(counts.values()) > 1:
        raise root.error("features", "must have a phrase table, and only LMs may come more than once")
    return tuple(features)


def _search(table: _Table) -> dict[str, Any]:
    settings = {
        "table_limit": table.integer("table_limit", 0),
        "distortion_limit": table.integer("distortion_limit", 0, MAX_DISTORTION),
        "early_distortion": table.take("early_distortion", bool),
    }
    table.finish()
    return settings


def _weights(table: _Table, features: tuple[Feature, ...]) -> dict[str, Any]:
    by_name = table.table("weights")
    weights = [weight for feature in features for weight in by_name.weights(feature.name, feature.size)]
    (unknown_weight,) = table.weights("unknown_weight", 1)
    by_name.finish()
    table.finish()
    return {"weights": np.array(weights), "unknown_weight": unknown_weight}


def _text(table: _Table) -> tuple[TextSettings, bool]:
    text = TextSettings(**{name: table.take(name, kind) for name, kind in _TEXT_FIELDS.items()})
    for name in ("source_lang", "target_lang"):
        if not getattr(text, name).strip():
            raise table.error(name, 'must name a language, such as "fr"')
    truecase = table.take("truecase", bool)
    table.finish()
    return text, truecase
