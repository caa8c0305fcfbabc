"""Where the corpora are. PHRASEBEAM_SHARED names the folder of all but the demo's."""

import os
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from phrasebeam.files import lines_of, read_blocks

_CLONE = Path(__file__).parents[1]
SHARED = Path(os.environ.get("PHRASEBEAM_SHARED", _CLONE.parent / "shared")).resolve()


class Skipped(Exception):
    """A case lacks what it needs."""


@dataclass(frozen=True)
class Dataset:
    """`key` names its files in the work folder. The languages are its files' suffixes."""

    key: str
    name: str
    folder: Path
    source_lang: str
    target_lang: str

    @property
    def languages(self) -> dict[str, str]:
        return {"source_lang": self.source_lang, "target_lang": self.target_lang}

    @property
    def language_options(self) -> tuple[str, ...]:
        return "--source-lang", self.source_lang, "--target-lang", self.target_lang

    def files(self, part: str) -> list[Path]:
        """The source file, then each target file."""
        folder = present(self.folder)
        return [path for lang in self.languages.values() for path in sorted(folder.glob(f"{part}.{lang}*"))]


DEMO = Dataset("demo", "demo", _CLONE / "models/demo", "es", "en")
TED = Dataset("ted", "TED", SHARED / "data/ted-en-fr", "en", "fr")
EUROPARL = Dataset("europarl", "Europarl 200k", SHARED / "data/europarl-fr-en", "fr", "en")
NEWS = Dataset("news", "news", SHARED / "data/news", "fr", "en")
FISHER = Dataset("fisher", "Fisher", SHARED / "data/fisher-es-en", "es", "en")
SPELLING = Dataset("spelling", "RIDGES", SHARED / "data/ridges-de", "old", "new")


def present(path: Path) -> Path:
    if not path.exists():
        raise Skipped(f"there is no {path}; set PHRASEBEAM_SHARED")
    return path


def read_lines(path: Path, count: int | None = None) -> list[str]:
    return list(islice(chain.from_iterable(map(lines_of, read_blocks(path))), count))


def count_words(path: Path) -> int:
    """Words are what spaces part."""
    return sum(len(block.split()) for block in read_blocks(path))
