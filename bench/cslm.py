"""How fast a CSLM scores, with a random network of the default sizes.

    python bench/cslm.py [--device cuda] [--projection 256] [--order 4]

On the CPU it sets the network against BLAS's best matrix product, on one thread. On a GPU it sets the kernel
against torch's matmul, log_softmax and gather, both with float16 operands. Then it times whole n-best lists.
"""

import argparse
import statistics
import time

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from phrasebeam.files import block_of
from phrasebeam.kernels.devices import choose_device, open_network
from phrasebeam.kernels.networks import Queries
from phrasebeam.model.cslm import Cslm, Network
from phrasebeam.model.cslm_mass import short_list_masses
from phrasebeam.model.cslm_score import CslmScorer
from phrasebeam.model.cslm_windows import token_ngrams
from phrasebeam.model.ngram import MARKERS
from phrasebeam.ragged import Ragged
from phrasebeam.training.cslm.settings import CslmSettings
from phrasebeam.training.lm.train import train_lm

VOCABULARY = 30_000
SQUARE = 2048
random = np.random.default_rng(0)


def normal(*shape):
    return random.normal(0, shape[-1] ** -0.5, shape).astype(np.float32)


def zipf(*shape):
    return (VOCABULARY ** random.random(shape)).astype(np.int32)


def random_cslm(settings):
    lm = train_lm(block_of(" ".join(map(str, line)) for line in zipf(20_000, 25).tolist()))
    size, units, listed, words = settings.projections[0], settings.hidden, settings.short_list, len(lm.words)
    shapes = (words, size), ((settings.order - 1) * size, units), (units,), (units, size), (listed, size)
    network = Network(*(normal(*shape) for shape in shapes), normal(listed))
    rows = np.arange(words, dtype=np.int32)
    return Cslm(lm, (network,), np.float32([0.5, 0.5]), rows, short_list_masses(lm, rows < listed))


def random_queries(network, count):
    contexts = random.integers(len(network.projection), size=(count, network.context), dtype=np.int32)
    words = random.integers(len(network.word_bias), size=count, dtype=np.int32)
    return Queries(contexts, np.arange(count, dtype=np.int32), words)


def nbest_lists(words, sentences, n=1000, length=28, choices=12):
    """The entries of a list differ in a few places, each of which has two wordings."""
    lists = []
    for _ in range(sentences):
        best, other = np.minimum(zipf(2, length) + len(MARKERS), words - 1)
        chances = (random.permutation(length) < choices) * 0.3
        lists.append(np.where(random.random((n, length)) < chances, other, best))
    return Ragged.from_lengths(np.ravel(lists), np.full(sentences * n, length))


def seconds(work, clock=time.process_time):
    started = clock()
    work()
    return clock() - started


def bench_cpu(network):
    backend, square = open_network(network, "cpu"), normal(SQUARE, SQUARE)
    queries = random_queries(network, 8192)
    operations = 2 * (network.hidden.size + network.output.size + network.word_vectors.size)

    def score():
        for part in queries.split(backend.batch_contexts):
            backend.score(part)

    with threadpool_limits(1):  # In turns, so that both meet the same noise.
        times = [(seconds(lambda: square @ square), seconds(score)) for _ in range(6)][1:]
    blas, own = (statistics.median(column) for column in zip(*times, strict=True))
    blas_rate, rate = 2 * SQUARE**3 / blas, len(queries.contexts) / own
    library = threadpool_info()[0]
    print(f"sgemm: {blas_rate / 1e9:.1f} GFLOP/s ({library['internal_api']}, {library.get('architecture')})")
    print(f"network: {rate:,.0f} contexts/s, {rate * operations / 1e9:.1f} GFLOP/s", end=", ")
    print(f"{rate * operations / blas_rate:.0%} of sgemm")


def bench_gpu(network, device):
    import torch
    from triton.testing import do_bench

    from phrasebeam.kernels.gpu.cslm import NetworkCopy

    torch.cuda.set_device(device)
    backend = NetworkCopy(network, device)
    queries = [torch.from_numpy(array).to(device) for array in random_queries(network, 1 << 17)]
    projection, hidden, hidden_bias, output, vectors, bias = (
        torch.from_numpy(array).to(device).half() for array in network
    )

    def plain(contexts, owners, words):
        units = torch.addmm(hidden_bias, projection[contexts].flatten(1), hidden).tanh_()
        return torch.addmm(bias, units @ output, vectors.T).log_softmax(1)[owners, words]

    print(torch.cuda.get_device_name(device))
    print(f"largest difference: {(backend.launch(*queries) - plain(*queries)).abs().max():.4f}")
    fused, unfused = (
        do_bench(lambda work=work: work(*queries), return_mode="median") for work in (backend.launch, plain)
    )
    for name, milliseconds in ("kernel", fused), ("torch", unfused):
        print(f"{name}: {len(queries[0]) / milliseconds / 1e3:.1f}M contexts/s")
    print(f"kernel over torch: {unfused / fused:.2f}x")


def bench_lists(cslm, device):
    scorer, lists = CslmScorer(cslm, device), nbest_lists(len(cslm.lm.words), 100)
    scorer.score_sentences(lists.slice(0, 10))
    tokens, order = len(lists.values) + lists.rows, max(cslm.context + 1, cslm.lm.order)
    clock = time.process_time if device == "cpu" else time.perf_counter
    whole = seconds(lambda: scorer.score_sentences(lists), clock)
    repeats = seconds(lambda: token_ngrams(lists, order), clock)
    print(f"made-up 1,000-best lists: {tokens:,} tokens, {len(token_ngrams(lists, order)[0]):,} n-grams")
    print(f"scoring: {tokens / whole / 1e6:.1f}M tokens/s; finding repeats: {tokens / repeats / 1e6:.0f}M/s")


def main():
    parser, defaults = argparse.ArgumentParser(description=__doc__), CslmSettings()
    parser.add_argument("--device", default="auto")
    parser.add_argument("--projection", type=int, default=defaults.projections[0])
    parser.add_argument("--order", type=int, default=defaults.order)
    options = parser.parse_args()
    settings = CslmSettings(order=options.order, projections=(options.projection,))
    cslm, device = random_cslm(settings), choose_device(options.device)
    print(f"order {settings.order}, projection {options.projection}, hidden {settings.hidden}", end=", ")
    print(f"short-list {settings.short_list}, on {device}")
    if device == "cpu":
        bench_cpu(cslm.networks[0])
    else:
        bench_gpu(cslm.networks[0], device)
    bench_lists(cslm, device)


if __name__ == "__main__":
    main()
