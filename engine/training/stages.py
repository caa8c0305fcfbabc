"""A folder that keeps each finished stage of a long run, so that a killed run can go on."""

import hashlib
import json
import logging
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..errors import InputError
from ..files import new_folder

Share = Callable[[float], None] | None
"""Gets the share of a stage that is done."""
Progress = Callable[[str], AbstractContextManager[Share]]
"""Gets a stage's title, and shows that stage's progress for as long as it is entered."""

_LOCK = "training.lock"
_FACTS = "facts.json"

log = logging.getLogger(__name__)


def no_progress(title: str) -> AbstractContextManager[Share]:
    return nullcontext()


def fingerprint(blocks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for block in blocks:
        digest.update(block)
    return digest.hexdigest()


class Stages:
    """`facts` has what each stage so far said of itself, and its times."""

    def __init__(self, folder: Path, progress: Progress):
        self.facts: dict[str, dict[str, Any]] = {}
        self._folder, self._progress = folder, progress

    def run(
        self, name: str, title: str, inputs: object, work: Callable[[Path, Share], dict[str, Any]]
    ) -> Path:
        """The folder that `work` fills, unless an earlier run has filled it from the same `inputs`.

        The folder's name stands for those inputs, so it can serve as an input of a later stage.
        """
        folder = self._folder / f"{name}-{fingerprint([repr(inputs).encode()])[:16]}"
        if folder.exists():
            log.info(f"{title}: done in an earlier run.")
        else:
            for stale in [*self._folder.glob(f"{name}-*"), *self._folder.glob(f".{name}-*")]:
                shutil.rmtree(stale)
            log.info(f"{title}...")
            started, cpu_started = time.perf_counter(), time.process_time()
            with new_folder(folder) as temporary, self._progress(title) as share:
                facts = work(temporary, share)
                facts["seconds"] = round(time.perf_counter() - started, 1)
                facts["cpu_seconds"] = round(time.process_time() - cpu_started, 1)
                (temporary / _FACTS).write_text(json.dumps(facts))
        self.facts[name] = json.loads((folder / _FACTS).read_text())
        return folder

    @staticmethod
    def deliver(stage: Path, destination: Path) -> None:
        """Move a stage's own files out."""
        stage.replace(destination)
        (destination / _FACTS).unlink()


@contextmanager
def open_stages(folder: Path, progress: Progress) -> Iterator[Stages]:
    """The folder is removed if all goes well, or if it holds nothing worth keeping."""
    folder.mkdir(exist_ok=True)
    if any(folder.iterdir()) and not (folder / _LOCK).exists():
        raise InputError("training needs this name for its own files; move the folder away", folder)
    try:
        lock = FileLock(folder / _LOCK).acquire(timeout=0)
    except Timeout:
        raise InputError(
            "another run is training this model; wait for it, or choose another name", folder
        ) from None
    finished = False
    try:
        with lock:
            yield Stages(folder, progress)
        finished = True
    finally:
        if finished or not any(folder.glob(f"*/{_FACTS}")):
            shutil.rmtree(folder, ignore_errors=True)
        else:
            (folder / _LOCK).touch()
            log.info(f"The finished stages are kept in {folder}. The same command goes on from there.")
