"""Tags for our own tokens from a spaCy pipeline.

A model's settings name the pipeline, and loading a model must never run code. So the name is either that of
an installed pipeline, or a folder outside any model whose components are all spaCy's own.
"""

import threading
from collections.abc import Iterator
from functools import cache
from importlib.metadata import entry_points, version
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..ragged import Ragged
from ..stamps import digest, fingerprint
from .hyphens import HYPHEN
from .rules import unescape_text
from .units import NO_TAG, unprotect

BATCH_SENTENCES = 64

_TAGGING = ("tagger", "morphologizer", "attribute_ruler")
"""The first of these that a pipeline has gives the tags."""
_EMBEDDING = ("tok2vec", "transformer", "curated_transformer")


class SpacyTagger:
    """A `Tagger`. Threads may share one."""

    def __init__(self, pipeline: Any):
        self._pipeline, self._lock = pipeline, threading.Lock()

    def __call__(self, words: list[str], sentences: Ragged) -> tuple[list[str], np.ndarray]:
        from spacy.tokens import Doc

        tokens = np.array(list(map(_as_written, words)), object)[sentences.values].tolist()
        spans = (span for span in pairwise(sentences.offsets.tolist()) if span[0] < span[1])
        with self._lock:
            untagged = (Doc(self._pipeline.vocab, words=tokens[start:end]) for start, end in spans)
            tagged = self._pipeline.pipe(untagged, batch_size=BATCH_SENTENCES)
            rows = [np.zeros((0, 3), np.uint64), *(one.to_array(["TAG", "POS", "MORPH"]) for one in tagged)]
            distinct, chosen = np.unique(np.concatenate(rows), axis=0, return_inverse=True)
            return [self._spelt(*row) for row in distinct.tolist()], chosen.ravel()

    def _spelt(self, *attributes: int) -> str:
        """The treebank's own tag, or else one such as NOUN.Fem.Sing."""
        tag, part_of_speech, morphology = (self._pipeline.vocab.strings[key] for key in attributes)
        values = [feature.partition("=")[2] for feature in morphology.split("|") if "=" in feature]
        return tag or ".".join([part_of_speech or NO_TAG, *values])


@cache
def spacy_tagger(name: str) -> SpacyTagger:
    """`name` is one that `tagger_name` has given."""
    folder = _folder_of(name)
    import spacy

    try:
        config = spacy.util.load_config(folder / "config.cfg", interpolate=True)
        needed = _needed(config["components"], name)
        if not _is_installed(name):
            _require_built_in([config["nlp"], *needed.values()], name)
        unused = ["tokenizer", *(set(config["components"]) - set(needed))]
        return SpacyTagger(spacy.load(name if _is_installed(name) else folder, exclude=unused))
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Each part of a pipeline has error types of its own.
        raise InputError(f"spaCy cannot load it; install or copy it again. It says: {error}", name) from None


def tagger_name(given: str | Path) -> str:
    """What a model stores for an installed pipeline or a folder. Refuses one that cannot tag."""
    is_folder = not _is_installed(str(given)) and Path(given).is_dir()
    spacy_tagger(name := str(Path(given).resolve() if is_folder else given))
    return name


def tagger_stamp(name: str) -> str:
    """Changes when the pipeline does."""
    paths = sorted(filter(Path.is_file, _folder_of(name).rglob("*")))
    return digest(version("spacy"), fingerprint(map(Path.read_bytes, paths)))


def _is_installed(name: str) -> bool:
    return name in entry_points(group="spacy_models").names


def _folder_of(name: str) -> Path:
    if not find_spec("spacy"):
        raise InputError(f"tags from {name} need spaCy; install it with `pip install 'phrasebeam[spacy]'`")
    if _is_installed(name):
        import spacy

        package = spacy.util.get_package_path(name)
        return next(package.glob("*/config.cfg"), package / "config.cfg").parent
    folder = Path(name)
    if not (folder.is_absolute() and (folder / "config.cfg").is_file()):
        remedy = "install it (`python -m spacy download NAME`), or give the full path of its folder"
        raise InputError(f"there is no spaCy pipeline {name!r}; {remedy}")
    if any((place / "model.toml").exists() for place in (folder / "config.cfg").resolve().parents):
        raise InputError("a spaCy pipeline is never loaded from inside a model's folder; move it out", name)
    return folder


def _needed(components: dict[str, Any], name: str) -> dict[str, Any]:
    factories = {key: component.get("factory") for key, component in components.items()}
    for tagging in _TAGGING:
        if tagging in factories.values():
            return {key: components[key] for key in factories if factories[key] in (tagging, *_EMBEDDING)}
    raise InputError("this spaCy pipeline has no tagger or morphologizer; choose another", name)


def _require_built_in(sections: list[Any], name: str) -> None:
    """Plug-ins read their weights with pickle, or fetch code."""
    for function in _functions(dict(enumerate(sections))):
        if not function.startswith("spacy."):
            remedy = "install the pipeline as a package (`python -m spacy package`), and give its name"
            raise InputError(f"a folder may use only spaCy's own parts, not {function}; {remedy}", name)


def _functions(section: dict[Any, Any]) -> Iterator[str]:
    for key, value in section.items():
        if isinstance(value, dict | list):
            yield from _functions(value if isinstance(value, dict) else dict(enumerate(value)))
        elif str(key).startswith("@") or value in _EMBEDDING[1:]:
            yield str(value)


def _as_written(token: str) -> str:
    return "-" if token == HYPHEN else unescape_text(unprotect(token.encode()).decode())
