"""Words, phrase tables and n-gram LMs as the tensors of a file, and back. See docs/model-format.md."""

import numpy as np

from ..formats.tensors import TensorFile
from ..ragged import Ragged
from ..strings import StringTable
from .checks import check_file, check_lm, check_table
from .features import Feature, Kind
from .ngram import BUCKET_KEYS, Automaton, NgramLM
from .phrases import ONE_TABLE, PhraseTable

Tensors = dict[str, np.ndarray]


def ragged_tensors(name: str, ragged: Ragged) -> Tensors:
    return {f"{name}.values": ragged.values, f"{name}.offsets": ragged.offsets}


def word_tensors(words: StringTable) -> Tensors:
    return ragged_tensors("words", words.strings) | {"words.slots": words.slots}


def lm_tensors(lm: NgramLM) -> Tensors:
    return lm.automaton._asdict() | word_tensors(lm.words) | {"counts": np.array(lm.counts, np.int64)}


def table_tensors(table: PhraseTable) -> Tensors:
    return {
        "words": table.words,
        "children": table.children,
        "options": table.options,
        **ragged_tensors("targets", table.targets),
        "scores": table.scores,
        "reordering": table.reordering,
        **ragged_tensors("alignments", table.alignments),
        "longest": np.array([table.longest], np.int64),
        **({"origins": table.origins} if len(table.origins) else {}),
    }


def read_ragged(file: TensorFile, name: str, rows: int | None, dtype: type, *value_shape: int) -> Ragged:
    offsets = file.get(f"{name}.offsets", np.int64, None if rows is None else rows + 1)
    file.require(len(offsets) > 0 and offsets[0] == 0, f"{name}.offsets")
    return Ragged(file.get(f"{name}.values", dtype, offsets[-1], *value_shape), offsets)


def read_words(file: TensorFile) -> StringTable:
    strings, slots = read_ragged(file, "words", None, np.uint8), file.get("words.slots", np.int32, None)
    file.require(len(slots) > strings.rows > 0 and len(slots).bit_count() == 1, "words.slots")
    return StringTable(strings, slots)


def read_table(file: TensorFile, vocabulary_size: int, features: tuple[Feature, ...]) -> PhraseTable:
    sizes = {kind: [size for _, own, size in features if own == kind] for kind in Kind}
    words = file.get("words", np.int32, None)
    children, options = (file.get(name, np.int32, len(words) + 1) for name in ("children", "options"))
    file.require(vocabulary_size == children[0] <= children[-1] == len(words), "children")
    count, longest = int(options[-1]), int(file.get("longest", np.int64, 1)[0])
    file.require(longest >= 1, "longest")
    tables = len(sizes[Kind.PHRASE_TABLE])
    origins = file.get("origins", np.uint8, count) if tables > 1 else ONE_TABLE
    file.require(origins.max(initial=0) < tables, "origins")
    table = PhraseTable(
        words,
        children,
        options,
        read_ragged(file, "targets", count, np.int32),
        file.get("scores", np.float32, count, sum(sizes[Kind.PHRASE_TABLE])),
        file.get("reordering", np.float32, count, sum(sizes[Kind.REORDERING])),
        read_ragged(file, "alignments", count, np.uint8, 2),
        longest,
        origins,
    )
    check_file(file, check_table, table)
    return table


def read_lm(file: TensorFile) -> NgramLM:
    words = read_words(file)
    automaton = Automaton(
        file.get("buckets", np.int64, None, 2 * BUCKET_KEYS),
        file.get("unigrams", np.int64, len(words)),
        file.get("backoffs", np.int64, None),
    )
    counts = tuple(file.get("counts", np.int64, None).tolist())
    file.require(counts[:1] == (len(words),), "counts")
    file.require(len(automaton.buckets) * BUCKET_KEYS > sum(counts[1:]), "buckets")
    file.require(len(automaton.backoffs) > 0, "backoffs")
    check_file(file, check_lm, lm := NgramLM(automaton, words, counts))
    return lm
