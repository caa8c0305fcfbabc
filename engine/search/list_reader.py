"""From lists as a file has them to lists as the search made them."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from ..errors import InputError
from ..formats.nbest import restore_bars
from ..formats.nbest_reader import Lists
from ..kernels.scoring import COPY_SCORE
from ..model.model import Model
from ..model.moses_features import UNKNOWN_WORD_PENALTY
from ..model.target_text import target_preparer
from ..model.vocabulary import encode
from ..ragged import Ragged
from ..strings import lines_in
from ..text.units import SEPARATOR
from .candidates import Candidates
from .scorers import open_scorer

TOLERANCE = 1e-4
"""Of an LM's score, as a share of it. Moses writes six digits of a sum that it makes in float32."""

_COPIES = f"{UNKNOWN_WORD_PENALTY}0"
_SEGMENT = re.compile(rb"\|(?<![^ \n]\|)\d+-\d+\|(?![^ \n])")


class ListReader:
    """For one file of lists with a model's first-pass features. Threads may share it."""

    def __init__(self, model: Model, tokenized: bool, path: str):
        self._model, self._path = model, path
        self._text = None if tokenized else model.text

    def candidates(self, lists: Lists) -> Candidates:
        model, features = self._model, self._features(lists)
        words = encode(model.vocabulary, self._tokens(lists))
        fixed = self._copy_costs(lists, features)
        return Candidates(words, features, fixed, lists.offsets, model.features, model.weights)

    def _features(self, lists: Lists) -> np.ndarray:
        """In the model's order."""
        wanted = {name: size for name, _, size in self._model.features}
        found = {name: values.shape[1] for name, values in lists.features.items()}
        if {_COPIES: 1} | found != {_COPIES: 1} | wanted:
            cause = f"the features are {_spelt(found)}, but the model's first pass has {_spelt(wanted)}"
            remedy = "give lists from `translate --nbest N --no-rescore`, or from the imported moses.ini"
            raise InputError(f"{cause}; {remedy}", self._path, lists.first_line)
        return np.hstack([lists.features[name] for name in wanted])

    def _copy_costs(self, lists: Lists, features: np.ndarray) -> np.ndarray:
        """Where they are not listed, they are what the total has beyond the weighted features.

        The model may have been tuned since. Within a list that shifts the totals about equally, and by far
        less than one copy does, so the copies are counted from the entry that has the fewest.
        """
        if _COPIES in lists.features:
            return self._model.unknown_weight * lists.features[_COPIES][:, 0]
        if not (cost := COPY_SCORE * self._model.unknown_weight):
            return np.zeros(len(features))
        copies = (lists.scores - (features * self._model.weights).sum(axis=1)) / cost
        fewest = np.repeat(np.minimum.reduceat(copies, lists.offsets[:-1]), np.diff(lists.offsets))
        return cost * (np.rint(copies - fewest) + np.rint(fewest).clip(0))

    def _tokens(self, lists: Lists) -> bytes:
        """Each entry in the reading for which the first pass's LM gives the score that is listed."""
        tokens = _SEGMENT.sub(b"", restore_bars(lists.texts))
        if not self._model.lms:
            return tokens
        name, lm = next(iter(self._model.backoff_lms.items()))
        listed, score = lists.features[name][:, 0], open_scorer(lm)

        def misfits(block: bytes, entries: np.ndarray) -> np.ndarray:
            return np.abs(score(encode(self._model.vocabulary, block)) - listed[entries])

        lines = chosen = lines_in(tokens)
        least = misfits(tokens, np.arange(lines.rows))
        for reading in self._other_readings():
            entries = np.flatnonzero(least > TOLERANCE * np.abs(listed))
            if not len(entries):
                break
            block = reading(lines.take(entries).values.tobytes())
            found = misfits(block, entries)
            better, order = np.flatnonzero(found < least[entries]), np.arange(lines.rows)
            least[entries[better]], order[entries[better]] = found[better], lines.rows + better
            chosen = Ragged.concatenate([chosen, lines_in(block)]).take(order)
        text = self._model.text
        untagged = text and text.pretagged and text.enriches("target") and SEPARATOR.encode() not in tokens
        if untagged and (least > TOLERANCE * np.abs(listed)).any():
            cause = "these lists lack the tags that the model's LMs read"
            raise InputError(f"{cause}; make them with `translate --tokenized`", self._path, lists.first_line)
        return chosen.values.tobytes()

    def _other_readings(self) -> Iterator[Callable[[bytes], bytes]]:
        """Moses escapes what an exported model may not, and `translate` writes raw text."""
        yield _unescape
        if self._text:
            yield lambda block: self._prepare(block)

    @cached_property
    def _prepare(self) -> Callable[[bytes], bytes]:
        return target_preparer(self._text, self._model.lms[0])


def _unescape(block: bytes) -> bytes:
    from ..text.rules import unescape  # sacremoses is slow to import.

    return unescape(block)


def _spelt(sizes: dict[str, int]) -> str:
    return ", ".join(name if size == 1 else f"{name} ({size})" for name, size in sizes.items())
