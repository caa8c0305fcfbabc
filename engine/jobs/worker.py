"""What runs on a Dask worker, and the form in which it is asked and answers."""

import io
import pickle
import socket
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..passes import Passes
from ..stamps import own_version
from .loading import load_passes
from .origin import Origin

IDLE_SECONDS = 10
"""A model that has been unused for so long makes room when another is loaded."""


class Order(NamedTuple):
    """Work for a worker. `origin` is pickled, because only a worker's first order needs it."""

    key: str
    origin: bytes
    device: str
    weights: tuple[list[float], list[float] | None]
    rescore: bool
    work: Callable[[Passes, Any], Any]
    items: list[Any]


class Answer(NamedTuple):
    """The results of the items before the one that gave an `error`, if any did."""

    results: list[Any]
    error: InputError | None
    seconds: float


def serve(version: str, pickled_order: bytes) -> bytes:
    """Returns a pickled `Answer`. The signature must never change, so that any two versions can meet here."""
    if version != _VERSION:
        message = f"it has phrasebeam {_VERSION}, but the client has {version}; install the same on both"
        raise InputError(message, _name())
    order: Order = pickle.loads(pickled_order)
    passes = _passes_for(order)
    results, error, started = [], None, time.perf_counter()
    try:
        for item in order.items:
            results.append(order.work(passes, item))
    except InputError as caught:
        error = caught
    return _pickled(Answer(results, error, time.perf_counter() - started), passes)


def read_answer(pickled: bytes, passes: Passes) -> Answer:
    """Where the answer refers to the worker's model, it gets the one in `passes`."""

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, index: int) -> object:
            return _shared(passes)[index]

    return Unpickler(io.BytesIO(pickled)).load()


def _pickled(answer: Answer, passes: Passes) -> bytes:
    indices, file = {id(part): index for index, part in enumerate(_shared(passes))}, io.BytesIO()

    class Pickler(pickle.Pickler):
        def persistent_id(self, value: object) -> int | None:
            return indices.get(id(value))

    Pickler(file).dump(answer)
    return file.getvalue()


def _shared(passes: Passes) -> list[object]:
    """What lists refer to, and both sides have."""
    return [passes, passes.decoder.model.vocabulary]


@dataclass
class _Loaded:
    """`weighted` has the latest `weights`. It is kept, since the back end's options last only as long."""

    passes: Passes
    weighted: Passes
    weights: object = None
    used: float = 0.0


_VERSION = own_version()
_loaded: dict[tuple[str, str], _Loaded] = {}
_lock = threading.Lock()


def _passes_for(order: Order) -> Passes:
    with _lock:
        if (order.key, order.device) not in _loaded:
            for idle in [key for key, old in _loaded.items() if time.monotonic() - old.used > IDLE_SECONDS]:
                del _loaded[idle]
            passes = _load(pickle.loads(order.origin), order.device)
            _loaded[order.key, order.device] = _Loaded(passes, passes)
        loaded = _loaded[order.key, order.device]
        if loaded.weights != order.weights:
            first, second = order.weights
            model = loaded.passes.decoder.model.with_weights(np.array(first))
            model = model if second is None else model.with_second_weights(np.array(second))
            loaded.weighted, loaded.weights = loaded.passes.with_model(model), order.weights
        loaded.used = time.monotonic()
        return loaded.weighted if order.rescore else replace(loaded.weighted, rescorer=None)


def _load(origin: Origin, device: str) -> Passes:
    remedy = "every worker needs the client's model at the same path"
    try:
        passes, own = load_passes(origin.folder, origin.settings, device)
    except InputError as error:
        if not error.path:
            raise InputError(error.message, _name()) from None
        raise InputError(f"{error.path}: {error.message.partition(';')[0]}; {remedy}", _name()) from None
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}; {remedy}", _name()) from None
    if differing := [name for name, mark in origin.marks.items() if own.marks[name] != mark]:
        raise InputError(f"for {origin.folder}, {differing[0]} differs from the client's; {remedy}", _name())
    return passes


def _name() -> str:
    return f"the worker on {socket.gethostname()}"
