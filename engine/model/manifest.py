"""model.toml: all that a model folder holds besides tensors. People edit it, so every value is checked."""

import logging
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tomli_w

from ..errors import InputError
from ..files import open_output
from ..formats.phrase_pairs import REORDERING_SCORES
from ..text.settings import TextSettings
from .features import REPEATED_KINDS, Feature, Kind
from .model import MAX_DISTORTION, Model
from .second_pass import SecondPass, Weighted
from .second_pass_toml import read_second_pass, read_weights, second_pass_table, weights_table
from .text_toml import read_text, text_table
from .toml_table import TomlTable, read_toml

FORMAT = 1
MAX_TABLES = 64
MANIFEST = "model.toml"
FIXED_SIZES = {
    Kind.REORDERING: REORDERING_SCORES,
    **dict.fromkeys((Kind.LM, Kind.DISTORTION, Kind.WORD_PENALTY, Kind.PHRASE_PENALTY), 1),
}
"""The number of columns of each kind of feature that has no choice."""

log = logging.getLogger(__name__)


class Manifest(NamedTuple):
    """`settings` are fields of `Model`. `text` lacks the truecaser itself; `truecase` tells of one.

    `second_pass` lacks its LMs; `second_checksums` names their files.
    """

    features: tuple[Feature, ...]
    settings: dict[str, Any]
    text: TextSettings | None
    truecase: bool
    checksums: dict[str, str]
    second_pass: SecondPass | None
    second_checksums: list[str]


def write_manifest(
    model: Model, checksums: dict[str, str], second_checksums: list[str], folder: Path
) -> None:
    document: dict[str, Any] = {"format": FORMAT}
    if model.text:
        document["text"] = text_table(model.text)
    document["search"] = {
        "table_limit": list(map(int, model.table_limits))
        if len(model.tables) > 1
        else int(model.table_limits[0]),
        "distortion_limit": int(model.distortion_limit),
        "early_distortion": bool(model.early_distortion),
    }
    document["first_pass"] = _first_pass(model)
    document |= _second_pass(model, second_checksums)
    document["features"] = _feature_tables(model)
    document["checksums"] = checksums
    _write(document, folder / MANIFEST)


def write_weights(model: Model, folder: Path) -> None:
    stored, document = _stored_for(model, folder), read_toml(folder / MANIFEST)
    changed = not np.array_equal(stored.settings["weights"], model.weights)
    undone = changed and document.get("second_pass", {}).pop("weights", None)
    _write(
        document | {"first_pass": _first_pass(model), "features": _feature_tables(model)}, folder / MANIFEST
    )
    if undone:
        log.warning("The second pass follows the first pass's new weights until it is tuned again.")


def write_second_pass(model: Model, checksums: list[str], folder: Path) -> None:
    _stored_for(model, folder)
    document = read_toml(folder / MANIFEST)
    document.pop("second_pass", None)
    _write(document | _second_pass(model, checksums), folder / MANIFEST)


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        found = (
            f"this is not a model folder: it has no {MANIFEST}" if folder.exists() else "no such model folder"
        )
        raise InputError(f"{found}; `phrasebeam import` makes one from a moses.ini", folder)
    return _checked(read_toml(path), path)


def _stored_for(model: Model, folder: Path) -> Manifest:
    stored = read_manifest(folder)
    # Tuning on lattices adds the input features.
    without_input = tuple(feature for feature in model.features if feature.kind != Kind.INPUT)
    if stored.features not in (model.features, without_input):
        raise InputError("this model has other features, so the weights do not fit it", folder / MANIFEST)
    return stored


def _feature_tables(model: Model) -> list[dict[str, Any]]:
    return [{"name": name, "kind": kind.value, "size": size} for name, kind, size in model.features]


def _first_pass(model: Model) -> dict[str, Any]:
    count = {"real_word_count": model.real_word_count} if model.input_scores else {}
    return {"unknown_weight": float(model.unknown_weight), **count, "weights": weights_table(model.weighted)}


def _second_pass(model: Model, checksums: list[str]) -> dict[str, Any]:
    second = model.second_pass
    return {"second_pass": second_pass_table(model.weighted, second, checksums)} if second else {}


def _write(document: dict[str, Any], path: Path) -> None:
    _checked(document, path)  # Never store a model that would not load.
    with open_output(path) as file:
        tomli_w.dump(document, file)


def _checked(document: dict[str, Any], path: Path) -> Manifest:
    root = TomlTable(document, path)
    if (version := root.integer("format", 1)) > FORMAT:
        raise InputError(
            f"the model has format {version}, but this phrasebeam reads up to {FORMAT}; upgrade it", path
        )
    features = _features(root)
    settings = _search(root.table("search"), features) | _weights(root.table("first_pass"), features)
    text, truecase = read_text(root.table("text")) if "text" in document else (None, False)
    checksums = root.take("checksums", dict)
    first = Weighted(features, settings["weights"])
    second = read_second_pass(root.table("second_pass"), first) if "second_pass" in document else (None, [])
    root.finish()
    return Manifest(features, settings, text, truecase, checksums, *second)


def _features(root: TomlTable) -> tuple[Feature, ...]:
    features: list[Feature] = []
    for table in root.tables("features"):
        name, kind = table.take("name", str), table.take("kind", str)
        if kind not in list(Kind):
            raise table.error("kind", f"must be one of {', '.join(Kind)}, not {kind!r}")
        if name.split() != [name] or "=" in name or name in [feature.name for feature in features]:
            raise table.error("name", f"must be one word, used once and without `=`, not {name!r}")
        fixed = FIXED_SIZES.get(kind)
        size = table.integer("size", fixed, fixed) if fixed else table.integer("size", 1)
        features.append(Feature(name, Kind(kind), size))
        table.finish()
    counts = Counter(feature.kind for feature in features)
    if not counts[Kind.PHRASE_TABLE] or any(counts[kind] > 1 for kind in Kind if kind not in REPEATED_KINDS):
        raise root.error(
            "features", "must have a phrase table, and only tables and LMs may come more than once"
        )
    if counts[Kind.PHRASE_TABLE] > MAX_TABLES:
        raise root.error("features", f"may have at most {MAX_TABLES} phrase tables")
    return tuple(features)


def _search(table: TomlTable, features: tuple[Feature, ...]) -> dict[str, Any]:
    settings = {
        "table_limit": _table_limit(table, [feature.kind for feature in features].count(Kind.PHRASE_TABLE)),
        "distortion_limit": table.integer("distortion_limit", 0, MAX_DISTORTION),
        "early_distortion": table.take("early_distortion", bool),
    }
    table.finish()
    return settings


def _table_limit(table: TomlTable, tables: int) -> int | tuple[int, ...]:
    key = "table_limit"
    if tables == 1 or not isinstance(table.values.get(key), list):
        return table.integer(key, 0)
    if len(limits := table.take(key)) != tables:
        raise table.error(key, f"must be one number, or a list of one for each of the {tables} phrase tables")
    return tuple(TomlTable({key: limit}, table.path, table.prefix).integer(key, 0) for limit in limits)


def _weights(table: TomlTable, features: tuple[Feature, ...]) -> dict[str, Any]:
    weights = read_weights(table, features)
    (unknown_weight,) = table.weights("unknown_weight", 1)
    inputs = [size for _, kind, size in features if kind == Kind.INPUT]
    count = bool(inputs) and table.take("real_word_count", bool)
    if count and inputs == [1]:
        raise table.error("real_word_count", "needs an input feature with a column to spare")
    table.finish()
    return {"weights": weights, "unknown_weight": unknown_weight, "real_word_count": count}
