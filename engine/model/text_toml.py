"""The `[text]` table of model.toml."""

from pathlib import Path
from typing import Any, get_args

import tomli_w

from ..files import open_output
from ..text.settings import Enriched, Spoken, TextSettings, Unit
from .toml_table import TomlTable, read_toml

_FIELDS = {
    **dict.fromkeys(("source_lang", "target_lang"), str),
    **dict.fromkeys(("normalize", "escape", "lowercase", "split_hyphens"), bool),
}
_OPTIONAL_FIELDS = {
    **dict.fromkeys(("spoken_source", "spoken_target"), str),
    **dict.fromkeys(("digits", "restorer", "pretagged"), bool),
    **dict.fromkeys(("unit", "enriched", "source_tagger", "target_tagger"), str),
}
"""Written only where they differ from the default."""
_CHOICES = {"spoken_source": Spoken, "spoken_target": Spoken, "unit": Unit, "enriched": Enriched}


def text_table(text: TextSettings) -> dict[str, Any]:
    table = {name: getattr(text, name) for name in _FIELDS} | {"truecase": text.truecase is not None}
    optional = {name: getattr(text, name) for name in _OPTIONAL_FIELDS}
    return table | {name: value for name, value in optional.items() if value != getattr(TextSettings, name)}


def read_text(table: TomlTable) -> tuple[TextSettings, bool]:
    """The settings without their truecaser, and whether there is one."""
    fields = _FIELDS | {name: kind for name, kind in _OPTIONAL_FIELDS.items() if name in table.values}
    text = TextSettings(**{name: table.take(name, kind) for name, kind in fields.items()})
    for name, choices in _CHOICES.items():
        if getattr(text, name) not in (None, *get_args(choices)):
            raise table.error(name, f"must be one of {', '.join(get_args(choices))}, or be left out")
    for name in ("source_lang", "target_lang"):
        if not getattr(text, name).strip():
            raise table.error(name, 'must name a language, such as "fr"')
    for side in ("source", "target"):
        if text.enriches(side) and not (text.pretagged or text.tagger(side)):
            raise table.error(f"{side}_tagger", "must name a spaCy pipeline, as that side is enriched")
    truecase = table.take("truecase", bool)
    table.finish()
    return text, truecase


def write_text_settings(text: TextSettings, path: Path) -> None:
    """The table alone, to go with an exported model."""
    with open_output(path) as file:
        tomli_w.dump(text_table(text), file)


def read_text_settings(path: Path) -> tuple[TextSettings, bool]:
    return read_text(TomlTable(read_toml(path), path))
