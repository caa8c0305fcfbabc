"""Checked reading of a TOML file that people edit."""

import tomllib
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import read_block

MAX_WEIGHT = 1e6
TOML_ERRORS = (ValueError, RecursionError)
"""What tomllib raises. A number of thousands of digits gives a plain ValueError."""

EXPECTED = {
    str: "text in quotes",
    bool: "true or false",
    int: "a whole number",
    list: "a list",
    dict: "a table",
}


def read_toml(path: Path) -> dict[str, Any]:
    text = read_block(path).decode()
    try:
        return tomllib.loads(text)
    except TOML_ERRORS as error:
        raise InputError(f"not valid TOML: {error}; mend it, or copy the file again", path) from None


class TomlTable:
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
            raise self.error(key, f"must be {EXPECTED[kind]}, not {value!r}")
        return value

    def table(self, key: str) -> "TomlTable":
        return TomlTable(self.take(key, dict), self.path, f"{self.prefix}{key}.")

    def tables(self, key: str) -> list["TomlTable"]:
        return [TomlTable({key: entry}, self.path, self.prefix).table(key) for entry in self.take(key, list)]

    def optional(self, key: str, kind: type) -> Any:
        return self.take(key, kind) if key in self.values else None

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
