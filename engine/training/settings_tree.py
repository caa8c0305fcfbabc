"""Layers of nested settings, checked against dataclasses. An error names the place that set the value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from difflib import get_close_matches
from functools import reduce
from numbers import Integral
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from ..errors import InputError
from ..model.toml_table import EXPECTED

Key = tuple[str, ...]
Table = dict[str, Any]

_EXPECTED = EXPECTED | {Path: "a file's name in quotes", float: "a number"}


class Layer(NamedTuple):
    """`error` makes the error for a key and its problem, such as "must be a number"."""

    values: Table
    error: Callable[[Key, str], InputError]


@dataclass(frozen=True)
class Within:
    """For `Annotated`: the range of a number."""

    least: float
    most: float = float("inf")

    def __str__(self) -> str:
        return f"{self.least} or more" if self.most == float("inf") else f"from {self.least} to {self.most}"


def nested(key: Sequence[str], value: Any) -> Table:
    return reduce(lambda inner, name: {name: inner}, reversed(key), value)


def merged(lower: Any, upper: Any) -> Any:
    """Tables merge key by key. Any other value replaces the one below it."""
    if isinstance(lower, dict) and isinstance(upper, dict):
        return lower | {name: merged(lower.get(name), value) for name, value in upper.items()}
    return lower if isinstance(lower, dict) and upper is True else upper


def depth_in(values: Any, key: Key) -> int:
    """How many of the key's first parts are there."""
    return (
        1 + depth_in(values[key[0]], key[1:]) if key and isinstance(values, dict) and key[0] in values else 0
    )


def nearest(name: str, choices: Sequence[str]) -> str:
    """The remedy for a name that is none of the choices."""
    if close := get_close_matches(name.lower(), choices, 1):
        return f"did you mean {close[0]}?"
    return f"choose from {', '.join(choices)}" if choices else "there are none"


class SettingsTree:
    """Later layers win. `false` switches off what is optional; `true` stands for a table of defaults."""

    def __init__(self, layers: Sequence[Layer], schema: type):
        self.values: Table = reduce(merged, (layer.values for layer in layers))
        self._layers, self._schema = layers, schema

    def error(self, key: Key | str, problem: str) -> InputError:
        parts = tuple(key.split(".")) if isinstance(key, str) else key
        setters = self._setters(parts)
        layer = setters[-1] if setters else max(self._layers, key=lambda one: depth_in(one.values, parts))
        return layer.error(parts, problem)

    def read(self, place: Callable[[Key, str], Path]) -> Any:
        """An instance of the schema. `place` turns a file's name into its path; a Path stays as it is."""
        self._place = place
        return self._value(self._schema, self.values, ())

    def _value(self, hint: Any, value: Any, key: Key) -> Any:
        origin, arguments = get_origin(hint), get_args(hint)
        if origin in (Union, UnionType):
            (given,) = set(arguments) - {NoneType}
            return None if value is False or value is None else self._value(given, value, key)
        if origin is Annotated:
            number, within = self._value(arguments[0], value, key), arguments[1]
            if not within.least <= number <= within.most:
                raise self.error(key, f"must be {within}, not {value}")
            return number
        if origin is Literal:
            if value not in arguments:
                raise self.error(key, f"cannot be {value!r}; choose from {', '.join(arguments)}")
            return value
        if origin is tuple:
            values = value if isinstance(value, list | tuple) else [] if value is False else [value]
            return tuple(self._value(arguments[0], one, key) for one in values)
        if origin is dict:
            return self._entries(arguments[1], self._value(dict, value, key), key)
        if isinstance(hint, type) and is_dataclass(hint):
            return self._record(hint, self._value(dict, {} if value is True else value, key), key)
        return self._scalar(hint, value, key)

    def _scalar(self, kind: type, value: Any, key: Key) -> Any:
        if kind is Path and isinstance(value, str | Path):
            return self._place(key, value) if isinstance(value, str) else value
        if kind in (int, float) and isinstance(value, Integral) and not isinstance(value, bool):
            return kind(value)
        if not isinstance(value, kind) or isinstance(value, bool) != (kind is bool):
            shown = str(value).lower() if isinstance(value, bool) else repr(value)
            raise self.error(key, f"must be {_EXPECTED[kind]}, not {shown}")
        return value

    def _entries(self, hint: Any, table: Table, key: Key) -> Table:
        """A table whose keys are names of the user's own. Switching off one that was never on is a slip."""
        given = {name: value for name, value in table.items() if value is not False}
        for name in table.keys() - given.keys():
            if all(value is False for value in self._settings_of((*key, name))):
                raise self.error((*key, name), f"is not there to switch off; {nearest(name, list(given))}")
        return {name: self._value(hint, value, (*key, name)) for name, value in given.items()}

    def _settings_of(self, key: Key) -> list[Any]:
        return [reduce(dict.__getitem__, key, layer.values) for layer in self._setters(key)]

    def _setters(self, key: Key) -> list[Layer]:
        return [layer for layer in self._layers if depth_in(layer.values, key) == len(key)]

    def _record(self, schema: Any, table: Table, key: Key) -> Any:
        hints = get_type_hints(schema, include_extras=True)
        for name in table:
            if name not in hints:
                raise self.error((*key, name), f"is not known; {self._remedy(name, list(hints))}")
        values = {name: self._value(hints[name], value, (*key, name)) for name, value in table.items()}
        try:
            return schema(**values)
        except InputError as error:
            raise self.error(key, f"is wrong: {error.message}") from None

    def _remedy(self, name: str, siblings: list[str]) -> str:
        """A key may be misspelt, or stand under the wrong heading, or be spelt like an option."""
        plain = name.lower().replace("-", "_")
        known = all_keys(self._schema)
        meant = [key for key in known if plain in (key[-1], "_".join(key[-2:]))]
        if meant and plain not in siblings:
            return f"did you mean {' or '.join('.'.join(key) for key in meant)}?" + (
                " It must stand above all [headings]." if len(meant[0]) == 1 else ""
            )
        return nearest(plain, siblings)


def all_keys(hint: Any, key: Key = ()) -> list[Key]:
    if not is_dataclass(hint):
        inner = (*key, "NAME") if get_origin(hint) is dict else key
        return [found for argument in get_args(hint) for found in all_keys(argument, inner)]
    hints, keys = get_type_hints(hint), []
    for field in fields(hint):
        keys += [(*key, field.name), *all_keys(hints[field.name], (*key, field.name))]
    return keys
