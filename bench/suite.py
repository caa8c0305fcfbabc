"""What a case is given: the settings of the run, its folders, its peers and its inputs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import phrasebeam

from .data import DEMO, EUROPARL, NEWS, SHARED, TED, Dataset, read_lines
from .meter import Meter
from .work import Work, in_page_cache


@dataclass(frozen=True)
class Trial:
    """A model, and text that it was not tuned to."""

    name: str
    model: Path
    source: Path
    references: list[Path]

    def __post_init__(self) -> None:
        phrasebeam.load_model(self.model)  # A first load checks all the files, and is no start-up to report.

    @staticmethod
    def of(data: Dataset, model: Path, name: str | None = None) -> "Trial":
        source, *references = data.files("test")
        return Trial(name or data.name, model, source, references)

    def quality(self, lines: list[str], metrics: str = "bleu") -> dict[str, float]:
        if not self.references:
            return {}
        scores = phrasebeam.score(lines, [*map(read_lines, self.references)], metrics)
        return {score.name: score.score for score in scores.values()}


@dataclass(frozen=True)
class Suite:
    work: Work
    meter: Meter
    peers: dict[str, Path]
    own: Trial | None
    full: bool
    threads: int
    device: str

    @property
    def hardware(self) -> dict[str, Any]:
        return {"threads": self.threads, "device": self.device}

    @property
    def small(self) -> Dataset:
        return TED if SHARED.is_dir() else DEMO

    def corpora(self, *, slow: bool = False) -> list[Dataset]:
        """A small and a large one. For `slow` work, only a full run has the large one."""
        return [self.small] + [EUROPARL] * (SHARED.is_dir() and (self.full or not slow))

    def trials(self) -> Iterator[Trial]:
        """The user's own, or else a small and a large one."""
        yield self.own or Trial.of(self.small, self.work.trained(self.small))
        if SHARED.is_dir() and not self.own:
            yield self.large_trial()

    def large_trial(self) -> Trial:
        model = in_page_cache(self.work.trained(self.work.large_europarl()))
        return Trial.of(NEWS, model, "news, Europarl 1.2M model")

    def first(self, trial: Trial, count: int) -> Trial:
        """The trial on its first lines alone."""
        if len(read_lines(trial.source, count + 1)) <= count:
            return trial
        source, *references = (self.head(path, count) for path in (trial.source, *trial.references))
        return replace(trial, name=f"{trial.name}, {count:,} lines", source=source, references=references)

    def part(self, trial: Trial, count: int) -> Trial:
        """What a slow peer has time for; all in a full run."""
        return trial if self.full else self.first(trial, count)

    def head(self, path: Path, count: int) -> Path:
        return self.meter.file_of(read_lines(path, count))
