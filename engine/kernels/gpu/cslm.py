"""A CSLM's network on the GPU. Products take float16 operands and add up in float32."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
import triton
import triton.language as tl
from torch import Tensor

from ...errors import InputError
from ...model.cslm import Network
from ..networks import Queries
from .tensors import upload
from .turns import LAUNCHING, Turns

LOG2_E = tl.constexpr(math.log2(math.e))
UNIT_TILE = tl.constexpr(64)
INPUT_TILE = tl.constexpr(64)
QUERY_BLOCK = tl.constexpr(16)


class Weights(NamedTuple):
    """See `Network`. Matrices are float16, and all is padded to whole tiles with what changes no result."""

    projection: Tensor
    hidden: Tensor
    hidden_bias: Tensor
    output: Tensor
    word_vectors: Tensor
    word_bias: Tensor


class Tiling(NamedTuple):
    """How many contexts a program owns, how many words it takes at a time, and the compiler's settings."""

    contexts: int
    words: int
    warps: int
    stages: int


TILINGS = {
    64: Tiling(128, 128, 8, 3),
    128: Tiling(128, 128, 8, 2),
    256: Tiling(128, 32, 8, 2),
    512: Tiling(32, 32, 8, 2),
}
"""By padded projection size. Each fits the registers, and the smallest cards' 99 KiB of shared memory."""


