"""A CSLM's network on the CPU: BLAS for the products, and a running log-sum-exp over tiles of logits."""

import math
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from ...jit import float_kernel, inline
from ...model.cslm import Network
from ..networks import Queries

TILE_WORDS = 512
"""The logits of so many words, for a batch of contexts, stay in the cache between BLAS and the sum."""

_LOG2_E = np.float32(math.log2(math.e))
_LEAST_POWER = np.float32(-100)
_POWER_SERIES = tuple(map(np.float32, [1.0, 0.69315136, 0.24016415, 0.05580045, 0.00901669, 0.00186718]))
"""A polynomial for 2 ** x from 0 to 1."""


class _OneBlasThread:
    """While any thread is inside, BLAS starts none of its own: they would fight with ours for the cores."""

    def __init__(self) -> None:
        self._pools, self._lock, self._inside = ThreadpoolController(), threading.Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._limit = _in_new_thread(lambda: self._pools.limit(limits=1, user_api="blas"))
            self._inside += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                _in_new_thread(self._limit.restore_original_limits)


def _in_new_thread(work: Callable[[], Any]) -> Any:
    """Once a thread has set OpenBLAS's limit, threadpoolctl ignores all others for as long as it lives."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(work).result()


_one_blas_thread = _OneBlasThread()


class CpuNetwork:
    batch_contexts = 1024

    def __init__(self, network: Network):
        self._network = network

    def score(self, queries: Queries) -> np.ndarray:
        network, count = self._network, len(queries.contexts)
        with _one_blas_thread:
            hidden = network.projection.take(queries.contexts, axis=0).reshape(count, -1) @ network.hidden
            hidden += network.hidden_bias
            predictions = np.tanh(hidden, out=hidden) @ network.output
            normalisers = self._normalisers(predictions)
        logits = np.einsum("ij,ij->i", predictions[queries.owners], network.word_vectors[queries.words])
        return logits + network.word_bias[queries.words] - normalisers[queries.owners]

    def _normalisers(self, predictions: np.ndarray) -> np.ndarray:
        vectors, bias, count = self._network.word_vectors, self._network.word_bias, len(predictions)
        peaks, sums = np.full(count, -1e30, np.float32), np.zeros(count, np.float32)
        buffer = np.empty(count * TILE_WORDS, np.float32)
        for first in range(0, len(bias), TILE_WORDS):
            tile = slice(first, first + TILE_WORDS)
            logits = buffer[: count * len(bias[tile])].reshape(count, -1)
            _add_tile(np.matmul(predictions, vectors[tile].T, out=logits), bias[tile], peaks, sums)
        return peaks + np.log(sums)


@inline
def _exp(value: np.float32) -> np.float32:
    """Of a value up to about 0. Unlike the library's, it vectorises."""
    power = max(value * _LOG2_E, _LEAST_POWER)
    whole = np.floor(power)
    series = _POWER_SERIES[5]
    for degree in range(4, -1, -1):
        series = series * (power - whole) + _POWER_SERIES[degree]
    return np.int32(np.float32(series).view(np.int32) + (np.int32(whole) << 23)).view(np.float32)


@inline
def _peak(logits: np.ndarray, bias: np.ndarray, earlier: np.float32) -> np.float32:
    """A maximum of floats does not vectorise, but positive floats are ordered as their bits are."""
    peak, excess = max(earlier, logits[0] + bias[0]), np.int32(0)
    for word in range(len(bias)):
        excess = np.maximum(excess, np.float32(logits[word] + bias[word] - peak).view(np.int32))
    return peak + np.int32(excess).view(np.float32)


@float_kernel
def _add_tile(logits: np.ndarray, bias: np.ndarray, peaks: np.ndarray, sums: np.ndarray) -> None:
    """Keep each context's highest logit so far in `peaks`, and the sum of exp(logit - peak) in `sums`."""
    for context in range(len(logits)):
        peak, total = _peak(logits[context], bias, peaks[context]), np.float32(0)
        for word in range(len(bias)):
            total += _exp(logits[context, word] + bias[word] - peak)
        peaks[context], sums[context] = peak, sums[context] * _exp(peaks[context] - peak) + total
