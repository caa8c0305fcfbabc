"""N-best lists as arrays."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..errors import InputError
from ..files import lines_of
from ..model.features import Feature
from ..ragged import Ragged, offsets_of
from ..strings import StringTable, lines_in
from .details import Phrase, Translation
from .traces import Traces

DECIMALS = 5


@dataclass(frozen=True, eq=False, repr=False)
class NBest:
    """The lists of some sentences. Sentence `i` has the entries from `offsets[i]` to `offsets[i + 1]`.

    `nbest[i]` is that sentence's list alone, and `len(nbest)` is the number of sentences.
    """

    block: bytes
    """A line of UTF-8 for each entry."""
    features: np.ndarray
    """float32 [entries, columns]"""
    fixed: np.ndarray
    """float32 [entries]: the cost of copied words, which has no tuned weight."""
    scores: np.ndarray
    """float64 [entries]: `features @ weights + fixed`."""
    offsets: np.ndarray
    layout: tuple[Feature, ...]
    """The name, kind and number of columns of each feature."""
    traces: Traces | None = None

    @staticmethod
    def concatenate(parts: Sequence["NBest"]) -> "NBest":
        return NBest(
            b"".join(part.block for part in parts),
            np.concatenate([part.features for part in parts]),
            np.concatenate([part.fixed for part in parts]),
            np.concatenate([part.scores for part in parts]),
            offsets_of(np.concatenate([part.sizes for part in parts])),
            parts[0].layout,
            Traces.concatenate([part.traces for part in parts]),
        )

    @cached_property
    def texts(self) -> list[str]:
        return lines_of(self.block)

    @cached_property
    def details(self) -> list[Translation]:
        """Each entry with its phrases, word alignment and unknown words."""
        if not self.traces:
            raise InputError("these lists have no details; ask for them with details=True")
        sources, targets = (map(_tokens, lines_of(side.values.tobytes())) for side in self.traces[:2])
        ends = np.cumsum([feature.size for feature in self.layout]).tolist()
        columns = {
            name: slice(end - size, end) for (name, _, size), end in zip(self.layout, ends, strict=True)
        }
        features = self.features.astype(np.float64).round(DECIMALS).tolist()
        details = []
        for entry, (source, target) in enumerate(zip(sources, targets, strict=True)):
            phrases, links = self.traces.phrases.row(entry), self.traces.links.row(entry)
            details.append(
                Translation(
                    text=self.texts[entry],
                    score=round(float(self.scores[entry]), DECIMALS),
                    features={name: features[entry][own] for name, own in columns.items()},
                    source_tokens=source,
                    tokens=target,
                    phrases=list(map(Phrase._make, phrases[:, :4].tolist())),
                    alignment=list(map(tuple, links.tolist())),
                    unknown=[source[start] for start in sorted(phrases[phrases[:, 4] > 0, 0].tolist())],
                )
            )
        return details

    @property
    def sizes(self) -> np.ndarray:
        """The number of entries of each sentence."""
        return np.diff(self.offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, sentence: int) -> "NBest":
        sentence = range(len(self))[operator.index(sentence)]
        start, end = self.offsets[sentence : sentence + 2]
        return self._select(np.arange(start, end), np.array([end - start]))

    def __repr__(self) -> str:
        return f"<NBest: {len(self)} sentences, {len(self.scores)} entries>"

    def take(self, sentences: np.ndarray) -> "NBest":
        entries = Ragged(np.arange(len(self.scores)), self.offsets).take(sentences)
        return self._select(entries.values, entries.lengths)

    def best(self, n: int) -> "NBest":
        """Each list in order of score, without repeated texts, and cut to `n` entries."""
        ranked, texts = by_score(Ragged(self.scores, self.offsets)), StringTable().add_rows(self._lines)
        firsts = np.sort(np.unique(ranked.owners * len(texts) + texts[ranked.values], return_index=True)[1])
        kept = Ragged(ranked.values[firsts], np.searchsorted(firsts, self.offsets)).heads(n)
        return self._select(kept.values, kept.lengths)

    @cached_property
    def _lines(self) -> Ragged:
        return lines_in(self.block)

    def _select(self, entries: np.ndarray, sizes: np.ndarray) -> "NBest":
        block = self._lines.take(entries).values.tobytes()
        columns = self.features[entries], self.fixed[entries], self.scores[entries]
        return NBest(
            block, *columns, offsets_of(sizes), self.layout, self.traces and self.traces.take(entries)
        )


def by_score(scores: Ragged) -> Ragged:
    """The numbers of each row's entries, best first. Of two equal ones the earlier comes first."""
    return scores._replace(values=np.lexsort((-scores.values, scores.owners)))


def _tokens(line: str) -> list[str]:
    return line.split(" ") if line else []
