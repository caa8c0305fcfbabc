"""A network in torch, with what only training needs: word pieces, dropout and a sampled softmax."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...model.cslm import Network
from ...model.ngram import UNKNOWN
from .lexicon import Lexicon

BATCH = 1024
SAMPLES = 512
"""A batch's softmax is over its own words and so many more, drawn from the short-list."""
SAMPLING_POWER = 0.5
INITIAL_SPREAD = 0.05
HIDDEN_GAIN = 2.0
BIAS_SPREAD = 1.0
"""Around 0, tanh is all but linear, and the words of a context would be slow to interact."""
UNKNOWN_SHARE = 0.3
"""How often an unlisted word in a context passes for `<unk>`, which new text has and training text lacks."""
_MASK_SHIFTS = 1 << 20


class Shape(NamedTuple):
    context: int
    size: int
    units: int


class Learner(nn.Module):
    """A word's vector is the sum of its pieces, and serves both in contexts and in the softmax."""

    def __init__(
        self, lexicon: Lexicon, shape: Shape, dropout: float, random: np.random.Generator, device: str
    ):
        super().__init__()
        self._device = device.partition(",")[0]  # One GPU is ample for so small a network.
        inputs, size, units = shape.context * shape.size, shape.size, shape.units

        def parameter(values: np.ndarray) -> nn.Parameter:
            return nn.Parameter(self._upload(values.astype(np.float32)))

        self.piece_vectors = parameter(random.normal(0, INITIAL_SPREAD, (lexicon.pieces.max() + 1, size)))
        self.hidden = parameter(random.normal(0, HIDDEN_GAIN * inputs**-0.5, (inputs, units)))
        self.hidden_bias = parameter(random.normal(0, BIAS_SPREAD, units))
        self.output = parameter(random.normal(0, units**-0.5, (units, size)))
        self.word_bias = parameter(np.log(lexicon.frequencies))

        self._pieces, self._frequencies = self._upload(lexicon.pieces), lexicon.frequencies
        self._unknown_row = lexicon.rows[UNKNOWN]
        flattened = lexicon.frequencies**SAMPLING_POWER
        self._sampled = np.minimum(SAMPLES * flattened / flattened.sum(), 1)
        kept = random.random(BATCH * max(inputs, units) + _MASK_SHIFTS, np.float32) >= dropout
        self._masks = self._upload(kept / np.float32(1 - dropout))

    def sampled_loss(self, windows: np.ndarray, random: np.random.Generator) -> Tensor:
        """The mean cross-entropy of a batch, among candidates that all its examples share.

        Subtracting the log of each word's chance to be a candidate makes the full softmax the optimum.
        """
        chosen = random.random(len(self._sampled)) < self._sampled
        chosen[windows[:, -1]] = True
        candidates = np.flatnonzero(chosen)
        missed = (1 - self._sampled[candidates]) * (1 - self._frequencies[candidates]) ** (len(windows) - 1)
        bias = self.word_bias[self._upload(candidates)] - self._upload(np.log1p(-missed).astype(np.float32))

        # Each distinct word's pieces are summed once.
        rows, places = np.unique(np.append(candidates, self._contexts(windows, random)), return_inverse=True)
        vectors = self._vectors(self._pieces[self._upload(rows)])
        gathered = vectors.index_select(0, self._upload(places))
        words, contexts = gathered.split([len(candidates), len(places) - len(candidates)])
        hidden = self._hidden_layer(self._drop(contexts.view(len(windows), -1), random))
        logits = torch.addmm(bias, self._drop(hidden, random) @ self.output, words.T)
        return functional.cross_entropy(logits, self._upload(np.searchsorted(candidates, windows[:, -1])))

    @torch.no_grad()
    def network(self) -> Network:
        """A copy of the weights as they are now, with the pieces summed."""
        vectors = self._vectors(self._pieces)
        words = vectors[: len(self.word_bias)]
        tensors = vectors, self.hidden, self.hidden_bias, self.output, words, self.word_bias
        return Network(*(tensor.numpy(force=True).copy() for tensor in tensors))

    def _contexts(self, windows: np.ndarray, random: np.random.Generator) -> np.ndarray:
        contexts = windows[:, :-1]
        masked = (contexts >= len(self._frequencies)) & (random.random(contexts.shape) < UNKNOWN_SHARE)
        return np.where(masked, self._unknown_row, contexts)

    def _vectors(self, pieces: Tensor) -> Tensor:
        return functional.embedding_bag(pieces, self.piece_vectors, mode="sum")

    def _hidden_layer(self, inputs: Tensor) -> Tensor:
        return torch.addmm(self.hidden_bias, inputs, self.hidden).tanh_()

    def _drop(self, values: Tensor, random: np.random.Generator) -> Tensor:
        # A new stretch of one long mask, because drawing random numbers is slow on a CPU.
        start = random.integers(_MASK_SHIFTS)
        return values * self._masks[start : start + values.numel()].view_as(values)

    def _upload(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._device)
