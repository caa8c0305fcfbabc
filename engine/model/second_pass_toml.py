"""The `[second_pass]` table of model.toml, and the form that the weights of both passes have there."""

import re
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from ..errors import InputError
from .features import Feature, Kind
from .second_pass import MAX_LIST_SIZE, Extra, Over, SecondPass, Weighted, second_weights
from .toml_table import TomlTable

_LEARNT = "tagger_checksum"


def weights_table(weighted: Weighted) -> dict[str, Any]:
    return {name: values if len(values) > 1 else values[0] for name, values in weighted.by_name().items()}


def read_weights(owner: TomlTable, features: tuple[Feature, ...]) -> np.ndarray:
    table = owner.table("weights")
    weights = [weight for feature in features for weight in table.weights(feature.name, feature.size)]
    table.finish()
    return np.array(weights)


def second_pass_table(first: Weighted, second: SecondPass, checksums: list[str]) -> dict[str, Any]:
    """`checksums` are those of the LMs' files, and then that of a learnt tagger's."""
    features = [
        {key: value for key, value in extra._asdict().items() if value} | {"checksum": checksum}
        for extra, checksum in zip(second.extras, checksums, strict=False)
    ]
    table = {"nbest": int(second.nbest), "features": features}
    if second.tagger:
        table |= {"tagger": second.tagger} if isinstance(second.tagger, str) else {_LEARNT: checksums[-1]}
    return (
        table if second.weights is None else table | {"weights": weights_table(second_weights(first, second))}
    )


def read_second_pass(table: TomlTable, first: Weighted) -> tuple[SecondPass, list[str]]:
    """The second pass without its LMs or a learnt tagger, and the checksums of their files."""
    names = [feature.name for feature in first.layout]
    backoffs: dict[str, Over | None] = {name: None for name, kind, _ in first.layout if kind == Kind.LM}
    extras, checksums = [], []
    for entry in table.tables("features"):
        extra = Extra(entry.take("name", str), *(entry.optional(key, str) for key in Extra._fields[1:]))
        if extra.name in names:
            raise entry.error("name", f"must be used once, not {extra.name!r} again")
        if extra.backoff not in (None, *backoffs):
            raise entry.error("backoff", f"must name a back-off LM that comes earlier, not {extra.backoff!r}")
        if extra.over not in (None, *get_args(Over)):
            raise entry.error("over", f"must be one of {', '.join(get_args(Over))}, or be left out")
        if extra.backoff and extra.over != backoffs[extra.backoff]:
            raise entry.error("over", f"must be the same as for {extra.backoff}")
        checksums.append(_checksum(entry, "checksum"))
        entry.finish()
        names.append(extra.name)
        backoffs |= {} if extra.backoff else {extra.name: extra.over}
        extras.append(extra)
    tagger = table.optional("tagger", str)
    if _LEARNT in table.values and not tagger:
        checksums.append(_checksum(table, _LEARNT))
    second = SecondPass(tuple(extras), (), table.integer("nbest", 1, MAX_LIST_SIZE), tagger=tagger)
    try:
        layout = second_weights(first, second).layout
    except InputError as error:
        raise table.error("features:", error.message) from None
    if "weights" in table.values:
        second = replace(second, weights=read_weights(table, layout))
    table.finish()
    return second, checksums


def _checksum(table: TomlTable, key: str) -> str:
    if not re.fullmatch("[0-9a-f]{8}", checksum := table.take(key, str)):
        raise table.error(key, f"must be 8 hexadecimal digits, not {checksum!r}")
    return checksum
