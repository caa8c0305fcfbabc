"""A model on disk: model.toml and safetensors files. See docs/model-format.md."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..files import new_folder
from ..formats.tensors import TensorFile, write_tensors
from ..ragged import Ragged
from ..strings import StringTable
from .features import Kind
from .manifest import MANIFEST, read_manifest, write_manifest, write_weights
from .model import Model
from .ngram import BUCKET_KEYS, Automaton, NgramLM
from .phrases import PhraseTable

Tensors = dict[str, np.ndarray]


def save_model(model: Model, folder: str | Path) -> None:
    """Store the model in a new folder, which appears only when it is complete."""
    with new_folder(folder) as temporary:
        write_model(model, temporary)


def save_weights(folder: str | Path, model: Model) -> None:
    """Give the stored model the weights of `model`. Nothing else in the folder changes."""
    write_weights(model, Path(folder))


def write_model(model: Model, folder: Path) -> None:
    """Fill a folder that exists."""
    files = {
        "vocabulary": word_tensors(model.vocabulary) | {"lm_words": model.lm_words},
        "phrases": _table_tensors(model.table),
    }
    for index, lm in enumerate(model.lms):
        files[f"lm{index}"] = lm_tensors(lm)
    if model.text and model.text.truecase is not None:
        files["truecase"] = {"text": np.frombuffer(model.text.truecase, np.uint8)}
    checksums = {
        name: write_tensors(tensors, folder / f"{name}.safetensors") for name, tensors in files.items()
    }
    write_manifest(model, checksums, folder)


def load_model(folder: str | Path) -> Model:
    """Map a stored model into memory. This takes milliseconds, whatever its size."""
    folder = Path(folder)
    manifest = read_manifest(folder)

    def open_file(name: str) -> TensorFile:
        if name not in manifest.checksums:
            raise InputError(
                f"[checksums] lacks {name}; undo the edit, or copy the file again", folder / MANIFEST
            )
        file = TensorFile(folder / f"{name}.safetensors")
        if file.checksum != manifest.checksums[name]:
            raise file.error(f"this is not the file that {MANIFEST} was written for")
        return file

    kinds = [feature.kind for feature in manifest.features]
    sizes = {feature.kind: feature.size for feature in manifest.features}
    words = open_file("vocabulary")
    vocabulary, text = read_words(words), manifest.text
    if text and manifest.truecase:
        text = replace(text, truecase=open_file("truecase").get("text", np.uint8, None).tobytes())
    return Model(
        vocabulary=vocabulary,
        table=_read_table(open_file("phrases"), len(vocabulary), sizes),
        lms=tuple(read_lm(open_file(f"lm{index}")) for index in range(kinds.count(Kind.LM))),
        lm_words=words.get("lm_words", np.int32, kinds.count(Kind.LM), len(vocabulary)),
        features=manifest.features,
        text=text,
        **manifest.settings,
    )


def ragged_tensors(name: str, ragged: Ragged) -> Tensors:
    return {f"{name}.values": ragged.values, f"{name}.offsets": ragged.offsets}


def word_tensors(words: StringTable) -> Tensors:
    return ragged_tensors("words", words.strings) | {"words.slots": words.slots}


def lm_tensors(lm: NgramLM) -> Tensors:
    return lm.automaton._asdict() | word_tensors(lm.words) | {"counts": np.array(lm.counts, np.int64)}


def _table_tensors(table: PhraseTable) -> Tensors:
    return {
        "words": table.words,
        "children": table.children,
        "options": table.options,
        **ragged_tensors("targets", table.targets),
        "scores": table.scores,
        "reordering": table.reordering,
        **ragged_tensors("alignments", table.alignments),
        "longest": np.array([table.longest], np.int64),
    }


def read_ragged(file: TensorFile, name: str, rows: int | None, dtype: type, *value_shape: int) -> Ragged:
    offsets = file.get(f"{name}.offsets", np.int64, None if rows is None else rows + 1)
    file.require(len(offsets) > 0 and offsets[0] == 0, f"{name}.offsets")
    return Ragged(file.get(f"{name}.values", dtype, offsets[-1], *value_shape), offsets)


def read_words(file: TensorFile) -> StringTable:
    strings, slots = read_ragged(file, "words", None, np.uint8), file.get("words.slots", np.int32, None)
    file.require(len(slots) > strings.rows > 0 and len(slots).bit_count() == 1, "words.slots")
    return StringTable(strings, slots)


def _read_table(file: TensorFile, vocabulary_size: int, sizes: dict[Kind, int]) -> PhraseTable:
    words = file.get("words", np.int32, None)
    children, options = (file.get(name, np.int32, len(words) + 1) for name in ("children", "options"))
    file.require(vocabulary_size == children[0] <= children[-1] == len(words), "children")
    count, longest = int(options[-1]), int(file.get("longest", np.int64, 1)[0])
    file.require(longest >= 1, "longest")
    return PhraseTable(
        words,
        children,
        options,
        read_ragged(file, "targets", count, np.int32),
        file.get("scores", np.float32, count, sizes[Kind.PHRASE_TABLE]),
        file.get("reordering", np.float32, count, sizes.get(Kind.REORDERING, 0)),
        read_ragged(file, "alignments", count, np.uint8, 2),
        longest,
    )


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
    return NgramLM(automaton, words, counts)
