"""Giving a model one more phrase table."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..errors import InputError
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
    with new_folder(folder) as temporary:
        strings = base.vocabulary.strings
        vocabulary = StringTable(Ragged(strings.values.copy(), strings.offsets.copy()))
        read = _of_model if Path(table).is_dir() else _of_text
        pairs, weights, limit = read(table, base, vocabulary)
        tables = [*(_pairs_of(own, len(base.vocabulary)) for own in single_tables(base)), pairs]
        if len(tables) > MAX_TABLES:
            raise InputError(f"a model may have {MAX_TABLES} phrase tables; merge some of them", model)
        paths = [*map(DecodingPath, range(len(tables) - 1)), DecodingPath(len(tables) - 1, backoff)]
        pairs, origins = merge_pairs(tables, paths, len(vocabulary))
        if origins[-1] != len(tables) - 1:
            raise InputError("as a back-off it adds nothing; raise --backoff, or leave it out", table)
        merged = build_table(_with_shared_reordering(pairs, len(vocabulary)), len(vocabulary), origins)
        layout, weights = (
            (*base.features, Feature(_new_name(base), Kind.PHRASE_TABLE, len(weights))),
            np.append(base.weights, weights),
        )
        parts = assemble_model(vocabulary, merged, base.lms, layout, weights)
        result = replace(
            base.with_weights(weights),
            vocabulary=vocabulary,
            table=parts.table,
            lm_words=parts.lm_words,
            features=layout,
            table_limit=(*base.table_limits, limit),
        )
        write_model(result, temporary)
    log.info("The weights of %s are a guess; `phrasebeam tune` finds better ones.", layout[-1].name)
    return result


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
    text, offsets = other.vocabulary.strings
    numbers, pairs = (
        vocabulary.add(text, offsets[:-1], offsets[1:]),
        _pairs_of(other.table, len(other.vocabulary)),
    )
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


def _pairs_of(table: PhraseTable, words: int) -> PhrasePairs:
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
        for parts in zip(empty, *list_pairs(table, np.arange(words)), strict=True)
    )


def _new_name(model: Model) -> str:
    taken = {feature.name for feature in model.features}
    names = (
        f"TranslationModel{number}" for number in range(len(model.tables), len(model.tables) + len(taken) + 1)
    )
    return next(name for name in names if name not in taken)


def _with_shared_reordering(pairs: PhrasePairs, words: int) -> PhrasePairs:
    """As in Moses, a pair has one set of reordering scores: that of the first table that holds it."""
    (nodes, _), (targets, offsets) = source_nodes(pairs.sources, words), pairs.targets
    keys = np.insert(targets, offsets[:-1], nodes)
    bounds = (offsets + np.arange(len(offsets))) * keys.itemsize
    numbers = StringTable().add(keys.view(np.uint8), bounds[:-1], bounds[1:])
    return pairs._replace(reordering=pairs.reordering[np.unique(numbers, return_index=True)[1][numbers]])
