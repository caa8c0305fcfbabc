"""Temporary files and folders beside a result. The next run clears away those of a killed one."""

import errno
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from zlib import crc32

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def temporary_beside(target: Path, shown: str | Path, make: Callable[[Path], None]) -> Iterator[Path]:
    """Yield a path that `make` has created, and remove it unless it has been renamed.

    Errors about it are reported under the name that the user gave.
    """
    stem = target.with_name(f".{target.name[:40]}.{crc32(os.fsencode(target.name)):08x}")
    with reported_as(shown, stem), ExitStack() as stack:
        names = (Path(f"{stem}-{number}.tmp") for number in count())
        temporary = next(name for name in names if _claim(name, make, stack))
        own = os.stat(temporary)
        try:
            yield temporary
        finally:
            with suppress(OSError):
                if os.path.samestat(own, os.stat(temporary)):
                    _remove(temporary)


@contextmanager
def reported_as(shown: str | Path, stem: Path) -> Iterator[None]:
    """Errors about the files whose names start with `stem` get the name that the user gave."""
    try:
        yield
    except OSError as error:
        if str(error.filename).startswith(str(stem)) or (error.filename is None and error.errno in NO_ROOM):
            raise OSError(error.errno, error.strerror, str(shown)) from None
        raise


def _claim(path: Path, make: Callable[[Path], None], stack: ExitStack) -> bool:
    """Whoever writes holds a lock, so what nobody holds is litter. Where locks fail, nothing is cleared."""
    with suppress(OSError), locked(path):
        _remove(path)
    try:
        make(path)
    except FileExistsError:
        return False
    try:
        stack.enter_context(locked(path))
    except OSError as error:
        return not isinstance(error, BlockingIOError | FileNotFoundError)
    return True


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Raises BlockingIOError if another holds the lock, and other errors where there are no locks."""
    if sys.platform == "win32":
        raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK))
    import fcntl

    descriptor = os.open(path, (os.O_RDONLY if path.is_dir() else os.O_RDWR) | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if not os.path.samestat(os.fstat(descriptor), os.stat(path)):
            raise BlockingIOError  # Its writer has just finished, and another has taken the name.
        yield
    finally:
        os.close(descriptor)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()
