"""Giving a model one more phrase table."""

import logging
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..errors import InputError, errors_in
from ..files import new_folder
from ..formats.phrase_pairs import PhrasePairs
from ..formats.phrase_table import read_phrase_table
from ..formats.table_fields import SCORES, read_rows
from ..ragged import Ragged
from ..strings import StringTable
from .assemble import assemble_model
from .features import Feature, Kind
from .folder import load_model, write_model
from .manifest import MAX_TABLES
from .model import Model
from .phrases import PhraseTable
from .phrases_build import build_table, source_nodes
from .phrases_list import list_pairs
from .phrases_merge import DecodingPath, merge_pairs, single_tables
from .restorer import own_restorer

_SPELLING = ("source_lang", "target_lang", "escape", "lowercase", "unit", "enriched")
"""The text settings on which the words of a table depend."""

log = logging.getLogger(__name__)


def add_table(model: str | Path, table: str | Path, folder: str | Path, *, backoff: int = 0) -> Model:
    """Write a new model folder: `model`, with the phrase table of another model or from a text file.

    With `backoff`, the new table serves only phrases of up to so many words that the model lacks.
    """
    if backoff < 0:
        raise InputError(f"the back-off must be a number of words, or 0 for none, not {backoff}")
    base = load_model(model)
    if len(base.tables) == MAX_TABLES:
        raise InputError(f"a model may have {MAX_TABLES} phrase tables; merge some of them", model)
    with new_folder(folder) as temporary:
        vocabulary = StringTable(Ragged._make(map(np.copy, base.vocabulary.strings)))
        pairs, own_weights, limit = (_of_model if Path(table).is_dir() else _of_text)(table, base, vocabulary)
        feature = Feature(_new_name(base), Kind.PHRASE_TABLE, len(own_weights))
        features, weights = (*base.features, feature), np.append(base.weights, own_weights)
        with errors_in(table):
            merged = _merged(base, pairs, backoff, len(vocabulary))
        parts = assemble_model(vocabulary, merged, base.lms, features, weights)
        result = replace(
            base.with_weights(weights),
            vocabulary=vocabulary,
            table=parts.table,
            lm_words=parts.lm_words,
            features=features,
            table_limit=(*base.table_limits, limit),
        )
        write_model(result, temporary)
        if restorer := own_restorer(model):
            shutil.copytree(restorer, temporary / restorer.name)
    log.info("The weights of %s are a guess; `phrasebeam tune` finds better ones.", feature.name)
    return result


def _merged(base: Model, added: PhrasePairs, backoff: int, words: int) -> PhraseTable:
    number = len(base.tables)
    paths = [*map(DecodingPath, range(number)), DecodingPath(number, backoff)]
    pairs, origins = merge_pairs([*map(_pairs_of, single_tables(base)), added], paths, words)
    if origins[-1] != number:
        raise InputError("as a back-off it adds nothing; raise --backoff, or leave it out")
    _share_reordering(pairs, origins == number, words)
    return build_table(pairs, words, origins)


def _of_text(path: str | Path, base: Model, vocabulary: StringTable) -> tuple[PhrasePairs, np.ndarray, int]:
    """The pairs, their starting weights and their table limit."""
    first = next((rows for rows in read_rows(path) if len(rows.lines)), None)
    count = max(int(first.field(SCORES).lengths[0]), 1) if first else 1
    pairs, like = read_phrase_table(path, vocabulary, count), _table_weights(base)
    weights = like if len(like) == count else np.full(count, like.sum() / count)
    return _without_reordering(pairs, base), weights, base.table_limits[0]


def _of_model(
    folder: str | Path, base: Model, vocabulary: StringTable
) -> tuple[PhrasePairs, np.ndarray, int]:
    other = load_model(folder)
    if len(other.tables) > 1:
        raise InputError("this model has several phrase tables; add one model or table at a time", folder)
    for name in _SPELLING if base.text and other.text else ():
        if getattr(base.text, name) != getattr(other.text, name):
            raise InputError(
                f"the two models differ in {name}, so their words do not match; train them alike", folder
            )
    numbers, pairs = vocabulary.add_rows(other.vocabulary.strings), _pairs_of(other.table)
    pairs = pairs._replace(
        sources=pairs.sources._replace(values=numbers[pairs.sources.values]),
        targets=pairs.targets._replace(values=numbers[pairs.targets.values]),
    )
    if pairs.reordering.shape[1] != base.table.reordering.shape[1]:
        pairs = _without_reordering(pairs, base)
    scale = np.abs(base.weights).sum() / (np.abs(other.weights).sum() or 1.0)
    return pairs, scale * _table_weights(other), other.table_limits[0]


def _table_weights(model: Model) -> np.ndarray:
    return model.weights[model.weighted.columns(model.tables[0].name)]


def _without_reordering(pairs: PhrasePairs, base: Model) -> PhrasePairs:
    return pairs._replace(
        reordering=np.zeros((pairs.sources.rows, base.table.reordering.shape[1]), np.float32)
    )


def _pairs_of(table: PhraseTable) -> PhrasePairs:
    none = np.zeros(0, np.int64)
    empty = PhrasePairs(
        Ragged.from_lists([]),
        table.targets.take(none),
        table.scores[:0],
        table.reordering[:0],
        table.alignments.take(none),
    )
    return PhrasePairs._make(
        Ragged.concatenate(parts) if isinstance(parts[0], Ragged) else np.concatenate(parts)
        for parts in zip(empty, *list_pairs(table, np.arange(table.children[0])), strict=True)
    )


def _new_name(model: Model) -> str:
    taken = {feature.name for feature in model.features}
    names = (
        f"TranslationModel{number}" for number in range(len(model.tables), len(model.tables) + len(taken) + 1)
    )
    return next(name for name in names if name not in taken)


def _share_reordering(pairs: PhrasePairs, added: np.ndarray, words: int) -> None:
    """As in Moses, a pair has one set of reordering scores: that of the first table that holds it."""
    nodes, _ = source_nodes(pairs.sources, words)
    rows = np.flatnonzero(np.isin(nodes, nodes[added], kind="table"))
    targets, offsets = pairs.targets.take(rows)
    keys = np.insert(targets, offsets[:-1], nodes[rows])
    bounds = (offsets + np.arange(len(offsets))) * keys.itemsize
    numbers = StringTable().add_rows(Ragged(keys.view(np.uint8), bounds))
    pairs.reordering[rows] = pairs.reordering[rows[np.unique(numbers, return_index=True)[1][numbers]]]
