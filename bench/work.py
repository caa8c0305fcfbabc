"""The work folder, which keeps what is slow to make. Remove an entry to have it made again."""

import logging
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import phrasebeam
from phrasebeam.files import filter_file, read_blocks
from phrasebeam.formats.tensors import TensorFile
from phrasebeam.text.tokenize import Tokenizer

from .data import EUROPARL, SHARED, Dataset, present

log = logging.getLogger(__name__)


def in_page_cache(model: Path) -> Path:
    """Read a large model through, so that no row is charged for the disk."""
    for path in model.glob("*.safetensors"):
        TensorFile(path).verify_checksum()
    return model


@dataclass(frozen=True)
class Work:
    folder: Path

    def kept(self, name: str, make: Callable[[Path], object]) -> Path:
        """`make` creates a file or folder at the path that it is given, unless an earlier run has."""
        path, unfinished = self.folder / name, self.folder / f"{name}.unfinished"
        if not path.exists():
            log.info("Making %s", path)
            shutil.rmtree(unfinished, ignore_errors=True)
            make(unfinished)
            unfinished.rename(path)
        return path

    def trained(self, data: Dataset, variant: str = "", **options: Any) -> Path:
        def make(model: Path) -> None:
            languages = {} if options.get("unit") == "char" else data.languages
            source, target = data.files("train")
            phrasebeam.train(model, (source, target), data.files("dev"), **languages, **options)

        return self.kept(f"{data.key}-{variant}" if variant else data.key, make)

    def changed(self, model: Path, variant: str, change: Callable[[Path], object]) -> Path:
        """A changed copy of a model. Changes replace files and never write in them, so links are safe."""
        return self.kept(
            f"{model.name}-{variant}",
            lambda copy: change(shutil.copytree(model, copy, copy_function=os.link)),
        )

    def with_cslm(self, data: Dataset, variant: str = "cslm", settings: Any = None) -> Path:
        def add(model: Path) -> None:
            phrasebeam.add_cslm(model, data.files("train")[1], data.files("dev")[1], settings)
            phrasebeam.tune(model, data.files("dev"), passes="second")

        return self.changed(self.trained(data), variant, add)

    def imported(self, name: str, **options: Any) -> Path:
        ini = present(SHARED / "moses" / name / "moses.ini")
        return self.kept(f"moses-{name}", lambda model: phrasebeam.import_moses(ini, model, **options))

    def moses_europarl(self) -> Path:
        """Its table is filtered to the Europarl test set."""
        truecase_model = SHARED / "moses/europarl/truecase-model.fr"
        return self.imported("europarl", **EUROPARL.languages, truecase_model=truecase_model)

    def large_europarl(self) -> Dataset:
        def join(folder: Path) -> None:
            folder.mkdir()
            for part in "dev", "test":
                for path in EUROPARL.files(part):
                    shutil.copyfile(path, folder / path.name)
            for lang, *parts in zip(("fr", "en"), *map(EUROPARL.files, ("train", "more")), strict=True):
                with open(folder / f"train.{lang}", "wb") as file:
                    file.writelines(block for part in parts for block in read_blocks(part))

        present(EUROPARL.folder)
        folder = self.kept("europarl-1.2m-corpus", join)
        return replace(EUROPARL, key="europarl-1.2m", name="Europarl 1.2M", folder=folder)

    def tokens(self, data: Dataset, part: str) -> list[Path]:
        """The two sides, tokenised."""

        def tokenised(path: Path, lang: str) -> Path:
            name = f"{data.key}-{part}.tok.{lang}"
            return self.kept(name, lambda tokens: filter_file(path, tokens, Tokenizer(lang)))

        return list(map(tokenised, data.files(part), data.languages.values()))
