"""Random networks, and what plain torch makes of them."""

import numpy as np
import torch

from phrasebeam.kernels.networks import Queries
from phrasebeam.model.cslm import Network


def random_network(seed, *, rows, context, size, units, words):
    """Its logits spread as widely as a trained network's."""
    random = np.random.default_rng(seed)
    spreads_and_shapes = [
        (1, (rows, size)),
        ((context * size) ** -0.5, (context * size, units)),
        (0.5, units),
        (units**-0.5, (units, size)),
        (4 * size**-0.5, (words, size)),
        (2, words),
    ]
    return Network(*(random.normal(0, *each).astype(np.float32) for each in spreads_and_shapes))


def random_queries(seed, network, contexts, queries):
    random = np.random.default_rng(seed)
    return Queries(
        random.integers(len(network.projection), size=(contexts, network.context), dtype=np.int32),
        np.sort(random.integers(contexts, size=queries, dtype=np.int32)),
        random.integers(len(network.word_bias), size=queries, dtype=np.int32),
    )


def log_softmax(network, contexts):
    """float64 [contexts, short-list]."""
    projection, hidden, hidden_bias, output, vectors, bias = (torch.tensor(each).double() for each in network)
    units = torch.tanh(projection[torch.tensor(contexts).long()].flatten(1) @ hidden + hidden_bias)
    return torch.log_softmax(units @ output @ vectors.T + bias, 1).numpy()
