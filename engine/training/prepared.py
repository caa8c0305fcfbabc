"""Prepared corpora on disk. Later stages map them, so that their memory is free again."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from ..formats.tensors import TensorFile, write_tensors
from ..model.stored import ragged_tensors, read_ragged, read_words, word_tensors
from ..ragged import Ragged
from ..strings import StringTable
from ..text.settings import TextSettings
from ..tuning.devset import DevSet
from .corpus import spell_out
from .prepare import Prepared
from .stages import Facts

Side = Literal["source", "target"]
SIDES: tuple[Side, Side] = ("source", "target")

TENSORS, _CONTENTS = "tensors.safetensors", "contents.json"


class Span(NamedTuple):
    """Where a corpus's lines lie among those of all corpora."""

    start: int
    stop: int

    def rows(self, lines: np.ndarray) -> np.ndarray:
        """Those of the lines that lie here, counted from the start."""
        return lines[(self.start <= lines) & (lines < self.stop)] - self.start


class Sentences(NamedTuple):
    words: StringTable
    lines: Ragged

    def take(self, rows: np.ndarray) -> "Sentences":
        return Sentences(self.words, self.lines.take(rows))

    def blocks(self) -> Iterator[bytes]:
        return spell_out(*self)


def store_prepared(
    prepared: Prepared,
    spans: dict[str, Span],
    held: np.ndarray,
    dev: DevSet | None,
    links: dict[str, Ragged],
    folder: Path,
) -> Facts:
    """The pairs that are `held` out make up `dev`. A corpus's `links` have a row for each of its lines."""
    words, source, target = prepared.corpus
    target = Ragged.concatenate([target, prepared.monolingual])
    pairs, fluent = (np.setdiff1d(rows, held) for rows in (prepared.kept, np.flatnonzero(prepared.fluent)))
    tensors = word_tensors(words) | {"pairs": pairs, "fluent": fluent}
    tensors |= ragged_tensors("source", source) | ragged_tensors("target", target)
    for name, own in links.items():
        tensors |= link_tensors(own, f"links.{name}")
    write_tensors(tensors, folder / TENSORS)
    texts = [text and asdict(text) for text in (prepared.text, prepared.target_text)]
    contents = {"spans": spans, "dev": dev, "text": dict(zip(SIDES, texts, strict=True))}
    (folder / _CONTENTS).write_text(json.dumps(contents, default=bytes.decode))
    parts = {"source": source.lengths[pairs], "target": target.lengths[pairs], "lm": target.lengths[fluent]}
    counts = {
        "pairs_read": source.rows,
        "dropped": prepared.dropped,
        "held_out": len(held),
        "pairs": len(pairs),
    }
    return counts | {f"{name}_words": int(lengths.sum()) for name, lengths in parts.items()}


class PreparedCorpora:
    """What `store_prepared` has left in a stage's folder. Rows count the lines of a corpus's files."""

    def __init__(self, stage: Path):
        self.key, self._path = stage.name, stage / TENSORS
        contents = json.loads((stage / _CONTENTS).read_text())
        self._spans = {name: Span(*span) for name, span in contents["spans"].items()}
        self._texts = contents["text"]
        self.held_out = DevSet(*contents["dev"]) if contents["dev"] else None

    def text(self, side: Side) -> TextSettings | None:
        """The settings whose pipeline takes in this side's raw text."""
        if not (fields := self._texts[side]):
            return None
        truecase = None if fields["truecase"] is None else fields["truecase"].encode()
        return TextSettings(**fields | {"truecase": truecase})

    def words(self) -> StringTable:
        return read_words(TensorFile(self._path))

    def sentences(self, name: str, side: Side) -> Sentences:
        lines = read_ragged(TensorFile(self._path), side, None, np.int32)
        return Sentences(self.words(), lines.slice(*self._spans[name]))

    def pairs(self, name: str) -> np.ndarray:
        """The rows that are fit to give phrases."""
        return self._spans[name].rows(TensorFile(self._path).get("pairs", np.int64, None))

    def fluent(self, name: str) -> np.ndarray:
        """The rows whose target is fit for an LM."""
        return self._spans[name].rows(TensorFile(self._path).get("fluent", np.int64, None))

    def links(self, name: str) -> Ragged:
        return read_links(self._path, f"links.{name}")


def link_tensors(links: Ragged, name: str = "links") -> dict[str, np.ndarray]:
    return ragged_tensors(name, links._replace(values=links.values.astype(np.int32)))


def read_links(path: Path, name: str = "links") -> Ragged:
    links = read_ragged(TensorFile(path), name, None, np.int32, 2)
    return links._replace(values=links.values.astype(np.int16))
