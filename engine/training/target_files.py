"""Files of target text, as what an LM for a model's second pass reads."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from ..errors import InputError
from ..files import read_sentences
from ..model.model import Model
from ..model.second_pass import Over
from ..search.views import FROM_UNITS, own_view, to_units
from ..text.pretagged import read_tagged_file
from ..text.rules import escape, unescape
from ..text.spacy_tagger import tagger_name
from ..text.units import words_of
from .extras import lacks_tagger, preparer_of, with_tagger
from .tagger import train_tagger

File = str | Path


def read_targets(
    model: Model,
    texts: Sequence[File],
    dev: Sequence[File],
    over: Over | None,
    *,
    tagger: File | None,
    pretagged: bool,
    tokenized: bool,
) -> tuple[Model, list[list[bytes]]]:
    """The model with a tagger, if it needs one, and the blocks of each of `texts` and then of `dev`.

    The tags come from what will tag the lists, so that the LM learns that tagger's habits.
    """
    name = _spacy_name(model, over, tagger, pretagged)
    own_files = bool(model.text and model.text.pretagged and not tokenized)
    if not (pretagged or (own_files and (over or own_view(model)) != "words")):
        if lacks_tagger(model, over):
            if not name:
                raise InputError("an LM over tags or units needs tags; give --tagger, or --pretagged text")
            model = with_tagger(model, name)
        prepare = preparer_of(model, tokenized, over)
        return model, [list(map(prepare, read_sentences(path))) for path in (*texts, *dev)]
    files = [[_respelt(model, block) for block in read_tagged_file(path)] for path in (*texts, *dev)]
    if lacks_tagger(model, over):
        model = with_tagger(model, train_tagger(chain.from_iterable(files[: len(texts)])))
    return model, [[in_view(model, block, over) for block in blocks] for blocks in files]


def in_view(model: Model, units: bytes, over: Over | None) -> bytes:
    if over:
        return FROM_UNITS[over](to_units(model)(units))
    return units if own_view(model) == "units" else words_of(units)


def _spacy_name(model: Model, over: Over | None, given: File | None, pretagged: bool) -> str | None:
    """One model has one set of tags."""
    if given and pretagged:
        raise InputError("give --tagger or --pretagged, not both")
    stated = model.text.target_tagger if model.text else None
    if own_view(model) == "words" and not over:
        if given:
            raise InputError("only an LM over tags or units needs a tagger; give --over, or leave it out")
        return None
    if lacks_tagger(model, over):
        return tagger_name(given) if given else stated
    own = (model.second_pass and model.second_pass.tagger) or stated
    if (given and tagger_name(given) != own) or (pretagged and isinstance(own, str)):
        source = own if isinstance(own, str) else "pre-tagged text"
        raise InputError(f"this model's tags come from {source}; leave out --tagger and --pretagged")
    return None


def _respelt(model: Model, units: bytes) -> bytes:
    """Pre-tagged text is escaped on reading. For a model trained otherwise it may have been so already."""
    if model.text and model.text.pretagged:
        return units
    return escape(unescape(unescape(units))) if model.text and model.text.escape else unescape(units)
