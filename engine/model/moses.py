"""Importing a Moses model."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..files import new_folder
from ..formats.arpa import read_arpa
from ..formats.moses_ini import MosesIni, read_moses_ini
from ..formats.phrase_table import read_phrase_table, read_reordering_table
from ..strings import StringTable
from .assemble import assemble_model
from .features import Kind
from .folder import write_model
from .model import DEFAULT_TABLE_LIMIT, Model
from .moses_features import MosesFeature, counts_real_words, read_features
from .moses_settings import check_settings, decoding_paths, max_phrase_length, search_settings
from .moses_text import detect_text, exported_text, stated_text
from .ngram import NgramLM
from .ngram_build import build_lm
from .phrases import PhraseTable
from .phrases_build import build_table
from .phrases_merge import DecodingPath, merge_pairs

log = logging.getLogger(__name__)


class MosesModel(NamedTuple):
    """What a moses.ini says. `fields` are those of `Model` on which no tensor depends."""

    parts: list[MosesFeature]
    paths: list[DecodingPath]
    longest: int
    fields: dict[str, Any]


def import_moses(
    ini: str | Path,
    folder: str | Path,
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    truecase_model: str | Path | None = None,
    normalize: bool = True,
) -> Model:
    """Convert the model that `ini` describes into a new model folder.

    With the two languages it translates raw text; without them it takes and gives tokens.
    """
    text = stated_text(source_lang, target_lang, truecase_model, normalize)
    with new_folder(folder) as temporary:
        model = read_moses(ini)
        if exported := exported_text(Path(ini).parent, text):
            model = replace(model, text=exported)
        elif text:
            model = replace(model, text=detect_text(text, model))
        else:
            log.warning("Without --source-lang and --target-lang, this model takes and gives tokens.")
        write_model(model, temporary)
    return model


def read_moses(ini: str | Path) -> Model:
    """The model that `ini` describes, in memory and without text settings."""
    return build_model(checked_model(read_moses_ini(ini)))


def checked_model(ini: MosesIni) -> MosesModel:
    """This reads no table and no LM."""
    check_settings(ini)
    parts, unknown_weight = read_features(ini)
    tables = [part.line for part in parts if part.feature.kind == Kind.PHRASE_TABLE]
    limits = tuple(int(line.arguments.get("table-limit", DEFAULT_TABLE_LIMIT)) for line in tables)
    fields = search_settings(ini) | {
        "features": tuple(part.feature for part in parts),
        "weights": np.array([weight for part in parts for weight in part.weights]),
        "unknown_weight": unknown_weight,
        "table_limit": limits if len(limits) > 1 else limits[0],
        "real_word_count": any(counts_real_words(part.line) for part in parts),
    }
    return MosesModel(parts, decoding_paths(ini, tables), max_phrase_length(ini), fields)


def build_model(moses: MosesModel) -> Model:
    lms = [_read_lm(part) for part in moses.parts if part.feature.kind == Kind.LM]
    vocabulary = StringTable.of([""])
    table = _read_table(moses.parts, moses.paths, vocabulary, moses.longest)
    return assemble_model(vocabulary, table, lms, **moses.fields)


def _announced_file(part: MosesFeature) -> Path:
    assert part.file
    log.info("Reading %s", part.file)
    return part.file


def _read_lm(part: MosesFeature) -> NgramLM:
    ngrams = read_arpa(_announced_file(part))
    # Moses passes `order` on to SRILM and IRSTLM, but not to KenLM.
    if part.line.type != "KENLM" and "order" in part.line.arguments:
        ngrams = ngrams._replace(sections=ngrams.sections[: int(part.line.arguments["order"])])
    if part.line.type == "IRSTLM":
        log.warning(
            "%s will score as in KenLM, without IRSTLM's extra cost for unknown words.", part.line.name
        )
    return build_lm(ngrams)


def _read_table(
    parts: list[MosesFeature], paths: list[DecodingPath], vocabulary: StringTable, longest: int
) -> PhraseTable:
    tables = [part for part in parts if part.feature.kind == Kind.PHRASE_TABLE]
    pairs, origins = merge_pairs(
        [read_phrase_table(_announced_file(table), vocabulary, table.feature.size) for table in tables],
        paths,
        len(vocabulary),
    )
    for part in parts:
        if part.feature.kind == Kind.REORDERING:
            pairs = pairs._replace(reordering=read_reordering_table(_announced_file(part), vocabulary, pairs))
    usable = pairs.sources.lengths <= longest
    if not usable.any():
        raise InputError(
            f"every source phrase has over {longest} words; raise [max-phrase-length]", tables[0].file
        )
    if not usable.all():
        log.info("Leaving out %d pairs beyond Moses's max-phrase-length, %d.", (~usable).sum(), longest)
        pairs, origins = pairs.take(np.flatnonzero(usable)), origins[usable[: len(origins)]]
    return build_table(pairs, len(vocabulary), origins)
