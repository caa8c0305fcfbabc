"""N-best lists in a model's own tokens, to be given further features and ranked again."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..files import lines_of
from ..model.features import Feature, Kind
from ..model.second_pass import Weighted
from ..model.vocabulary import Encoded
from ..ragged import Ragged, offsets_of
from ..strings import StringTable
from ..threads import ordered_map
from .lists import NBest, by_score
from .scorers import LanguageModel, Scorer, open_scorer
from .traces import Traces

T = TypeVar("T")

PART_WORDS = 1 << 20
"""Long work on many lists takes about so many words at a time."""


@dataclass(frozen=True, eq=False, repr=False)
class Candidates:
    """Sentence `i` has the entries from `offsets[i]` to `offsets[i + 1]`, at least one."""

    words: Encoded
    """A sentence for each entry."""
    features: np.ndarray
    """float64 [entries, columns]"""
    fixed: np.ndarray
    """float64 [entries]: the cost of copied words, which has no tuned weight."""
    offsets: np.ndarray
    layout: tuple[Feature, ...]
    weights: np.ndarray
    finish: Callable[[bytes], bytes] = bytes
    """From lines of tokens to the text that users get."""
    threads: int = 1
    shown: Encoded | None = None
    """What `finish` gets in place of `words`, where supplied translations are to come out as typed."""
    traces: Traces | None = None

    @staticmethod
    def concatenate(parts: Sequence["Candidates"]) -> "Candidates":
        """Of lists that one model has made."""
        if len(parts) == 1:
            return parts[0]
        shown = [part.shown or part.words for part in parts]
        return replace(
            parts[0],
            words=_joined([part.words for part in parts]),
            shown=_joined(shown) if any(part.shown for part in parts) else None,
            traces=Traces.concatenate([part.traces for part in parts]),
            features=np.concatenate([part.features for part in parts]),
            fixed=np.concatenate([part.fixed for part in parts]),
            offsets=offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __repr__(self) -> str:
        return f"<Candidates: {len(self)} sentences, {len(self.fixed)} entries>"

    @cached_property
    def scores(self) -> np.ndarray:
        return (self.features * self.weights).sum(axis=1) + self.fixed

    @property
    def tokens(self) -> list[str]:
        """Each entry as the model spells it."""
        return lines_of(self.words.decode(self.words.sentences))

    @property
    def block(self) -> bytes:
        """A line of finished text for each entry."""
        shown = replace(self, words=self.shown or self.words)
        return b"".join(shown._by_parts(lambda words: self.finish(words.decode(words.sentences))))

    def with_feature(
        self,
        name: str,
        source: LanguageModel | Callable[["Candidates"], ArrayLike],
        *,
        replaces: str | None = None,
        weight: ArrayLike | None = None,
    ) -> "Candidates":
        """The lists with one more feature, or with it in the place of the one that it `replaces`.

        source: a CSLM, a back-off LM, an ARPA file, a KenLM binary, or a function from these lists to a
            number or a row of numbers for each entry.
        weight: by default that of the replaced feature, or else 0.
        """
        if callable(source):
            lists = self.with_values(name, Kind.INPUT, source(self), replaces)
        else:
            lists = self.with_values(name, Kind.LM, self.measure(open_scorer(source)), replaces)
        if weight is None:
            return lists
        return lists.with_weights(np.append(lists.weights[: -lists.layout[-1].size], weight))

    def measure(self, scorer: Scorer) -> np.ndarray:
        return np.concatenate(list(self._by_parts(scorer)))

    def with_values(self, name: str, kind: Kind, values: ArrayLike, replaces: str | None) -> "Candidates":
        values, entries = np.asarray(values, np.float64), len(self.fixed)
        values = values[:, None] if values.ndim == 1 else values
        if values.ndim != 2 or len(values) != entries or not values.shape[1] or not np.isfinite(values).all():
            raise InputError(f"{name} must have a finite number, or a row of them, for all {entries} entries")
        old = Weighted(self.layout, self.weights)
        layout, weights = old.extended(Feature(name, kind, values.shape[1]), replaces)
        features = np.hstack([self.features[:, ~old.columns(replaces or "")], values])
        return replace(self, features=features, layout=layout, weights=weights)

    def with_weights(self, weights: ArrayLike) -> "Candidates":
        return replace(self, weights=checked_weights(weights, len(self.weights)))

    def ranking(self, n: int) -> Ragged:
        """The numbers of each sentence's `n` best entries."""
        return by_score(Ragged(self.scores, self.offsets)).heads(n)

    def top(self, n: int) -> NBest:
        """The `n` best entries of each sentence, finished. Some of their texts may then be equal."""
        entries, offsets = self.ranking(n)
        words, traces = self.shown or self.words, self.traces and self.traces.take(entries)
        block = self.finish(words.decode(words.sentences.take(entries)))
        numbers = (values[entries].astype(np.float32) for values in (self.features, self.fixed))
        return NBest(block, next(numbers), next(numbers), self.scores[entries], offsets, self.layout, traces)

    def _by_parts(self, work: Callable[[Encoded], T]) -> Iterable[T]:
        sentences = self.words.sentences
        _, firsts = np.unique(sentences.offsets[self.offsets[:-1]] // PART_WORDS, return_index=True)
        if len(firsts) < 2:
            return [work(self.words)]
        spans = pairwise([*self.offsets[firsts], sentences.rows])
        parts = (replace(self.words, sentences=sentences.slice(*span)) for span in spans)
        return ordered_map(work, parts, self.threads)


def checked_weights(weights: ArrayLike, columns: int) -> np.ndarray:
    vector = np.array(weights, np.float64)
    if vector.shape != (columns,) or not np.isfinite(vector).all():
        raise InputError(f"the model needs {columns} finite weights, not {vector}")
    return vector


def _joined(parts: Sequence[Encoded]) -> Encoded:
    unknown = StringTable()
    sentences = Ragged.concatenate([_renumbered(part, unknown) for part in parts])
    return Encoded(sentences, parts[0].vocabulary, unknown)


def _renumbered(words: Encoded, unknown: StringTable) -> Ragged:
    """The sentences, with the numbers that `unknown` gives to their unknown words."""
    ids, known = words.sentences.values.copy(), len(words.vocabulary)
    copied = ids >= known
    ids[copied] = known + unknown.add_rows(words.unknown.strings)[ids[copied] - known]
    return words.sentences._replace(values=ids)
