"""A whole small system, from the corpus that comes with the package."""

import tempfile
from importlib.resources import as_file, files
from pathlib import Path
from typing import NamedTuple

from ..files import lines_of, read_block
from ..translator import Translator
from ..tuning.scoring import Score, score
from .stages import Progress, no_progress
from .system import train


class Demo(NamedTuple):
    sources: list[str]
    translations: list[str]
    scores: dict[str, Score]


def demo(model: str | Path | None = None, progress: Progress = no_progress) -> Demo:
    """Train Spanish to English, in the folder `model` if it is to be kept, and test on unseen sentences."""
    with tempfile.TemporaryDirectory() as scratch, as_file(files("phrasebeam.models") / "demo") as data:
        model = model or Path(scratch) / "es-en"
        corpus, dev = (data / "train.es", data / "train.en"), (data / "dev.es", data / "dev.en")
        train(model, corpus, dev, source_lang="es", target_lang="en", device="cpu", progress=progress)
        sources, references = (lines_of(read_block(data / name)) for name in ("test.es", "test.en"))
        translations = Translator(model, device="cpu").translate(sources)
    return Demo(sources, translations, score(translations, references, "bleu,chrf"))
