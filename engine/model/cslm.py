"""A continuous-space language model: networks that share out a back-off LM's short-list mass.

See docs/cslm.md.
"""

import zlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..formats.tensors import TensorFile
from .checks import check_file
from .ngram import NgramLM

_SAMPLED_STATES = 4096


class Network(NamedTuple):
    """One network's float32 tensors. For a context of rows, oldest word first, the short-list's logits are

        tanh(projection[context].ravel() @ hidden + hidden_bias) @ output @ word_vectors.T + word_bias

    projection: [rows, size]
    hidden: [context * size, units], with hidden_bias [units]
    output: [units, size]
    word_vectors: [short-list, size], with word_bias [short-list]
    """

    projection: np.ndarray
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    word_vectors: np.ndarray
    word_bias: np.ndarray

    @property
    def context(self) -> int:
        """How many words it sees."""
        return len(self.hidden) // self.projection.shape[1]


@dataclass(frozen=True)
class Cslm:
    """A mixture of networks and the back-off LM that they were trained for."""

    lm: NgramLM
    networks: tuple[Network, ...]
    """All have the same context, rows and short-list."""
    weights: np.ndarray
    """float32: the share of each network, then of the back-off LM."""
    rows: np.ndarray
    """int32 [words of the LM]: each word's row of the projections. The first rows are the short-list."""
    masses: np.ndarray
    """float32 [states of the LM]: the natural log of the probability that the LM gives the short-list."""

    @property
    def context(self) -> int:
        return self.networks[0].context

    @property
    def short_list_size(self) -> int:
        return len(self.networks[0].word_bias)


def lm_signature(lm: NgramLM) -> np.ndarray:
    """Tells LMs apart, by their words, states and weights, without reading the whole of a large one."""
    _, unigrams, backoffs = lm.automaton
    parts = *lm.words.strings, unigrams, backoffs[:: len(backoffs) // _SAMPLED_STATES + 1]
    return np.array([len(backoffs), *(zlib.crc32(part.tobytes()) for part in parts), *lm.counts], np.int64)


def cslm_tensors(cslm: Cslm) -> dict[str, np.ndarray]:
    tensors = {"lm": lm_signature(cslm.lm), "weights": cslm.weights, "rows": cslm.rows, "masses": cslm.masses}
    for index, network in enumerate(cslm.networks):
        tensors |= {f"network{index}.{name}": tensor for name, tensor in network._asdict().items()}
    return tensors


def read_cslm(file: TensorFile, lm: NgramLM) -> Cslm:
    check_file(file)
    if not np.array_equal(file.get("lm", np.int64, None), lm_signature(lm)):
        raise InputError(
            "this CSLM was trained for another back-off LM; train it again with `phrasebeam cslm train`",
            file.path,
        )
    weights, rows = file.get("weights", np.float32, None), file.get("rows", np.int32, len(lm.words))
    file.require(len(weights) > 1 and weights.min() >= 0 and abs(weights.sum() - 1) < 1e-4, "weights")
    file.require(rows.min() >= 0, "rows")
    networks = tuple(_read_network(file, f"network{index}", rows) for index in range(len(weights) - 1))
    file.require(len({(network.context, len(network.word_bias)) for network in networks}) == 1, "weights")
    return Cslm(lm, networks, weights, rows, file.get("masses", np.float32, len(lm.automaton.backoffs)))


def _read_network(file: TensorFile, name: str, rows: np.ndarray) -> Network:
    def get(field: str, *shape: int | None) -> np.ndarray:
        tensor = file.get(f"{name}.{field}", np.float32, *shape)
        file.require(tensor.size > 0, f"{name}.{field}")
        return tensor

    projection, hidden = get("projection", int(rows.max()) + 1, None), get("hidden", None, None)
    size, units = projection.shape[1], hidden.shape[1]
    file.require(len(hidden) % size == 0, f"{name}.hidden")
    vectors = get("word_vectors", None, size)
    return Network(
        projection,
        hidden,
        get("hidden_bias", units),
        get("output", units, size),
        vectors,
        get("word_bias", len(vectors)),
    )
