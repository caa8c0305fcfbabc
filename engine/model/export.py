"""Writing a model as the text files that Moses loads."""

import logging
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from ..files import block_of, new_folder, open_output
from ..text.rules import escape
from .export_tables import write_lm, write_tables
from .features import Feature, Kind
from .folder import load_model
from .model import Model
from .moses_features import MOSES_TYPES, UNKNOWN_WORD_PENALTY
from .moses_settings import MOSES_MAX_PHRASE_LENGTH
from .moses_text import TEXT_SETTINGS, TRUECASE_MODEL
from .phrases_merge import single_tables
from .text_toml import write_text_settings

REORDERING_TABLE = "reordering-table.gz"

log = logging.getLogger(__name__)


def export_moses(model: Model | str | Path, folder: str | Path) -> None:
    """Write a model, or a model folder, as a new folder with a moses.ini whose paths are relative to it."""
    if not isinstance(model, Model):
        model = load_model(model)
    with new_folder(folder) as temporary:
        if model.second_pass:
            log.warning("Moses gets only the first pass: it will translate as `translate --no-rescore` does.")
        raw_text = bool(model.text and not model.text.escape)
        reorders = model.table.reordering.shape[1]
        with open_output(temporary / REORDERING_TABLE) if reorders else nullcontext() as reordering:
            for index, table in enumerate(single_tables(model)):
                with open_output(temporary / _table_file(index)) as phrases:
                    escape_all = write_tables(table, model.vocabulary, phrases, reordering, raw_text=raw_text)
        for index, lm in enumerate(model.lms):
            write_lm(lm, escape_all, temporary / _lm_file(index))
        if model.text and model.text.truecase is not None:
            with open_output(temporary / TRUECASE_MODEL) as file:
                file.write(escape(model.text.truecase) if escape_all else model.text.truecase)
        if model.text:
            text = replace(model.text, escape=model.text.escape or escape_all)
            write_text_settings(text, temporary / TEXT_SETTINGS)
        with open_output(temporary / "moses.ini") as file:
            file.write(block_of(_ini_lines(model)))


def _table_file(index: int) -> str:
    return f"phrase-table{index or ''}.gz"


def _lm_file(index: int) -> str:
    return f"lm{index}.arpa.gz"


def _ini_lines(model: Model) -> list[str]:
    # A back-off table holds only the pairs that it serves, so it needs no rule of its own.
    mapping = [f"{index} T {index}" for index in range(len(model.tables))]
    settings: dict[str, list] = {
        "input-factors": [0],
        "mapping": mapping,
        "distortion-limit": [model.distortion_limit],
    }
    if model.early_distortion:
        settings["early-distortion-cost"] = ["true"]
    if model.table.longest > MOSES_MAX_PHRASE_LENGTH:
        settings["max-phrase-length"] = [model.table.longest]
    weights = {f"{UNKNOWN_WORD_PENALTY}0": [float(model.unknown_weight)]} | model.weighted.by_name()
    return [
        "# Paths are relative: run Moses in this folder.",
        *(line for name, values in settings.items() for line in (f"[{name}]", *map(str, values), "")),
        "[feature]",
        UNKNOWN_WORD_PENALTY,
        *(
            f"{MOSES_TYPES[feature.kind]} name={feature.name}{_arguments(model, feature)}"
            for feature in model.features
        ),
        "",
        "[weight]",
        *(f"{name}= {' '.join(map(repr, values))}" for name, values in weights.items()),
    ]


def _arguments(model: Model, feature: Feature) -> str:
    table = f" num-features={feature.size} input-factor=0 output-factor=0"
    match feature.kind:
        case Kind.PHRASE_TABLE:
            index = model.tables.index(feature)
            return f"{table} table-limit={model.table_limits[index]} path={_table_file(index)}"
        case Kind.REORDERING:
            return f"{table} type=wbe-msd-bidirectional-fe-allff path={REORDERING_TABLE}"
        case Kind.LM:
            index = [other for other in model.features if other.kind == Kind.LM].index(feature)
            return f" factor=0 order={model.lms[index].order} path={_lm_file(index)}"
        case Kind.INPUT:
            inputs = f"num-input-features={model.input_scores} real-word-count={int(model.real_word_count)}"
            return f" num-features={feature.size} {inputs}"
    return ""
