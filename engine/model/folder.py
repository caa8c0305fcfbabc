"""A model on disk: model.toml and safetensors files. See docs/model-format.md."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from ..errors import InputError
from ..files import new_folder
from ..formats.tensors import TensorFile, write_tensors
from .checks import check_file, check_lm_words, check_text, check_words
from .cslm import Cslm, cslm_tensors, read_cslm
from .features import Kind
from .manifest import MANIFEST, Manifest, read_manifest, write_manifest, write_second_pass, write_weights
from .model import Model
from .second_pass import SecondPass
from .stored import (
    lm_tensors,
    read_lm,
    read_table,
    read_words,
    table_tensors,
    word_tensors,
)
from .tagger import LearntTagger, read_tagger, tagger_tensors


def save_model(model: Model, folder: str | Path) -> None:
    """Store the model in a new folder, which appears only when it is complete."""
    with new_folder(folder) as temporary:
        write_model(model, temporary)


def save_weights(folder: str | Path, model: Model) -> None:
    """Give the stored model the first-pass weights of `model`. If they are new, a second pass follows."""
    write_weights(model, Path(folder))


def save_second_pass(folder: str | Path, model: Model) -> None:
    """Give the stored model the second pass of `model`, or none if that has none.

    Its files are named by their contents and model.toml is replaced last, so the folder always loads.
    """
    folder = Path(folder)
    with _alone_in(folder):
        try:
            write_second_pass(model, _write_second_lms(model.second_pass, folder), folder)
        finally:
            used = {_second_file(folder, checksum) for checksum in read_manifest(folder).second_checksums}
            for path in set(folder.glob(_second_file(folder, "*").name)) - used:
                path.unlink()


def save_second_weights(folder: str | Path, model: Model) -> None:
    """Give the stored second pass the weights that it has in `model`."""
    stored = read_manifest(Path(folder))
    if not (
        stored.second_pass and model.second_pass and stored.second_pass.extras == model.second_pass.extras
    ):
        raise InputError("this model has another second pass, so the weights do not fit it", folder)
    write_second_pass(model, stored.second_checksums, Path(folder))


def write_model(model: Model, folder: Path) -> None:
    """Fill a folder that exists."""
    files = {
        "vocabulary": word_tensors(model.vocabulary) | {"lm_words": model.lm_words},
        "phrases": table_tensors(model.table),
    }
    for index, lm in enumerate(model.lms):
        files[f"lm{index}"] = lm_tensors(lm)
    if model.text and model.text.truecase is not None:
        files["truecase"] = {"text": np.frombuffer(model.text.truecase, np.uint8)}
    checksums = {
        name: write_tensors(tensors, folder / f"{name}.safetensors") for name, tensors in files.items()
    }
    write_manifest(model, checksums, _write_second_lms(model.second_pass, folder), folder)


def load_model(folder: str | Path) -> Model:
    """Map a stored model into memory. A large one is read through and checked only the first time."""
    folder = Path(folder)
    manifest = read_manifest(folder)

    def open_file(name: str) -> TensorFile:
        if name not in manifest.checksums:
            raise InputError(
                f"[checksums] lacks {name}; undo the edit, or copy the file again", folder / MANIFEST
            )
        return _open(folder / f"{name}.safetensors", manifest.checksums[name])

    kinds = [feature.kind for feature in manifest.features]
    words = open_file("vocabulary")
    vocabulary, text = read_words(words), manifest.text
    check_file(words, check_words, vocabulary)
    if text and manifest.truecase:
        check_file(truecase := open_file("truecase"), check_text, "text")
        text = replace(text, truecase=truecase.get("text", np.uint8, None).tobytes())
    model = Model(
        vocabulary=vocabulary,
        table=read_table(open_file("phrases"), len(vocabulary), manifest.features),
        lms=tuple(read_lm(open_file(f"lm{index}")) for index in range(kinds.count(Kind.LM))),
        lm_words=words.get("lm_words", np.int32, kinds.count(Kind.LM), len(vocabulary)),
        features=manifest.features,
        text=text,
        **manifest.settings,
    )
    check_lm_words(words, model.lm_words, model.lms)
    return replace(model, second_pass=_read_second_pass(model, manifest, folder))


def _open(path: Path, checksum: str) -> TensorFile:
    file = TensorFile(path)
    if file.checksum != checksum:
        raise file.error(f"this is not the file that {MANIFEST} was written for")
    return file


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Two writers would clear away each other's new files."""
    try:
        with FileLock(folder / ".lock"):
            yield
    finally:
        with suppress(OSError):
            (folder / ".lock").unlink()


def _second_file(folder: Path, checksum: str) -> Path:
    return folder / f"second-{checksum}.safetensors"


def _write_second_lms(second: SecondPass | None, folder: Path) -> list[str]:
    """Returns their checksums, and then that of a learnt tagger."""
    if not second:
        return []
    files = [cslm_tensors(lm) if isinstance(lm, Cslm) else lm_tensors(lm) for lm in second.lms]
    files += [tagger_tensors(second.tagger)] if isinstance(second.tagger, LearntTagger) else []
    checksums, temporary = [], _second_file(folder, "unsealed")
    for tensors in files:
        checksums.append(write_tensors(tensors, temporary))
        temporary.replace(_second_file(folder, checksums[-1]))
    return checksums


def _read_second_pass(model: Model, manifest: Manifest, folder: Path) -> SecondPass | None:
    if not (second := manifest.second_pass):
        return None
    lms: dict[str, Any] = model.backoff_lms
    files = [_open(_second_file(folder, checksum), checksum) for checksum in manifest.second_checksums]
    if len(files) > len(second.extras):
        second = replace(second, tagger=read_tagger(files.pop()))
    for extra, file in zip(second.extras, files, strict=True):
        lms[extra.name] = read_cslm(file, lms[extra.backoff]) if extra.backoff else read_lm(file)
    return replace(second, lms=tuple(lms[extra.name] for extra in second.extras))
