"""A folder that keeps each finished stage, so that a killed run can go on and a later one can reuse it."""

import json
import logging
import secrets
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from filelock import FileLock, Timeout

from ..errors import InputError
from ..files import new_folder
from ..stamps import digest, fingerprint
from ..temporary import reported_as

T = TypeVar("T")

Facts = dict[str, Any]
Share = Callable[[float], None] | None
"""Gets the share of a stage that is done."""
Progress = Callable[[str], AbstractContextManager[Share]]
"""Gets a stage's title, and shows that stage's progress for as long as it is entered."""

MARKER, RECORD, LOCKS, UNFINISHED = "phrasebeam-stages.txt", "stage.json", "locks", "unfinished"
_NOTICE = "Stages of `phrasebeam train`. No model needs them. `phrasebeam stages` lists and removes them.\n"
_LOCK = "training.lock"
_LIBRARIES = ("numpy", "regex", "sacrebleu", "sacremoses", "scipy", "text2num", "unicode-rbnf")

log = logging.getLogger(__name__)


class Lazy(NamedTuple, Generic[T]):
    """An input of a stage, which is loaded only if the stage has to run. Equal keys mean equal values."""

    key: object
    load: Callable[[], T]


def no_progress(title: str) -> AbstractContextManager[Share]:
    return nullcontext()


@cache
def program_stamp() -> str:
    """A checkout changes without a new version number, so this reads the code itself."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    versions = sys.version_info, list(map(version, _LIBRARIES))
    return fingerprint([*map(Path.read_bytes, sources), repr(versions).encode()])


class Stages:
    """`facts` has what each stage so far said of itself, and its times."""

    def __init__(self, folder: Path, progress: Progress):
        self.facts: dict[str, Facts] = {}
        self._folder, self._progress = folder, progress

    def branch(self) -> "Stages":
        """For one of several systems: the facts of its further stages stay its own."""
        other = Stages(self._folder, self._progress)
        other.facts = dict(self.facts)
        return other

    def run(self, name: str, title: str, inputs: object, work: Callable[[Path, Share], Facts]) -> Path:
        """The folder that `work` fills, unless it has been filled from the same `inputs`. It never changes.

        The folder's name stands for those inputs, so it can serve as an input of a later stage.
        Stages of one kind have names such as `lm:news`. `work` may keep checkpoints beside its folder.
        """
        key = digest(program_stamp(), inputs)
        folder = self._folder / f"{name.partition(':')[0]}-{key}"
        with _waiting_for(self._folder / LOCKS / folder.name, title):
            if folder.exists():
                log.info(f"{title}: done in an earlier run.")
                (folder / RECORD).touch()
            else:
                self._fill(folder, title, work)
        self.facts[name] = json.loads((folder / RECORD).read_text())["facts"]
        return folder

    def _fill(self, folder: Path, title: str, work: Callable[[Path, Share], Facts]) -> None:
        log.info(f"{title}...")
        workshop = self._folder / UNFINISHED / folder.name
        workshop.mkdir(parents=True, exist_ok=True)
        for killed in [*workshop.glob("result"), *workshop.glob(".result*")]:
            shutil.rmtree(killed)
        started, cpu_started = time.perf_counter(), time.process_time()
        with new_folder(workshop / "result") as temporary, self._progress(title) as share:
            facts = work(temporary, share)
            facts["seconds"] = round(time.perf_counter() - started, 1)
            facts["cpu_seconds"] = round(time.process_time() - cpu_started, 1)
            (temporary / RECORD).write_text(json.dumps({"title": title, "facts": facts}))
        (workshop / "result").replace(folder)
        shutil.rmtree(workshop)


def open_stages(model: Path, kept: Path | None, progress: Progress) -> AbstractContextManager[Stages]:
    """The stages in the folder `kept`, or else in one that lasts only until the model is there."""
    if kept is None:
        return _own_stages(model.with_name(f"{model.name}.training"), progress)
    if kept.resolve().is_relative_to(model):
        raise InputError("the stages cannot be kept inside the model; name a folder beside it", kept)
    return _shared_stages(kept, progress)


@contextmanager
def _own_stages(folder: Path, progress: Progress) -> Iterator[Stages]:
    """The folder is removed if all goes well, or if it holds nothing worth keeping."""
    _claim(folder)
    try:
        lock = FileLock(folder / _LOCK).acquire(timeout=0)
    except Timeout:
        raise InputError(
            "another run is training this model; wait for it, or choose another name", folder
        ) from None
    finished = False
    try:
        with lock, _announced_run(folder):
            yield Stages(folder, progress)
        finished = True
    finally:
        if finished or not any(folder.glob(f"*/{RECORD}")):
            shutil.rmtree(folder, ignore_errors=True)
        else:
            log.info(f"The finished stages are kept in {folder}. The same command goes on from there.")


@contextmanager
def _shared_stages(folder: Path, progress: Progress) -> Iterator[Stages]:
    _claim(folder)
    try:
        with _announced_run(folder):
            yield Stages(folder, progress)
    finally:
        if any(folder.glob(f"*/{RECORD}")):
            log.info(f"The stages are kept for later runs. `phrasebeam stages {folder}` shows their size.")


def _claim(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    if any(folder.iterdir()) and not ((folder / MARKER).exists() or (folder / _LOCK).exists()):
        raise InputError("training needs this name for its own files; move the folder away", folder)
    with reported_as(folder, folder / MARKER):
        (folder / MARKER).write_text(_NOTICE)
    (folder / LOCKS).mkdir(exist_ok=True)


@contextmanager
def _announced_run(folder: Path) -> Iterator[None]:
    """While this lock is held, `without_runs` refuses."""
    path = folder / LOCKS / f"run-{secrets.token_hex(8)}"
    with FileLock(folder / LOCKS / "entry"):
        lock = FileLock(path).acquire()
    try:
        with lock:
            yield
    finally:
        with suppress(OSError):
            path.unlink()


@contextmanager
def without_runs(folder: Path) -> Iterator[None]:
    """No run uses the folder's stages, and none starts to."""
    with FileLock(folder / LOCKS / "entry"):
        for path in (folder / LOCKS).glob("run-*"):
            try:
                with FileLock(path, timeout=0):
                    pass
            except Timeout:
                raise InputError("a run is using these stages; wait for it to end", folder) from None
        yield


def _waiting_for(path: Path, title: str) -> AbstractContextManager[object]:
    try:
        return FileLock(path).acquire(timeout=0)
    except Timeout:
        log.info(f"{title}: waiting for another run that is at it.")
        return FileLock(path).acquire()
