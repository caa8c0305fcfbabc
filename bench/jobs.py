"""Calls of `Translator`, for `Meter.api`. This imports little, so that their start-up is a user's."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from phrasebeam import Translator

from .data import read_lines


def on_lines(method: str, model: Path, source: Path, *arguments: Any, **settings: Any) -> Callable[[], Any]:
    return partial(getattr(Translator(model, **settings), method), read_lines(source), *arguments)


def on_file(model: Path, source: Path, **settings: Any) -> Callable[[], None]:
    return partial(Translator(model, **settings).translate_file, source, "translations")


def one_by_one(model: Path, source: Path, **settings: Any) -> Callable[[], list[str]]:
    translator, lines = Translator(model, **settings), read_lines(source)
    return lambda: [translator.translate([line])[0] for line in lines]
