"""Imported models, kept in the user's cache folder under names that say what they were made from."""

import logging
import os
import re
import shutil
import time
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from filelock import FileLock

from ..errors import InputError
from ..model.folder import load_model, save_model
from ..model.model import Model
from ..model.moses import MosesModel, build_model
from ..stamps import digest, own_version
from ..user_cache import user_cache

DEFAULT_GIGABYTES = 20.0

_ENTRY = re.compile(r"(?P<unfinished>\.)?(?P<sources>[0-9a-f]{16})-[0-9a-f]{16}(?(unfinished)\..*\.tmp)")

log = logging.getLogger(__name__)


def cached_model(moses: MosesModel) -> Model:
    """Imports it, unless the cache has the tensors of the same files. Weights and limits are not cached."""
    room, entry = _room(), user_cache() / "moses" / _name(moses)
    imported = cache(partial(_imported, moses, entry.name))
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        with _lock(entry):
            if not (model := _stored(entry)):
                log.info("Importing the model into %s; later runs start at once.", entry)
                save_model(imported(), entry)
                model = load_model(entry)
            os.utime(entry, ns=(time.time_ns(),) * 2)
        _make_room(entry, room)
    except OSError as error:
        model = imported()  # If the fault lies in the model's own files, this raises it again.
        cause = f"Cannot keep the model in {entry.parent} ({error.strerror})"
        log.warning("%s, so each run imports it; set PHRASEBEAM_CACHE to another folder.", cause)
    return replace(model, **moses.fields)


def _name(moses: MosesModel) -> str:
    """A digest of which files are read and how, and one of the state that they are in."""
    read = [(part.file.resolve(), part.line, part.feature.size) for part in moses.parts if part.file]
    sources = [(str(file), line.type, line.arguments.get("order"), size) for file, line, size in read]
    stamps = [_stamp(file) for file, _, _ in read]
    return f"{digest(sources, moses.paths, moses.longest)}-{digest(stamps, own_version())}"


def _stamp(file: Path) -> tuple[int, ...]:
    """Any write changes the ctime, unless it falls in the same tick as the last; so let that tick pass."""
    status = file.stat()
    tick = 0.02 if status.st_ctime_ns % 10**9 else 2.0
    time.sleep(min(max(status.st_ctime + tick - time.time(), 0), tick))
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _imported(moses: MosesModel, name: str) -> Model:
    model = build_model(moses)
    if _name(moses) != name:
        raise InputError("a table or an LM changed while it was read; run again when it is complete")
    return model


def _stored(entry: Path) -> Model | None:
    if not entry.exists():
        return None
    try:
        return load_model(entry)
    except InputError:
        shutil.rmtree(entry)
        return None


def _lock(entry: Path, timeout: float = -1) -> FileLock:
    """Lock files cannot be removed safely, so entries share a bounded set of them."""
    return FileLock(entry.with_name(f"{entry.name.lstrip('.')[:2]}.lock"), timeout)


def _room() -> float:
    """In bytes."""
    text = os.environ.get("PHRASEBEAM_CACHE_GB") or DEFAULT_GIGABYTES
    with suppress(ValueError):
        if float(text) >= 0:
            return float(text) * 1e9
    raise InputError(f"PHRASEBEAM_CACHE_GB must be a number of gigabytes, not {text!r}")


def _make_room(kept: Path, room: float) -> None:
    """Remove older imports of the same files, those that were killed, and the longest unused beyond `room`.

    A running decoder has mapped its files, and does not need their names.
    """
    others = []
    for entry in kept.parent.iterdir():
        if entry != kept and (name := _ENTRY.fullmatch(entry.name)):
            with suppress(OSError):  # Another run may be removing it.
                useless = bool(name["unfinished"]) or kept.name.startswith(name["sources"])
                others.append((entry.stat().st_mtime_ns, entry, useless, 0 if useless else _size(entry)))
    with suppress(OSError):
        room -= _size(kept)
    for _, entry, useless, size in sorted(others, reverse=True):
        room -= size
        if useless or room < 0:
            with suppress(OSError), _lock(entry, timeout=0):
                shutil.rmtree(entry)


def _size(entry: Path) -> int:
    return sum(file.stat().st_size for file in entry.iterdir())
