"""Which output goes with which of many inputs, and which of them an earlier run has finished."""

import os
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import InputError
from ..files import read_blocks
from ..stamps import digest
from .journal import append_record, read_records
from .origin import Marks

FINISHED = ".phrasebeam-finished"


def sources_by_name(inputs: Iterable[str | Path], folder: Path) -> dict[str, Path]:
    """The files to translate, by the name that each gets in the output folder."""
    if folder.exists() and not folder.is_dir():
        raise InputError("this is a file, but several inputs need a folder for their translations", folder)
    sources: dict[str, Path] = {}
    for given in map(Path, inputs):
        if given.exists() and not (given.is_dir() or given.is_file()):
            raise InputError("this is no file or folder; translate it on its own", given)
        found = {given.name: given}
        if given.is_dir():
            found = {str(path.relative_to(given)): path for path in _files_in(given, folder)}
        if not found:
            raise InputError("there is no file in this folder", given)
        for name in found.keys() & sources.keys():
            message = f"both it and {sources[name]} would become {folder / name}; give a folder above both"
            raise InputError(message, found[name])
        sources |= found
    identities = set(map(_identity, sources.values()))
    for target in (folder / name for name in sources):
        if target.exists() and _identity(target) in identities:
            raise InputError("this is one of the inputs; write the translations to another folder", target)
    return sources


class FinishedFiles:
    """The list in an output folder of what each file was made from."""

    def __init__(self, folder: Path, marks: Marks | None):
        self._folder, self._marks = folder, marks and digest(marks)
        self._made = {record.get("name"): record.get("from") for record in read_records(folder / FINISHED)}

    def has(self, name: str, source: Path) -> bool:
        """A translation that has been edited since still counts, so that it is not written over."""
        if not (self._marks and self._made.get(name) and (self._folder / name).is_file()):
            return False
        checksum = 0
        for block in read_blocks(source):
            checksum = zlib.crc32(block, checksum)
        return self._made[name] == [self._marks, checksum]

    def forget(self, name: str) -> None:
        """Before the file is replaced, since the run may be killed between that and `add`."""
        if self._made.get(name):
            append_record(self._folder / FINISHED, {"name": name, "from": None})

    def add(self, name: str, checksum: int) -> None:
        if self._marks:
            append_record(self._folder / FINISHED, {"name": name, "from": [self._marks, checksum]})


def _files_in(top: Path, outputs: Path) -> Iterator[Path]:
    """Leaves out what is hidden, the output folder, and links that lead back up."""
    for path in sorted(top.iterdir()):
        if path.name.startswith("."):
            continue
        if not path.is_dir():
            if path.is_file() or not path.exists():  # A broken link must be reported, a socket not.
                yield path
        elif not (path.resolve() == outputs.resolve() or top.resolve().is_relative_to(path.resolve())):
            yield from _files_in(path, outputs)


def _identity(path: Path) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_dev, status.st_ino
