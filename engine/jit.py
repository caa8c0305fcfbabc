"""How this package compiles with Numba."""

import logging
import os
import secrets
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from numba import njit
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import is_jitted

F = TypeVar("F", bound=Callable[..., Any])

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
        # Numba watches only the kernel's own file, so a changed helper in another would leave stale code.
        sources = sorted(_sources(function, set()))
        self._cache_file._source_stamp = [os.stat(path).st_mtime_ns for path in sources]
        # Numba counts its files from 1, so two processes that compile at once could swap their code.
        pattern = self._cache_file._data_name_pattern
        self._cache_file._data_name = lambda _: pattern.format(number=secrets.randbits(48))

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first set up its whole compiler, a third of our start-up. Cached code needs only this.
        rtsys.initialize(context)
        return self._load_overload(signature, context)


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
    log.warning("Compiling kernels for this machine. Later runs start at once.")


class _CompileNotice(event.Listener):
    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith(f"{__package__}."):
            announce_compiling()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