class GpuNetwork:
    """Each call goes to the GPU that is free first. `devices` is as for `Turns`."""

    batch_contexts = 1 << 19

    def __init__(self, network: Network, devices: str):
        self._turns = Turns(partial(NetworkCopy, network), devices, "the CSLM")

    def score(self, queries: Queries) -> np.ndarray:
        try:
            with self._turns.take() as copy:
                uploaded = [upload(array, copy.device) for array in queries]
                with LAUNCHING:
                    scores = copy.launch(*uploaded)
                return scores.numpy(force=True)
        except torch.OutOfMemoryError:
            if len(queries.contexts) == 1:
                raise InputError("the GPU has no memory left; free some, or choose the device cpu") from None
        return np.concatenate([self.score(half) for half in queries.split(-(-len(queries.contexts) // 2))])


class NetworkCopy:
    """A network on one GPU."""

    def __init__(self, network: Network, device: str):
        size = min(size for size in TILINGS if size >= network.projection.shape[1])
        self.device, self.tiling = device, TILINGS[size]
        self.tensors = _padded_weights(network, size, self.tiling.words, device)

    def launch(self, contexts: Tensor, owners: Tensor, words: Tensor) -> Tensor:
        """The scores of the queries. All are on the device."""
        weights, tiling, count = self.tensors, self.tiling, len(contexts)
        listed, size = weights.word_vectors.shape
        predictions = weights.word_vectors.new_empty(count, size)
        normalisers, scores = weights.word_bias.new_empty(count), weights.word_bias.new_empty(len(words))
        shape = contexts.shape[1], size, len(weights.hidden_bias), listed, tiling.contexts, tiling.words
        predict[(triton.cdiv(count, tiling.contexts),)](
            weights, contexts, count, predictions, normalisers, *shape,
            num_warps=tiling.warps, num_stages=tiling.stages,
        )  # fmt: skip
        pick_words[(triton.cdiv(len(words), QUERY_BLOCK.value),)](
            weights, predictions, normalisers, owners, words, len(words), scores, size
        )
        return scores


def _padded_weights(network: Network, size: int, word_tile: int, device: str) -> Weights:
    def padded(array: np.ndarray, *shape: int, fill: float = 0.0) -> Tensor:
        widths = [(0, wanted - present) for wanted, present in zip(shape, array.shape, strict=True)]
        tensor = upload(np.pad(array, widths, constant_values=fill), device)
        return tensor.half() if array.ndim > 1 else tensor

    units = triton.cdiv(len(network.hidden_bias), UNIT_TILE.value) * UNIT_TILE.value
    words = triton.cdiv(len(network.word_bias), word_tile) * word_tile
    by_position = network.hidden.reshape(network.context, -1, len(network.hidden_bias))
    return Weights(
        padded(network.projection, len(network.projection), size),
        padded(by_position, network.context, size, units),
        padded(network.hidden_bias, units),
        padded(network.output, units, size),
        padded(network.word_vectors, words, size),
        padded(network.word_bias, words, fill=-np.inf),
    )


@triton.jit(do_not_specialize=["count"])
def predict(
    weights: Weights,
    contexts: tl.tensor,
    count: int,
    predictions: tl.tensor,
    normalisers: tl.tensor,
    CONTEXT: tl.constexpr,
    SIZE: tl.constexpr,
    UNITS: tl.constexpr,
    WORDS: tl.constexpr,
    BLOCK: tl.constexpr,
    WORD_TILE: tl.constexpr,
) -> None:
    """A program owns BLOCK of the int32 `contexts` [count, CONTEXT]. Hidden units and logits stay on chip.

    It writes their float16 `predictions` [count, SIZE], and the float32 log-sum-exp of their logits.
    """
    owned, columns = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK), tl.arange(0, SIZE)
    rows = contexts + tl.minimum(owned, count - 1) * CONTEXT
    total = tl.zeros((BLOCK, SIZE), tl.float32)
    for first in range(0, UNITS, UNIT_TILE):
        units = first + tl.arange(0, UNIT_TILE)
        hidden = _hidden_units(weights, rows, units, CONTEXT, SIZE, UNITS)
        total = tl.dot(hidden, tl.load(weights.output + units[:, None] * SIZE + columns), total)
    prediction = total.to(tl.float16)
    tl.store(predictions + owned[:, None] * SIZE + columns, prediction, mask=owned[:, None] < count)
    tl.store(normalisers + owned, _log_sum_exp(weights, prediction, WORDS, WORD_TILE), mask=owned < count)


@triton.jit
def _hidden_units(
    weights: Weights,
    rows: tl.tensor,
    units: tl.tensor,
    CONTEXT: tl.constexpr,
    SIZE: tl.constexpr,
    UNITS: tl.constexpr,
) -> tl.tensor:
    total, steps = tl.zeros((rows.shape[0], UNIT_TILE), tl.float32), tl.arange(0, INPUT_TILE)
    for first in range(0, CONTEXT * SIZE, INPUT_TILE):
        starts = tl.load(rows + first // SIZE).to(tl.int64) * SIZE + first % SIZE
        inputs = tl.load(weights.projection + starts[:, None] + steps)
        total = tl.dot(inputs, tl.load(weights.hidden + (first + steps)[:, None] * UNITS + units), total)
    total += tl.load(weights.hidden_bias + units)
    # tanh, which the interpreter lacks. It has reached 1 long before exp2 overflows.
    return (1 - 2 / (tl.exp2(tl.minimum(total * (2 * LOG2_E), 60.0)) + 1)).to(tl.float16)


@triton.jit
def _log_sum_exp(
    weights: Weights, prediction: tl.tensor, WORDS: tl.constexpr, WORD_TILE: tl.constexpr
) -> tl.tensor:
    """It works in base 2, which is the hardware's."""
    BLOCK: tl.constexpr = prediction.shape[0]
    SIZE: tl.constexpr = prediction.shape[1]
    peak, total = tl.full((BLOCK,), -float("inf"), tl.float32), tl.zeros((BLOCK,), tl.float32)
    for first in range(0, WORDS, WORD_TILE):
        words = first + tl.arange(0, WORD_TILE)
        vectors = tl.load(weights.word_vectors + words[:, None] * SIZE + tl.arange(0, SIZE))
        logits = tl.dot(prediction, vectors.T) * LOG2_E + tl.load(weights.word_bias + words) * LOG2_E
        higher = tl.maximum(peak, tl.max(logits, 1))
        total = total * tl.exp2(peak - higher) + tl.sum(tl.exp2(logits - higher[:, None]), 1)
        peak = higher
    return (peak + tl.log2(total)) / LOG2_E


@triton.jit(do_not_specialize=["count"])
def pick_words(
    weights: Weights,
    predictions: tl.tensor,
    normalisers: tl.tensor,
    owners: tl.tensor,
    words: tl.tensor,
    count: int,
    scores: tl.tensor,
    SIZE: tl.constexpr,
) -> None:
    """A program owns QUERY_BLOCK of the `count` queries, and writes their float32 `scores`."""
    queries, columns = tl.program_id(0) * QUERY_BLOCK + tl.arange(0, QUERY_BLOCK), tl.arange(0, SIZE)
    owner = tl.load(owners + queries, mask=queries < count, other=0)
    word = tl.load(words + queries, mask=queries < count, other=0)
    prediction = tl.load(predictions + owner[:, None] * SIZE + columns).to(tl.float32)
    vector = tl.load(weights.word_vectors + word[:, None] * SIZE + columns).to(tl.float32)
    logit = tl.sum(prediction * vector, 1) + tl.load(weights.word_bias + word)
    tl.store(scores + queries, logit - tl.load(normalisers + owner), mask=queries < count)
