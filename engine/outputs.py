"""Files and folders that appear whole or not at all."""

import errno
import io
import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, BinaryIO

from xopen import xopen

from .errors import InputError
from .temporary import reported_as, temporary_beside

# Names such as /dev/stdout may lead to a regular file, but one that the shell has opened and keeps.
_DESCRIPTOR_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


@contextmanager
def open_output(path: str | Path | None) -> Iterator[BinaryIO]:
    """Write a file, compressed as its suffix says. It replaces the old one only if all goes well.

    None or "-" is standard output. That, devices and pipes are written directly; `flush` passes data on.
    """
    with open_outputs([path]) as (stream,):
        yield stream


@contextmanager
def open_outputs(paths: Iterable[str | Path | None]) -> Iterator[list[BinaryIO]]:
    """`open_output` for files that belong together. All are on the disk before any is replaced."""
    with ExitStack() as replacements, ExitStack() as writers:

        def opened(path: str | Path | None) -> AbstractContextManager[BinaryIO]:
            if path is None or str(path) == "-":
                sys.stdout.flush()
                return appending(os.dup(sys.stdout.fileno()), "standard output")
            if is_stream(path):
                return appending(path, str(path))
            return _synced(replacements.enter_context(_replacing(path)), path)

        yield [writers.enter_context(opened(path)) for path in paths]


def is_stream(path: str | Path) -> bool:
    """Whether this is a standard stream, a device or a pipe, rather than a file's own name."""
    special = os.path.exists(path) and not os.path.isfile(path)
    return special or str(path) == "-" or Path(path).parent in _DESCRIPTOR_FOLDERS


def replaceable(path: str | Path) -> Path:
    """The real path for a new file. A read-only one must not be there."""
    target = Path(os.path.realpath(path))
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    return target


def require_apart(inputs: Iterable[str | Path | None], outputs: Sequence[str | Path | None]) -> None:
    """For work whose results must not replace its inputs, nor each other."""
    if len({os.path.realpath(output or "-") for output in outputs}) < len(outputs):
        raise InputError("two results would go here; give each a file of its own", outputs[-1])
    for output, path in product(filter(None, outputs), filter(None, inputs)):
        if os.path.isfile(output) and os.path.exists(path) and os.path.samefile(output, path):
            raise InputError("this is one of the inputs; write the result to another file", output)


def require_vacant(path: str | Path) -> Path:
    """The real path for a new folder. There must be nothing there, or an empty folder."""
    target = Path(os.path.realpath(path))
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError("already exists; choose another name, or remove it first", path)
    if target == Path.cwd() or os.path.ismount(target):
        raise InputError("this folder is in use and cannot be replaced; name a new one inside it", path)
    if not target.parent.is_dir():
        raise InputError(f"there is no folder {target.parent} to put it in; make that first", path)
    return target


@contextmanager
def new_folder(path: str | Path) -> Iterator[Path]:
    """Yield a temporary folder, which becomes `path` if all goes well."""
    target = require_vacant(path)
    with temporary_beside(target, path, Path.mkdir) as temporary:
        yield temporary
        try:
            os.replace(temporary, target)
        except OSError as error:
            kept = temporary.rename(temporary.with_suffix(f".{os.urandom(4).hex()}.kept"))
            raise InputError(f"{error.strerror}; the finished folder is kept as {kept}", path) from None


@contextmanager
def _replacing(path: str | Path) -> Iterator[Path]:
    """Yield an empty file, which takes the place and the mode of `path` if all goes well."""
    target = replaceable(path)
    with temporary_beside(target, path, partial(Path.touch, exist_ok=False)) as temporary:
        if target.exists():
            shutil.copymode(target, temporary)
        yield temporary
        os.replace(temporary, target)


@contextmanager
def _synced(temporary: Path, path: str | Path) -> Iterator[BinaryIO]:
    with open(temporary, "ab") as file:
        with appending(temporary, str(path)) as stream:
            yield stream
        with reported_as(path, temporary):
            os.fsync(file.fileno())


@contextmanager
def appending(file: int | str | Path, name: str) -> Iterator[BinaryIO]:
    """Add to a file, compressing as the suffix of `name` says."""
    raw = _NamedFile(file, "w" if isinstance(file, int) else "a")
    raw.name = name
    with io.BufferedWriter(raw) as buffered, xopen(buffered, "wb", threads=0) as stream:
        yield stream


class _NamedFile(io.FileIO):
    """A file whose write errors, such as a full disk, say which file it is."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            raise OSError(error.errno, error.strerror, self.name) from None
