"""The `[second_pass]` table of model.toml, and the form that the weights of both passes have there."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from ..errors import InputError
from .features import Feature, Kind
from .second_pass import MAX_LIST_SIZE, Extra, SecondPass, Weighted, second_weights
from .toml_table import TomlTable


def weights_table(weighted: Weighted) -> dict[str, Any]:
    return {name: values if len(values) > 1 else values[0] for name, values in weighted.by_name().items()}


def read_weights(owner: TomlTable, features: tuple[Feature, ...]) -> np.ndarray:
    table = owner.table("weights")
    weights = [weight for feature in features for weight in table.weights(feature.name, feature.size)]
    table.finish()
    return np.array(weights)


def second_pass_table(first: Weighted, second: SecondPass, checksums: list[str]) -> dict[str, Any]:
    features = [
        {key: value for key, value in extra._asdict().items() if value} | {"checksum": checksum}
        for extra, checksum in zip(second.extras, checksums, strict=True)
    ]
    table = {"nbest": int(second.nbest), "features": features}
    return (
        table if second.weights is None else table | {"weights": weights_table(second_weights(first, second))}
    )


def read_second_pass(table: TomlTable, first: Weighted) -> tuple[SecondPass, list[str]]:
    """The second pass without its LMs, and the checksums of their files."""
    names = [feature.name for feature in first.layout]
    backoffs = [feature.name for feature in first.layout if feature.kind == Kind.LM]
    extras, checksums = [], []
    for entry in table.tables("features"):
        extra = Extra(
            entry.take("name", str), entry.optional("replaces", str), entry.optional("backoff", str)
        )
        if extra.name in names:
            raise entry.error("name", f"must be used once, not {extra.name!r} again")
        if extra.backoff not in (None, *backoffs):
            raise entry.error("backoff", f"must name a back-off LM that comes earlier, not {extra.backoff!r}")
        if not re.fullmatch("[0-9a-f]{8}", checksum := entry.take("checksum", str)):
            raise entry.error("checksum", f"must be 8 hexadecimal digits, not {checksum!r}")
        entry.finish()
        names.append(extra.name)
        backoffs += [] if extra.backoff else [extra.name]
        extras.append(extra)
        checksums.append(checksum)
    second = SecondPass(tuple(extras), (), table.integer("nbest", 1, MAX_LIST_SIZE))
    try:
        layout = second_weights(first, second).layout
    except InputError as error:
        raise table.error("features:", error.message) from None
    if "weights" in table.values:
        second = replace(second, weights=read_weights(table, layout))
    table.finish()
    return second, checksums
