"""Translations and n-best lists, spelt as Moses spells them: a space follows every word."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..formats.columns import paste
from ..formats.nbest import format_nbest
from ..passes import Passes
from ..ragged import Ragged
from ..search.lists import NBest
from ..search.traces import Traces
from ..strings import LF, SPACE, lines_in, pick_lines, split
from .weights import ListedFeature


@dataclass(frozen=True)
class Writer:
    """`size` is that of the lists, or 0 for none."""

    features: list[ListedFeature]
    size: int
    segmentation: bool
    alignment: bool

    def __call__(self, passes: Passes, batch: Any) -> tuple[bytes, bytes]:
        """The lines of the lists, and those of the best translations."""
        traced = self.segmentation or self.alignment
        if not (traced or self.size):
            return b"", _spaced(passes.best(batch))
        lists = (passes.traced_nbest if traced else passes.nbest)(batch, self.size or 1)
        texts = _spaced(
            _segmented(lists.block, lists.traces) if lists.traces and self.segmentation else lists.block
        )
        firsts = lists.offsets[:-1]
        best = pick_lines(texts, firsts)
        if lists.traces and self.alignment:
            best = paste([best, _links(lists.traces.take(firsts))], b"||| ")
        return self._entries(passes, batch, lists, texts) if self.size else b"", best

    def _entries(self, passes: Passes, batch: Any, lists: NBest, texts: bytes) -> bytes:
        """Like Moses's, they have only the columns that are tuned."""
        copies = (lists.fixed / passes.decoder.model.unknown_weight).round()
        tuned = {feature.name: feature.tuned_columns for feature in self.features if feature.tuned_columns}
        columns = [column for own in tuned.values() for column in own]
        values = np.column_stack([lists.features, copies]).astype(np.float32)[:, columns]
        ids = passes.input.first_number(batch) + np.arange(len(lists))
        names = [(name, len(own)) for name, own in tuned.items()]
        return format_nbest(ids, lists.sizes, texts, names, values, lists.scores)


def _spaced(block: bytes) -> bytes:
    text = np.frombuffer(block, np.uint8)
    return np.insert(text, np.flatnonzero((text[1:] == LF) & (text[:-1] != LF)) + 1, SPACE).tobytes()


def _segmented(block: bytes, traces: Traces) -> bytes:
    """`|first-last|` of the source after each phrase that has words."""
    tokens, phrases = split(block), traces.phrases
    starts, ends, target_starts, target_ends = phrases.values[:, :4].T
    worded = target_ends > target_starts
    last_tokens = (np.repeat(tokens.lines[:-1], phrases.lengths) + target_ends - 1)[worded]
    spans = np.column_stack([starts, ends - 1])[worded]
    marks = lines_in(b" |%d-%d|\n" * len(spans) % tuple(spans.ravel().tolist()))
    places = np.repeat(tokens.ends[last_tokens], marks.lengths - 1)
    return np.insert(np.frombuffer(block, np.uint8), places, marks.values[marks.values != LF]).tobytes()


def _links(traces: Traces) -> bytes:
    """Phrase by phrase, and within a phrase in the order of the source."""
    phrases, links = traces.phrases, traces.links

    def targets_in_batch(rows: Ragged, column: int) -> np.ndarray:
        return np.repeat(traces.targets.offsets[:-1], rows.lengths) + rows.values[:, column]

    owners = np.searchsorted(targets_in_batch(phrases, 3), targets_in_batch(links, 1), "right")
    ordered = links.values[np.lexsort((links.values[:, 1], links.values[:, 0], owners))]
    template = b"".join(b"%d-%d " * count + b"\n" for count in links.lengths.tolist())
    return template % tuple(ordered.ravel().tolist())
