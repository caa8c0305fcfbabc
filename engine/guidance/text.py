"""Text input that comes with markup, a glossary, or Moses's rules for punctuation and unknown words."""

from dataclasses import replace

import numpy as np

from ..batches import Batch
from ..errors import check_choice
from ..formats.markup import Tag
from ..inputs import Text
from ..model.model import Model
from ..model.vocabulary import Encoded, encode
from ..ragged import offsets_of
from ..search.decoder import Decoder
from ..search.derivations import Source
from ..search.guided import DROPPED, EXCLUSIVE, INCLUSIVE, Guidance, Offers, inside, known
from ..strings import MISSING, StringTable, Tokens, split
from ..text.pipeline import Pipeline
from ..text.steps import Step
from .glossary import Glossary, GlossarySource
from .tags import Tagged, read_tags
from .verbatim import revealed
from .wording import Targets, Wording

_MODES = {"exclusive": EXCLUSIVE, "inclusive": INCLUSIVE}
_PUNCTUATION = ',.!?:;"'


class GuidedText(Text):
    """For the arguments, see `Translator`."""

    def __init__(
        self,
        model: Model,
        pipeline: Pipeline | None,
        markup: str | None,
        glossary: GlossarySource | None,
        drop_unknown: bool,
        monotone_at_punctuation: bool,
    ):
        if markup is not None:
            check_choice("markup mode", markup, _MODES)
        self._wording = Wording(model.text, pipeline) if markup or glossary is not None else None
        self._mode = None if markup is None else _MODES[markup]
        self._glossary = Glossary(glossary, self._wording) if self._wording and glossary is not None else None
        self.terms = self._glossary and self._glossary.terms
        self._drop_unknown = drop_unknown
        self._punctuation = StringTable.of(_PUNCTUATION if monotone_at_punctuation else "")

    def read(
        self, batch: Batch, decoder: Decoder, preprocess: Step | None, limit: int
    ) -> tuple[Source, Encoded]:
        if self._wording and self._mode is not None:
            tagged = read_tags(batch, self._wording, self._mode == EXCLUSIVE)
        else:
            tagged = Tagged(self.tokens_of(batch, preprocess, limit), [], [], [])
        tokens = split(tagged.tokens)
        self.check_lengths(batch, np.diff(tokens.lines), limit)
        offers, targets = self._offers(decoder.model, tagged, tokens)
        walls = np.append(_walls_of(tagged.walls), _punctuation_walls(self._punctuation, tokens))

        words = encode(decoder.model.vocabulary, b"".join([tagged.tokens, *targets]))
        ends = np.cumsum([0, len(tokens.lines) - 1, len(offers.logs), len(offers.logs)])
        sentences, scored, shown = map(words.sentences.slice, ends[:-1], ends[1:])
        words = replace(words, sentences=sentences)
        if not (len(offers.spans) or tagged.zones or len(walls)):
            return sentences, words
        guidance = Guidance(offers, scored, shown, _spans_of(tagged.zones), walls)
        return decoder.guide(sentences, guidance), words

    def finish(self, text: bytes) -> bytes:
        return revealed(text) if self._wording else text

    def _offers(self, model: Model, tagged: Tagged, tokens: Tokens) -> tuple[Offers, Targets]:
        """Tags come first, then terms; only the words that are left can be unknown."""
        tags, spans = tagged.translated, _spans_of(tagged.translated)
        sizes = np.array([len(tag.logs) for tag in tags], np.int64)
        logs = np.array([log for tag in tags for log in tag.logs])
        texts = [text for tag in tags for text in tag.translations]
        targets = self._wording.targets(texts, may_get_capital=False) if self._wording else Targets(b"", b"")
        parts = [(Offers(spans, np.full(len(tags), self._mode or EXCLUSIVE), sizes, logs), targets)]
        if self._wording and self._glossary:
            taken, edges = inside(spans, len(tokens.starts)), _spans_of(tagged.zones).ravel()
            parts.append(self._glossary.find(self._wording.words(tagged.tokens), taken, edges))
        if self._drop_unknown:
            parts.append(_dropped(model, tagged.tokens, spans))
        offers, blocks = zip(*parts, strict=True)
        return (
            Offers._make(map(np.concatenate, zip(*offers, strict=True))),
            Targets._make(map(b"".join, zip(*blocks, strict=True))),
        )


def _spans_of(tags: list[Tag]) -> np.ndarray:
    return np.array([(tag.first, tag.last) for tag in tags], np.int64).reshape(-1, 2)


def _walls_of(tags: list[Tag]) -> np.ndarray:
    """As in Moses, a wall around words stands on both sides of each."""
    return np.concatenate([np.zeros(0, np.int64), *(np.arange(tag.first, tag.last + 1) for tag in tags)])


def _punctuation_walls(marks: StringTable, tokens: Tokens) -> np.ndarray:
    """As in Moses, on both sides of each mark, but never after a line's first word."""
    found = np.flatnonzero(marks.find(tokens.text, tokens.starts, tokens.ends) != MISSING)
    places = found - tokens.lines[np.searchsorted(tokens.lines, found, "right") - 1]
    return np.append(found[places > 1], found[places > 0] + 1)


def _dropped(model: Model, block: bytes, supplied: np.ndarray) -> tuple[Offers, Targets]:
    """An empty translation for each word that has none. As in Moses, one with a digit is still copied."""
    tokens, ids = split(block), known(model, encode(model.vocabulary, block).sentences).values
    digits = offsets_of((tokens.text >= ord("0")) & (tokens.text <= ord("9")))
    copied = model.table.options[ids] == model.table.options[ids + 1]
    dropped = copied & (digits[tokens.starts] == digits[tokens.ends])
    dropped[supplied[supplied[:, 1] - supplied[:, 0] == 1, 0]] = False
    spans = np.flatnonzero(dropped)[:, None] + [0, 1]
    offers = Offers(spans, np.full(len(spans), DROPPED), np.ones(len(spans), np.int64), np.zeros(len(spans)))
    return offers, Targets(b"\n" * len(spans), b"\n" * len(spans))
