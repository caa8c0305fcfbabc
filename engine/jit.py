"""How this package compiles with Numba."""

import logging
import os
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from numba import njit
from numba.core import event
from numba.extending import is_jitted

F = TypeVar("F", bound=Callable[..., Any])

log = logging.getLogger(__name__)


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    return _cached(njit(nogil=True, cache=True, error_model="numpy")(function))


def lean_kernel(function: F) -> F:
    """A `kernel` that cannot allocate, and so pays for no reference counting on its arrays."""
    return _cached(njit(nogil=True, cache=True, error_model="numpy", _nrt=False)(function))


def float_kernel(function: F) -> F:
    """A `kernel` that may reorder floating-point sums to vectorise them. Last bits vary between machines."""
    return _cached(njit(nogil=True, cache=True, error_model="numpy", fastmath=True)(function))


def inline(function: F) -> F:
    """Compile a helper into the kernels that call it. It cannot allocate, and Python cannot call it."""
    options = {"forceinline": True, "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return njit(error_model="numpy", **options)(function)


def _cached(dispatcher: Any) -> Any:
    # Numba watches only the kernel's own file, so a changed helper in another would leave stale code.
    sources = _sources(dispatcher.py_func, set())
    dispatcher._cache._cache_file._source_stamp = [os.stat(path).st_mtime_ns for path in sorted(sources)]
    return dispatcher


def _sources(function: Any, found: set[str]) -> set[str]:
    """The files of `function` and of all compiled functions that its module can reach."""
    if function.__code__.co_filename not in found:
        found.add(function.__code__.co_filename)
        for value in list(function.__globals__.values()):
            if is_jitted(value):
                _sources(value.py_func, found)
    return found


@cache
def announce_compiling() -> None:
    """Say once why a first run is slow."""
    log.info("Compiling kernels for this machine. Later runs start at once.")


class _CompileNotice(event.Listener):
    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith(f"{__package__}."):
            announce_compiling()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
