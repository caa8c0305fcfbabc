"""Writing a model as the text files that Moses loads."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..files import block_of, new_folder, open_output
from ..formats.arpa import Ngrams, Section, write_arpa
from ..formats.phrase_table import phrase_lines, reordering_lines
from ..ragged import Ragged
from ..strings import LF, StringTable
from ..text.rules import escape
from .features import Feature, Kind
from .folder import load_model
from .model import Model
from .moses_features import MOSES_TYPES, UNKNOWN_WORD_PENALTY
from .moses_settings import MOSES_MAX_PHRASE_LENGTH
from .moses_text import TEXT_SETTINGS, TRUECASE_MODEL
from .ngram import MARKERS, NgramLM
from .ngram_list import list_ngrams
from .phrases import PhraseTable
from .phrases_list import list_pairs
from .phrases_merge import single_tables
from .text_toml import write_text_settings

REORDERING_TABLE = "reordering-table.gz"

# Words that Moses would read as factors or fields, as a non-terminal, or as an LM's marker.
_MISREAD = re.compile(rb"^(?:.*\|.*|\[.*\]|</?s>|<unk>|<UNK>)$", re.MULTILINE)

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
            _write_lm(lm, _respelt(lm.words, escape_all, kept=len(MARKERS)), temporary / _lm_file(index))
        if model.text and model.text.truecase is not None:
            with open_output(temporary / TRUECASE_MODEL) as file:
                file.write(escape(model.text.truecase) if escape_all else model.text.truecase)
        if model.text:
            text = replace(model.text, escape=model.text.escape or escape_all)
            write_text_settings(text, temporary / TEXT_SETTINGS)
        with open_output(temporary / "moses.ini") as file:
            file.write(block_of(_ini_lines(model)))


@contextmanager
def open_tables(
    phrase_table: str | Path | None, reordering_table: str | Path | None
) -> Iterator[tuple[BinaryIO, BinaryIO | None]]:
    """The phrase table's default is standard output; the reordering table's is none."""
    with (
        open_output(phrase_table) as phrases,
        nullcontext() if reordering_table is None else open_output(reordering_table) as reordering,
    ):
        yield phrases, reordering


def write_tables(
    table: PhraseTable,
    vocabulary: StringTable,
    phrases: BinaryIO,
    reordering: BinaryIO | None = None,
    *,
    raw_text: bool = False,
) -> bool:
    """Write Moses's text tables, sorted by source phrase. Returns whether every word had to be escaped.

    `raw_text` says that input will come from a tokeniser that so far does not escape.
    """
    escape_all = _plan_escaping(vocabulary, raw_text)
    words = _respelt(vocabulary, escape_all)
    log.info("Writing %s phrase pairs", f"{len(table.scores):,}")
    for pairs in list_pairs(table, _byte_ranks(words)):
        phrases.write(phrase_lines(pairs, words.strings))
        if reordering is not None:
            reordering.write(reordering_lines(pairs, words.strings))
    return escape_all


def _plan_escaping(vocabulary: StringTable, raw_text: bool) -> bool:
    """Whether to escape every word, or only those that Moses would misread."""
    misread = _MISREAD.findall(vocabulary.lines())
    # A tokeniser escapes all or nothing, so raw text can match the exported words only if all are escaped.
    escape_all = bool(misread) and raw_text
    if misread:
        which = "all words" if escape_all else f"{len(misread):,} such word(s)"
        log.warning(
            "Moses would misread %s, so the export spells %s with XML entities.", misread[0].decode(), which
        )
    return escape_all


def _respelt(words: StringTable, escape_all: bool, kept: int = 0) -> StringTable:
    """The words under their own numbers, as Moses can read them. The first `kept` stay as they are."""
    *head, rest = words.lines().split(b"\n", kept)
    rest = escape(rest) if escape_all else _MISREAD.sub(lambda word: escape(word[0]), rest)
    text = np.frombuffer(b"\n".join([*head, rest]), np.uint8)
    lengths = np.diff(np.flatnonzero(text == LF), prepend=-1) - 1
    return StringTable(Ragged.from_lengths(text[text != LF], lengths))


def _byte_ranks(words: StringTable) -> np.ndarray:
    """Ranks under which source phrases come out as `LC_ALL=C sort` puts their lines."""
    spellings = (b"|||" + words.lines()).replace(b"\n", b" \n").split(b"\n")[:-1]
    return np.argsort(sorted(range(len(spellings)), key=spellings.__getitem__))


def _write_lm(lm: NgramLM, words: StringTable, path: Path) -> None:
    log.info("Writing %s n-grams", f"{sum(lm.counts):,}")
    sections = list_ngrams(lm).sections
    if lm.order == 1:  # KenLM loads no unigram model, but takes one whose bigrams are none.
        sections += (Section(np.zeros((0, 2), np.int32), np.zeros(0, np.float32), np.zeros(0, np.float32)),)
    write_arpa(Ngrams(words, sections), path)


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
