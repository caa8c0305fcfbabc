"""From a recipe's file, its variants, settings and plain options to one checked recipe."""

import json
import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, is_dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..model.toml_table import TOML_ERRORS
from ..text.settings import TextSettings
from .recipe import CHARACTER_DEFAULTS, Recipe
from .recipe_checks import check_recipe
from .recipe_file import RecipeFile, find_recipe, shipped_recipes
from .settings_tree import Key, Layer, SettingsTree, Table, depth_in, merged, nearest, nested

OPTIONS = {
    "corpora.main.source": "--corpus",
    "corpora.main.target": "--corpus",
    "corpora.main.alignments": "--alignments",
    "corpora.monolingual.target": "--monolingual",
    "dev": "--dev",
    "source_lang": "--source-lang",
    "target_lang": "--target-lang",
    "text.unit": "--unit",
    "text.tokenized": "--tokenized",
    "text.spoken": "--spoken",
    "text.spoken_side": "--spoken-side",
    "text.digits": "--digits",
    "lm.order": "--lm-order",
    "second_pass.order": "--rescore-order",
    "second_pass.cslm": "--cslm",
    "tuning.metric": "--metric",
    "seed": "--seed",
}
"""The plain option that sets each of these keys."""

_WITHOUT_FILE = {"lm": {"mix": False}}


def load_recipe(
    recipe: str | Path | None,
    *,
    data: str | Path | None = None,
    variants: Sequence[str] = (),
    settings: Mapping[str, Any] | None = None,
    options: Mapping[str, Any] | None = None,
) -> tuple[Recipe, TextSettings | None]:
    """The recipe, with every check done that needs no corpus read, and the text settings that it states.

    Each argument overrides those before it. `settings` and `options` have dotted keys.
    """
    file = None if recipe is None else RecipeFile.read(find_recipe(recipe))
    if not file and (variants or data):
        raise InputError("--variant and --data go with a recipe; give --recipe too")
    layers = [
        *(_file_layers(file, variants) if file else [Layer(_WITHOUT_FILE, _option_error)]),
        Layer(_table_of(settings or {}), lambda key, problem: InputError(f"--set {'.'.join(key)} {problem}")),
        Layer(_table_of(options or {}), _option_error),
    ]
    tree = SettingsTree(layers, Recipe)
    if tree.read(_unplaced).text.unit == "char":
        base = layers[0]._replace(values=merged(CHARACTER_DEFAULTS, layers[0].values))
        tree = SettingsTree([base, *layers[1:]], Recipe)
    for key in ("source_lang", "target_lang") if file else ():
        if not re.fullmatch(r"\w+([-_].*)?", lang := tree.values.get(key) or "en", re.ASCII):
            raise tree.error(key, f"must be a language's code, such as en, not {lang!r}")
    checked: Recipe = tree.read(partial(_place, tree, _data_folder(tree, file, data)))
    return checked, check_recipe(checked, tree, _in_keys if file else str)


def parse_settings(assignments: Sequence[str]) -> dict[str, Any]:
    """From `key=value` as typed on a command line, where text needs no quotes."""
    settings = {}
    for assignment in assignments:
        key, equals, value = map(str.strip, assignment.partition("="))
        if not (key and equals and value):
            raise InputError(f"--set takes KEY=VALUE, such as lm.order=5, not {assignment!r}")
        settings[key] = _typed_value(value)
    return settings


def _typed_value(text: str) -> Any:
    """A shell takes the quotes away, also inside lists."""
    quoted = re.sub(r"[^][,\s][^][,]*", lambda word: json.dumps(word[0].strip()), text)
    for candidate in [text, quoted] if text.startswith("[") else [text]:
        with suppress(*TOML_ERRORS):
            return tomllib.loads(f"value = {candidate}")["value"]
    return text


def _file_layers(file: RecipeFile, names: Sequence[str]) -> list[Layer]:
    base, variants = file.base(), file.variants()
    SettingsTree([base], Recipe).read(_unplaced)
    for count in range(len(variants)):  # A slip should not lie in wait for the day that its variant is used.
        SettingsTree([base, *list(variants.values())[: count + 1]], Recipe).read(_unplaced)
    for name in names:
        if name not in variants:
            raise InputError(f"there is no variant {name!r}; {nearest(name, list(variants))}", file.path)
    return [base, *(variants[name] for name in names)]


def _table_of(settings: Mapping[str, Any]) -> Table:
    table: Table = {}
    for key, value in settings.items():
        plain = asdict(value) if is_dataclass(value) and not isinstance(value, type) else value
        table = merged(table, nested(key.split("."), plain))
    return table


def _option_error(key: Key, problem: str) -> InputError:
    return InputError(f"{OPTIONS.get('.'.join(key), '.'.join(key))} {problem}")


def _in_keys(message: str) -> str:
    """A message about options, for someone who writes a recipe."""
    keys = {option: key.removeprefix("corpora.main.") for key, option in OPTIONS.items()}
    return re.sub(r"--[a-z-]+", lambda option: keys.get(option[0], option[0]), message)


def _data_folder(tree: SettingsTree, file: RecipeFile | None, data: str | Path | None) -> Path:
    own = file and file.path.is_file() and file.path not in shipped_recipes().values()
    home = file.path.parent if file and own else Path()
    if data is not None and not Path(data).is_dir():
        raise InputError("there is no such folder; give the one that holds the recipe's data", data)
    return Path(data) if data is not None else home / _native(tree.values.get("data") or "")


def _unplaced(key: Key, name: str) -> Path:
    return Path(name)


def _place(tree: SettingsTree, folder: Path, key: Key, name: str) -> Path:
    if re.search("[\0-\x1f]", name):
        raise tree.error(key, f"has {name!r}, as \\ starts an escape; write /, or use 'single quotes'")
    for side in ("source", "target"):
        if f"{{{side}}}" in name and not depth_in(tree.values, (f"{side}_lang",)):
            raise tree.error(key, f"has {{{side}}}, which stands for {side}_lang; give that too")
        name = name.replace(f"{{{side}}}", str(tree.values.get(f"{side}_lang")))
    path = folder / _native(name)
    if not os.path.exists(path) or path.is_dir():
        raise tree.error(key, f"names {path}, which is no file; {_file_remedy(path)}")
    return path


def _native(name: str) -> str:
    """A recipe from Windows works elsewhere too."""
    return os.path.expanduser(name.replace("\\", "/"))


def _file_remedy(path: Path) -> str:
    neighbours = path.parent.glob("*") if os.path.isdir(path.parent) else ()
    guess = nearest(path.name, [one.name for one in neighbours if one.is_file()])
    return guess if guess.endswith("?") else "mend the name, or give the data's folder with --data"
