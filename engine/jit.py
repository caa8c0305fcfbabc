"""How this package compiles with Numba."""

import logging
import re
import secrets
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from numba import njit
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

F = TypeVar("F", bound=Callable[..., Any])

_RELATIVE_IMPORT = re.compile(r"^from (\.+)([\w.]*) import (\([^)]*|.*)", re.MULTILINE)

log = logging.getLogger(__name__)


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    return _compile(function)


def lean_kernel(function: F) -> F:
    """A `kernel` that cannot allocate, and so pays for no reference counting on its arrays."""
    return _compile(function, _nrt=False)


def float_kernel(function: F) -> F:
    """A `kernel` that may reorder floating-point sums to vectorise them. Last bits vary between machines."""
    return _compile(function, fastmath=True)


def inline(function: F) -> F:
    """Compile a helper into the kernels that call it. It cannot allocate, and Python cannot call it."""
    options = {"forceinline": True, "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return njit(error_model="numpy", **options)(function)


def _compile(function: Any, **options: bool) -> Any:
    dispatcher = njit(nogil=True, error_model="numpy", **options)(function)
    dispatcher._cache = _Cache(function)
    return dispatcher


class _Cache(FunctionCache):
    """Numba's cache on disk, with three changes."""

    def __init__(self, function: Any):
        super().__init__(function)
        # Numba watches only the kernel's own file, so a helper or a constant from another could go stale.
        self._cache_file._source_stamp = _stamp(function.__code__.co_filename)
        # Numba counts its files from 1, so two processes that compile at once could swap their code.
        pattern = self._cache_file._data_name_pattern
        self._cache_file._data_name = lambda _: pattern.format(number=secrets.randbits(48))

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first set up its whole compiler, a third of our start-up. Cached code needs only this.
        rtsys.initialize(context)
        return self._load_overload(signature, context)


def _sources(path: Path, found: set[Path]) -> set[Path]:
    """The file and all that it imports from this package, directly or not."""
    found.add(path)
    for imported in _imports(path):
        if imported not in found:
            _sources(imported, found)
    return found


@cache
def _imports(path: Path) -> list[Path]:
    modules = []
    for dots, module, names in _RELATIVE_IMPORT.findall(path.read_text("utf-8")):
        place = path.parents[len(dots) - 1].joinpath(*module.split("."))
        modules += [place / name for name in re.findall(r"\w+", names)] if place.is_dir() else [place]
    return [file for module in modules if (file := module.with_suffix(".py")).is_file()]


@cache
def _stamp(filename: str) -> list[int]:
    return [path.stat().st_mtime_ns for path in sorted(_sources(Path(filename), set()))]


@cache
def announce_compiling() -> None:
    """Say once why a first run is slow."""
    log.warning("Compiling kernels for this machine. Later runs start at once.")


class _CompileNotice(event.Listener):
    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith(f"{__package__}."):
            announce_compiling()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
