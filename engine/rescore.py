"""The second pass for files of n-best lists, whether this decoder or Moses wrote them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .errors import InputError, input_name
from .files import open_output
from .formats.columns import paste
from .formats.nbest import format_nbest, restore_bars
from .formats.nbest_reader import Lists, read_nbest
from .kernels.devices import choose_device
from .model.folder import load_model
from .model.model import Model
from .search.candidates import Candidates
from .search.list_reader import ListReader
from .search.rescoring import Rescorer
from .search.scorers import LanguageModel, open_scorer
from .strings import LF, lines_in, pick_lines
from .threads import ordered_map, thread_count


class Addition(NamedTuple):
    """A feature beyond those of the model's second pass. See `Candidates.with_feature`."""

    name: str
    source: LanguageModel | Callable[[Candidates], ArrayLike]
    replaces: str | None = None
    weight: ArrayLike | None = None


def rescore_file(
    model: str | Path | Model,
    nbest: str | Path | None = None,
    output: str | Path | None = None,
    *,
    additions: Sequence[Addition] = (),
    best: bool = False,
    tokenized: bool = False,
    device: str = "auto",
    threads: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> None:
    """Stream lists with the model's first-pass features through its second pass and the `additions`.

    They come out in their new order, with their texts and further columns as they were; or, with `best`,
    as a line of text for each sentence. None is a standard stream.
    """
    system, device = model if isinstance(model, Model) else load_model(model), choose_device(device)
    if not (system.second_pass or additions):
        raise InputError("this model has no second pass; add one with `phrasebeam cslm train`, or give --lm")
    rescorer = Rescorer.of(system, device) if system.second_pass else None
    opened = [addition._replace(source=_as_function(addition.source, device)) for addition in additions]
    reader = ListReader(system, tokenized, input_name(nbest))

    def work(lists: Lists) -> bytes:
        candidates = reader.candidates(lists)
        candidates = rescorer(candidates) if rescorer else candidates
        for name, source, replaces, weight in opened:
            candidates = candidates.with_feature(name, source, replaces=replaces, weight=weight)
        return _best_lines(lists, candidates) if best else _list_lines(lists, candidates)

    with open_output(output) as stream:
        stream.writelines(ordered_map(work, read_nbest(nbest, progress=progress), thread_count(threads)))


def _as_function(
    source: LanguageModel | Callable[[Candidates], ArrayLike], device: str
) -> Callable[[Candidates], ArrayLike]:
    if callable(source):
        return source
    scorer = open_scorer(source, device)
    return lambda candidates: candidates.measure(scorer)


def _list_lines(lists: Lists, candidates: Candidates) -> bytes:
    order, offsets = candidates.ranking(len(lists.scores))
    names = [(feature.name, feature.size) for feature in candidates.layout]
    features, scores = candidates.features[order].astype(np.float32), candidates.scores[order]
    lines = format_nbest(lists.ids, np.diff(offsets), pick_lines(lists.texts, order), names, features, scores)
    return paste([lines, pick_lines(lists.tails, order)], b"")


def _best_lines(lists: Lists, candidates: Candidates) -> bytes:
    """A sentence without a list gets an empty line."""
    text, offsets = lines_in(lists.texts).take(candidates.ranking(1).values)
    return restore_bars(np.insert(text, np.repeat(offsets[:-1], lists.skipped), LF).tobytes())
